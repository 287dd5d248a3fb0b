#include "paths.h"

#include <errno.h>
#include <fnmatch.h>
#include <string.h>
#include <unistd.h>

const char *path_last_part(const char *path) {
    const char *part = path + strlen(path);
    while (part > path && part[-1] != '/' && part[-1] != '!')
        part--;
    return part;
}

bool path_is_excluded(char *const *globs, const char *path) {
    for (; *globs; globs++)
        if (fnmatch(*globs, path, 0) == 0 || fnmatch(*globs, path_last_part(path), 0) == 0)
            return true;
    return false;
}

void paths_begin(paths *list, char **roots, char **excluded) {
    *list = (paths){.roots = roots, .excluded = excluded};
    (void)fstat(STDOUT_FILENO, &list->output);
}

void paths_end(paths *list) {
    if (list->tree)
        (void)fts_close(list->tree);
    list->tree = NULL;
}

static int by_name(const FTSENT **a, const FTSENT **b) {
    return strcmp((*a)->fts_name, (*b)->fts_name);
}

/* `injguard scan . > report` must not read its own report. */
static bool is_output(const paths *list, const struct stat *file) {
    return file->st_dev == list->output.st_dev && file->st_ino == list->output.st_ino;
}

/* Says whether the node is a file to read or a problem to report. */
static bool describe(paths *list, FTSENT *node, path_entry *entry) {
    bool is_root = node->fts_level == FTS_ROOTLEVEL;
    *entry = (path_entry){.path = node->fts_path};
    if (!is_root && path_is_excluded(list->excluded, node->fts_path)) {
        (void)fts_set(list->tree, node, FTS_SKIP);
        return false;
    }
    switch (node->fts_info) {
    case FTS_D:
    case FTS_DP:
    case FTS_DC: /* A link back to a folder that is being read already. */
        return false;
    case FTS_F:
        entry->size = (size_t)node->fts_statp->st_size;
        return is_root || !is_output(list, node->fts_statp);
    case FTS_DEFAULT: /* A pipe that nobody asked for by name might never end. */
        entry->problem = is_root ? NULL : "it is not a regular file";
        return true;
    default:
        entry->problem = strerror(node->fts_errno ? node->fts_errno : ENOENT);
        return true;
    }
}

bool paths_next(paths *list, path_entry *entry) {
    for (;;) {
        if (!list->tree) {
            if (!*list->roots)
                return false;
            char *root[] = {*list->roots++, NULL};
            bool is_stdin = strcmp(root[0], "-") == 0;
            list->tree = is_stdin ? NULL : fts_open(root, FTS_LOGICAL | FTS_NOCHDIR, by_name);
            if (!list->tree) {
                *entry = (path_entry){root[0], is_stdin ? NULL : strerror(errno), 0};
                return true;
            }
        }
        errno = 0;
        FTSENT *node = fts_read(list->tree);
        if (node && describe(list, node, entry))
            return true;
        if (node)
            continue;
        *entry = (path_entry){list->roots[-1], errno ? strerror(errno) : NULL, 0};
        paths_end(list);
        if (entry->problem)
            return true;
    }
}
