#include "address.h"

#include "base/base.h"
#include "cli.h"

#include <errno.h>
#include <netdb.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* getaddrinfo would take 65537 for port 1. */
static bool is_port(const char *text) {
    return *text && !text[strspn(text, "0123456789")] && strtoul(text, NULL, 10) <= UINT16_MAX;
}

ig_status address_parse(const char *text, address *out, ig_error *error) {
    const char *colon = strrchr(text, ':');
    if (!colon || colon == text || !is_port(colon + 1))
        return ig_fail(error, IG_ERR_USAGE,
                       "--listen cannot be '%s'; use HOST:PORT, such as 127.0.0.1:8788", text);
    int brackets = text[0] == '[' && colon[-1] == ']';
    char host[NI_MAXHOST];
    (void)snprintf(host, sizeof host, "%.*s", (int)(colon - text) - 2 * brackets, text + brackets);

    const struct addrinfo hints = {.ai_socktype = SOCK_STREAM, .ai_flags = AI_NUMERICSERV};
    struct addrinfo *found = NULL;
    int failure = getaddrinfo(host, colon + 1, &hints, &found);
    if (failure)
        return ig_fail(error, IG_ERR_IO, "cannot listen on %s: %s", text, gai_strerror(failure));
    *out = (address){.size = found->ai_addrlen};
    memcpy(&out->v6, found->ai_addr, found->ai_addrlen);
    freeaddrinfo(found);
    return IG_OK;
}

bool address_is_loopback(const address *where) {
    if (where->any.sa_family == AF_INET6)
        return IN6_IS_ADDR_LOOPBACK(&where->v6.sin6_addr);
    return ntohl(where->v4.sin_addr.s_addr) >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET;
}

int address_listen(address *where) {
    int fd = socket(where->any.sa_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (fd < 0)
        return -1;
    const int on = 1;
    if (setsockopt(fd, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on) == 0 &&
        bind(fd, &where->any, where->size) == 0 && listen(fd, SOMAXCONN) == 0 &&
        getsockname(fd, &where->any, &where->size) == 0)
        return fd;
    int cause = errno;
    close(fd);
    errno = cause;
    return -1;
}

void address_announce(const address *where) {
    char host[NI_MAXHOST] = "";
    char port[NI_MAXSERV] = "";
    (void)getnameinfo(&where->any, where->size, host, sizeof host, port, sizeof port,
                      NI_NUMERICHOST | NI_NUMERICSERV);
    bool is_v6 = where->any.sa_family == AF_INET6;
    cli_fail("listening on http://%s%s%s:%s", is_v6 ? "[" : "", host, is_v6 ? "]" : "", port);
}
