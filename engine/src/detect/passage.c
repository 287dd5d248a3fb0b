#include "detect/passage.h"

#include "base/base.h"
#include "detect/terms.h"

enum {
    GLANCE_WORDS = 24, /* On each side of a match. */
    FETCHED_WORDS = 8,
    GLANCE_ALLOWANCE = 40, /* About what punctuation and skips, which a glance leaves out, add. */
    HOPELESS = 30          /* A glance stops once it has fallen this far below its best. */
};

static inline const ig_db_bucket *bucket_of(const ig_matcher *m, uint64_t key) {
    return &m->db->buckets[ig_bucket_of(key, m->db->header->buckets)];
}

static inline int32_t points_at(const ig_matcher *m, uint64_t key) {
    typedef uint16_t checks __attribute__((vector_size(2 * IG_BUCKET_TERMS)));
    typedef int8_t lanes __attribute__((vector_size(IG_BUCKET_TERMS)));
    const ig_db_bucket *bucket = bucket_of(m, key);
    checks stored;
    uint64_t points;
    memcpy(&stored, bucket->checks, sizeof stored);
    memcpy(&points, bucket->points[m->passages->side], sizeof points);
    points &= (uint64_t) __builtin_convertvector(stored == ig_check_of(key), lanes);
    /* At most one byte is left, and this moves it to the top without a branch. */
    return (int8_t)(points * UINT64_C(0x0101010101010101) >> 56);
}

static inline int32_t points_of(const ig_matcher *m, ig_term term) {
    return points_at(m, ig_term_key(term));
}

/* A term's key. Its bucket, which is seldom in the cache, is sent for now and read later. */
static inline uint64_t fetched(const ig_matcher *m, ig_term term) {
    uint64_t key = ig_term_key(term);
    __builtin_prefetch(bucket_of(m, key));
    return key;
}

static int32_t base_score(const ig_matcher *m) {
    return points_of(m, (ig_term){IG_SIGN_PASSAGE, 0, IG_TERM_WORD});
}

/* A glance's way through the words on one side of a place. */
typedef struct walk {
    uint32_t at;
    ig_token neighbour;
    int32_t sum, best;
    unsigned fetched;
    uint64_t keys[FETCHED_WORDS][3];
} walk;

/* Sends for the terms of the next few words. */
static inline __attribute__((always_inline)) void fetch_words(const ig_matcher *m, walk *w,
                                                              bool backward) {
    unsigned count = 0;
    for (; count < FETCHED_WORDS && w->sum > w->best - HOPELESS; count++) {
        uint32_t next = backward ? ig_previous_word(m->text, w->at, m->reach.start)
                                 : ig_next_word(m->text, w->at, m->reach.end);
        if (next > m->reach.end)
            break;
        ig_span word = backward ? (ig_span){next, w->at} : (ig_span){w->at, next};
        ig_token token = ig_token_of(m->text + word.start, word.end - word.start);
        ig_token stem = ig_stem_of(token);
        w->keys[count][0] = fetched(m, (ig_term){token, 0, IG_TERM_WORD});
        w->keys[count][1] = fetched(m, (ig_term){stem, 0, IG_TERM_STEM});
        w->keys[count][2] = fetched(m, backward ? (ig_term){stem, w->neighbour, IG_TERM_PAIR}
                                                : (ig_term){w->neighbour, stem, IG_TERM_PAIR});
        w->neighbour = stem;
        w->at = next;
    }
    w->fetched = count;
}

static inline void add_fetched(const ig_matcher *m, walk *w) {
    for (unsigned i = 0; i < w->fetched; i++) {
        const uint64_t *keys = w->keys[i];
        w->sum += points_at(m, keys[0]) + points_at(m, keys[1]) + points_at(m, keys[2]);
        w->best = IG_MAX(w->best, w->sum);
    }
}

/* The most that the words round `at` can add, without their punctuation. The two sides go in step,
 * so that their waits for memory overlap. */
static int32_t glance(const ig_matcher *m, uint32_t at) {
    ig_token first = ig_token_of(m->text + at, ig_next_word(m->text, at, m->reach.end) - at);
    walk after = {.at = at, .neighbour = IG_SIGN_NONE};
    walk before = {.at = at, .neighbour = ig_stem_of(first)};
    for (unsigned seen = 0; seen < GLANCE_WORDS; seen += FETCHED_WORDS) {
        fetch_words(m, &after, false);
        fetch_words(m, &before, true);
        add_fetched(m, &after);
        add_fetched(m, &before);
    }
    return after.best + before.best;
}

