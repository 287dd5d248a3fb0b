/* Stays awake for a quick server's reply. Waking a sleeping core costs more than the checks do. */
#ifndef MCP_VIGIL_H
#define MCP_VIGIL_H

#include <poll.h>
#include <stdint.h>

/* Ready when zeroed. */
typedef struct mcp_vigil {
    unsigned misses;  /* Each hit takes one back. */
    unsigned rests;   /* Waits to sleep through before it tries again. */
    uint64_t paid_at; /* When enough time will have passed to make up for all polling so far. */
} mcp_vigil;

/* As poll, but it returns 0 within about a millisecond, and at once after recent misses or when
 * polling has had its share of the time. */
int mcp_vigil_poll(mcp_vigil *vigil, struct pollfd *watched, nfds_t count);

#endif
