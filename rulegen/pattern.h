/* Patterns as trees. docs/rules.md gives the syntax. */
#ifndef RULEGEN_PATTERN_H
#define RULEGEN_PATTERN_H

#include "diagnostic.h"
#include "phrase.h"

typedef enum pattern_kind {
    PATTERN_PHRASES, /* Any one of `items`. */
    PATTERN_SEQUENCE,
    PATTERN_CHOICE,
    PATTERN_NOT,
    PATTERN_GAP,
    PATTERN_MARK,
    PATTERN_LIST,
    PATTERN_MATCH /* `@`, in a condition. */
} pattern_kind;

typedef struct pattern {
    pattern_kind kind;
    place where;
    GPtrArray *items; /* Phrases or patterns. */
    const char *list;
    ig_db_step step;            /* For a gap or a mark. */
    struct pattern *simplified; /* For a list's entries, which many patterns share. */
    bool is_being_simplified;
    bool looks_back; /* For a `!`. */
} pattern;

enum { MAX_GAP = 60 };

pattern *pattern_new(pattern_kind kind, place where);

static inline pattern *pattern_item(const pattern *parent, unsigned index) {
    return g_ptr_array_index(parent->items, index);
}

/* These parse from `where.at` to the end of the line, and report their errors. */
pattern *parse_pattern(place where);
void parse_list_entries(place where, pattern *choice);

/* From names to patterns. A user's list hides a shipped one from the user's rules alone, so a list
 * that a later release adds breaks nothing. */
typedef struct word_lists {
    GHashTable *shipped, *own;
} word_lists;

/* Replaces the names of lists with their entries, and gathers words into sets of phrases. */
pattern *simplify_pattern(pattern *tree, const word_lists *lists);

#endif
