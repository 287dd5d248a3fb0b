/* Reads a text one symbol at a time: a character, however it is escaped, or a piece of markup. */
#ifndef IG_SYMBOL_H
#define IG_SYMBOL_H

#include "base/utf8.h"
#include "detect/alphabet.h"
#include "injguard.h"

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

#define IG_ESCAPE_STARTS "\\%&"

static inline bool ig_starts_escape(uint32_t c) {
    const uint8_t *starts = (const uint8_t *)IG_ESCAPE_STARTS;
    _Static_assert(sizeof IG_ESCAPE_STARTS == 4, "each is compared below");
    return c == starts[0] || c == starts[1] || c == starts[2];
}

#define IG_INITIAL(letter) (1U << ((letter)&31))
#define IG_TAG_INITIALS                                                                            \
    (IG_INITIAL('a') | IG_INITIAL('b') | IG_INITIAL('d') | IG_INITIAL('e') | IG_INITIAL('f') |     \
     IG_INITIAL('i') | IG_INITIAL('m') | IG_INITIAL('s') | IG_INITIAL('u') | IG_INITIAL('w'))

/* Whether two bytes may start more than a plain character. Code is full of `%s` and `!=`. */
static inline bool ig_may_be_special(uint32_t c, uint32_t next) {
    bool is_nested = next == '%' || next == '\\';
    switch (c) {
    case '%':
        return is_nested || next == 'u' || ig_digit_value(next) < 16;
    case '&':
        return is_nested || next == '#' || ig_is_alpha(next);
    case '<': /* A comment, or one of the tags that only format text. */
        return next == '!' || next == '/' ||
               (ig_is_alpha(next) && IG_TAG_INITIALS >> (next & 31) & 1);
    case '/':
        return next == '*';
    case '!':
        return ig_is_lower(next);
    default:
        return c == '\\';
    }
}

/* Decodes backslash, percent and HTML escapes, also within each other. Leaves `fold` unset. */
ig_symbol ig_read_escaped(const ig_view *view, uint32_t at);

/* For the bytes that may start more than a plain character. */
ig_symbol ig_read_special(const ig_view *view, uint32_t at);

/* Symbols that stand for one letter or only separate words, with a bit for each byte. */
typedef struct ig_simple_symbols {
    uint64_t bytes;
    uint64_t tails; /* All but the first of each. */
    uint32_t size;  /* Up to the first symbol that is not simple, or that does not fit. */
} ig_simple_symbols;

/* `special` has a bit for each of `size` bytes that may start more than an ASCII character. Most
 * are tags, escapes or accented letters, and the vector pass need not stop for those. A letter is
 * written to `letters` at its first and last bytes, as ig_ascii_tables would give it. */
ig_simple_symbols ig_read_simple(const ig_view *view, uint32_t at, uint32_t size, uint64_t special,
                                 uint8_t *letters);

static inline __attribute__((always_inline)) ig_symbol ig_read_symbol(const ig_view *view,
                                                                      uint32_t at) {
    uint32_t size;
    uint32_t c = ig_read_utf8(view->bytes + at, view->size - at, &size);
    if (c < 0x80 && (ig_starts_escape(c) || c == '<' || c == '/' || c == '!'))
        return ig_read_special(view, at);
    return (ig_symbol){.character = c, .fold = ig_fold_of(c), .size = size};
}

#endif
