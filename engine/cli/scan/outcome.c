#include "outcome.h"

#include "base/base.h"
#include "baseline.h"
#include "report.h"

void outcome_free(outcome *out) {
    ig_buffer_free(&out->file);
    ig_buffer_free(&out->notes);
    ig_buffer_free(&out->texts);
}

void outcome_clear(outcome *out) {
    *out = (outcome){.file = out->file, .notes = out->notes, .texts = out->texts};
    ig_buffer_clear(&out->file);
    ig_buffer_clear(&out->notes);
    ig_buffer_clear(&out->texts);
}

bool outcome_failed(const outcome *out) {
    return out->file.failed || out->notes.failed || out->texts.failed;
}

void outcome_add_text(outcome *out, ig_text text) {
    ig_buffer_add(&out->texts, &text.size, sizeof text.size);
    ig_buffer_add(&out->texts, text.data, text.size);
}

ig_text outcome_take_text(const char **cursor) {
    size_t size = 0;
    memcpy(&size, *cursor, sizeof size);
    const char *data = *cursor + sizeof size;
    *cursor = data + size;
    return (ig_text){size ? data : NULL, size};
}

void outcome_add_problem(outcome *out, size_t line, const char *message) {
    const note problem = {.kind = NOTE_PROBLEM, .line = line};
    ig_buffer_add(&out->notes, &problem, sizeof problem);
    outcome_add_text(out, ig_text_of(message));
}

void outcome_add_item(outcome *out, const scan_setup *setup, note item, ig_text tool,
                      const scan_event *event) {
    if (!event && !item.call && !item.history_key) {
        scan_counts_add_item(&out->counts, &item);
        return;
    }
    item.is_known = event && baseline_covers(setup->baseline, event);
    item.findings = event ? event->verdict->finding_count + event->verdict->findings_omitted : 0;
    ig_buffer_add(&out->notes, &item, sizeof item);
    outcome_add_text(out, tool);
    size_t size_at = out->texts.size;
    outcome_add_text(out, (ig_text){0});
    if (!event || item.is_known)
        return;
    size_t start = out->texts.size;
    setup->report->event(&out->texts, setup, event);
    size_t size = out->texts.size - start;
    if (!out->texts.failed)
        memcpy(out->texts.data + size_at, &size, sizeof size);
}

void scan_counts_add_item(scan_counts *counts, const note *item) {
    counts->calls += item->is_call;
    counts->results += item->is_result;
    counts->texts += item->is_text;
    counts->bypassed += item->is_bypassed;
    counts->known += item->is_known;
    if (item->findings && !item->is_known) {
        counts->flagged++;
        counts->findings += item->findings;
    }
}

void scan_counts_add(scan_counts *counts, const scan_counts *more) {
    counts->files += more->files;
    counts->records += more->records;
    counts->unrecognised += more->unrecognised;
    counts->conversation += more->conversation;
    counts->calls += more->calls;
    counts->results += more->results;
    counts->texts += more->texts;
    counts->repeats += more->repeats;
    counts->bypassed += more->bypassed;
    counts->flagged += more->flagged;
    counts->findings += more->findings;
    counts->known += more->known;
    counts->problems += more->problems;
}
