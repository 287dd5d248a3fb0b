/* Changes a file so that a crash or a full disk leaves either the old content or the new. */
#ifndef CLI_REPLACE_H
#define CLI_REPLACE_H

#include "injguard.h"

/* Waits for other editors of the folder. Close the result; -1 if the folder cannot be locked. */
int cli_lock_folder_of(const char *path);

/* Creates or replaces the file. Follows a symbolic link, and keeps the owner and the mode. */
ig_status cli_replace_file(const char *path, ig_text content, ig_error *error);

#endif
