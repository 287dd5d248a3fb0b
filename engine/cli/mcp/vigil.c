#include "vigil.h"

#include "base/base.h"
#include "base/clock.h"

#include <sched.h>
#include <stdbool.h>

enum { VIGIL_NS = 1000000, MOST_MISSES = 7 };
/* Polling gets one part in SHARE of the time, and may run ahead by its share of one window. */
enum { SHARE = 10, WINDOW_NS = 100000000 };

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
    uint64_t start = ig_nanoseconds(CLOCK_MONOTONIC);
    if (vigil->paid_at > start + WINDOW_NS)
        return 0;
    for (;;) {
        /* The server may be waiting for this very core. */
        sched_yield();
        int ready = poll(watched, count, 0);
        uint64_t spent = ig_nanoseconds(CLOCK_MONOTONIC) - start;
        bool is_late = spent > VIGIL_NS;
        if (is_late)
            note_miss(vigil);
        else if (ready && vigil->misses)
            vigil->misses--;
        if (ready || is_late) {
            /* Any time past the limit was spent off the core. */
            vigil->paid_at =
                IG_MAX(vigil->paid_at, start) + SHARE * IG_MIN(spent, (uint64_t)VIGIL_NS);
            return ready;
        }
    }
}
