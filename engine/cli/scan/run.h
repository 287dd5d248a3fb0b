/* One scan, from the report's first byte to the exit code. */
#ifndef SCAN_RUN_H
#define SCAN_RUN_H

#include "scan.h"

/* `roots` and `excluded` end with NULL. */
int scan_run(scan_setup *setup, char **roots, char **excluded, size_t threads);

#endif
