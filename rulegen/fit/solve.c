#include "solve.h"

enum { PASSES = 25 };

/* How much of a term's freedom goes to each side's own part. */
static const float OWN_SHARE = 0.7F;

float sum_of_terms(const model *m, const lesson *l) {
    float sum = 0;
    for (uint32_t i = 0; i < l->count; i++)
        sum += weight_on(&m->terms[l->terms[i]], l->side);
    return sum;
}

static void push(model_term *term, ig_side side, float step) {
    term->shared += step * term->freedom;
    term->own[side] += step * term->freedom * OWN_SHARE;
}

/* How far a unit step moves the lesson's own score. A term may be in several of its sentences. */
static float curvature_of(model *m, const lesson *l) {
    float sum = m->bias.freedom;
    for (uint32_t i = 0; i < l->count; i++) {
        model_term *term = &m->terms[l->terms[i]];
        sum += term->freedom * (float)(2 * term->uses++ + 1);
    }
    for (uint32_t i = 0; i < l->count; i++)
        m->terms[l->terms[i]].uses = 0;
    return sum * (1 + OWN_SHARE);
}

/* Moves one lesson's multiplier to its best value, given all the others. */
static void learn(model *m, const lesson *l, float *multiplier) {
    float sign = l->is_attack ? 1 : -1;
    float slack = 1 / (2 * l->cost);
    float gradient = sign * score_of(m, l) - 1 + slack * *multiplier;
    if (gradient >= 0 && *multiplier == 0)
        return;
    float step = MAX(-gradient / (curvature_of(m, l) + slack), -*multiplier);
    *multiplier += step;
    push(&m->bias, l->side, sign * step);
    for (uint32_t i = 0; i < l->count; i++)
        push(&m->terms[l->terms[i]], l->side, sign * step);
}

void solve(model *m, const GArray *lessons) {
    m->bias = (model_term){.freedom = m->bias.freedom};
    for (size_t i = 0; i < m->count; i++)
        m->terms[i] = (model_term){.freedom = m->terms[i].freedom};
    float *multipliers = g_new0(float, lessons->len);
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (size_t turn = 0; turn < (size_t)PASSES * lessons->len; turn++) {
        gint32 index = g_rand_int_range(random, 0, (gint32)lessons->len);
        learn(m, &g_array_index(lessons, lesson, index), &multipliers[index]);
    }
    g_free(multipliers);
}
