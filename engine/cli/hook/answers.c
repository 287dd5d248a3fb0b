/* Each host's own form of a refusal. */
#include "hosts.h"

#include "base/base.h"
#include "withhold.h"

enum { LONGEST_LABEL = 24 };

static void add_member(ig_buffer *out, const char *before, ig_text text, const char *after) {
    ig_buffer_add_string(out, before);
    ig_json_add_string(out, text);
    ig_buffer_add_string(out, after);
}

static bool starts_with(ig_text text, const char *start) {
    return ig_text_is((ig_text){text.data, IG_MIN(text.size, strlen(start))}, start);
}

static bool ends_with(ig_text text, ig_text end) {
    return text.size >= end.size &&
           ig_text_equal((ig_text){text.data + text.size - end.size, end.size}, end);
}

/* ---- Claude Code ---- */

static void begin_specific_output(ig_buffer *out, const hook_refusal *refusal) {
    ig_buffer_printf(out, "{\"hookSpecificOutput\":{\"hookEventName\":\"%s\",", refusal->event);
}

void hook_claude_deny(ig_buffer *out, const hook_refusal *refusal) {
    begin_specific_output(out, refusal);
    add_member(out,
               "\"permissionDecision\":\"deny\",\"permissionDecisionReason\":", refusal->reason,
               "}}");
}

void hook_claude_ask(ig_buffer *out, const hook_refusal *refusal) {
    begin_specific_output(out, refusal);
    add_member(out, "\"permissionDecision\":\"ask\",\"permissionDecisionReason\":", refusal->reason,
               "}}");
}

void hook_claude_warn(ig_buffer *out, const hook_refusal *refusal) {
    begin_specific_output(out, refusal);
    add_member(out, "\"additionalContext\":", refusal->warning, "}}");
}

static bool has_finding_at(const ig_verdict *verdict, ig_text field_end) {
    for (size_t i = 0; i < verdict->finding_count; i++)
        if (ends_with(verdict->findings[i].field, field_end))
            return true;
    return false;
}

/* Such as "type": "text" or "mode": "files_with_matches", on which a result's shape depends. */
static bool is_label(const ig_json *string) {
    ig_text text = ig_json_string(string);
    if (!ig_json_key(string).data || text.size > LONGEST_LABEL)
        return false;
    for (size_t i = 0; i < text.size; i++)
        if (!text.data[i] || !strchr("abcdefghijklmnopqrstuvwxyz_-/", text.data[i]))
            return false;
    return true;
}

static bool is_to_withhold(const void *verdict, const ig_json *string) {
    return ig_json_string(string).size &&
           (!is_label(string) || has_finding_at(verdict, ig_json_key(string)));
}

/* Claude Code ignores, without a word, a replacement that lacks the built-in tool's shape. */
static void add_same_shape(ig_buffer *out, const hook_refusal *refusal) {
    cli_copy copy = cli_copy_begin(out, refusal->value);
    cli_copy_replace_strings(&copy, refusal->value, ig_text_of("[withheld by injguard]"),
                             is_to_withhold, refusal->verdict);
    cli_copy_end(&copy);
}

static void add_mcp_output(ig_buffer *out, const hook_refusal *refusal) {
    ig_json_type type = ig_json_type_of(refusal->value);
    if (type == IG_JSON_STRING)
        ig_json_add_string(out, refusal->reason);
    else if (type == IG_JSON_OBJECT)
        cli_add_error_result(out, refusal->reason);
    else
        cli_add_text_blocks(out, refusal->reason);
}

void hook_claude_withhold(ig_buffer *out, const hook_refusal *refusal) {
    bool is_mcp = starts_with(refusal->tool, "mcp__");
    /* With no shape to copy, or with the injection in the shape, only stopping the agent helps. */
    if (!is_mcp && (!refusal->value || has_finding_at(refusal->verdict, ig_text_of(" (key)")))) {
        add_member(out, "{\"continue\":false,\"stopReason\":", refusal->warning, "}");
        return;
    }
    begin_specific_output(out, refusal);
    ig_buffer_add_string(out, "\"updatedToolOutput\":");
    if (is_mcp)
        add_mcp_output(out, refusal);
    else
        add_same_shape(out, refusal);
    add_member(out, ",\"additionalContext\":", refusal->reason, "}}");
}

/* ---- Codex and Gemini CLI, which put the reason in the place of a result ---- */

void hook_codex_withhold(ig_buffer *out, const hook_refusal *refusal) {
    add_member(out, "{\"decision\":\"block\",\"reason\":", refusal->reason, "}");
}

void hook_gemini_deny(ig_buffer *out, const hook_refusal *refusal) {
    add_member(out, "{\"decision\":\"deny\",\"reason\":", refusal->reason, "}");
}

/* ---- Cursor ---- */

void hook_cursor_deny(ig_buffer *out, const hook_refusal *refusal) {
    add_member(out, "{\"permission\":\"deny\",\"user_message\":", refusal->reason, ",");
    add_member(out, "\"agent_message\":", refusal->reason, "}");
}

void hook_cursor_ask(ig_buffer *out, const hook_refusal *refusal) {
    add_member(out, "{\"permission\":\"ask\",\"user_message\":", refusal->reason, "}");
}

void hook_cursor_deny_read(ig_buffer *out, const hook_refusal *refusal) {
    add_member(out, "{\"permission\":\"deny\",\"user_message\":", refusal->reason, "}");
}

static bool is_cursors_own(ig_text tool) {
    static const char *const TOOLS[] = {"Shell", "Read", "Write", "Grep", "Delete", "Task"};
    for (size_t i = 0; i < IG_COUNT(TOOLS); i++)
        if (ig_text_is(tool, TOOLS[i]))
            return true;
    return false;
}

/* Only an MCP tool's output can be replaced. Any other name may be one, so it gets both. */
void hook_cursor_withhold(ig_buffer *out, const hook_refusal *refusal) {
    add_member(out, "{\"additional_context\":", refusal->warning, "");
    if (!is_cursors_own(refusal->tool)) {
        ig_buffer_add_string(out, ",\"updated_mcp_tool_output\":");
        cli_add_error_result(out, refusal->reason);
    }
    ig_buffer_add_string(out, "}");
}

/* These events take no answer, so a detection only reaches the audit log. */
void hook_cursor_observe(ig_buffer *out, const hook_refusal *refusal) {
    (void)refusal;
    ig_buffer_add_string(out, "{}");
}
