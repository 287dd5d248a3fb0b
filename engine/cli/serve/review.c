#include "review.h"

#include "formats/memory.h"
#include "task/task.h"
#include "withhold.h"

/* Where things stand in a conversation, by the number of items before them. */
typedef struct outline {
    const review *owner;
    size_t count;
    size_t output_start; /* Of the model's latest output. */
    size_t turn_start;   /* Of its latest output that something answers. A prefill is not one. */
    size_t trace_start;  /* Calls before it have run, and the conversation has moved on. */
    bool is_in_output;
    bool has_own_calls;
} outline;

typedef struct pass {
    review *owner;
    outline outline; /* Zeroed, it makes every item new. */
    size_t check_start;
    bool only_learns;
    size_t index;
    ig_calls *calls;
} pass;

static void refuse(review *self, unsigned status, const char *message) {
    if (!self->is_refused)
        exchange_refuse(self->ex, status, message);
    self->is_refused = true;
}

void review_begin(review *self, exchange *ex) {
    *self = (review){.ex = ex};
    const char *problem = exchange_act_as(ex, (ig_text){0});
    if (problem)
        refuse(self, MHD_HTTP_FORBIDDEN, problem);
    self->settings = ig_policy_settings(ex->context.policy, ex->context.agent);
}

void review_end(review *self) {
    size_t count = 0;
    review_withheld(self, &count);
    counters_add(&self->ex->worker->counters, COUNT_WITHHELD, count);
    ig_task_free(self->task);
    ig_buffer_free(&self->withheld);
    ig_buffer_free(&self->notices);
}

void review_verdict(review *self, const ig_verdict *verdict) {
    if (exchange_record(self->ex, verdict)->allowed)
        return;
    ig_buffer reason = {0};
    cli_add_refusal(&reason, verdict);
    refuse(self, MHD_HTTP_OK, reason.failed ? verdict->message : reason.data);
    ig_buffer_free(&reason);
}

void review_fail(review *self, ig_status status, const char *cause) {
    review_verdict(self, ig_check_failed(self->ex->scanner, &self->ex->context, status, cause));
}

void review_unread(review *self, ig_status status, const char *cause) {
    exchange *ex = self->ex;
    if (self->has_no_calls)
        review_fail(self, status, cause);
    else
        review_verdict(self, ig_check_unread(ex->scanner, &ex->context, TEXT(""), status, cause));
}

const ig_json *review_body(review *self) {
    if (self->is_refused)
        return NULL;
    const ig_json *root = NULL;
    ig_error error;
    ig_status status = exchange_parse(self->ex, &root, &error);
    if (status == IG_OK)
        return root;
    review_unread(self, status, error.message);
    return NULL;
}

const withheld *review_withheld(const review *self, size_t *count) {
    *count = self->is_refused ? 0 : self->withheld.size / sizeof(withheld);
    return (const withheld *)(const void *)self->withheld.data;
}

ig_text review_notice(const review *self, const withheld *result) {
    return (ig_text){self->notices.data + result->notice_start, result->notice_size};
}

static void withhold(review *self, const ig_json *value, const ig_verdict *verdict) {
    withheld result = {.value = value, .notice_start = self->notices.size};
    cli_add_refusal(&self->notices, verdict);
    result.notice_size = self->notices.size - result.notice_start;
    ig_buffer_add(&self->withheld, &result, sizeof result);
    exchange_record(self->ex, verdict);
    if (self->notices.failed || self->withheld.failed)
        refuse(self, MHD_HTTP_OK, verdict->message);
}

static bool is_copy(const review *self, const ig_item *item) {
    ig_text copies = ig_json_source(self->copied_calls);
    const char *place = ig_json_source(item->value).data;
    return copies.data && place >= copies.data && place < copies.data + copies.size;
}

