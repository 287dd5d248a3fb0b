#include "ledger.h"

#include "base/base.h"
#include "progress.h"
#include "report.h"

#include <stdio.h>
#include <stdlib.h>

/* A file that is no log at all would otherwise bury the rest. */
enum { PROBLEMS_SHOWN_FOR_A_FILE = 100 };

/* The history table is larger than a core's cache, and one thread at a time waits for it. */
enum { PREFETCH_DISTANCE = 8 };

struct ledger {
    const scan_setup *setup;
    scan_summary summary;
    scan_counts file; /* Joins the summary when the file ends. */
    uint64_t log;     /* Mixed into history keys, so that a new log forgets at no cost. */
    bool has_printed;
    ig_calls calls;
    ig_seen seen;
};

ledger *ledger_new(const scan_setup *setup) {
    ledger *book = calloc(1, sizeof *book);
    if (book)
        book->setup = setup;
    return book;
}

void ledger_free(ledger *book) {
    for (size_t i = 0; book && i < book->summary.problems_kept; i++) {
        free(book->summary.problems[i].file);
        free(book->summary.problems[i].message);
    }
    free(book);
}

const scan_summary *ledger_summary(const ledger *book) {
    return &book->summary;
}

static void tell(const ledger *book, const char *file, size_t line, ig_text message) {
    progress_pause(book->setup->progress);
    (void)fflush(stdout);
    report_problem(file, line, message);
    progress_resume(book->setup->progress);
}

void ledger_add_problem(ledger *book, const char *file, size_t line, ig_text message) {
    scan_summary *summary = &book->summary;
    summary->counts.problems++;
    tell(book, file, line, message);
    if (summary->problems_kept == SCAN_PROBLEMS_KEPT)
        return;
    summary->problems[summary->problems_kept++] =
        (scan_problem){.file = file ? strdup(file) : NULL,
                       .line = line,
                       .message = message.data ? strndup(message.data, message.size) : NULL};
}

static void enter_problem(ledger *book, const char *file, size_t line, ig_text message) {
    size_t earlier = book->file.problems++;
    if (earlier < PROBLEMS_SHOWN_FOR_A_FILE)
        ledger_add_problem(book, file, line, message);
    else
        book->summary.counts.problems++;
    if (earlier == PROBLEMS_SHOWN_FOR_A_FILE)
        tell(book, file, line, ig_text_of("from here on, this file's errors are only counted"));
}

static void print_event(ledger *book, ig_text event) {
    progress_pause(book->setup->progress);
    if (book->has_printed)
        (void)fputs(book->setup->report->separator, stdout);
    (void)fwrite(event.data, 1, event.size, stdout);
    book->has_printed = true;
    progress_resume(book->setup->progress);
}

static uint64_t history_key(const ledger *book, const note *item) {
    return (item->history_key ^ book->log) | 1;
}

static void enter_item(ledger *book, const note *item, const char **texts) {
    ig_text tool = outcome_take_text(texts);
    ig_text event = outcome_take_text(texts);
    if (item->call)
        ig_calls_add(&book->calls, item->call, tool);
    uint64_t key = history_key(book, item);
    if (item->history_key && ig_seen_before(&book->seen, key, item->findings > 0)) {
        book->file.repeats++;
        return;
    }
    scan_counts_add_item(&book->file, item);
    if (event.data)
        print_event(book, event);
}

static bool enter_notes(ledger *book, const outcome *out, examiner *e);

static bool enter_put_off(ledger *book, const outcome *out, const note *put_off, const char **texts,
                          examiner *e) {
    outcome settled = {0};
    ig_buffer_add_string(&settled.file, out->file.data);
    if (!settled.file.failed)
        examine_put_off(e, put_off, texts, &book->calls, &settled);
    bool is_entered = enter_notes(book, &settled, e);
    outcome_free(&settled);
    return is_entered;
}

static bool enter_notes(ledger *book, const outcome *out, examiner *e) {
    if (outcome_failed(out))
        return false;
    scan_counts_add(&book->file, &out->counts);
    const note *notes = (const note *)(const void *)out->notes.data;
    const char *texts = out->texts.data;
    size_t count = out->notes.size / sizeof *notes;
    for (size_t i = 0; i < count; i++) {
        const note *later = &notes[IG_MIN(i + PREFETCH_DISTANCE, count - 1)];
        __builtin_prefetch(ig_seen_set(&book->seen, history_key(book, later), false), 1);
        if (notes[i].kind == NOTE_ITEM)
            enter_item(book, &notes[i], &texts);
        else if (notes[i].kind == NOTE_PROBLEM)
            enter_problem(book, out->file.data, notes[i].line, outcome_take_text(&texts));
        else if (!enter_put_off(book, out, &notes[i], &texts, e))
            return false;
    }
    return true;
}

static void start_file(ledger *book) {
    if (book->setup->is_one_log)
        return;
    book->calls.count = 0;
    book->log = ig_hash_text((ig_text){0}, book->log);
}

static const char *why_nothing_was_checked(const scan_counts *file) {
    if (file->unrecognised)
        return "no tool call or result was recognised in it (traces hold them only if content "
               "capture is on); --text scans any file as plain text";
    return "it holds no record, so nothing was scanned";
}

static void end_file(ledger *book, const char *name) {
    scan_counts *file = &book->file;
    bool is_checked = file->calls || file->results || file->texts || file->repeats;
    if (!is_checked && file->conversation)
        tell(book, name, 0, ig_text_of("note: it has messages, but no tool call or result"));
    else if (!is_checked && (file->unrecognised || !file->problems))
        ledger_add_problem(book, name, 0, ig_text_of(why_nothing_was_checked(file)));
    file->files = 1;
    file->problems = 0; /* The summary counted them as they came. */
    scan_counts_add(&book->summary.counts, file);
    *file = (scan_counts){0};
}

bool ledger_enter(ledger *book, const outcome *out, examiner *e) {
    if (out->starts_file)
        start_file(book);
    if (!enter_notes(book, out, e)) {
        ledger_add_problem(book, NULL, 0, ig_text_of("out of memory; the scan was stopped"));
        return false;
    }
    if (out->ends_file)
        end_file(book, out->file.data);
    return !ferror(stdout);
}
