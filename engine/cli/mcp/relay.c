#include "relay.h"

#include "base/base.h"
#include "base/clock.h"
#include "child.h"
#include "cli.h"
#include "outbox.h"
#include "vigil.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <unistd.h>

/* Once a peer is this far behind, the other one has to wait. */
enum { MOST_BACKLOG = 1 << 20 };
/* After a broken connection, the server has this long to exit, and as long again after SIGTERM. */
enum { GRACE_MS = 2000 };
/* The places in the poll set: each peer's input, each peer's output, and the signals. */
enum { READ = 0, WRITE = MCP_PEERS, SIGNALS = 2 * MCP_PEERS, WATCHED };

typedef struct relay {
    mcp_screen *screen;
    mcp_child server;
    cli_lines from[MCP_PEERS];
    mcp_outbox to[MCP_PEERS];
    mcp_vigil vigil;
    bool has_failed; /* A read failed, and that has been reported. */
    bool was_left;   /* The client stopped listening before it had finished. */
    int next_signal; /* For a server that is being stopped, at `deadline`. Else 0. */
    int64_t deadline;
} relay;

static int64_t now_ms(void) {
    return (int64_t)ig_milliseconds(CLOCK_MONOTONIC);
}

static void send_own_lines(relay *self) {
    for (mcp_peer peer = 0; peer < MCP_PEERS; peer++) {
        ig_buffer *lines = &self->screen->to[peer];
        if (lines->failed) {
            mcp_outbox_fail(&self->to[peer], ENOMEM);
            self->to[peer].has_dropped = true;
        }
        mcp_outbox_send(&self->to[peer], ig_buffer_text(lines));
        ig_buffer_clear(lines);
    }
}

static void pass_on(relay *self, mcp_peer from) {
    ig_text raw = self->from[from].raw;
    mcp_outbox *outbox = &self->to[mcp_other(from)];
    mcp_outbox_send(outbox, raw);
    /* Our own lines may follow the last one of the server's. */
    if (from == MCP_SERVER && raw.data[raw.size - 1] != '\n')
        mcp_outbox_send(outbox, ig_text_of("\n"));
}

static void screen_lines(relay *self, mcp_peer from) {
    ig_text line;
    cli_line_status status;
    while ((status = cli_lines_next(&self->from[from], &line)) == CLI_LINE ||
           status == CLI_LINE_TOO_LONG) {
        if (status == CLI_LINE_TOO_LONG)
            mcp_screen_long_line(self->screen, from);
        else if (mcp_screen_line(self->screen, from, line))
            pass_on(self, from);
        send_own_lines(self);
    }
}

static void receive(relay *self, mcp_peer from) {
    if (cli_lines_fill(&self->from[from])) {
        screen_lines(self, from);
        return;
    }
    cli_fail("cannot read from the %s: %s", mcp_peer_name(from), strerror(errno));
    self->has_failed = self->from[from].is_at_end = true;
}

static void close_server_input(relay *self) {
    mcp_outbox *outbox = &self->to[MCP_SERVER];
    if (outbox->fd >= 0)
        close(outbox->fd);
    outbox->fd = -1;
    outbox->held.size = outbox->sent = 0;
}

static bool is_broken(const relay *self) {
    bool is_needed =
        !self->from[MCP_CLIENT].is_at_end || mcp_requests_are_waiting(&self->screen->waiting);
    return self->to[MCP_CLIENT].failure || self->to[MCP_SERVER].failure ||
           (self->from[MCP_SERVER].is_at_end && is_needed);
}

/* Stops the server as MCP asks of a client: closes its input, then SIGTERM, then SIGKILL. */
static void stop_server_in_steps(relay *self) {
    if (!self->deadline && is_broken(self)) {
        self->was_left = self->to[MCP_CLIENT].failure && !self->from[MCP_CLIENT].is_at_end;
        close_server_input(self);
        self->next_signal = SIGTERM;
        self->deadline = now_ms() + GRACE_MS;
    } else if (self->next_signal && now_ms() >= self->deadline) {
        mcp_child_signal(&self->server, self->next_signal);
        self->next_signal = self->next_signal == SIGTERM ? SIGKILL : 0;
        self->deadline += GRACE_MS;
    }
}

/* A peer's own backlog counts too, because it grows by a refusal for each line refused. */
static bool may_read(const relay *self, mcp_peer from) {
    if (self->from[from].is_at_end || (from == MCP_CLIENT && self->deadline))
        return false;
    return mcp_outbox_backlog(&self->to[mcp_other(from)]) < MOST_BACKLOG &&
           mcp_outbox_backlog(&self->to[from]) < 2 * IG_MAX_EVENT_BYTES;
}

static void list_watched(const relay *self, struct pollfd *watched) {
    for (mcp_peer peer = 0; peer < MCP_PEERS; peer++) {
        bool has_backlog = mcp_outbox_backlog(&self->to[peer]) > 0;
        /* With no events asked for, poll still tells of a client that hangs up. */
        bool is_watched = has_backlog || (peer == MCP_CLIENT && !self->to[peer].failure);
        watched[READ + peer] =
            (struct pollfd){may_read(self, peer) ? self->from[peer].fd : -1, POLLIN, 0};
        watched[WRITE + peer] =
            (struct pollfd){is_watched ? self->to[peer].fd : -1, has_backlog ? POLLOUT : 0, 0};
    }
    watched[SIGNALS] = (struct pollfd){self->server.signals, POLLIN, 0};
}

