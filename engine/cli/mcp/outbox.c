#include "outbox.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

void mcp_outbox_fail(mcp_outbox *outbox, int failure) {
    if (!outbox->failure)
        outbox->failure = failure;
    outbox->has_dropped |= mcp_outbox_backlog(outbox) > 0;
    ig_buffer_free(&outbox->held);
    outbox->sent = 0;
}

static size_t write_some(mcp_outbox *outbox, const char *data, size_t size) {
    ssize_t count = write(outbox->fd, data, size);
    if (count >= 0)
        return (size_t)count;
    if (errno != EAGAIN && errno != EINTR)
        mcp_outbox_fail(outbox, errno);
    return 0;
}

void mcp_outbox_send(mcp_outbox *outbox, ig_text text) {
    if (outbox->fd < 0 || !text.size)
        return;
    bool is_next = !outbox->failure && !mcp_outbox_backlog(outbox);
    size_t written = is_next ? write_some(outbox, text.data, text.size) : 0;
    if (!outbox->failure && written < text.size)
        ig_buffer_add(&outbox->held, text.data + written, text.size - written);
    if (outbox->held.failed)
        mcp_outbox_fail(outbox, ENOMEM);
    outbox->has_dropped |= outbox->failure != 0;
}

void mcp_outbox_flush(mcp_outbox *outbox) {
    ig_buffer *held = &outbox->held;
    if (!mcp_outbox_backlog(outbox))
        return;
    size_t written = write_some(outbox, held->data + outbox->sent, mcp_outbox_backlog(outbox));
    outbox->sent += written;
    /* Moving the rest only once it is the smaller half keeps the work linear. */
    if (outbox->failure || outbox->sent < mcp_outbox_backlog(outbox))
        return;
    held->size -= outbox->sent;
    memmove(held->data, held->data + outbox->sent, held->size);
    outbox->sent = 0;
}
