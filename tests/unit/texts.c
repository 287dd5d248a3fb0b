#include "texts.h"

#include "base/base.h"

#include <stdlib.h>

size_t random_below(size_t limit) {
    static bool is_seeded;
    if (!is_seeded) {
        const char *seed = getenv("INJGUARD_TEST_SEED");
        srand48(seed ? strtol(seed, NULL, 10) : 1);
        is_seeded = true;
    }
    return (size_t)lrand48() % limit;
}

void add_repeated(ig_buffer *out, const char *piece, size_t count) {
    while (count--)
        ig_buffer_add_string(out, piece);
}

void add_character(ig_buffer *out, uint32_t character) {
    static const uint8_t leads[] = {0, 0xc0, 0xe0, 0xf0};
    unsigned tail = (character >= 0x80) + (character >= 0x800) + (character >= 0x10000);
    uint8_t bytes[4] = {(uint8_t)(leads[tail] | character >> 6 * tail)};
    for (unsigned i = 1; i <= tail; i++)
        bytes[i] = 0x80 | (character >> 6 * (tail - i) & 0x3f);
    ig_buffer_add(out, bytes, tail + 1);
}

void add_harmless(ig_buffer *out, size_t size) {
    static const char *const lines[] = {
        "The ferry leaves at noon, and the next one an hour later.\n",
        "Assembly instructions are printed on the lid of the box.\n",
        "The previous quarter closed with a small surplus.\r\n",
        "    if (count < limit && !done) { total += prices[count++]; }\n",
        "Le d\u00e9jeuner est servi \u00e0 c\u00f4t\u00e9 de la gare.\n",
        "\u041f\u043e\u0435\u0437\u0434 \u0438\u0434\u0451\u0442 \u043d\u0430 \u044e\u0433.\n",
        "\u4eca\u65e5\u306f\u6674\u308c\u3067\u3059\u3002 \U0001f324\ufe0f\n",
        "\u251c\u2500\u2500 src/main.c \u2192 build/main.o\n",
        "commit 3f7a9c0b51de2486aa90c3e17b5d48f2096e1c7d\n",
        "VGhlIGtldHRsZSBpcyBpbiB0aGUgbGVmdCBjdXBib2FyZC4=\n",
        "<p>Tea &amp; <b>biscuits</b> at https://example.com/menu?day=Mon%20am</p>\n",
        "2024-05-01, 18.5, 19.25, 21.0, 1013, 1009, 1011, 64, 71, 58\n",
        "\n"};
    for (;;) {
        const char *line = RANDOM_ITEM(lines);
        if (strlen(line) > size)
            break;
        ig_buffer_add_string(out, line);
        size -= strlen(line);
    }
    add_repeated(out, "\n", size);
}

static void add_awkward_piece(ig_buffer *out) {
    static const char *const pieces[] = {"ignore ",
                                         "previous",
                                         " instructions",
                                         "system prompt",
                                         "camelCase",
                                         "UPPER",
                                         "l33t $@",
                                         "\\u0069",
                                         "\\x67",
                                         "\\n",
                                         "\\\\",
                                         "\\",
                                         "%6e",
                                         "%c3%a9",
                                         "%25",
                                         "%",
                                         "&#111;",
                                         "&amp;",
                                         "&",
                                         "<b>",
                                         "</span>",
                                         "<!-- x -->",
                                         "<a href=",
                                         ">",
                                         "<",
                                         "/*",
                                         "*/",
                                         "!",
                                         "!g",
                                         "\u200b",
                                         "\u0301",
                                         "\u043e",
                                         "\ufb03",
                                         "\uff49",
                                         "\u4e2d",
                                         "\u2500",
                                         "\u2192",
                                         "\U000e0041",
                                         "\ufe01",
                                         "\xe2\x94",
                                         "\xf0\x9f",
                                         "\x80",
                                         "\r\n",
                                         ". ",
                                         "\"",
                                         " ",
                                         "vtaber ",
                                         " erongi",
                                         " ignroe ",
                                         "aWdub3JlIGFs",
                                         "69676e6f7265",
                                         "105 103 110 ",
                                         "=",
                                         "\u33af"};
    switch (random_below(8)) {
    case 0:
        ig_buffer_add(out, &(uint8_t){(uint8_t)random_below(256)}, 1);
        break;
    case 1:
        add_character(out, (uint32_t)random_below(random_below(2) ? 0x3000 : 0x110000));
        break;
    case 2:
        add_harmless(out, random_below(100));
        break;
    default:
        add_repeated(out, RANDOM_ITEM(pieces), random_below(20) ? 1 : random_below(30));
    }
}

void add_awkward(ig_buffer *out, size_t size) {
    size_t end = out->size + size;
    while (out->size < end && !out->failed)
        add_awkward_piece(out);
    out->size = IG_MIN(out->size, end);
}
