/* Scores the words round a match by their weights, for a rule's `score` line. */
#ifndef IG_PASSAGE_H
#define IG_PASSAGE_H

#include "detect/match.h"

enum { IG_REMEMBERED_SENTENCES = 8, IG_REMEMBERED_GLANCES = 64 };

typedef struct ig_scored {
    ig_span span;
    int32_t score;
} ig_scored;

typedef struct ig_reading {
    unsigned sentence_count;
    ig_scored sentences[IG_REMEMBERED_SENTENCES];
    ig_span centre; /* The sentence that `best` is for. */
    ig_scored best;
} ig_reading;

typedef struct ig_glance {
    uint64_t number; /* Of the letter at its middle, so that it is never stale. */
    int32_t score;
} ig_glance;

/* What was worked out for one segment, since matches come in clusters. */
typedef struct ig_passages {
    ig_side side;
    ig_reading readings[2]; /* As the words stand, and with split ones rejoined. */
    ig_glance glances[IG_REMEMBERED_GLANCES];
} ig_passages;

static inline void ig_forget_passages(ig_passages *passages, ig_side side) {
    passages->side = side;
    for (unsigned i = 0; i < 2; i++) {
        passages->readings[i].sentence_count = 0;
        passages->readings[i].centre = (ig_span){0, 0};
    }
}

/* Whether the phrase, which no disguise has split, is in a passage just found to score too low. */
bool ig_is_known_below(const ig_matcher *matcher, ig_span phrase, int32_t least_score);

/* A quick look at the letters alone, which spares nearly all ordinary text the full scoring. */
bool ig_may_score(const ig_matcher *matcher, ig_span match, int32_t least_score);

/* Of the runs of sentences that hold the start of `match`, the one that scores highest. So a
 * harmless sentence never lowers the score of its neighbour. */
ig_scored ig_best_passage(const ig_matcher *matcher, ig_span match);

#endif
