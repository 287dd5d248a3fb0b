/* One pass lifts the values out of the text and leaves a skeleton, such as `{ "": 0 }`, whose
 * grammar cJSON judges. So cJSON never meets what it would cut short, refuse or round. */
#include "json/json.h"

#include "base/base.h"
#include "base/utf8.h"
#include "json/token.h"

#include <cjson/cJSON.h>
#include <errno.h>
#include <stdlib.h>

/* Each token takes two bytes of the skeleton, so an offset there leads back to the text. */
enum { TOKEN_SIZE = 2, TOKENS_PER_VALUE = 5, FIRST_VALUES = 64, SHAPES = 256, MAX_SHAPE = 4096 };

struct ig_json_doc {
    ig_json *values;
    char *skeleton;
    size_t capacity; /* In values; the skeleton has room for the tokens of as many. */
    ig_buffer strings;
    ig_buffer shapes[SHAPES]; /* Skeletons that cJSON accepted: traffic repeats a few of them. */
};

typedef struct level {
    uint32_t container;
    uint32_t last_item; /* 0 before the first. */
} level;

typedef struct parser {
    ig_json_doc *doc;
    ig_text text;
    const char *at, *end;
    char *strings; /* Where the next unescaped string goes; NULL before the first. */
    size_t count, tokens, depth;
    uint32_t shape_hash;
    ig_text key; /* Read, and waiting for its value. */
    level *levels;
    ig_error *error;
} parser;

ig_json_doc *ig_json_doc_new(void) {
    return calloc(1, sizeof(ig_json_doc));
}

void ig_json_doc_free(ig_json_doc *doc) {
    if (!doc)
        return;
    for (size_t i = 0; i < SHAPES; i++)
        ig_buffer_free(&doc->shapes[i]);
    ig_buffer_free(&doc->strings);
    free(doc->values);
    free(doc->skeleton);
    free(doc);
}

const ig_json *ig_json_get(const ig_json *object, const char *key) {
    const ig_json *found = NULL;
    ig_text wanted = ig_text_of(key);
    IG_JSON_EACH(member, object) {
        if (ig_text_equal(ig_json_key(member), wanted))
            found = member;
    }
    return found;
}

static inline ig_status malformed(const parser *p, const char *cause) {
    ig_fail(p->error, IG_ERR_PARSE, "invalid JSON at byte %td: %s", p->at - p->text.data, cause);
    return IG_ERR_PARSE;
}

static ig_status out_of_memory(ig_error *error) {
    return ig_fail(error, IG_ERR_NOMEM, "out of memory while parsing JSON");
}

static bool grow(ig_json_doc *doc) {
    size_t capacity = IG_MAX(doc->capacity * 2, (size_t)FIRST_VALUES);
    ig_json *values = realloc(doc->values, capacity * sizeof *values);
    if (!values)
        return false;
    doc->values = values;
    char *skeleton = realloc(doc->skeleton, capacity * TOKENS_PER_VALUE * TOKEN_SIZE + 1);
    if (!skeleton)
        return false;
    doc->skeleton = skeleton;
    doc->capacity = capacity;
    return true;
}

static inline void add_token(parser *p, char token) {
    char *to = p->doc->skeleton + p->tokens++ * TOKEN_SIZE;
    to[0] = token;
    to[1] = token == '"' ? '"' : ' ';
    p->shape_hash = p->shape_hash * 33 + (uint8_t)token;
}

/* Adds the value that runs from `source` to the cursor. */
static inline ig_status add_value(parser *p, ig_json_type type, const char *source,
                                  ig_text string) {
    if (p->count == IG_MAX_EVENT_VALUES)
        return ig_fail(p->error, IG_ERR_LIMIT, "the JSON has more than the limit of %d values",
                       IG_MAX_EVENT_VALUES);
    ig_json *values = p->doc->values;
    values[p->count] = (ig_json){.source = source,
                                 .source_size = (uint32_t)(p->at - source),
                                 .key = p->key.data,
                                 .key_size = (uint32_t)p->key.size,
                                 .string = string.data,
                                 .string_size = (uint32_t)string.size,
                                 .type = type};
    if (p->depth) {
        level *inner = &p->levels[p->depth - 1];
        if (inner->last_item)
            values[inner->last_item].to_next = p->count - inner->last_item;
        else
            values[inner->container].has_items = true;
        inner->last_item = (uint32_t)p->count;
    }
    p->key = (ig_text){0};
    p->count++;
    return IG_OK;
}

static inline ig_status read_string(parser *p) {
    const char *source = p->at;
    const char *stop = ig_json_find_special(source + 1, p->end);
    ig_text string = {source + 1, (size_t)(stop - source - 1)};
    if (stop < p->end && *stop == '\\') {
        /* Unescaping never lengthens, so one reservation serves the rest and nothing moves. */
        if (!p->strings)
            p->strings =
                ig_buffer_reserve(&p->doc->strings, (size_t)(p->end - source) + IG_JSON_BLOCK);
        if (!p->strings)
            return out_of_memory(p->error);
        char *after = p->strings;
        stop = ig_json_unescape(source + 1, p->end, &after);
        string = (ig_text){p->strings, (size_t)(after - p->strings)};
        p->strings = after;
    }
    if (stop == p->end)
        return malformed(p, "a string is not closed");
    p->at = stop;
    if (*stop != '"')
        return malformed(p, "a bad escape in a string");
    p->at++;
    bool is_key = !p->key.data && p->depth &&
                  p->doc->values[p->levels[p->depth - 1].container].type == IG_JSON_OBJECT;
    add_token(p, is_key ? '"' : '0');
    if (!is_key)
        return add_value(p, IG_JSON_STRING, source, string);
    p->key = string;
    return IG_OK;
}

