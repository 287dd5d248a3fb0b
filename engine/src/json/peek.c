/* Finds out whom to answer when a text is too deep, too large or too broken to parse. */
#include "json/json.h"

#include "base/base.h"

/* The offset past the token at `at`: a whole string, or any other byte. */
static size_t after_token(ig_text text, size_t at) {
    if (text.data[at++] != '"')
        return at;
    while (at < text.size && text.data[at] != '"')
        at += text.data[at] == '\\' ? 2 : 1;
    return IG_MIN(at + 1, text.size);
}

static const ig_json *parse_scalar(ig_json_doc *doc, ig_text text, size_t start) {
    size_t end = start;
    while (end < text.size && !strchr(",{}[]", text.data[end]))
        end = after_token(text, end);
    const ig_json *value = NULL;
    (void)ig_json_parse(doc, (ig_text){text.data + start, end - start}, &value, NULL);
    return value;
}

const ig_json *ig_json_peek(ig_json_doc *doc, ig_text text, const char *key) {
    ptrdiff_t depth = 0;
    bool is_after_key = false;
    for (size_t at = 0, end; at < text.size; at = end) {
        end = after_token(text, at);
        char first = text.data[at];
        depth += (first == '{' || first == '[') - (first == '}' || first == ']');
        if (first == ':' && is_after_key)
            return parse_scalar(doc, text, end);
        if (first == '"')
            is_after_key = depth == 1 && end - at > 2 &&
                           ig_text_is((ig_text){text.data + at + 1, end - at - 2}, key);
    }
    return NULL;
}
