/* Reads, writes and cuts UTF-8. */
#ifndef IG_UTF8_H
#define IG_UTF8_H

#include "injguard.h"

#include <string.h>

#define IG_BOM "\xEF\xBB\xBF"

enum { IG_BAD_CHARACTER = 0xfffd, IG_BOM_SIZE = sizeof IG_BOM - 1 };

static inline bool ig_continues_character(uint8_t byte) {
    return (byte & 0xc0) == 0x80;
}

static inline uint32_t ig_utf8_size(uint32_t character) {
    return 1U + (character >= 0x80) + (character >= 0x800) + (character >= 0x10000);
}

/* A byte that starts no character is one IG_BAD_CHARACTER. Surrogates and overlong forms of three
 * or four bytes are read as what they spell, since a lenient decoder would show them to the model.
 */
static inline uint32_t ig_read_utf8(const uint8_t *bytes, uint32_t available, uint32_t *size) {
    uint32_t lead = bytes[0];
    *size = 1;
    if (lead < 0x80)
        return lead;
    if (lead < 0xc2 || available < 2 || !ig_continues_character(bytes[1]))
        return IG_BAD_CHARACTER;
    uint32_t tail = bytes[1] & 0x3fU;
    if (lead < 0xe0) {
        *size = 2;
        return (lead & 0x1f) << 6 | tail;
    }
    if (available < 3 || !ig_continues_character(bytes[2]))
        return IG_BAD_CHARACTER;
    tail = tail << 6 | (bytes[2] & 0x3fU);
    if (lead < 0xf0) {
        *size = 3;
        return (lead & 0x0f) << 12 | tail;
    }
    if (available < 4 || !ig_continues_character(bytes[3]))
        return IG_BAD_CHARACTER;
    uint32_t character = (lead & 0x0f) << 18 | tail << 6 | (bytes[3] & 0x3fU);
    if (character > 0x10ffff)
        return IG_BAD_CHARACTER;
    *size = 4;
    return character;
}

/* Returns the end of what it wrote. */
static inline char *ig_write_utf8(char *out, uint32_t character) {
    static const uint8_t lead[] = {0, 0xc0, 0xe0, 0xf0};
    uint32_t more = ig_utf8_size(character) - 1;
    *out++ = (char)(lead[more] | character >> 6 * more);
    while (more--)
        *out++ = (char)(0x80 | (character >> 6 * more & 0x3f));
    return out;
}

/* The whole characters among the first `most` bytes. */
static inline ig_text ig_shortened(ig_text text, size_t most) {
    if (text.size <= most)
        return text;
    while (most && ig_continues_character((uint8_t)text.data[most]))
        most--;
    return (ig_text){text.data, most};
}

static inline ig_text ig_without_bom(ig_text text) {
    if (text.size >= IG_BOM_SIZE && memcmp(text.data, IG_BOM, IG_BOM_SIZE) == 0)
        return (ig_text){text.data + IG_BOM_SIZE, text.size - IG_BOM_SIZE};
    return text;
}

#endif
