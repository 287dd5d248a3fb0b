/* Writes text as JSON that is safe to print. */
#include "json/json.h"

#include "base/base.h"
#include "base/utf8.h"

enum { INVALID = -1, LONGEST_CHARACTER = 4 };

/* Reads one character and returns its size. What strict UTF-8 forbids is INVALID, byte by byte. */
static size_t read_strictly(const uint8_t *at, size_t left, int32_t *code) {
    uint32_t size;
    uint32_t character = ig_read_utf8(at, (uint32_t)IG_MIN(left, (size_t)LONGEST_CHARACTER), &size);
    bool is_surrogate = character >= 0xD800 && character <= 0xDFFF;
    bool is_valid = size == ig_utf8_size(character) && !is_surrogate;
    *code = is_valid ? (int32_t)character : INVALID;
    return is_valid ? size : 1;
}

/* Controls, line separators, and Unicode's default-ignorable code points. */
static bool is_unprintable(int32_t code) {
    static const int32_t ranges[][2] = {
        {INVALID, 0x1F},    {0x7F, 0x9F},       {0xAD, 0xAD},      {0x34F, 0x34F},
        {0x61C, 0x61C},     {0x115F, 0x1160},   {0x17B4, 0x17B5},  {0x180B, 0x180F},
        {0x200B, 0x200F},   {0x2028, 0x202E},   {0x2060, 0x206F},  {0x3164, 0x3164},
        {0xFE00, 0xFE0F},   {0xFEFF, 0xFEFF},   {0xFFA0, 0xFFA0},  {0xFFF0, 0xFFFB},
        {0x1BCA0, 0x1BCA3}, {0x1D173, 0x1D17A}, {0xE0000, 0xE0FFF}};
    for (size_t i = 0; i < IG_COUNT(ranges) && code >= ranges[i][0]; i++)
        if (code <= ranges[i][1])
            return true;
    return false;
}

/* The offset of the next byte that is not printable ASCII, or is a quote or a backslash. */
static size_t skip_plain(ig_text text, size_t at) {
    while (at < text.size && (uint8_t)(text.data[at] - ' ') < 0x7F - ' ' && text.data[at] != '"' &&
           text.data[at] != '\\')
        at++;
    return at;
}

static void add_escape(ig_buffer *out, int32_t code) {
    static const char *const SHORT[] = {
        ['\t'] = "\\t", ['\n'] = "\\n", ['\r'] = "\\r", ['"'] = "\\\"", ['\\'] = "\\\\"};
    if ((size_t)code < IG_COUNT(SHORT) && SHORT[code])
        ig_buffer_add(out, SHORT[code], 2);
    else if (code > 0xFFFF)
        ig_buffer_printf(out, "\\u%04x\\u%04x", 0xD800 + ((code - 0x10000) >> 10),
                         0xDC00 + (code & 0x3FF));
    else
        ig_buffer_printf(out, "\\u%04x", code == INVALID ? IG_BAD_CHARACTER : code);
}

void ig_json_add_string(ig_buffer *out, ig_text text) {
    if (!text.data) {
        ig_buffer_add_string(out, "null");
        return;
    }
    ig_buffer_add(out, "\"", 1);
    size_t written = 0;
    for (size_t at = 0; (at = skip_plain(text, at)) < text.size;) {
        int32_t code;
        size_t size = read_strictly((const uint8_t *)text.data + at, text.size - at, &code);
        if (code == '"' || code == '\\' || is_unprintable(code)) {
            ig_buffer_add(out, text.data + written, at - written);
            add_escape(out, code);
            written = at + size;
        }
        at += size;
    }
    ig_buffer_add(out, text.data + written, text.size - written);
    ig_buffer_add(out, "\"", 1);
}

void ig_json_add_source(ig_buffer *out, ig_text source) {
    bool in_string = false;
    size_t written = 0;
    for (size_t at = 0; (at = skip_plain(source, at)) < source.size;) {
        int32_t code;
        size_t size = read_strictly((const uint8_t *)source.data + at, source.size - at, &code);
        if (code == '"') {
            in_string = !in_string;
        } else if (code == '\\' && at + 1 < source.size) {
            size++;
        } else if (is_unprintable(code)) {
            ig_buffer_add(out, source.data + written, at - written);
            if (in_string)
                add_escape(out, code);
            written = at + size;
        }
        at += size;
    }
    ig_buffer_add(out, source.data + written, source.size - written);
}
