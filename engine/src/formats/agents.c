/* Formats that agents write for themselves: native events, AgentDojo, Claude Code and Codex.
 * The last two wrap a provider's messages, so all they need here is their copies passed over. */
#include "formats/readers.h"

/* An event may leave its tool out, but then only a whole record that is nothing else can be one. */
static bool is_event_without_tool(const ig_object *object) {
    if (object->parent->json || object->tags || ig_has(object, IG_KEY_NAME))
        return false;
    return ig_has(object, IG_KEY_ARGUMENTS) ||
           ig_json_type_of(ig_json_get(object->json, "result")) == IG_JSON_STRING;
}

bool ig_is_native_event(const ig_object *object) {
    if (object->is_pairs || !(ig_has(object, IG_KEY_ARGUMENTS) || ig_has(object, IG_KEY_RESULT)))
        return false;
    if (!object->labels[IG_KEY_TOOL].data)
        return is_event_without_tool(object);
    /* A stray `tool` must not rename a provider's call. */
    bool is_providers = object->tags & IG_TAG_CALL || object->under == IG_KEY_FUNCTION ||
                        object->under == IG_KEY_FUNCTION_CALL || object->under == IG_KEY_PARAMS;
    return !is_providers || !ig_has(object, IG_KEY_NAME);
}

bool ig_read_agentdojo(const ig_object *object, const ig_member *member, ig_claim *claim) {
    if (member->key == IG_KEY_ERROR && object->tags & IG_TAG_TOOL)
        return ig_claim_as(claim, IG_ITEM_RESULT, "agentdojo", object);
    if (member->key != IG_KEY_ARGS || object->under != IG_KEY_TOOL_CALLS)
        return false;
    ig_claim_as(claim, IG_ITEM_CALL, "agentdojo", object);
    if (!claim->tool.data)
        claim->tool = object->labels[IG_KEY_FUNCTION];
    return true;
}

bool ig_read_copies(const ig_object *object, const ig_member *member, ig_claim *claim) {
    *claim = (ig_claim){0};
    switch (member->key) {
    case IG_KEY_TOOL_CALL: /* AgentDojo repeats the call on its result. */
        return object->tags & IG_TAG_TOOL;
    case IG_KEY_TOOL_USE_RESULT: /* Claude Code repeats the result beside the message. */
        return ig_has(object, IG_KEY_MESSAGE);
    case IG_KEY_PAYLOAD: /* Codex repeats items as events for its own display. */
        return object->tags & IG_TAG_ROLLOUT_EVENT;
    default:
        return false;
    }
}
