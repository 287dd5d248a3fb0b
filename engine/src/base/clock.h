/* Reads a clock, such as CLOCK_MONOTONIC. */
#ifndef IG_CLOCK_H
#define IG_CLOCK_H

#include <stdint.h>
#include <time.h>

static inline uint64_t ig_nanoseconds(clockid_t clock) {
    struct timespec now = {0};
    (void)clock_gettime(clock, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

static inline uint64_t ig_milliseconds(clockid_t clock) {
    return ig_nanoseconds(clock) / 1000000;
}

#endif
