/* The database's tables as they are filled, and the file that they make. */
#ifndef RULEGEN_TABLES_H
#define RULEGEN_TABLES_H

#include "plan.h"

typedef struct tables {
#define GROWING(name, type) GArray *name;
    IG_DB_TABLES(GROWING)
#undef GROWING
    graph *graph;
    GArray *planned;                    /* Every planned_trigger. */
    GArray *trigger_letters;            /* The literal behind each row of `triggers`. */
    GArray *anchor_places;              /* The pattern behind each anchor. */
    GArray *step_numbers, *set_numbers; /* From the graph's numbers to ours, plus one. */
    GHashTable *node_rows;              /* From rows of children to the first of each. */
    unsigned literal_count;
} tables;

tables *tables_new(void);
uint32_t tables_add_string(tables *t, const char *string);
/* These copy from the graph, which also holds all that the planner tried and dropped. */
uint32_t tables_add_step(tables *t, uint32_t index);
uint32_t tables_add_set(tables *t, uint32_t index);
/* Once every anchor and condition is there. */
void tables_add_sketches(tables *t);

/* Compiles the literals with Hyperscan, and lays out the file. NULL, with a message, on failure. */
GBytes *tables_to_image(tables *t);

#endif
