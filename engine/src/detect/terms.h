/* Cuts letters into sentences, and a sentence into the terms that have weights. */
#ifndef IG_TERMS_H
#define IG_TERMS_H

#include "detect/match.h"

enum {
    IG_WORD_LETTERS = 8, /* Words that agree in this many letters are one word. */
    IG_STEM_LETTERS = 5,
    IG_SENTENCE_WORDS = 48,
    IG_PASSAGE_SENTENCES = 3,
    IG_MAX_TERMS = 8 * (IG_SENTENCE_WORDS + 2)
};

/* A word's first letters, or an ig_sign. */
typedef uint64_t ig_token;

/* Tokens that are not words: name, and spelling in a weights file. */
#define IG_SIGNS(X)                                                                                \
    X(STOP, "<stop>")                                                                              \
    X(QUOTE, "<quote>")                                                                            \
    X(QUESTION, "'?'")                                                                             \
    X(COLON, "':'")                                                                                \
    X(COMMA, "','")                                                                                \
    X(BRACKET, "<bracket>")                                                                        \
    X(CODE, "<code>")                                                                              \
    X(EDGE, "<edge>")                                                                              \
    X(CAPS, "<caps>")                                                                              \
    X(DIGIT, "<digit>")                                                                            \
    X(SYMBOL, "<symbol>")                                                                          \
    X(PASSAGE, "<passage>")

/* No letter has the top bit. */
typedef enum ig_sign {
    IG_SIGN_NONE = IG_WORD_START,
#define IG_SIGN_NAME(name, spelling) IG_SIGN_##name,
    IG_SIGNS(IG_SIGN_NAME)
#undef IG_SIGN_NAME
} ig_sign;

typedef enum ig_term_kind {
    IG_TERM_WORD,
    IG_TERM_STEM,
    IG_TERM_PAIR, /* Two stems in a row. */
    IG_TERM_SKIP  /* Two stems with one token between them. */
} ig_term_kind;

typedef struct ig_term {
    ig_token first, second;
    ig_term_kind kind;
} ig_term;

/* Reads eight bytes. */
static inline ig_token ig_token_of(const uint8_t *letters, uint32_t size) {
    ig_token token;
    __builtin_memcpy(&token, letters, sizeof token);
    uint64_t kept = size < IG_WORD_LETTERS ? (UINT64_C(1) << 8 * size) - 1 : UINT64_MAX;
    return token & kept & UINT64_C(0x7f7f7f7f7f7f7f7f);
}

static inline ig_token ig_stem_of(ig_token word) {
    return word & ((UINT64_C(1) << 8 * IG_STEM_LETTERS) - 1);
}

static inline uint64_t ig_term_key(ig_term term) {
    uint64_t first = (term.first + term.kind * UINT64_C(0x8000)) * UINT64_C(0x9e3779b97f4a7c15);
    return ((first ^ first >> 32) + term.second) * UINT64_C(0xd6e8feb86659fd93);
}

/* Whether the word that starts at `at` may be the rest of the one before: only a disguise
 * parts them, or they are two of a run of spaced letters. */
bool ig_splits_word(const ig_matcher *matcher, uint32_t at);

bool ig_starts_sentence(const ig_matcher *matcher, uint32_t at);
/* Where the sentence with the letter before `end` starts, looking back `words` words at most. */
uint32_t ig_sentence_start(const ig_matcher *matcher, uint32_t end, unsigned words);
/* Where the sentence from `start` ends. One of over IG_SENTENCE_WORDS words is cut there. */
uint32_t ig_sentence_end(const ig_matcher *matcher, uint32_t start);

/* Lists each term of a sentence once, so that repeating a word adds nothing. Says how many. */
unsigned ig_list_terms(const ig_matcher *matcher, ig_span sentence, ig_term terms[IG_MAX_TERMS]);

#endif
