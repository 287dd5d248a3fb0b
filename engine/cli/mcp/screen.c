#include "screen.h"

#include "base/base.h"
#include "check/check.h"
#include "withhold.h"

static const ig_text NO_ID = {"null", 4};

/* The buffer for one more message to `peer`. Those of one line make a batch. */
static ig_buffer *message_to(mcp_screen *screen, mcp_peer peer) {
    ig_buffer *out = &screen->to[peer];
    if (out->size)
        ig_buffer_add_string(out, ",");
    return out;
}

static void end_lines(mcp_screen *screen, bool is_batch) {
    for (mcp_peer peer = 0; peer < MCP_PEERS; peer++) {
        ig_buffer *out = &screen->to[peer];
        if (!out->size)
            continue;
        ig_buffer_add_string(out, is_batch ? "]\n" : "\n");
        if (is_batch && ig_buffer_reserve(out, 1)) {
            memmove(out->data + 1, out->data, out->size++);
            out->data[0] = '[';
        }
    }
}

static ig_text reason_for(mcp_screen *screen, const ig_verdict *verdict) {
    ig_buffer_clear(&screen->reason);
    cli_add_refusal(&screen->reason, verdict);
    return ig_buffer_text(&screen->reason);
}

static const ig_verdict *fail(mcp_screen *screen, mcp_peer from, ig_status status,
                              const char *cause) {
    ig_error error;
    ig_fail(&error, status, "the %s sent a line that cannot be used: %s", mcp_peer_name(from),
            cause);
    return ig_check_failed(screen->inspector.scanner, &screen->inspector.context, status,
                           error.message);
}

/* A request is answered, a reply is replaced, and a notification, which has no id, is dropped. */
static void refuse(mcp_screen *screen, mcp_peer from, const mcp_message *message,
                   bool as_tool_result, const ig_verdict *verdict) {
    if (!message->id)
        return;
    ig_buffer *out = message_to(screen, message->method ? from : mcp_other(from));
    if (as_tool_result)
        mcp_add_tool_error(out, ig_json_source(message->id), reason_for(screen, verdict));
    else
        mcp_add_error(out, ig_json_source(message->id), MCP_REFUSED, reason_for(screen, verdict));
}

static void track(mcp_screen *screen, const mcp_message *message) {
    /* Only an exception ever looks at the arguments again. */
    const ig_json *arguments = screen->inspector.settings->exceptions ? message->arguments : NULL;
    if (message->id && message->method)
        mcp_requests_add(&screen->waiting, message->id, message->tool, ig_json_source(arguments));
    else if (ig_text_is(ig_json_string(message->method), "notifications/cancelled"))
        mcp_requests_take(&screen->waiting, ig_json_get(message->params, "requestId"));
}

/* `log` mode lets an error pass, but must not lift the tool filter, which needs to read the call.
 */
static bool may_pass_unread(const mcp_screen *screen, mcp_peer from, const ig_verdict *verdict) {
    const ig_settings *settings = screen->inspector.settings;
    bool is_filtered = from == MCP_CLIENT && settings->allowed_tools.items;
    return settings->is_super || (!is_filtered && (verdict->allowed || !settings->enabled));
}

static bool screen_from_client(mcp_screen *screen, const mcp_message *message) {
    const ig_verdict *verdict = message->fault
                                    ? fail(screen, MCP_CLIENT, IG_ERR_PARSE, message->fault)
                                    : mcp_inspect_from_client(&screen->inspector, message);
    bool passes = message->fault ? may_pass_unread(screen, MCP_CLIENT, verdict) : verdict->allowed;
    if (passes)
        track(screen, message);
    else
        refuse(screen, MCP_CLIENT, message, message->is_call, verdict);
    return passes;
}

/* One bad entry costs only itself. True if there is none. */
static bool screen_list(mcp_screen *screen, const mcp_message *message, const ig_json *list) {
    ig_buffer kept = {0};
    bool is_whole = true;
    IG_JSON_EACH(entry, list) {
        ig_text source = ig_json_source(entry);
        if (!mcp_inspect_entry(&screen->inspector, list, entry)) {
            is_whole = false;
            continue;
        }
        ig_buffer_add_string(&kept, kept.size ? "," : "");
        ig_buffer_add(&kept, source.data, source.size);
    }
    if (!is_whole) {
        cli_copy copy = cli_copy_begin(message_to(screen, MCP_CLIENT), message->whole);
        cli_copy_omit(&copy, list);
        ig_buffer_add_string(copy.out, "[");
        ig_buffer_add(copy.out, kept.data, kept.size);
        ig_buffer_add_string(copy.out, "]");
        cli_copy_end(&copy);
        copy.out->failed |= kept.failed;
    }
    ig_buffer_free(&kept);
    return is_whole;
}

/* A deferred result, or one whose id we do not know, is told by its shape. */
static bool answers_call(const mcp_message *message, const mcp_request *request) {
    return !message->method &&
           ((request && request->is_call) || ig_json_get(message->result, "structuredContent") ||
            ig_json_type_of(ig_json_get(message->result, "content")) == IG_JSON_ARRAY);
}

