/* Carries lines between the client, on our stdin and stdout, and the server, until the server ends.
 */
#ifndef MCP_RELAY_H
#define MCP_RELAY_H

#include "screen.h"

/* Returns the server's exit code, or 2 if that is 0 and yet a message was lost. */
int mcp_relay(mcp_screen *screen, char **command);

#endif
