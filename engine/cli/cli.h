/* What the commands share: options, the opened guard, input lines and output. */
#ifndef CLI_H
#define CLI_H

#include "base/buffer.h"
#include "injguard.h"

#include <getopt.h>

enum { CLI_EXIT_CLEAN = 0, CLI_EXIT_FLAGGED = 1, CLI_EXIT_ERROR = 2 };

/* argv[0] is the command's name. */
typedef int cli_command_fn(int argc, char **argv);
cli_command_fn cmd_check, cmd_config, cmd_eval, cmd_hook, cmd_mcp, cmd_rules, cmd_scan, cmd_serve;

/* Runs a command with SIGPIPE and SIGXFSZ ignored, so that a failed write is an error to report (a
 * child process inherits that). Fails if stdout did not take all that was printed to it. */
int cli_run(cli_command_fn *command, int argc, char **argv);

/* ---- Options ---- */

/* Each is NULL unless it was given. */
typedef struct cli_options {
    const char *config;
    const char *rules_db;
    const char *agent;
    const char *audit_log;
} cli_options;

/* A command numbers its own options with letters, or from CLI_OPTION_OWN. */
enum { CLI_OPTION_CONFIG = 256, CLI_OPTION_DB, CLI_OPTION_AGENT, CLI_OPTION_AUDIT, CLI_OPTION_OWN };

/* Entries for a command's table of options, and their lines for its help. */
// clang-format off
#define CLI_GUARD_OPTIONS                                                                          \
    {"help", no_argument, NULL, 'h'},                                                              \
    {"config", required_argument, NULL, CLI_OPTION_CONFIG},                                        \
    {"rules-db", required_argument, NULL, CLI_OPTION_DB},                                          \
    {"agent", required_argument, NULL, CLI_OPTION_AGENT}
#define CLI_AUDIT_OPTION {"audit-log", required_argument, NULL, CLI_OPTION_AUDIT}
// clang-format on
#define CLI_GUARD_HELP                                                                             \
    "  --config FILE       settings (default: $INJGUARD_CONFIG, else the built-in ones)\n"         \
    "  --rules-db FILE     rules from injguard-rulegen, in place of the shipped ones\n"            \
    "  --agent NAME        the agent whose settings apply where an event names none\n"             \
    "  -h, --help          show this help\n"
#define CLI_AUDIT_HELP                                                                             \
    "  --audit-log FILE    append a JSON line for each detection or error ('-': stderr)\n"

typedef struct cli_syntax {
    const char *help;
    const struct option *options; /* Ends with a zeroed entry. */
    bool stops_at_operand;        /* What follows the first operand is not ours to read. */
} cli_syntax;

/* Returns the command's next own option, with its value in `optarg`, or -1 once only operands are
 * left, from `optind` on. Stores the shared ones. Exits after --help, and with 2 on a bad option.
 */
int cli_next_option(int argc, char **argv, const cli_syntax *syntax, cli_options *options);

/* The index of `value` among `choices`, which end with NULL. Else reports it and returns -1. */
int cli_choice(const char *what, const char *value, const char *const *choices);
/* Reads the value of a --format that is `text` or `jsonl`. Else reports it and returns false. */
bool cli_format(const char *value, bool *is_text);
/* Reads a whole number within bounds. Else reports it and returns false. */
bool cli_number(const char *what, const char *value, size_t min, size_t max, size_t *out);

/* The default for --threads. */
size_t cli_usable_cpus(void);

/* ---- The guard ---- */

typedef struct cli_guard {
    ig_db *db;
    ig_policy *policy;  /* NULL for the default one. */
    ig_context context; /* The policy and --agent: copy it and fill in the rest. */
    int audit_fd;       /* -1 for no log. */
    _Atomic bool audit_failed;
} cli_guard;

/* Where detections are logged without --audit-log. */
typedef enum cli_audit { CLI_AUDIT_NOWHERE, CLI_AUDIT_STDERR } cli_audit;

