/* What is timed: one call on one text or event. */
#include "bench.h"

#include <cjson/cJSON.h>

static bool is_flagged(const ig_verdict *verdict) {
    BENCH_REQUIRE(verdict->status == IG_OK, "an input was not scanned: %s", verdict->error);
    return verdict->finding_count > 0;
}

static bool injguard_text(const engines *e, ig_text input, ig_side side) {
    return is_flagged(
        ig_check_text(e->scanner, &(ig_context){.side = side}, input.data, input.size));
}

static bool injguard_event(const engines *e, ig_text input, ig_side side) {
    (void)side;
    return is_flagged(ig_check_event(e->scanner, NULL, input.data, input.size));
}

static bool hyperscan_text(const engines *e, ig_text input, ig_side side) {
    (void)side;
    return baseline_hyperscan(e->baseline, input);
}

static bool re2_text(const engines *e, ig_text input, ig_side side) {
    (void)side;
    return baseline_re2(e->baseline, input);
}

static bool pcre2_text(const engines *e, ig_text input, ig_side side) {
    (void)side;
    return baseline_pcre2(e->baseline, input);
}

/* Keys are scanned too, as injguard does. */
static bool hyperscan_value(baseline *b, const cJSON *value) {
    if (!value)
        return false;
    bool found = value->valuestring && baseline_hyperscan(b, ig_text_of(value->valuestring));
    for (const cJSON *child = value->child; child; child = child->next) {
        found |= child->string && baseline_hyperscan(b, ig_text_of(child->string));
        found |= hyperscan_value(b, child);
    }
    return found;
}

static bool cjson_hyperscan_event(const engines *e, ig_text input, ig_side side) {
    (void)side;
    cJSON *event = cJSON_ParseWithLength(input.data, input.size);
    bool found = hyperscan_value(e->baseline, cJSON_GetObjectItemCaseSensitive(event, "arguments"));
    found |= hyperscan_value(e->baseline, cJSON_GetObjectItemCaseSensitive(event, "result"));
    cJSON_Delete(event);
    return found;
}

const contender CONTENDER[CONTENDERS] = {
    {"injguard", injguard_text, injguard_event},
    {"hyperscan", hyperscan_text, cjson_hyperscan_event},
    {"re2-set", re2_text, NULL},
    {"pcre2-jit", pcre2_text, NULL},
};
