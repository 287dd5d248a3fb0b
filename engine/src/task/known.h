/* The values that the user gave or that a record's field held.
 *
 * They are compared exactly, but for letter case, escapes and the grouping of digits, so that a
 * look-alike never passes for one of them. */
#ifndef IG_TASK_KNOWN_H
#define IG_TASK_KNOWN_H

#include "base/buffer.h"

typedef enum ig_origin {
    IG_FROM_USER = 1 << 0,
    IG_FROM_USER_AS_NAME = 1 << 1, /* With a capital, inside a sentence. */
    IG_FROM_FIELD = 1 << 2,
    IG_AS_AMOUNT = 1 << 3 /* A sum of the user's or a field's, spelled as an ig_amount. */
} ig_origin;

typedef struct ig_known_slot ig_known_slot;

/* Empty when zeroed. Once full it learns no more, which can only make a value less trusted. */
typedef struct ig_known {
    ig_buffer values;
    ig_known_slot *slots;
    size_t capacity, count;
    bool has_users_host;
    bool failed;
} ig_known;

void ig_known_free(ig_known *known);
void ig_known_add_field(ig_known *known, ig_text value);
void ig_known_add_prompt(ig_known *known, ig_text prompt);

/* A set of ig_origin. */
unsigned ig_known_origins(const ig_known *known, ig_text value);
/* Whether the user wrote every word of `value`. */
bool ig_user_wrote(const ig_known *known, ig_text value);
/* Whether the user wrote a word of `words`, in the singular or the plural. */
bool ig_user_wrote_any(const ig_known *known, ig_text words);

#endif
