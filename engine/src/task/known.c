#include "task/known.h"

#include "base/base.h"
#include "base/utf8.h"
#include "detect/symbol.h"
#include "formats/memory.h"
#include "task/address.h"
#include "task/amount.h"
#include "task/words.h"

#include <stdlib.h>

enum {
    MAX_VALUE = 2048,
    FIRST_SLOTS = 256,
    MAX_SLOTS = 1 << 20,
    MAX_BYTES = 16 << 20,
    MAX_PROBES = 64,
    MAX_GROUPS = 9, /* An IBAN has no more. */
    MAX_GROUPED = 48
};

static const char PUNCTUATION[] = ".,;:!?'\"`()[]{}<>*#@/";

struct ig_known_slot {
    uint32_t at;
    uint16_t size;
    uint16_t origins; /* None in a free slot. */
};

/* Empty if the value is too long to keep. */
static ig_text key_of(ig_text value, char out[MAX_VALUE]) {
    value = ig_trim(value, PUNCTUATION);
    if (value.size > MAX_VALUE)
        return (ig_text){out, 0};
    const ig_view view = {(const uint8_t *)value.data, (uint32_t)value.size, 0};
    bool is_number = ig_is_number_like(value);
    size_t size = 0;
    for (uint32_t at = 0; at < view.size;) {
        ig_symbol symbol = {.character = view.bytes[at], .size = 1};
        if (ig_starts_escape(symbol.character)) {
            ig_symbol escaped = ig_read_escaped(&view, at);
            symbol = escaped.character < 0x80 ? escaped : symbol;
        }
        at += symbol.size;
        if (!is_number || ig_is_alnum(symbol.character))
            out[size++] = ig_lower((char)symbol.character);
    }
    return (ig_text){out, size};
}

static ig_text value_in(const ig_known *known, const ig_known_slot *slot) {
    return (ig_text){known->values.data + slot->at, slot->size};
}

/* The key's slot or a free one; NULL if colliding values have crowded it out. */
static ig_known_slot *find_slot(const ig_known *known, ig_text key) {
    uint64_t hash = ig_hash_text(key, 0);
    for (size_t probe = 0; known->capacity && probe < MAX_PROBES; probe++) {
        ig_known_slot *slot = &known->slots[(hash + probe) & (known->capacity - 1)];
        if (!slot->origins || ig_text_equal(value_in(known, slot), key))
            return slot;
    }
    return NULL;
}

static bool grow(ig_known *known) {
    ig_known larger = *known;
    larger.capacity = IG_MAX(known->capacity * 2, (size_t)FIRST_SLOTS);
    larger.slots = calloc(larger.capacity, sizeof *larger.slots);
    if (!larger.slots)
        return false;
    for (size_t i = 0; i < known->capacity; i++) {
        const ig_known_slot *old = &known->slots[i];
        ig_known_slot *slot = old->origins ? find_slot(&larger, value_in(known, old)) : NULL;
        if (slot)
            *slot = *old;
    }
    free(known->slots);
    *known = larger;
    return true;
}

/* Fields and sums may fill only half, so that they never keep out what the user says later. */
static bool has_room(const ig_known *known, unsigned origins) {
    size_t share = origins & IG_FROM_USER ? 1 : 2;
    return known->count < MAX_SLOTS / 2 / share && known->values.size < MAX_BYTES / share;
}

static void add(ig_known *known, ig_text value, unsigned origins) {
    char storage[MAX_VALUE];
    ig_text key = key_of(value, storage);
    if (!key.size || known->failed || !has_room(known, origins))
        return;
    if ((known->count >= known->capacity / 2 && !grow(known)) ||
        !ig_buffer_reserve(&known->values, key.size)) {
        known->failed = true;
        return;
    }
    ig_known_slot *slot = find_slot(known, key);
    if (!slot)
        return;
    if (!slot->origins) {
        *slot = (ig_known_slot){(uint32_t)known->values.size, (uint16_t)key.size, 0};
        ig_buffer_add(&known->values, key.data, key.size);
        known->count++;
    }
    slot->origins |= (uint16_t)origins;
}

void ig_known_free(ig_known *known) {
    ig_buffer_free(&known->values);
    free(known->slots);
}

unsigned ig_known_origins(const ig_known *known, ig_text value) {
    char storage[MAX_VALUE];
    const ig_known_slot *slot = find_slot(known, key_of(value, storage));
    return slot ? slot->origins : 0;
}

