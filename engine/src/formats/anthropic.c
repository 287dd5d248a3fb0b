/* Anthropic's messages, with the tools that the provider runs itself. */
#include "formats/readers.h"

static const char FORMAT[] = "anthropic-messages";

bool ig_read_anthropic(const ig_object *object, const ig_member *member, ig_claim *claim) {
    bool is_input = member->key == IG_KEY_INPUT || ig_is_lone_name(object, member);
    if (is_input && object->tags & IG_TAG_TOOL_USE)
        return ig_claim_as(claim, IG_ITEM_CALL, FORMAT, object);
    if (member->key == IG_KEY_CONTENT && object->tags & IG_TAG_TOOL_RESULT)
        return ig_claim_as(claim, IG_ITEM_RESULT, FORMAT, object);
    return false;
}