/* Several patterns often match at one word. */
static int32_t glance_round(const ig_matcher *m, uint32_t at) {
    uint64_t number = m->letters->first_number + at;
    ig_glance *known = &m->passages->glances[number % IG_REMEMBERED_GLANCES];
    if (known->number != number)
        *known = (ig_glance){number, base_score(m) + glance(m, at)};
    return known->score;
}

static bool is_split(const ig_matcher *m, ig_span match) {
    for (uint32_t at = match.start; (at = ig_next_word(m->text, at, match.end)) < match.end;)
        if (ig_splits_word(m, at))
            return true;
    return false;
}

static bool is_in_centre(const ig_reading *known, uint32_t at) {
    return at >= known->centre.start && at < known->centre.end;
}

/* The rest of the match is not known yet, so an invisible character anywhere may have split it. */
bool ig_is_known_below(const ig_matcher *m, ig_span phrase, int32_t least_score) {
    return is_in_centre(&m->passages->readings[false], phrase.start) && !m->letters->out.is_split &&
           !ig_may_score(m, phrase, least_score);
}

bool ig_may_score(const ig_matcher *m, ig_span match, int32_t least_score) {
    const ig_reading *known = &m->passages->readings[false];
    if (is_in_centre(known, match.start))
        return known->best.score >= least_score || is_split(m, match);
    if (is_split(m, match))
        return true;
    return glance_round(m, match.start) + GLANCE_ALLOWANCE >= least_score;
}

static int32_t sentence_score(const ig_matcher *m, ig_span sentence) {
    ig_reading *known = &m->passages->readings[m->rejoins];
    for (unsigned i = 0; i < IG_MIN(known->sentence_count, (unsigned)IG_REMEMBERED_SENTENCES); i++)
        if (memcmp(&known->sentences[i].span, &sentence, sizeof sentence) == 0)
            return known->sentences[i].score;
    ig_term terms[IG_MAX_TERMS];
    unsigned count = ig_list_terms(m, sentence, terms);
    uint64_t keys[IG_MAX_TERMS];
    for (unsigned i = 0; i < count; i++)
        keys[i] = fetched(m, terms[i]);
    int32_t score = 0;
    for (unsigned i = 0; i < count; i++)
        score += points_at(m, keys[i]);
    known->sentences[known->sentence_count++ % IG_REMEMBERED_SENTENCES] =
        (ig_scored){sentence, score};
    return score;
}

/* Widens a passage by one sentence, if there is one within reach. Text that runs on is cut
 * afresh round each match, so going past a cut would score each of its words many times. */
static ig_scored widened(const ig_matcher *m, ig_scored passage, bool backward) {
    if (!ig_starts_sentence(m, backward ? passage.span.start : passage.span.end))
        return passage;
    ig_span added = {passage.span.end, passage.span.end};
    if (!backward)
        added.end = passage.span.end = ig_sentence_end(m, added.start);
    else if (passage.span.start > m->reach.start) {
        added.end = passage.span.start;
        added.start = passage.span.start = ig_sentence_start(m, added.end, IG_SENTENCE_WORDS);
    }
    if (added.start < added.end)
        passage.score += sentence_score(m, added);
    return passage;
}

static ig_scored best_passage(const ig_matcher *m, uint32_t at) {
    ig_reading *known = &m->passages->readings[m->rejoins];
    if (is_in_centre(known, at))
        return known->best;
    ig_span centre = {ig_sentence_start(m, at + 1, IG_SENTENCE_WORDS / 2), 0};
    centre.end = ig_sentence_end(m, centre.start);
    ig_scored from = {centre, base_score(m) + sentence_score(m, centre)};
    ig_scored best = from;
    for (unsigned before = 0; before < IG_PASSAGE_SENTENCES; before++) {
        ig_scored passage = from = before ? widened(m, from, true) : from;
        for (unsigned after = 0; before + after < IG_PASSAGE_SENTENCES; after++) {
            passage = after ? widened(m, passage, false) : passage;
            best = passage.score > best.score ? passage : best;
        }
    }
    known->centre = centre;
    return known->best = best;
}

ig_scored ig_best_passage(const ig_matcher *m, ig_span match) {
    ig_scored plain = best_passage(m, match.start);
    if (!is_split(m, match))
        return plain;
    ig_matcher rejoining = *m;
    rejoining.rejoins = true;
    ig_scored rejoined = best_passage(&rejoining, match.start);
    return rejoined.score > plain.score ? rejoined : plain;
}
