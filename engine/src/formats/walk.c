/* Walks a record and offers its members to the readers. It allocates nothing. */
#include "base/base.h"
#include "check/check.h"
#include "formats/readers.h"

/* A path is repeated on every item below it, so it is cut here to keep the work linear. */
enum { MAX_PATH = 1024 };
/* The scanner's first document is the record's, and its last is for an item's arguments. */
enum { FIRST_INNER_DOC = 1, LAST_INNER_DOC = IG_READER_DOCS - 2 };

/* The more particular shapes come first. */
static ig_reader_fn *const READERS[] = {
    ig_read_anthropic, ig_read_openai_chat, ig_read_otel, ig_read_openai_responses, ig_read_gemini,
    ig_read_bedrock,   ig_read_agentdojo,   ig_read_mcp,  ig_read_copies,           ig_read_message,
};

typedef struct walk {
    ig_item_fn *on_item;
    void *user;
    ig_scanner *scanner; /* Set if JSON inside strings is to be read. */
    size_t next_doc;
    ig_status status;
    ig_error *error;
    size_t path_size;
    char path[MAX_PATH];
} walk;

static void walk_value(walk *w, const ig_json *value, const ig_object *parent, ig_key under);
static bool walk_string(walk *w, ig_text text, const ig_object *parent, ig_key under);

static void extend_path(walk *w, const char *text, size_t size) {
    size = IG_MIN(size, MAX_PATH - w->path_size);
    if (size)
        memcpy(w->path + w->path_size, text, size);
    w->path_size += size;
}

static void enter_member(walk *w, ig_text name) {
    if (w->path_size)
        extend_path(w, ".", 1);
    extend_path(w, name.data, name.size);
}

static void enter_index(walk *w, size_t index) {
    char text[24];
    char *start = text + sizeof text;
    *--start = ']';
    do {
        *--start = (char)('0' + index % 10);
        index /= 10;
    } while (index);
    *--start = '[';
    extend_path(w, start, (size_t)(text + sizeof text - start));
}

static void report(walk *w, const ig_object *holder, const ig_json *value, const ig_claim *claim) {
    /* A call whose arguments are null still names a tool, which the filter must see. */
    bool names_tool = claim->kind == IG_ITEM_CALL && holder->labels[IG_KEY_NAME].data;
    if (!claim->format || (ig_json_type_of(value) == IG_JSON_NULL && !names_tool))
        return;
    const ig_item item = {
        .kind = claim->kind,
        .format = holder->envelope ? holder->envelope : claim->format,
        .field = {w->path, w->path_size},
        .value = value,
        .holder = holder->json,
        .tool = claim->tool,
        .call_id = claim->call_id,
        .agent = holder->labels[IG_KEY_AGENT],
        .time = holder->labels[IG_KEY_TIME],
        .is_history = !claim->happens_once,
    };
    w->on_item(w->user, &item);
}

static bool offer(const ig_object *object, const ig_member *member, ig_claim *claim) {
    if (member->key < IG_KEY_PAYLOADS && member->key != IG_KEY_NAME)
        return false;
    for (size_t i = 0; i < IG_COUNT(READERS); i++)
        if (READERS[i](object, member, claim))
            return true;
    return false;
}

static bool may_hold_items(const walk *w, const ig_json *value) {
    ig_json_type type = ig_json_type_of(value);
    if (type != IG_JSON_STRING)
        return type == IG_JSON_ARRAY || type == IG_JSON_OBJECT;
    return w->scanner && ig_starts_like_json(ig_json_string(value));
}

/* Container runtimes and loggers keep a whole line in a string, with its prefix. */
static ig_text json_in_log_line(const walk *w, const ig_member *member) {
    ig_text line = ig_json_string(member->value);
    bool is_line = w->scanner && line.size &&
                   (member->key == IG_KEY_MESSAGE || member->key == IG_KEY_LOG_LINE);
    const char *start = is_line ? memmem(line.data, line.size, "{\"", 2) : NULL;
    if (!start)
        return (ig_text){0};
    start -= start > line.data && start[-1] == '[';
    return (ig_text){start, line.size - (size_t)(start - line.data)};
}

/* A prefix such as `[INFO]` starts like JSON too, so the whole is tried first. */
static void walk_log_line(walk *w, const ig_object *object, const ig_member *member, ig_text json) {
    if (!walk_string(w, ig_json_string(member->value), object, member->key))
        walk_string(w, json, object, member->key);
}

static void walk_member(walk *w, const ig_object *object, const ig_member *member) {
    ig_claim claim;
    bool is_claimed = offer(object, member, &claim);
    ig_text logged = json_in_log_line(w, member);
    if (!is_claimed && !logged.data && !may_hold_items(w, member->value))
        return;
    size_t outer_size = w->path_size;
    enter_member(w, member->name);
    if (is_claimed)
        report(w, object, member->value, &claim);
    else if (logged.data)
        walk_log_line(w, object, member, logged);
    else
        walk_value(w, member->value, object, member->key);
    w->path_size = outer_size;
}

