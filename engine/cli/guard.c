/* Opens what the shared options name: the rules, the policy and the audit log. */
#include "cli.h"

#include "base/base.h"

#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

const char *cli_config_path(const cli_options *options) {
    if (options->config)
        return options->config;
    const char *path = getenv("INJGUARD_CONFIG");
    return path && *path ? path : NULL;
}

static ig_status open_audit_log(cli_guard *guard, const char *path, ig_error *error) {
    if (strcmp(path, "-") == 0) {
        guard->audit_fd = STDERR_FILENO;
        return IG_OK;
    }
    /* Private, since its lines quote scanned text. */
    guard->audit_fd = open(path, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0600);
    if (guard->audit_fd < 0)
        return ig_fail(error, IG_ERR_IO, "cannot open the audit log %s: %s", path, strerror(errno));
    return IG_OK;
}

ig_status cli_guard_open(cli_guard *guard, const cli_options *options, cli_audit audit,
                         ig_error *error) {
    *guard = (cli_guard){.audit_fd = audit == CLI_AUDIT_STDERR ? STDERR_FILENO : -1};
    const char *config = cli_config_path(options);
    ig_status status = ig_db_open(options->rules_db, &guard->db, error);
    if (status == IG_OK && config)
        status = ig_policy_open(guard->db, config, &guard->policy, error);
    if (status == IG_OK && options->audit_log)
        status = open_audit_log(guard, options->audit_log, error);
    if (status != IG_OK) {
        cli_guard_close(guard);
        return status;
    }
    guard->context = (ig_context){.policy = guard->policy, .agent = ig_text_of(options->agent)};
    return IG_OK;
}

/* One write to a file opened for appending keeps the lines of threads and processes apart. */
static void write_audit_line(void *user, const char *line, size_t size) {
    cli_guard *guard = user;
    if (cli_write(guard->audit_fd, (ig_text){line, size}))
        return;
    if (!atomic_exchange(&guard->audit_failed, true))
        cli_fail("cannot write to the audit log: %s", strerror(errno));
    /* A detection is better logged in the wrong place than lost. */
    if (guard->audit_fd != STDERR_FILENO)
        cli_write(STDERR_FILENO, (ig_text){line, size});
}

ig_status cli_guard_scanner(cli_guard *guard, ig_scanner **out, ig_error *error) {
    ig_status status = ig_scanner_new(guard->db, out, error);
    if (status == IG_OK && guard->audit_fd >= 0)
        ig_scanner_set_audit(*out, write_audit_line, guard);
    return status;
}

void cli_guard_close(cli_guard *guard) {
    ig_policy_free(guard->policy);
    ig_db_free(guard->db);
    if (guard->audit_fd > STDERR_FILENO)
        close(guard->audit_fd);
    *guard = (cli_guard){.audit_fd = -1};
}
