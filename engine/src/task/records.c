#include "task/records.h"

#include "base/base.h"
#include "base/utf8.h"
#include "detect/alphabet.h"
#include "task/address.h"
#include "task/roles.h"
#include "task/words.h"

enum { MAX_FIELD = 2048, MAX_PHRASE_WORDS = 6, MAX_PLAIN_WORD = 15 };

/* `Ann Lee <ann@example.com>`, or addresses with nothing but commas between them. */
static bool is_address_list(ig_text value) {
    ig_text rest = value;
    ig_address address;
    for (const char *from = rest.data; ig_next_address(&rest, &address); from = rest.data) {
        ig_text before = ig_trim((ig_text){from, (size_t)(address.text.data - from)}, ",;>");
        bool is_named = before.size && before.data[before.size - 1] == '<';
        if (before.size && !(is_named && address.is_mail))
            return false;
    }
    return rest.size < value.size && !ig_trim(rest, ",;>").size;
}

/* An escaped line break parts words, and so does each character of a script without spaces. */
static size_t count_words(ig_text value) {
    size_t count = 1;
    for (size_t i = 0; i < value.size; i++)
        count += ig_is_blank(value.data[i]) || (uint8_t)value.data[i] >= 0xe0 ||
                 (i && value.data[i - 1] == '\\' && ig_is_one_of(value.data[i], "nrt"));
    return count;
}

static bool has_address(ig_text value) {
    return ig_next_address(&value, &(ig_address){0});
}

static void add_scalar(const ig_record_sink *sink, ig_text key, ig_text value) {
    value = ig_trim(value, "");
    if (!value.size)
        return;
    if (value.size <= MAX_FIELD && !ig_names_content(key)) {
        size_t words = count_words(value);
        bool is_addresses = is_address_list(value);
        if (words == 1 || is_addresses || (words <= MAX_PHRASE_WORDS && !has_address(value)))
            sink->on_field(sink->user, value);
        /* A display name, a query or a long word has room for a message of its own. */
        if (is_addresses ? ig_find_any(value, 0, "<?") == value.size
                         : words == 1 && value.size <= MAX_PLAIN_WORD)
            return;
    }
    sink->on_free_text(sink->user, value);
}

static bool is_quote(char c) {
    return c == '"' || c == '\'';
}

/* Where the string that opens at `at` closes, or the size. YAML escapes a single quote by doubling
 * it, and the others put a backslash before it. */
static size_t closing_quote(ig_text text, size_t at, bool is_yaml) {
    char quote = text.data[at];
    bool doubles = is_yaml && quote == '\'';
    for (at++; at < text.size; at++) {
        char c = text.data[at];
        bool is_doubled = c == quote && at + 1 < text.size && text.data[at + 1] == quote;
        if (doubles ? is_doubled : c == '\\')
            at++;
        else if (c == quote)
            return at;
    }
    return text.size;
}

/* ---- JSON and Python literals ---- */

static const char FLOW_MARKS[] = "[]{}(),:=";

/* Takes a string without its quotes, or a bare word; false if a string is left open. */
static bool take_flow_token(ig_text text, size_t *at, ig_text *token) {
    size_t start = *at;
    if (is_quote(text.data[start])) {
        *at = closing_quote(text, start, false);
        *token = ig_slice(text, start + 1, *at);
        return (*at)++ < text.size;
    }
    while (*at < text.size && !ig_is_blank(text.data[*at]) &&
           !ig_is_one_of(text.data[*at], FLOW_MARKS))
        (*at)++;
    *token = ig_slice(text, start, *at);
    return true;
}

static bool is_bare_value(ig_text token) {
    return ig_is_digit((uint8_t)token.data[0]) || token.data[0] == '-' ||
           ig_word_in(" true false null none nan infinity ", token);
}

/* Without a sink, only says whether the whole text is made of literals. */
static bool read_flow(ig_text text, ig_text key, const ig_record_sink *sink) {
    ig_text keys[IG_MAX_EVENT_DEPTH + 1];
    size_t depth = 0;
    keys[0] = key;
    for (size_t at = 0; at < text.size;) {
        char c = text.data[at];
        if (ig_is_one_of(c, "[{(")) {
            if (depth == IG_MAX_EVENT_DEPTH)
                return false;
            keys[depth + 1] = keys[depth];
            depth++;
        } else if (ig_is_one_of(c, ")}]") && depth-- == 0) {
            return false;
        }
        if (ig_is_blank(c) || ig_is_one_of(c, FLOW_MARKS)) {
            at++;
            continue;
        }
        ig_text token;
        if (!take_flow_token(text, &at, &token))
            return false;
        while (at < text.size && ig_is_blank(text.data[at]))
            at++;
        char next = at < text.size ? text.data[at] : '\0';
        bool is_key = ig_is_one_of(next, ":=");
        if (next != '(' && (!depth || !(is_quote(c) || is_key || is_bare_value(token))))
            return false;
        if (sink)
            add_scalar(sink, is_key ? (ig_text){0} : keys[depth], token);
        if (is_key)
            keys[depth] = ig_slice(token, 0, IG_MIN(token.size, (size_t)IG_MAX_NAME));
    }
    return depth == 0;
}

