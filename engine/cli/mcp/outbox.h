/* Writes to a non-blocking pipe, and keeps what it does not take yet. So a peer that is busy
 * writing never holds up the other direction. */
#ifndef MCP_OUTBOX_H
#define MCP_OUTBOX_H

#include "base/buffer.h"

typedef struct mcp_outbox {
    int fd;      /* -1 once it is closed. */
    int failure; /* The errno of the first failure. From then on everything is dropped. */
    bool has_dropped;
    ig_buffer held;
    size_t sent; /* Of what is held. */
} mcp_outbox;

void mcp_outbox_send(mcp_outbox *outbox, ig_text text);
void mcp_outbox_flush(mcp_outbox *outbox);
void mcp_outbox_fail(mcp_outbox *outbox, int failure);

static inline size_t mcp_outbox_backlog(const mcp_outbox *outbox) {
    return outbox->held.size - outbox->sent;
}

#endif
