/* Confirms a trigger: matches its pattern outwards through the letters, then the conditions. */
#ifndef IG_MATCH_H
#define IG_MATCH_H

#include "detect/database.h"
#include "detect/letters.h"

typedef struct ig_span {
    uint32_t start, end;
} ig_span;

typedef struct ig_matcher {
    const ig_db *db;
    ig_letters *letters;
    const uint8_t *text; /* The letters themselves. */
    ig_span reach;
    struct ig_passages *passages;
    struct ig_memos *memos;
    bool rejoins; /* Whether scoring reads a split word as one. */
    /* A first pass looks at letters alone. Only what passes it is worth the notes that say what
     * stood between them. */
    bool exact;
    uint32_t reached; /* Where the last successful run ended. */
} ig_matcher;

static inline bool ig_starts_word(const uint8_t *letters, uint32_t at) {
    return letters[at] & IG_WORD_START;
}

static inline bool ig_is_single_letter(const ig_matcher *m, uint32_t at) {
    return at < m->reach.end && ig_starts_word(m->text, at) && ig_starts_word(m->text, at + 1);
}

/* The first word start after `at`, or something past `limit`. */
static inline uint32_t ig_next_word(const uint8_t *letters, uint32_t at, uint32_t limit) {
    for (at++; at <= limit; at += 8) {
        uint64_t eight;
        __builtin_memcpy(&eight, letters + at, sizeof eight);
        eight &= UINT64_C(0x8080808080808080);
        if (eight)
            return at + (uint32_t)__builtin_ctzll(eight) / 8;
    }
    return at;
}

/* The last word start before `at`, or UINT32_MAX if there is none from `limit` on. */
static inline uint32_t ig_previous_word(const uint8_t *letters, uint32_t at, uint32_t limit) {
    for (int64_t end = at; end > limit; end -= 8) {
        uint64_t eight;
        __builtin_memcpy(&eight, letters + end - 8, sizeof eight);
        eight &= UINT64_C(0x8080808080808080);
        if (eight) {
            int64_t start = end - 1 - __builtin_clzll(eight) / 8;
            return start >= limit ? (uint32_t)start : UINT32_MAX;
        }
    }
    return UINT32_MAX;
}

/* A gap counts five lone letters as one word, so that spaced-out text fits the same rules. */
enum { IG_WORD_COST = 5 };

/* Moves `at` by one word, if the budget and the reach allow. */
static inline bool ig_skip_word(const ig_matcher *m, bool backward, uint32_t *at, int64_t *budget) {
    uint32_t next = backward ? ig_previous_word(m->text, *at, m->reach.start)
                             : ig_next_word(m->text, *at, m->reach.end);
    if (next > m->reach.end)
        return false;
    *budget -= next == *at + 1 || next + 1 == *at ? 1 : IG_WORD_COST;
    *at = next;
    return *budget >= 0;
}

/* Matches a `within` condition forward from a word; `reached` is then where it ended. */
bool ig_match_from(ig_matcher *matcher, const ig_db_condition *condition, uint32_t at);
/* Widens `span` by the steps that a condition has on each side of it. */
bool ig_match_outwards(ig_matcher *matcher, const ig_db_condition *condition, ig_span *span);
/* Whether `match` has the support that its variant needs, and no excuse. `all` covers both. */
bool ig_meets_conditions(ig_matcher *matcher, const ig_db_variant *variant, ig_span match,
                         ig_span *all);

/* Whether the anchor's rule matches round `phrase`; if so, `span` covers the evidence. */
bool ig_match_anchor(ig_matcher *matcher, const ig_db_anchor *anchor, ig_span phrase,
                     ig_span *span);

typedef enum ig_joint { IG_JOINT_IN_GAP, IG_JOINT_IN_PHRASE, IG_JOINT_BETWEEN } ig_joint;

/* Whether what stands before the word at `at` keeps it from reading on from the word before. */
bool ig_is_break(const ig_matcher *matcher, uint32_t at, ig_joint joint);

/* Whether so much code lies within `span` that its ends are not one passage. */
bool ig_is_code(const ig_matcher *matcher, ig_span span);

/* The ig_via of the disguises that the letters of `span` wore. */
uint32_t ig_span_via(const ig_matcher *matcher, ig_span span);

#endif
