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

typedef struct wording {
    const char *cause, *outcome;
} wording;

#define DETECTED "Prompt injection detected in "

static wording wording_of(const ig_check *check) {
    if (check->is_filtered)
        return (wording){"This tool is not allowed for this agent or task",
                         "The call was not run."};
    if (check->is_message)
        return (wording){DETECTED "a user message", "The message was not sent."};
    if (check->is_description)
        return (wording){DETECTED "a tool description", "The tool was not offered."};
    if (check->worst_side == IG_SIDE_CALL)
        return (wording){DETECTED "tool arguments", "The call was not run."};
    return (wording){DETECTED "tool result", "The result was withheld."};
}

static void write_refusal(ig_buffer *out, const ig_check *check, const ig_verdict *verdict) {
    bool is_warning = verdict->action == IG_ACTION_WARN;
    wording words = wording_of(check);
    ig_buffer_printf(out, "%s%s (severity: %s, score: %d%%). %s", is_warning ? "Warning: " : "",
                     words.cause, ig_severity_name(verdict->severity),
                     (int)(verdict->score * 100 + 0.5), words.outcome);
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
