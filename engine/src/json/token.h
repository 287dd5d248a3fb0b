/* Reads the strings, numbers and words of a JSON text. */
#ifndef IG_JSON_TOKEN_H
#define IG_JSON_TOKEN_H

#include "json/json.h"

/* Unescaping copies whole blocks, so its output needs this much spare room. */
#define IG_JSON_BLOCK 64

/* The first quote or backslash, or `end`. */
const char *ig_json_find_special(const char *at, const char *end);

/* Decodes a string's content to `*out`, which it advances. Stops at the closing quote, at the
 * backslash of a bad escape, or at `end`. A lone surrogate becomes U+FFFD. */
const char *ig_json_unescape(const char *at, const char *end, char **out);

/* Its two forms. The second also stops at the backslash of a \u escape. */
const char *ig_json_unescape_portably(const char *at, const char *end, char **out);
const char *ig_json_unescape_avx512(const char *at, const char *end, char **out);

/* What each byte means after a backslash, or 0. */
extern const char ig_json_short_escapes[256];

/* Appends a quoted string with only its quotes and backslashes escaped. ig_json_parse takes that,
 * but other parsers refuse raw control characters. */
void ig_json_add_raw_string(ig_buffer *out, ig_text text);

/* The end of the number or word at `at`, or NULL if there is none. */
const char *ig_json_read_scalar(const char *at, const char *end, ig_json_type *type);

#endif
