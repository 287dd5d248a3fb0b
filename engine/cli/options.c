/* Command-line options. */
#include "cli.h"

#include <ctype.h>
#include <errno.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static _Noreturn void show_help(const char *help) {
    ig_buffer out = {0};
    ig_buffer_add_string(&out, help);
    bool written = cli_flush(&out);
    ig_buffer_free(&out);
    exit(written ? CLI_EXIT_CLEAN : CLI_EXIT_ERROR);
}

static _Noreturn void refuse_option(char **argv, const char *problem) {
    /* Within a cluster such as -xy, optind has not moved past the word yet. */
    bool is_letter =
        optopt > 0 && optopt < CLI_OPTION_CONFIG && strncmp(argv[optind - 1], "--", 2) != 0;
    char letter[] = {'-', (char)optopt, '\0'};
    exit(cli_fail("%s %s; see 'injguard %s --help'", problem, is_letter ? letter : argv[optind - 1],
                  argv[0]));
}

int cli_next_option(int argc, char **argv, const cli_syntax *syntax, cli_options *options) {
    const char *letters = syntax->stops_at_operand ? "+:h" : ":h";
    for (;;) {
        int option = getopt_long(argc, argv, letters, syntax->options, NULL);
        switch (option) {
        case 'h':
            show_help(syntax->help);
        case '?':
            refuse_option(argv, "unknown option");
        case ':':
            refuse_option(argv, "a value must follow");
        case CLI_OPTION_CONFIG:
            options->config = optarg;
            break;
        case CLI_OPTION_DB:
            options->rules_db = optarg;
            break;
        case CLI_OPTION_AGENT:
            options->agent = optarg;
            break;
        case CLI_OPTION_AUDIT:
            options->audit_log = optarg;
            break;
        default:
            return option;
        }
    }
}

int cli_choice(const char *what, const char *value, const char *const *choices) {
    for (int i = 0; choices[i]; i++)
        if (strcasecmp(value, choices[i]) == 0)
            return i;
    ig_buffer list = {0};
    for (int i = 0; choices[i]; i++)
        ig_buffer_printf(&list, "%s%s", i ? ", " : "", choices[i]);
    cli_fail("%s cannot be '%s'; use one of: %s", what, value, ig_buffer_text(&list).data);
    ig_buffer_free(&list);
    return -1;
}

bool cli_format(const char *value, bool *is_text) {
    int format = cli_choice("--format", value, (const char *const[]){"text", "jsonl", NULL});
    *is_text = format == 0;
    return format >= 0;
}

bool cli_number(const char *what, const char *value, size_t min, size_t max, size_t *out) {
    char *end = NULL;
    errno = 0;
    unsigned long long number = strtoull(value, &end, 10);
    if (!isdigit((unsigned char)*value) || *end || errno || number < min || number > max) {
        cli_fail("%s cannot be '%s'; use a whole number from %zu to %zu", what, value, min, max);
        return false;
    }
    *out = (size_t)number;
    return true;
}

size_t cli_usable_cpus(void) {
    cpu_set_t cpus;
    return sched_getaffinity(0, sizeof cpus, &cpus) == 0 ? (size_t)CPU_COUNT(&cpus) : 1;
}
