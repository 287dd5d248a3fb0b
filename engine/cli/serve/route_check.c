/* POST /v1/check: an event in and a verdict out, or a list of each. */
#include "exchange.h"

/* A verdict is far longer than the shortest event, so the body's limit would not bound the reply.
 */
enum { LARGEST_BATCH = 10000 };

static ig_verdict refusal(const char *message) {
    return (ig_verdict){
        .action = IG_ACTION_ERROR, .status = IG_ERR_USAGE, .error = message, .message = message};
}

static void add_verdict(ig_buffer *out, const ig_verdict *verdict) {
    ig_buffer_add(out, "{", 1);
    ig_verdict_add_members(out, verdict);
    ig_buffer_add(out, "}", 1);
}

void refuse_check(exchange *ex, const char *message) {
    const ig_verdict verdict = refusal(message);
    add_verdict(ex->reply, &verdict);
    ig_buffer_add(ex->reply, "\n", 1);
}

/* Appends the verdict, and returns the status that it would have on its own. */
static unsigned add_checked(exchange *ex, const ig_verdict *verdict) {
    add_verdict(ex->reply, exchange_record(ex, verdict));
    return verdict->action == IG_ACTION_ERROR ? exchange_status_of(verdict->status) : MHD_HTTP_OK;
}

static unsigned refuse_agent(exchange *ex, const char *problem, const ig_json *id) {
    ig_verdict verdict = refusal(problem);
    verdict.id = ig_json_source(id);
    add_checked(ex, &verdict);
    return MHD_HTTP_FORBIDDEN;
}

static unsigned check_event(exchange *ex, const ig_json *event) {
    const char *problem = exchange_act_as(ex, ig_json_string(ig_json_get(event, "agent")));
    if (problem)
        return refuse_agent(ex, problem, ig_json_get(event, "id"));
    return add_checked(ex, ig_check_parsed_event(ex->scanner, &ex->context, TEXT(""), event));
}

static unsigned check_unread(exchange *ex, ig_status status, const char *cause) {
    ig_json_doc *doc = ig_scanner_doc(ex->scanner, 0);
    const ig_json *agent = doc ? ig_json_peek(doc, ex->body, "agent") : NULL;
    const char *problem = exchange_act_as(ex, ig_json_string(agent));
    if (problem)
        return refuse_agent(ex, problem, NULL);
    if (!ex->body.data)
        return add_checked(ex, ig_check_cut_short(ex->scanner, &ex->context, TEXT(""), cause));
    return add_checked(ex, ig_check_unread(ex->scanner, &ex->context, ex->body, status, cause));
}

static void check_batch(exchange *ex, const ig_json *events) {
    ig_buffer_add(ex->reply, "[", 1);
    IG_JSON_EACH(event, events) {
        check_event(ex, event);
        ig_buffer_add(ex->reply, ",", ig_json_next(event) != NULL);
    }
    ig_buffer_add(ex->reply, "]", 1);
}

static ig_status read_events(exchange *ex, const ig_json **root, ig_error *error) {
    ig_status status = exchange_parse(ex, root, error);
    if (status != IG_OK || ig_json_type_of(*root) != IG_JSON_ARRAY)
        return status;
    size_t count = 0;
    IG_JSON_EACH(event, *root) {
        if (++count > LARGEST_BATCH)
            return ig_fail(error, IG_ERR_LIMIT, "a batch holds at most %d events", LARGEST_BATCH);
    }
    return IG_OK;
}

void answer_check(exchange *ex) {
    const ig_json *root = NULL;
    ig_error error;
    ig_status status = read_events(ex, &root, &error);
    if (status != IG_OK) {
        ex->status = check_unread(ex, status, error.message);
    } else if (ig_json_type_of(root) == IG_JSON_ARRAY) {
        check_batch(ex, root);
    } else {
        ex->status = check_event(ex, root);
    }
    ig_buffer_add(ex->reply, "\n", 1);
}
