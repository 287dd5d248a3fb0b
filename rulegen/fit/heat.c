#include "heat.h"

#include "base/base.h"
#include "detect/detect.h"
#include "listing.h"
#include "spelling.h"

#include <math.h>

enum {
    PLACE_WORDS = 2 * IG_HEAT_WORDS,
    NO_WORD = IG_HEAT_SLOTS,
    POINTS = 16,    /* For each unit of log odds. */
    EVEN_HEAT = 64, /* Where a place is as likely to be an attack's as not. */
    ROUNDS = 1500,
    BATCH = 4000
};

static const float FIRST_STEP = 0.15F;
static const float SHRINKAGE = 3e-5F;

/* The slots of the words from a place on, and then of those before it, nearest first. */
typedef struct place {
    uint32_t slots[PLACE_WORDS];
} place;

/* Words that share a slot are fitted as one, under the name of the commonest. */
typedef struct slot_name {
    ig_token token;
    char *spelling;
    unsigned lead;
} slot_name;

struct heat_sample {
    const ig_db *db;
    ig_detector *detector;
    const labelled *event;
    GArray *places[2]; /* Harmless, and in attacks. */
    slot_name names[IG_HEAT_SLOTS];
};

static uint32_t slot_of(heat_sample *s, ig_letters *letters, ig_span word) {
    ig_token token = ig_token_of(letters->out.letters + word.start, word.end - word.start);
    slot_name *name = &s->names[ig_heat_slot(token)];
    if (name->token == token) {
        name->lead++;
    } else if (name->lead) {
        name->lead--;
    } else {
        char *spelling = plain_spelling(letters, word);
        if (spelling) {
            g_free(name->spelling);
            *name = (slot_name){token, spelling, 1};
        }
    }
    return ig_heat_slot(token);
}

static place place_at(heat_sample *s, ig_letters *letters, uint32_t at) {
    place p;
    const uint8_t *text = letters->out.letters;
    ig_span after = {at, at}, before = {at, at};
    for (size_t i = 0; i < IG_HEAT_WORDS; i++) {
        p.slots[i] = p.slots[IG_HEAT_WORDS + i] = NO_WORD;
        if (after.end < letters->out.count) {
            after = (ig_span){after.end, ig_next_word(text, after.end, letters->out.count)};
            p.slots[i] = slot_of(s, letters, after);
        }
        if (before.start > 0) {
            before = (ig_span){ig_previous_word(text, before.start, 0), before.start};
            p.slots[IG_HEAT_WORDS + i] = slot_of(s, letters, before);
        }
    }
    return p;
}

/* A harmless place counts once for each pattern that it sets off, as its cost does. Harmless
 * examples are left to the rules: they are meant to look like attacks. */
static void on_attempt(void *user, const ig_attempt *attempt) {
    heat_sample *s = user;
    bool is_wanted = s->event->is_attack ? attempt->has_matched : s->event->is_background;
    if (!is_wanted || !s->db->triggers[attempt->trigger].least_heat)
        return;
    place p = place_at(s, attempt->letters, attempt->letter);
    g_array_append_val(s->places[s->event->is_attack], p);
}

static bool keep_match(void *user, const ig_match *match) {
    (void)user;
    (void)match;
    return true;
}

void heat_sample_add(void *sample, const labelled *event) {
    heat_sample *s = sample;
    s->event = event;
    ig_detect_options options = {event->side, IG_SEVERITY_LOW, keep_match, NULL, true};
    for (unsigned i = 0; i < event->strings->len; i++) {
        ig_text text = g_array_index(event->strings, ig_text, i);
        text.size = IG_MIN(text.size, IG_SEGMENT);
        (void)ig_detect(s->detector, &options, text); /* What was scanned is lesson enough. */
    }
}

heat_sample *heat_sample_new(const char *database) {
    g_autoptr(GError) trouble = NULL;
    char *image;
    size_t size;
    if (!g_file_get_contents(database, &image, &size, &trouble)) {
        g_printerr("injguard-fit: %s\n", trouble->message);
        return NULL;
    }
    ig_db *db;
    ig_detector *detector;
    ig_error error;
    if (ig_db_load((ig_text){image, size}, database, &db, &error) != IG_OK ||
        ig_detector_new(db, &detector, &error) != IG_OK) {
        g_printerr("injguard-fit: %s\n", error.message);
        return NULL;
    }
    heat_sample *s = g_new0(heat_sample, 1);
    s->db = db;
    s->detector = detector;
    for (size_t i = 0; i < G_N_ELEMENTS(s->places); i++)
        s->places[i] = g_array_new(false, false, sizeof(place));
    ig_detector_watch(detector, (ig_watcher){on_attempt, s, true});
    return s;
}

typedef struct heat_model {
    float weights[IG_HEAT_SLOTS], slopes[IG_HEAT_SLOTS], squares[IG_HEAT_SLOTS];
} heat_model;

/* Adds the best run's sum to `heat`, and says how many words it has. */
static size_t best_run(const heat_model *m, const uint32_t *slots, float *heat) {
    float sum = 0, best = 0;
    size_t size = 0;
    for (size_t i = 0; i < IG_HEAT_WORDS && slots[i] != NO_WORD; i++) {
        sum += m->weights[slots[i]] + (float)IG_BASE_POINTS / POINTS;
        if (sum >= best) {
            best = sum;
            size = i + 1;
        }
    }
    *heat += best;
    return size;
}

static void add_slopes(heat_model *m, const place *p, bool is_attack) {
    float odds = -(float)EVEN_HEAT / POINTS;
    size_t after = best_run(m, p->slots, &odds);
    size_t before = best_run(m, p->slots + IG_HEAT_WORDS, &odds);
    float slope = (1 / (1 + expf(-odds)) - (float)is_attack) / BATCH;
    /* The place's own word always learns, or an attack with no heat could never gain any. */
    for (size_t i = 0; i < MAX(after, is_attack); i++)
        m->slopes[p->slots[i]] += slope;
    for (size_t i = 0; i < before; i++)
        m->slopes[p->slots[IG_HEAT_WORDS + i]] += slope;
}

/* Logistic regression by AdaGrad, on as many places of each kind. */
static void teach_round(heat_model *m, GArray *const places[2], GRand *random) {
    for (unsigned i = 0; i < 2 * BATCH; i++) {
        const GArray *kind = places[i % 2];
        add_slopes(m, &g_array_index(kind, place, g_rand_int_range(random, 0, (gint32)kind->len)),
                   i % 2);
    }
    for (size_t i = 0; i < IG_HEAT_SLOTS; i++) {
        float slope = m->slopes[i] + SHRINKAGE * m->weights[i];
        m->squares[i] += slope * slope;
        m->weights[i] -= FIRST_STEP * slope / (sqrtf(m->squares[i]) + 1e-4F);
        m->slopes[i] = 0;
    }
}

char *fit_heat(const heat_sample *s) {
    if (!s->places[false]->len || !s->places[true]->len)
        return NULL;
    g_autofree heat_model *m = g_new0(heat_model, 1);
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (unsigned round = 0; round < ROUNDS; round++)
        teach_round(m, s->places, random);
    GTree *lines = listing_new();
    for (size_t i = 0; i < IG_HEAT_SLOTS; i++) {
        long points = CLAMP(lroundf(m->weights[i] * POINTS / 2), -INT8_MAX / 2, INT8_MAX / 2) * 2;
        char *word = s->names[i].spelling;
        if (word && labs(points) >= LEAST_POINTS)
            g_tree_insert(lines, word, g_strdup_printf("%ld %s\n", points, word));
    }
    return listing_text(lines, "Points, word.");
}
