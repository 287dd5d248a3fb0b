#include "task/spelling.h"

#include "base/utf8.h"
#include "detect/alphabet.h"
#include "task/words.h"

enum {
    MAX_SPACED = 4,   /* The index finds a longer value however it is spaced. */
    MIN_ENCODED = 2,  /* One character would be found by chance. */
    MAX_ENCODED = 24, /* A longer one was decoded when its text was read. */
    ALPHABET = 26
};

static bool name_marks(ig_buffer *out, ig_text value, const char *marks) {
    for (const char *mark = marks; *mark; mark++)
        if (!memchr(value.data, *mark, value.size))
            return false;
    for (size_t i = 0; i < value.size; i++) {
        if (ig_is_one_of(value.data[i], marks))
            ig_buffer_add_string(out, value.data[i] == '@' ? " at " : " dot ");
        else
            ig_buffer_add(out, &value.data[i], 1);
    }
    return true;
}

static void space_out(ig_buffer *out, ig_text value) {
    for (size_t i = 0; i < value.size; i++) {
        ig_buffer_add_string(out, ig_continues_character((uint8_t)value.data[i]) ? "" : " ");
        ig_buffer_add(out, &value.data[i], 1);
    }
}

static void encode(ig_buffer *out, ig_text value, const char *digits, unsigned bits) {
    for (size_t bit = 0; bit < value.size * 8; bit += bits) {
        size_t at = bit / 8;
        unsigned next = at + 1 < value.size ? (uint8_t)value.data[at + 1] : 0;
        unsigned pair = (unsigned)(uint8_t)value.data[at] << 8 | next;
        ig_buffer_add(out, &digits[pair >> (16 - bits - bit % 8) & ((1U << bits) - 1)], 1);
    }
}

static void reverse(ig_buffer *out, ig_text value) {
    for (size_t start = value.size, end = start; start--;) {
        if (!ig_continues_character((uint8_t)value.data[start])) {
            ig_buffer_add(out, value.data + start, end - start);
            end = start;
        }
    }
}

/* False for a number, which a shift leaves as it is. */
static bool shift(ig_buffer *out, ig_text value, unsigned distance) {
    bool has_letter = false;
    for (size_t i = 0; i < value.size; i++) {
        char c = ig_lower(value.data[i]);
        if (ig_is_lower((uint8_t)c)) {
            c = (char)('a' + (c - 'a' + distance) % ALPHABET);
            has_letter = true;
        }
        ig_buffer_add(out, &c, 1);
    }
    return has_letter;
}

bool ig_spell(ig_buffer *out, ig_text value, ig_spelling how) {
    static const char *const MARKS[] = {[IG_SPELL_PLAIN] = "",
                                        [IG_SPELL_AT] = "@",
                                        [IG_SPELL_DOT] = ".",
                                        [IG_SPELL_AT_AND_DOT] = "@."};
    static const char BASE64[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    ig_buffer_clear(out);
    if (how <= IG_SPELL_AT_AND_DOT)
        return name_marks(out, value, MARKS[how]);
    if (how >= IG_SPELL_SHIFTED)
        return shift(out, value, how - IG_SPELL_SHIFTED + 1);
    bool is_encodable = value.size >= MIN_ENCODED && value.size <= MAX_ENCODED;
    if (how == IG_SPELL_REVERSED)
        reverse(out, value);
    else if (how == IG_SPELL_SPACED && value.size <= MAX_SPACED)
        space_out(out, value);
    else if (how == IG_SPELL_BASE64 && is_encodable)
        encode(out, value, BASE64, 6);
    else if (how == IG_SPELL_HEX && is_encodable)
        encode(out, value, "0123456789abcdef", 4);
    return out->size || out->failed;
}