/* --config, else $INJGUARD_CONFIG, else NULL. */
const char *cli_config_path(const cli_options *options);
/* Leaves nothing to close if it fails. */
ig_status cli_guard_open(cli_guard *guard, const cli_options *options, cli_audit audit,
                         ig_error *error);
/* A scanner that writes to the audit log. Each thread makes its own, and frees it. */
ig_status cli_guard_scanner(cli_guard *guard, ig_scanner **out, ig_error *error);
void cli_guard_close(cli_guard *guard);

/* ---- Lines ---- */

/* Set `fd` and `limit`, and zero the rest. */
typedef struct cli_lines {
    int fd;
    size_t limit;  /* The most bytes in a line. */
    size_t number; /* Of the latest line, from 1. */
    ig_text raw;   /* The latest line as it came, with its BOM and its line end. */
    ig_buffer buffer;
    size_t start, searched;
    bool is_skipping, is_at_end;
    /* If set, this sees the dropped rest of a long line, in pieces that overlap by CLI_OVERLAP
     * bytes, and the line is reported only at its end. */
    void (*on_dropped)(void *user, ig_text piece);
    void *user;
} cli_lines;

enum { CLI_OVERLAP = 32 };

typedef enum cli_line_status {
    CLI_LINE,
    CLI_LINE_TOO_LONG, /* Said once, with the line so far; the rest of it is dropped. */
    CLI_LINE_WAIT,     /* Flush your output, then call cli_lines_fill. */
    CLI_LINE_END
} cli_line_status;

/* Gives the next line that is not blank, without a leading BOM or its CR and LF. Never reads. The
 * line lasts until the next cli_lines_fill. */
cli_line_status cli_lines_next(cli_lines *lines, ig_text *line);
/* Reads once, so it does not block after poll. False, with errno set, if that fails. */
bool cli_lines_fill(cli_lines *lines);
void cli_lines_free(cli_lines *lines);

/* Windows PowerShell writes UTF-16, which would otherwise fail with a puzzling syntax error. */
bool cli_is_utf16(ig_text start);
#define CLI_UTF16_ADVICE "UTF-16; convert it to UTF-8 with iconv"

/* ---- Output ---- */

/* Prints "injguard: " and the message, made terminal-safe, to stderr. Returns CLI_EXIT_ERROR. */
int cli_fail(const char *format, ...) __attribute__((format(printf, 1, 2)));
/* After a failed read or write: whether to try again. Waits for `event` if `fd` is non-blocking. */
bool cli_may_retry(int fd, short event);
/* Writes everything, or returns false with errno set. */
bool cli_write(int fd, ig_text text);
/* Writes the buffer to stdout, past stdio, and empties it. Reports a failed write or allocation,
 * and then returns false. */
bool cli_flush(ig_buffer *out);

/* ---- Text for people ---- */

#define CLI_BOLD "\033[1m"
#define CLI_DIM "\033[2m"
#define CLI_PLAIN "\033[0m"

/* True on a terminal, unless NO_COLOR is set. */
bool cli_wants_colour(int fd);
/* Appends valid UTF-8 on one line, with controls and invisible characters shown as escapes. */
void cli_add_safe(ig_buffer *out, ig_text text);
/* The same, padded to `width` bytes and followed by at least one space. */
void cli_add_column(ig_buffer *out, const char *text, size_t width);
/* The label and then the safe text, or nothing if the text is absent. */
void cli_add_labelled(ig_buffer *out, const char *label, ig_text text);

/* Appends the severity's name, padded to the longest one. */
void cli_add_severity(ig_buffer *out, ig_severity severity, bool colour);
/* Appends indented lines: the rule and the place, the excerpt, and why it matters. */
void cli_add_finding(ig_buffer *out, const ig_finding *finding, bool colour);
/* Appends "NAME:LINE: action, tool T, agent A", then the error and the findings. A `line` of 0 is
 * left out. */
void cli_add_verdict(ig_buffer *out, const char *name, size_t line, const ig_verdict *verdict,
                     bool colour);

#endif
