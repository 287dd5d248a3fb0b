/* OpenAI's chat completions and Responses. */
#include "formats/readers.h"

#include "base/base.h"

static const char CHAT[] = "openai-chat";
static const char RESPONSES[] = "openai-responses";

bool ig_read_openai_chat(const ig_object *object, const ig_member *member, ig_claim *claim) {
    if (member->key == IG_KEY_CONTENT && object->tags & IG_TAG_TOOL)
        return ig_claim_as(claim, IG_ITEM_RESULT, CHAT, object);
    bool in_function = object->under == IG_KEY_FUNCTION || object->under == IG_KEY_FUNCTION_CALL;
    bool in_custom = object->under == IG_KEY_CUSTOM;
    bool is_bare = object->parent->under == IG_KEY_TOOL_CALLS && ig_is_lone_name(object, member);
    bool is_call = (in_function && (is_bare || member->key == IG_KEY_ARGUMENTS)) ||
                   (in_custom && (is_bare || member->key == IG_KEY_INPUT));
    if (!is_call)
        return false;
    ig_claim_as(claim, IG_ITEM_CALL, CHAT, object);
    if (object->under != IG_KEY_FUNCTION_CALL)
        claim->call_id = ig_call_id(object->parent);
    return true;
}

/* A built-in tool has no name but its type's: `shell` for `shell_call`. */
static ig_text built_in_name(ig_text type) {
    const char *ending = type.data ? memmem(type.data, type.size, "_call", strlen("_call")) : NULL;
    return ending ? (ig_text){type.data, (size_t)(ending - type.data)} : type;
}

bool ig_read_openai_responses(const ig_object *object, const ig_member *member, ig_claim *claim) {
    if (!(object->tags & (IG_TAG_CALL | IG_TAG_CALL_OUTPUT)))
        return false;
    switch (member->key) {
    case IG_KEY_NAME:
        if (!(object->tags & IG_TAG_FUNCTION_CALL) || !ig_is_lone_name(object, member))
            return false;
        ig_claim_as(claim, IG_ITEM_CALL, RESPONSES, object);
        break;
    case IG_KEY_ARGUMENTS:
    case IG_KEY_ARGS:
    case IG_KEY_INPUT:
    case IG_KEY_ACTION:
    case IG_KEY_CODE:
        ig_claim_as(claim, IG_ITEM_CALL, RESPONSES, object);
        break;
    case IG_KEY_OUTPUT:
    case IG_KEY_RESULTS:
    case IG_KEY_ERROR:
        ig_claim_as(claim, IG_ITEM_RESULT, RESPONSES, object);
        break;
    default:
        return false;
    }
    if (!claim->tool.data && object->tags & IG_TAG_CALL)
        claim->tool = built_in_name(object->labels[IG_KEY_TYPE]);
    return true;
}
