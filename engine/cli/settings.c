#include "settings.h"

#include "base/base.h"
#include "base/utf8.h"
#include "cli.h"

enum { INDENT = 2 };

ig_status cli_settings_read(cli_settings *settings, const char *path, ig_error *error) {
    ig_status status = ig_buffer_add_file(&settings->text, path, IG_MAX_EVENT_BYTES, error);
    if (status != IG_OK)
        return status;
    ig_text text = ig_without_bom(ig_buffer_text(&settings->text));
    if (ig_text_is_blank(text))
        return IG_OK;
    settings->doc = ig_json_doc_new();
    if (!settings->doc)
        return ig_fail(error, IG_ERR_NOMEM, "out of memory");
    ig_error cause;
    status = ig_json_parse(settings->doc, text, &settings->root, &cause);
    if (status != IG_OK)
        return ig_fail(error, status, "%s: %s", path, cause.message);
    if (ig_json_type_of(settings->root) != IG_JSON_OBJECT)
        return ig_fail(error, IG_ERR_CONFIG, "%s must hold a JSON object", path);
    return IG_OK;
}

void cli_settings_free(cli_settings *settings) {
    ig_json_doc_free(settings->doc);
    ig_buffer_free(&settings->text);
}

const ig_json *cli_settings_of(const cli_settings *settings, const char *agent) {
    if (!agent)
        return ig_json_get(settings->root, "defaults");
    return ig_json_get(ig_json_get(settings->root, "agents"), agent);
}

static void add_key(ig_buffer *out, ig_text key, int depth, size_t *count) {
    ig_buffer_printf(out, "%s\n%*s", (*count)++ ? "," : "", depth * INDENT, "");
    ig_json_add_string(out, key);
    ig_buffer_add_string(out, ": ");
}

/* Writes `old`, with `value` at the end of `path`, a list of keys that ends with NULL. */
static void add_edited(ig_buffer *out, const ig_json *old, const char *const *path, ig_text value,
                       int depth) {
    if (!*path) {
        ig_buffer_add(out, value.data, value.size);
        return;
    }
    const ig_json *target = ig_json_get(old, *path);
    const ig_json *members = ig_json_type_of(old) == IG_JSON_OBJECT ? old : NULL;
    size_t count = 0;
    ig_buffer_add_string(out, "{");
    IG_JSON_EACH(member, members) {
        if (!ig_text_is(ig_json_key(member), *path)) {
            ig_text source = ig_json_source(member);
            add_key(out, ig_json_key(member), depth + 1, &count);
            ig_buffer_add(out, source.data, source.size);
        } else if (member == target && (value.data || path[1])) {
            add_key(out, ig_json_key(member), depth + 1, &count);
            add_edited(out, member, path + 1, value, depth + 1);
        }
    }
    if (!target && value.data) {
        add_key(out, ig_text_of(*path), depth + 1, &count);
        add_edited(out, NULL, path + 1, value, depth + 1);
    }
    ig_buffer_printf(out, "%s%*s}", count ? "\n" : "", count ? depth * INDENT : 0, "");
}

ig_status cli_settings_with(const cli_settings *settings, const ig_db *db, const char *agent,
                            const char *key, ig_text value, ig_buffer *out, ig_policy **policy,
                            ig_error *error) {
    const char *const in_agent[] = {"agents", agent, key, NULL};
    const char *const in_defaults[] = {"defaults", key, NULL};
    ig_buffer_clear(out);
    add_edited(out, settings->root, agent ? in_agent : in_defaults, value, 0);
    ig_buffer_add_string(out, "\n");
    if (out->failed)
        return ig_fail(error, IG_ERR_NOMEM, "out of memory");
    return ig_policy_parse(db, out->data, out->size, policy, error);
}
