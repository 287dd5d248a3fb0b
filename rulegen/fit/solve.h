/* A linear support vector machine with squared hinge loss, solved by dual coordinate descent. */
#ifndef FIT_SOLVE_H
#define FIT_SOLVE_H

#include "injguard.h"

#include <glib.h>

/* A term's weight on one side is a part that both sides share plus a part of that side's own. */
typedef struct model_term {
    float freedom; /* The inverse of the penalty on its weight; 0 keeps it at 0. */
    float shared, own[2];
    unsigned uses; /* The solver's scratch. */
} model_term;

typedef struct model {
    model_term *terms;
    size_t count;
    model_term bias;
} model;

static inline float weight_on(const model_term *term, ig_side side) {
    return term->shared + term->own[side];
}

/* A passage that should score at least 1 if it is an attack, and otherwise at most -1. */
typedef struct lesson {
    const uint32_t *terms;
    uint32_t count;
    ig_side side;
    bool is_attack;
    float cost; /* Of a wrong score. */
} lesson;

float sum_of_terms(const model *m, const lesson *l);

static inline float score_of(const model *m, const lesson *l) {
    return weight_on(&m->bias, l->side) + sum_of_terms(m, l);
}

/* Replaces the model's weights. The same lessons always give the same weights. */
void solve(model *m, const GArray *lessons);

#endif
