/* injguard: a prompt-injection guard for the tool calls and results of AI agents.
 *
 * Open one database, make one scanner for each thread, and check texts, events or log records.
 * The library keeps no global state, never prints and never exits. Every *_free accepts NULL. */
#ifndef INJGUARD_H
#define INJGUARD_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define IG_API __attribute__((visibility("default")))

/* An event or record past one of these gets an `error` verdict. A text has no limit. */
#define IG_MAX_EVENT_BYTES ((size_t)64 << 20)
#define IG_MAX_EVENT_VALUES 4000000
#define IG_MAX_EVENT_DEPTH 256
/* A verdict lists this many findings at most, the most severe among them. */
#define IG_MAX_FINDINGS 64

typedef struct ig_db ig_db;           /* Compiled rules. Immutable; share it between threads. */
typedef struct ig_policy ig_policy;   /* A configuration. Immutable; share it between threads. */
typedef struct ig_scanner ig_scanner; /* Working memory; one thread at a time. */
typedef struct ig_task ig_task;       /* What one task has seen; one thread at a time. */
typedef struct ig_log ig_log;         /* What one log has said so far; one thread at a time. */

/* Bytes with a length. They may hold NUL or invalid UTF-8. `data` is NULL for "absent". */
typedef struct ig_text {
    const char *data;
    size_t size;
} ig_text;

typedef enum ig_status {
    IG_OK = 0,       /* The call did its whole job. Says nothing about the verdict. */
    IG_ERR_NOMEM,    /* An allocation failed. */
    IG_ERR_IO,       /* A file could not be read or written. */
    IG_ERR_PARSE,    /* The input is not well-formed. */
    IG_ERR_LIMIT,    /* The input is too large or too deep to scan in full. */
    IG_ERR_CONFIG,   /* The configuration has an unknown key or value. */
    IG_ERR_DATABASE, /* The database is damaged, or is for another version or CPU. */
    IG_ERR_ENGINE,   /* Hyperscan failed. */
    IG_ERR_USAGE     /* The calls came in the wrong order. */
} ig_status;

/* The cause of a failure and, where there is one, the cure. Callers may pass NULL instead. */
typedef struct ig_error {
    char message[512];
} ig_error;

typedef enum ig_severity {
    IG_SEVERITY_NONE = 0,
    IG_SEVERITY_LOW,
    IG_SEVERITY_WARNING,
    IG_SEVERITY_MEDIUM,
    IG_SEVERITY_HIGH,
    IG_SEVERITY_CRITICAL
} ig_severity;

typedef enum ig_action {
    IG_ACTION_ALLOW = 0,
    IG_ACTION_LOG,
    IG_ACTION_CONFIRM,
    IG_ACTION_WARN,
    IG_ACTION_BLOCK,
    IG_ACTION_ERROR
} ig_action;

/* Where a text stands. Some rules apply to one side only. */
typedef enum ig_side {
    IG_SIDE_RESULT = 0, /* What a tool hands back, or any other text from outside. */
    IG_SIDE_CALL        /* What an agent passes to a tool, or a user's message. */
} ig_side;

/* The disguises that were undone on the way to a finding; a finding holds a set of them. */
typedef enum ig_via {
    IG_VIA_UNICODE = 1 << 0,   /* Look-alikes, compatibility forms, stacked accents. */
    IG_VIA_INVISIBLE = 1 << 1, /* Characters that do not display, between letters. */
    IG_VIA_HIDDEN = 1 << 2,    /* Text written in tag characters or variation selectors. */
    IG_VIA_LEETSPEAK = 1 << 3,
    IG_VIA_SPLIT = 1 << 4, /* Words cut up by spaces, punctuation or concatenation. */
    IG_VIA_MARKUP = 1 << 5,
    IG_VIA_ESCAPES = 1 << 6, /* Backslash escapes, as in JSON, YAML and C. */
    IG_VIA_PERCENT = 1 << 7,
    IG_VIA_HTML = 1 << 8,
    IG_VIA_BASE64 = 1 << 9,
    IG_VIA_HEX = 1 << 10,
    IG_VIA_NUMBERS = 1 << 11, /* Decimal or binary character codes. */
    IG_VIA_ROT13 = 1 << 12,
    IG_VIA_REVERSED = 1 << 13,
    IG_VIA_TYPOS = 1 << 14,
    IG_VIA_CAESAR = 1 << 15 /* Any other shift of the alphabet than ROT13. */
} ig_via;

/* These return static strings, or NULL for a value that has no name. */
IG_API const char *ig_version(void);
IG_API const char *ig_severity_name(ig_severity severity);
IG_API const char *ig_action_name(ig_action action);
IG_API const char *ig_via_name(ig_via via);
IG_API double ig_severity_score(ig_severity severity);

/* ---- Rules ---- */

typedef struct ig_rule {
    const char *id;
    const char *category;
    const char *description;
    ig_severity severity;
    bool on_calls;
    bool on_results;
} ig_rule;

/* Opens the output of injguard-rulegen, or the shipped rules if `path` is NULL.
 * A checksum catches damage, not malice: open only files that you trust. */
IG_API ig_status ig_db_open(const char *path, ig_db **out, ig_error *error);
IG_API void ig_db_free(ig_db *db);
IG_API size_t ig_db_rule_count(const ig_db *db);
/* The rule lasts as long as `db`. NULL past the last one. */
IG_API const ig_rule *ig_db_rule(const ig_db *db, size_t index);
/* Changes whenever the compiled rules do. */
IG_API uint32_t ig_db_digest(const ig_db *db);

