/* The address that the service listens on. */
#ifndef SERVE_ADDRESS_H
#define SERVE_ADDRESS_H

#include "injguard.h"

#include <netinet/in.h>
#include <sys/socket.h>

typedef struct address {
    union {
        struct sockaddr any;
        struct sockaddr_in v4;
        struct sockaddr_in6 v6;
    };
    socklen_t size;
} address;

/* Reads HOST:PORT, where an IPv6 host stands in brackets. */
ig_status address_parse(const char *text, address *out, ig_error *error);
bool address_is_loopback(const address *where);
/* A non-blocking socket, or -1 with errno set. Fills in the port, if that was 0. */
int address_listen(address *where);
/* Says on stderr where the service is. */
void address_announce(const address *where);

#endif
