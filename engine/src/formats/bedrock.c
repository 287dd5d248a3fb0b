/* Amazon Bedrock's Converse. */
#include "formats/readers.h"

static const char FORMAT[] = "bedrock-converse";

bool ig_read_bedrock(const ig_object *object, const ig_member *member, ig_claim *claim) {
    if (object->under == IG_KEY_TOOL_USE && ig_is_arguments(object, member, IG_KEY_INPUT))
        return ig_claim_as(claim, IG_ITEM_CALL, FORMAT, object);
    if (member->key == IG_KEY_CONTENT && object->under == IG_KEY_TOOL_RESULT)
        return ig_claim_as(claim, IG_ITEM_RESULT, FORMAT, object);
    return false;
}
