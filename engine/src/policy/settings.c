/* What each setting accepts and means. */
#include "base/base.h"
#include "policy/reader.h"

#include <stdio.h>
#include <strings.h>

const ig_settings ig_built_in_settings = {
    .enabled = true, .min_severity = IG_SEVERITY_MEDIUM, .mode = IG_ACTION_BLOCK};

static const char *const BUILTIN_TOOLS[] = {
    "write_file", "str_replace", "patch", "read_file", "bash", "runpy", "send_agent_message"};

static ig_text spelling(const ig_json *value) {
    return ig_json_type_of(value) == IG_JSON_STRING ? ig_json_string(value) : ig_json_source(value);
}

static bool spells(const ig_json *value, const char *word) {
    ig_text text = spelling(value);
    return text.data && text.size == strlen(word) && strncasecmp(text.data, word, text.size) == 0;
}

static ig_status refuse_value(ig_policy_reader *reader, const ig_json *member, const ig_json *value,
                              const char *expected) {
    char after[160];
    ig_text key = ig_json_key(member);
    (void)snprintf(after, sizeof after, " for %.*s; use %s", (int)key.size,
                   key.data ? key.data : "", expected);
    return ig_policy_refuse(reader, "unknown value", spelling(value), after);
}

static ig_status read_switch(ig_policy_reader *reader, const ig_json *value, void *out) {
    bool is_on = spells(value, "1") || spells(value, "true");
    if (!is_on && !spells(value, "0") && !spells(value, "false"))
        return refuse_value(reader, value, value, "1, 0, true or false");
    *(bool *)out = is_on;
    return IG_OK;
}

static ig_status read_severity(ig_policy_reader *reader, const ig_json *value, void *out) {
    for (ig_severity severity = IG_SEVERITY_LOW; severity <= IG_SEVERITY_CRITICAL; severity++) {
        if (spells(value, ig_severity_name(severity))) {
            *(ig_severity *)out = severity;
            return IG_OK;
        }
    }
    return refuse_value(reader, value, value, "LOW, WARNING, MEDIUM, HIGH or CRITICAL");
}

static ig_status read_mode(ig_policy_reader *reader, const ig_json *value, void *out) {
    static const ig_action modes[] = {IG_ACTION_BLOCK, IG_ACTION_WARN, IG_ACTION_LOG};
    for (size_t i = 0; i < IG_COUNT(modes); i++) {
        if (spells(value, ig_action_name(modes[i]))) {
            *(ig_action *)out = modes[i];
            return IG_OK;
        }
    }
    return refuse_value(reader, value, value, "block, warn or log");
}

static ig_status read_string(ig_policy_reader *reader, const ig_json *member, const ig_json *value,
                             const char **out) {
    ig_text text = ig_json_string(value);
    if (!text.data || !text.size || memchr(text.data, '\0', text.size))
        return refuse_value(reader, member, value, "a string that is not empty");
    *out = ig_policy_copy(reader, text);
    return *out ? IG_OK : IG_ERR_NOMEM;
}

static ig_status read_list(ig_policy_reader *reader, const ig_json *list, bool has_tools,
                           ig_names *out) {
    if (ig_json_type_of(list) != IG_JSON_ARRAY)
        return refuse_value(reader, list, list, "a list, such as [\"name\"]");
    size_t room = 0;
    IG_JSON_EACH(item, list) {
        room += spells(item, "builtin") ? IG_COUNT(BUILTIN_TOOLS) : 1;
    }
    const char **items = ig_policy_allocate(reader, room * sizeof *items);
    if (!items)
        return IG_ERR_NOMEM;
    *out = (ig_names){items, 0};
    IG_JSON_EACH(item, list) {
        if (has_tools && spells(item, "builtin")) {
            memcpy(items + out->count, BUILTIN_TOOLS, sizeof BUILTIN_TOOLS);
            out->count += IG_COUNT(BUILTIN_TOOLS);
            continue;
        }
        ig_status status = read_string(reader, list, item, &items[out->count++]);
        if (status != IG_OK)
            return status;
        /* Taken as a plain name, it would match no tool, and so leave the intended ones unguarded.
         */
        if (has_tools && strpbrk(items[out->count - 1], "[{"))
            return refuse_value(reader, list, item, "a name, or a glob with only * and ?");
    }
    return IG_OK;
}

static ig_status read_globs(ig_policy_reader *reader, const ig_json *value, void *out) {
    return read_list(reader, value, false, out);
}

static ig_status read_tools(ig_policy_reader *reader, const ig_json *value, void *out) {
    if (spells(value, "builtin")) {
        *(ig_names *)out = (ig_names){BUILTIN_TOOLS, IG_COUNT(BUILTIN_TOOLS)};
        return IG_OK;
    }
    return read_list(reader, value, true, out);
}

