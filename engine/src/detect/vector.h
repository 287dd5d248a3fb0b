/* The passes that touch every byte, for each instruction set. */
#ifndef IG_VECTOR_H
#define IG_VECTOR_H

#include "detect/symbol.h"

/* A pass may read and write this far past the letters that it is given. */
enum { IG_VECTOR_SLACK = 72 };
/* The shortest run of letters and digits that is tried as Base64 or hex. */
enum { IG_MIN_RUN = 20 };

/* Where some letters came from. */
typedef struct ig_block {
    uint32_t at;
    uint32_t first; /* Its first letter. */
    uint64_t kept;  /* The bytes from `at` that are letters; 0 if they must be read to find out. */
} ig_block;

typedef struct ig_squeeze {
    uint8_t *letters;
    uint32_t count;
    bool in_word;
    ig_block *next_block;
} ig_squeeze;

typedef enum ig_run_kind { IG_RUN_NONE, IG_RUN_ALNUM, IG_RUN_DIGITS } ig_run_kind;

typedef struct ig_run {
    ig_run_kind kind;
    uint32_t at;   /* A place within it. */
    uint32_t next; /* Where to go on looking. */
} ig_run;

/* Words of two or three letters, such as `AI`, are too short to mix. The mixing pass picks out
 * their likely places by the low halves of their letters; a word owns one bit of each entry. */
typedef struct ig_short_filter {
    uint8_t letters[3][16];
    uint8_t two_letter_bits;
} ig_short_filter;

typedef struct ig_mixed {
    uint8_t *bytes;
    uint16_t *short_words; /* Where they may start. */
    const ig_short_filter *filter;
} ig_mixed;

typedef struct ig_vector {
    const char *name;
    /* Appends letters up to `end` or the first byte that needs ig_read_symbol, and says where. */
    uint32_t (*squeeze)(ig_squeeze *out, const ig_view *view, uint32_t at, uint32_t end);
    /* Writes IG_MIX for `count` letters, and says how many short words it found among them. */
    uint32_t (*mix)(const ig_mixed *out, const uint8_t *letters, uint32_t count);
    /* Finds the next stretch that may be encoded text. */
    ig_run (*find_run)(const uint8_t *text, uint32_t at, uint32_t end);
} ig_vector;

/* The ones that this CPU can run, fastest first; NULL past the last. */
const ig_vector *ig_vector_at(size_t index);

extern const ig_vector ig_vector_avx512, ig_vector_avx2, ig_vector_sse, ig_vector_neon;

/* For each 8-bit mask, the positions of its set bits. Generated with the alphabet. */
extern const uint64_t ig_kept_positions[256];

#endif
