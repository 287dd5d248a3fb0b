/* The one place where findings and the mode become an action, and a message for the model. */
#include "check/scanner.h"

static ig_action action_of(const ig_check *check, ig_status status) {
    ig_action mode = check->settings->mode;
    /* The filter is access control, which `log` mode does not lift. */
    if (check->is_filtered)
        return mode == IG_ACTION_WARN ? IG_ACTION_WARN : IG_ACTION_BLOCK;
    if (check->is_detected && mode != IG_ACTION_LOG)
        return mode;
    if (status != IG_OK)
        return IG_ACTION_ERROR;
    if (!check->is_detected && !check->is_suspect)
        return IG_ACTION_ALLOW;
    return mode == IG_ACTION_LOG ? IG_ACTION_LOG : IG_ACTION_CONFIRM;
}

static void write_refusal(ig_buffer *out, const ig_check *check, const ig_verdict *verdict) {
    bool is_call = check->is_filtered || check->worst_side == IG_SIDE_CALL;
    bool is_warning = verdict->action == IG_ACTION_WARN;
    ig_buffer_add_string(out, is_warning ? "Warning: " : "");
    if (check->is_filtered)
        ig_buffer_add_string(out, "This tool is not allowed for this agent or task");
    else if (check->is_message)
        ig_buffer_add_string(out, "Prompt injection detected in a user message");
    else
        ig_buffer_printf(out, "Prompt injection detected in tool %s",
                         is_call ? "arguments" : "result");
    const char *outcome = is_call ? "The call was not run." : "The result was withheld.";
    ig_buffer_printf(out, " (severity: %s, score: %d%%). %s", ig_severity_name(verdict->severity),
                     (int)(verdict->score * 100 + 0.5),
                     check->is_message ? "The message was not sent." : outcome);
    if (is_warning)
        ig_buffer_add_string(out, " If this is legitimate, contact an administrator.");
}

static const char *message_of(ig_scanner *scanner) {
    const ig_verdict *verdict = &scanner->verdict;
    ig_buffer *out = &scanner->message;
    if (verdict->action != IG_ACTION_CONFIRM)
        ig_buffer_clear(out);
    if (verdict->action == IG_ACTION_ERROR)
        ig_buffer_printf(out, "Could not check for prompt injection: %s.", verdict->error);
    else if (verdict->action != IG_ACTION_CONFIRM)
        write_refusal(out, &scanner->check, verdict);
    return out->failed ? "Refused by the prompt injection guard." : out->data;
}

void ig_decide(ig_scanner *scanner) {
    ig_verdict *verdict = &scanner->verdict;
    const ig_check *check = &scanner->check;
    verdict->action = action_of(check, verdict->status);
    bool excuses_error = check->settings->mode == IG_ACTION_LOG && !check->evades_filter;
    verdict->allowed =
        verdict->action <= IG_ACTION_LOG || (verdict->action == IG_ACTION_ERROR && excuses_error);
    if (verdict->finding_count) {
        verdict->severity = verdict->findings[0].rule->severity;
        verdict->score = ig_severity_score(verdict->severity);
    }
    if (verdict->action > IG_ACTION_LOG)
        verdict->message = message_of(scanner);
}
