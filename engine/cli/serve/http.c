/* Between libmicrohttpd and the routes: collects a body within the limits, and sends the reply. */
#include "exchange.h"

#include "base/clock.h"

#include <stdlib.h>

/* A connection keeps buffers up to this size, and holds them outside the shared budget. */
enum { SMALL_BODY = 64 << 10 };
/* All large bodies together may hold as much as this many of the largest. */
enum { LARGEST_BODIES_AT_ONCE = 16 };
/* A refused body is still read, since a client that is cut off while sending never sees the
 * refusal, and a gateway may then let the request through. Not past this size, though. */
enum { LARGEST_BODY_TO_SKIP = 256 << 20 };
/* The library clears this much after every request, so it is half its default. */
enum { HEADER_ROOM = 16 << 10 };

static const char CONSOLE_POLICY[] =
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

typedef enum body_fate { BODY_KEPT, BODY_UNWANTED, BODY_TOO_LARGE, BODY_NO_ROOM } body_fate;

typedef struct connection {
    deadline deadline;
    const route *route; /* NULL until the headers are in. */
    body_fate fate;
    ig_buffer body, reply;
    size_t charged; /* Its part of the shared budget. */
} connection;

static void recycle(ig_buffer *buffer) {
    if (buffer->capacity > SMALL_BODY)
        ig_buffer_free(buffer);
    ig_buffer_clear(buffer);
}

static void drop_body(service *shared, connection *own) {
    if (own->charged)
        shared->buffered_bytes -= own->charged;
    own->charged = 0;
    recycle(&own->body);
}

static body_fate keep(service *shared, connection *own, ig_text piece) {
    size_t size = own->body.size + piece.size;
    if (size > shared->options.max_body)
        return BODY_TOO_LARGE;
    if (size > SMALL_BODY) {
        size_t added = size - own->charged;
        size_t total = atomic_fetch_add(&shared->buffered_bytes, added) + added;
        own->charged = size;
        if (total > shared->options.max_body * LARGEST_BODIES_AT_ONCE)
            return BODY_NO_ROOM;
    }
    ig_buffer_add(&own->body, piece.data, piece.size);
    return own->body.failed ? BODY_NO_ROOM : BODY_KEPT;
}

/* The caller releases the setup. */
static exchange open_exchange(worker *self, struct MHD_Connection *http, connection *own) {
    const setup *held = setup_hold(&self->service->setup);
    ig_buffer_clear(&own->reply);
    return (exchange){.worker = self,
                      .http = http,
                      .route = own->route,
                      .setup = held,
                      .scanner = held->scanners[self->index],
                      .context = {.policy = held->guard.policy, .agent_is_fixed = true},
                      .body = ig_buffer_text(&own->body),
                      .status = MHD_HTTP_OK,
                      .content_type = "application/json",
                      .reply = &own->reply};
}

static void write_reply(exchange *ex, const char *method, body_fate fate) {
    if (!route_takes(ex->route, method)) {
        exchange_refuse(ex, MHD_HTTP_METHOD_NOT_ALLOWED,
                        "This injguard route takes another method.");
        return;
    }
    if (!exchange_admit(ex))
        return;
    if (fate == BODY_TOO_LARGE)
        ex->body = (ig_text){0};
    if (fate == BODY_KEPT || fate == BODY_TOO_LARGE || ex->route->access == ACCESS_OPEN)
        ex->route->answer(ex);
    else
        exchange_refuse(ex, MHD_HTTP_SERVICE_UNAVAILABLE, "injguard is overloaded. Try again.");
    if (ex->reply->failed)
        exchange_refuse(ex, MHD_HTTP_INTERNAL_SERVER_ERROR, "injguard is out of memory.");
}

static bool add_headers(struct MHD_Response *response, const exchange *ex) {
    const struct {
        bool applies;
        const char *name, *value;
    } headers[] = {
        {ex->reply->size > 0, "Content-Type", ex->content_type},
        {ex->status == MHD_HTTP_UNAUTHORIZED, "WWW-Authenticate", "Bearer"},
        {ex->status == MHD_HTTP_METHOD_NOT_ALLOWED, "Allow", ex->route->method},
        {ex->status == MHD_HTTP_SERVICE_UNAVAILABLE, "Retry-After", "1"},
        {ex->worker->service->is_draining, "Connection", "close"},
        {ex->route->group == GROUP_CONSOLE, "Content-Security-Policy", CONSOLE_POLICY},
        {ex->route->group == GROUP_CONSOLE, "X-Content-Type-Options", "nosniff"},
        {ex->route->group == GROUP_CONSOLE, "Cache-Control", "no-store"},
    };
    for (size_t i = 0; i < IG_COUNT(headers); i++)
        if (headers[i].applies &&
            MHD_add_response_header(response, headers[i].name, headers[i].value) != MHD_YES)
            return false;
    return true;
}

/* Without a whole reply the connection is dropped, since a host may take an empty one for a pass.
 */
static enum MHD_Result send_reply(const exchange *ex) {
    if (ex->reply->failed)
        return MHD_NO;
    struct MHD_Response *response =
        MHD_create_response_from_buffer(ex->reply->size, ex->reply->data, MHD_RESPMEM_PERSISTENT);
    if (!response)
        return MHD_NO;
    enum MHD_Result result =
        add_headers(response, ex) ? MHD_queue_response(ex->http, ex->status, response) : MHD_NO;
    MHD_destroy_response(response);
    return result;
}

