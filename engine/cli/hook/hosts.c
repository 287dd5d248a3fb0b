#include "hosts.h"

#include "base/base.h"

#define CALL(event, key) .name = event, .side = IG_SIDE_CALL, .member = key
#define RESULT(event, key) .name = event, .side = IG_SIDE_RESULT, .member = key

/* Claude Code's own `allow` would skip the user's permission prompt, so silence is the pass. */
static const hook_event CLAUDE[] = {
    {CALL("PreToolUse", "tool_input"), .refuse = hook_claude_deny, .ask = hook_claude_ask},
    {RESULT("PostToolUse", "tool_response"), .refuse = hook_claude_withhold},
    {RESULT("PostToolUseFailure", "error"), .refuse = hook_claude_warn},
    {0}};

/* Codex takes `ask` for a failure of the hook, and runs the call. */
static const hook_event CODEX[] = {
    {CALL("PreToolUse", "tool_input"), .refuse = hook_claude_deny},
    {RESULT("PostToolUse", "tool_response"), .refuse = hook_codex_withhold},
    {0}};

static const hook_event GEMINI[] = {
    {CALL("BeforeTool", "tool_input"), .refuse = hook_gemini_deny},
    {RESULT("AfterTool", "tool_response"), .refuse = hook_gemini_deny},
    {0}};

#define CURSOR_PASS "{\"permission\":\"allow\"}"

static const hook_event CURSOR[] = {
    {CALL("preToolUse", "tool_input"), .pass = CURSOR_PASS, .refuse = hook_cursor_deny},
    {RESULT("beforeReadFile", "content"), .tool = "Read", .pass = CURSOR_PASS,
     .refuse = hook_cursor_deny_read},
    {RESULT("postToolUse", "tool_output"), .pass = "{}", .refuse = hook_cursor_withhold,
     .is_encoded = true},
    {CALL("beforeShellExecution", "command"), .tool = "Shell", .pass = CURSOR_PASS,
     .refuse = hook_cursor_deny, .ask = hook_cursor_ask, .is_optional = true},
    {CALL("beforeMCPExecution", "tool_input"), .pass = CURSOR_PASS, .refuse = hook_cursor_deny,
     .ask = hook_cursor_ask, .is_encoded = true, .is_optional = true},
    {RESULT("afterShellExecution", "output"), .tool = "Shell", .pass = "{}",
     .refuse = hook_cursor_observe, .is_optional = true},
    {RESULT("afterMCPExecution", "result_json"), .pass = "{}", .refuse = hook_cursor_observe,
     .is_encoded = true, .is_optional = true},
    {0}};

#define NESTED(matcher)                                                                            \
    "[{\"matcher\": \"" matcher "\", \"hooks\": [\n      {\"type\": \"command\", "

static const char *const NAMES[] = {"claude", "codex", "gemini", "cursor", NULL};

/* Gemini CLI counts milliseconds, and the others seconds. */
static const hook_host HOSTS[] = {
    {CLAUDE, "{\n", NESTED("*"), ", \"timeout\": 60}]}]"},
    {CODEX, "{\n", NESTED(".*"), ", \"timeout\": 60}]}]"},
    {GEMINI, "{\n", NESTED(".*"), ", \"timeout\": 60000}]}]"},
    {CURSOR, "{\n  \"version\": 1,\n", "[{", ", \"timeout\": 60, \"failClosed\": true}]"},
};

const hook_host *hook_find_host(const char *name) {
    int index = cli_choice("the host", name, NAMES);
    return index < 0 ? NULL : &HOSTS[index];
}

const hook_event *hook_find_event(const hook_host *host, ig_text name) {
    for (const hook_event *event = host->events; event->name; event++)
        if (ig_text_is(name, event->name))
            return event;
    return NULL;
}
