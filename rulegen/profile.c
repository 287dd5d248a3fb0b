#include "trial.h"

#include <stdio.h>

enum { SHOWN_PATTERNS = 40 };

typedef struct pattern_cost {
    place where;
    const char *rule;
    ig_rule_cost cost;
} pattern_cost;

static void count_match(void *user, const ig_match *match) {
    (void)match;
    ++*(size_t *)user;
}

static int compare_costs(const void *a, const void *b) {
    uint64_t first = ((const pattern_cost *)a)->cost.nanoseconds;
    uint64_t second = ((const pattern_cost *)b)->cost.nanoseconds;
    return (first < second) - (first > second);
}

/* A pattern's anchors stand next to each other. */
static GArray *costs_by_pattern(const tables *t, const ig_rule_cost *costs) {
    GArray *patterns = g_array_new(false, false, sizeof(pattern_cost));
    const place *places = (const place *)t->anchor_places->data;
    for (unsigned i = 0; i < t->anchors->len; i++) {
        if (i == 0 || places[i].text != places[i - 1].text) {
            uint32_t variant_index = g_array_index(t->anchors, ig_db_anchor, i).variant;
            uint32_t rule_index = g_array_index(t->variants, ig_db_variant, variant_index).rule;
            uint32_t id = g_array_index(t->rules, ig_db_rule_row, rule_index).id;
            pattern_cost fresh = {.where = places[i], .rule = t->strings->data + id};
            g_array_append_val(patterns, fresh);
        }
        ig_rule_cost *sum = &g_array_index(patterns, pattern_cost, patterns->len - 1).cost;
        sum->triggers += costs[i].triggers;
        sum->nanoseconds += costs[i].nanoseconds;
    }
    g_array_sort(patterns, compare_costs);
    return patterns;
}

bool print_profile(const tables *t, ig_detector *detector, const char *path) {
    g_autoptr(GError) error = NULL;
    g_autofree char *text = NULL;
    size_t size;
    if (!g_file_get_contents(path, &text, &size, &error)) {
        g_printerr("injguard-rulegen: %s\n", error->message);
        return false;
    }
    size_t matches = 0;
    ig_detect_options options = {IG_SIDE_RESULT, IG_SEVERITY_LOW, count_match, &matches};
    gint64 start = g_get_monotonic_time();
    ig_status status = ig_detect(detector, &options, (ig_text){text, size});
    double microseconds = (double)MAX(g_get_monotonic_time() - start, 1);
    double megabytes = (double)MAX(size, 1) / 1e6;
    printf(
        "%.1f MB as one result, at every severity: %.0f microseconds a megabyte, %zu matches%s\n",
        megabytes, microseconds / megabytes, matches, status ? ", not scanned in full" : "");

    g_autofree ig_rule_cost *costs = g_new0(ig_rule_cost, t->anchors->len + 1);
    ig_detector_measure(detector, costs);
    (void)ig_detect(detector, &options, (ig_text){text, size});
    ig_detector_measure(detector, NULL);
    g_autoptr(GArray) patterns = costs_by_pattern(t, costs);
    printf("%8s %9s  pattern\n", "us/MB", "tries/MB");
    for (unsigned i = 0; i < MIN(patterns->len, (unsigned)SHOWN_PATTERNS); i++) {
        const pattern_cost *row = &g_array_index(patterns, pattern_cost, i);
        printf("%8.1f %9.1f  %s:%u (%s)\n", (double)row->cost.nanoseconds / 1e3 / megabytes,
               (double)row->cost.triggers / megabytes, row->where.file, row->where.line, row->rule);
    }
    return true;
}
