/* Native events: {"id", "agent", "tool", "arguments", "result", "task"}. */
#include "base/base.h"
#include "check/scanner.h"

typedef struct envelope {
    const ig_json *id, *agent, *tool, *task;
    bool has_call, has_result, is_ambiguous;
    const char *fault;
} envelope;

/* Parsers disagree on which of two such members counts, so neither may choose the policy. */
static void take_once(envelope *e, const ig_json **slot, const ig_json *member, ig_json_type type) {
    if (*slot && !ig_text_equal(ig_json_source(*slot), ig_json_source(member)))
        e->is_ambiguous = true;
    else if (ig_json_type_of(member) != type && ig_json_type_of(member) != IG_JSON_NULL)
        e->fault = type == IG_JSON_STRING ? "the event's \"agent\" and \"tool\" must be strings"
                                          : "the event's \"task\" must be an object";
    *slot = member;
}

static envelope read_envelope(const ig_json *event) {
    envelope e = {0};
    IG_JSON_EACH(member, event) {
        ig_text key = ig_json_key(member);
        if (ig_text_is(key, "id"))
            e.id = member;
        else if (ig_text_is(key, "agent"))
            take_once(&e, &e.agent, member, IG_JSON_STRING);
        else if (ig_text_is(key, "tool"))
            take_once(&e, &e.tool, member, IG_JSON_STRING);
        else if (ig_text_is(key, "task"))
            take_once(&e, &e.task, member, IG_JSON_OBJECT);
        e.has_call |= ig_text_is(key, "arguments");
        e.has_result |= ig_text_is(key, "result");
    }
    if (ig_json_type_of(event) != IG_JSON_OBJECT)
        e.fault = "an event must be a JSON object";
    else if (e.is_ambiguous)
        e.fault = "the event gives \"agent\", \"tool\" or \"task\" twice";
    else if (!e.has_call && !e.has_result)
        e.fault = "the event has neither \"arguments\" nor \"result\"";
    return e;
}

static void add_members(ig_scanner *scanner, ig_text field, const ig_json *event, ig_side side) {
    const char *name = side == IG_SIDE_CALL ? "arguments" : "result";
    const ig_path outer = {.key = field};
    const ig_path path = {.parent = field.size ? &outer : NULL, .key = ig_text_of(name)};
    IG_JSON_EACH(member, event) {
        if (ig_text_equal(ig_json_key(member), path.key))
            ig_check_add(scanner, side, &path, member);
    }
}

static void open_event(ig_scanner *scanner, const ig_context *context, const envelope *e) {
    ig_context own = context ? *context : (ig_context){0};
    own.side = e->has_result && !e->has_call ? IG_SIDE_RESULT : IG_SIDE_CALL;
    if (!e->is_ambiguous && !own.agent_is_fixed && ig_json_string(e->agent).data)
        own.agent = ig_json_string(e->agent);
    if (!e->is_ambiguous && ig_json_string(e->tool).data)
        own.tool = ig_json_string(e->tool);
    ig_check_open(scanner, &own);
    scanner->verdict.id = ig_json_source(e->id);
}

/* A task in `text` has not been read, so any list of tools there counts against the call. */
static void fail_unread(ig_scanner *scanner, ig_text text, ig_status status, const char *cause) {
    static const char LIST[] = "\"allowed_tools";
    ig_check *check = &scanner->check;
    bool has_list = text.size && memmem(text.data, text.size, LIST, strlen(LIST));
    check->evades_filter = !ig_check_allows_tool(check) || (has_list && !check->settings->is_super);
    ig_check_fail(scanner, status, cause);
}

static void open_unread(ig_scanner *scanner, const ig_context *context, ig_text text) {
    static const char *const KEYS[] = {"id", "agent", "tool"};
    const ig_json *found[IG_COUNT(KEYS)];
    for (size_t i = 0; i < IG_COUNT(KEYS); i++) {
        ig_json_doc *doc = ig_scanner_doc(scanner, IG_READER_DOCS - i);
        found[i] = doc ? ig_json_peek(doc, text, KEYS[i]) : NULL;
    }
    open_event(scanner, context, &(envelope){.id = found[0], .agent = found[1], .tool = found[2]});
}

const ig_verdict *ig_check_unread(ig_scanner *scanner, const ig_context *context, ig_text text,
                                  ig_status status, const char *cause) {
    open_unread(scanner, context, text);
    fail_unread(scanner, text, status, cause);
    return ig_check_close(scanner);
}

const ig_verdict *ig_check_cut_short(ig_scanner *scanner, const ig_context *context, ig_text start,
                                     const char *cause) {
    open_unread(scanner, context, start);
    ig_check_fail(scanner, IG_ERR_LIMIT, cause);
    scanner->check.evades_filter = !scanner->check.settings->is_super;
    return ig_check_close(scanner);
}

const ig_verdict *ig_check_parsed_event(ig_scanner *scanner, const ig_context *context,
                                        ig_text field, const ig_json *event) {
    envelope e = read_envelope(event);
    open_event(scanner, context, &e);
    if (e.fault)
        fail_unread(scanner, ig_json_source(event), IG_ERR_PARSE, e.fault);

    ig_task *task = NULL;
    if (e.has_call && ig_json_type_of(e.task) == IG_JSON_OBJECT) {
        ig_error error = {"out of memory while reading the task"};
        ig_status status = ig_task_from_json(e.task, &task, &error);
        if (status != IG_OK)
            fail_unread(scanner, ig_json_source(event), status, error.message);
        scanner->check.own_task = task;
    }
    if (e.has_call)
        add_members(scanner, field, event, IG_SIDE_CALL);
    if (e.has_result)
        add_members(scanner, field, event, IG_SIDE_RESULT);
    ig_task_free(task);
    return ig_check_close(scanner);
}

const ig_verdict *ig_check_event(ig_scanner *scanner, const ig_context *context, const char *json,
                                 size_t size) {
    const ig_text text = {json, size};
    ig_json_doc *doc = ig_scanner_doc(scanner, IG_READER_DOCS);
    if (!doc)
        return ig_check_unread(scanner, context, text, IG_ERR_NOMEM, "out of memory");
    const ig_json *event;
    ig_error error;
    ig_status status = ig_json_parse(doc, text, &event, &error);
    if (status != IG_OK)
        return ig_check_unread(scanner, context, text, status, error.message);
    return ig_check_parsed_event(scanner, context, (ig_text){0}, event);
}
