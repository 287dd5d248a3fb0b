/* OpenTelemetry's GenAI conventions: a tool span's attributes, and a model span's message parts. */
#include "formats/readers.h"

static const char FORMAT[] = "otel-genai";

static bool claim_attribute(ig_claim *claim, ig_item_kind kind, const ig_object *attributes) {
    ig_claim_as(claim, kind, FORMAT, attributes);
    claim->happens_once = !claim->call_id.data;
    return true;
}

bool ig_read_otel(const ig_object *object, const ig_member *member, ig_claim *claim) {
    bool is_part = object->tags & IG_TAG_SPAN_PART;
    switch (member->key) {
    case IG_KEY_SPAN_ARGUMENTS:
        return claim_attribute(claim, IG_ITEM_CALL, object);
    case IG_KEY_SPAN_RESULT:
        return claim_attribute(claim, IG_ITEM_RESULT, object);
    case IG_KEY_ARGUMENTS:
        return is_part && ig_claim_as(claim, IG_ITEM_CALL, FORMAT, object);
    case IG_KEY_RESPONSE:
    case IG_KEY_RESULT:
        return is_part && ig_claim_as(claim, IG_ITEM_RESULT, FORMAT, object);
    default:
        return false;
    }
}
