#include "trial.h"

#include <stdio.h>

enum { SHOWN_PATTERNS = 40 };

typedef struct trigger_cost {
    uint64_t hits, nanoseconds;
} trigger_cost;

typedef struct pattern_cost {
    char *name;
    trigger_cost cost;
    const char *busiest_literal;
    uint64_t busiest_hits;
} pattern_cost;

static bool count_match(void *user, const ig_match *match) {
    (void)match;
    ++*(size_t *)user;
    return true;
}

static void add_attempt(void *user, const ig_attempt *attempt) {
    trigger_cost *cost = (trigger_cost *)user + attempt->trigger;
    cost->hits++;
    cost->nanoseconds += attempt->nanoseconds;
}

static int compare_costs(const void *a, const void *b) {
    uint64_t first = ((const pattern_cost *)a)->cost.nanoseconds;
    uint64_t second = ((const pattern_cost *)b)->cost.nanoseconds;
    return (first < second) - (first > second);
}

static char *name_of(const tables *t, ig_db_trigger trigger) {
    if (trigger.kind >= IG_TRIGGER_SHIFTED)
        return g_strdup(trigger.kind == IG_TRIGGER_TYPO ? "typo words" : "cipher words");
    place where = g_array_index(t->anchor_places, place, trigger.anchor);
    uint32_t variant_index = g_array_index(t->anchors, ig_db_anchor, trigger.anchor).variant;
    uint32_t rule_index = g_array_index(t->variants, ig_db_variant, variant_index).rule;
    uint32_t id = g_array_index(t->rules, ig_db_rule_row, rule_index).id;
    return g_strdup_printf("%s:%u (%s)", where.file, where.line, t->strings->data + id);
}

static GList *costs_by_pattern(const tables *t, const trigger_cost *costs) {
    g_autoptr(GHashTable) patterns = g_hash_table_new(g_str_hash, g_str_equal);
    for (unsigned i = 0; i < t->triggers->len; i++) {
        if (costs[i].hits == 0)
            continue;
        char *name = name_of(t, g_array_index(t->triggers, ig_db_trigger, i));
        if (!g_hash_table_contains(patterns, name))
            g_hash_table_insert(patterns, name, g_new0(pattern_cost, 1));
        pattern_cost *sum = g_hash_table_lookup(patterns, name);
        sum->name = name;
        sum->cost.hits += costs[i].hits;
        sum->cost.nanoseconds += costs[i].nanoseconds;
        if (costs[i].hits > sum->busiest_hits) {
            sum->busiest_hits = costs[i].hits;
            sum->busiest_literal = t->trigger_letters->data + (size_t)i * (MAX_LITERAL + 1);
        }
    }
    return g_list_sort(g_hash_table_get_values(patterns), compare_costs);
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
    ig_detect_options options = {IG_SIDE_RESULT, IG_SEVERITY_LOW, count_match, &matches, false};
    gint64 start = g_get_monotonic_time();
    ig_status status = ig_detect(detector, &options, (ig_text){text, size});
    double microseconds = (double)MAX(g_get_monotonic_time() - start, 1);
    double megabytes = (double)MAX(size, 1) / 1e6;
    printf(
        "%.1f MB as one result, at every severity: %.0f microseconds a megabyte, %zu matches%s\n",
        megabytes, microseconds / megabytes, matches, status ? ", not scanned in full" : "");

    g_autofree trigger_cost *costs = g_new0(trigger_cost, t->triggers->len + 1);
    ig_detector_watch(detector, (ig_watcher){add_attempt, costs, false});
    (void)ig_detect(detector, &options, (ig_text){text, size});
    ig_detector_watch(detector, (ig_watcher){0});
    g_autoptr(GList) patterns = costs_by_pattern(t, costs);
    printf("%8s %8s  %-17s pattern\n", "us/MB", "hits/MB", "busiest letters");
    unsigned shown = 0;
    for (const GList *link = patterns; link && shown++ < SHOWN_PATTERNS; link = link->next) {
        const pattern_cost *row = link->data;
        g_autofree char *letters = g_strcanon(g_strdup(row->busiest_literal), G_CSET_a_2_z, '?');
        printf("%8.1f %8.1f  %-10s %5.0f%% %s\n", (double)row->cost.nanoseconds / 1e3 / megabytes,
               (double)row->cost.hits / megabytes, letters,
               100.0 * (double)row->busiest_hits / (double)row->cost.hits, row->name);
    }
    return true;
}
