#include "replace.h"

#include "base/base.h"
#include "cli.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

static void follow_links(const char *path, char target[PATH_MAX]) {
    if (!realpath(path, target))
        (void)snprintf(target, PATH_MAX, "%s", path);
}

int cli_lock_folder_of(const char *path) {
    char target[PATH_MAX];
    follow_links(path, target);
    int fd = open(dirname(target), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (fd >= 0 && flock(fd, LOCK_EX) != 0) {
        close(fd);
        return -1;
    }
    return fd;
}

static bool take_permissions(int fd, const struct stat *old) {
    if (old)
        return (fchown(fd, old->st_uid, old->st_gid) == 0 || errno == EPERM) &&
               fchmod(fd, old->st_mode & ACCESSPERMS) == 0;
    mode_t mask = umask(0);
    umask(mask);
    return fchmod(fd, DEFFILEMODE & ~mask) == 0;
}

ig_status cli_replace_file(const char *path, ig_text content, ig_error *error) {
    char target[PATH_MAX];
    char draft[PATH_MAX + sizeof ".XXXXXX"];
    follow_links(path, target);
    (void)snprintf(draft, sizeof draft, "%s.XXXXXX", target);
    struct stat old;
    bool exists = stat(target, &old) == 0;
    if (exists && !S_ISREG(old.st_mode))
        return ig_fail(error, IG_ERR_IO, "cannot save %s: it is not a regular file", path);

    int fd = mkostemp(draft, O_CLOEXEC);
    ig_status status = IG_OK;
    if (fd < 0 || !take_permissions(fd, exists ? &old : NULL) || !cli_write(fd, content) ||
        fsync(fd) != 0 || rename(draft, target) != 0)
        status = ig_fail(error, IG_ERR_IO, "cannot save %s: %s", path, strerror(errno));
    if (fd >= 0 && status != IG_OK)
        unlink(draft);
    if (fd >= 0)
        close(fd);
    return status;
}
