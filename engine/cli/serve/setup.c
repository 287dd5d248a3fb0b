#include "setup.h"

#include "base/base.h"

#include <stdlib.h>

static void free_setup(setup *old) {
    for (size_t i = 0; i < MOST_THREADS; i++)
        ig_scanner_free(old->scanners[i]);
    tokens_free(&old->tokens);
    cli_guard_close(&old->guard);
    free(old);
}

static ig_status load_setup(const serve_options *options, setup **out, ig_error *error) {
    setup *fresh = calloc(1, sizeof *fresh);
    if (!fresh)
        return ig_fail(error, IG_ERR_NOMEM, "out of memory");
    ig_status status = cli_guard_open(&fresh->guard, &options->guard, CLI_AUDIT_STDERR, error);
    if (status == IG_OK)
        status = tokens_load(&fresh->tokens, options->tokens, error);
    fresh->needs_token = fresh->tokens.has_gateway;
    for (size_t i = 0; i < options->threads && status == IG_OK; i++)
        status = cli_guard_scanner(&fresh->guard, &fresh->scanners[i], error);
    if (status == IG_OK)
        *out = fresh;
    else
        free_setup(fresh);
    return status;
}

ig_status setup_open(setup_holder *holder, const serve_options *options, ig_error *error) {
    /* With the default kind of lock, steady traffic would keep a reload waiting for ever. */
    *holder = (setup_holder){.options = options,
                             .in_use = PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP,
                             .changing = PTHREAD_MUTEX_INITIALIZER};
    return load_setup(options, &holder->current, error);
}

void setup_close(setup_holder *holder) {
    free_setup(holder->current);
}

const setup *setup_hold(setup_holder *holder) {
    pthread_rwlock_rdlock(&holder->in_use);
    return holder->current;
}

void setup_release(setup_holder *holder) {
    pthread_rwlock_unlock(&holder->in_use);
}

static void replace_setup(setup_holder *holder, setup *fresh) {
    pthread_rwlock_wrlock(&holder->in_use);
    setup *old = holder->current;
    fresh->needs_token |= old->needs_token;
    holder->current = fresh;
    pthread_rwlock_unlock(&holder->in_use);
    free_setup(old);
}

ig_status setup_reload(setup_holder *holder, ig_error *error) {
    pthread_mutex_lock(&holder->changing);
    setup *fresh = NULL;
    ig_status status = load_setup(holder->options, &fresh, error);
    holder->is_stale = !fresh;
    if (fresh) {
        replace_setup(holder, fresh);
        cli_fail("reloaded");
        holder->reloads++;
    } else {
        cli_fail("not reloaded, the old settings stay in force: %s", error->message);
        holder->failed_reloads++;
    }
    pthread_mutex_unlock(&holder->changing);
    return status;
}
