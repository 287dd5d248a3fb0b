/* The settings that make a host run the hook. */
#include "hosts.h"

#include "base/base.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

static const char SAFE_IN_SHELL[] =
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-./+:@";

static void add_shell_word(ig_buffer *out, const char *word) {
    if (*word && !word[strspn(word, SAFE_IN_SHELL)]) {
        ig_buffer_add_string(out, word);
        return;
    }
    ig_buffer_add_string(out, "'");
    for (; *word; word++) {
        if (*word == '\'')
            ig_buffer_add_string(out, "'\\''");
        else
            ig_buffer_add(out, word, 1);
    }
    ig_buffer_add_string(out, "'");
}

/* The host runs the hook in each project's folder, where a relative path would name another file.
 */
static void add_path_option(ig_buffer *out, const char *option, const char *path,
                            const char *folder) {
    if (!path)
        return;
    ig_buffer_printf(out, " %s ", option);
    if (*path != '/' && strcmp(path, "-") != 0) {
        add_shell_word(out, folder);
        ig_buffer_add_string(out, "/");
    }
    add_shell_word(out, path);
}

/* Most hosts run the tool if they cannot find the hook, so the command does not rely on PATH. */
static bool add_command(ig_buffer *out, const char *host, const cli_options *options) {
    char program[PATH_MAX];
    char folder[PATH_MAX];
    if (!realpath("/proc/self/exe", program) || !getcwd(folder, sizeof folder))
        return false;
    add_shell_word(out, program);
    ig_buffer_printf(out, " hook %s", host);
    add_path_option(out, "--config", cli_config_path(options), folder);
    add_path_option(out, "--rules-db", options->rules_db, folder);
    add_path_option(out, "--audit-log", options->audit_log, folder);
    if (options->agent) {
        ig_buffer_add_string(out, " --agent ");
        add_shell_word(out, options->agent);
    }
    return !out->failed;
}

static void add_settings(ig_buffer *out, const hook_host *host, ig_text command) {
    ig_buffer_printf(out, "%s  \"hooks\": {", host->settings_start);
    for (const hook_event *event = host->events; event->name; event++) {
        if (event->is_optional)
            continue;
        ig_buffer_printf(out, "%s\n    \"%s\": %s\"command\": ", event == host->events ? "" : ",",
                         event->name, host->before_command);
        ig_json_add_string(out, command);
        ig_buffer_add_string(out, host->after_command);
    }
    ig_buffer_add_string(out, "\n  }\n}\n");
}

int hook_print_settings(const hook_host *host, const char *name, const cli_options *options) {
    ig_buffer command = {0};
    ig_buffer out = {0};
    int status = CLI_EXIT_CLEAN;
    if (add_command(&command, name, options))
        add_settings(&out, host, ig_buffer_text(&command));
    else
        status = cli_fail("cannot work out the hook's command: %s", strerror(errno));
    if (!cli_flush(&out))
        status = CLI_EXIT_ERROR;
    ig_buffer_free(&command);
    ig_buffer_free(&out);
    return status;
}
