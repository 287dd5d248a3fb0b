#include "formats/memory.h"

#include "base/base.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

uint64_t ig_hash_text(ig_text text, uint64_t seed) {
    /* Seeding XXH3 itself would derive a new secret for every long text. */
    const uint64_t parts[] = {seed, text.size ? XXH3_64bits(text.data, text.size) : 0};
    return XXH3_64bits(parts, sizeof parts);
}

uint64_t ig_hash_json(const ig_json *value, uint64_t seed) {
    ig_json_type type = ig_json_type_of(value);
    uint64_t hash = seed + type;
    if (type == IG_JSON_STRING)
        return ig_hash_text(ig_json_string(value), hash);
    if (type != IG_JSON_ARRAY && type != IG_JSON_OBJECT)
        return ig_hash_text(ig_json_source(value), hash);
    IG_JSON_EACH(child, value) {
        if (type == IG_JSON_ARRAY)
            hash = ig_hash_json(child, hash);
        else
            hash += ig_hash_json(child, ig_hash_text(ig_json_key(child), seed));
    }
    return hash;
}

void ig_calls_add(ig_calls *calls, uint64_t id, ig_text tool) {
    size_t slot = calls->count++ % IG_CALLS_KEPT;
    size_t size = tool.size <= IG_CALL_NAME_MAX ? tool.size : 0;
    calls->ids[slot] = id;
    calls->names[slot].size = (uint8_t)size;
    if (size)
        memcpy(calls->names[slot].text, tool.data, size);
}

ig_text ig_calls_find(const ig_calls *calls, uint64_t id) {
    size_t kept = IG_MIN(calls->count, (size_t)IG_CALLS_KEPT);
    for (size_t age = 1; age <= kept; age++) {
        size_t slot = (calls->count - age) % IG_CALLS_KEPT;
        if (calls->ids[slot] != id)
            continue;
        size_t size = calls->names[slot].size;
        return (ig_text){size ? calls->names[slot].text : NULL, size};
    }
    return (ig_text){0};
}

ig_text ig_calls_join(ig_calls *calls, const ig_item *item) {
    if (item->kind == IG_ITEM_CALL)
        ig_calls_add(calls, ig_call_key(item), item->tool);
    else if (!item->tool.data)
        return ig_calls_find(calls, ig_call_key(item));
    return item->tool;
}

bool ig_seen_before(ig_seen *seen, uint64_t key, bool is_flagged) {
    uint64_t *set = ig_seen_set(seen, key, is_flagged);
    /* Moves the key to the front of its set, which drops the one that was used longest ago. */
    uint64_t displaced = key;
    for (size_t way = 0; way < IG_SEEN_WAYS; way++) {
        uint64_t held = set[way];
        set[way] = displaced;
        if (held == key)
            return true;
        displaced = held;
    }
    return false;
}
