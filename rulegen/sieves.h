/* Fills the sieves, which stand between a text and Hyperscan. */
#ifndef RULEGEN_SIEVES_H
#define RULEGEN_SIEVES_H

#include "tables.h"

/* Its first bytes, one for each letter, are what Hyperscan looks for. */
ig_key key_of_literal(const char *letters);

/* From the planned triggers. */
void fill_sieves(tables *t);

#endif
