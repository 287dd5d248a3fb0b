/* Collects findings: names their fields, drops the excepted ones, and keeps the most severe. */
#include "base/base.h"
#include "base/glob.h"
#include "base/utf8.h"
#include "check/scanner.h"

enum { MAX_KEY_SHOWN = 120 };

void ig_path_write(ig_buffer *out, const ig_path *path) {
    if (!path->parent) {
        ig_buffer_add(out, path->key.data, path->key.size);
        return;
    }
    ig_path_write(out, path->parent);
    if (!path->key.data) {
        ig_buffer_printf(out, "[%zu]", path->index);
        return;
    }
    if (out->size)
        ig_buffer_add_string(out, ".");
    ig_buffer_add(out, path->key.data, ig_shortened(path->key, MAX_KEY_SHOWN).size);
    if (path->is_key)
        ig_buffer_add_string(out, " (key)");
}

static bool names_file(ig_text key) {
    return ig_text_is(key, "file") || ig_text_is(key, "filename") ||
           ig_glob_matches("*path", key) || ig_glob_matches("*Path", key);
}

static bool file_matches(const char *glob, ig_text file) {
    bool has_dot = file.size > 2 && memcmp(file.data, "./", 2) == 0;
    ig_text plain = has_dot ? (ig_text){file.data + 2, file.size - 2} : file;
    return (ig_glob_matches(glob, file) || ig_glob_matches(glob, plain)) &&
           !memmem(file.data, file.size, "..", 2);
}

/* Every file that the call names must match, and none may climb out of the folder that does. */
static bool files_match(const char *glob, const ig_check *check) {
    if (check->file.data)
        return file_matches(glob, check->file);
    bool has_file = false;
    IG_JSON_EACH(member, check->arguments) {
        if (!names_file(ig_json_key(member)))
            continue;
        if (!file_matches(glob, ig_json_string(member)))
            return false;
        has_file = true;
    }
    return has_file;
}

/* Each format has its own way to the arguments or result, so a glob may also name the field as an
 * event would, or by the part inside them. */
static bool field_matches(const char *glob, const ig_check *check, ig_text field) {
    if (ig_glob_matches(glob, field))
        return true;
    if (!check->root_size || field.size < check->root_size)
        return false;
    ig_text rest = {field.data + check->root_size, field.size - check->root_size};
    if (rest.size && *rest.data == '.' &&
        ig_glob_matches(glob, (ig_text){rest.data + 1, rest.size - 1}))
        return true;
    ig_buffer in_event = {0};
    ig_buffer_add_string(&in_event, check->detection.side == IG_SIDE_CALL ? "arguments" : "result");
    ig_buffer_add(&in_event, rest.data, rest.size);
    bool matches = !in_event.failed && ig_glob_matches(glob, ig_buffer_text(&in_event));
    ig_buffer_free(&in_event);
    return matches;
}

static bool is_excepted(const ig_check *check, const ig_finding *finding) {
    for (const ig_exception *e = check->settings->exceptions; e; e = e->next) {
        bool names_rule = e->rule ? strcmp(e->rule, finding->rule->id) == 0
                                  : strcmp(e->category, finding->rule->category) == 0;
        if (names_rule && (!e->tool || ig_glob_matches(e->tool, check->context.tool)) &&
            (!e->field || field_matches(e->field, check, finding->field)) &&
            (!e->path || files_match(e->path, check)))
            return true;
    }
    return false;
}

static bool has_room_for(const ig_scanner *scanner, const ig_rule *rule) {
    return scanner->verdict.finding_count < IG_MAX_FINDINGS ||
           scanner->findings[IG_MAX_FINDINGS - 1].rule->severity < rule->severity;
}

static void own_texts(ig_scanner *scanner, ig_finding *finding, ig_buffer *store) {
    ig_text *texts[] = {&finding->field, &finding->excerpt, &finding->source};
    ig_buffer_clear(store);
    for (size_t i = 0; i < IG_COUNT(texts); i++)
        ig_buffer_add(store, texts[i]->data, texts[i]->size);
    if (store->failed)
        ig_check_fail(scanner, IG_ERR_NOMEM, "out of memory");
    for (size_t i = 0, at = 0; i < IG_COUNT(texts); at += texts[i++]->size)
        if (texts[i]->data)
            *texts[i] =
                store->failed ? ig_text_of("") : (ig_text){store->data + at, texts[i]->size};
}

static void keep(ig_scanner *scanner, ig_finding finding) {
    ig_verdict *verdict = &scanner->verdict;
    bool has_room = has_room_for(scanner, finding.rule);
    if (verdict->finding_count < IG_MAX_FINDINGS)
        verdict->finding_count++;
    else
        verdict->findings_omitted++;
    if (!has_room)
        return;
    size_t at = verdict->finding_count - 1;
    ig_buffer store = scanner->finding_texts[at];
    for (; at && scanner->findings[at - 1].rule->severity < finding.rule->severity; at--) {
        scanner->findings[at] = scanner->findings[at - 1];
        scanner->finding_texts[at] = scanner->finding_texts[at - 1];
    }
    own_texts(scanner, &finding, &store);
    scanner->findings[at] = finding;
    scanner->finding_texts[at] = store;
}

bool ig_on_match(void *user, const ig_match *match) {
    ig_scanner *scanner = user;
    ig_check *check = &scanner->check;
    check->without_match = (ig_text){0};
    ig_buffer_clear(&scanner->field);
    if (check->settings->exceptions || has_room_for(scanner, match->rule))
        ig_path_write(&scanner->field, check->path);
    if (scanner->field.failed)
        ig_check_fail(scanner, IG_ERR_NOMEM, "out of memory");
    ig_finding finding = {.rule = match->rule,
                          .field = ig_buffer_text(&scanner->field),
                          .start = match->start,
                          .end = match->end,
                          .excerpt = match->excerpt,
                          .via = match->via};
    if (is_excepted(check, &finding))
        return false;
    if (!check->is_detected || match->rule->severity > scanner->findings[0].rule->severity)
        check->worst_side = check->detection.side;
    check->is_detected = true;
    keep(scanner, finding);
    return true;
}

void ig_on_suspect(void *user, const ig_suspect *suspect) {
    ig_scanner *scanner = user;
    ig_finding finding = {.rule = &ig_rule_provenance,
                          .field = suspect->field,
                          .start = suspect->start,
                          .end = suspect->end,
                          .excerpt = ig_shortened(suspect->value, IG_MAX_EXCERPT),
                          .source = suspect->source};
    if (is_excepted(&scanner->check, &finding))
        return;
    /* Whoever confirms the call confirms every destination, so the message names each. */
    if (!scanner->check.is_suspect)
        ig_buffer_clear(&scanner->message);
    if (scanner->verdict.finding_count < IG_MAX_FINDINGS)
        ig_buffer_printf(&scanner->message, "%s%s", scanner->message.size ? " " : "",
                         suspect->message);
    if (scanner->message.failed)
        ig_check_fail(scanner, IG_ERR_NOMEM, "out of memory");
    scanner->check.is_suspect = true;
    keep(scanner, finding);
}

void ig_on_filtered_tool(ig_scanner *scanner) {
    ig_text tool = scanner->check.context.tool;
    scanner->check.is_filtered = true;
    keep(scanner,
         (ig_finding){.rule = &ig_rule_tool_filter,
                      .field = ig_text_of("tool"),
                      .end = tool.size,
                      .excerpt = tool.data ? ig_shortened(tool, IG_MAX_EXCERPT) : ig_text_of("")});
}
