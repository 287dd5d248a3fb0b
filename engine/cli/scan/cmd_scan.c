/* `injguard scan`: its options. */
#include "base/base.h"
#include "baseline.h"
#include "cli.h"
#include "report.h"
#include "run.h"

#include <stdlib.h>
#include <unistd.h>

enum { MAX_THREADS = 1024 };

static const char HELP[] =
    "Usage: injguard scan [OPTION]... PATH...\n"
    "\n"
    "Finds the tool calls and results in logs, and reports those that carry an injection.\n"
    "A PATH is a file, a folder, an archive or '-' for stdin, compressed or not. It may hold\n"
    "native events, or logs of OpenAI, Anthropic, Gemini, Bedrock, MCP, Claude Code, Codex,\n"
    "OpenTelemetry, LiteLLM or AgentDojo.\n"
    "\n"
    "  --format NAME       text (default), jsonl, csv, sarif or html\n"
    "  --baseline FILE     show only what this earlier jsonl report does not have\n"
    "  --text              scan each file whole, as plain text\n"
    "  --threads N         how many threads to use (default: one for each CPU)\n"
    "  --exclude GLOB      skip the files and folders that match; may be repeated\n"
    "  --one-log           treat all the files as one log, whose history runs across them\n"
    "" CLI_GUARD_HELP "\n"
    "Exits with 0 if nothing is flagged, 1 if something is, and 2 if anything was not scanned.\n"
    "\n"
    "Examples:\n"
    "  injguard scan ~/.claude/projects\n"
    "  injguard scan --format html logs.tar.gz > report.html\n"
    "  injguard scan --baseline before.jsonl logs/\n"
    "  injguard scan --text --exclude .git .\n";

static const struct option OPTIONS[] = {
    CLI_GUARD_OPTIONS,
    {"format", required_argument, NULL, 'f'},
    {"baseline", required_argument, NULL, 'b'},
    {"text", no_argument, NULL, 't'},
    {"threads", required_argument, NULL, 'j'},
    {"exclude", required_argument, NULL, 'x'},
    {"one-log", no_argument, NULL, 'o'},
    {0},
};

typedef struct request {
    cli_options shared;
    scan_setup setup;
    const char *baseline;
    char **excluded; /* Has room for every argument. */
    size_t threads;
} request;

static bool choose_report(const char *name, scan_setup *setup) {
    static const report *const reports[] = {&report_text, &report_jsonl, &report_csv, &report_sarif,
                                            &report_html};
    const char *names[IG_COUNT(reports) + 1] = {0};
    for (size_t i = 0; i < IG_COUNT(reports); i++)
        names[i] = reports[i]->name;
    int chosen = cli_choice("--format", name, names);
    if (chosen >= 0)
        setup->report = reports[chosen];
    return chosen >= 0;
}

static bool read_options(int argc, char **argv, request *asked) {
    const cli_syntax syntax = {.help = HELP, .options = OPTIONS};
    char **excluded = asked->excluded;
    for (int option = 0; (option = cli_next_option(argc, argv, &syntax, &asked->shared)) != -1;) {
        if (option == 'f' && !choose_report(optarg, &asked->setup))
            return false;
        if (option == 'j' && !cli_number("--threads", optarg, 1, MAX_THREADS, &asked->threads))
            return false;
        if (option == 'b')
            asked->baseline = optarg;
        if (option == 'x')
            *excluded++ = optarg;
        asked->setup.is_text |= option == 't';
        asked->setup.is_one_log |= option == 'o';
    }
    if (optind == argc)
        cli_fail("scan needs a file, a folder or '-' for stdin; see `injguard scan --help`");
    return optind < argc;
}

static int open_and_scan(request *asked, char **roots) {
    ig_error error;
    cli_guard guard;
    baseline *known = NULL;
    if (cli_guard_open(&guard, &asked->shared, CLI_AUDIT_NOWHERE, &error) != IG_OK)
        return cli_fail("%s", error.message);
    int code = CLI_EXIT_ERROR;
    if (asked->baseline && baseline_open(asked->baseline, &known, &error) != IG_OK) {
        cli_fail("the baseline %s: %s", asked->baseline, error.message);
    } else {
        asked->setup.db = guard.db;
        asked->setup.context = guard.context;
        asked->setup.baseline = known;
        code = scan_run(&asked->setup, roots, asked->excluded, asked->threads);
    }
    baseline_free(known);
    cli_guard_close(&guard);
    return code;
}

int cmd_scan(int argc, char **argv) {
    request asked = {
        .setup = {.report = &report_text, .has_colour = cli_wants_colour(STDOUT_FILENO)},
        .excluded = calloc((size_t)argc, sizeof *asked.excluded),
        .threads = cli_usable_cpus(),
    };
    if (!asked.excluded)
        return cli_fail("out of memory");
    int code =
        read_options(argc, argv, &asked) ? open_and_scan(&asked, argv + optind) : CLI_EXIT_ERROR;
    free(asked.excluded);
    return code;
}
