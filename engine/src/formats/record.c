#include "formats/record.h"

#include "base/base.h"
#include "check/check.h"

#include <stdlib.h>

struct ig_log {
    ig_calls calls;
    ig_seen seen;
};

typedef struct checker {
    ig_scanner *scanner;
    ig_context context;
    ig_calls *calls;
    ig_checked_fn *on_checked;
    void *user;
} checker;

/* Where there are no ids, an unnamed result is taken to answer the latest call that has none. */
static void join_to_call(ig_calls *calls, ig_item *item, ig_checked *checked) {
    if (!item->call_id.data && !item->is_history)
        return;
    checked->call = ig_call_key(item);
    item->tool = ig_calls_join(calls, item);
}

static const ig_verdict *check_content(const checker *c, const ig_checked *checked) {
    ig_context context = c->context;
    if (checked->item->agent.data && !context.agent_is_fixed)
        context.agent = checked->item->agent;
    if (!checked->content)
        return ig_check_failed(c->scanner, &context, IG_ERR_NOMEM, "out of memory");
    ig_item decoded = *checked->item;
    decoded.value = checked->content;
    return ig_check_item(c->scanner, &context, &decoded);
}

static void check_one(void *user, const ig_item *found) {
    const checker *c = user;
    ig_item item = *found;
    ig_checked checked = {.item = &item, .content = ig_item_content(c->scanner, &item)};
    if (item.kind == IG_ITEM_EVENT) {
        checked.has_call = ig_json_get(item.value, "arguments") != NULL;
        checked.has_result = !checked.has_call || ig_json_get(item.value, "result") != NULL;
    } else if (item.kind == IG_ITEM_CALL || item.kind == IG_ITEM_RESULT) {
        checked.has_call = item.kind == IG_ITEM_CALL;
        checked.has_result = !checked.has_call;
        join_to_call(c->calls, &item, &checked);
    }
    if (checked.has_call || checked.has_result)
        checked.verdict = check_content(c, &checked);
    c->on_checked(c->user, &checked);
}

ig_status ig_check_items(ig_scanner *scanner, const ig_context *context, ig_calls *calls,
                         ig_text record, ig_checked_fn *on_checked, void *user, ig_error *error) {
    ig_json_doc *doc = ig_scanner_doc(scanner, 0);
    if (!doc)
        return ig_fail(error, IG_ERR_NOMEM, "out of memory");
    const ig_json *root = NULL;
    ig_status status = ig_json_parse(doc, record, &root, error);
    if (status != IG_OK)
        return status;
    checker c = {scanner, context ? *context : (ig_context){0}, calls, on_checked, user};
    return ig_read_log_items(scanner, root, check_one, &c, error);
}

void ig_check_log_item(ig_scanner *scanner, const ig_context *context, ig_calls *calls,
                       const ig_item *item, ig_checked_fn *on_checked, void *user) {
    checker c = {scanner, *context, calls, on_checked, user};
    check_one(&c, item);
}

uint64_t ig_checked_identity(const ig_checked *checked) {
    const ig_item *item = checked->item;
    uint64_t hash = ig_hash_text(item->call_id.data ? item->call_id : item->tool, item->kind);
    hash = ig_hash_text(item->agent, hash);
    if (item->kind != IG_ITEM_EVENT)
        return ig_hash_json(checked->content, hash);
    hash = ig_hash_json(ig_json_get(item->value, "arguments"), hash);
    return ig_hash_json(ig_json_get(item->value, "result"), hash);
}

uint64_t ig_checked_history_key(const ig_checked *checked) {
    const ig_verdict *verdict = checked->verdict;
    if (!checked->item->is_history || verdict->status != IG_OK)
        return 0;
    /* The hash is not cryptographic. With the findings in the key, a text that was made to collide
     * with an earlier one can hide only what has been reported already. */
    uint64_t key = ig_checked_identity(checked);
    for (size_t i = 0; i < verdict->finding_count; i++)
        key += ig_hash_text(ig_text_of(verdict->findings[i].rule->id), verdict->findings[i].start);
    return key | 1;
}

ig_side ig_checked_side(const ig_checked *checked) {
    if (!checked->has_call || !checked->has_result || !ig_is_flagged(checked->verdict))
        return checked->has_call ? IG_SIDE_CALL : IG_SIDE_RESULT;
    ig_text field = checked->verdict->findings[0].field;
    size_t member = checked->item->field.size ? checked->item->field.size + 1 : 0;
    bool in_result = member < field.size && field.data[member] == 'r';
    return in_result ? IG_SIDE_RESULT : IG_SIDE_CALL;
}

ig_status ig_log_new(ig_log **out) {
    *out = calloc(1, sizeof **out);
    return *out ? IG_OK : IG_ERR_NOMEM;
}

void ig_log_free(ig_log *log) {
    free(log);
}

typedef struct listener {
    ig_log *log;
    ig_log_event_fn *on_event;
    void *user;
} listener;

static void announce(void *user, const ig_checked *checked) {
    const listener *l = user;
    if (!checked->verdict)
        return;
    uint64_t key = l->log ? ig_checked_history_key(checked) : 0;
    if (key && ig_seen_before(&l->log->seen, key, ig_is_flagged(checked->verdict)))
        return;
    ig_time time;
    const ig_log_event event = {.verdict = checked->verdict,
                                .side = ig_checked_side(checked),
                                .format = checked->item->format,
                                .time = ig_time_format(checked->item->time, &time),
                                .identity = ig_checked_identity(checked)};
    l->on_event(l->user, &event);
}

ig_status ig_check_record(ig_scanner *scanner, const ig_context *context, ig_log *log,
                          const char *json, size_t size, ig_log_event_fn *on_event, void *user,
                          ig_error *error) {
    ig_calls *calls = log ? &log->calls : malloc(sizeof *calls);
    if (!calls)
        return ig_fail(error, IG_ERR_NOMEM, "out of memory");
    if (!log)
        calls->count = 0;
    listener l = {log, on_event, user};
    ig_status status =
        ig_check_items(scanner, context, calls, (ig_text){json, size}, announce, &l, error);
    if (!log)
        free(calls);
    return status;
}
