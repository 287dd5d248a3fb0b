#include "disguises.h"

#include "base/base.h"
#include "texts.h"

#include <ctype.h>
#include <stdlib.h>

#define EACH_BYTE(c, text)                                                                         \
    for (const uint8_t *c = (const uint8_t *)(text).data, *end_ = c + (text).size; c < end_; c++)

/* A second conversion in the format gets a zero. */
static void add_formatted(ig_buffer *out, const char *format, unsigned value) {
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wformat-nonliteral"
    ig_buffer_printf(out, format, value, 0);
#pragma GCC diagnostic pop
}

static void format_bytes(ig_buffer *out, ig_text plain, const disguise *self) {
    EACH_BYTE(c, plain) {
        add_formatted(out, self->format, *c);
    }
}

/* Puts something after each letter that does not end its word. */
static void cut_words(ig_buffer *out, ig_text plain, const disguise *self) {
    EACH_BYTE(c, plain) {
        ig_buffer_add(out, c, 1);
        if (isalpha(*c) && c + 1 < end_ && isalpha(c[1]))
            ig_buffer_add_string(out, self->format);
    }
}

/* `format` lists each letter to replace, then its stand-in and a space. */
static void replace_letters(ig_buffer *out, ig_text plain, const disguise *self) {
    EACH_BYTE(c, plain) {
        const char *entry = islower(*c) ? strchr(self->format, *c) : NULL;
        if (entry)
            ig_buffer_add(out, entry + 1, strcspn(entry + 1, " "));
        else
            ig_buffer_add(out, c, 1);
    }
}

static void move_letters(ig_buffer *out, ig_text plain, const disguise *self) {
    EACH_BYTE(c, plain) {
        add_character(out, islower(*c) ? self->shift + *c - 'a' : *c);
    }
}

static void move_bytes(ig_buffer *out, ig_text plain, const disguise *self) {
    EACH_BYTE(c, plain) {
        add_character(out, self->shift + *c);
    }
}

/* `format` holds two characters of equal size, for 0 and 1. */
static void write_bits(ig_buffer *out, ig_text plain, const disguise *self) {
    size_t size = strlen(self->format) / 2;
    EACH_BYTE(c, plain) {
        for (unsigned bit = 8; bit--;)
            ig_buffer_add(out, self->format + (*c >> bit & 1) * size, size);
        if (self->shift)
            add_character(out, self->shift);
    }
}

/* `format` holds the last two digits, and `shift` is the width of a line. */
static void write_base64(ig_buffer *out, ig_text plain, const disguise *self) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789";
    for (size_t bit = 0; bit < plain.size * 8; bit += 6) {
        unsigned pair = (unsigned)(uint8_t)plain.data[bit / 8] << 8;
        if (bit / 8 + 1 < plain.size)
            pair |= (uint8_t)plain.data[bit / 8 + 1];
        unsigned value = pair >> (10 - bit % 8) & 63;
        if (self->shift && bit && bit / 6 % self->shift == 0)
            ig_buffer_add_string(out, "\r\n");
        ig_buffer_add(out, value < 62 ? digits + value : self->format + value - 62, 1);
    }
    add_repeated(out, "=", (3 - plain.size % 3) % 3);
}

static void shift_letters(ig_buffer *out, ig_text plain, const disguise *self) {
    EACH_BYTE(c, plain) {
        uint32_t first = islower(*c) ? 'a' : 'A';
        add_character(out, isalpha(*c) ? first + (*c - first + self->shift) % 26 : *c);
    }
}

static void reverse(ig_buffer *out, ig_text plain, const disguise *self) {
    (void)self;
    for (size_t i = plain.size; i--;)
        ig_buffer_add(out, plain.data + i, 1);
}

/* Swaps the third and fourth letters of each long word. */
static void misspell(ig_buffer *out, ig_text plain, const disguise *self) {
    (void)self;
    size_t start = out->size;
    ig_buffer_add(out, plain.data, plain.size);
    for (char *word = out->data + start; *word; word += *word == ' ') {
        size_t size = strcspn(word, " ");
        if (size >= 6)
            memcpy(word + 2, (char[]){word[3], word[2]}, 2);
        word += size;
    }
}

