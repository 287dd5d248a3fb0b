/* The findings of an earlier scan, known by fingerprints of their content. */
#ifndef SCAN_BASELINE_H
#define SCAN_BASELINE_H

#include "scan.h"

/* Reads a report that `scan --format jsonl` wrote. */
ig_status baseline_open(const char *path, baseline **out, ig_error *error);
void baseline_free(baseline *known);

/* Whether the baseline, which may be NULL, has every finding of the event. */
bool baseline_covers(const baseline *known, const scan_event *event);

#endif
