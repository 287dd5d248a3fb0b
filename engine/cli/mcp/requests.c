#include "requests.h"

#include "formats/memory.h"

enum { LONGEST_LABEL = 1024, LONGEST_ARGUMENTS = 16 << 10 };

/* The TypeScript SDK takes "3" as the answer to request 3, so the two share a key. */
static uint64_t key_of(const ig_json *id) {
    bool is_string = ig_json_type_of(id) == IG_JSON_STRING;
    return ig_hash_text(is_string ? ig_json_string(id) : ig_json_source(id), 0) | 1;
}

/* The number of the oldest request with that key, or `next`. */
static size_t find(const mcp_requests *requests, uint64_t key) {
    size_t number = requests->oldest;
    while (number < requests->next && requests->keys[number % MCP_REQUESTS_KEPT] != key)
        number++;
    return number;
}

static const mcp_request *take(mcp_requests *requests, size_t number) {
    if (number == requests->next)
        return NULL;
    requests->keys[number % MCP_REQUESTS_KEPT] = 0;
    while (mcp_requests_are_waiting(requests) &&
           !requests->keys[requests->oldest % MCP_REQUESTS_KEPT])
        requests->oldest++;
    /* A client that asks one thing at a time then reuses one slot's memory. */
    if (!mcp_requests_are_waiting(requests))
        requests->oldest = requests->next = 0;
    return &requests->slots[number % MCP_REQUESTS_KEPT];
}

static void keep(ig_buffer *store, ig_text text, size_t longest) {
    ig_buffer_clear(store);
    if (text.size && text.size <= longest)
        ig_buffer_add(store, text.data, text.size);
}

void mcp_requests_add(mcp_requests *requests, const ig_json *id, ig_text tool, ig_text arguments) {
    if (requests->next - requests->oldest == MCP_REQUESTS_KEPT)
        take(requests, requests->oldest);
    uint64_t key = key_of(id);
    size_t twin = find(requests, key);
    mcp_request *request = &requests->slots[requests->next % MCP_REQUESTS_KEPT];
    request->is_call = tool.data != NULL;
    keep(&request->id, ig_json_source(id), LONGEST_LABEL);
    keep(&request->tool, tool, LONGEST_LABEL);
    keep(&request->arguments, arguments, LONGEST_ARGUMENTS);
    /* A reply could be to either of two requests with one id, so it gets neither's exemptions. */
    if (twin != requests->next) {
        mcp_request *both[] = {request, &requests->slots[twin % MCP_REQUESTS_KEPT]};
        for (size_t i = 0; i < 2; i++)
            both[i]->tool.size = both[i]->arguments.size = 0;
    }
    if (request->id.size)
        requests->keys[requests->next++ % MCP_REQUESTS_KEPT] = key;
}

const mcp_request *mcp_requests_take(mcp_requests *requests, const ig_json *id) {
    return id ? take(requests, find(requests, key_of(id))) : NULL;
}

const mcp_request *mcp_requests_take_oldest(mcp_requests *requests) {
    return take(requests, requests->oldest);
}

void mcp_requests_free(mcp_requests *requests) {
    for (size_t i = 0; i < MCP_REQUESTS_KEPT; i++) {
        ig_buffer_free(&requests->slots[i].id);
        ig_buffer_free(&requests->slots[i].tool);
        ig_buffer_free(&requests->slots[i].arguments);
    }
}
