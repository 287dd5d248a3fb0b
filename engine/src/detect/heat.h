/* How much the words round a place look like an attack, at a cost that every word can bear.
 *
 * A place's heat is the most that the words of a run up to it add up to, plus the same for a run
 * from it on. So a neighbour can add to a sentence's heat, but never take from it. */
#ifndef IG_HEAT_H
#define IG_HEAT_H

#include <stdint.h>

enum {
    IG_HEAT_WORDS = 12,    /* The longest run. */
    IG_HEAT_LETTERS = 384, /* The most of one that is seen beyond a piece. */
    IG_BASE_POINTS = 4,    /* Of every word, so that text in unknown words is warm. */
    IG_WARM_HEAT = 32,     /* Colder places meet a sieve with fewer literals. */
    IG_HEAT_ORDER = 16,
    IG_HEAT_SLOTS = 1 << IG_HEAT_ORDER,
    IG_SPACED_SLOT = IG_HEAT_SLOTS - 1 /* For letters that stand alone, as in `t h i s`. */
};

/* Words of two or three letters, such as `AI`, are too short for the sieve. So points are even
 * numbers, and this bit of them says where such a word may start. */
enum { IG_MAY_START_SHORT_WORD = 1 };

/* From the halves of a word's ig_token, or from vectors of them. */
#define IG_HEAT_SLOT(low, high) (((low)*0x9e3779b1U + (high)*0x85ebca6bU) >> (32 - IG_HEAT_ORDER))

static inline uint32_t ig_heat_slot(uint64_t token) {
    return IG_HEAT_SLOT((uint32_t)token, (uint32_t)(token >> 32));
}

#endif
