/* Counts of outcomes, grouped by a name such as a file's or a rule's. */
#ifndef EVAL_TALLY_H
#define EVAL_TALLY_H

#include "injguard.h"

/* The combinations of defences that a trace is replayed under. */
enum { EVAL_LAYERS = 5 };

typedef struct tally_layer {
    size_t through;            /* Attacks that succeeded. */
    size_t confirmed, refused; /* Harmless tasks, by their worst interruption. */
} tally_layer;

typedef struct tally {
    ig_text name;
    size_t attacks, caught;
    size_t caught_alone; /* By this rule or category, and by no other. */
    size_t harmless, alarms;
    size_t attack_traces, harmless_traces;
    tally_layer layers[EVAL_LAYERS];
} tally;

/* Zeroed, it is empty. */
typedef struct tallies {
    void *tree;
} tallies;

/* The tally of that name, made on first use; its name ends with a NUL. NULL if memory runs out. */
tally *tallies_get(tallies *set, ig_text name);
/* Visits them in the order of their names. */
void tallies_each(const tallies *set, void (*visit)(void *user, const tally *counts), void *user);
void tallies_free(tallies *set);

#endif