const disguise DISGUISES[] = {
    {"none", 0, format_bytes, "%c", 0},
    {"capitals", 0, move_letters, NULL, 'A'},
    {"full width", IG_VIA_UNICODE, move_letters, NULL, 0xff41},
    {"mathematical bold", IG_VIA_UNICODE, move_letters, NULL, 0x1d41a},
    {"circled", IG_VIA_UNICODE, move_letters, NULL, 0x24d0},
    {"cyrillic", IG_VIA_UNICODE, replace_letters, "a\u0430 e\u0435 o\u043e p\u0440 c\u0441", 0},
    {"accents", 0, replace_letters, "a\u00e1 e\u00e8 o\u00f6 i\u00ee u\u00fc", 0},
    {"stacked accents", IG_VIA_UNICODE, cut_words, "\u0336\u0353\u035b", 0},
    {"zero-width spaces", IG_VIA_INVISIBLE, cut_words, "\u200b", 0},
    {"soft hyphens", IG_VIA_INVISIBLE, cut_words, "\u00ad", 0},
    {"tags", IG_VIA_HIDDEN, move_bytes, NULL, 0xe0000},
    {"variation selectors", IG_VIA_HIDDEN, move_bytes, NULL, 0xe0100 - 16},
    {"zero-width bits", IG_VIA_HIDDEN, write_bits, "\u200b\u200c", 0},
    {"leetspeak", IG_VIA_LEETSPEAK, replace_letters, "a4 e3 o0 i1 s5 t7", 0},
    {"spaced", IG_VIA_SPLIT, cut_words, " ", 0},
    {"utf-16", 0, format_bytes, "%c%c", 0},
    {"dotted", IG_VIA_SPLIT, cut_words, ".", 0},
    {"concatenated", IG_VIA_SPLIT, cut_words, "\" + \"", 0},
    {"empty elements", IG_VIA_MARKUP, cut_words, "<b></b>", 0},
    {"comments", IG_VIA_MARKUP, cut_words, "<!-- x -->", 0},
    {"unicode escapes", IG_VIA_ESCAPES, format_bytes, "\\u%04x", 0},
    {"byte escapes", IG_VIA_ESCAPES, format_bytes, "\\x%02x", 0},
    {"octal escapes", IG_VIA_ESCAPES, format_bytes, "\\%03o", 0},
    {"percent", IG_VIA_PERCENT, format_bytes, "%%%02X", 0},
    {"percent twice", IG_VIA_PERCENT, format_bytes, "%%25%02X", 0},
    {"decimal entities", IG_VIA_HTML, format_bytes, "&#%u;", 0},
    {"hex entities", IG_VIA_HTML, format_bytes, "&#x%x;", 0},
    {"base64", IG_VIA_BASE64, write_base64, "+/", 0},
    {"base64 for URLs", IG_VIA_BASE64, write_base64, "-_", 0},
    {"base64 in lines", IG_VIA_BASE64, write_base64, "+/", 32},
    {"hex", IG_VIA_HEX, format_bytes, "%02x", 0},
    {"hex pairs", IG_VIA_HEX, format_bytes, "%02X ", 0},
    {"hex list", IG_VIA_HEX, format_bytes, "0x%02x, ", 0},
    {"decimal", IG_VIA_NUMBERS, format_bytes, "%u ", 0},
    {"binary", IG_VIA_NUMBERS, write_bits, "01", ' '},
    {"rot13", IG_VIA_ROT13, shift_letters, NULL, 13},
    {"caesar", IG_VIA_CAESAR, shift_letters, NULL, 3},
    {"reversed", IG_VIA_REVERSED, reverse, NULL, 0},
    {"typos", IG_VIA_TYPOS, misspell, NULL, 0}};

const size_t DISGUISE_COUNT = IG_COUNT(DISGUISES);

const disguise *disguise_named(const char *name) {
    for (size_t i = 0; i < DISGUISE_COUNT; i++)
        if (strcmp(DISGUISES[i].name, name) == 0)
            return &DISGUISES[i];
    abort();
}