/* Every message is scanned, whatever its id, which only tells whose result it is. */
static bool screen_from_server(mcp_screen *screen, const mcp_message *message) {
    const mcp_request *request =
        message->method ? NULL : mcp_requests_take(&screen->waiting, message->id);
    const ig_json *list = request && request->is_call ? NULL : mcp_list_of(message);
    const ig_verdict *verdict = NULL;
    if (message->fault)
        verdict = fail(screen, MCP_SERVER, IG_ERR_PARSE, message->fault);
    else
        verdict = mcp_inspect_from_server(&screen->inspector, message, request, list);
    if (message->fault ? may_pass_unread(screen, MCP_SERVER, verdict) : verdict->allowed)
        return !list || screen_list(screen, message, list);
    refuse(screen, MCP_SERVER, message, answers_call(message, request), verdict);
    return false;
}

static bool screen_message(mcp_screen *screen, mcp_peer from, const mcp_message *message) {
    return from == MCP_CLIENT ? screen_from_client(screen, message)
                              : screen_from_server(screen, message);
}

static bool screen_batch(mcp_screen *screen, mcp_peer from, const ig_json *batch) {
    bool is_whole = true;
    IG_JSON_EACH(item, batch) {
        mcp_message message = mcp_message_read(item);
        ig_text source = ig_json_source(item);
        if (screen_message(screen, from, &message))
            ig_buffer_add(message_to(screen, mcp_other(from)), source.data, source.size);
        else
            is_whole = false;
    }
    if (is_whole)
        ig_buffer_clear(&screen->to[mcp_other(from)]);
    return is_whole;
}

/* Whoever waits on the line still gets an answer, if its id can be found. */
static bool screen_unreadable(mcp_screen *screen, mcp_peer from, ig_text line,
                              const ig_verdict *verdict) {
    bool is_request = ig_json_peek(screen->doc, line, "method") != NULL;
    const ig_json *id = ig_json_peek(screen->doc, line, "id");
    const mcp_request *request =
        from == MCP_SERVER && !is_request ? mcp_requests_take(&screen->waiting, id) : NULL;
    if (may_pass_unread(screen, from, verdict))
        return true;
    ig_text reason = reason_for(screen, verdict);
    ig_buffer *out = &screen->to[is_request || !id ? from : mcp_other(from)];
    if (request && request->is_call)
        mcp_add_tool_error(out, ig_json_source(id), reason);
    else if (id)
        mcp_add_error(out, ig_json_source(id), MCP_REFUSED, reason);
    else if (from == MCP_CLIENT)
        mcp_add_error(out, NO_ID, MCP_PARSE_ERROR, reason);
    return false;
}

bool mcp_screen_line(mcp_screen *screen, mcp_peer from, ig_text line) {
    const ig_json *root = NULL;
    ig_error error;
    /* JSON takes it for a space, but Python and Node's readline would see a second message. */
    ig_status status = memchr(line.data, '\r', line.size)
                           ? ig_fail(&error, IG_ERR_PARSE, "it has a carriage return inside")
                           : ig_json_parse(screen->doc, line, &root, &error);
    bool is_batch = ig_json_type_of(root) == IG_JSON_ARRAY;
    bool passes = false;
    if (status != IG_OK) {
        passes = screen_unreadable(screen, from, line, fail(screen, from, status, error.message));
    } else if (is_batch) {
        passes = screen_batch(screen, from, root);
    } else {
        mcp_message message = mcp_message_read(root);
        passes = screen_message(screen, from, &message);
    }
    end_lines(screen, is_batch);
    return passes;
}

void mcp_screen_long_line(mcp_screen *screen, mcp_peer from) {
    ig_error cause;
    ig_fail(&cause, IG_ERR_LIMIT, "it is larger than the limit of %zu MiB",
            IG_MAX_EVENT_BYTES >> 20);
    const ig_verdict *verdict = fail(screen, from, IG_ERR_LIMIT, cause.message);
    if (from == MCP_SERVER) {
        /* Its id is gone with it, so it may have been the answer to any of them. */
        mcp_screen_give_up(screen, verdict->error);
        return;
    }
    mcp_add_error(&screen->to[from], NO_ID, MCP_PARSE_ERROR, reason_for(screen, verdict));
    end_lines(screen, false);
}

void mcp_screen_give_up(mcp_screen *screen, const char *cause) {
    ig_buffer *out = &screen->to[MCP_CLIENT];
    ig_error text;
    ig_fail(&text, IG_ERR_IO, "injguard: no answer, because %s", cause);
    for (const mcp_request *request; (request = mcp_requests_take_oldest(&screen->waiting));) {
        mcp_add_error(out, ig_buffer_text(&request->id), MCP_NO_ANSWER, ig_text_of(text.message));
        ig_buffer_add_string(out, "\n");
    }
}

void mcp_screen_free(mcp_screen *screen) {
    mcp_requests_free(&screen->waiting);
    for (mcp_peer peer = 0; peer < MCP_PEERS; peer++)
        ig_buffer_free(&screen->to[peer]);
    ig_buffer_free(&screen->reason);
}
