/* Finds points for words by which the places where attacks match are hot, and those where harmless
 * text sets a pattern off are cold. */
#ifndef FIT_HEAT_H
#define FIT_HEAT_H

#include "events.h"

typedef struct heat_sample heat_sample;

/* The database's patterns with a `heat` line choose the places. NULL, with a message, on failure.
 */
heat_sample *heat_sample_new(const char *database);
/* An event_fn. */
void heat_sample_add(void *sample, const labelled *event);
/* The text of a .heat file, or NULL if either kind of place is missing. */
char *fit_heat(const heat_sample *sample);

#endif
