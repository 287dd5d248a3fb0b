#include "deadlines.h"

#include "base/clock.h"

#include <sys/ioctl.h>
#include <sys/socket.h>

void deadline_enter(deadline *own, phase next) {
    atomic_store_explicit(&own->state, ig_milliseconds(CLOCK_MONOTONIC_COARSE) * PHASE_COUNT + next,
                          memory_order_relaxed);
}

void deadlines_add(deadlines *list, deadline *added, int fd) {
    added->fd = fd;
    deadline_enter(added, PHASE_NEW);
    pthread_mutex_lock(&list->lock);
    LIST_INSERT_HEAD(&list->all, added, link);
    pthread_mutex_unlock(&list->lock);
}

void deadlines_remove(deadlines *list, deadline *removed) {
    pthread_mutex_lock(&list->lock);
    LIST_REMOVE(removed, link);
    pthread_mutex_unlock(&list->lock);
}

/* A request may wait unread while its thread scans for another client. */
static bool waits_for_us(int fd, phase current) {
    int unread = 0;
    return current != PHASE_REQUEST && ioctl(fd, FIONREAD, &unread) == 0 && unread > 0;
}

void deadlines_enforce(deadlines *list, const uint64_t milliseconds[PHASE_COUNT]) {
    uint64_t now = ig_milliseconds(CLOCK_MONOTONIC_COARSE);
    pthread_mutex_lock(&list->lock);
    deadline *each = NULL;
    LIST_FOREACH(each, &list->all, link) {
        uint64_t state = atomic_load_explicit(&each->state, memory_order_relaxed);
        uint64_t began = state / PHASE_COUNT;
        phase current = (phase)(state % PHASE_COUNT);
        if (now > began && now - began > milliseconds[current] && !waits_for_us(each->fd, current))
            (void)shutdown(each->fd, SHUT_RDWR);
    }
    pthread_mutex_unlock(&list->lock);
}
