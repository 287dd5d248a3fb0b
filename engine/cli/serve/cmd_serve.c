/* `injguard serve`: reads the options and starts the service. */
#include "address.h"
#include "base/base.h"
#include "service.h"

#include <errno.h>
#include <sys/resource.h>
#include <unistd.h>

// clang-format off
static const char HELP[] =
    "Usage: injguard serve [OPTION]...\n"
    "Guards agents over HTTP: POST /v1/check, routes for LiteLLM, Portkey, Envoy and Docker's\n"
    "MCP gateway, /healthz, /metrics, /openapi.json, and a console at /.\n"
    "\nOptions:\n"
    "  --listen HOST:PORT  default: 127.0.0.1:8788; beyond loopback, callers need a token\n"
    "  --tokens FILE       a JSON list of {\"token\":...}, each with \"agents\":[...] to tie it\n"
    "                      to those agents, or \"admin\":true for the console\n"
    "  --threads N         default: one for each processor\n"
    "  --max-body BYTES    the largest request (default: 16777216)\n"
    "  --max-connections N  default: 1024\n"
    "  --timeout SECONDS   to send a request, and to take its reply (default: 10)\n"
    CLI_AUDIT_HELP
    CLI_GUARD_HELP
    "\nEnvironment:\n"
    "  INJGUARD_TOKEN        a token for gateways, good for any agent but a super agent\n"
    "  INJGUARD_ADMIN_TOKEN  the console's token; without one the console stays locked\n"
    "\nExamples:\n"
    "  injguard serve &\n"
    "  curl 127.0.0.1:8788/v1/check -d '{\"tool\":\"read_file\",\"result\":\"hello\"}'\n"
    "  injguard serve --config guard.json --tokens tokens.json --audit-log audit.jsonl\n"
    "\nWithout --audit-log, detections go to stderr. SIGHUP reads every file again, and SIGTERM\n"
    "stops the service once the requests under way are answered.\n";
// clang-format on

enum { LISTEN = CLI_OPTION_OWN, TOKENS, THREADS, MAX_BODY, MAX_CONNECTIONS, TIMEOUT };
enum { MOST_CONNECTIONS = 1000000, LONGEST_TIMEOUT = 3600 };

static const struct option OPTIONS[] = {
    CLI_GUARD_OPTIONS,
    CLI_AUDIT_OPTION,
    {"listen", required_argument, NULL, LISTEN},
    {"tokens", required_argument, NULL, TOKENS},
    {"threads", required_argument, NULL, THREADS},
    {"max-body", required_argument, NULL, MAX_BODY},
    {"max-connections", required_argument, NULL, MAX_CONNECTIONS},
    {"timeout", required_argument, NULL, TIMEOUT},
    {0},
};

static bool read_option(int option, serve_options *options) {
    switch (option) {
    case LISTEN:
        options->listen = optarg;
        return true;
    case TOKENS:
        options->tokens = optarg;
        return true;
    case THREADS:
        return cli_number("--threads", optarg, 1, MOST_THREADS, &options->threads);
    case MAX_BODY:
        return cli_number("--max-body", optarg, 1, IG_MAX_EVENT_BYTES, &options->max_body);
    case MAX_CONNECTIONS:
        return cli_number("--max-connections", optarg, 1, MOST_CONNECTIONS,
                          &options->max_connections);
    default:
        return cli_number("--timeout", optarg, 1, LONGEST_TIMEOUT, &options->timeout_seconds);
    }
}

static bool read_options(int argc, char **argv, serve_options *options) {
    *options = (serve_options){.listen = "127.0.0.1:8788",
                               .threads = IG_MIN(cli_usable_cpus(), (size_t)MOST_THREADS),
                               .max_body = (size_t)16 << 20,
                               .max_connections = 1024,
                               .timeout_seconds = 10};
    const cli_syntax syntax = {.help = HELP, .options = OPTIONS};
    for (int option; (option = cli_next_option(argc, argv, &syntax, &options->guard)) != -1;)
        if (!read_option(option, options))
            return false;
    if (optind < argc)
        cli_fail("unexpected argument '%s'; see 'injguard serve --help'", argv[optind]);
    return optind == argc;
}

/* The usual soft limit of 1024 would leave a full service no descriptor for a reload. */
static void allow_many_descriptors(void) {
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) != 0)
        return;
    limit.rlim_cur = limit.rlim_max;
    (void)setrlimit(RLIMIT_NOFILE, &limit);
}

static ig_status listen_and_serve(service *self, address *where, ig_error *error) {
    if (!address_is_loopback(where) && !self->setup.current->needs_token)
        return ig_fail(error, IG_ERR_CONFIG,
                       "%s is not a loopback address, so callers need a token: set INJGUARD_TOKEN "
                       "or list one in --tokens FILE",
                       self->options.listen);
    int signals = service_take_signals();
    if (signals < 0)
        return ig_fail(error, IG_ERR_IO, "cannot receive signals: %s", strerror(errno));
    int listener = address_listen(where);
    ig_status status;
    if (listener >= 0) {
        address_announce(where);
        status = service_run(self, listener, signals, error);
    } else {
        status = ig_fail(error, IG_ERR_IO, "cannot listen on %s: %s", self->options.listen,
                         strerror(errno));
    }
    close(signals);
    return status;
}

int cmd_serve(int argc, char **argv) {
    service self = {.deadlines.lock = PTHREAD_MUTEX_INITIALIZER,
                    .detections.lock = PTHREAD_MUTEX_INITIALIZER,
                    .transcripts.lock = PTHREAD_MUTEX_INITIALIZER};
    if (!read_options(argc, argv, &self.options))
        return CLI_EXIT_ERROR;
    ig_error error;
    address where;
    if (address_parse(self.options.listen, &where, &error) != IG_OK)
        return cli_fail("%s", error.message);
    if (setup_open(&self.setup, &self.options, &error) != IG_OK)
        return cli_fail("%s", error.message);

    allow_many_descriptors();
    ig_status status = listen_and_serve(&self, &where, &error);
    transcripts_free(&self.transcripts);
    detections_free(&self.detections);
    setup_close(&self.setup);
    return status == IG_OK ? CLI_EXIT_CLEAN : cli_fail("%s", error.message);
}
