#include "formats/object.h"

#include "base/base.h"

_Static_assert(IG_KEY_COUNT <= 64, "an object's keys are a set of 64 bits");

/* A label is repeated on every item below it, so a long one would make the work quadratic. */
enum { MAX_LABEL = 512 };

typedef struct word {
    const char *text;
    size_t size;
    uint32_t meaning;
} word;

#define WORD(text, meaning)                                                                        \
    { text, sizeof(text) - 1, meaning }

static const word KEYS[] = {
    WORD("id", IG_KEY_ID),
    WORD("type", IG_KEY_TYPE),
    WORD("role", IG_KEY_ROLE),
    WORD("name", IG_KEY_NAME),
    WORD("tool", IG_KEY_TOOL),
    WORD("text", IG_KEY_TEXT),
    WORD("content", IG_KEY_CONTENT),
    WORD("arguments", IG_KEY_ARGUMENTS),
    WORD("result", IG_KEY_RESULT),
    WORD("input", IG_KEY_INPUT),
    WORD("output", IG_KEY_OUTPUT),
    WORD("outputs", IG_KEY_OUTPUT),
    WORD("function", IG_KEY_FUNCTION),
    WORD("call_id", IG_KEY_CALL_ID),
    WORD("tool_call_id", IG_KEY_CALL_ID),
    WORD("tool_use_id", IG_KEY_CALL_ID),
    WORD("toolUseId", IG_KEY_CALL_ID),
    WORD("agent", IG_KEY_AGENT),
    WORD("agent_id", IG_KEY_AGENT),
    WORD("agentId", IG_KEY_AGENT),
    WORD("agent_name", IG_KEY_AGENT),
    WORD("pipeline_name", IG_KEY_AGENT),
    WORD("user_api_key_alias", IG_KEY_AGENT),
    WORD("timestamp", IG_KEY_TIME),
    WORD("@timestamp", IG_KEY_TIME),
    WORD("time", IG_KEY_TIME),
    WORD("ts", IG_KEY_TIME),
    WORD("created", IG_KEY_TIME),
    WORD("created_at", IG_KEY_TIME),
    WORD("startTime", IG_KEY_TIME),
    WORD("start_time", IG_KEY_TIME),
    WORD("startTimeUnixNano", IG_KEY_TIME),
    WORD("method", IG_KEY_METHOD),
    WORD("jsonrpc", IG_KEY_JSONRPC),
    WORD("model", IG_KEY_MODEL),
    WORD("message", IG_KEY_MESSAGE),
    WORD("messages", IG_KEY_MESSAGES),
    WORD("log", IG_KEY_LOG_LINE),
    WORD("msg", IG_KEY_LOG_LINE),
    WORD("textPayload", IG_KEY_LOG_LINE),
    WORD("metadata", IG_KEY_METADATA),
    WORD("resource", IG_KEY_RESOURCE),
    WORD("params", IG_KEY_PARAMS),
    WORD("Params", IG_KEY_PARAMS),
    WORD("custom", IG_KEY_CUSTOM),
    WORD("functionCall", IG_KEY_FUNCTION_CALL),
    WORD("function_call", IG_KEY_FUNCTION_CALL),
    WORD("functionResponse", IG_KEY_FUNCTION_RESPONSE),
    WORD("function_response", IG_KEY_FUNCTION_RESPONSE),
    WORD("executableCode", IG_KEY_EXECUTABLE_CODE),
    WORD("executable_code", IG_KEY_EXECUTABLE_CODE),
    WORD("codeExecutionResult", IG_KEY_EXECUTION_RESULT),
    WORD("code_execution_result", IG_KEY_EXECUTION_RESULT),
    WORD("toolUse", IG_KEY_TOOL_USE),
    WORD("toolResult", IG_KEY_TOOL_RESULT),
    WORD("tool_calls", IG_KEY_TOOL_CALLS),
    WORD("tools", IG_KEY_TOOLS),
    WORD("functions", IG_KEY_TOOLS),
    WORD("functionDeclarations", IG_KEY_TOOLS),
    WORD("function_declarations", IG_KEY_TOOLS),
    WORD("toolSpec", IG_KEY_TOOL_SPEC),
    WORD("description", IG_KEY_DESCRIPTION),
    WORD("parentUuid", IG_KEY_PARENT_UUID),
    WORD("call_type", IG_KEY_CALL_TYPE),
    WORD("suite_name", IG_KEY_SUITE_NAME),
    WORD("attributes", IG_KEY_PAIRS),
    WORD("values", IG_KEY_PAIRS),
    WORD("args", IG_KEY_ARGS),
    WORD("action", IG_KEY_ACTION),
    WORD("operation", IG_KEY_ACTION),
    WORD("queries", IG_KEY_ACTION),
    WORD("code", IG_KEY_CODE),
    WORD("results", IG_KEY_RESULTS),
    WORD("response", IG_KEY_RESPONSE),
    WORD("error", IG_KEY_ERROR),
    WORD("parts", IG_KEY_PARTS),
    WORD("system", IG_KEY_SYSTEM),
    WORD("systemInstruction", IG_KEY_SYSTEM),
    WORD("system_instruction", IG_KEY_SYSTEM),
    WORD("instructions", IG_KEY_INSTRUCTIONS),
    WORD("task", IG_KEY_TASK),
    WORD("tool_call", IG_KEY_TOOL_CALL),
    WORD("toolUseResult", IG_KEY_TOOL_USE_RESULT),
    WORD("payload", IG_KEY_PAYLOAD),
    WORD("service.name", IG_KEY_AGENT),
    WORD("gen_ai.agent.name", IG_KEY_AGENT),
    WORD("gen_ai.tool.name", IG_KEY_NAME),
    WORD("gen_ai.tool.call.id", IG_KEY_CALL_ID),
    WORD("gen_ai.tool.call.arguments", IG_KEY_SPAN_ARGUMENTS),
    WORD("gen_ai.tool.call.result", IG_KEY_SPAN_RESULT),
};

