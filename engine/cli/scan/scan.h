/* What the parts of `injguard scan` share. */
#ifndef SCAN_SCAN_H
#define SCAN_SCAN_H

#include "base/buffer.h"

typedef struct baseline baseline;
typedef struct progress progress;
typedef struct report report;

/* Fixed for the whole scan, so every thread may read it. */
typedef struct scan_setup {
    const ig_db *db;
    ig_context context;
    const report *report;
    const baseline *baseline; /* Or NULL. */
    progress *progress;       /* Or NULL. */
    bool is_text;
    bool is_one_log;
    bool has_colour;
} scan_setup;

typedef struct scan_counts {
    size_t files;
    size_t records, unrecognised, conversation; /* The last have messages, but no call or result. */
    size_t calls, results, texts;
    size_t repeats;  /* History that was counted when it first appeared. */
    size_t bypassed; /* Left unscanned by the policy. */
    size_t flagged, findings;
    size_t known; /* Flagged, but in the baseline. */
    size_t problems;
} scan_counts;

/* A flagged call, result or text. */
typedef struct scan_event {
    const ig_verdict *verdict;
    const char *file;
    size_t line;
    size_t record; /* 0 for a text. */
    ig_side side;
    const char *format;
    ig_text time, call_id;
    const struct ig_json *content; /* What was scanned; NULL for a text. */
    /* One for each finding. */
    size_t lines[IG_MAX_FINDINGS];
    uint64_t fingerprints[IG_MAX_FINDINGS];
} scan_event;

/* Something that was not scanned. */
typedef struct scan_problem {
    char *file;
    size_t line; /* 0 if it is about the whole file. */
    char *message;
} scan_problem;

enum { SCAN_PROBLEMS_KEPT = 1000 };

typedef struct scan_summary {
    scan_counts counts;
    scan_problem problems[SCAN_PROBLEMS_KEPT];
    size_t problems_kept;
} scan_summary;

#endif
