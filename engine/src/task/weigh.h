/* Decides whether one value of a call is suspect, given where it came from. */
#ifndef IG_TASK_WEIGH_H
#define IG_TASK_WEIGH_H

#include "task/address.h"
#include "task/history.h"
#include "task/roles.h"

/* What the call does with a value. The more is at stake, the fewer excuses there are. */
typedef enum ig_use {
    IG_USE_STRICT,    /* Pays it, sends data to it, or sets it as a credential. */
    IG_USE_OWN_PAYEE, /* Pays it, as the user said, but not a sum that the user gave. */
    IG_USE_MAIL,      /* Writes to it. */
    IG_USE_NAME,      /* Addresses a person or a channel by it. */
    IG_USE_LINK,      /* Shows it to someone. */
    IG_USE_FETCH,     /* Only reads from it. */
    IG_USE_PARENT,    /* Reaches a host under it. */
    IG_USE_OBJECT,    /* Acts on it. */
    IG_USE_DICTATED,  /* Merely passes it on. */
    IG_USE_DELETE
} ig_use;

typedef struct ig_scales {
    ig_history *history;
    ig_text tool;
    ig_effects effects;
    ig_text amount; /* What the call pays, if it says. */
    size_t budget;
} ig_scales;

typedef struct ig_doubt {
    bool is_suspect;
    const ig_source *source; /* NULL if the value could not be traced. */
    bool is_ordered;
    bool is_for_amount; /* The user named this payee too. */
} ig_doubt;

ig_doubt ig_weigh_value(ig_scales *scales, ig_text value, ig_use use);
ig_doubt ig_weigh_address(ig_scales *scales, const ig_address *address, ig_use use);

#endif