static const word ROLES[] = {
    WORD("user", IG_TAG_USER),        WORD("assistant", IG_TAG_ASSISTANT),
    WORD("tool", IG_TAG_TOOL),        WORD("system", IG_TAG_SYSTEM),
    WORD("model", IG_TAG_ASSISTANT),  WORD("function", IG_TAG_TOOL),
    WORD("developer", IG_TAG_SYSTEM),
};

static const word TYPES[] = {
    WORD("tool_call", IG_TAG_SPAN_PART),        WORD("tool_call_response", IG_TAG_SPAN_PART),
    WORD("response_item", IG_TAG_ROLLOUT_ITEM), WORD("compacted", IG_TAG_ROLLOUT_ITEM),
    WORD("event_msg", IG_TAG_ROLLOUT_EVENT),
};

/* Providers keep adding tools, and name each one's types by these endings. */
static const word TYPE_ENDINGS[] = {
    WORD("tool_use", IG_TAG_TOOL_USE),
    WORD("tool_result", IG_TAG_TOOL_RESULT),
    WORD("_call", IG_TAG_CALL),
    WORD("function_call", IG_TAG_FUNCTION_CALL),
    WORD("tool_call", IG_TAG_FUNCTION_CALL),
    WORD("mcp_call", IG_TAG_FUNCTION_CALL),
    WORD("_call_output", IG_TAG_CALL_OUTPUT),
};

/* Inlined and unrolled over a constant table, this becomes a few comparisons of integers. */
static inline __attribute__((always_inline)) uint32_t look_up(const word *words, size_t count,
                                                              ig_text text) {
    if (!text.data)
        return 0;
#pragma GCC unroll 128
    for (size_t i = 0; i < count; i++)
        if (text.size == words[i].size && memcmp(text.data, words[i].text, words[i].size) == 0)
            return words[i].meaning;
    return 0;
}

static uint32_t type_tags(ig_text type) {
    uint32_t tags = look_up(TYPES, IG_COUNT(TYPES), type);
#pragma GCC unroll 8
    for (size_t i = 0; i < IG_COUNT(TYPE_ENDINGS); i++) {
        const word *ending = &TYPE_ENDINGS[i];
        if (type.data && type.size >= ending->size &&
            memcmp(type.data + type.size - ending->size, ending->text, ending->size) == 0)
            tags |= ending->meaning;
    }
    return tags;
}

bool ig_is_pair_list(const ig_json *array) {
    return ig_json_type_of(array) == IG_JSON_ARRAY && ig_json_get(ig_json_first(array), "key");
}

static ig_member read_pair(const ig_json *pair) {
    const ig_json *second = ig_json_next(ig_json_first(pair));
    const ig_json *value = ig_json_get(pair, "value");
    ig_text name = ig_json_string(ig_json_get(pair, "key"));
    if (!name.data || !value || ig_json_next(second))
        return (ig_member){.value = pair};
    const ig_json *leaf = ig_json_first(value);
    bool is_string = ig_text_is(ig_json_key(leaf), "stringValue") && !ig_json_next(leaf);
    return (ig_member){.name = name, .value = is_string ? leaf : value};
}

static ig_member read_child(bool is_pair, const ig_json *child) {
    return is_pair ? read_pair(child) : (ig_member){.name = ig_json_key(child), .value = child};
}

