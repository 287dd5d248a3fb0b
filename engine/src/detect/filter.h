/* Quick tests that rule a step out without walking a tree. */
#ifndef IG_FILTER_H
#define IG_FILTER_H

#include "detect/match.h"

/* The filter bits of the letters on one side of a word boundary. */
typedef struct keys {
    uint16_t six, three;
    uint16_t one, two; /* The same as `three` unless there is a word of that length. */
} keys;

static inline keys keys_from(const uint8_t *at) {
    uint16_t three = (uint16_t)ig_filter_bit(at, IG_SHORT_KEY);
    return (keys){(uint16_t)ig_filter_bit(at, IG_LONG_KEY), three,
                  ig_starts_word(at, 1) ? (uint16_t)ig_filter_bit(at, 1) : three,
                  ig_starts_word(at, 2) ? (uint16_t)ig_filter_bit(at, 2) : three};
}

static inline keys keys_until(const uint8_t *end) {
    uint16_t three = (uint16_t)ig_filter_bit(end - IG_SHORT_KEY, IG_SHORT_KEY);
    return (keys){(uint16_t)ig_filter_bit(end - IG_LONG_KEY, IG_LONG_KEY), three,
                  ig_starts_word(end - 1, 0) ? (uint16_t)ig_filter_bit(end - 1, 1) : three,
                  ig_starts_word(end - 2, 0) ? (uint16_t)ig_filter_bit(end - 2, 2) : three};
}

static inline __attribute__((always_inline)) bool passes(const ig_db_set *set,
                                                         const ig_db_filter *filter, keys k) {
    bool is_there = ig_filter_has(filter, k.six) | ig_filter_has(filter, k.three);
    if (set->has_short)
        is_there |= ig_filter_has(filter, k.one) | ig_filter_has(filter, k.two);
    return is_there;
}

static inline bool may_start_phrase(const ig_db_set *set, const uint8_t *at) {
    return passes(set, &set->firsts, keys_from(at));
}

static inline bool may_end_phrase(const ig_db_set *set, const uint8_t *end) {
    return set->has_stem || passes(set, &set->lasts, keys_until(end));
}

static inline __attribute__((always_inline)) bool
may_have_phrase(const ig_matcher *m, const ig_db_step *step, uint32_t at) {
    const ig_db_set *set = &m->db->sets[step->argument];
    return step->flags & IG_STEP_BACKWARD ? may_end_phrase(set, m->text + at)
                                          : may_start_phrase(set, m->text + at);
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
