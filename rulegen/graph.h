/* Patterns as steps over sets of phrases, with equal ones shared. */
#ifndef RULEGEN_GRAPH_H
#define RULEGEN_GRAPH_H

#include "pattern.h"

typedef struct graph graph;

graph *graph_new(void);
/* The step that matches `tree`, in either direction, and then goes on to `next`. */
uint32_t graph_add(graph *g, const pattern *tree, bool backward, uint32_t next);
/* The same for the items of a sequence from `first` up to `end`. */
uint32_t graph_add_items(graph *g, const pattern *sequence, unsigned first, unsigned end,
                         bool backward, uint32_t next);
uint32_t graph_add_set(graph *g, const GPtrArray *phrases);
ig_db_step graph_step(const graph *g, uint32_t index);
/* Sorted, without repeats. */
const GPtrArray *graph_set(const graph *g, uint32_t index);

/* For each phrase of the set, a bit for each of its letters at which the text must start a word. */
const uint64_t *graph_word_starts(graph *g, uint32_t set);

typedef struct neighbour {
    const char *phrase;
    uint64_t starts;
    uint32_t next;
} neighbour;

/* The phrases of which one must come first at `step`; NULL if it can start with a gap or end. */
const GArray *graph_neighbours(graph *g, uint32_t step);

#endif