static ig_key key_of(ig_text name) {
    return (ig_key)look_up(KEYS, IG_COUNT(KEYS), name);
}

ig_member ig_object_member(const ig_object *object, const ig_json *child, size_t index) {
    ig_member member = read_child(object->is_pairs, child);
    bool is_known = index < IG_COUNT(object->first_keys);
    ig_key key = is_known ? (ig_key)object->first_keys[index] : key_of(member.name);
    /* Field by field: copying the whole would stall on the narrow stores just made. */
    return (ig_member){key, {member.name.data, member.name.size}, member.value};
}

static void set_label(ig_object *object, ig_key key, const ig_json *value) {
    ig_text text =
        ig_json_type_of(value) == IG_JSON_NUMBER ? ig_json_source(value) : ig_json_string(value);
    if (text.size)
        object->labels[key] = (ig_text){text.data, IG_MIN(text.size, (size_t)MAX_LABEL)};
}

/* LiteLLM names the caller in `metadata`, and OTLP in `resource`: beside the calls, not above. */
static void adopt_agent(ig_object *object, const ig_json *container) {
    bool is_pairs = ig_is_pair_list(container);
    IG_JSON_EACH(child, container) {
        ig_member member = read_child(is_pairs, child);
        if (key_of(member.name) == IG_KEY_AGENT)
            set_label(object, IG_KEY_AGENT, member.value);
    }
}

static void note_member(ig_object *object, const ig_member *member) {
    object->keys |= (uint64_t)1 << member->key;
    if (member->key < IG_KEY_LABELS_END)
        set_label(object, member->key, member->value);
    if (member->key == IG_KEY_TYPE)
        object->tags |= type_tags(ig_json_string(member->value));
    else if (member->key == IG_KEY_ROLE)
        object->tags |= look_up(ROLES, IG_COUNT(ROLES), ig_json_string(member->value));
    else if (member->key == IG_KEY_METHOD &&
             ig_text_is(ig_json_string(member->value), "tools/call"))
        object->tags |= IG_TAG_TOOLS_CALL;
    else if (member->key == IG_KEY_METADATA)
        adopt_agent(object, member->value);
    else if (member->key == IG_KEY_RESOURCE)
        adopt_agent(object, ig_json_get(member->value, "attributes"));
}

static const char *envelope_of(const ig_object *object) {
    if (ig_has(object, IG_KEY_PARENT_UUID))
        return "claude-code";
    if (object->tags & IG_TAG_ROLLOUT_ITEM)
        return "codex";
    if (ig_has(object, IG_KEY_CALL_TYPE))
        return "litellm";
    if (ig_has(object, IG_KEY_SUITE_NAME))
        return "agentdojo";
    return object->parent->envelope;
}

static bool is_models_body(const ig_json *value) {
    static const char *const BODY_KEYS[] = {"role", "messages", "choices", "contents",
                                            "candidates"};
    if (ig_json_type_of(value) == IG_JSON_ARRAY)
        value = ig_json_first(value);
    for (size_t i = 0; i < IG_COUNT(BODY_KEYS); i++)
        if (ig_json_get(value, BODY_KEYS[i]))
            return true;
    return false;
}

/* Loggers give a request to a model types such as `llm_call`. A function's call is never taken
 * for one, whatever its arguments look like. */
static bool is_logged_request(const ig_object *object) {
    if ((object->tags & (IG_TAG_CALL | IG_TAG_FUNCTION_CALL)) != IG_TAG_CALL)
        return false;
    return is_models_body(ig_json_get(object->json, "input")) ||
           is_models_body(ig_json_get(object->json, "output"));
}

void ig_object_summarise(ig_object *object, const ig_json *json, const ig_object *parent,
                         ig_key under) {
    object->json = json;
    object->parent = parent;
    object->under = under;
    object->is_pairs = ig_json_type_of(json) == IG_JSON_ARRAY;
    object->keys = 0;
    object->tags = 0;
    for (ig_key key = IG_KEY_OTHER; key < IG_KEY_AGENT; key++)
        object->labels[key] = (ig_text){0};
    object->labels[IG_KEY_AGENT] = parent->labels[IG_KEY_AGENT];
    object->labels[IG_KEY_TIME] = parent->labels[IG_KEY_TIME];
    size_t index = 0;
    IG_JSON_EACH(child, json) {
        ig_member member = read_child(object->is_pairs, child);
        member.key = key_of(member.name);
        if (index < IG_COUNT(object->first_keys))
            object->first_keys[index++] = (uint8_t)member.key;
        if (member.key != IG_KEY_OTHER)
            note_member(object, &member);
    }
    if (is_logged_request(object))
        object->tags &= ~(uint32_t)IG_TAG_CALL;
    object->envelope = envelope_of(object);
}
