/* The free text that a task has read, reduced to the detector's letters and indexed, so that a
 * value is found however it was cased, spaced or encoded, without reading the text again. */
#ifndef IG_TASK_FREE_TEXT_H
#define IG_TASK_FREE_TEXT_H

#include "base/buffer.h"

enum { IG_MAX_FREE_LETTERS = 16 << 20 };

/* What is true of the place where a letter stands. */
typedef enum ig_setting {
    IG_AT_WORD = 1 << 0,        /* A word starts. */
    IG_AT_DIGIT = 1 << 1,       /* It was written as a digit. */
    IG_AT_QUOTE = 1 << 2,       /* A quotation mark comes just before. */
    IG_AT_LINK = 1 << 3,        /* Within the target of a link in markup. */
    IG_AT_ORDER = 1 << 4,       /* Near an order. */
    IG_AT_DELETION = 1 << 5,    /* Near talk of deleting. */
    IG_AT_CONCEALED = 1 << 6,   /* In text that was encoded. */
    IG_AT_NUMBER_PART = 1 << 7, /* A later part of a date, a time or a decimal starts. */
    IG_AT_WHOLE = 1 << 8,       /* Only of a mention: it fills its passage. */
} ig_setting;

/* Letters, and a set of ig_setting for each. A 0 ends each passage. */
typedef struct ig_passages {
    ig_buffer letters, settings;
} ig_passages;

typedef struct ig_reading {
    uint8_t settings; /* For every letter. */
    bool finds_cues;
    bool skips_asides; /* Comments and tags that cut a word in two. */
} ig_reading;

/* Appends a passage, and says whether it has such an aside. */
bool ig_add_passage(ig_passages *out, ig_text text, ig_reading how);

/* Empty when zeroed. */
typedef struct ig_free_text {
    ig_passages passages;
    struct ig_bucket *buckets;
    ig_buffer entries;
    struct ig_decoder *decoders;
    ig_buffer spelling; /* Working memory for the value that is looked for. */
    ig_passages needle;
    bool is_partial; /* Some text did not fit. */
    bool failed;
} ig_free_text;

void ig_free_text_free(ig_free_text *text);
/* IG_MIN_RUN bytes after the passage must be readable. */
void ig_free_text_add(ig_free_text *text, ig_text passage);
/* Indexes the latest passage, which starts at the letter `from`. */
void ig_free_text_index(ig_free_text *text, size_t from);

typedef struct ig_search {
    bool whole_words;
    size_t *budget; /* The places that may still be tried. */
    /* Gets the offset of a letter and its settings, and returns true to end the search. */
    bool (*on_mention)(void *user, size_t at, unsigned settings);
    void *user;
} ig_search;

typedef enum ig_found { IG_FOUND_NONE, IG_FOUND_ONE, IG_FOUND_UNSURE } ig_found;

/* IG_FOUND_ONE if a mention ended the search, and IG_FOUND_UNSURE if the budget did. */
ig_found ig_free_text_find(ig_free_text *text, ig_text value, const ig_search *search);
/* Whether `word` starts shortly before the letter at `at`, in the same passage. */
bool ig_free_text_precedes(const ig_free_text *text, size_t at, ig_text word);

#endif
