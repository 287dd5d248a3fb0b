/* The words round a match, as its conditions look through them. Too large for a small stack. */
#ifndef IG_SURROUNDINGS_H
#define IG_SURROUNDINGS_H

#include "detect/filter.h"

typedef struct ig_near_word {
    uint32_t at;
    int32_t distance; /* From the match, as a gap counts it; 0 within it. */
    ig_probes keys;
} ig_near_word;

/* The words on one side of a match, nearest first. Each is looked at once for all conditions. */
typedef struct ig_side_words {
    bool backward;
    bool is_exhausted;
    uint32_t count;
    ig_near_word words[IG_REACH];
} ig_side_words;

typedef struct ig_surroundings {
    ig_span match;
    ig_side_words after, before; /* Both start with the match's first word, which `before` skips. */
} ig_surroundings;

#endif
