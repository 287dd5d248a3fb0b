/* What surrounds the calls, and looks much the same in every API: messages and tool descriptions.
 */
#include "formats/readers.h"

enum { SPEAKERS = IG_TAG_USER | IG_TAG_SYSTEM | IG_TAG_ASSISTANT };

static const char FORMAT[] = "conversation";

static uint32_t own_speakers(const ig_object *object) {
    return object->under == IG_KEY_SYSTEM ? IG_TAG_SYSTEM : object->tags & SPEAKERS;
}

/* A block of a message speaks with the message's voice. */
static uint32_t speakers(const ig_object *object) {
    bool is_block = object->under == IG_KEY_CONTENT || object->under == IG_KEY_PARTS;
    uint32_t own = own_speakers(object);
    return !own && is_block ? own_speakers(object->parent) : own;
}

static bool claim_words(ig_claim *claim, uint32_t voices) {
    /* With two roles, the words are not taken for the user's, which others trust. */
    ig_item_kind kind = IG_ITEM_ASSISTANT_MESSAGE;
    if (voices == IG_TAG_USER)
        kind = IG_ITEM_USER_MESSAGE;
    else if (voices == IG_TAG_SYSTEM)
        kind = IG_ITEM_SYSTEM_MESSAGE;
    *claim = (ig_claim){.kind = kind, .format = FORMAT};
    return voices != 0;
}

bool ig_read_message(const ig_object *object, const ig_member *member, ig_claim *claim) {
    if (ig_json_type_of(member->value) != IG_JSON_STRING)
        return false;
    bool is_request = ig_has(object, IG_KEY_MODEL) || ig_has(object, IG_KEY_MESSAGES);
    switch (member->key) {
    case IG_KEY_CONTENT:
    case IG_KEY_TEXT:
        return claim_words(claim, speakers(object));
    case IG_KEY_SYSTEM:
    case IG_KEY_INSTRUCTIONS:
        return is_request && claim_words(claim, IG_TAG_SYSTEM);
    case IG_KEY_INPUT:
        return is_request && claim_words(claim, IG_TAG_USER);
    default:
        return false;
    }
}

bool ig_read_tool_description(const ig_object *object, ig_claim *claim) {
    bool is_wrapped = object->under == IG_KEY_FUNCTION || object->under == IG_KEY_CUSTOM ||
                      object->under == IG_KEY_TOOL_SPEC;
    bool is_listed = (is_wrapped ? object->parent : object)->under == IG_KEY_TOOLS;
    if (!is_listed || !(ig_has(object, IG_KEY_NAME) || ig_has(object, IG_KEY_DESCRIPTION)))
        return false;
    *claim =
        (ig_claim){.kind = IG_ITEM_TOOL, .format = FORMAT, .tool = object->labels[IG_KEY_NAME]};
    return true;
}
