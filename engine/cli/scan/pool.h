/* Spreads a scan over threads, within one file as well as between files. */
#ifndef SCAN_POOL_H
#define SCAN_POOL_H

#include "ledger.h"
#include "paths.h"

/* Enters everything in `list` into `book`, in order. A failure is entered as a problem. */
void pool_run(const scan_setup *setup, paths *list, ledger *book, size_t threads);

#endif
