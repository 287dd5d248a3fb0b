/* What the console's page asks for. */
#include "exchange.h"
#include "policy/policy.h"
#include "replace.h"
#include "settings.h"

#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

/* The console cannot make a super agent or lift the tool filter: that takes access to the file. */
static const char *const EDITABLE[] = {"injection_guard_enabled", "injection_guard_min_severity",
                                       "injection_guard_mode", "injection_guard_check_messages",
                                       "injection_guard_latest_turn_only"};

static const char *json_bool(bool value) {
    return value ? "true" : "false";
}

static const char *config_path(const exchange *ex) {
    return cli_config_path(&ex->worker->service->options.guard);
}

/* `written` is the agent's object in the file, which tells its own settings from inherited ones. */
static void add_agent(exchange *ex, ig_text name, const ig_json *written) {
    const ig_settings *in_force = ig_policy_settings(ex->context.policy, name);
    ig_buffer *out = ex->reply;
    ig_buffer_add_string(out, "{\"name\":");
    ig_json_add_string(out, name);
    ig_buffer_printf(out,
                     ",\"super\":%s,\"settings\":{\"%s\":%s,\"%s\":\"%s\",\"%s\":\"%s\",\"%s\":%s,"
                     "\"%s\":%s},\"own\":[",
                     json_bool(in_force->is_super), EDITABLE[0], json_bool(in_force->enabled),
                     EDITABLE[1], ig_severity_name(in_force->min_severity), EDITABLE[2],
                     ig_action_name(in_force->mode), EDITABLE[3],
                     json_bool(in_force->check_messages), EDITABLE[4],
                     json_bool(in_force->latest_turn_only));
    size_t count = 0;
    for (size_t i = 0; i < IG_COUNT(EDITABLE); i++)
        if (ig_json_get(written, EDITABLE[i]))
            ig_buffer_printf(out, "%s\"%s\"", count++ ? "," : "", EDITABLE[i]);
    ig_buffer_add_string(out, "]}");
}

static void add_agents(exchange *ex, const cli_settings *file) {
    ig_buffer_add_string(ex->reply, ",\"defaults\":");
    add_agent(ex, (ig_text){0}, cli_settings_of(file, NULL));
    ig_buffer_add_string(ex->reply, ",\"agents\":[");
    ig_text name;
    for (size_t i = 0; (name = ig_policy_agent(ex->context.policy, i)).data; i++) {
        ig_buffer_add(ex->reply, ",", i > 0);
        add_agent(ex, name, cli_settings_of(file, name.data));
    }
    ig_buffer_add_string(ex->reply, "]");
}

static void add_verdict_counts(exchange *ex) {
    ig_buffer_add_string(ex->reply, ",\"verdicts\":{");
    for (ig_action action = IG_ACTION_ALLOW; action <= IG_ACTION_ERROR; action++)
        ig_buffer_printf(ex->reply, "%s\"%s\":%" PRIu64, action ? "," : "", ig_action_name(action),
                         service_count(ex->worker->service, COUNT_VERDICTS + action));
    ig_buffer_add_string(ex->reply, "}");
}

void answer_agents(exchange *ex) {
    const char *path = config_path(ex);
    const char *problem = NULL;
    cli_settings file = {0};
    ig_error error;
    if (path && cli_settings_read(&file, path, &error) != IG_OK)
        problem = error.message;
    else if (ex->worker->service->setup.is_stale)
        problem = "The latest reload failed. The service's log says why.";

    ig_buffer_printf(ex->reply, "{\"version\":\"%s\",\"rules\":%zu,\"config\":", ig_version(),
                     ig_db_rule_count(ex->setup->guard.db));
    ig_json_add_string(ex->reply, ig_text_of(path));
    ig_buffer_add_string(ex->reply, ",\"problem\":");
    ig_json_add_string(ex->reply, ig_text_of(problem));
    add_agents(ex, &file);
    add_verdict_counts(ex);
    ig_buffer_add_string(ex->reply, "}\n");
    cli_settings_free(&file);
}

static const char *editable_key(ig_text key) {
    for (size_t i = 0; i < IG_COUNT(EDITABLE); i++)
        if (ig_text_is(key, EDITABLE[i]))
            return EDITABLE[i];
    return NULL;
}

