#include "message.h"

#include "base/base.h"
#include "withhold.h"

#include <strings.h>

static bool is_ascii(ig_text text) {
    for (size_t i = 0; i < text.size; i++)
        if (!text.data[i] || text.data[i] & 0x80)
            return false;
    return true;
}

/* Parsers differ on a repeated key, Go's also takes "Name" or "paramſ" for the real one, and those
 * in C stop at a NUL. Any of that would let the peer run another tool than the one checked. */
static const ig_json *get_only(mcp_message *message, const ig_json *object, const char *name) {
    const ig_json *found = NULL;
    size_t size = strlen(name);
    IG_JSON_EACH(member, object) {
        ig_text key = ig_json_key(member);
        if (key.size != size || strncasecmp(key.data, name, size) != 0)
            continue;
        if (found || !ig_text_is(key, name))
            message->fault = "a key of the message is repeated, or has the wrong letter case";
        found = member;
    }
    return found;
}

static void require_plain_names(mcp_message *message, const ig_json *object) {
    bool is_plain = is_ascii(ig_json_string(message->method));
    IG_JSON_EACH(member, object) {
        is_plain &= is_ascii(ig_json_key(member));
    }
    if (!is_plain)
        message->fault = "the message's method and keys must be ASCII";
}

static void read_call(mcp_message *message) {
    require_plain_names(message, message->params);
    message->tool = ig_json_string(get_only(message, message->params, "name"));
    message->arguments = get_only(message, message->params, "arguments");
    if (!message->tool.size || memchr(message->tool.data, '\0', message->tool.size))
        message->fault = "the call does not name a tool";
}

mcp_message mcp_message_read(const ig_json *whole) {
    mcp_message message = {.whole = whole};
    if (ig_json_type_of(whole) != IG_JSON_OBJECT) {
        message.fault = "a message must be a JSON object";
        return message;
    }
    message.id = get_only(&message, whole, "id");
    message.method = get_only(&message, whole, "method");
    message.params = get_only(&message, whole, "params");
    message.result = get_only(&message, whole, "result");
    require_plain_names(&message, whole);
    if (message.method && ig_json_type_of(message.method) != IG_JSON_STRING)
        message.fault = "a message's method must be a string";
    if (ig_json_first(message.id)) {
        message.fault = "a message's id must be a string or a number";
        message.id = NULL;
    }
    message.is_call = ig_text_is(ig_json_string(message.method), "tools/call");
    if (message.is_call)
        read_call(&message);
    return message;
}

static void begin_reply(ig_buffer *out, ig_text id) {
    ig_buffer_add_string(out, "{\"jsonrpc\":\"2.0\",\"id\":");
    ig_json_add_source(out, id);
}

void mcp_add_error(ig_buffer *out, ig_text id, int code, ig_text text) {
    begin_reply(out, id);
    ig_buffer_printf(out, ",\"error\":{\"code\":%d,\"message\":", code);
    ig_json_add_string(out, text);
    ig_buffer_add_string(out, "}}");
}

void mcp_add_tool_error(ig_buffer *out, ig_text id, ig_text text) {
    begin_reply(out, id);
    ig_buffer_add_string(out, ",\"result\":{\"resultType\":\"complete\",\"content\":");
    cli_add_text_blocks(out, text);
    ig_buffer_add_string(out, ",\"isError\":true}}");
}
