/* JSON documents that lose nothing: strings keep their length, and values their source text. */
#ifndef IG_JSON_H
#define IG_JSON_H

#include "base/buffer.h"
#include "injguard.h"

typedef struct ig_json ig_json;         /* A value; it lasts until its document is reused. */
typedef struct ig_json_doc ig_json_doc; /* Holds one parsed text, and keeps its memory. */

typedef enum ig_json_type {
    IG_JSON_ABSENT = 0, /* The type of NULL. */
    IG_JSON_NULL,
    IG_JSON_FALSE,
    IG_JSON_TRUE,
    IG_JSON_NUMBER,
    IG_JSON_STRING,
    IG_JSON_ARRAY,
    IG_JSON_OBJECT
} ig_json_type;

ig_json_doc *ig_json_doc_new(void);
void ig_json_doc_free(ig_json_doc *doc);

/* Parses exactly one value, within the IG_MAX_EVENT_* limits. `text` must outlive the values.
 * Accepts what Python writes too: lone surrogates, NaN and Infinity. */
ig_status ig_json_parse(ig_json_doc *doc, ig_text text, const ig_json **root, ig_error *error);

/* Values lie in one array, in the order of the text. Read them through the accessors. */
struct ig_json {
    const char *source, *key, *string;
    uint32_t source_size, key_size, string_size;
    uint32_t to_next : 27; /* The distance to the next item of the same container, or 0. */
    uint32_t type : 4;
    uint32_t has_items : 1;
};

/* The accessors accept NULL and values of any type, and then answer "absent". */
static inline ig_json_type ig_json_type_of(const ig_json *value) {
    return value ? (ig_json_type)value->type : IG_JSON_ABSENT;
}

static inline const ig_json *ig_json_first(const ig_json *container) {
    return container && container->has_items ? container + 1 : NULL;
}

static inline const ig_json *ig_json_next(const ig_json *item) {
    return item && item->to_next ? item + item->to_next : NULL;
}

static inline ig_text ig_json_key(const ig_json *member) {
    return member ? (ig_text){member->key, member->key_size} : (ig_text){0};
}

static inline ig_text ig_json_string(const ig_json *value) {
    return value ? (ig_text){value->string, value->string_size} : (ig_text){0};
}

/* The value exactly as it stands in the parsed text. */
static inline ig_text ig_json_source(const ig_json *value) {
    return value ? (ig_text){value->source, value->source_size} : (ig_text){0};
}

/* The last member of that name, which is the one most parsers keep. Whatever is to be scanned
 * must be found by walking every member instead. */
const ig_json *ig_json_get(const ig_json *object, const char *key);

/* For a text that does not parse: the first member of the outermost object that has this key, if it
 * is a string, number or literal. Else NULL. Parses it into `doc`. */
const ig_json *ig_json_peek(ig_json_doc *doc, ig_text text, const char *key);

#define IG_JSON_EACH(item, container)                                                              \
    for (const ig_json *item = ig_json_first(container); (item); (item) = ig_json_next(item))

/* Appends a quoted JSON string in valid UTF-8, with controls and invisible characters escaped;
 * `null` if the text is absent. */
void ig_json_add_string(ig_buffer *out, ig_text text);
/* Appends a value's source on one line and in valid UTF-8, otherwise as it was written. */
void ig_json_add_source(ig_buffer *out, ig_text source);

#endif
