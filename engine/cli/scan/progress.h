/* A progress bar on standard error. Any thread may call these, and each accepts NULL. */
#ifndef SCAN_PROGRESS_H
#define SCAN_PROGRESS_H

#include "scan.h"

/* `total` is in bytes, or 0 if it is not known. NULL if memory runs out. */
progress *progress_new(size_t total);
/* Also takes the bar off the screen. */
void progress_free(progress *bar);
void progress_add(progress *bar, size_t bytes);

/* Keeps the bar off the screen while something else is printed. */
void progress_pause(progress *bar);
void progress_resume(progress *bar);

#endif
