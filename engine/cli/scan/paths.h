/* Lists the files that the command line names, in a fixed order: folders by name, depth first. */
#ifndef SCAN_PATHS_H
#define SCAN_PATHS_H

#include <fts.h>
#include <stdbool.h>
#include <stddef.h>
#include <sys/stat.h>

typedef struct paths {
    char **roots;    /* Those still to come; ends with NULL. */
    char **excluded; /* Globs; ends with NULL. */
    FTS *tree;
    struct stat output;
} paths;

/* Lasts until the next one is asked for. */
typedef struct path_entry {
    const char *path;
    const char *problem; /* Why it cannot be read, or NULL. */
    size_t size;         /* 0 if it is not known. */
} path_entry;

void paths_begin(paths *list, char **roots, char **excluded);
bool paths_next(paths *list, path_entry *entry);
void paths_end(paths *list);

/* Whether one of the globs matches the whole path or its last part. */
bool path_is_excluded(char *const *globs, const char *path);
/* The part after the last folder or archive. */
const char *path_last_part(const char *path);

#endif
