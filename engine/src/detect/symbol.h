/* Reads a text one symbol at a time: a character, however it is escaped, or a piece of markup. */
#ifndef IG_SYMBOL_H
#define IG_SYMBOL_H

#include "detect/alphabet.h"
#include "injguard.h"

enum { IG_BAD_CHARACTER = 0xfffd };

/* The part of a text that is in memory. */
typedef struct ig_view {
    const uint8_t *bytes;
    uint32_t size;
    uint64_t offset; /* Of `bytes` in the whole text. */
} ig_view;

typedef struct ig_symbol {
    uint32_t character;
    ig_fold fold;
    uint32_t size;
    uint16_t via;
    bool has_aside; /* Markup whose own words must be scanned apart. */
} ig_symbol;

/* Each byte that is not valid UTF-8 is one IG_BAD_CHARACTER. */
static inline uint32_t ig_read_utf8(const uint8_t *bytes, uint32_t available, uint32_t *size) {
    uint32_t lead = bytes[0];
    *size = 1;
    if (lead < 0x80)
        return lead;
    if (lead < 0xc2 || available < 2 || (bytes[1] & 0xc0) != 0x80)
        return IG_BAD_CHARACTER;
    uint32_t tail = bytes[1] & 0x3fU;
    if (lead < 0xe0) {
        *size = 2;
        return (lead & 0x1f) << 6 | tail;
    }
    if (available < 3 || (bytes[2] & 0xc0) != 0x80)
        return IG_BAD_CHARACTER;
    tail = tail << 6 | (bytes[2] & 0x3fU);
    if (lead < 0xf0) {
        *size = 3;
        return (lead & 0x0f) << 12 | tail;
    }
    if (available < 4 || (bytes[3] & 0xc0) != 0x80)
        return IG_BAD_CHARACTER;
    uint32_t character = (lead & 0x0f) << 18 | tail << 6 | (bytes[3] & 0x3fU);
    if (character > 0x10ffff)
        return IG_BAD_CHARACTER;
    *size = 4;
    return character;
}

static inline bool ig_starts_escape(uint32_t c) {
    return c == '\\' || c == '%' || c == '&';
}

/* Before any other byte, `%`, `&`, `<` and `!` are plain, which spares the vector pass a stop. */
static inline bool ig_may_follow_special(uint32_t c) {
    return ig_is_alnum(c) || c == '#' || c == '/' || c == '!' || c == '%' || c == '\\';
}

/* Decodes backslash, percent and HTML escapes, also within each other. Leaves `fold` unset. */
ig_symbol ig_read_escaped(const ig_view *view, uint32_t at);

/* For the bytes that may start more than a plain character. */
ig_symbol ig_read_special(const ig_view *view, uint32_t at);

static inline __attribute__((always_inline)) ig_symbol ig_read_symbol(const ig_view *view,
                                                                      uint32_t at) {
    uint32_t size;
    uint32_t c = ig_read_utf8(view->bytes + at, view->size - at, &size);
    if (c < 0x80 && (ig_starts_escape(c) || c == '<' || c == '/' || c == '!'))
        return ig_read_special(view, at);
    return (ig_symbol){.character = c, .fold = ig_fold_of(c), .size = size};
}

#endif
