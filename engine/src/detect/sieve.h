/* What Hyperscan sees of a text.
 *
 * Every literal starts where a word does. So the stream holds a key for each word start, made of
 * the letters from there on, and a sieve first drops most starts at which no literal can be. */
#ifndef IG_SIEVE_H
#define IG_SIEVE_H

#include "detect/alphabet.h"

#include <string.h>

enum { IG_KEY_SIZE = 16, IG_MIN_LITERAL = 4 };

/* The letters, scrambled four at a time: Hyperscan filters on pairs of bytes, and every pair of
 * plain letters is common. A product's low bytes depend only on the low bytes of its factors, so
 * the key of a literal is a prefix of the key of any text that starts with it. */
typedef struct ig_key {
    uint32_t parts[IG_KEY_SIZE / sizeof(uint32_t)];
} ig_key;

/* The macros here serve numbers and vectors of numbers alike. */
#define IG_SCRAMBLE(four, part_before)                                                             \
    ((((four)&0x7f7f7f7fU) + ((part_before) << 8 | (part_before) >> 24)) * 0x9e3779b1U)

static inline ig_key ig_key_at(const uint8_t *letters) {
    ig_key key;
    memcpy(&key, letters, sizeof key);
    uint32_t part = 0;
    for (size_t i = 0; i < IG_KEY_SIZE / sizeof part; i++)
        key.parts[i] = part = IG_SCRAMBLE(key.parts[i], part);
    return key;
}

/* The low half of a filter's word serves cold places, and lacks the literals of patterns that need
 * a warm one. The same bits, IG_SIEVE_WARM places higher, serve those. */
enum { IG_SIEVE_ORDER = 14, IG_SIEVE_WARM = 16 };

/* Bloom filters on a key's first two parts, for literals that fill them wholly and only in part. */
typedef struct ig_sieve {
    uint32_t whole[1 << IG_SIEVE_ORDER];   /* Indexed by the second part. */
    uint32_t partial[1 << IG_SIEVE_ORDER]; /* By the first. */
} ig_sieve;

#define IG_SIEVE_WORD(part) ((part) >> (32 - IG_SIEVE_ORDER))
/* A literal has two bits, in either filter: one chosen by five letters, and one by six. */
#define IG_FIFTH_BIT(second) ((second) >> 5 & 7)
#define IG_SIXTH_BIT(second) (((second) >> 13 & 7) | 8)

#endif
