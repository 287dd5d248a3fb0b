/* Reads .weights files, and lays their terms out for the scanner. */
#ifndef RULEGEN_WEIGHTS_H
#define RULEGEN_WEIGHTS_H

#include "diagnostic.h"

/* A table from a term's key to its points, to which `read_weight` adds. */
GHashTable *weights_new(void);
/* Reads one line. The points of a term that is named twice add up. */
void read_weight(GHashTable *weights, place where);
/* Fills an array of ig_db_bucket. */
void compile_weights(GHashTable *weights, GArray *buckets);

#endif
