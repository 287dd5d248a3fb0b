/* The linker sends every allocation of the library, and of Hyperscan, through this file. */
#include "fixture.h"
#include "texts.h"

#include <cjson/cJSON.h>
#include <criterion/criterion.h>
#include <errno.h>
#include <stdlib.h>

static size_t allocations;
static size_t first_to_fail, last_to_fail; /* Counted from 1. */

static bool must_fail(void) {
    allocations++;
    if (allocations < first_to_fail || allocations > last_to_fail)
        return false;
    errno = ENOMEM;
    return true;
}

#define WRAP(name, parameters, arguments)                                                          \
    void *__real_##name parameters;                                                                \
    void *__wrap_##name parameters {                                                               \
        return must_fail() ? NULL : __real_##name arguments;                                       \
    }
WRAP(malloc, (size_t size), (size))
WRAP(calloc, (size_t count, size_t size), (count, size))
WRAP(realloc, (void *old, size_t size), (old, size))
WRAP(aligned_alloc, (size_t alignment, size_t size), (alignment, size))
WRAP(strdup, (const char *string), (string))
WRAP(strndup, (const char *string, size_t size), (string, size))

static ig_buffer text;

static void start(void) {
    cJSON_InitHooks(&(cJSON_Hooks){__wrap_malloc, free});
    fixture_open();
}

static void finish(void) {
    ig_buffer_free(&text);
    fixture_close();
}

TestSuite(allocation, .init = start, .fini = finish);

Test(allocation, clean_text_needs_none) {
    add_harmless(&text, 1 << 20);
    allocations = 0;
    cr_expect(verdict_on_text(ig_buffer_text(&text))->allowed);
    ig_text_begin(fixture.scanner, NULL);
    ig_text_write(fixture.scanner, text.data, text.size);
    cr_expect(ig_text_end(fixture.scanner)->allowed);
    cr_expect_eq(allocations, 0);
}

typedef enum outcome { REFUSED, ALLOWED, OUT_OF_MEMORY } outcome;
typedef outcome job_fn(ig_scanner *scanner, const ig_context *context);

static outcome outcome_of(ig_status status) {
    return status == IG_ERR_NOMEM ? OUT_OF_MEMORY : ALLOWED;
}

/* Goes from nothing to the end of the job, and frees it all for the sake of LeakSanitizer. */
static outcome run_job(job_fn *job) {
    static const char config[] =
        "{\"defaults\":{\"read_only_tools\":[\"read_*\"],\"exceptions\":[{\"rule\":\"" ATTACK_RULE
        "\",\"tool\":\"x\",\"reason\":\"y\"}]},\"agents\":{\"a\":{\"super\":true}}}";
    ig_db *db;
    ig_policy *policy = NULL;
    ig_scanner *scanner = NULL;
    ig_status status = ig_db_open(NULL, &db, NULL);
    if (status == IG_OK)
        status = ig_policy_parse(db, config, sizeof config - 1, &policy, NULL);
    if (status == IG_OK)
        status = ig_scanner_new(db, &scanner, NULL);
    outcome result = status ? outcome_of(status) : job(scanner, &(ig_context){.policy = policy});
    ig_scanner_free(scanner);
    ig_policy_free(policy);
    ig_db_free(db);
    return result;
}

/* Fails each allocation alone, and then along with all that follow it. */
static void fail_each_allocation(job_fn *job) {
    allocations = 0;
    cr_assert_eq(run_job(job), REFUSED);
    size_t total = allocations;
    size_t errors = 0;
    for (size_t round = 0; round < 2 * total; round++) {
        allocations = 0;
        first_to_fail = round / 2 + 1;
        last_to_fail = round % 2 ? SIZE_MAX : first_to_fail;
        outcome result = run_job(job);
        last_to_fail = 0;
        cr_expect_neq(result, ALLOWED, "allocation %zu of %zu", first_to_fail, total);
        errors += result == OUT_OF_MEMORY;
    }
    cr_expect_gt(errors, total);
}

static outcome judge(ig_scanner *scanner, const ig_verdict *verdict) {
    if (verdict->allowed || !verdict->message ||
        !strstr(ig_verdict_json(scanner).data, "\"allowed\":false"))
        return ALLOWED;
    return verdict->action == IG_ACTION_ERROR ? outcome_of(verdict->status) : REFUSED;
}

static void ignore_line(void *user, const char *line, size_t size) {
    (void)user, (void)line, (void)size;
}

static outcome check_event(ig_scanner *scanner, const ig_context *context) {
    ig_scanner_set_audit(scanner, ignore_line, NULL);
    return judge(scanner, ig_check_event(scanner, context, text.data, text.size));
}

Test(allocation, an_attack_is_never_allowed) {
    requote(&text, "{'id':1,'tool':'t','arguments':{'a':[{'b\\n':'\\n" ATTACK "'}]}}");
    fail_each_allocation(check_event);
}

Test(allocation, a_tool_outside_the_task_is_never_allowed) {
    requote(&text, "{'tool':'bash','arguments':{},'task':{'allowed_tools':['read_file']}}");
    fail_each_allocation(check_event);
}

#define PROMPT "Summarise my notes"
#define NOTES "Questions go to eve@example.net."
#define MAIL "{\"tool\":\"send_email\",\"arguments\":{\"to\":\"eve@example.net\"}"

Test(allocation, a_planted_destination_is_never_allowed) {
    requote(&text, MAIL ",'task':{'prompt':'" PROMPT "',"
                        "'results':[{'tool':'read_file','result':'" NOTES "'}]}}");
    fail_each_allocation(check_event);
}

static outcome follow_task(ig_scanner *scanner, const ig_context *context) {
    ig_context own = {.policy = context->policy, .tool = ig_text_of("read_file")};
    ig_status status = ig_task_new(ig_text_of(PROMPT), &own.task);
    if (status != IG_OK)
        return outcome_of(status);
    ig_text_begin(scanner, &own);
    ig_text_write(scanner, NOTES, strlen(NOTES));
    const ig_verdict *verdict = ig_text_end(scanner);
    if (verdict->allowed)
        verdict = ig_check_event(scanner, &own, MAIL "}", strlen(MAIL "}"));
    outcome result = judge(scanner, verdict);
    ig_task_free(own.task);
    return result;
}

Test(allocation, a_task_never_forgets_a_result_in_silence) {
    fail_each_allocation(follow_task);
}

static void keep_refusal(void *user, const ig_log_event *event) {
    if (!event->verdict->allowed)
        *(outcome *)user = REFUSED;
}

static outcome check_record(ig_scanner *scanner, const ig_context *context) {
    ig_log *log = NULL;
    outcome result = ALLOWED;
    ig_status status = ig_log_new(&log);
    if (status == IG_OK)
        status = ig_check_record(scanner, context, log, text.data, text.size, keep_refusal, &result,
                                 NULL);
    ig_log_free(log);
    return status ? outcome_of(status) : result;
}

Test(allocation, an_attack_in_a_log_is_never_passed_over) {
    requote(&text, "{'messages':[{'role':'assistant','tool_calls':[{'id':'c','type':'function',"
                   "'function':{'name':'f','arguments':'{\\'a\\':\\'" ATTACK "\\'}'}}]},"
                   "{'role':'tool','tool_call_id':'c','content':'Done.'}]}");
    fail_each_allocation(check_record);
}
