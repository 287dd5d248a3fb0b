/* What people read: findings, errors and the summary. */
#include "report.h"

#include "base/base.h"
#include "cli.h"

#include <stdio.h>

static void add_place(ig_buffer *out, const char *file, size_t line) {
    cli_add_safe(out, ig_text_of(file));
    if (line)
        ig_buffer_printf(out, ":%zu", line);
}

static void add_heading(ig_buffer *out, const scan_setup *setup, const scan_event *event,
                        size_t line) {
    const ig_verdict *verdict = event->verdict;
    ig_buffer_add_string(out, setup->has_colour ? CLI_BOLD : "");
    add_place(out, event->file, line);
    ig_buffer_printf(out, "%s: %s", setup->has_colour ? CLI_PLAIN : "",
                     ig_action_name(verdict->action));
    if (event->content)
        ig_buffer_printf(out, ", %s", report_side_name(event->side));
    cli_add_labelled(out, " of ", verdict->tool);
    cli_add_labelled(out, ", agent ", verdict->agent);
    cli_add_labelled(out, ", ", event->time);
    ig_buffer_add_string(out, "\n");
}

static void add_event(ig_buffer *out, const scan_setup *setup, const scan_event *event) {
    const ig_verdict *verdict = event->verdict;
    for (size_t i = 0; i < verdict->finding_count; i++) {
        if (i == 0 || event->lines[i] != event->lines[i - 1])
            add_heading(out, setup, event, event->lines[i]);
        cli_add_finding(out, &verdict->findings[i], setup->has_colour);
    }
    if (verdict->findings_omitted)
        ig_buffer_printf(out, "  and %zu more\n", verdict->findings_omitted);
    ig_buffer_add_string(out, "\n");
}

const report report_text = {.name = "text", .event = add_event, .separator = ""};

void report_problem(const char *file, size_t line, ig_text message) {
    ig_buffer out = {0};
    add_place(&out, file ? file : "injguard", line);
    cli_add_labelled(&out, ": ", message);
    (void)fprintf(stderr, "%s\n", out.failed ? "injguard: out of memory" : out.data);
    ig_buffer_free(&out);
}

static void add_count(ig_buffer *out, const char *before, size_t count, const char *noun) {
    ig_buffer_printf(out, "%s%zu %s%s", before, count, noun, count == 1 ? "" : "s");
}

static void add_if_any(ig_buffer *out, size_t count, const char *what) {
    if (count)
        ig_buffer_printf(out, ", %zu %s", count, what);
}

void report_add_summary(ig_buffer *out, const scan_counts *counts) {
    add_count(out, "Read ", counts->files, "file");
    if (counts->records || !counts->texts) {
        add_count(out, ", ", counts->records, "record");
        ig_buffer_printf(out, " (%zu not recognised", counts->unrecognised);
        add_if_any(out, counts->conversation, "with messages only");
        add_count(out, "): ", counts->calls, "call");
        add_count(out, ", ", counts->results, "result");
    }
    if (counts->texts)
        add_count(out, counts->records ? ", " : ": ", counts->texts, "text");
    add_if_any(out, counts->bypassed, "bypassed by the policy");
    add_if_any(out, counts->repeats, "more in repeated history");
    ig_buffer_printf(out, ".\n%zu flagged", counts->flagged);
    add_count(out, " (", counts->findings, "finding");
    ig_buffer_add_string(out, ")");
    add_if_any(out, counts->known, "already in the baseline");
    add_count(out, ", ", counts->problems, "error");
    ig_buffer_add_string(out, counts->problems ? ": not everything was scanned.\n" : ".\n");
}
