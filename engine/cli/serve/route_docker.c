/* The interceptors of Docker's MCP gateway. An empty reply passes, whatever its status, and any
 * other becomes the tool's result. */
#include "review.h"
#include "withhold.h"

void refuse_docker(exchange *ex, const char *message) {
    cli_add_error_result(ex->reply, ig_text_of(message));
}

static void check_call(review *self, const ig_json *params, ig_text field) {
    ig_context context = self->ex->context;
    context.side = IG_SIDE_CALL;
    context.tool = ig_json_string(ig_json_get(params, "name"));
    if (!context.tool.data) {
        review_unread(self, IG_ERR_PARSE, "the call names no tool");
        return;
    }
    ig_values_begin(self->ex->scanner, &context);
    IG_JSON_EACH(member, params) {
        if (ig_text_is(ig_json_key(member), "arguments"))
            ig_values_add(self->ex->scanner, field, member);
    }
    review_verdict(self, ig_values_end(self->ex->scanner));
}

void answer_docker_before(exchange *ex) {
    review self;
    review_begin(&self, ex);
    const ig_json *body = review_body(&self);
    bool has_call = false;
    IG_JSON_EACH(member, body) {
        /* The gateway writes the first spelling, and its manual the second. */
        if (ig_text_is(ig_json_key(member), "Params") ||
            ig_text_is(ig_json_key(member), "params")) {
            check_call(&self, member, TEXT("arguments"));
            has_call = true;
        }
    }
    if (body && !has_call)
        review_unread(&self, IG_ERR_PARSE, "expected a tool call in \"Params\"");
    review_end(&self);
}

void answer_docker_after(exchange *ex) {
    review self;
    review_begin(&self, ex);
    self.has_no_calls = true;
    const ig_json *body = review_body(&self);
    if (body)
        review_verdict(&self, ig_check_value(ex->scanner, &ex->context, TEXT("result"), body));
    review_end(&self);
}
