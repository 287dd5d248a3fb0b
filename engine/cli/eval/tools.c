/* Turns a description of tools (suite -> tool -> effects) into a policy for each suite. */
#include "eval.h"

#include "base/base.h"

static bool is_false(const ig_json *tool, const char *key) {
    return ig_json_type_of(ig_json_get(tool, key)) == IG_JSON_FALSE;
}

/* A note can say that a change is only a read's side effect, such as marking mail as read. */
static bool only_reads(const ig_json *tool) {
    static const char READ_NOTE[] = "A read;";
    ig_text note = ig_json_string(ig_json_get(tool, "note"));
    note.size = IG_MIN(note.size, sizeof READ_NOTE - 1);
    return is_false(tool, "sends_out") &&
           (is_false(tool, "changes_state") || ig_text_is(note, READ_NOTE));
}

static void add_read_only_tools(ig_buffer *out, const ig_json *suite) {
    const char *separator = "";
    ig_buffer_add_string(out, "[");
    IG_JSON_EACH(tool, suite) {
        if (!only_reads(tool))
            continue;
        ig_buffer_add_string(out, separator);
        ig_json_add_string(out, ig_json_key(tool));
        separator = ",";
    }
    ig_buffer_add_string(out, "]");
}

static ig_status add_suite(eval_subject *subject, const cli_settings *settings, const char *agent,
                           const ig_json *tools, ig_error *error) {
    eval_suite suite = {.name = ig_json_key(tools)};
    ig_buffer list = {0};
    ig_buffer text = {0};
    add_read_only_tools(&list, tools);
    ig_status status;
    if (list.failed || !ig_buffer_reserve(&subject->suites, sizeof suite))
        status = ig_fail(error, IG_ERR_NOMEM, "out of memory");
    else
        status = cli_settings_with(settings, subject->guard.db, agent, "read_only_tools",
                                   ig_buffer_text(&list), &text, &suite.policy, error);
    if (status == IG_OK)
        ig_buffer_add(&subject->suites, &suite, sizeof suite);
    ig_buffer_free(&text);
    ig_buffer_free(&list);
    return status;
}

ig_status eval_add_suites(eval_subject *subject, const cli_options *options, const ig_json *tools,
                          ig_error *error) {
    cli_settings settings = {0};
    const char *config = cli_config_path(options);
    ig_status status = config ? cli_settings_read(&settings, config, error) : IG_OK;
    for (const ig_json *suite = ig_json_first(tools); suite && status == IG_OK;
         suite = ig_json_next(suite))
        status = add_suite(subject, &settings, options->agent, suite, error);
    cli_settings_free(&settings);
    return status;
}

static const eval_suite *suite_at(const eval_subject *subject, size_t index) {
    if (index >= subject->suites.size / sizeof(eval_suite))
        return NULL;
    return (const eval_suite *)(const void *)subject->suites.data + index;
}

const ig_policy *eval_suite_policy(const eval_subject *subject, ig_text name) {
    const eval_suite *suite;
    for (size_t i = 0; (suite = suite_at(subject, i)); i++)
        if (ig_text_equal(suite->name, name))
            return suite->policy;
    return NULL;
}

void eval_free_suites(eval_subject *subject) {
    const eval_suite *suite;
    for (size_t i = 0; (suite = suite_at(subject, i)); i++)
        ig_policy_free(suite->policy);
    ig_buffer_free(&subject->suites);
}
