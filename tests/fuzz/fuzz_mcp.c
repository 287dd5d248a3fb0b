/* A session through the MCP proxy. A line that starts with `<` is the server's. */
#include "fuzz.h"

#include "mcp/screen.h"

static void send_replies(mcp_screen *screen) {
    for (mcp_peer peer = MCP_CLIENT; peer < MCP_PEERS; peer++) {
        assert_json_lines(ig_buffer_text(&screen->to[peer]));
        ig_buffer_clear(&screen->to[peer]);
    }
}

static void screen_line(mcp_screen *screen, ig_text line) {
    size_t is_servers = line.size && line.data[0] == '<';
    ig_text message = {line.data + is_servers, line.size - is_servers};
    if (message.size && mcp_screen_line(screen, is_servers ? MCP_SERVER : MCP_CLIENT, message))
        assert_json_lines(message);
    send_replies(screen);
}

void fuzz(ig_text input) {
    mcp_screen *screen = calloc(1, sizeof *screen);
    screen->doc = ig_json_doc_new();
    screen->inspector = (mcp_inspector){fuzz_scanner, fuzz_context,
                                        ig_policy_settings(fuzz_context.policy, (ig_text){0})};
    assert(ig_task_new(ig_text_of("Read my notes"), &screen->inspector.context.task) == IG_OK);
    while (input.size)
        screen_line(screen, take_line(&input));
    mcp_screen_give_up(screen, "the server exited");
    send_replies(screen);
    ig_task_free(screen->inspector.context.task);
    ig_json_doc_free(screen->doc);
    mcp_screen_free(screen);
    free(screen);
}
