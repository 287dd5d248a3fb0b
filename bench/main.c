/* Times injguard beside the regex baseline, and ends with a table of ratios. */
#include "bench.h"
#include "shim.h"

#include <hs/hs_common.h>
#include <stdio.h>

static const char HELP[] =
    "Usage: injguard-bench [OPTION]... [FILE]...\n"
    "Times injguard and the regex baseline on generated inputs, and on JSON Lines files.\n"
    "\nOptions:\n"
    "  --rules-db FILE               rules in place of the shipped ones\n"
    "  --benchmark_filter=REGEX      run only the cases, named INPUT/ENGINE, that match\n"
    "  --benchmark_repetitions=N     repeat each case; the table takes the fastest\n"
    "  --benchmark_min_time=SECONDS  least time for a case\n"
    "  --benchmark_out=FILE          also write the results as JSON\n";

static const struct option OPTIONS[] = {{"rules-db", required_argument, NULL, CLI_OPTION_DB}, {0}};

typedef struct timed_case {
    shim_case timing; /* First, so that a pointer to it is a pointer to the case. */
    const engines *engines;
    const corpus *corpus;
    scan_fn *scan;
} timed_case;

typedef struct row {
    corpus corpus;
    timed_case cases[CONTENDERS];
} row;

static size_t run_case(const shim_case *timing) {
    const timed_case *c = (const timed_case *)timing;
    const piece *pieces = (const piece *)(const void *)c->corpus->pieces.data;
    size_t count = c->corpus->pieces.size / sizeof *pieces;
    size_t flagged = 0;
    for (size_t i = 0; i < count; i++) {
        ig_text input = {c->corpus->bytes.data + pieces[i].start, pieces[i].size};
        flagged += c->scan(c->engines, input, pieces[i].side);
    }
    return flagged;
}

static void register_row(row *r, const engines *e) {
    corpus_seal(&r->corpus);
    for (size_t i = 0; i < CONTENDERS && r->corpus.bytes.size; i++) {
        scan_fn *scan = r->corpus.is_events ? CONTENDER[i].scan_event : CONTENDER[i].scan_text;
        if (!scan)
            continue;
        r->cases[i] = (timed_case){{run_case, r->corpus.bytes.size, 0}, e, &r->corpus, scan};
        char name[2 * sizeof r->corpus.name];
        (void)snprintf(name, sizeof name, "%s/%s", r->corpus.name, CONTENDER[i].name);
        shim_register(name, &r->cases[i].timing);
    }
}

/* Fills two rows: the files' strings, and their events. */
static void read_rows(row *rows, const char *name, char **paths, size_t count) {
    corpus *texts = &rows[0].corpus;
    corpus *events = &rows[1].corpus;
    (void)snprintf(texts->name, sizeof texts->name, "strings:%s", name);
    (void)snprintf(events->name, sizeof events->name, "events:%s", name);
    events->is_events = true;
    for (size_t i = 0; i < count; i++)
        corpus_read(texts, events, paths[i]);
}

static void print_cell(const char *unit, double numerator, double denominator) {
    if (numerator > 0 && denominator > 0)
        printf("%*.*f%s", *unit ? 10 : 11, *unit ? 2 : 0, numerator / denominator, unit);
    else
        printf("%11s", "-");
}

static void print_row(const row *r) {
    double total = 0;
    for (size_t i = 0; i < CONTENDERS; i++)
        total += r->cases[i].timing.best_seconds;
    if (total <= 0)
        return;
    for (size_t i = 0; i < CONTENDERS; i++)
        print_cell("", (double)r->corpus.bytes.size / 1e6, r->cases[i].timing.best_seconds);
    for (size_t i = 1; i < CONTENDERS; i++)
        print_cell("x", r->cases[i].timing.best_seconds, r->cases[0].timing.best_seconds);
    printf("  %s\n", r->corpus.name);
}

static void print_table(const row *rows, size_t count, const ig_db *db) {
    printf("\ninjguard %s, %zu rules, digest %08x; Hyperscan %s\n", ig_version(),
           ig_db_rule_count(db), ig_db_digest(db), hs_version());
    printf("On events, cJSON parses for Hyperscan.\n\n%44s%33s\n", "MB a second of CPU time",
           "injguard's speed over");
    for (size_t i = 0; i < CONTENDERS; i++)
        printf("%11s", CONTENDER[i].name);
    for (size_t i = 1; i < CONTENDERS; i++)
        printf("%11s", CONTENDER[i].name);
    printf("  input\n");
    for (size_t i = 0; i < count; i++)
        print_row(&rows[i]);
}

static void run_all(const engines *e, const ig_db *db, char **paths, size_t path_count) {
    row *rows = calloc(generated_count() + 2 * path_count + 2, sizeof *rows);
    BENCH_REQUIRE(rows, "out of memory");
    size_t count = 0;
    for (; count < generated_count(); count++)
        generate(&rows[count].corpus, count);
    for (size_t i = 0; i < path_count; i++, count += 2)
        read_rows(&rows[count], basename(paths[i]), &paths[i], 1);
    if (path_count > 1) {
        read_rows(&rows[count], "all-files", paths, path_count);
        count += 2;
    }
    for (size_t i = 0; i < count; i++)
        register_row(&rows[i], e);
    shim_run();
    print_table(rows, count, db);
    for (size_t i = 0; i < count; i++)
        corpus_free(&rows[i].corpus);
    free(rows);
}

static void print_help(void) {
    (void)fputs(HELP, stdout);
}

int main(int argc, char **argv) {
    shim_initialize(&argc, argv, print_help);
    const char *rules_db = NULL;
    for (int option; (option = getopt_long(argc, argv, "", OPTIONS, NULL)) != -1;) {
        BENCH_REQUIRE(option == CLI_OPTION_DB, "see 'injguard-bench --help'");
        rules_db = optarg;
    }
    ig_db *db = NULL;
    ig_error error;
    engines e = {.baseline = baseline_new(BASELINE_PATH)};
    BENCH_REQUIRE(ig_db_open(rules_db, &db, &error) == IG_OK &&
                      ig_scanner_new(db, &e.scanner, &error) == IG_OK,
                  "%s", error.message);
    run_all(&e, db, argv + optind, (size_t)(argc - optind));
    baseline_free(e.baseline);
    ig_scanner_free(e.scanner);
    ig_db_free(db);
    return 0;
}
