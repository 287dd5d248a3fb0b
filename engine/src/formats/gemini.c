/* Gemini's parts, which have no type: the key that holds one says what it is. */
#include "formats/readers.h"

#include "base/base.h"

static const char FORMAT[] = "gemini";

static bool claim_code(ig_claim *claim, ig_item_kind kind, const ig_object *object) {
    ig_claim_as(claim, kind, FORMAT, object);
    claim->tool = ig_text_of("code_execution");
    return true;
}

bool ig_read_gemini(const ig_object *object, const ig_member *member, ig_claim *claim) {
    switch (object->under) {
    case IG_KEY_FUNCTION_CALL:
        /* OpenAI's legacy call stands under the same key, but has `arguments`. */
        if (member->key == IG_KEY_NAME && ig_has(object, IG_KEY_ARGUMENTS))
            return false;
        return ig_is_arguments(object, member, IG_KEY_ARGS) &&
               ig_claim_as(claim, IG_ITEM_CALL, FORMAT, object);
    case IG_KEY_FUNCTION_RESPONSE:
        return (member->key == IG_KEY_RESPONSE || member->key == IG_KEY_PARTS) &&
               ig_claim_as(claim, IG_ITEM_RESULT, FORMAT, object);
    case IG_KEY_EXECUTABLE_CODE:
        return member->key == IG_KEY_CODE && claim_code(claim, IG_ITEM_CALL, object);
    case IG_KEY_EXECUTION_RESULT:
        return member->key == IG_KEY_OUTPUT && claim_code(claim, IG_ITEM_RESULT, object);
    default:
        return false;
    }
}
