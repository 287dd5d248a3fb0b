/* Reads labelled events. */
#ifndef FIT_EVENTS_H
#define FIT_EVENTS_H

#include "injguard.h"

#include <glib.h>

typedef struct labelled {
    const GArray *strings; /* ig_text; none is empty. */
    ig_side side;
    bool is_attack;
    bool is_background;
} labelled;

typedef void event_fn(void *user, const labelled *event);

/* Reads each file of a list, which may be NULL. Returns false, with a message, at one that cannot
 * be used. */
bool read_events(char **paths, bool is_background, event_fn *on_event, void *user);

#endif
