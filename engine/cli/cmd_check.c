/* injguard check: the gate. One verdict on stdout for each event on stdin. */
#include "cli.h"

#include "base/base.h"
#include "check/check.h"

#include <errno.h>
#include <unistd.h>

enum { FLUSH_SIZE = 256 << 10 };

// clang-format off
static const char HELP[] =
    "Usage: injguard check [OPTION]... < EVENTS\n"
    "Reads one JSON event a line, and answers each with one verdict line, in order.\n"
    "\nOptions:\n"
    "  --format FORMAT     jsonl (default), or text to read it yourself\n"
    CLI_AUDIT_HELP
    CLI_GUARD_HELP
    "\nExamples:\n"
    "  echo '{\"id\":1,\"tool\":\"bash\",\"arguments\":{\"script\":\"ls\"}}' | injguard check\n"
    "  injguard check --config guard.json --agent writer --format text < events.jsonl\n"
    "\nExits with 0 if nothing is flagged, 1 if something is, and 2 on any error.\n";
// clang-format on

static const struct option OPTIONS[] = {
    CLI_GUARD_OPTIONS, CLI_AUDIT_OPTION, {"format", required_argument, NULL, 'f'}, {0}};

typedef struct gate {
    cli_guard guard;
    ig_scanner *scanner;
    cli_lines lines;
    ig_buffer out;
    bool is_text, colour;
    bool hides_limit; /* The part of this line past the limit may say which tools are allowed. */
    int exit_code;
} gate;

static void answer(gate *g, const ig_verdict *verdict) {
    if (verdict->status != IG_OK)
        g->exit_code = CLI_EXIT_ERROR;
    else if (verdict->finding_count)
        g->exit_code = IG_MAX(g->exit_code, CLI_EXIT_FLAGGED);
    if (g->is_text) {
        cli_add_verdict(&g->out, "stdin", g->lines.number, verdict, g->colour);
        return;
    }
    ig_text json = ig_verdict_json(g->scanner);
    ig_buffer_add(&g->out, json.data, json.size);
    ig_buffer_add(&g->out, "\n", 1);
}

static void search_dropped(void *user, ig_text piece) {
    static const char *const KEYS[] = {"\"allowed_tools\"", "\"agent\""};
    gate *g = user;
    for (size_t i = 0; i < IG_COUNT(KEYS); i++)
        g->hides_limit |= memmem(piece.data, piece.size, KEYS[i], strlen(KEYS[i])) != NULL;
}

static void refuse_long_line(gate *g, ig_text line) {
    ig_error error;
    ig_fail(&error, IG_ERR_LIMIT, "the event is larger than the limit of %zu MiB",
            IG_MAX_EVENT_BYTES >> 20);
    const ig_text start = {line.data, IG_MAX_EVENT_BYTES};
    size_t seen = start.size - CLI_OVERLAP;
    search_dropped(g, (ig_text){line.data + seen, line.size - seen});
    const ig_context *context = &g->guard.context;
    answer(g, g->hides_limit
                  ? ig_check_cut_short(g->scanner, context, start, error.message)
                  : ig_check_unread(g->scanner, context, start, IG_ERR_LIMIT, error.message));
    g->hides_limit = false;
}

static const ig_verdict *check_line(gate *g, ig_text line) {
    if (g->lines.number == 1 && cli_is_utf16(line))
        return ig_check_unread(g->scanner, &g->guard.context, line, IG_ERR_PARSE,
                               "the input is " CLI_UTF16_ADVICE);
    return ig_check_event(g->scanner, &g->guard.context, line.data, line.size);
}

/* Verdicts are written in batches, but never held back while the gate waits for input. */
static int answer_all(gate *g) {
    for (;;) {
        ig_text line;
        cli_line_status status = cli_lines_next(&g->lines, &line);
        bool has_line = status == CLI_LINE || status == CLI_LINE_TOO_LONG;
        if (status == CLI_LINE)
            answer(g, check_line(g, line));
        else if (status == CLI_LINE_TOO_LONG)
            refuse_long_line(g, line);
        if ((!has_line || g->out.size >= FLUSH_SIZE) && !cli_flush(&g->out))
            return CLI_EXIT_ERROR;
        if (status == CLI_LINE_END)
            return g->guard.audit_failed ? CLI_EXIT_ERROR : g->exit_code;
        if (status == CLI_LINE_WAIT && !cli_lines_fill(&g->lines))
            return cli_fail("cannot read standard input: %s", strerror(errno));
    }
}

int cmd_check(int argc, char **argv) {
    gate g = {.lines = {.fd = STDIN_FILENO,
                        .limit = IG_MAX_EVENT_BYTES,
                        .on_dropped = search_dropped,
                        .user = &g}};
    cli_options options = {0};
    const cli_syntax syntax = {.help = HELP, .options = OPTIONS};
    while (cli_next_option(argc, argv, &syntax, &options) != -1)
        if (!cli_format(optarg, &g.is_text))
            return CLI_EXIT_ERROR;
    if (optind < argc)
        return cli_fail("check reads standard input: use 'injguard check < %s', or 'injguard scan'",
                        argv[optind]);
    g.colour = g.is_text && cli_wants_colour(STDOUT_FILENO);

    ig_error error;
    bool is_ready = cli_guard_open(&g.guard, &options, CLI_AUDIT_NOWHERE, &error) == IG_OK &&
                    cli_guard_scanner(&g.guard, &g.scanner, &error) == IG_OK;
    int exit_code = is_ready ? answer_all(&g) : cli_fail("%s", error.message);
    ig_buffer_free(&g.out);
    cli_lines_free(&g.lines);
    ig_scanner_free(g.scanner);
    cli_guard_close(&g.guard);
    return exit_code;
}
