#include "child.h"

#include "base/base.h"
#include "cli.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

enum { EXIT_NOT_RUNNABLE = 126, EXIT_NOT_FOUND = 127, EXIT_BY_SIGNAL = 128 };
enum { PIPE_SIZE = 1 << 20 };

static int watch_signals(sigset_t *former_mask) {
    static const int WATCHED[] = {SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2};
    sigset_t set;
    sigemptyset(&set);
    for (size_t i = 0; i < IG_COUNT(WATCHED); i++)
        sigaddset(&set, WATCHED[i]);
    /* If the client left it ignored, the kernel would throw the exit status away. */
    (void)signal(SIGCHLD, SIG_DFL);
    sigprocmask(SIG_BLOCK, &set, former_mask);
    return signalfd(-1, &set, SFD_CLOEXEC);
}

static _Noreturn void become_server(char **command, int input, int output, const sigset_t *mask) {
    /* SIGKILL is the one signal that the proxy cannot pass on itself. */
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    (void)signal(SIGPIPE, SIG_DFL);
    (void)signal(SIGXFSZ, SIG_DFL);
    sigprocmask(SIG_SETMASK, mask, NULL);
    if (dup2(input, STDIN_FILENO) >= 0 && dup2(output, STDOUT_FILENO) >= 0)
        execvp(command[0], command);
    int cause = errno;
    cli_fail("cannot run %s: %s", command[0], strerror(cause));
    _exit(cause == ENOENT ? EXIT_NOT_FOUND : EXIT_NOT_RUNNABLE);
}

bool mcp_child_start(mcp_child *child, char **command) {
    sigset_t mask;
    int input[2];
    int output[2];
    *child = (mcp_child){.signals = watch_signals(&mask)};
    if (child->signals < 0 || pipe2(input, O_CLOEXEC) != 0 || pipe2(output, O_CLOEXEC) != 0 ||
        fcntl(input[1], F_SETFL, O_NONBLOCK) != 0 || fcntl(output[0], F_SETFL, O_NONBLOCK) != 0)
        return false;
    /* A large result then takes one write. Where the system refuses, it merely takes several. */
    (void)fcntl(output[0], F_SETPIPE_SZ, PIPE_SIZE);
    child->pid = fork();
    if (child->pid < 0)
        return false;
    if (child->pid == 0)
        become_server(command, input[0], output[1], &mask);
    close(input[0]);
    close(output[1]);
    child->input = input[1];
    child->output = output[0];
    return true;
}

void mcp_child_signal(mcp_child *child, int number) {
    child->is_signalled |= number != SIGUSR1 && number != SIGUSR2;
    if (!child->has_exited)
        kill(child->pid, number);
}

void mcp_child_take_signal(mcp_child *child) {
    struct signalfd_siginfo info;
    if (read(child->signals, &info, sizeof info) != sizeof info)
        return;
    int number = (int)info.ssi_signo;
    if (number == SIGCHLD)
        child->has_exited |= waitpid(child->pid, &child->status, WNOHANG) == child->pid;
    /* A key pressed at a terminal signals the whole group, the server included. */
    else if (info.ssi_code == SI_KERNEL && number != SIGHUP)
        child->is_signalled = true;
    else
        mcp_child_signal(child, number);
}

int mcp_child_exit_code(const mcp_child *child) {
    return WIFSIGNALED(child->status) ? EXIT_BY_SIGNAL + WTERMSIG(child->status)
                                      : WEXITSTATUS(child->status);
}

void mcp_child_describe_end(const mcp_child *child, ig_error *out) {
    if (WIFSIGNALED(child->status))
        ig_fail(out, IG_ERR_IO, "the server was killed by signal %d (%s)", WTERMSIG(child->status),
                strsignal(WTERMSIG(child->status)));
    else
        ig_fail(out, IG_ERR_IO, "the server exited with status %d", WEXITSTATUS(child->status));
}