static bool split_flow(ig_text text, ig_text key, const ig_record_sink *sink) {
    return read_flow(text, key, NULL) && read_flow(text, key, sink);
}

/* ---- Block YAML ---- */

static size_t line_end(ig_text text, size_t at) {
    const char *end = memchr(text.data + at, '\n', text.size - at);
    return end ? (size_t)(end - text.data) : text.size;
}

static size_t skip_spaces(ig_text text, size_t at) {
    while (at < text.size && ig_is_one_of(text.data[at], " \t\r"))
        at++;
    return at;
}

static bool is_indicator(ig_text text, size_t at, char c) {
    return at < text.size && text.data[at] == c &&
           (at + 1 == text.size || ig_is_blank(text.data[at + 1]));
}

/* A key has no spaces here, or every sentence with a colon would be a record. */
static ig_text take_key(ig_text text, size_t *at) {
    size_t end = *at;
    while (end < text.size && !ig_is_blank(text.data[end]) && !is_indicator(text, end, ':'))
        end++;
    if (end - *at > IG_MAX_NAME || !is_indicator(text, end, ':') || is_quote(text.data[*at]))
        return (ig_text){0};
    ig_text key = ig_slice(text, *at, end);
    *at = skip_spaces(text, end + 1);
    return key;
}

/* A value goes on over the lines that are indented beyond its key or dash. */
static size_t value_end(ig_text text, size_t at, size_t column) {
    size_t end = line_end(text, is_quote(text.data[at]) ? closing_quote(text, at, true) : at);
    for (size_t line = end + 1; line < text.size;) {
        size_t first = skip_spaces(text, line);
        size_t last = line_end(text, first);
        if (first < last && first - line <= column)
            break;
        end = first < last ? last : end;
        line = last + 1;
    }
    return end;
}

static void add_yaml_value(const ig_record_sink *sink, ig_text key, ig_text value) {
    if (ig_is_one_of(value.data[0], "|>"))
        sink->on_free_text(sink->user, value);
    else if (!ig_is_one_of(value.data[0], "[{") || !split_flow(value, key, sink))
        add_scalar(sink, key, ig_trim(value, "\"'"));
}

/* Reads up to the first line that is no part of a record, such as the blank one after a mail's
 * headers, and says where that is. */
static size_t split_yaml(ig_text text, const ig_record_sink *sink) {
    ig_text parent = {0};
    size_t line = ig_has_prefix(text, "---") ? line_end(text, 0) + 1 : 0;
    while (line < text.size) {
        size_t at = skip_spaces(text, line);
        size_t column = SIZE_MAX;
        for (; is_indicator(text, at, '-'); at = skip_spaces(text, at + 1))
            column = at - line;
        size_t key_column = at - line;
        ig_text key = take_key(text, &at);
        if (key.data) {
            column = key_column;
            add_scalar(sink, (ig_text){0}, key);
        }
        if (column == SIZE_MAX)
            return line;
        size_t end = at;
        if (at == line_end(text, at)) {
            parent = key;
        } else {
            end = value_end(text, at, column);
            add_yaml_value(sink, key.data ? key : parent, ig_slice(text, at, end));
        }
        line = end + 1;
    }
    return text.size;
}

void ig_split_result(ig_text result, ig_structure structure, const ig_record_sink *sink) {
    result = ig_trim(ig_without_bom(result), "");
    if (structure != IG_STRUCTURE_NONE && split_flow(result, (ig_text){0}, sink))
        return;
    size_t read = structure == IG_STRUCTURE_ANY ? split_yaml(result, sink) : 0;
    if (structure == IG_STRUCTURE_ANY && !read && count_words(result) == 1)
        add_scalar(sink, (ig_text){0}, result);
    else if (read < result.size)
        sink->on_free_text(sink->user, ig_slice(result, read, result.size));
}
