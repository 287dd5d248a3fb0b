#include "weights.h"

#include "detect/weights.h"
#include "term_text.h"

#include <stdlib.h>

/* A bucket is then overfull for about one term in a hundred. */
enum { TERMS_A_BUCKET = 4 };

typedef struct weight {
    uint64_t key;
    int points[2];
} weight;

GHashTable *weights_new(void) {
    return g_hash_table_new(g_int64_hash, g_int64_equal);
}

static bool take_points(place *where, int *points, const char *help) {
    char *end;
    gint64 number = g_ascii_strtoll(where->at, &end, 10);
    if (end == where->at || !g_ascii_isspace(*end) || number < -INT8_MAX || number > INT8_MAX) {
        report_error(*where, help, "expected a number from -127 to 127, and more after it");
        return false;
    }
    *points = (int)number;
    where->at = end + strspn(end, " \t");
    return true;
}

void read_word_heat(rule_set *set, place where) {
    static const char help[] = "write the points and one word: `20 obey`";
    int points;
    ig_term term;
    if (!take_points(&where, &points, help))
        return;
    set->has_heat = true;
    if (!read_term(where.at, &term) || term.kind != IG_TERM_WORD || sign_text(term.first)) {
        report_error(where, help, "this is not a word");
        return;
    }
    int8_t *slot = &set->heat_points[ig_heat_slot(term.first)];
    *slot = (int8_t)CLAMP(*slot + points, -INT8_MAX, INT8_MAX);
}

void read_weight(rule_set *set, place where) {
    static const char help[] =
        "write the points in a call, those in a result, and a term: `20 35 obey`";
    GHashTable *weights = set->weights;
    set->has_shipped_weights |= where.is_shipped;
    weight read;
    ig_term term;
    if (!take_points(&where, &read.points[IG_SIDE_CALL], help) ||
        !take_points(&where, &read.points[IG_SIDE_RESULT], help))
        return;
    if (!read_term(where.at, &term)) {
        report_error(where, "a term is `word`, `stem*`, `two words` or `two _ words`",
                     "this is not a term");
        return;
    }
    set->alters_shipped |= !where.is_shipped && MAX(read.points[0], read.points[1]) > 0;
    read.key = ig_term_key(term);
    weight *known = g_hash_table_lookup(weights, &read);
    if (!known)
        g_hash_table_add(weights, g_memdup2(&read, sizeof read));
    for (size_t side = 0; known && side < G_N_ELEMENTS(read.points); side++)
        known->points[side] = CLAMP(known->points[side] + read.points[side], -INT8_MAX, INT8_MAX);
}

static int heaviest_first(const void *a, const void *b) {
    const weight *first = a;
    const weight *second = b;
    int order = abs(second->points[0]) + abs(second->points[1]) - abs(first->points[0]) -
                abs(first->points[1]);
    return order ? order : (first->key > second->key) - (first->key < second->key);
}

/* The scanner looks in one bucket only, so one that is full leaves its lightest terms out. */
static void place_weight(const weight *w, ig_db_bucket *bucket) {
    for (size_t i = 0; i < IG_BUCKET_TERMS; i++) {
        if (!bucket->points[0][i] && !bucket->points[1][i]) {
            bucket->checks[i] = ig_check_of(w->key);
            bucket->points[0][i] = (int8_t)w->points[0];
            bucket->points[1][i] = (int8_t)w->points[1];
        }
        if (bucket->checks[i] == ig_check_of(w->key))
            return;
    }
}

void compile_weights(GHashTable *weights, GArray *buckets) {
    g_array_set_size(buckets, g_hash_table_size(weights) / TERMS_A_BUCKET + 1);
    g_autoptr(GList) sorted = g_list_sort(g_hash_table_get_keys(weights), heaviest_first);
    for (const GList *item = sorted; item; item = item->next) {
        const weight *w = item->data;
        place_weight(w, &g_array_index(buckets, ig_db_bucket, ig_bucket_of(w->key, buckets->len)));
    }
}

void compile_heat(const rule_set *set, GArray *points) {
    g_array_set_size(points, IG_HEAT_SLOTS);
    for (size_t i = 0; i < IG_HEAT_SLOTS; i++)
        g_array_index(points, int8_t, i) =
            (int8_t)(MIN(set->heat_points[i] + IG_BASE_POINTS, INT8_MAX) &
                     ~IG_MAY_START_SHORT_WORD);
    g_array_index(points, int8_t, IG_SPACED_SLOT) = INT8_MAX | IG_MAY_START_SHORT_WORD;
}
