/* Checks one MCP message under the policy. */
#ifndef MCP_INSPECT_H
#define MCP_INSPECT_H

#include "message.h"
#include "policy/policy.h"
#include "requests.h"

typedef struct mcp_inspector {
    ig_scanner *scanner;
    ig_context context; /* With the session's task, if it has one. */
    const ig_settings *settings;
} mcp_inspector;

const ig_verdict *mcp_inspect_from_client(const mcp_inspector *self, const mcp_message *message);

/* Checks all but `list`, which may be NULL. So may `request`, the one that the message answers. */
const ig_verdict *mcp_inspect_from_server(const mcp_inspector *self, const mcp_message *message,
                                          const mcp_request *request, const ig_json *list);

/* The tools, prompts or resources that a reply lists, or NULL. */
const ig_json *mcp_list_of(const mcp_message *message);
/* Whether the client may see this entry of the list. */
bool mcp_inspect_entry(const mcp_inspector *self, const ig_json *list, const ig_json *entry);

#endif
