/* What Hyperscan sees of a text.
 *
 * Every literal starts where a word does. So the stream holds a key for each word start, made of
 * the letters from there on, and two sieves first drop nearly all starts at which no literal can
 * be. */
#ifndef IG_SIEVE_H
#define IG_SIEVE_H

#include "detect/alphabet.h"

#include <string.h>

enum { IG_KEY_SIZE = 16, IG_MIN_LITERAL = 4, IG_WHOLE_LITERAL = 8 };

/* The letters, scrambled four at a time: Hyperscan filters on pairs of bytes, and every pair of
 * plain letters is common. A product's low bytes depend only on the low bytes of its factors, so
 * the key of a literal is a prefix of the key of any text that starts with it. */
typedef uint32_t ig_key __attribute__((vector_size(IG_KEY_SIZE)));

/* The macros here serve numbers and vectors of numbers alike. */
#define IG_SCRAMBLE(four, part_before)                                                             \
    ((((four)&0x7f7f7f7fU) + ((part_before) << 8 | (part_before) >> 24)) * 0x9e3779b1U)

static inline ig_key ig_key_at(const uint8_t *letters) {
    ig_key fours;
    memcpy(&fours, letters, sizeof fours);
    ig_key alone = IG_SCRAMBLE(fours, 0);
    return IG_SCRAMBLE(fours, ((ig_key){0, alone[0], alone[1], alone[2]}));
}

/* The low half of a filter's word serves cold places, and lacks the literals of patterns that need
 * a warm one. The same bits, IG_SIEVE_WARM places higher, serve those. */
enum { IG_SIEVE_ORDER = 13, IG_SIEVE_WARM = 16 };

/* Bloom filters on a key's first two parts, for literals that fill them wholly and only in part. */
typedef struct ig_sieve {
    uint32_t whole[1 << IG_SIEVE_ORDER];   /* Indexed by the second part. */
    uint32_t partial[1 << IG_SIEVE_ORDER]; /* By the first. */
} ig_sieve;

#define IG_SIEVE_WORD(part) ((part) >> (32 - IG_SIEVE_ORDER))
/* A literal has two bits, in either filter: one chosen by five letters, and one by six. */
#define IG_FIFTH_BIT(second) ((second) >> 5 & 7)
#define IG_SIXTH_BIT(second) (((second) >> 13 & 7) | 8)

/* What passes those meets a fine sieve. It has a mesh for each way that a key may start, with a
 * hole for each literal there; where there are too many, similar ones share a wider hole. */
enum { IG_HOLES = 8, IG_WHOLE_MESHES = 1 << 12, IG_MESHES = IG_WHOLE_MESHES + (1 << 10) };

typedef uint16_t ig_holes __attribute__((vector_size(IG_HOLES * sizeof(uint16_t))));

typedef struct ig_mesh {
    ig_holes shapes; /* Where two bytes of the key lie, and the least grade of heat. */
    ig_holes checks; /* What those bytes must be. A scrambled byte stands for several letters. */
} ig_mesh;

#define IG_HOLE_SHAPE(first, second, grade) ((first) | (second) << 8 | (grade) << 12)

static inline unsigned ig_heat_grade(uint8_t heat) {
    return (heat < INT8_MAX ? heat : INT8_MAX) / 8U;
}

static inline uint32_t ig_whole_mesh(ig_key key) {
    return key[1] / (UINT32_MAX / IG_WHOLE_MESHES + 1);
}

static inline uint32_t ig_partial_mesh(ig_key key) {
    return IG_WHOLE_MESHES + key[0] / (UINT32_MAX / (IG_MESHES - IG_WHOLE_MESHES) + 1);
}

#endif
