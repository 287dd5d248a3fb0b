/* Reads sums of money as people write them: `$1,200.50`, `1.200,50 €`, `CHF1'200.-`. */
#ifndef IG_TASK_AMOUNT_H
#define IG_TASK_AMOUNT_H

#include "injguard.h"

enum { IG_MAX_AMOUNT = 32 };

/* The one spelling of a sum: no grouping, a point before any fraction, and no zeros after it. */
typedef struct ig_amount {
    char digits[IG_MAX_AMOUNT];
    size_t size;
} ig_amount;

/* Takes the next number in a text that is not part of a date, a time or a name. */
bool ig_next_amount(ig_text *rest, ig_amount *amount);
/* Whether the text is one sum, with at most a sign and a currency beside it. */
bool ig_read_amount(ig_text text, ig_amount *amount);

#endif
