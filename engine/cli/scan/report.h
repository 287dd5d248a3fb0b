/* The report formats. Each writes an event from that event alone, so that any thread can do it. */
#ifndef SCAN_REPORT_H
#define SCAN_REPORT_H

#include "scan.h"

struct report {
    const char *name;
    void (*begin)(ig_buffer *out, const scan_setup *setup); /* Or NULL. */
    void (*event)(ig_buffer *out, const scan_setup *setup, const scan_event *event);
    const char *separator;                                    /* Goes between events. */
    void (*end)(ig_buffer *out, const scan_summary *summary); /* Or NULL. */
};

extern const report report_text, report_jsonl, report_csv, report_sarif, report_html;

/* The members of an event's JSON object, and the summary's counts, without braces. */
void report_add_event_members(ig_buffer *out, const scan_event *event);
void report_add_count_members(ig_buffer *out, const scan_counts *counts);
/* Appends `,"name":"text"`, with null for a text that is absent. */
void report_add_member(ig_buffer *out, const char *name, ig_text text);

/* These two print for people. `file` may be NULL, and `line` 0. */
void report_problem(const char *file, size_t line, ig_text message);
void report_add_summary(ig_buffer *out, const scan_counts *counts);

static inline const char *report_side_name(ig_side side) {
    return side == IG_SIDE_CALL ? "call" : "result";
}

#endif