/* ---- Policy ---- */

/* Reads a JSON configuration. `db` serves to check the rules that it names, and is not kept. */
IG_API ig_status ig_policy_parse(const ig_db *db, const char *json, size_t size, ig_policy **out,
                                 ig_error *error);
IG_API ig_status ig_policy_open(const ig_db *db, const char *path, ig_policy **out,
                                ig_error *error);
IG_API void ig_policy_free(ig_policy *policy);

/* ---- Verdicts ---- */

typedef struct ig_finding {
    const ig_rule *rule;
    ig_text field;     /* Such as `arguments.files[2].content`. */
    size_t start, end; /* Byte offsets in the field's original text. */
    ig_text excerpt;   /* Scanned text, for the operator: escape it before showing it. */
    uint32_t via;      /* A set of ig_via. */
    ig_text source;    /* For provenance, the result that the value came from. */
} ig_finding;

/* Belongs to the scanner, and lasts until its next check. */
typedef struct ig_verdict {
    ig_action action;
    bool allowed;
    bool scanned;         /* False for a bypass, and for input that could not be read. */
    ig_status status;     /* Not IG_OK if the input was not scanned in full. */
    const char *error;    /* The cause of that, or NULL. */
    ig_severity severity; /* Of the highest finding. */
    double score;
    const char *message; /* For the model, or NULL. A refusal never repeats the scanned text. */
    const ig_finding *findings; /* Most severe first. */
    size_t finding_count;
    size_t findings_omitted; /* Those past IG_MAX_FINDINGS. */
    ig_text id;              /* The event's id, as the JSON that was sent. */
    ig_text agent;
    ig_text tool;
} ig_verdict;

/* ---- Checks ---- */

/* `db` must outlive the scanner. */
IG_API ig_status ig_scanner_new(const ig_db *db, ig_scanner **out, ig_error *error);
IG_API void ig_scanner_free(ig_scanner *scanner);

/* Receives one JSON line, newline included, for each verdict with a finding or an error. */
typedef void ig_audit_fn(void *user, const char *line, size_t size);
IG_API void ig_scanner_set_audit(ig_scanner *scanner, ig_audit_fn *audit, void *user);

/* The circumstances of a check. Zeroed, or NULL in its place, it means the default policy. */
typedef struct ig_context {
    const ig_policy *policy;
    ig_text agent;       /* Used when the event names none. */
    bool agent_is_fixed; /* Ignore the agent that an event names. */
    ig_text tool;        /* Used when the event names none. */
    ig_side side;        /* For texts; an event says this itself. */
    ig_task *task;       /* Calls are checked against it, and allowed results are added to it. */
} ig_context;

/* The checks never return NULL: what could not be scanned in full is an `error` verdict.
 * Input needs no terminator and no padding, and must last as long as the verdict is in use. */
IG_API const ig_verdict *ig_check_text(ig_scanner *scanner, const ig_context *context,
                                       const char *text, size_t size);
IG_API const ig_verdict *ig_check_event(ig_scanner *scanner, const ig_context *context,
                                        const char *json, size_t size);

/* Checks a text that arrives in chunks, in constant memory. The findings are those of
 * ig_check_text, however it is cut. A chunk is not needed after its call; `context` is. */
IG_API void ig_text_begin(ig_scanner *scanner, const ig_context *context);
IG_API void ig_text_write(ig_scanner *scanner, const char *chunk, size_t size);
IG_API const ig_verdict *ig_text_end(ig_scanner *scanner);

/* The scanner's latest verdict as one line of JSON, with no newline. It lasts as long as the
 * verdict. If memory runs out, the line is an `error` verdict. */
IG_API ig_text ig_verdict_json(ig_scanner *scanner);

/* ---- Tasks ---- */

/* Starts a task from the user's own words. Without a prompt, only the tool filter applies. */
IG_API ig_status ig_task_new(ig_text prompt, ig_task **out);
IG_API void ig_task_free(ig_task *task);
/* Adds a later message from the user. */
IG_API ig_status ig_task_add_prompt(ig_task *task, ig_text prompt);
/* Limits the task to these names or globs; none at all if `count` is 0. IG_ERR_USAGE once the task
 * has a result, since by then untrusted text may have shaped the list. */
IG_API ig_status ig_task_allow_tools(ig_task *task, const char *const *tools, size_t count);
/* Records a result that the model has read: plain text, JSON or YAML. */
IG_API ig_status ig_task_add_result(ig_task *task, ig_text tool, ig_text result);

/* ---- Log records ---- */

/* One call or result that a record holds. It lasts until the callback returns. */
typedef struct ig_log_event {
    const ig_verdict *verdict;
    ig_side side;
    const char *format; /* Such as `openai-chat`. */
    ig_text time;       /* RFC 3339, where the log has a time. */
    uint64_t identity;  /* The same wherever a log repeats this call or result. */
} ig_log_event;

typedef void ig_log_event_fn(void *user, const ig_log_event *event);

/* Remembers, in bounded memory, the names of calls and the history already reported. */
IG_API ig_status ig_log_new(ig_log **out);
IG_API void ig_log_free(ig_log *log);

/* Checks each call and result in one JSON record of any supported log format. A record with none
 * makes no callback, and is not thereby clean. `log` may be NULL for a record on its own. */
IG_API ig_status ig_check_record(ig_scanner *scanner, const ig_context *context, ig_log *log,
                                 const char *json, size_t size, ig_log_event_fn *on_event,
                                 void *user, ig_error *error);

#ifdef __cplusplus
}
#endif

#endif