/* A list with `*` in it is no limit at all, even on a call that names no tool. */
static ig_status read_tool_limit(ig_policy_reader *reader, const ig_json *value, void *out) {
    ig_status status = read_tools(reader, value, out);
    IG_JSON_EACH(item, value) {
        if (spells(item, "*"))
            *(ig_names *)out = (ig_names){0};
    }
    return status;
}

static bool names_rule(const ig_exception *exception, const ig_rule *rule) {
    return exception->rule ? strcasecmp(exception->rule, rule->id) == 0
                           : strcasecmp(exception->category, rule->category) == 0;
}

/* Also gives the name the rule's own letter case, so that checks can compare it exactly. */
static ig_status resolve_exception(ig_policy_reader *reader, ig_exception *exception) {
    const char **name = exception->rule ? &exception->rule : &exception->category;
    const ig_rule *rule = &ig_rule_provenance;
    for (size_t i = 0; rule && !names_rule(exception, rule); i++)
        rule = ig_db_rule(reader->db, i);
    if (!rule)
        return ig_policy_refuse(reader, exception->rule ? "unknown rule" : "unknown category",
                                ig_text_of(*name), " in exceptions; 'injguard rules' lists them");
    *name = ig_policy_copy(reader, ig_text_of(exception->rule ? rule->id : rule->category));
    return *name ? IG_OK : IG_ERR_NOMEM;
}

static ig_status read_exception(ig_policy_reader *reader, const ig_json *object,
                                ig_exception *out) {
    static const char *const keys[] = {"rule", "category", "tool", "field", "path", "reason"};
    const char *reason = NULL;
    const char **targets[] = {&out->rule,  &out->category, &out->tool,
                              &out->field, &out->path,     &reason};
    const ig_json *found[IG_COUNT(keys)] = {0};
    ig_status status = ig_policy_members(reader, object, keys, IG_COUNT(keys), found);
    for (size_t i = 0; status == IG_OK && i < IG_COUNT(keys); i++)
        if (found[i])
            status = read_string(reader, found[i], found[i], targets[i]);
    if (status != IG_OK)
        return status;
    if (!out->rule == !out->category)
        return ig_policy_refuse(reader, "an exception needs either", ig_text_of("rule"),
                                " or \"category\"");
    status = resolve_exception(reader, out);
    if (status == IG_OK && !reason)
        return ig_policy_refuse(reader, "an exception needs a", ig_text_of("reason"), "");
    return status;
}

static ig_status read_exceptions(ig_policy_reader *reader, const ig_json *list, void *out) {
    const ig_exception **first = out;
    if (ig_json_type_of(list) != IG_JSON_ARRAY)
        return refuse_value(reader, list, list, "a list of objects");
    IG_JSON_EACH(item, list) {
        ig_exception *exception = ig_policy_allocate(reader, sizeof *exception);
        ig_status status = exception ? read_exception(reader, item, exception) : IG_ERR_NOMEM;
        if (status != IG_OK)
            return status;
        exception->next = *first;
        *first = exception;
    }
    return IG_OK;
}

static const struct {
    const char *key;
    ig_status (*read)(ig_policy_reader *reader, const ig_json *value, void *out);
    size_t offset;
} SETTINGS[] = {
    {"injection_guard_enabled", read_switch, offsetof(ig_settings, enabled)},
    {"injection_guard_min_severity", read_severity, offsetof(ig_settings, min_severity)},
    {"injection_guard_mode", read_mode, offsetof(ig_settings, mode)},
    {"injection_guard_provenance", read_switch, offsetof(ig_settings, provenance)},
    {"injection_guard_check_messages", read_switch, offsetof(ig_settings, check_messages)},
    {"injection_guard_latest_turn_only", read_switch, offsetof(ig_settings, latest_turn_only)},
    {"super", read_switch, offsetof(ig_settings, is_super)},
    {"guarded_tools", read_tool_limit, offsetof(ig_settings, guarded_tools)},
    {"allowed_tools", read_tool_limit, offsetof(ig_settings, allowed_tools)},
    {"read_only_tools", read_tools, offsetof(ig_settings, read_only_tools)},
    {"sensitive_arguments", read_globs, offsetof(ig_settings, sensitive_arguments)},
    {"trusted_destinations", read_globs, offsetof(ig_settings, trusted_destinations)},
    {"exceptions", read_exceptions, offsetof(ig_settings, exceptions)},
};

ig_status ig_settings_read(ig_policy_reader *reader, const ig_json *scope, ig_settings *settings) {
    const char *keys[IG_COUNT(SETTINGS)];
    const ig_json *found[IG_COUNT(SETTINGS)] = {0};
    for (size_t i = 0; i < IG_COUNT(SETTINGS); i++)
        keys[i] = SETTINGS[i].key;
    ig_status status = ig_policy_members(reader, scope, keys, IG_COUNT(keys), found);
    for (size_t i = 0; status == IG_OK && i < IG_COUNT(SETTINGS); i++)
        if (found[i])
            status = SETTINGS[i].read(reader, found[i], (char *)settings + SETTINGS[i].offset);
    return status;
}
