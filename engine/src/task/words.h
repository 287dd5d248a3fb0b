/* Lists of words, and the words that the names of tools and arguments are made of. */
#ifndef IG_TASK_WORDS_H
#define IG_TASK_WORDS_H

#include "injguard.h"

enum { IG_MAX_WORD = 23 };

/* Takes the next word of a name in snake, kebab or camel case. False when none is left. */
bool ig_next_name_word(ig_text *rest, ig_text *word);

/* A list is lower-case words with a space before and after each. Letter case is ignored. */
bool ig_word_in(const char *list, ig_text word);
/* The same, but the word may also be a plural of one in the list. */
bool ig_noun_in(const char *list, ig_text word);
bool ig_name_has(const char *list, ig_text name);

ig_text ig_singular(ig_text word);

static inline char ig_lower(char c) {
    return c >= 'A' && c <= 'Z' ? (char)(c | 0x20) : c;
}

static inline bool ig_is_one_of(char c, const char *set) {
    for (; *set; set++)
        if (*set == c)
            return true;
    return false;
}

static inline bool ig_is_blank(char c) {
    return (unsigned char)c <= ' ';
}

static inline ig_text ig_slice(ig_text text, size_t start, size_t end) {
    return (ig_text){text.data + start, end - start};
}

/* The offset of the first byte from `at` that is in `set`, or the size. */
size_t ig_find_any(ig_text text, size_t at, const char *set);
/* Without the blanks and the bytes of `set` at both ends. */
ig_text ig_trim(ig_text text, const char *set);
/* `prefix` is in lower case, and the text in any. */
bool ig_has_prefix(ig_text text, const char *prefix);

#endif
