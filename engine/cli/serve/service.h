/* The running service: what its threads share, and what each keeps to itself. */
#ifndef SERVE_SERVICE_H
#define SERVE_SERVICE_H

#include "deadlines.h"
#include "detections.h"
#include "metrics.h"
#include "setup.h"
#include "transcripts.h"

#include <sys/socket.h>

typedef struct service service;

/* One thread, which serves its share of the connections with one scanner. */
typedef struct worker {
    service *service;
    size_t index;
    struct MHD_Daemon *daemon;
    counters counters;
} worker;

struct service {
    serve_options options;
    setup_holder setup;
    worker *workers;
    deadlines deadlines;
    detections detections;
    transcripts transcripts;
    _Atomic size_t connections;
    _Atomic size_t buffered_bytes; /* Of the large bodies that are being received. */
    _Atomic bool is_draining;
};

/* Serves on `listener`, which it closes, until SIGTERM or SIGINT, and then finishes the requests
 * under way. `signals` is the descriptor from service_take_signals. */
ig_status service_run(service *self, int listener, int signals, ig_error *error);
/* Blocks the signals that steer the service, and returns a descriptor to read them from, or -1. */
int service_take_signals(void);

/* One of the counters, over all threads. */
uint64_t service_count(const service *self, size_t counter);

/* Starts the worker's thread, without connections. */
bool http_start(worker *self);
/* Hands over an accepted socket, or closes it. */
void http_add_connection(worker *self, int fd, const struct sockaddr *peer, socklen_t size);
void http_stop(worker *self);

#endif
