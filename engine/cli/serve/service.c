/* The main thread: accepts connections, enforces deadlines and acts on signals. */
#include "service.h"

#include "base/base.h"
#include "base/clock.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/signalfd.h>
#include <unistd.h>

/* Milliseconds. A connection may idle for longer than HTTP clients keep one in their pool, so that
 * it is the client that closes it, and no request meets a closing socket. */
enum {
    SWEEP_EVERY = 250,
    BUSY_TICK = 10,
    IDLE_LIMIT = 120000,
    CROWDED_IDLE = 1000,
    LAST_CALL = 200
};

typedef struct acceptor {
    int listener;
    size_t accepted;
    bool is_full;
} acceptor;

int service_take_signals(void) {
    sigset_t set;
    sigemptyset(&set);
    sigaddset(&set, SIGHUP);
    sigaddset(&set, SIGINT);
    sigaddset(&set, SIGTERM);
    return sigprocmask(SIG_BLOCK, &set, NULL) == 0 ? signalfd(-1, &set, SFD_CLOEXEC) : -1;
}

/* Past the limit, new clients wait in the kernel's queue. */
static void accept_waiting(service *self, acceptor *door) {
    door->is_full = true;
    while (self->connections < self->options.max_connections) {
        struct sockaddr_storage peer;
        socklen_t size = sizeof peer;
        int fd =
            accept4(door->listener, (struct sockaddr *)&peer, &size, SOCK_NONBLOCK | SOCK_CLOEXEC);
        if (fd < 0) {
            door->is_full = errno != EAGAIN;
            return;
        }
        worker *next = &self->workers[door->accepted++ % self->options.threads];
        http_add_connection(next, fd, (struct sockaddr *)&peer, size);
    }
}

static void cut_off_late_clients(service *self, uint64_t silence_limit) {
    uint64_t timeout = self->options.timeout_seconds * 1000;
    const uint64_t limits[PHASE_COUNT] = {[PHASE_NEW] = IG_MIN(timeout, silence_limit),
                                          [PHASE_REQUEST] = timeout,
                                          [PHASE_SCAN] = UINT64_MAX,
                                          [PHASE_IDLE] = silence_limit};
    deadlines_enforce(&self->deadlines, limits);
}

/* False if the signal asks the service to stop. */
static bool obey_signal(service *self, int signals) {
    struct signalfd_siginfo received;
    if (read(signals, &received, sizeof received) != sizeof received)
        return true;
    ig_error error;
    if (received.ssi_signo == SIGHUP)
        (void)setup_reload(&self->setup, &error);
    return received.ssi_signo == SIGHUP;
}

static void serve_until_stopped(service *self, acceptor *door, int signals) {
    uint64_t swept = ig_milliseconds(CLOCK_MONOTONIC);
    for (;;) {
        struct pollfd watched[] = {{.fd = signals, .events = POLLIN},
                                   {.fd = door->listener, .events = POLLIN}};
        (void)poll(watched, door->is_full ? 1 : 2, door->is_full ? BUSY_TICK : SWEEP_EVERY);
        if (watched[1].revents || door->is_full)
            accept_waiting(self, door);
        if (watched[0].revents && !obey_signal(self, signals))
            return;
        if (ig_milliseconds(CLOCK_MONOTONIC) - swept >= SWEEP_EVERY) {
            swept = ig_milliseconds(CLOCK_MONOTONIC);
            cut_off_late_clients(self, door->is_full ? CROWDED_IDLE : IDLE_LIMIT);
        }
    }
}

/* Each reply now closes its connection. A request has one time-out to arrive and one to leave. */
static void drain(service *self) {
    cli_fail("stopping once the requests under way are answered");
    uint64_t end =
        ig_milliseconds(CLOCK_MONOTONIC) + 2 * self->options.timeout_seconds * 1000 + LAST_CALL;
    while (self->connections && ig_milliseconds(CLOCK_MONOTONIC) < end) {
        cut_off_late_clients(self, LAST_CALL);
        (void)poll(NULL, 0, BUSY_TICK);
    }
}

static bool start_workers(service *self) {
    self->workers = calloc(self->options.threads, sizeof *self->workers);
    for (size_t i = 0; self->workers && i < self->options.threads; i++) {
        self->workers[i].service = self;
        self->workers[i].index = i;
        if (!http_start(&self->workers[i]))
            return false;
    }
    return self->workers != NULL;
}

ig_status service_run(service *self, int listener, int signals, ig_error *error) {
    acceptor door = {.listener = listener};
    ig_status status = IG_OK;
    if (start_workers(self)) {
        serve_until_stopped(self, &door, signals);
        self->is_draining = true;
        accept_waiting(self, &door);
    } else {
        status = ig_fail(error, IG_ERR_IO, "cannot start %zu threads: %s", self->options.threads,
                         strerror(errno));
    }
    close(listener);
    if (status == IG_OK)
        drain(self);
    for (size_t i = 0; self->workers && i < self->options.threads; i++)
        http_stop(&self->workers[i]);
    free(self->workers);
    return status;
}
