/* Finds weights by which some passage of each attack scores high, and none of a harmless text. */
#ifndef FIT_FIT_H
#define FIT_FIT_H

#include "sample.h"

/* The text of a .weights file. */
char *fit_weights(const sample *s);

#endif