static void deliver(relay *self, mcp_peer peer, short events) {
    if (events & POLLOUT)
        mcp_outbox_flush(&self->to[peer]);
    else if (events)
        mcp_outbox_fail(&self->to[peer], EPIPE);
}

/* Waits once, and does what became possible. False if there was nothing to wait for in time. */
static bool take_turn(relay *self, int timeout_ms) {
    struct pollfd watched[WATCHED];
    list_watched(self, watched);
    bool awaits_reply = timeout_ms < 0 && mcp_requests_are_waiting(&self->screen->waiting);
    int ready = awaits_reply ? mcp_vigil_poll(&self->vigil, watched, WATCHED) : 0;
    if (!ready)
        ready = poll(watched, WATCHED, timeout_ms);
    if (ready < 0 && errno != EINTR)
        mcp_outbox_fail(&self->to[MCP_CLIENT], errno);
    for (mcp_peer peer = 0; peer < MCP_PEERS; peer++) {
        deliver(self, peer, watched[WRITE + peer].revents);
        if (watched[READ + peer].revents)
            receive(self, peer);
    }
    if (watched[SIGNALS].revents)
        mcp_child_take_signal(&self->server);
    return ready > 0;
}

static void relay_until_exit(relay *self) {
    while (!self->server.has_exited) {
        take_turn(self, self->next_signal ? (int)IG_MAX(self->deadline - now_ms(), 0) : -1);
        stop_server_in_steps(self);
        if (self->from[MCP_CLIENT].is_at_end && !mcp_outbox_backlog(&self->to[MCP_SERVER]))
            close_server_input(self);
    }
}

/* Delivers what the server left in its pipe. A process that it started may hold that open, so an
 * empty pipe ends this too. After a signal, it does not wait long for the client either. */
static void drain(relay *self) {
    int64_t limit = INT64_MAX;
    for (bool is_busy = true; is_busy && now_ms() < limit;) {
        if (self->server.is_signalled)
            limit = IG_MIN(limit, now_ms() + GRACE_MS);
        int patience = self->server.is_signalled ? GRACE_MS : -1;
        is_busy = take_turn(self, mcp_outbox_backlog(&self->to[MCP_CLIENT]) ? patience : 0);
    }
}

static bool was_stopped(const relay *self) {
    return self->deadline && self->next_signal != SIGTERM;
}

/* Where we had to stop the server, the cause is its pipe and not our signal. */
static void describe_end(const relay *self, ig_error *out) {
    int failure = self->to[MCP_SERVER].failure;
    if (failure && (failure != EPIPE || was_stopped(self)))
        ig_fail(out, IG_ERR_IO, "the server takes no more input (%s)", strerror(failure));
    else if (was_stopped(self))
        ig_fail(out, IG_ERR_IO, "the server closed its output, and had to be stopped");
    else
        mcp_child_describe_end(&self->server, out);
}

static int finish(relay *self) {
    self->from[MCP_CLIENT].is_at_end = true;
    close_server_input(self);
    drain(self);
    ig_error end;
    describe_end(self, &end);
    bool was_awaited = mcp_requests_are_waiting(&self->screen->waiting);
    mcp_screen_give_up(self->screen, end.message);
    send_own_lines(self);
    drain(self);

    const mcp_outbox *client = &self->to[MCP_CLIENT];
    int code = mcp_child_exit_code(&self->server);
    if (mcp_outbox_backlog(client))
        return cli_fail("cannot write to the client: it has stopped reading");
    if (client->has_dropped || self->was_left)
        return cli_fail("%s: %s",
                        client->failure == EPIPE ? "the client hung up" : "cannot write the output",
                        strerror(client->failure));
    bool is_expected = self->server.is_signalled && !was_stopped(self);
    if (was_awaited || (code && !is_expected))
        cli_fail("%s%s", end.message, was_awaited ? ", and left requests unanswered" : "");
    return code == 0 && self->has_failed ? CLI_EXIT_ERROR : code;
}

int mcp_relay(mcp_screen *screen, char **command) {
    relay self = {.screen = screen};
    int flags = fcntl(STDOUT_FILENO, F_GETFL);
    if (flags < 0 || fcntl(STDIN_FILENO, F_GETFL) < 0)
        return cli_fail("standard input and output must be open: the client talks through them");
    if (!mcp_child_start(&self.server, command))
        return cli_fail("cannot start %s: %s", command[0], strerror(errno));
    self.from[MCP_CLIENT] = (cli_lines){.fd = STDIN_FILENO, .limit = IG_MAX_EVENT_BYTES};
    self.from[MCP_SERVER] = (cli_lines){.fd = self.server.output, .limit = IG_MAX_EVENT_BYTES};
    self.to[MCP_CLIENT].fd = STDOUT_FILENO;
    self.to[MCP_SERVER].fd = self.server.input;

    /* A terminal's flags are shared with the shell, and with the server's stderr. */
    if (!isatty(STDOUT_FILENO))
        fcntl(STDOUT_FILENO, F_SETFL, flags | O_NONBLOCK);
    relay_until_exit(&self);
    int code = finish(&self);
    fcntl(STDOUT_FILENO, F_SETFL, flags);

    for (mcp_peer peer = 0; peer < MCP_PEERS; peer++) {
        cli_lines_free(&self.from[peer]);
        ig_buffer_free(&self.to[peer].held);
    }
    close(self.server.output);
    close(self.server.signals);
    return code;
}
