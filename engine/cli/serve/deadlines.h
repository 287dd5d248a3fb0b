/* Cuts off slow clients. libmicrohttpd's own time-out starts again with every byte, so a client
 * that drips would keep its connection for ever. */
#ifndef SERVE_DEADLINES_H
#define SERVE_DEADLINES_H

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/queue.h>

typedef enum phase {
    PHASE_NEW,     /* Connected, and yet to send a request line. */
    PHASE_REQUEST, /* Sending a request, or taking the reply. */
    PHASE_SCAN,    /* Waiting for us, which is never the client's fault. */
    PHASE_IDLE,    /* Kept alive between requests. */
    PHASE_COUNT
} phase;

typedef struct deadline {
    LIST_ENTRY(deadline) link;
    int fd;
    _Atomic uint64_t state; /* When its phase began, times PHASE_COUNT, plus the phase. */
} deadline;

typedef struct deadlines {
    pthread_mutex_t lock;
    LIST_HEAD(, deadline) all;
} deadlines;

void deadlines_add(deadlines *list, deadline *added, int fd);
/* Call it before the socket is closed, and its number used again. */
void deadlines_remove(deadlines *list, deadline *removed);
void deadline_enter(deadline *own, phase next);
/* Shuts down each socket that has been in its phase for longer than that phase's limit. */
void deadlines_enforce(deadlines *list, const uint64_t milliseconds[PHASE_COUNT]);

#endif
