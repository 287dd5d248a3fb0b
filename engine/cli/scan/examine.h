/* One thread's checks: of a batch of records, or of a whole text. */
#ifndef SCAN_EXAMINE_H
#define SCAN_EXAMINE_H

#include "formats/memory.h"
#include "outcome.h"
#include "split.h"

typedef struct examiner {
    const scan_setup *setup;
    ig_scanner *scanner;
    split_batch batch;
    ig_calls calls; /* Those of the batch alone. */
} examiner;

/* Checks the records in `e->batch`. */
void examine_batch(examiner *e, outcome *out);

/* Checks the result of a NOTE_PUT_OFF, now that `calls` has every call before it. */
void examine_put_off(examiner *e, const note *put_off, const char **texts, ig_calls *calls,
                     outcome *out);

/* Streams the input's current file through the scanner as one text. */
void examine_text(examiner *e, input *in, outcome *out);

#endif
