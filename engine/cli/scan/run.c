#include "run.h"

#include "base/base.h"
#include "cli.h"
#include "pool.h"
#include "progress.h"
#include "report.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* A pipe counts as 0. */
static size_t total_size(char **roots, char **excluded) {
    paths list;
    path_entry entry;
    size_t total = 0;
    paths_begin(&list, roots, excluded);
    while (paths_next(&list, &entry))
        total += entry.size;
    paths_end(&list);
    return total;
}

static bool can_show_progress(void) {
    const char *terminal = getenv("TERM");
    return isatty(STDERR_FILENO) && !(terminal && strcmp(terminal, "dumb") == 0);
}

static void print(ledger *book, ig_buffer *text, FILE *stream) {
    if (text->failed)
        ledger_add_problem(book, NULL, 0, ig_text_of("out of memory; the report is incomplete"));
    else
        (void)fwrite(ig_buffer_text(text).data, 1, text->size, stream);
    ig_buffer_free(text);
}

static void scan_paths(scan_setup *setup, ledger *book, char **roots, char **excluded,
                       size_t threads) {
    paths list;
    setup->progress = can_show_progress() ? progress_new(total_size(roots, excluded)) : NULL;
    paths_begin(&list, roots, excluded);
    pool_run(setup, &list, book, threads);
    paths_end(&list);
    progress_free(setup->progress);
    setup->progress = NULL;
    const scan_counts *counts = &ledger_summary(book)->counts;
    if (!counts->calls && !counts->results && !counts->texts && !counts->problems)
        ledger_add_problem(book, NULL, 0, ig_text_of("there was no tool call or result to scan"));
}

int scan_run(scan_setup *setup, char **roots, char **excluded, size_t threads) {
    ledger *book = ledger_new(setup);
    if (!book) {
        report_problem(NULL, 0, ig_text_of("out of memory"));
        return CLI_EXIT_ERROR;
    }
    const scan_summary *summary = ledger_summary(book);
    ig_buffer text = {0};
    if (setup->report->begin)
        setup->report->begin(&text, setup);
    print(book, &text, stdout);
    scan_paths(setup, book, roots, excluded, threads);
    if (setup->report->end)
        setup->report->end(&text, summary);
    print(book, &text, stdout);
    if (fflush(stdout) != 0 || ferror(stdout))
        ledger_add_problem(book, NULL, 0, ig_text_of("cannot write the report to standard output"));
    report_add_summary(&text, &summary->counts);
    print(book, &text, stderr);
    int code = summary->counts.flagged ? CLI_EXIT_FLAGGED : CLI_EXIT_CLEAN;
    if (summary->counts.problems)
        code = CLI_EXIT_ERROR;
    ledger_free(book);
    return code;
}
