/* MCP's JSON-RPC messages, and the bare calls that gateways log from them. */
#include "formats/readers.h"

static bool claim_once(ig_claim *claim, ig_item_kind kind, ig_text tool, ig_text id) {
    *claim = (ig_claim){
        .kind = kind, .format = "mcp", .tool = tool, .call_id = id, .happens_once = true};
    return true;
}

static bool read_request(const ig_object *params, const ig_member *member, ig_claim *claim) {
    const ig_object *request = params->parent;
    bool is_call = request->tags & IG_TAG_TOOLS_CALL ||
                   (!ig_has(request, IG_KEY_METHOD) && ig_has(params, IG_KEY_NAME) &&
                    ig_has(params, IG_KEY_ARGUMENTS));
    return is_call && ig_is_arguments(params, member, IG_KEY_ARGUMENTS) &&
           claim_once(claim, IG_ITEM_CALL, params->labels[IG_KEY_NAME], request->labels[IG_KEY_ID]);
}

/* A reply does not name its method, so what it holds must tell. */
static bool read_reply(const ig_object *reply, const ig_member *member, ig_claim *claim) {
    const ig_text none = {0};
    const ig_json *value = member->value;
    if (member->key == IG_KEY_ERROR)
        return claim_once(claim, IG_ITEM_RESULT, none, reply->labels[IG_KEY_ID]);
    if (member->key != IG_KEY_RESULT)
        return false;
    if (ig_json_get(value, "content") || ig_json_get(value, "structuredContent"))
        return claim_once(claim, IG_ITEM_RESULT, none, reply->labels[IG_KEY_ID]);
    /* Resources and prompts come from the server too, but answer no tool call. */
    return (ig_json_get(value, "contents") || ig_json_get(value, "messages")) &&
           claim_once(claim, IG_ITEM_RESULT, none, none);
}

bool ig_read_mcp(const ig_object *object, const ig_member *member, ig_claim *claim) {
    if (object->under == IG_KEY_PARAMS)
        return read_request(object, member, claim);
    if (ig_has(object, IG_KEY_JSONRPC))
        return read_reply(object, member, claim);
    bool is_bare_call = ig_has(object, IG_KEY_NAME) && ig_has(object, IG_KEY_ARGUMENTS);
    if (!is_bare_call || (member->key != IG_KEY_ARGUMENTS && member->key != IG_KEY_RESULT))
        return false;
    ig_claim_as(claim, member->key == IG_KEY_RESULT ? IG_ITEM_RESULT : IG_ITEM_CALL, "mcp", object);
    claim->happens_once = !claim->call_id.data;
    return true;
}
