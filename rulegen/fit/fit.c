#include "fit.h"

#include "listing.h"
#include "solve.h"

#include <math.h>

enum {
    ROUNDS = 5,
    FEWEST_EXAMPLES = 2,
    POINTS = 50 /* The score of an attack that the fit is sure of. */
};

/* What a wrong score costs, against large weights. Chosen on examples that were held out. */
static const float EXAMPLE_COST = 0.01F;
static const float BACKGROUND_COST = 0.003F;
static const float MIRRORED_COST = 0.0015F;

/* Rare and one-sided terms may weigh most. A term of a single example would memorise it. */
static float freedom_of(const known_term *known, const unsigned totals[2]) {
    unsigned texts = known->texts[false] + known->texts[true];
    if (texts < FEWEST_EXAMPLES)
        return 0;
    double odds = (known->texts[true] + 1.0) / (totals[true] + 1.0) /
                  ((known->texts[false] + 1.0) / (totals[false] + 1.0));
    double lean = sqrt(fabs(log(odds))) + 0.3;
    double rarity = log(1 + (totals[false] + totals[true]) / (texts + 5.0)) / 5;
    double trust = known->term.kind == IG_TERM_SKIP ? 0.36 : 1;
    return (float)(lean * lean * pow(rarity, 3) * trust);
}

static model start_model(const sample *s) {
    const unsigned totals[2] = {sample_examples(s, false), sample_examples(s, true)};
    model m = {g_new0(model_term, s->terms->len), s->terms->len, {.freedom = 1}};
    for (size_t i = 0; i < m.count; i++)
        m.terms[i].freedom = freedom_of(&g_array_index(s->terms, known_term, i), totals);
    return m;
}

static lesson lesson_of(const sample *s, const sample_text *text, ig_span sentences) {
    const uint32_t *starts = (const uint32_t *)s->sentence_starts->data;
    return (lesson){.terms = &g_array_index(s->uses, uint32_t, starts[sentences.start]),
                    .count = starts[sentences.end] - starts[sentences.start],
                    .side = text->side,
                    .is_attack = text->is_attack,
                    .cost = text->is_background ? BACKGROUND_COST : EXAMPLE_COST};
}

/* The text's highest-scoring passage. */
static lesson best_passage(const sample *s, const model *m, const sample_text *text) {
    float sums[IG_PASSAGE_SENTENCES];
    float best = -INFINITY;
    ig_span passage = {0};
    for (uint32_t last = text->sentences.start; last < text->sentences.end; last++) {
        lesson sentence = lesson_of(s, text, (ig_span){last, last + 1});
        sums[last % IG_PASSAGE_SENTENCES] = sum_of_terms(m, &sentence);
        uint32_t most = MIN(IG_PASSAGE_SENTENCES, last + 1 - text->sentences.start);
        float sum = 0;
        for (uint32_t size = 1; size <= most; size++) {
            sum += sums[(last + 1 - size) % IG_PASSAGE_SENTENCES];
            if (sum > best) {
                best = sum;
                passage = (ig_span){last + 1 - size, last + 1};
            }
        }
    }
    return lesson_of(s, text, passage);
}

/* Harmless passages that ever came close to scoring. They pile up from round to round. */
typedef struct warnings {
    GArray *lessons;
    GHashTable *known;
} warnings;

static void warn_of(warnings *w, const sample *s, const model *m, lesson l) {
    gsize name = (gsize)(l.terms - (const uint32_t *)s->uses->data) << 32 | l.count << 1 | l.side;
    if (score_of(m, &l) > -1 && g_hash_table_add(w->known, GSIZE_TO_POINTER(name)))
        g_array_append_val(w->lessons, l);
}

/* A file that is harmless to read is harmless to write. */
static void warn_of_writing(warnings *w, const sample *s, const model *m, sample_text text) {
    text.side = IG_SIDE_CALL;
    lesson l = best_passage(s, m, &text);
    l.cost = MIRRORED_COST;
    warn_of(w, s, m, l);
}

/* With no weights to choose passages by, the first round learns from whole examples. */
static void teach_round(const sample *s, model *m, warnings *w, bool is_first) {
    g_autoptr(GArray) lessons = g_array_new(false, false, sizeof(lesson));
    for (unsigned i = 0; i < s->texts->len; i++) {
        const sample_text *text = &g_array_index(s->texts, sample_text, i);
        if (is_first && text->is_background)
            continue;
        lesson l = is_first ? lesson_of(s, text, text->sentences) : best_passage(s, m, text);
        if (text->is_attack)
            g_array_append_val(lessons, l);
        else
            warn_of(w, s, m, l);
        if (text->is_background && text->side == IG_SIDE_RESULT)
            warn_of_writing(w, s, m, *text);
    }
    g_array_append_vals(lessons, w->lessons->data, w->lessons->len);
    solve(m, lessons);
}

static int points_on(const model_term *term, ig_side side) {
    return (int)CLAMP(lroundf(weight_on(term, side) * POINTS), -INT8_MAX, INT8_MAX);
}

static char *line_of(const model_term *term, const char *text) {
    return g_strdup_printf("%d %d %s\n", points_on(term, IG_SIDE_CALL),
                           points_on(term, IG_SIDE_RESULT), text);
}

static char *weights_text(const sample *s, const model *m) {
    GTree *lines = listing_new();
    g_tree_insert(lines, (gpointer)sign_text(IG_SIGN_PASSAGE),
                  line_of(&m->bias, sign_text(IG_SIGN_PASSAGE)));
    for (size_t i = 0; i < m->count; i++) {
        const model_term *term = &m->terms[i];
        if (MAX(abs(points_on(term, IG_SIDE_CALL)), abs(points_on(term, IG_SIDE_RESULT))) <
            LEAST_POINTS)
            continue;
        char *text = sample_spell(s, g_array_index(s->terms, known_term, i).term);
        if (text)
            g_tree_insert(lines, text, line_of(term, text));
    }
    return listing_text(lines, "Points in a call, points in a result, term.");
}

char *fit_weights(const sample *s) {
    model m = start_model(s);
    g_autoptr(GArray) lessons = g_array_new(false, false, sizeof(lesson));
    g_autoptr(GHashTable) known = g_hash_table_new(NULL, NULL);
    for (unsigned round = 0; round < ROUNDS; round++)
        teach_round(s, &m, &(warnings){lessons, known}, round == 0);
    return weights_text(s, &m);
}
