/* The compiled rules: what injguard-rulegen writes and the library reads in place.
 *
 * A file is a header, then each table, padded to 64 bytes. Hyperscan finds literals; a literal's id
 * is the first of its triggers; a trigger names the phrase that the literal is part of, and the
 * steps that must match outwards from that phrase. */
#ifndef IG_DATABASE_H
#define IG_DATABASE_H

#include "detect/heat.h"
#include "detect/sieve.h"
#include "detect/weights.h"
#include "injguard.h"

#include <hs/hs_common.h>

#define IG_DB_MAGIC "injguard"
enum { IG_DB_FORMAT = 5, IG_DB_ALIGNMENT = 64 };

#if defined(__x86_64__)
#define IG_DB_CPU "x86-64"
#else
#define IG_DB_CPU "aarch64"
#endif

typedef struct ig_db_rule_row {
    uint32_t id, category, description; /* Offsets in the strings. */
    uint8_t severity;
    uint8_t sides;          /* A bit for each ig_side. */
    uint8_t on_hidden_text; /* Fires on any words written in invisible characters. */
    uint8_t unused;
} ig_db_rule_row;

typedef enum ig_scoring {
    IG_UNSCORED,
    IG_SCORE_AS_EVIDENCE, /* The pattern says little, and the passage is the finding. */
    IG_SCORE_AS_FLOOR     /* The pattern is the finding, unless the passage is plainly harmless. */
} ig_scoring;

/* One way for a rule to match, with its conditions: first `with`, then `unless`. */
typedef struct ig_db_variant {
    uint32_t rule;
    uint32_t first_condition;
    uint8_t with_count, unless_count;
    uint8_t need; /* The weight that the `with` conditions which hold must reach. */
    uint8_t sides;
    uint32_t via;        /* If not 0, the match must have come through one of these. */
    int16_t least_score; /* Of the passage round the match. */
    uint16_t scoring;    /* An ig_scoring. */
} ig_db_variant;

/* Steps that look at letters alone, and match wherever the true ones do. */
typedef struct ig_db_sketch {
    uint32_t before, after;
} ig_db_sketch;

typedef struct ig_db_condition {
    ig_db_sketch sketch;
    uint32_t before, after; /* Steps outwards from the match; `after` alone if `within` is set. */
    uint16_t weight;
    uint16_t within; /* The words on each side in which it may start. */
} ig_db_condition;

/* A pattern, seen from the phrases that trigger it. */
typedef struct ig_db_anchor {
    ig_db_sketch sketch;
    uint32_t variant, set, before, after;
} ig_db_anchor;

typedef enum ig_trigger_kind {
    IG_TRIGGER_PHRASE,
    IG_TRIGGER_STEM,
    IG_TRIGGER_SHIFTED, /* This and the next two have no anchor: they ask for a decoding. */
    IG_TRIGGER_REVERSED,
    IG_TRIGGER_TYPO,
    IG_TRIGGER_KINDS
} ig_trigger_kind;

enum { IG_MAX_SHIFT = 25, IG_ANCHOR_BITS = 24 };

typedef struct ig_db_trigger {
    uint32_t anchor : IG_ANCHOR_BITS;
    uint32_t least_heat : 8;
    uint32_t ends; /* ig_phrase_ends of the phrase, or 0: it rules out most triggers at once. */
    int8_t back;   /* From the start of the literal back to the start of the phrase. */
    uint8_t size;
    uint8_t kind;
    uint8_t shift : 7;   /* How far along the alphabet a shifted letter is from its true one. */
    uint8_t is_last : 1; /* Of its literal. */
} ig_db_trigger;

static inline uint32_t ig_phrase_ends(const uint8_t *letters, uint32_t size) {
    uint16_t first, last;
    __builtin_memcpy(&first, letters, sizeof first);
    __builtin_memcpy(&last, letters + size - 2, sizeof last);
    return ((uint32_t)first << 16 | last) & 0x7f7f7f7f;
}

/* What a cue has decoded takes no further cues, though it may be full of them. */
enum { IG_SIEVE_ALL, IG_SIEVE_WITHOUT_CUES, IG_SIEVES };

/* A literal that the vector pass finds, rather than Hyperscan. */
typedef struct ig_db_short_word {
    uint32_t first_trigger;
    char letters[4]; /* Two or three, then NUL. */
} ig_db_short_word;

typedef enum ig_step_kind {
    IG_STEP_DONE,
    IG_STEP_PHRASE, /* `argument` is a set. */
    IG_STEP_GAP,    /* `argument` is the most words to skip. */
    IG_STEP_MARK,   /* `argument` is punctuation, and `marks` are ig_mark; all must be there. */
    IG_STEP_NOT,    /* `argument` is a step that must fail. */
    IG_STEP_EITHER, /* `argument` is a step to try before `next`. */
    IG_STEP_GUARD,  /* `argument` is a set whose filter must pass: a quick way out of a choice. */
    IG_STEP_KINDS
} ig_step_kind;

