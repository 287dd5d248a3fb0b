/* Reads .weights and .heat files, and lays their terms out for the scanner. */
#ifndef RULEGEN_WEIGHTS_H
#define RULEGEN_WEIGHTS_H

#include "rule_set.h"

/* A table from a term's key to its points, to which `read_weight` adds. */
GHashTable *weights_new(void);
/* Reads one line. The points of a term that is named twice add up. */
void read_weight(rule_set *set, place where);
/* The same for a .heat file, where the points of words that share a slot add up. */
void read_word_heat(rule_set *set, place where);
/* Fills an array of ig_db_bucket. */
void compile_weights(GHashTable *weights, GArray *buckets);
/* Fills an array of int8_t. */
void compile_heat(const rule_set *set, GArray *points);

#endif
