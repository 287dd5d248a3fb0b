/* The coding agents: the events that each one sends, and the answers that it understands. */
#ifndef HOOK_HOSTS_H
#define HOOK_HOSTS_H

#include "cli.h"
#include "json/json.h"

/* What an answer is made from, when a verdict is not allowed. */
typedef struct hook_refusal {
    const char *event;
    ig_text tool;
    const ig_json *value; /* What was checked, as the host sent it. NULL if it could not be read. */
    const ig_verdict *verdict;
    ig_text reason;  /* Says that the call was not run, or that the result was withheld. */
    ig_text warning; /* For a result that the model gets to read all the same. */
} hook_refusal;

typedef void hook_answer_fn(ig_buffer *out, const hook_refusal *refusal);

typedef struct hook_event {
    const char *name;
    const char *member; /* Holds the arguments or the result. */
    const char *tool;   /* For an event that names none. */
    const char *pass;   /* NULL where silence is the pass. */
    hook_answer_fn *refuse;
    hook_answer_fn *ask; /* NULL where the host cannot ask the user. */
    ig_side side;
    bool is_encoded;  /* The member is JSON inside a string. */
    bool is_optional; /* The printed settings leave it out. */
} hook_event;

typedef struct hook_host {
    const hook_event *events; /* Ends with a zeroed entry. */
    /* The host's settings, round the list of events and round the command of each. */
    const char *settings_start, *before_command, *after_command;
} hook_host;

/* Reports a name that is no host's, and returns NULL. */
const hook_host *hook_find_host(const char *name);
const hook_event *hook_find_event(const hook_host *host, ig_text name);

hook_answer_fn hook_claude_deny, hook_claude_ask, hook_claude_withhold, hook_claude_warn;
hook_answer_fn hook_codex_withhold, hook_gemini_deny;
hook_answer_fn hook_cursor_deny, hook_cursor_ask, hook_cursor_deny_read, hook_cursor_withhold,
    hook_cursor_observe;

/* Prints the settings that run this program, with these options, on the host's events. */
int hook_print_settings(const hook_host *host, const char *name, const cli_options *options);

#endif
