/* Finds weights by which some passage of each attack scores high, and none of a harmless text. */
#ifndef FIT_FIT_H
#define FIT_FIT_H

#include "sample.h"
#include "solve.h"

/* The model's terms are the sample's, in order. */
model fit(const sample *s);

#endif