/* Edits the file as it is now, so that changes made to it since the last reload are kept. */
static ig_status save(const exchange *ex, const char *agent, const char *key, ig_text value,
                      ig_error *error) {
    cli_settings file = {0};
    ig_buffer text = {0};
    ig_policy *policy = NULL;
    int lock = cli_lock_folder_of(config_path(ex));
    ig_status status = cli_settings_read(&file, config_path(ex), error);
    if (status == IG_OK)
        status =
            cli_settings_with(&file, ex->setup->guard.db, agent, key, value, &text, &policy, error);
    if (status == IG_OK)
        status = cli_replace_file(config_path(ex), ig_buffer_text(&text), error);
    if (lock >= 0)
        close(lock);
    ig_text shown = value.data ? value : TEXT("its default");
    if (status == IG_OK)
        cli_fail("the console set %s of %s to %.*s", key, agent ? agent : "the defaults",
                 (int)shown.size, shown.data);
    ig_policy_free(policy);
    ig_buffer_free(&text);
    cli_settings_free(&file);
    return status;
}

static bool is_name_or_null(const ig_json *agent) {
    ig_text name = ig_json_string(agent);
    return ig_json_type_of(agent) == IG_JSON_NULL ||
           (name.size && !memchr(name.data, 0, name.size));
}

static ig_status change_setting(exchange *ex, ig_error *error) {
    const ig_json *body = NULL;
    ig_status status = exchange_parse(ex, &body, error);
    if (status != IG_OK)
        return status;
    const ig_json *agent = ig_json_get(body, "agent");
    const ig_json *value = ig_json_get(body, "value");
    const char *key = editable_key(ig_json_string(ig_json_get(body, "setting")));
    if (!is_name_or_null(agent) || !value)
        return ig_fail(error, IG_ERR_PARSE, "\"agent\" is a name or null, and \"value\" is needed");
    if (!key)
        return ig_fail(error, IG_ERR_CONFIG, "\"setting\" is none that the console can change");

    ig_text name = ig_json_string(agent);
    char *copy = name.data ? strndup(name.data, name.size) : NULL;
    if (name.data && !copy)
        return ig_fail(error, IG_ERR_NOMEM, "out of memory");
    bool is_removal = ig_json_type_of(value) == IG_JSON_NULL;
    status = save(ex, copy, key, is_removal ? (ig_text){0} : ig_json_source(value), error);
    free(copy);
    return status;
}

void answer_settings(exchange *ex) {
    if (!config_path(ex)) {
        exchange_refuse(ex, MHD_HTTP_CONFLICT, "Start injguard serve with --config FILE to save.");
        return;
    }
    ig_error error;
    ig_status status = change_setting(ex, &error);
    if (status != IG_OK) {
        exchange_refuse(ex, exchange_status_of(status), error.message);
        return;
    }
    setup_holder *holder = &ex->worker->service->setup;
    ig_error cause;
    setup_release(holder);
    status = setup_reload(holder, &cause);
    /* From here on, the setup, scanner and token that the exchange began with may be gone. */
    ex->setup = setup_hold(holder);
    if (status == IG_OK) {
        ig_buffer_add_string(ex->reply, "{\"saved\":true}\n");
    } else {
        ig_fail(&error, status, "Saved, but not in force: %s", cause.message);
        exchange_refuse(ex, MHD_HTTP_INTERNAL_SERVER_ERROR, error.message);
    }
}

void answer_detections(exchange *ex) {
    detections_list(&ex->worker->service->detections, ex->reply);
}

static ig_status try_text(exchange *ex, ig_error *error) {
    const ig_json *body = NULL;
    ig_status status = exchange_parse(ex, &body, error);
    if (status != IG_OK)
        return status;
    const ig_json *text = ig_json_get(body, "text");
    const ig_json *side = ig_json_get(body, "side");
    bool is_call = ig_text_is(ig_json_string(side), "call");
    if (!ig_json_string(text).data ||
        (side && !is_call && !ig_text_is(ig_json_string(side), "result")))
        return ig_fail(error, IG_ERR_PARSE, "\"text\" is a string, and \"side\" is call or result");
    ex->context.agent = ig_json_string(ig_json_get(body, "agent"));

    /* A scanner of its own has no audit log. */
    ig_scanner *scanner = NULL;
    status = ig_scanner_new(ex->setup->guard.db, &scanner, error);
    if (status != IG_OK)
        return status;
    /* Like a message, a trial names no tool for the filter to judge. */
    (is_call ? ig_check_message : ig_check_value)(scanner, &ex->context, TEXT("text"), text);
    ig_text verdict = ig_verdict_json(scanner);
    ig_buffer_add(ex->reply, verdict.data, verdict.size);
    ig_scanner_free(scanner);
    return IG_OK;
}

void answer_try(exchange *ex) {
    ig_error error;
    ig_status status = try_text(ex, &error);
    if (status != IG_OK)
        exchange_refuse(ex, exchange_status_of(status), error.message);
}
