/* Envoy's HTTP ext_authz filter, which sends the client's own request. */
#include "review.h"

#include <strings.h>

/* Only 200 allows. A 5xx stays one, so that Envoy's failure_mode_allow decides. The client gets the
 * body, so it has the shape of an LLM API's error. */
void refuse_envoy(exchange *ex, const char *message) {
    if (ex->status < MHD_HTTP_INTERNAL_SERVER_ERROR)
        ex->status = MHD_HTTP_FORBIDDEN;
    ig_buffer_add_string(ex->reply, "{\"error\":{\"type\":\"injguard_refusal\",\"message\":");
    ig_json_add_string(ex->reply, ig_text_of(message));
    ig_buffer_add_string(ex->reply, "}}");
}

/* As in the MCP proxy: `prompts/get` and the like carry a client's words, but call no tool. */
static void check_other_method(review *self, const ig_json *message) {
    const exchange *ex = self->ex;
    bool is_other = false;
    IG_JSON_EACH(member, message) {
        is_other |= ig_text_is(ig_json_key(member), "method") &&
                    !ig_text_is(ig_json_string(member), "tools/call");
    }
    if (is_other && !self->is_refused && ig_json_get(message, "params"))
        review_verdict(self, ig_check_message(ex->scanner, &ex->context, TEXT(""), message));
}

static void check_request(review *self, const ig_json *body) {
    review_request(self, body, TEXT(""));
    check_other_method(self, body);
    if (ig_json_type_of(body) != IG_JSON_ARRAY)
        return;
    IG_JSON_EACH(message, body) {
        check_other_method(self, message);
    }
}

static void check_body(review *self) {
    const exchange *ex = self->ex;
    ig_text encoding = exchange_header(ex, "Content-Encoding");
    if (ig_text_is(exchange_header(ex, "X-Envoy-Auth-Partial-Body"), "true")) {
        review_unread(self, IG_ERR_LIMIT, "Envoy sent only a part of the body (max_request_bytes)");
    } else if (encoding.size && strcasecmp(encoding.data, "identity") != 0) {
        review_unread(self, IG_ERR_PARSE, "the body is compressed; put Envoy's decompressor first");
    } else if (!ex->body.data || ex->body.size) {
        const ig_json *body = review_body(self);
        if (body)
            check_request(self, body);
    }
}

void answer_envoy(exchange *ex) {
    review self;
    review_begin(&self, ex);
    check_body(&self);
    review_end(&self);
}
