/* The client's requests that await an answer, since a reply names neither its method nor its tool.
 */
#ifndef MCP_REQUESTS_H
#define MCP_REQUESTS_H

#include "json/json.h"

/* Past this many, the oldest is forgotten, and its reply is scanned as that of an unknown tool. */
enum { MCP_REQUESTS_KEPT = 1024 };

typedef struct mcp_request {
    bool is_call;
    ig_buffer id;        /* As JSON. */
    ig_buffer tool;      /* Empty if it is not known for sure. */
    ig_buffer arguments; /* As JSON; empty if they were not kept. */
} mcp_request;

/* Empty when zeroed. */
typedef struct mcp_requests {
    size_t oldest, next;              /* They only grow, until nothing waits. */
    uint64_t keys[MCP_REQUESTS_KEPT]; /* 0 once the request is answered. */
    mcp_request slots[MCP_REQUESTS_KEPT];
} mcp_requests;

/* `tool` is absent for a request that is no tool call. */
void mcp_requests_add(mcp_requests *requests, const ig_json *id, ig_text tool, ig_text arguments);
/* These remove a request and return it, or NULL. It lasts until the next addition. */
const mcp_request *mcp_requests_take(mcp_requests *requests, const ig_json *id);
const mcp_request *mcp_requests_take_oldest(mcp_requests *requests);
void mcp_requests_free(mcp_requests *requests);

static inline bool mcp_requests_are_waiting(const mcp_requests *requests) {
    return requests->oldest < requests->next;
}

#endif
