/* One path, read step by step. A step is for one thread at a time. */
#ifndef SCAN_SOURCE_H
#define SCAN_SOURCE_H

#include "examine.h"
#include "paths.h"

typedef struct source {
    input *in;
    char *const *excluded;
    splitter splitter;
    enum {
        SOURCE_NEW,
        SOURCE_AT_FILE,
        SOURCE_IN_FILE,
        SOURCE_FAILED,
        SOURCE_UNREADABLE,
        SOURCE_DONE
    } state;
    ig_error error;
} source;

/* False if memory runs out. */
bool source_open(source *s, const path_entry *entry, char *const *excluded);
void source_close(source *s);

/* Reads a batch into `e->batch`, which any thread may then examine while another takes the next
 * step. A text is examined within the step. Closes the source once it is SOURCE_DONE. */
void source_step(source *s, examiner *e, outcome *out);

#endif
