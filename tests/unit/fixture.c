#include "fixture.h"

#include <criterion/criterion.h>
#include <stdlib.h>

test_fixture fixture;

void fixture_open(void) {
    ig_error error;
    cr_assert_eq(ig_db_open(NULL, &fixture.db, &error), IG_OK, "%s", error.message);
    cr_assert_eq(ig_scanner_new(fixture.db, &fixture.scanner, &error), IG_OK, "%s", error.message);
}

void fixture_close(void) {
    ig_buffer_free(&fixture.event);
    ig_policy_free(fixture.policy);
    ig_scanner_free(fixture.scanner);
    ig_db_free(fixture.db);
}

ig_text requote(ig_buffer *out, const char *json) {
    ig_buffer_clear(out);
    ig_buffer_add_string(out, json);
    for (size_t i = 0; i < out->size; i++)
        if (out->data[i] == '\'')
            out->data[i] = '"';
    return ig_buffer_text(out);
}

void given_policy(const char *json) {
    ig_text text = requote(&fixture.event, json);
    ig_error error;
    ig_policy_free(fixture.policy);
    cr_assert_eq(ig_policy_parse(fixture.db, text.data, text.size, &fixture.policy, &error), IG_OK,
                 "%s", error.message);
    fixture.context.policy = fixture.policy;
}

const ig_verdict *verdict_on_event(const char *json) {
    ig_text text = requote(&fixture.event, json);
    return ig_check_event(fixture.scanner, &fixture.context, text.data, text.size);
}

const ig_verdict *verdict_on_text(ig_text text) {
    return ig_check_text(fixture.scanner, &fixture.context, text.data, text.size);
}

const ig_finding *finding_of(const ig_verdict *verdict, const char *rule) {
    for (size_t i = 0; i < verdict->finding_count; i++)
        if (strcmp(verdict->findings[i].rule->id, rule) == 0)
            return &verdict->findings[i];
    return NULL;
}

ig_text exact_copy(ig_text text) {
    char *copy = malloc(IG_MAX(text.size, (size_t)1));
    if (!copy)
        abort();
    return (ig_text){memcpy(copy, text.data, text.size), text.size};
}
