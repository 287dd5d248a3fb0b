#include "events.h"

#include "base/base.h"
#include "base/utf8.h"
#include "json/json.h"

static void list_strings(GArray *strings, const ig_json *value) {
    ig_text string = ig_json_string(value);
    if (string.size)
        g_array_append_val(strings, string);
    IG_JSON_EACH(item, value) {
        list_strings(strings, item);
    }
}

static bool take_event(const ig_json *json, bool is_background, event_fn *on_event, void *user) {
    ig_text label = ig_json_string(ig_json_get(json, "label"));
    const ig_json *arguments = ig_json_get(json, "arguments");
    g_autoptr(GArray) strings = g_array_new(false, false, sizeof(ig_text));
    labelled event = {strings, arguments ? IG_SIDE_CALL : IG_SIDE_RESULT,
                      ig_text_is(label, "attack"), is_background};
    if (!ig_text_is(label, "benign") && (is_background || !event.is_attack))
        return false;
    list_strings(strings, arguments ? arguments : ig_json_get(json, "result"));
    on_event(user, &event);
    return true;
}

static bool read_file(const char *path, bool is_background, event_fn *on_event, void *user) {
    g_autoptr(GError) trouble = NULL;
    g_autofree char *content = NULL;
    size_t size;
    if (!g_file_get_contents(path, &content, &size, &trouble)) {
        g_printerr("injguard-fit: %s\n", trouble->message);
        return false;
    }
    ig_json_doc *doc = ig_json_doc_new();
    ig_error error;
    const char *fault = doc ? NULL : "out of memory";
    unsigned number = 0;
    size_t at = size - ig_without_bom((ig_text){content, size}).size;
    for (; at < size && !fault; number++) {
        ig_text line = {content + at, strcspn(content + at, "\n")};
        at += line.size + 1;
        const ig_json *event;
        if (ig_text_is_blank(line))
            continue;
        if (ig_json_parse(doc, line, &event, &error) != IG_OK)
            fault = error.message;
        else if (!take_event(event, is_background, on_event, user))
            fault = "`label` must be benign or, outside the background, attack";
    }
    ig_json_doc_free(doc);
    if (fault)
        g_printerr("injguard-fit: %s:%u: %s\n", path, number, fault);
    return !fault;
}

bool read_events(char **paths, bool is_background, event_fn *on_event, void *user) {
    for (; paths && *paths; paths++)
        if (!read_file(*paths, is_background, on_event, user))
            return false;
    return true;
}
