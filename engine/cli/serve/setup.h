/* All that a reload replaces: rules, policy, tokens, the audit log and the threads' scanners. */
#ifndef SERVE_SETUP_H
#define SERVE_SETUP_H

#include "cli.h"
#include "tokens.h"

#include <pthread.h>

enum { MOST_THREADS = 256 };

typedef struct serve_options {
    cli_options guard;
    const char *listen;
    const char *tokens;
    size_t threads;
    size_t max_body;
    size_t max_connections;
    size_t timeout_seconds;
} serve_options;

typedef struct setup {
    cli_guard guard;
    token_set tokens;
    bool needs_token; /* Once true it stays so: revoking the last token must not open the door. */
    ig_scanner *scanners[MOST_THREADS];
} setup;

typedef struct setup_holder {
    const serve_options *options;
    setup *current;
    pthread_rwlock_t in_use;
    pthread_mutex_t changing; /* Keeps reloads in the order in which they read the files. */
    _Atomic uint64_t reloads, failed_reloads;
    _Atomic bool is_stale; /* The latest reload failed. */
} setup_holder;

ig_status setup_open(setup_holder *holder, const serve_options *options, ig_error *error);
void setup_close(setup_holder *holder);

/* The setup stays as it is until it is released. */
const setup *setup_hold(setup_holder *holder);
void setup_release(setup_holder *holder);

/* Reads every file again, and keeps the old setup if any is bad. Says which on stderr. The calling
 * thread must not be holding the setup. */
ig_status setup_reload(setup_holder *holder, ig_error *error);

#endif
