/* Chooses the literals that Hyperscan looks for: few and rare, yet one is in every match. */
#ifndef RULEGEN_PLAN_H
#define RULEGEN_PLAN_H

#include "graph.h"
#include "rarity.h"

typedef struct planned_trigger {
    char letters[MAX_LITERAL + 1];
    ig_db_trigger row; /* `anchor` counts within the plan. */
    const char *text;  /* Letters that are in the match. */
    uint64_t starts;   /* A bit for each of them at which a word must start, as a literal does. */
    int phrase_start;  /* In `text`. */
} planned_trigger;

/* Makes `size` letters of the trigger's text, from `start`, its literal. */
void choose_literal(planned_trigger *trigger, size_t start, size_t size);
/* Moves triggers to literals that they can share, where those are nearly as rare. */
void share_literals(GArray *triggers);

typedef struct plan {
    double cost;     /* Infinite if some match would hold no literal. */
    double rate;     /* Triggers in a megabyte of ordinary text. */
    GArray *anchors; /* Of ig_db_anchor, with the graph's numbers and no variant. */
    GArray *triggers;
} plan;

plan plan_pattern(graph *g, const pattern *tree);
/* The trigger for letters that have no pattern round them. Its `size` is 0 if they are too few. */
planned_trigger plan_letters(const char *letters, ig_trigger_kind kind);

#endif
