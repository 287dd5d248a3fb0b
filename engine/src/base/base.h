/* Small pieces that every part of the library uses. */
#ifndef IG_BASE_H
#define IG_BASE_H

#include "injguard.h"

#include <string.h>

#define IG_COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define IG_MIN(a, b) ((a) < (b) ? (a) : (b))
#define IG_MAX(a, b) ((a) > (b) ? (a) : (b))

/* Writes the message, if `error` is not NULL, and returns `status`. */
ig_status ig_fail(ig_error *error, ig_status status, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

static inline ig_text ig_text_of(const char *string) {
    return (ig_text){string, string ? strlen(string) : 0};
}

static inline bool ig_text_equal(ig_text a, ig_text b) {
    return a.data && b.data && a.size == b.size && memcmp(a.data, b.data, a.size) == 0;
}

static inline bool ig_text_is(ig_text text, const char *string) {
    return ig_text_equal(text, ig_text_of(string));
}

/* Orders texts by their bytes. Neither may be absent. */
static inline int ig_text_compare(ig_text a, ig_text b) {
    int order = memcmp(a.data, b.data, IG_MIN(a.size, b.size));
    return order ? order : (a.size > b.size) - (a.size < b.size);
}

/* Whether it holds nothing but JSON's white space. */
static inline bool ig_text_is_blank(ig_text text) {
    for (size_t i = 0; i < text.size; i++)
        if (!text.data[i] || !strchr(" \t\r\n", text.data[i]))
            return false;
    return true;
}

#endif
