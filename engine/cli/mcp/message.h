/* JSON-RPC messages: reads the members that route one, and writes the proxy's own replies. */
#ifndef MCP_MESSAGE_H
#define MCP_MESSAGE_H

#include "json/json.h"

/* MCP wants an application's own codes outside the range that JSON-RPC reserves. */
enum { MCP_PARSE_ERROR = -32700, MCP_REFUSED = -31001, MCP_NO_ANSWER = -31002 };

typedef struct mcp_message {
    const ig_json *whole;
    const ig_json *id, *method, *params, *result;
    bool is_call;
    ig_text tool;
    const ig_json *arguments;
    const char *fault; /* Why the peer might read it otherwise than we do, or NULL. */
} mcp_message;

mcp_message mcp_message_read(const ig_json *whole);

/* `id` is JSON. */
void mcp_add_error(ig_buffer *out, ig_text id, int code, ig_text text);
/* A result that the client shows to the model, so that the agent can carry on. */
void mcp_add_tool_error(ig_buffer *out, ig_text id, ig_text text);

#endif