/* A pair that repeats its key or value could be read in two ways, so all of it is scanned. */
static void walk_odd_pair(walk *w, const ig_object *pairs, const ig_json *pair) {
    ig_claim claim;
    size_t readings = 0;
    IG_JSON_EACH(child, pair) {
        ig_text name = ig_json_key(child);
        readings += ig_text_is(name, "key") || ig_text_is(name, "value");
    }
    if (readings > 2 && ig_claim_as(&claim, IG_ITEM_RESULT, "otel-genai", pairs))
        report(w, pairs, pair, &claim);
    else
        walk_value(w, pair, pairs, IG_KEY_OTHER);
}

static bool report_native_event(walk *w, const ig_object *object) {
    if (!ig_is_native_event(object))
        return false;
    const ig_claim claim = {.kind = IG_ITEM_EVENT,
                            .format = "native",
                            .tool = object->labels[IG_KEY_TOOL],
                            .call_id = object->labels[IG_KEY_ID],
                            .happens_once = true};
    report(w, object, object->json, &claim);
    return true;
}

static void walk_object(walk *w, const ig_json *json, const ig_object *parent, ig_key under) {
    ig_object object;
    ig_claim claim;
    ig_object_summarise(&object, json, parent, under);
    if (ig_read_tool_description(&object, &claim)) {
        report(w, &object, json, &claim);
        /* Its schema holds no calls, but an envelope may list real ones under the same key. */
        if (!ig_has_payload(&object))
            return;
    }
    bool is_event = report_native_event(w, &object);
    size_t index = 0;
    IG_JSON_EACH(child, json) {
        ig_member member = ig_object_member(&object, child, index++);
        bool is_in_event = is_event && (member.key == IG_KEY_ARGUMENTS ||
                                        member.key == IG_KEY_RESULT || member.key == IG_KEY_TASK);
        if (!member.name.data)
            walk_odd_pair(w, &object, child);
        else if (!is_in_event)
            walk_member(w, &object, &member);
    }
}

static void walk_array(walk *w, const ig_json *array, const ig_object *parent, ig_key under) {
    size_t outer_size = w->path_size;
    size_t index = 0;
    IG_JSON_EACH(element, array) {
        if (may_hold_items(w, element)) {
            enter_index(w, index);
            walk_value(w, element, parent, under);
            w->path_size = outer_size;
        }
        index++;
    }
}

/* False if the text is not read as JSON. */
static bool walk_string(walk *w, ig_text text, const ig_object *parent, ig_key under) {
    if (w->next_doc > LAST_INNER_DOC || w->status != IG_OK)
        return false;
    const ig_json *inner = NULL;
    ig_json_doc *doc = ig_scanner_doc(w->scanner, w->next_doc);
    ig_status status = doc ? ig_json_parse(doc, text, &inner, NULL) : IG_ERR_NOMEM;
    if (status == IG_OK) {
        w->next_doc++;
        walk_value(w, inner, parent, under);
        w->next_doc--;
    } else if (status != IG_ERR_PARSE) {
        w->status = ig_fail(w->error, status, "the JSON inside %.*s is %s", (int)w->path_size,
                            w->path, status == IG_ERR_NOMEM ? "too much for memory" : "too large");
    }
    return status == IG_OK;
}

static void walk_value(walk *w, const ig_json *value, const ig_object *parent, ig_key under) {
    ig_json_type type = ig_json_type_of(value);
    if (type == IG_JSON_OBJECT || (under == IG_KEY_PAIRS && ig_is_pair_list(value)))
        walk_object(w, value, parent, under);
    else if (type == IG_JSON_ARRAY)
        walk_array(w, value, parent, under);
    else if (may_hold_items(w, value))
        walk_string(w, ig_json_string(value), parent, under);
}

static ig_status walk_record(ig_scanner *scanner, const ig_json *record, ig_text field,
                             ig_item_fn *on_item, void *user, ig_error *error) {
    static const ig_object outside = {.parent = &outside};
    walk w; /* No initialiser, which would clear the path for every record. */
    w.on_item = on_item;
    w.user = user;
    w.scanner = scanner;
    w.next_doc = FIRST_INNER_DOC;
    w.status = IG_OK;
    w.error = error;
    w.path_size = 0;
    extend_path(&w, field.data, field.size);
    walk_value(&w, record, &outside, IG_KEY_OTHER);
    return w.status;
}

ig_status ig_read_items(const ig_json *record, ig_text field, ig_item_fn *on_item, void *user,
                        ig_error *error) {
    return walk_record(NULL, record, field, on_item, user, error);
}

ig_status ig_read_log_items(ig_scanner *scanner, const ig_json *record, ig_item_fn *on_item,
                            void *user, ig_error *error) {
    return walk_record(scanner, record, (ig_text){0}, on_item, user, error);
}
