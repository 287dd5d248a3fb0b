/* MCP's JSON-RPC messages, and the bare calls that gateways log from them. */
#include "formats/readers.h"

static const char FORMAT[] = "mcp";

static bool claim_once(ig_claim *claim, ig_item_kind kind, ig_text tool, ig_text id) {
    *claim = (ig_claim){
        .kind = kind, .format = FORMAT, .tool = tool, .call_id = id, .happens_once = true};
    return true;
}

static bool read_request(const ig_object *params, const ig_member *member, ig_claim *claim) {
    const ig_object *request = params->parent;
    return request->tags & IG_TAG_TOOLS_CALL && ig_is_arguments(params, member, IG_KEY_ARGUMENTS) &&
           claim_once(claim, IG_ITEM_CALL, params->labels[IG_KEY_NAME], request->labels[IG_KEY_ID]);
}

static bool read_bare_call(const ig_object *call, const ig_member *member, ig_claim *claim) {
    bool is_result = member->key == IG_KEY_RESULT || member->key == IG_KEY_OUTPUT ||
                     member->key == IG_KEY_RESPONSE;
    if (!is_result && member->key != IG_KEY_ARGUMENTS)
        return false;
    ig_claim_as(claim, is_result ? IG_ITEM_RESULT : IG_ITEM_CALL, FORMAT, call);
    claim->happens_once = !claim->call_id.data;
    return true;
}

/* A reply does not name its method, so what it holds must tell. */
static bool read_reply(const ig_object *reply, const ig_member *member, ig_claim *claim) {
    const ig_text none = {0};
    const ig_json *value = member->value;
    bool is_rpc = ig_has(reply, IG_KEY_JSONRPC);
    if (member->key == IG_KEY_ERROR)
        return is_rpc && claim_once(claim, IG_ITEM_RESULT, none, reply->labels[IG_KEY_ID]);
    /* Outside JSON-RPC, a `result` with a role is a model's message in somebody's envelope. */
    if (member->key != IG_KEY_RESULT || (!is_rpc && ig_json_get(value, "role")))
        return false;
    if (ig_json_get(value, "content") || ig_json_get(value, "structuredContent"))
        return claim_once(claim, IG_ITEM_RESULT, none, reply->labels[IG_KEY_ID]);
    /* Resources and prompts come from the server too, but answer no tool call. */
    return is_rpc && (ig_json_get(value, "contents") || ig_json_get(value, "messages")) &&
           claim_once(claim, IG_ITEM_RESULT, none, none);
}

bool ig_read_mcp(const ig_object *object, const ig_member *member, ig_claim *claim) {
    if (object->under == IG_KEY_PARAMS && ig_has(object->parent, IG_KEY_METHOD))
        return read_request(object, member, claim);
    if (ig_has(object, IG_KEY_NAME) && ig_has(object, IG_KEY_ARGUMENTS))
        return read_bare_call(object, member, claim);
    return read_reply(object, member, claim);
}