static void outline_item(void *user, const ig_item *item) {
    outline *self = user;
    size_t index = self->count++;
    if (item->kind == IG_ITEM_TOOL || is_copy(self->owner, item))
        return;
    bool is_output = item->kind == IG_ITEM_CALL || item->kind == IG_ITEM_ASSISTANT_MESSAGE;
    if (is_output && !self->is_in_output)
        self->output_start = self->trace_start = index;
    if (!is_output)
        self->turn_start = self->output_start;
    if (item->kind == IG_ITEM_USER_MESSAGE)
        self->trace_start = index;
    self->is_in_output = is_output;
    self->has_own_calls |= item->kind == IG_ITEM_CALL;
}

/* Tells the task of what the model has read. The operator's words count as the user's. */
static void learn(review *self, const ig_item *item, ig_text tool) {
    ig_status status = IG_OK;
    if (item->kind == IG_ITEM_USER_MESSAGE || item->kind == IG_ITEM_SYSTEM_MESSAGE)
        status = ig_task_add_prompt(self->task, ig_json_string(item->value));
    else if (item->kind == IG_ITEM_RESULT)
        status = ig_task_add_value(self->task, tool, item->value);
    if (status != IG_OK)
        review_fail(self, status, "the conversation is too large to trace");
}

static bool is_to_check(const pass *self, const ig_item *item, size_t index) {
    if (self->only_learns || item->kind == IG_ITEM_SYSTEM_MESSAGE ||
        item->kind == IG_ITEM_ASSISTANT_MESSAGE)
        return false;
    if (item->kind == IG_ITEM_USER_MESSAGE && !self->owner->settings->check_messages)
        return false;
    if (is_copy(self->owner, item))
        return !self->outline.has_own_calls;
    return index >= self->check_start || item->kind == IG_ITEM_TOOL || !item->is_history;
}

/* False if the model will not get to read the item. */
static bool check_item(review *self, const ig_item *item, const ig_context *context) {
    const ig_verdict *verdict = ig_check_item(self->ex->scanner, context, item);
    if (!verdict->allowed && item->kind == IG_ITEM_RESULT && self->can_withhold &&
        self->can_withhold(item))
        withhold(self, item->value, verdict);
    else
        review_verdict(self, verdict);
    return verdict->allowed;
}

static void visit_item(void *user, const ig_item *item) {
    pass *self = user;
    review *owner = self->owner;
    size_t index = self->index++;
    if (owner->is_refused)
        return;
    ig_context context = owner->ex->context;
    context.tool = item->call_id.data ? ig_calls_join(self->calls, item) : item->tool;
    if (item->kind == IG_ITEM_CALL && index >= self->outline.trace_start && !is_copy(owner, item))
        context.task = owner->task;
    bool is_read = !is_to_check(self, item, index) || check_item(owner, item, &context);
    if (is_read && owner->task)
        learn(owner, item, context.tool);
}

static void read_items(review *self, const ig_json *value, ig_text field, ig_item_fn *on_item,
                       void *user) {
    ig_error error;
    ig_status status = ig_read_items(value, field, on_item, user, &error);
    if (status != IG_OK)
        review_fail(self, status, error.message);
}

static void run_pass(review *self, pass plan, const ig_json *value, ig_text field) {
    if (self->settings->provenance && !self->task &&
        ig_task_new((ig_text){0}, &self->task) != IG_OK)
        review_fail(self, IG_ERR_NOMEM, "out of memory");
    ig_calls calls; /* Too large to clear for every request. */
    calls.count = 0;
    plan.owner = self;
    plan.calls = &calls;
    read_items(self, value, field, visit_item, &plan);
}

void review_request(review *self, const ig_json *request, ig_text field) {
    pass plan = {.outline.owner = self};
    if (self->settings->latest_turn_only || self->settings->provenance || self->copied_calls)
        read_items(self, request, field, outline_item, &plan.outline);
    if (self->settings->latest_turn_only)
        plan.check_start = plan.outline.turn_start;
    run_pass(self, plan, request, field);
}

void review_reply(review *self, const ig_json *request, const ig_json *reply, ig_text field) {
    if (request && self->settings->provenance)
        run_pass(self, (pass){.only_learns = true}, request, TEXT(""));
    run_pass(self, (pass){0}, reply, field);
}
