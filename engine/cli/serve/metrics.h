/* What each thread counts for /metrics. */
#ifndef SERVE_METRICS_H
#define SERVE_METRICS_H

#include "injguard.h"

typedef enum route_group {
    GROUP_CHECK,
    GROUP_LITELLM,
    GROUP_PORTKEY,
    GROUP_ENVOY,
    GROUP_DOCKER,
    GROUP_CONSOLE,
    GROUP_OTHER,
    GROUP_COUNT
} route_group;

const char *route_group_name(route_group group);

enum { DURATION_BUCKETS = 11 };

/* Where each kind of counter starts in the one array. */
enum {
    COUNT_REQUESTS = 0, /* For each group: 2xx, 4xx and 5xx. */
    COUNT_VERDICTS = COUNT_REQUESTS + 3 * GROUP_COUNT,
    COUNT_FINDINGS = COUNT_VERDICTS + IG_ACTION_ERROR + 1,
    COUNT_DURATIONS = COUNT_FINDINGS + IG_SEVERITY_CRITICAL + 1,
    COUNT_NANOSECONDS = COUNT_DURATIONS + DURATION_BUCKETS + 1,
    COUNT_BYPASSES,
    COUNT_WITHHELD,
    COUNT_BYTES,
    COUNTER_COUNT
};

/* Only its own thread writes to it. */
typedef struct counters {
    _Atomic uint64_t values[COUNTER_COUNT];
} counters;

void counters_add(counters *own, size_t counter, uint64_t amount);
void counters_add_verdict(counters *own, const ig_verdict *verdict);
void counters_add_request(counters *own, route_group group, unsigned status, size_t bytes,
                          uint64_t nanoseconds);

#endif
