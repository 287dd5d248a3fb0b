/* injguard mcp: stands between an MCP client and a stdio server. */
#include "cli.h"

#include "base/base.h"
#include "check/check.h"
#include "relay.h"

#include <stdlib.h>

// clang-format off
static const char HELP[] =
    "Usage: injguard mcp [OPTION]... -- COMMAND [ARGUMENT]...\n"
    "Runs an MCP stdio server, and checks every message to and from it. A refused call never\n"
    "reaches the server, and a flagged result never reaches the client.\n"
    "\nOptions:\n"
    "  --prompt TEXT       the user's task; refuses destinations that only a result supplied\n"
    CLI_AUDIT_HELP
    CLI_GUARD_HELP
    "\nExamples:\n"
    "  injguard mcp -- npx -y @modelcontextprotocol/server-filesystem ~/notes\n"
    "  injguard mcp --config guard.json --agent mail --prompt 'Sum up my inbox' -- ./mail-server\n"
    "\nExits with the server's status, 128 plus the signal that ended it, or 2 on its own error.\n";
// clang-format on

static const struct option OPTIONS[] = {
    CLI_GUARD_OPTIONS, CLI_AUDIT_OPTION, {"prompt", required_argument, NULL, 'p'}, {0}};

static ig_status prepare(mcp_screen *screen, cli_guard *guard, const char *prompt,
                         ig_error *error) {
    mcp_inspector *inspector = &screen->inspector;
    inspector->context = guard->context;
    inspector->settings = ig_policy_settings(guard->policy, guard->context.agent);
    ig_status status = cli_guard_scanner(guard, &inspector->scanner, error);
    if (status != IG_OK)
        return status;
    screen->doc = ig_scanner_doc(inspector->scanner, 0);
    if (!screen->doc ||
        (prompt && ig_task_new(ig_text_of(prompt), &inspector->context.task) != IG_OK))
        return ig_fail(error, IG_ERR_NOMEM, "out of memory");
    if (!prompt && inspector->settings->provenance)
        cli_fail("provenance does not apply: MCP does not carry the user's words; give --prompt");
    return IG_OK;
}

static int guard_server(cli_guard *guard, const char *prompt, char **command) {
    mcp_screen *screen = calloc(1, sizeof *screen);
    if (!screen)
        return cli_fail("out of memory");
    ig_error error;
    int exit_code = prepare(screen, guard, prompt, &error) == IG_OK ? mcp_relay(screen, command)
                                                                    : cli_fail("%s", error.message);
    ig_task_free(screen->inspector.context.task);
    ig_scanner_free(screen->inspector.scanner);
    mcp_screen_free(screen);
    free(screen);
    return exit_code;
}

int cmd_mcp(int argc, char **argv) {
    cli_options options = {0};
    const cli_syntax syntax = {.help = HELP, .options = OPTIONS, .stops_at_operand = true};
    const char *prompt = NULL;
    while (cli_next_option(argc, argv, &syntax, &options) != -1)
        prompt = optarg;
    if (optind == argc)
        return cli_fail("name the server to run: injguard mcp -- COMMAND [ARGUMENT]...");
    if (prompt && !*prompt)
        return cli_fail("--prompt is empty; give the user's own words, or leave it out");

    cli_guard guard;
    ig_error error;
    if (cli_guard_open(&guard, &options, CLI_AUDIT_STDERR, &error) != IG_OK)
        return cli_fail("%s", error.message);
    int exit_code = guard_server(&guard, prompt, argv + optind);
    cli_guard_close(&guard);
    return exit_code;
}
