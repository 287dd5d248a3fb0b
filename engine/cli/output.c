/* Writes output and diagnostics, and notices when that fails. */
#include "cli.h"

#include "base/base.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

enum { LONGEST_MESSAGE = 8192 };

bool cli_may_retry(int fd, short event) {
    if (errno == EAGAIN && poll(&(struct pollfd){.fd = fd, .events = event}, 1, -1) >= 0)
        return true;
    return errno == EINTR;
}

bool cli_write(int fd, ig_text text) {
    for (size_t done = 0; done < text.size;) {
        ssize_t count = write(fd, text.data + done, text.size - done);
        if (count >= 0)
            done += (size_t)count;
        else if (!cli_may_retry(fd, POLLOUT))
            return false;
    }
    return true;
}

int cli_fail(const char *format, ...) {
    char message[LONGEST_MESSAGE];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);

    ig_buffer line = {0};
    ig_buffer_add_string(&line, "injguard: ");
    cli_add_safe(&line, ig_text_of(message));
    ig_buffer_add_string(&line, "\n");
    cli_write(STDERR_FILENO,
              line.failed ? ig_text_of("injguard: out of memory\n") : ig_buffer_text(&line));
    ig_buffer_free(&line);
    return CLI_EXIT_ERROR;
}

static int fail_to_write(void) {
    return cli_fail("cannot write the output: %s", strerror(errno));
}

bool cli_flush(ig_buffer *out) {
    bool written = !out->failed && cli_write(STDOUT_FILENO, ig_buffer_text(out));
    if (out->failed)
        cli_fail("out of memory");
    else if (!written)
        fail_to_write();
    ig_buffer_clear(out);
    return written;
}

int cli_run(cli_command_fn *command, int argc, char **argv) {
    (void)signal(SIGPIPE, SIG_IGN);
    (void)signal(SIGXFSZ, SIG_IGN);
    int status = command(argc, argv);
    if ((fflush(stdout) != 0 || ferror(stdout)) && status != CLI_EXIT_ERROR)
        return fail_to_write();
    return status;
}
