/* JSON Lines: the verdict that `check` would print, and where its event stands. */
#include "report.h"

#include "base/base.h"
#include "check/check.h"

#include <inttypes.h>

void report_add_member(ig_buffer *out, const char *name, ig_text text) {
    ig_buffer_add_string(out, ",\"");
    ig_buffer_add_string(out, name);
    ig_buffer_add_string(out, "\":");
    ig_json_add_string(out, text);
}

void report_add_event_members(ig_buffer *out, const scan_event *event) {
    const ig_verdict *verdict = event->verdict;
    ig_buffer_add_string(out, "\"file\":");
    ig_json_add_string(out, ig_text_of(event->file));
    ig_buffer_printf(out, ",\"line\":%zu", event->line);
    if (event->record)
        ig_buffer_printf(out, ",\"record\":%zu", event->record);
    report_add_member(out, "format", ig_text_of(event->format));
    report_add_member(out, "side", ig_text_of(report_side_name(event->side)));
    report_add_member(out, "tool", verdict->tool);
    report_add_member(out, "agent", verdict->agent);
    report_add_member(out, "time", event->time);
    report_add_member(out, "call_id", event->call_id);
    ig_buffer_add_string(out, ",");
    ig_verdict_add_members(out, verdict);
    ig_buffer_add_string(out, ",\"lines\":[");
    for (size_t i = 0; i < verdict->finding_count; i++)
        ig_buffer_printf(out, "%s%zu", i ? "," : "", event->lines[i]);
    ig_buffer_add_string(out, "],\"fingerprints\":[");
    for (size_t i = 0; i < verdict->finding_count; i++)
        ig_buffer_printf(out, "%s\"%016" PRIx64 "\"", i ? "," : "", event->fingerprints[i]);
    ig_buffer_add_string(out, "]");
}

void report_add_count_members(ig_buffer *out, const scan_counts *counts) {
    ig_buffer_printf(out,
                     "\"files\":%zu,\"records\":%zu,\"calls\":%zu,\"results\":%zu,\"texts\":%zu,"
                     "\"flagged\":%zu,\"findings\":%zu,\"in_baseline\":%zu,\"repeats\":%zu,"
                     "\"bypassed\":%zu,\"messages_only\":%zu,\"unrecognised\":%zu,\"errors\":%zu",
                     counts->files, counts->records, counts->calls, counts->results, counts->texts,
                     counts->flagged, counts->findings, counts->known, counts->repeats,
                     counts->bypassed, counts->conversation, counts->unrecognised,
                     counts->problems);
}

static void add_event(ig_buffer *out, const scan_setup *setup, const scan_event *event) {
    (void)setup;
    ig_buffer_add_string(out, "{");
    report_add_event_members(out, event);
    ig_buffer_add_string(out, "}\n");
}

const report report_jsonl = {.name = "jsonl", .event = add_event, .separator = ""};
