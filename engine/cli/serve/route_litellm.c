/* LiteLLM's generic guardrail API. */
#include "formats/memory.h"
#include "review.h"

/* LiteLLM fails a request on any status but 200, and with `fail_open` passes it on 503. */
void refuse_litellm(exchange *ex, const char *message) {
    ig_buffer_add_string(ex->reply, "{\"action\":\"BLOCKED\",\"blocked_reason\":");
    ig_json_add_string(ex->reply, ig_text_of(message));
    ig_buffer_add_string(ex->reply, "}");
}

static const ig_json *text_of_part(const ig_json *part) {
    const ig_json *text = ig_json_get(part, "text");
    return ig_json_type_of(text) == IG_JSON_STRING ? text : NULL;
}

static bool is_all_text(const ig_item *result) {
    IG_JSON_EACH(part, result->value) {
        if (!text_of_part(part))
            return false;
    }
    ig_json_type type = ig_json_type_of(result->value);
    return (type == IG_JSON_STRING || type == IG_JSON_ARRAY) &&
           ig_text_is(ig_json_string(ig_json_get(result->holder, "role")), "tool") &&
           ig_json_get(result->holder, "content") == result->value;
}

/* The reply can only replace entries of `texts`, by position. */
typedef struct rewrite {
    const ig_json *next_text;
    ig_buffer *out; /* NULL to compare only. */
    bool matches;
} rewrite;

static void rewrite_text(rewrite *self, const ig_json *text, ig_text notice) {
    self->matches &= ig_text_equal(ig_json_string(text), ig_json_string(self->next_text));
    ig_text original = ig_json_source(self->next_text);
    self->next_text = ig_json_next(self->next_text);
    if (!self->out)
        return;
    if (notice.data)
        ig_json_add_string(self->out, notice);
    else
        ig_buffer_add(self->out, original.data, original.size);
    ig_buffer_add(self->out, ",", self->next_text != NULL);
}

/* Goes through the messages' texts beside `texts`, and says whether they are the same list. They
 * are for a chat completion; for other APIs, LiteLLM leaves the results out of `texts`. */
static bool rewrite_texts(const review *checked, const ig_json *body, ig_buffer *out) {
    rewrite self = {ig_json_first(ig_json_get(body, "texts")), out, true};
    size_t count = 0;
    size_t done = 0;
    const withheld *results = review_withheld(checked, &count);
    IG_JSON_EACH(message, ig_json_get(body, "structured_messages")) {
        const ig_json *content = ig_json_get(message, "content");
        ig_text notice = {0};
        if (done < count && results[done].value == content)
            notice = review_notice(checked, &results[done++]);
        if (ig_json_type_of(content) == IG_JSON_STRING)
            rewrite_text(&self, content, notice);
        IG_JSON_EACH(part, content) {
            if (text_of_part(part))
                rewrite_text(&self, text_of_part(part), notice);
        }
    }
    return self.matches && !self.next_text && done == count;
}

static void answer_unrefused(const review *self, const ig_json *body) {
    ig_buffer *out = self->ex->reply;
    if (!self->withheld.size) {
        ig_buffer_add_string(out, "{\"action\":\"NONE\"}");
        return;
    }
    ig_buffer_add_string(out, "{\"action\":\"GUARDRAIL_INTERVENED\",\"texts\":[");
    if (rewrite_texts(self, body, out))
        ig_buffer_add_string(out, "]}");
    else /* A result stands somewhere other than in a message of its own. */
        exchange_refuse(self->ex, MHD_HTTP_OK, "Prompt injection detected in a tool result.");
}

/* For texts that come without roles, such as an MCP tool's. */
static void check_bare_texts(review *self, const ig_json *body) {
    const ig_json *texts = ig_json_get(body, "texts");
    if (ig_json_first(texts) || ig_json_string(texts).data)
        review_verdict(self,
                       ig_check_value(self->ex->scanner, &self->ex->context, TEXT("texts"), texts));
}

/* 0 if there is no need, or no way, to join this request to its reply. */
static uint64_t transcript_key(const review *self, const ig_json *body) {
    ig_text call = ig_json_string(ig_json_get(body, "litellm_call_id"));
    if (!self->settings->provenance || !call.size)
        return 0;
    return ig_hash_text(call, ig_hash_text(self->ex->context.agent, 0));
}

static void check_request(review *self, const ig_json *body) {
    const ig_json *messages = ig_json_get(body, "structured_messages");
    if (rewrite_texts(self, body, NULL))
        self->can_withhold = is_all_text;
    self->copied_calls = ig_json_first(messages) ? ig_json_get(body, "tool_calls") : NULL;
    review_request(self, body, TEXT(""));
    if (ig_json_type_of(messages) != IG_JSON_ARRAY || !ig_json_first(messages))
        check_bare_texts(self, body);

    uint64_t key = transcript_key(self, body);
    if (key && !self->is_refused &&
        !transcripts_keep(&self->ex->worker->service->transcripts, key, ig_json_source(messages)))
        review_fail(self, IG_ERR_NOMEM, "out of memory");
}

static void check_response(review *self, const ig_json *body) {
    ig_buffer transcript = {0};
    uint64_t key = transcript_key(self, body);
    if (key && ig_json_first(ig_json_get(body, "tool_calls")))
        transcripts_copy(&self->ex->worker->service->transcripts, key, &transcript);
    const ig_json *request = NULL;
    ig_json_doc *doc = transcript.size ? ig_scanner_doc(self->ex->scanner, 1) : NULL;
    if (transcript.failed ||
        (transcript.size &&
         (!doc || ig_json_parse(doc, ig_buffer_text(&transcript), &request, NULL) != IG_OK)))
        review_fail(self, IG_ERR_NOMEM, "out of memory");
    review_reply(self, request, body, TEXT(""));
    ig_buffer_free(&transcript);
    /* A model's own words are not checked; without a model they may be a tool's. */
    if (!ig_json_string(ig_json_get(body, "model")).data)
        check_bare_texts(self, body);
}

void answer_litellm(exchange *ex) {
    review self;
    review_begin(&self, ex);
    const ig_json *body = review_body(&self);
    ig_text type = ig_json_string(ig_json_get(body, "input_type"));
    if (ig_text_is(type, "request"))
        check_request(&self, body);
    else if (ig_text_is(type, "response"))
        check_response(&self, body);
    else if (body)
        review_unread(&self, IG_ERR_PARSE, "input_type must be \"request\" or \"response\"");
    if (!self.is_refused)
        answer_unrefused(&self, body);
    review_end(&self);
}
