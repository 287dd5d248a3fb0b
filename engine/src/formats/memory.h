/* What a reader remembers of a log, in a fixed amount of memory. */
#ifndef IG_FORMATS_MEMORY_H
#define IG_FORMATS_MEMORY_H

#include "formats/formats.h"

enum { IG_CALLS_KEPT = 512, IG_CALL_NAME_MAX = 255, IG_SEEN_SETS = 1 << 15, IG_SEEN_WAYS = 8 };

uint64_t ig_hash_text(ig_text text, uint64_t seed);
/* The same for equal values, however they are spaced, escaped or ordered in an object. */
uint64_t ig_hash_json(const ig_json *value, uint64_t seed);

/* The tools of the latest calls, by the hash of their id. Empty once `count` is 0. */
typedef struct ig_calls {
    size_t count;
    uint64_t ids[IG_CALLS_KEPT];
    struct {
        uint8_t size;
        char text[IG_CALL_NAME_MAX];
    } names[IG_CALLS_KEPT];
} ig_calls;

void ig_calls_add(ig_calls *calls, uint64_t id, ig_text tool);
/* Absent for a call that is unknown. Lasts until the next addition. */
ig_text ig_calls_find(const ig_calls *calls, uint64_t id);
/* Remembers a call's tool. Returns the item's own, or else that of the call which it answers. */
ig_text ig_calls_join(ig_calls *calls, const ig_item *item);

/* Never 0. Items without an id share one. */
static inline uint64_t ig_call_key(const ig_item *item) {
    return ig_hash_text(item->call_id, 0) | 1;
}

/* The history met most recently. Flagged items are kept apart, so that the far more numerous clean
 * ones never push them out. Empty when zeroed. */
typedef struct ig_seen {
    uint64_t keys[2][IG_SEEN_SETS][IG_SEEN_WAYS];
} ig_seen;

static inline uint64_t *ig_seen_set(ig_seen *seen, uint64_t key, bool is_flagged) {
    return seen->keys[is_flagged][(key >> 32) % IG_SEEN_SETS];
}

/* Remembers `key`, which is not 0, and says whether it was known. */
bool ig_seen_before(ig_seen *seen, uint64_t key, bool is_flagged);

#endif
