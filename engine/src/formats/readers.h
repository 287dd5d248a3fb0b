/* One reader a format. The walker offers them an object's members one at a time, so a repeated
 * key is offered again, and it looks inside every member that no reader claims. */
#ifndef IG_FORMATS_READERS_H
#define IG_FORMATS_READERS_H

#include "formats/formats.h"
#include "formats/object.h"

/* What a reader makes of a member. A claim with no format passes over a copy of something else. */
typedef struct ig_claim {
    ig_item_kind kind;
    const char *format;
    ig_text tool;
    ig_text call_id;
    bool happens_once; /* Not part of a history: a second one is a second event. */
} ig_claim;

typedef bool ig_reader_fn(const ig_object *object, const ig_member *member, ig_claim *claim);

ig_reader_fn ig_read_agentdojo;
ig_reader_fn ig_read_anthropic;
ig_reader_fn ig_read_bedrock;
ig_reader_fn ig_read_copies;
ig_reader_fn ig_read_gemini;
ig_reader_fn ig_read_mcp;
ig_reader_fn ig_read_message;
ig_reader_fn ig_read_openai_chat;
ig_reader_fn ig_read_openai_responses;
ig_reader_fn ig_read_otel;

/* These two are about a whole object. */
bool ig_is_native_event(const ig_object *object);
bool ig_read_tool_description(const ig_object *object, ig_claim *claim);

/* Claims a member for the tool and the call that its own object names. */
static inline bool ig_claim_as(ig_claim *claim, ig_item_kind kind, const char *format,
                               const ig_object *object) {
    *claim = (ig_claim){.kind = kind,
                        .format = format,
                        .tool = object->labels[IG_KEY_NAME],
                        .call_id = ig_call_id(object)};
    return true;
}

/* A call that takes no arguments still names a tool, so its name stands in for them. */
static inline bool ig_is_arguments(const ig_object *object, const ig_member *member, ig_key key) {
    return member->key == key || (member->key == IG_KEY_NAME && !ig_has(object, key));
}

/* The same for shapes that are loose enough to keep their arguments under another key. */
static inline bool ig_is_lone_name(const ig_object *object, const ig_member *member) {
    return member->key == IG_KEY_NAME && !ig_has_payload(object);
}

#endif