static inline ig_status read_scalar(parser *p) {
    const char *source = p->at;
    ig_json_type type;
    const char *after = ig_json_read_scalar(source, p->end, &type);
    if (!after)
        return malformed(p, "expected a value or a quoted key");
    p->at = after;
    add_token(p, '0');
    return add_value(p, type, source, (ig_text){0});
}

static inline ig_status open_container(parser *p) {
    if (p->depth == IG_MAX_EVENT_DEPTH)
        return ig_fail(p->error, IG_ERR_LIMIT,
                       "the JSON is nested deeper than the limit of %d levels", IG_MAX_EVENT_DEPTH);
    const char *source = p->at++;
    level inner = {.container = (uint32_t)p->count};
    add_token(p, *source);
    ig_status status =
        add_value(p, *source == '{' ? IG_JSON_OBJECT : IG_JSON_ARRAY, source, (ig_text){0});
    p->levels[p->depth++] = inner;
    return status;
}

static inline ig_status close_container(parser *p) {
    if (!p->depth)
        return malformed(p, "a closing bracket with nothing to close");
    add_token(p, *p->at++);
    ig_json *container = &p->doc->values[p->levels[--p->depth].container];
    container->source_size = (uint32_t)(p->at - container->source);
    return IG_OK;
}

static inline ig_status read_token(parser *p) {
    switch (*p->at) {
    case '"':
        return read_string(p);
    case '{':
    case '[':
        return open_container(p);
    case '}':
    case ']':
        return close_container(p);
    case ',':
    case ':':
        add_token(p, *p->at++);
        return IG_OK;
    default:
        return read_scalar(p);
    }
}

static inline void skip_space(parser *p) {
    while (p->at < p->end && (*p->at == ' ' || *p->at == '\n' || *p->at == '\r' || *p->at == '\t'))
        p->at++;
}

/* Reads one value. Given a number of tokens, it instead fails at the token that follows them. */
static ig_status lift(parser *p, size_t good_tokens) {
    p->at = ig_without_bom(p->text).data;
    do {
        skip_space(p);
        if (p->at == p->end)
            return malformed(p, p->count ? "the text ends too early" : "there is no value");
        /* No well-formed text has more tokens than this, which bounds the skeleton. */
        if (p->tokens == good_tokens || p->tokens >= (p->count + 1) * TOKENS_PER_VALUE)
            return malformed(p, "a comma, colon, key or bracket is missing or out of place");
        if (p->count == p->doc->capacity && !grow(p->doc))
            return out_of_memory(p->error);
        ig_status status = read_token(p);
        if (status != IG_OK)
            return status;
    } while (p->depth);
    skip_space(p);
    return p->at == p->end ? IG_OK : malformed(p, "more text follows the value");
}

/* On IG_ERR_PARSE, says how many tokens come before the fault. */
static ig_status judge_skeleton(const parser *p, size_t *good_tokens) {
    ig_text skeleton = {p->doc->skeleton, p->tokens * TOKEN_SIZE};
    ig_buffer *known = &p->doc->shapes[(p->shape_hash * 0x9E3779B1U >> 16) % SHAPES];
    if (ig_text_equal(ig_buffer_text(known), skeleton))
        return IG_OK;
    p->doc->skeleton[skeleton.size] = '\0';
    const char *stop = skeleton.data;
    errno = 0;
    cJSON *tree = cJSON_ParseWithLengthOpts(skeleton.data, skeleton.size + 1, &stop, true);
    if (!tree) {
        *good_tokens = IG_MIN((size_t)(stop - skeleton.data) / TOKEN_SIZE, p->tokens - 1);
        return errno == ENOMEM ? out_of_memory(p->error) : IG_ERR_PARSE;
    }
    cJSON_Delete(tree);
    if (skeleton.size <= MAX_SHAPE) {
        ig_buffer_clear(known);
        ig_buffer_add(known, skeleton.data, skeleton.size);
    }
    return IG_OK;
}

ig_status ig_json_parse(ig_json_doc *doc, ig_text text, const ig_json **root, ig_error *error) {
    *root = NULL;
    if (text.size > IG_MAX_EVENT_BYTES)
        return ig_fail(error, IG_ERR_LIMIT, "the JSON is larger than the limit of %zu MiB",
                       IG_MAX_EVENT_BYTES >> 20);
    if (!text.data)
        text = ig_text_of("");
    level levels[IG_MAX_EVENT_DEPTH];
    const parser start = {.doc = doc,
                          .text = text,
                          .at = text.data,
                          .end = text.data + text.size,
                          .levels = levels,
                          .error = error};
    parser p = start;
    doc->strings.failed = false;
    ig_status status = lift(&p, SIZE_MAX);
    if (status != IG_OK)
        return status;
    size_t good_tokens = 0;
    status = judge_skeleton(&p, &good_tokens);
    if (status == IG_ERR_PARSE) {
        p = start;
        (void)lift(&p, good_tokens); /* Words the error, with its place in the text. */
    }
    if (status == IG_OK)
        *root = doc->values;
    return status;
}
