/* The names and scores of the public enumerations. */
#include "base/base.h"

static const struct {
    const char *name;
    double score;
} SEVERITIES[] = {{NULL, 0},       {"LOW", 0.2},  {"WARNING", 0.3},
                  {"MEDIUM", 0.4}, {"HIGH", 0.7}, {"CRITICAL", 1.0}};

const char *ig_version(void) {
    return IG_VERSION;
}

const char *ig_severity_name(ig_severity severity) {
    return (size_t)severity < IG_COUNT(SEVERITIES) ? SEVERITIES[severity].name : NULL;
}

double ig_severity_score(ig_severity severity) {
    return (size_t)severity < IG_COUNT(SEVERITIES) ? SEVERITIES[severity].score : 0;
}

const char *ig_action_name(ig_action action) {
    static const char *const names[] = {"allow", "log", "confirm", "warn", "block", "error"};
    return (size_t)action < IG_COUNT(names) ? names[action] : NULL;
}

const char *ig_via_name(ig_via via) {
    static const char *const names[] = {
        "unicode", "invisible", "hidden", "leetspeak", "split", "markup",   "escapes", "percent",
        "html",    "base64",    "hex",    "numbers",   "rot13", "reversed", "typos",   "caesar"};
    for (size_t bit = 0; bit < IG_COUNT(names); bit++)
        if ((uint32_t)via == 1U << bit)
            return names[bit];
    return NULL;
}
