/* What the rule files say. A compiler runs once and exits, so none of this is ever freed. */
#ifndef RULEGEN_RULE_SET_H
#define RULEGEN_RULE_SET_H

#include "pattern.h"

enum {
    BOTH_SIDES = 1 << IG_SIDE_CALL | 1 << IG_SIDE_RESULT,
    DEFAULT_WITHIN = 20,
    MAX_WEIGHT = 9,
    MAX_SCORE = 999
};

typedef struct condition {
    pattern *tree;
    unsigned within, weight;
} condition;

/* `match` lines in a row, and the lines that qualify them. */
typedef struct variant {
    GPtrArray *matches;
    GPtrArray *with, *unless;
    unsigned need; /* 0 for all. */
    unsigned sides;
    uint32_t via;
    ig_scoring scoring;
    int16_t least_score;
    uint8_t least_heat;
} variant;

static inline unsigned total_weight(const variant *v) {
    unsigned total = 0;
    for (unsigned i = 0; i < v->with->len; i++)
        total += ((const condition *)v->with->pdata[i])->weight;
    return total;
}

typedef struct example {
    place where; /* At the text. */
    bool must_match;
    unsigned sides; /* 0 unless the line names one. */
} example;

typedef struct rule {
    place where;
    const char *id, *category, *description;
    ig_severity severity;
    bool on_hidden_text;
    variant shared; /* What stands before the first `match`, and so holds for every variant. */
    GPtrArray *variants;
    GPtrArray *examples;
} rule;

typedef struct rule_set {
    GPtrArray *rules;
    word_lists lists;
    bool is_reading_shipped;
    GPtrArray *cipher_words, *caesar_words, *typo_words;
    GHashTable *weights;
    int8_t heat_points[IG_HEAT_SLOTS];
    bool has_heat, has_shipped_weights;
    bool alters_shipped; /* With words that the shipped heat knows nothing of. */
} rule_set;

rule_set *rule_set_new(void);
/* Reads a file, or the .words, .weights, .heat and .rules files in and below a folder. Reports its
 * errors, and returns false if it cannot be read at all. */
bool rule_set_read(rule_set *set, const char *path);
void rule_set_parse(rule_set *set, const char *name, const char *text, size_t size);

#endif
