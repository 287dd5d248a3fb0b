/* Portkey's webhook guardrail. */
#include "review.h"
#include "withhold.h"

/* Unless told otherwise, Portkey lets a request through on any status but 200. */
void refuse_portkey(exchange *ex, const char *message) {
    ex->status = MHD_HTTP_OK;
    ig_buffer_add_string(ex->reply, "{\"verdict\":false,\"data\":{\"message\":");
    ig_json_add_string(ex->reply, ig_text_of(message));
    ig_buffer_add_string(ex->reply, "}}");
}

/* The results of a provider's own tools have a fixed shape, which a notice would break. */
static bool takes_a_string(const ig_item *result) {
    ig_text role = ig_json_string(ig_json_get(result->holder, "role"));
    return ig_text_is(role, "tool") || ig_text_is(role, "function") ||
           ig_text_is(ig_json_string(ig_json_get(result->holder, "type")), "tool_result");
}

static void add_with_notices(const review *self, const ig_json *request, ig_buffer *out) {
    cli_copy copy = cli_copy_begin(out, request);
    size_t count = 0;
    const withheld *results = review_withheld(self, &count);
    for (size_t i = 0; i < count; i++)
        cli_copy_replace(&copy, results[i].value, review_notice(self, &results[i]));
    cli_copy_end(&copy);
}

static void add_pass(const review *self, const ig_json *request, ig_buffer *out) {
    ig_buffer_add_string(out, "{\"verdict\":true");
    if (self->withheld.size) {
        ig_buffer_add_string(out, ",\"transformedData\":{\"request\":{\"json\":");
        add_with_notices(self, request, out);
        ig_buffer_add_string(out, "}}");
    }
    ig_buffer_add_string(out, "}");
}

void answer_portkey(exchange *ex) {
    review self;
    review_begin(&self, ex);
    const ig_json *body = review_body(&self);
    const ig_json *request = ig_json_get(ig_json_get(body, "request"), "json");
    const ig_json *response = ig_json_get(ig_json_get(body, "response"), "json");
    ig_text event = ig_json_string(ig_json_get(body, "eventType"));
    if (ig_text_is(event, "beforeRequestHook") && ig_json_type_of(request) == IG_JSON_OBJECT) {
        self.can_withhold = takes_a_string;
        review_request(&self, request, TEXT("request.json"));
    } else if (ig_text_is(event, "afterRequestHook") && response) {
        review_reply(&self, request, response, TEXT("response.json"));
    } else if (body) {
        review_unread(&self, IG_ERR_PARSE,
                      "expected a beforeRequestHook with request.json, or an afterRequestHook with "
                      "response.json");
    }
    if (!self.is_refused)
        add_pass(&self, request, ex->reply);
    review_end(&self);
}
