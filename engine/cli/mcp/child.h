/* The server's process. */
#ifndef MCP_CHILD_H
#define MCP_CHILD_H

#include "injguard.h"

#include <sys/types.h>

typedef struct mcp_child {
    pid_t pid;
    int input, output; /* Our ends of its stdin and stdout, non-blocking. The caller closes them. */
    int signals;       /* Readable when there is work for mcp_child_take_signal. */
    bool has_exited;
    bool is_signalled; /* It was asked to end, so its end is no surprise. */
    int status;        /* From waitpid. */
} mcp_child;

/* The server shares our stderr and environment, and is killed if we are. False, with errno set, if
 * there is no process; one whose command cannot be run says so and exits as in a shell. */
bool mcp_child_start(mcp_child *child, char **command);
/* Takes one signal: passes it on to the server, or notes that the server has exited. */
void mcp_child_take_signal(mcp_child *child);
void mcp_child_signal(mcp_child *child, int number);
/* The server's exit code, or 128 plus the signal that ended it. */
int mcp_child_exit_code(const mcp_child *child);
/* Words such as "the server exited with status 1". */
void mcp_child_describe_end(const mcp_child *child, ig_error *out);

#endif
