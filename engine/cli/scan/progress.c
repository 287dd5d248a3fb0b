#include "progress.h"

#include "base/base.h"
#include "base/clock.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

enum { BAR_WIDTH = 24 };
static const double REDRAW_SECONDS = 0.1;
static const char ERASE_LINE[] = "\r\033[K";

struct progress {
    pthread_mutex_t lock;
    size_t done, total;
    double started, drawn;
    bool is_shown;
};

static double now(void) {
    return (double)ig_nanoseconds(CLOCK_MONOTONIC) / 1e9;
}

progress *progress_new(size_t total) {
    progress *bar = malloc(sizeof *bar);
    if (bar)
        *bar = (progress){.lock = PTHREAD_MUTEX_INITIALIZER, .total = total, .started = now()};
    return bar;
}

void progress_free(progress *bar) {
    progress_pause(bar);
    progress_resume(bar);
    free(bar);
}

static void draw(const progress *bar) {
    char gauge[BAR_WIDTH + sizeof "[] 100%  "] = "";
    if (bar->total) {
        char cells[BAR_WIDTH];
        size_t done = IG_MIN(bar->done, bar->total);
        memset(cells, '-', sizeof cells);
        memset(cells, '#', done * BAR_WIDTH / bar->total);
        (void)snprintf(gauge, sizeof gauge, "[%.*s] %3u%%  ", BAR_WIDTH, cells,
                       (unsigned char)(done * 100 / bar->total));
    }
    double megabytes = (double)bar->done / 1e6;
    (void)fprintf(stderr, "%s%s%.0f MB, %.0f MB/s", ERASE_LINE, gauge, megabytes,
                  megabytes / IG_MAX(bar->drawn - bar->started, 1e-3));
}

void progress_add(progress *bar, size_t bytes) {
    if (!bar)
        return;
    pthread_mutex_lock(&bar->lock);
    bar->done += bytes;
    double time = now();
    if (time - bar->drawn >= REDRAW_SECONDS) {
        bar->drawn = time;
        bar->is_shown = true;
        draw(bar);
    }
    pthread_mutex_unlock(&bar->lock);
}

void progress_pause(progress *bar) {
    if (!bar)
        return;
    pthread_mutex_lock(&bar->lock);
    if (bar->is_shown)
        (void)fputs(ERASE_LINE, stderr);
    bar->is_shown = false;
}

void progress_resume(progress *bar) {
    if (bar)
        pthread_mutex_unlock(&bar->lock);
}