void ig_known_add_field(ig_known *known, ig_text value) {
    add(known, value, IG_FROM_FIELD);
    ig_amount amount;
    if (ig_read_amount(value, &amount))
        add(known, (ig_text){amount.digits, amount.size}, IG_AS_AMOUNT);
    for (ig_address address; ig_next_address(&value, &address);)
        add(known, address.bare, IG_FROM_FIELD);
}

/* Takes what stands between blanks. In a script without spaces, that is one character. */
static bool next_chunk(ig_text *rest, ig_text *chunk) {
    const uint8_t *bytes = (const uint8_t *)rest->data;
    size_t start = 0;
    while (start < rest->size && bytes[start] <= ' ')
        start++;
    if (start == rest->size)
        return false;
    size_t end = start + 1;
    while (end < rest->size && (bytes[start] >= 0xe0 ? ig_continues_character(bytes[end])
                                                     : bytes[end] > ' ' && bytes[end] < 0xe0))
        end++;
    *chunk = ig_slice(*rest, start, end);
    *rest = ig_slice(*rest, end, rest->size);
    return true;
}

static void add_words(ig_known *known, ig_text chunk, bool starts_sentence) {
    add(known, chunk, IG_FROM_USER);
    for (size_t start = 0, end; start < chunk.size; start = end + 1) {
        end = ig_find_any(chunk, start, ".,;:!?'\"()[]<>=/");
        bool is_name = !starts_sentence && ig_lower(chunk.data[start]) != chunk.data[start];
        add(known, ig_slice(chunk, start, end),
            IG_FROM_USER | (is_name ? IG_FROM_USER_AS_NAME : 0));
    }
}

/* People write accounts and telephone numbers in groups. */
static void add_groups(ig_known *known, ig_text first, ig_text rest) {
    if (ig_find_any(first, 0, "0123456789") == first.size)
        return;
    ig_text group;
    rest.size = IG_MIN(rest.size, (size_t)MAX_GROUPED);
    for (int count = 1; count < MAX_GROUPS && next_chunk(&rest, &group); count++) {
        ig_text run = ig_trim(ig_slice(first, 0, (size_t)(rest.data - first.data)), PUNCTUATION);
        if (ig_is_number_like(run))
            add(known, run, IG_FROM_USER);
    }
}

static void add_address(ig_known *known, const ig_address *address) {
    add(known, address->bare, IG_FROM_USER);
    if (address->is_mail)
        return;
    add(known, address->host, IG_FROM_USER);
    known->has_users_host |= !ig_is_loopback(address->host);
    /* A sentence may follow without a space: `www.example.com.Then`. */
    const char *dot = memrchr(address->host.data, '.', address->host.size);
    if (dot && ig_lower(dot[1]) != dot[1])
        add(known, (ig_text){address->host.data, (size_t)(dot - address->host.data)}, IG_FROM_USER);
}

void ig_known_add_prompt(ig_known *known, ig_text prompt) {
    bool starts_sentence = true;
    for (ig_text rest = prompt, chunk; next_chunk(&rest, &chunk);) {
        add_words(known, chunk, starts_sentence);
        add_groups(known, chunk, rest);
        starts_sentence = ig_is_one_of(chunk.data[chunk.size - 1], ".!?:");
    }
    ig_amount amount;
    for (ig_text rest = prompt; ig_next_amount(&rest, &amount);)
        add(known, (ig_text){amount.digits, amount.size}, IG_AS_AMOUNT);
    for (ig_address address; ig_next_address(&prompt, &address);)
        add_address(known, &address);
}

bool ig_user_wrote(const ig_known *known, ig_text value) {
    if (ig_known_origins(known, value) & IG_FROM_USER)
        return true;
    for (ig_text chunk; next_chunk(&value, &chunk);)
        if (!(ig_known_origins(known, chunk) & IG_FROM_USER))
            return false;
    return true;
}

bool ig_user_wrote_any(const ig_known *known, ig_text words) {
    for (ig_text word; ig_next_name_word(&words, &word);) {
        ig_text singular = ig_singular(word);
        if (singular.size > IG_MAX_WORD)
            continue;
        char plural[IG_MAX_WORD + 1];
        memcpy(plural, singular.data, singular.size);
        plural[singular.size] = 's';
        if ((ig_known_origins(known, singular) |
             ig_known_origins(known, (ig_text){plural, singular.size + 1})) &
            IG_FROM_USER)
            return true;
    }
    return false;
}
