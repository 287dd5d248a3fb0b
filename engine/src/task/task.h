/* The task guard: which tools a task may use, and where a call's destinations came from. */
#ifndef IG_TASK_H
#define IG_TASK_H

#include "injguard.h"
#include "json/json.h"

/* The rules that the task guard's findings carry: the tool filter's, then provenance's. */
extern const ig_rule ig_rule_tool_filter;
extern const ig_rule ig_rule_provenance;

/* A list of names or globs. */
typedef struct ig_names {
    const char *const *items;
    size_t count;
} ig_names;

/* Builds a task from an event's `task` member. */
ig_status ig_task_from_json(const ig_json *task, ig_task **out, ig_error *error);
ig_status ig_task_add_value(ig_task *task, ig_text tool, const ig_json *result);
bool ig_task_allows_tool(const ig_task *task, ig_text tool);

typedef struct ig_suspect {
    ig_text field;
    size_t start, end;
    ig_text value;
    ig_text source;      /* Names the result that supplied the value. */
    const char *message; /* What a person needs in order to decide. */
} ig_suspect;

typedef struct ig_trace_options {
    ig_names sensitive_arguments; /* Globs on `tool.argument`, beside those found by default. */
    ig_names trusted_destinations;
    void (*on_suspect)(void *user, const ig_suspect *suspect); /* Lasts until this returns. */
    void *user;
} ig_trace_options;

/* Reports each destination in a call's arguments that stays suspect; none without a prompt. */
ig_status ig_task_trace(ig_task *task, const ig_trace_options *options, ig_text tool, ig_text field,
                        const ig_json *arguments);

#endif