enum {
    IG_STEP_BACKWARD = 1,
    IG_STEP_WIDE = 2,    /* A gap that may cross sentences. */
    IG_STEP_NONEMPTY = 4 /* A gap of at least one word. */
};

/* Step 0 is the only DONE, and a step leads only to earlier ones. */
typedef struct ig_db_step {
    uint8_t kind;
    uint8_t flags;
    uint16_t marks;
    uint32_t argument;
    uint32_t next;
} ig_db_step;

/* A filter has two bits of one word for each phrase, from the letters at one end of it: six, or
 * else three, or else all. */
enum { IG_LONG_KEY = 6, IG_SHORT_KEY = 3, IG_MAX_FILTER_WORDS = 1 << 11 };

/* Reads eight bytes. */
static inline uint32_t ig_filter_key(const uint8_t *letters, unsigned count) {
    uint64_t key;
    __builtin_memcpy(&key, letters, sizeof key);
    key &= UINT64_C(0x7f7f7f7f7f7f7f7f) >> (64 - 8 * count);
    return (uint32_t)(key * UINT64_C(0x9e3779b97f4a7c15) >> 43);
}

static inline uint32_t ig_filter_bits(uint32_t key) {
    return 1U << (key >> 11 & 31) | 1U << (key >> 16 & 31);
}

/* Phrases, as a tree of letters behind filters on their ends. A guard's set has no tree. */
typedef struct ig_db_set {
    uint32_t root;
    uint32_t filters; /* That on first letters, then that on last ones. */
    uint16_t mask;    /* The words in each, less one. */
    uint16_t longest;
    uint16_t has_short, has_stem;
} ig_db_set;

static inline uint32_t ig_filter_size(const ig_db_set *set) {
    return set->mask + 1U;
}

enum {
    IG_NODE_PHRASE = 1, /* A phrase ends here. */
    IG_NODE_STEM = 2,   /* One ends here whose last word may go on. */
    IG_NODE_JOINT = 4,  /* The phrases have a space before this letter. */
    /* What some phrase has here, before folding. */
    IG_NODE_ELL = 8,
    IG_NODE_NOT_ELL = 16,
    IG_NODE_FIGURE = 32
};
/* Without spaces, shorter phrases are names in code, such as `systemPrompt`. */
enum { IG_MIN_RUN_TOGETHER = 20 };
enum { IG_MAX_PHRASE = 100, IG_MAX_SUFFIX = 12 };

typedef struct ig_db_node {
    uint32_t first_child;
    uint8_t child_count;
    uint8_t flags;
    uint8_t first_letter; /* That of the first child, which most often is the only one. */
    uint8_t unused;
} ig_db_node;

/* name, row type */
#define IG_DB_TABLES(X)                                                                            \
    X(strings, char)                                                                               \
    X(rules, ig_db_rule_row)                                                                       \
    X(variants, ig_db_variant)                                                                     \
    X(conditions, ig_db_condition)                                                                 \
    X(anchors, ig_db_anchor)                                                                       \
    X(sieves, ig_sieve)                                                                            \
    X(meshes, ig_mesh)                                                                             \
    X(heat_points, int8_t)                                                                         \
    X(short_words, ig_db_short_word)                                                               \
    X(triggers, ig_db_trigger)                                                                     \
    X(steps, ig_db_step)                                                                           \
    X(sets, ig_db_set)                                                                             \
    X(filters, uint32_t)                                                                           \
    X(nodes, ig_db_node)                                                                           \
    X(node_letters, uint8_t) /* Apart, so that eight are compared at once; then 8 spare bytes. */  \
    X(spellings, uint32_t)   /* Words whose typos are corrected, as offsets in the strings. */     \
    X(buckets, ig_db_bucket)                                                                       \
    X(hyperscan, char)

typedef struct ig_db_header {
    char magic[8];
    uint32_t format;
    uint32_t digest; /* Of everything after it. */
    char cpu[8];
    char engine[16]; /* Hyperscan's version number. */
    uint32_t alphabet;
#define IG_DB_COUNT(name, type) uint32_t name;
    IG_DB_TABLES(IG_DB_COUNT)
#undef IG_DB_COUNT
} ig_db_header;

struct ig_db {
    const ig_db_header *header;
#define IG_DB_POINTER(name, type) const type *name;
    IG_DB_TABLES(IG_DB_POINTER)
#undef IG_DB_POINTER
    hs_database_t *engine;
    ig_rule *public_rules;
    void *owned; /* The file's bytes, unless they are built in. */
};

static inline size_t ig_db_padded(size_t size) {
    return (size + IG_DB_ALIGNMENT - 1) / IG_DB_ALIGNMENT * IG_DB_ALIGNMENT;
}

/* A header, with no counts, that this build accepts. */
ig_db_header ig_db_own_header(void);
uint32_t ig_db_checksum(ig_text image);

/* `image` must be aligned and outlive the database. `name` is for messages; NULL says that the
 * image is this build's own, which then is not checked. */
ig_status ig_db_load(ig_text image, const char *name, ig_db **out, ig_error *error);

#endif
