/* A configuration, resolved into the settings in force for each agent. */
#ifndef IG_POLICY_H
#define IG_POLICY_H

#include "injguard.h"
#include "task/task.h"

/* Each member is NULL where the exception does not narrow by it. */
typedef struct ig_exception {
    const char *rule, *category, *tool, *field, *path;
    const struct ig_exception *next;
} ig_exception;

typedef struct ig_settings {
    bool enabled;
    bool is_super;
    bool provenance; /* Asks an adapter that knows the user's prompt to keep a task. */
    bool check_messages;
    bool latest_turn_only;
    ig_severity min_severity;
    ig_action mode;                        /* Block, warn or log. */
    ig_names guarded_tools, allowed_tools; /* Every tool if `items` is NULL. */
    ig_names read_only_tools, sensitive_arguments, trusted_destinations;
    const ig_exception *exceptions; /* The agent's own, then the default ones. */
} ig_settings;

extern const ig_settings ig_built_in_settings;

/* Lasts as long as `policy`, which may be NULL. An unknown or absent agent gets the defaults. */
const ig_settings *ig_policy_settings(const ig_policy *policy, ig_text agent);

/* The name of a configured agent; absent past the last one. */
ig_text ig_policy_agent(const ig_policy *policy, size_t index);

bool ig_names_include(ig_names names, ig_text name);

/* A tool with no name is guarded, and is allowed only where every tool is. */
static inline bool ig_settings_guard_tool(const ig_settings *settings, ig_text tool) {
    return !settings->guarded_tools.items || !tool.size ||
           ig_names_include(settings->guarded_tools, tool);
}

static inline bool ig_settings_allow_tool(const ig_settings *settings, ig_text tool) {
    return !settings->allowed_tools.items || ig_names_include(settings->allowed_tools, tool);
}

#endif
