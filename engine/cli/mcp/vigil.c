#include "vigil.h"

#include "base/clock.h"

#include <sched.h>
#include <stdbool.h>

enum { VIGIL_NS = 1000000, MOST_MISSES = 7 };

/* Each miss doubles the rest, so a slow server or a busy machine soon sees one vigil in 64 waits.
 */
static void note_miss(mcp_vigil *vigil) {
    vigil->misses += vigil->misses < MOST_MISSES;
    vigil->rests = (1U << vigil->misses) / 2 - 1;
}

int mcp_vigil_poll(mcp_vigil *vigil, struct pollfd *watched, nfds_t count) {
    if (vigil->rests) {
        vigil->rests--;
        return 0;
    }
    uint64_t end = ig_nanoseconds(CLOCK_MONOTONIC) + VIGIL_NS;
    for (;;) {
        /* The server may be waiting for this very core. */
        sched_yield();
        int ready = poll(watched, count, 0);
        bool is_late = ig_nanoseconds(CLOCK_MONOTONIC) > end;
        if (is_late)
            note_miss(vigil);
        else if (ready && vigil->misses)
            vigil->misses--;
        if (ready || is_late)
            return ready;
    }
}
