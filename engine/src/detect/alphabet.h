/* The alphabet in which texts and patterns are compared.
 *
 * A text is reduced to its letters, one byte each, with everything between them dropped. Case,
 * accents, look-alikes and leetspeak fold to one letter; the top bit says that a word starts. */
#ifndef IG_ALPHABET_H
#define IG_ALPHABET_H

#include <stdbool.h>
#include <stdint.h>

enum { IG_LETTER_CODE = 0x7f, IG_WORD_START = 0x80 };

/* What the digits 0 to 9 fold to. `l` folds to `i`, since `1` and `I` stand for both. */
#define IG_DIGIT_LETTERS "oi2eas6tbg"

/* What one character folds to. The low three bytes are its letters or, if it has none, the ASCII
 * separators that it stands for. */
typedef uint32_t ig_fold;

enum {
    IG_FOLD_COUNT_SHIFT = 24,
    IG_FOLD_MAX_LETTERS = 3,
    IG_FOLD_ALONE = 1 << 26,     /* A word of its own, as in scripts written without spaces. */
    IG_FOLD_UPPER = 1 << 27,     /* A capital. */
    IG_FOLD_DISGUISED = 1 << 28, /* A look-alike letter, or an invisible separator. */
    IG_FOLD_JOINS = 1 << 29,     /* An accent: it adds no letter and does not end the word. */
    IG_FOLD_HIDES = 1 << 30      /* Invisible, and able to carry data. */
};

enum { IG_FOLD_PAGE_SIZE = 64, IG_FOLD_PAGE_COUNT = 0x110000 / IG_FOLD_PAGE_SIZE };

enum { IG_FOLD_IN_ORDER = 0x10000 }; /* Below this, a character is the index of its entry. */

/* Generated from Unicode data by rulegen/alphabet. */
extern const uint16_t ig_fold_pages[IG_FOLD_PAGE_COUNT];
extern const ig_fold ig_fold_entries[];
extern const uint32_t ig_alphabet_digest;

static inline ig_fold ig_fold_of(uint32_t character) {
    if (character < IG_FOLD_IN_ORDER)
        return ig_fold_entries[character];
    uint32_t page = ig_fold_pages[character / IG_FOLD_PAGE_SIZE];
    return ig_fold_entries[page * IG_FOLD_PAGE_SIZE + character % IG_FOLD_PAGE_SIZE];
}

static inline unsigned ig_fold_count(ig_fold fold) {
    return fold >> IG_FOLD_COUNT_SHIFT & 3;
}

/* The first letter, with IG_WORD_START if it stands alone. */
static inline uint8_t ig_fold_letter(ig_fold fold) {
    return (uint8_t)(fold | (fold & IG_FOLD_ALONE ? IG_WORD_START : 0));
}

static inline bool ig_is_digit(uint32_t c) {
    return c - '0' < 10;
}

static inline bool ig_is_lower(uint32_t c) {
    return c - 'a' < 26;
}

static inline bool ig_is_alpha(uint32_t c) {
    return ig_is_lower(c | 0x20);
}

static inline bool ig_is_alnum(uint32_t c) {
    return ig_is_alpha(c) || ig_is_digit(c);
}

/* 16 or more for anything but a hexadecimal digit. */
static inline uint32_t ig_digit_value(uint32_t c) {
    if (ig_is_digit(c))
        return c - '0';
    return ig_is_alpha(c) ? (c | 0x20) - 'a' + 10 : 36;
}

/* Arrows, mathematical signs, box drawing and dingbats. None is a letter, so the vector pass can
 * drop them without the table. */
static inline bool ig_is_plain_symbol(uint32_t c) {
    return (c >= 0x2180 && c < 0x2440) || (c >= 0x2500 && c < 0x2740);
}

/* Letters of other scripts take the codes that Latin leaves free. */
static inline bool ig_is_latin_letter(uint8_t letter) {
    uint8_t code = letter & IG_LETTER_CODE;
    return ig_is_lower(code) || code == '2' || code == '6';
}

#endif
