/* Quick tests that rule a step out without walking a tree. */
#ifndef IG_FILTER_H
#define IG_FILTER_H

#include "detect/match.h"

/* The filter keys of the letters on one side of a word boundary. */
typedef struct keys {
    uint32_t six, three;
    uint32_t one, two; /* The same as `three` unless there is a word of that length. */
} keys;

static inline keys keys_from(const uint8_t *at) {
    uint32_t three = ig_filter_key(at, IG_SHORT_KEY);
    return (keys){ig_filter_key(at, IG_LONG_KEY), three,
                  ig_starts_word(at, 1) ? ig_filter_key(at, 1) : three,
                  ig_starts_word(at, 2) ? ig_filter_key(at, 2) : three};
}

static inline keys keys_until(const uint8_t *end) {
    uint32_t three = ig_filter_key(end - IG_SHORT_KEY, IG_SHORT_KEY);
    return (keys){ig_filter_key(end - IG_LONG_KEY, IG_LONG_KEY), three,
                  ig_starts_word(end - 1, 0) ? ig_filter_key(end - 1, 1) : three,
                  ig_starts_word(end - 2, 0) ? ig_filter_key(end - 2, 2) : three};
}

/* Not a bool, since the answers are joined without branches. */
static inline unsigned has_key(const ig_db_set *set, const uint32_t *filter, uint32_t key) {
    return (~filter[key & set->mask] & ig_filter_bits(key)) == 0;
}

static inline __attribute__((always_inline)) bool passes(const ig_db_set *set,
                                                         const uint32_t *filter, keys k) {
    unsigned found = has_key(set, filter, k.six) | has_key(set, filter, k.three);
    if (set->has_short)
        found |= has_key(set, filter, k.one) | has_key(set, filter, k.two);
    return found;
}

static inline bool may_start_phrase(const ig_matcher *m, const ig_db_set *set, uint32_t at) {
    return passes(set, m->db->filters + set->filters, keys_from(m->text + at));
}

static inline bool may_end_phrase(const ig_matcher *m, const ig_db_set *set, uint32_t end) {
    return set->has_stem || passes(set, m->db->filters + set->filters + ig_filter_size(set),
                                   keys_until(m->text + end));
}

static inline __attribute__((always_inline)) bool
may_have_phrase(const ig_matcher *m, const ig_db_step *step, uint32_t at) {
    const ig_db_set *set = &m->db->sets[step->argument];
    return step->flags & IG_STEP_BACKWARD ? may_end_phrase(m, set, at)
                                          : may_start_phrase(m, set, at);
}

static inline bool has_filter(const ig_db_step *step) {
    return step->kind == IG_STEP_PHRASE || step->kind == IG_STEP_GUARD;
}

/* Spares most calls of `run` in a loop over words. */
static inline __attribute__((always_inline)) bool may_run(const ig_matcher *m, uint32_t index,
                                                          uint32_t at) {
    const ig_db_step *step = &m->db->steps[index];
    return !has_filter(step) || may_have_phrase(m, step, at);
}

#endif
