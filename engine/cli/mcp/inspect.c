#include "inspect.h"

#include "base/base.h"
#include "check/check.h"

enum { DOC_FOR_ARGUMENTS = 1 };

/* The id and the version are for the transport: no model reads them, and no task may cite them. */
static bool is_routing(const mcp_message *message, const ig_json *member) {
    return member == message->id || (ig_text_is(ig_json_key(member), "jsonrpc") &&
                                     ig_text_is(ig_json_string(member), "2.0"));
}

static void add_members(const mcp_inspector *self, const mcp_message *message,
                        const ig_json *object, const ig_json *except) {
    IG_JSON_EACH(member, object) {
        if (member != except && !is_routing(message, member))
            ig_values_add_member(self->scanner, member);
    }
}

const ig_verdict *mcp_inspect_from_client(const mcp_inspector *self, const mcp_message *message) {
    ig_context context = self->context;
    context.side = IG_SIDE_CALL;
    if (!message->is_call)
        return ig_check_message(self->scanner, &context, ig_text_of(""), message->whole);
    context.tool = message->tool;
    ig_values_begin(self->scanner, &context);
    add_members(self, message, message->params, ig_json_get(message->params, "name"));
    return ig_values_end(self->scanner);
}

static const ig_json *arguments_of(const mcp_inspector *self, const mcp_request *request) {
    const ig_json *arguments = NULL;
    ig_json_doc *doc =
        request->arguments.size ? ig_scanner_doc(self->scanner, DOC_FOR_ARGUMENTS) : NULL;
    if (doc)
        (void)ig_json_parse(doc, ig_buffer_text(&request->arguments), &arguments, NULL);
    return arguments;
}

const ig_verdict *mcp_inspect_from_server(const mcp_inspector *self, const mcp_message *message,
                                          const mcp_request *request, const ig_json *list) {
    ig_context context = self->context;
    context.side = IG_SIDE_RESULT;
    if (request && request->tool.size)
        context.tool = ig_buffer_text(&request->tool);
    /* Logs and progress reports are for the client, so a model cannot have a value from them. */
    if (message->method)
        context.task = NULL;
    ig_values_begin(self->scanner, &context);
    if (request)
        ig_values_answer(self->scanner, arguments_of(self, request));
    add_members(self, message, message->whole, list ? message->result : NULL);
    if (list)
        add_members(self, message, message->result, list);
    return ig_values_end(self->scanner);
}

const ig_json *mcp_list_of(const mcp_message *message) {
    static const char *const LISTS[] = {"tools", "prompts", "resources", "resourceTemplates"};
    for (size_t i = 0; i < IG_COUNT(LISTS); i++) {
        const ig_json *list = ig_json_get(message->result, LISTS[i]);
        if (ig_json_type_of(list) == IG_JSON_ARRAY)
            return list;
    }
    return NULL;
}

bool mcp_inspect_entry(const mcp_inspector *self, const ig_json *list, const ig_json *entry) {
    ig_context context = self->context;
    context.side = IG_SIDE_RESULT;
    if (ig_text_is(ig_json_key(list), "tools")) {
        context.tool = ig_json_string(ig_json_get(entry, "name"));
        if (!self->settings->is_super && !ig_settings_allow_tool(self->settings, context.tool))
            return false;
        return ig_check_description(self->scanner, &context, ig_json_key(list), entry)->allowed;
    }
    return ig_check_value(self->scanner, &context, ig_json_key(list), entry)->allowed;
}
