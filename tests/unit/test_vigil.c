/* How long the MCP proxy stays awake, with a simulated clock and server. */
#include "mcp/vigil.h"

#include <criterion/criterion.h>
#include <stdint.h>
#include <time.h>

enum { SECOND = 1000000000, POLL_NS = 10000, QUICK_NS = 600000, CALLS = 5000 };

static uint64_t now = SECOND, reply_due;

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl*): the linker chooses these names. */
int __wrap_clock_gettime(clockid_t clock, struct timespec *time);
int __wrap_poll(struct pollfd *watched, nfds_t count, int timeout);

int __wrap_clock_gettime(clockid_t clock, struct timespec *time) {
    (void)clock;
    *time = (struct timespec){(time_t)(now / SECOND), (long)(now % SECOND)};
    return 0;
}

int __wrap_poll(struct pollfd *watched, nfds_t count, int timeout) {
    (void)watched, (void)count, (void)timeout;
    now += POLL_NS;
    return now >= reply_due;
}

/* NOLINTEND(bugprone-reserved-identifier,cert-dcl*) */

typedef struct tally {
    unsigned caught;
    double share_awake;
} tally;

static tally make_calls(mcp_vigil *vigil, uint64_t server_ns, uint64_t pause_ns) {
    uint64_t first = now, awake = 0;
    unsigned caught = 0;
    for (int i = 0; i < CALLS; i++) {
        uint64_t start = now;
        reply_due = start + server_ns;
        caught += mcp_vigil_poll(vigil, &(struct pollfd){.fd = -1}, 1) > 0;
        awake += now - start;
        now = reply_due + pause_ns;
    }
    return (tally){caught, (double)awake / (double)(now - first)};
}

Test(vigil, sparse_calls_are_all_awaited) {
    cr_expect_eq(make_calls(&(mcp_vigil){0}, QUICK_NS, SECOND / 100).caught, CALLS);
}

Test(vigil, constant_calls_get_a_tenth_of_the_time_even_after_a_long_pause) {
    mcp_vigil vigil = {0};
    make_calls(&vigil, QUICK_NS, SECOND);
    cr_expect_float_eq(make_calls(&vigil, QUICK_NS, 0).share_awake, 0.1, 0.01);
}

Test(vigil, a_slow_server_is_seldom_awaited) {
    cr_expect_lt(make_calls(&(mcp_vigil){0}, SECOND / 100, 0).share_awake, 0.005);
}
