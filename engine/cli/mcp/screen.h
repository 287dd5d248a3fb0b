/* Decides what becomes of each line: it passes as it came, or something is sent in its place. */
#ifndef MCP_SCREEN_H
#define MCP_SCREEN_H

#include "inspect.h"

typedef enum mcp_peer { MCP_CLIENT, MCP_SERVER, MCP_PEERS } mcp_peer;

static inline mcp_peer mcp_other(mcp_peer peer) {
    return peer == MCP_CLIENT ? MCP_SERVER : MCP_CLIENT;
}

static inline const char *mcp_peer_name(mcp_peer peer) {
    return peer == MCP_CLIENT ? "client" : "server";
}

/* Set `inspector` and `doc`, and zero the rest. */
typedef struct mcp_screen {
    mcp_inspector inspector;
    ig_json_doc *doc;
    mcp_requests waiting;
    ig_buffer to[MCP_PEERS]; /* Lines for each peer. The caller sends and clears them. */
    ig_buffer reason;
} mcp_screen;

/* True if the line is to be passed on as it came. */
bool mcp_screen_line(mcp_screen *screen, mcp_peer from, ig_text line);
/* For a line that was dropped unread. */
void mcp_screen_long_line(mcp_screen *screen, mcp_peer from);
/* Answers each of the client's waiting requests with an error. */
void mcp_screen_give_up(mcp_screen *screen, const char *cause);
/* Frees what the screen itself allocated. */
void mcp_screen_free(mcp_screen *screen);

#endif
