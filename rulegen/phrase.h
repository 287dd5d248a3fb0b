/* A phrase is a string of byte pairs: a letter, then PHRASE_BIT with its IG_NODE_* flags. */
#ifndef RULEGEN_PHRASE_H
#define RULEGEN_PHRASE_H

#include "detect/database.h"

#include <glib.h>
#include <string.h>

enum { PHRASE_BIT = 0x40 };

/* Folds `size` bytes of UTF-8 as the scanner will. Phrases are interned, and never freed. */
const char *phrase_of_word(const char *word, size_t size, bool is_stem);
/* The two with a space between them. Either may be empty. */
const char *phrase_join(const char *first, const char *second);
/* The letters alone, as an interned string. */
const char *phrase_letters(const char *phrase);

static inline size_t phrase_size(const char *phrase) {
    return strlen(phrase) / 2;
}

static inline bool phrase_is_stem(const char *phrase) {
    return *phrase && phrase[strlen(phrase) - 1] & IG_NODE_STEM;
}

#endif