static enum MHD_Result answer(worker *self, struct MHD_Connection *http, connection *own,
                              const char *method) {
    uint64_t began = ig_nanoseconds(CLOCK_MONOTONIC);
    deadline_enter(&own->deadline, PHASE_SCAN);
    exchange ex = open_exchange(self, http, own);
    write_reply(&ex, method, own->fate);
    setup_release(&self->service->setup);
    counters_add_request(&self->counters, own->route->group, ex.status, own->body.size,
                         ig_nanoseconds(CLOCK_MONOTONIC) - began);
    drop_body(self->service, own);
    deadline_enter(&own->deadline, PHASE_REQUEST);
    return send_reply(&ex);
}

/* Decides from the headers what becomes of the body. True if the reply should not wait for it. */
static bool judge_headers(worker *self, struct MHD_Connection *http, connection *own) {
    const char *length = MHD_lookup_connection_value(http, MHD_HEADER_KIND, "Content-Length");
    unsigned long long size = length ? strtoull(length, NULL, 10) : 0;
    own->fate = size > self->service->options.max_body ? BODY_TOO_LARGE : BODY_KEPT;
    if (own->fate == BODY_KEPT)
        return false;
    return size > LARGEST_BODY_TO_SKIP ||
           MHD_lookup_connection_value(http, MHD_HEADER_KIND, "Expect");
}

/* A caller without a token must not use up the budget of those who have one. */
static bool is_admitted(worker *self, struct MHD_Connection *http, connection *own) {
    exchange ex = open_exchange(self, http, own);
    bool admitted = own->route->access != ACCESS_OPEN && exchange_admit(&ex);
    setup_release(&self->service->setup);
    return admitted;
}

static void receive(worker *self, struct MHD_Connection *http, connection *own, ig_text piece) {
    if (own->fate != BODY_KEPT)
        return;
    bool becomes_large = !own->charged && own->body.size + piece.size > SMALL_BODY;
    own->fate = becomes_large && !is_admitted(self, http, own) ? BODY_UNWANTED
                                                               : keep(self->service, own, piece);
    if (own->fate != BODY_KEPT)
        drop_body(self->service, own);
}

/* Called once for the headers, once for each piece of the body, and once at its end. */
static enum MHD_Result on_request(void *user, struct MHD_Connection *http, const char *path,
                                  const char *method, const char *version, const char *piece,
                                  size_t *piece_size, void **state) {
    (void)version;
    connection *own = *state;
    if (!own)
        return MHD_NO;
    if (!own->route) {
        own->route = route_find(path);
        return judge_headers(user, http, own) ? answer(user, http, own, method) : MHD_YES;
    }
    if (!*piece_size)
        return answer(user, http, own, method);
    receive(user, http, own, (ig_text){piece, *piece_size});
    *piece_size = 0;
    return MHD_YES;
}

/* What this returns is the `state` of the request. */
static void *on_request_line(void *user, const char *uri, struct MHD_Connection *http) {
    (void)user;
    (void)uri;
    connection *own =
        MHD_get_connection_info(http, MHD_CONNECTION_INFO_SOCKET_CONTEXT)->socket_context;
    if (own) {
        own->route = NULL;
        deadline_enter(&own->deadline, PHASE_REQUEST);
    }
    return own;
}

static void on_request_end(void *user, struct MHD_Connection *http, void **state,
                           enum MHD_RequestTerminationCode why) {
    (void)http;
    (void)why;
    worker *self = user;
    connection *own = *state;
    if (!own)
        return;
    drop_body(self->service, own);
    recycle(&own->reply);
    deadline_enter(&own->deadline, PHASE_IDLE);
}

static void on_connection(void *user, struct MHD_Connection *http, void **state,
                          enum MHD_ConnectionNotificationCode event) {
    service *shared = ((worker *)user)->service;
    connection *own = *state;
    if (event == MHD_CONNECTION_NOTIFY_STARTED) {
        int fd = MHD_get_connection_info(http, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
        *state = own = calloc(1, sizeof *own);
        if (own)
            deadlines_add(&shared->deadlines, &own->deadline, fd);
        else
            (void)shutdown(fd, SHUT_RDWR);
        return;
    }
    if (own) {
        deadlines_remove(&shared->deadlines, &own->deadline);
        ig_buffer_free(&own->body);
        ig_buffer_free(&own->reply);
        free(own);
    }
    shared->connections--;
}

bool http_start(worker *self) {
    /* The library's own log stays off: it quotes requests, which hold tokens. */
    const unsigned flags = MHD_USE_EPOLL_INTERNAL_THREAD | MHD_USE_NO_LISTEN_SOCKET | MHD_USE_ITC |
                           MHD_USE_TURBO | MHD_USE_SUPPRESS_DATE_NO_CLOCK;
    // clang-format off
    self->daemon = MHD_start_daemon(flags, 0, NULL, NULL, on_request, self,
        MHD_OPTION_URI_LOG_CALLBACK, on_request_line, self,
        MHD_OPTION_NOTIFY_COMPLETED, on_request_end, self,
        MHD_OPTION_NOTIFY_CONNECTION, on_connection, self,
        MHD_OPTION_CONNECTION_LIMIT, (unsigned)UINT32_MAX,
        MHD_OPTION_CONNECTION_MEMORY_LIMIT, (size_t)HEADER_ROOM,
        MHD_OPTION_END);
    // clang-format on
    return self->daemon != NULL;
}

void http_add_connection(worker *self, int fd, const struct sockaddr *peer, socklen_t size) {
    self->service->connections++;
    if (MHD_add_connection(self->daemon, fd, peer, size) != MHD_YES)
        self->service->connections--;
}

void http_stop(worker *self) {
    if (self->daemon)
        MHD_stop_daemon(self->daemon);
}
