/* A summary of one JSON object, made in one pass, from which the readers tell its shape. */
#ifndef IG_FORMATS_OBJECT_H
#define IG_FORMATS_OBJECT_H

#include "json/json.h"

/* The member names that matter to some format. Spellings that mean the same share a value. */
typedef enum ig_key {
    IG_KEY_OTHER,
    /* Labels: their text is kept in the summary. */
    IG_KEY_NAME,
    IG_KEY_TOOL,
    IG_KEY_FUNCTION,
    IG_KEY_TYPE,
    IG_KEY_ID,
    IG_KEY_CALL_ID,
    IG_KEY_AGENT,
    IG_KEY_TIME,
    IG_KEY_LABELS_END,
    /* Members whose presence tells a shape, or that hold what a reader reports. */
    IG_KEY_ROLE = IG_KEY_LABELS_END,
    IG_KEY_METHOD,
    IG_KEY_JSONRPC,
    IG_KEY_MODEL,
    IG_KEY_MESSAGE,
    IG_KEY_MESSAGES,
    IG_KEY_LOG_LINE,
    IG_KEY_METADATA,
    IG_KEY_RESOURCE,
    IG_KEY_PARAMS,
    IG_KEY_CUSTOM,
    IG_KEY_FUNCTION_CALL,
    IG_KEY_FUNCTION_RESPONSE,
    IG_KEY_EXECUTABLE_CODE,
    IG_KEY_EXECUTION_RESULT,
    IG_KEY_TOOL_USE,
    IG_KEY_TOOL_RESULT,
    IG_KEY_TOOL_CALLS,
    IG_KEY_TOOLS,
    IG_KEY_TOOL_SPEC,
    IG_KEY_DESCRIPTION,
    IG_KEY_PARENT_UUID,
    IG_KEY_CALL_TYPE,
    IG_KEY_SUITE_NAME,
    IG_KEY_PAIRS,
    /* Only these, and a name, are offered to the readers. */
    IG_KEY_PAYLOADS,
    IG_KEY_ARGUMENTS = IG_KEY_PAYLOADS,
    IG_KEY_ARGS,
    IG_KEY_INPUT,
    IG_KEY_ACTION,
    IG_KEY_CODE,
    IG_KEY_RESULT,
    IG_KEY_RESULTS,
    IG_KEY_RESPONSE,
    IG_KEY_OUTPUT,
    IG_KEY_ERROR,
    IG_KEY_CONTENT,
    IG_KEY_PARTS,
    IG_KEY_TEXT,
    IG_KEY_SYSTEM,
    IG_KEY_INSTRUCTIONS,
    IG_KEY_TASK,
    IG_KEY_TOOL_CALL,
    IG_KEY_TOOL_USE_RESULT,
    IG_KEY_PAYLOAD,
    IG_KEY_SPAN_ARGUMENTS,
    IG_KEY_SPAN_RESULT,
    IG_KEY_COUNT
} ig_key;

/* What `type`, `role` and `method` say. An object that repeats a key has the tags of every copy. */
typedef enum ig_tag {
    IG_TAG_USER = 1 << 0,
    IG_TAG_SYSTEM = 1 << 1,
    IG_TAG_ASSISTANT = 1 << 2,
    IG_TAG_TOOL = 1 << 3,
    IG_TAG_TOOL_USE = 1 << 4,
    IG_TAG_TOOL_RESULT = 1 << 5,
    IG_TAG_CALL = 1 << 6,
    IG_TAG_CALL_OUTPUT = 1 << 7,
    IG_TAG_SPAN_PART = 1 << 8,
    IG_TAG_ROLLOUT_ITEM = 1 << 9,
    IG_TAG_ROLLOUT_EVENT = 1 << 10,
    IG_TAG_TOOLS_CALL = 1 << 11,
    IG_TAG_FUNCTION_CALL = 1 << 12
} ig_tag;

typedef struct ig_member {
    ig_key key;
    ig_text name;
    const ig_json *value;
} ig_member;

typedef struct ig_object {
    const ig_json *json;
    const struct ig_object *parent; /* The nearest object round this one; empty round the record. */
    ig_key under;                   /* The parent's member that holds it. */
    bool is_pairs;                  /* An OTLP list of keys and values, read as an object. */
    uint8_t first_keys[32];         /* Of the first members, so that each is looked up once. */
    uint64_t keys;
    uint32_t tags;
    const char *envelope; /* The format of the log round it, if that has a name of its own. */
    ig_text labels[IG_KEY_LABELS_END]; /* Agent and time are inherited. */
} ig_object;

void ig_object_summarise(ig_object *object, const ig_json *json, const ig_object *parent,
                         ig_key under);

/* Reads the child of `object->json` at `index`. The name is absent for a pair that is not
 * well-formed. */
ig_member ig_object_member(const ig_object *object, const ig_json *child, size_t index);

static inline bool ig_starts_like_json(ig_text text) {
    size_t at = 0;
    while (at < text.size && (unsigned char)text.data[at] <= ' ')
        at++;
    return at < text.size && (text.data[at] == '{' || text.data[at] == '[');
}

/* Whether `array` starts like an OTLP list of keys and values. */
bool ig_is_pair_list(const ig_json *array);

static inline bool ig_has(const ig_object *object, ig_key key) {
    return object->keys >> key & 1;
}

static inline bool ig_has_payload(const ig_object *object) {
    return object->keys >> IG_KEY_PAYLOADS != 0;
}

/* The id that joins a call to its result. */
static inline ig_text ig_call_id(const ig_object *object) {
    ig_text id = object->labels[IG_KEY_CALL_ID];
    return id.data ? id : object->labels[IG_KEY_ID];
}

#endif
