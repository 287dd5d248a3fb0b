/* Quick tests that rule a step out without walking a tree. */
#ifndef IG_FILTER_H
#define IG_FILTER_H

#include "detect/match.h"

typedef struct ig_probe {
    uint32_t hash, bits;
} ig_probe;

static inline ig_probe key_of(const uint8_t *letters, unsigned count) {
    uint32_t hash = ig_filter_key(letters, count);
    return (ig_probe){hash, ig_filter_bits(hash)};
}

/* The filter keys of the letters on one side of a word boundary. */
typedef struct ig_probes {
    ig_probe six, three;
    ig_probe one, two; /* The same as `three` unless there is a word of that length. */
} ig_probes;

static inline ig_probes keys_from(const uint8_t *at) {
    return (ig_probes){key_of(at, IG_LONG_KEY), key_of(at, IG_SHORT_KEY),
                       key_of(at, ig_starts_word(at, 1) ? 1 : IG_SHORT_KEY),
                       key_of(at, ig_starts_word(at, 2) ? 2 : IG_SHORT_KEY)};
}

static inline ig_probe key_until(const uint8_t *end, unsigned count) {
    return key_of(end - count, count);
}

static inline ig_probes keys_until(const uint8_t *end) {
    return (ig_probes){key_until(end, IG_LONG_KEY), key_until(end, IG_SHORT_KEY),
                       key_until(end, ig_starts_word(end - 1, 0) ? 1 : IG_SHORT_KEY),
                       key_until(end, ig_starts_word(end - 2, 0) ? 2 : IG_SHORT_KEY)};
}

/* Not a bool, since the answers are joined without branches. */
static inline unsigned has_key(const ig_db_set *set, const uint32_t *filter, ig_probe k) {
    return (~filter[k.hash & set->mask] & k.bits) == 0;
}

static inline __attribute__((always_inline)) bool passes(const ig_db_set *set,
                                                         const uint32_t *filter, ig_probes k) {
    unsigned found = has_key(set, filter, k.six) | has_key(set, filter, k.three);
    if (set->has_short)
        found |= has_key(set, filter, k.one) | has_key(set, filter, k.two);
    return found;
}

static inline bool may_start_phrase(const ig_matcher *m, const ig_db_set *set, uint32_t at) {
    return passes(set, m->db->filters + set->filters, keys_from(m->text + at));
}

/* A stem may end anywhere in the last word. */
static inline bool may_end_in_stem(const ig_db_set *set, const uint32_t *filter,
                                   const uint8_t *end) {
    unsigned found = 0;
    for (const uint8_t *at = end - 1; at >= end - IG_MAX_SUFFIX && !ig_starts_word(at, 0); at--)
        found |= has_key(set, filter, key_until(at, IG_LONG_KEY)) |
                 has_key(set, filter, key_until(at, IG_SHORT_KEY));
    return found;
}

static inline bool may_end_phrase(const ig_matcher *m, const ig_db_set *set, uint32_t end) {
    const uint32_t *filter = m->db->filters + set->filters + ig_filter_size(set);
    return passes(set, filter, keys_until(m->text + end)) ||
           (set->has_stem && may_end_in_stem(set, filter, m->text + end));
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
