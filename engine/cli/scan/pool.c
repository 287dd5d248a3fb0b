/* Every thread does every job: it reads a batch from the first path that no other is reading,
 * examines it, and enters whichever outcomes are next in order. So a batch stays in one core's
 * cache, and no thread exists only to wait. */
#include "pool.h"

#include "base/base.h"
#include "source.h"

#include <pthread.h>
#include <stdlib.h>

/* Threads stop running ahead of the output when its backlog takes this much memory. */
enum { MAX_BACKLOG = 32 << 20, KEPT_BATCH_CAPACITY = 8 << 20 };
/* Outcomes are used again, since freeing what another thread allocated takes that thread's lock. */
enum { MAX_SPARES = 64, MAX_SPARE_WEIGHT = 256 << 10 };

typedef struct job {
    struct job *next;      /* In the order of the output. */
    struct job *next_open; /* The same, among those with more to read. */
    bool is_open, is_being_read;
    outcome *first, *last;
    source source;
} job;

typedef struct pool {
    pthread_mutex_t lock;
    pthread_cond_t changed;
    const scan_setup *setup;
    paths *list;
    ledger *book;
    job *first, *last, *open;
    size_t backlog;
    outcome *spares[MAX_SPARES];
    size_t spare_count;
    bool is_listed, is_entering, is_stopped, is_out_of_memory;
} pool;

typedef struct worker {
    pool *pool;
    pthread_t thread;
    examiner examiner;
} worker;

static size_t weight_of(const outcome *out) {
    return sizeof(job) + sizeof *out + out->file.capacity + out->notes.capacity +
           out->texts.capacity;
}

static void run_out_of_memory(pool *p) {
    p->is_stopped = p->is_out_of_memory = true;
    pthread_cond_broadcast(&p->changed);
}

static job *open_next_path(pool *p, job **open_end) {
    path_entry entry;
    if (!paths_next(p->list, &entry)) {
        p->is_listed = true;
        return NULL;
    }
    job *opened = calloc(1, sizeof *opened);
    if (!opened || !source_open(&opened->source, &entry, p->list->excluded)) {
        free(opened);
        run_out_of_memory(p);
        return NULL;
    }
    opened->is_open = true;
    *(p->first ? &p->last->next : &p->first) = opened;
    p->last = *open_end = opened;
    return opened;
}

static job *find_job(pool *p) {
    bool has_room = p->backlog < MAX_BACKLOG;
    job **link = &p->open;
    for (; *link; link = &(*link)->next_open) {
        bool holds_up_output = *link == p->first && !(*link)->first;
        if (!(*link)->is_being_read && (has_room || holds_up_output))
            return *link;
    }
    return has_room && !p->is_listed ? open_next_path(p, link) : NULL;
}

/* NULL once there is nothing left to read. */
static job *wait_for_job(pool *p) {
    while (!p->is_stopped) {
        job *found = find_job(p);
        if (found || p->is_stopped || (p->is_listed && !p->open))
            return found;
        pthread_cond_wait(&p->changed, &p->lock);
    }
    return NULL;
}

static void finish_reading(pool *p, job *read) {
    read->is_being_read = false;
    read->is_open = read->source.state != SOURCE_DONE;
    for (job **link = &p->open; !read->is_open && *link; link = &(*link)->next_open) {
        if (*link == read) {
            *link = read->next_open;
            break;
        }
    }
    pthread_cond_broadcast(&p->changed);
}

static void destroy_outcome(outcome *out) {
    outcome_free(out);
    free(out);
}

static void drop_outcome(pool *p, job *owner) {
    outcome *out = owner->first;
    owner->first = out->next;
    if (p->spare_count < MAX_SPARES && weight_of(out) <= MAX_SPARE_WEIGHT)
        p->spares[p->spare_count++] = out;
    else
        destroy_outcome(out);
}

static void drop_first_job(pool *p) {
    job *done = p->first;
    p->first = done->next;
    while (done->first)
        drop_outcome(p, done);
    source_close(&done->source);
    free(done);
}

static void enter_what_is_ready(pool *p, examiner *e) {
    if (p->is_entering)
        return;
    p->is_entering = true;
    while (!p->is_stopped && p->first && p->first->first && p->first->first->is_ready) {
        const outcome *out = p->first->first;
        pthread_mutex_unlock(&p->lock);
        bool can_go_on = ledger_enter(p->book, out, e);
        pthread_mutex_lock(&p->lock);
        p->is_stopped |= !can_go_on;
        p->backlog -= weight_of(out);
        drop_outcome(p, p->first);
        if (!p->first->first && !p->first->is_open)
            drop_first_job(p);
        pthread_cond_broadcast(&p->changed);
    }
    p->is_entering = false;
}

/* Is called and returns with the lock held. */
static void do_step(pool *p, job *taken, examiner *e) {
    outcome *out = p->spare_count ? p->spares[--p->spare_count] : calloc(1, sizeof *out);
    if (!out) {
        run_out_of_memory(p);
        return;
    }
    outcome_clear(out);
    *(taken->first ? &taken->last->next : &taken->first) = out;
    taken->last = out;
    taken->is_being_read = true;
    pthread_mutex_unlock(&p->lock);
    source_step(&taken->source, e, out);

    pthread_mutex_lock(&p->lock);
    finish_reading(p, taken);
    pthread_mutex_unlock(&p->lock);
    examine_batch(e, out);
    if (e->batch.text.capacity > KEPT_BATCH_CAPACITY)
        split_batch_free(&e->batch);

    pthread_mutex_lock(&p->lock);
    out->is_ready = true;
    p->backlog += weight_of(out);
    enter_what_is_ready(p, e);
}

static void *work(void *user) {
    worker *self = user;
    pool *p = self->pool;
    pthread_mutex_lock(&p->lock);
    for (job *taken = NULL; (taken = wait_for_job(p));)
        do_step(p, taken, &self->examiner);
    pthread_mutex_unlock(&p->lock);
    return NULL;
}

/* If the system grants fewer threads than were asked for, the others do their share. */
static void run_workers(worker *workers, size_t count) {
    size_t started = 1;
    while (started < count &&
           pthread_create(&workers[started].thread, NULL, work, &workers[started]) == 0)
        started++;
    work(&workers[0]);
    while (--started)
        pthread_join(workers[started].thread, NULL);
}

void pool_run(const scan_setup *setup, paths *list, ledger *book, size_t threads) {
    pool p = {.lock = PTHREAD_ADAPTIVE_MUTEX_INITIALIZER_NP,
              .changed = PTHREAD_COND_INITIALIZER,
              .setup = setup,
              .list = list,
              .book = book};
    ig_error error = {"out of memory; the scan was stopped"};
    worker *workers = calloc(threads, sizeof *workers);
    ig_status status = workers ? IG_OK : IG_ERR_NOMEM;
    for (size_t i = 0; i < threads && status == IG_OK; i++) {
        workers[i].pool = &p;
        workers[i].examiner.setup = setup;
        status = ig_scanner_new(setup->db, &workers[i].examiner.scanner, &error);
    }
    if (status == IG_OK)
        run_workers(workers, threads);
    if (status != IG_OK || p.is_out_of_memory)
        ledger_add_problem(book, NULL, 0, ig_text_of(error.message));
    while (p.first)
        drop_first_job(&p);
    while (p.spare_count)
        destroy_outcome(p.spares[--p.spare_count]);
    for (size_t i = 0; workers && i < threads; i++) {
        ig_scanner_free(workers[i].examiner.scanner);
        split_batch_free(&workers[i].examiner.batch);
    }
    free(workers);
}
