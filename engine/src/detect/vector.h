/* The passes that touch every byte, for each instruction set. */
#ifndef IG_VECTOR_H
#define IG_VECTOR_H

#include "detect/heat.h"
#include "detect/sieve.h"
#include "detect/symbol.h"

/* A pass may read and write this far past the letters that it is given. */
enum { IG_VECTOR_SLACK = 128 };
/* The shortest run of letters and digits that is tried as Base64 or hex. */
enum { IG_MIN_RUN = 20 };

/* Where some letters came from. */
typedef struct ig_block {
    uint32_t at;
    uint32_t first; /* Its first letter. */
    uint64_t kept;  /* The bytes from `at` that end letters; 0 if they must be read to find out. */
} ig_block;

typedef struct ig_squeeze {
    uint8_t *letters;
    uint32_t count;
    bool in_word;
    bool is_split; /* Whether an invisible character has cut a word short. */
    ig_block *next_block;
} ig_squeeze;

enum { IG_WINDOW = 64, IG_MAX_WINDOWS = 64 };

/* IG_WINDOW bytes that may be part of an encoded text, with a bit for each in the masks. */
typedef struct ig_window {
    uint32_t at;
    uint64_t runs;   /* Where IG_MIN_RUN letters and digits start. */
    uint64_t digits; /* If they are dense. */
} ig_window;

typedef struct ig_windows {
    uint32_t count;
    ig_window suspects[IG_MAX_WINDOWS];
} ig_windows;

typedef struct ig_sifter {
    const ig_sieve *sieve;
    const ig_mesh *meshes;
    const int8_t *points; /* What the word in each of IG_HEAT_SLOTS adds to the heat. */
    uint8_t short_heat;   /* The least that any short word needs. */
    bool is_all_hot;      /* Whether every place has the most heat, whatever its words. */
} ig_sifter;

/* Letters are sifted a piece at a time, with those beside it that give it heat. */
enum { IG_PIECE = 8192, IG_MAX_SIFTED = IG_PIECE + 2 * IG_HEAT_LETTERS };

typedef struct ig_sifted {
    uint16_t starts[IG_MAX_SIFTED + IG_VECTOR_SLACK]; /* Of every word. */
    uint8_t heats[IG_MAX_SIFTED + IG_VECTOR_SLACK];
    /* The words that are worth a closer look, by their numbers. */
    uint32_t count, short_count;
    uint16_t words[IG_MAX_SIFTED + IG_VECTOR_SLACK];
    uint16_t short_words[IG_MAX_SIFTED + IG_VECTOR_SLACK];
    ig_key keys[IG_MAX_SIFTED + IG_VECTOR_SLACK / IG_KEY_SIZE]; /* Hyperscan reads past the last. */
} ig_sifted;

typedef struct ig_vector {
    const char *name;
    /* Appends letters up to `end` or the first byte that needs ig_read_symbol, and says where. */
    uint32_t (*squeeze)(ig_squeeze *out, const ig_view *view, uint32_t at, uint32_t end);
    /* Fills `out` from at most IG_MAX_SIFTED letters. */
    void (*sift)(ig_sifted *out, const ig_sifter *sifter, const uint8_t *letters, uint32_t count);
    /* Fills `found` with the next few suspect windows, and says where to go on looking. */
    uint32_t (*find_windows)(ig_windows *found, const uint8_t *text, uint32_t at, uint32_t end);
} ig_vector;

/* The ones that this CPU can run, fastest first; NULL past the last. */
const ig_vector *ig_vector_at(size_t index);

extern const ig_vector ig_vector_avx512, ig_vector_avx2, ig_vector_sse, ig_vector_neon;

/* These are generated with the alphabet. For each 8-bit mask, the positions of its set bits: */
extern const uint64_t ig_kept_positions[256];
/* Each byte, repeated: */
extern const uint8_t ig_repeated[256][32] __attribute__((aligned(32)));

typedef struct ig_ascii_tables {
    uint8_t letters[128]; /* With IG_WORD_START for those that stand alone. */
    /* Two bytes in a row share the top bit at a hump, and another if they may start a symbol. */
    uint8_t firsts[128], seconds[128];
} ig_ascii_tables;

extern const ig_ascii_tables ig_ascii;

#endif
