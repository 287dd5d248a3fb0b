/* Text written in characters that do not display: tag characters, variation selectors, or two
 * zero-width characters as bits. */
#include "detect/decode.h"

enum { MIN_HIDDEN_TEXT = 8, MAX_VISIBLE_BETWEEN = 8, NO_BYTE = 0x100 };

static uint32_t hidden_byte(uint32_t c) {
    if (c - 0xe0000 < 0x80)
        return c - 0xe0000;
    if (c - 0xfe00 < 16)
        return c - 0xfe00;
    if (c - 0xe0100 < 240)
        return c - 0xe0100 + 16;
    return NO_BYTE;
}

typedef struct bit_reader {
    uint32_t zero, one; /* ASCII starts with a 0 bit, so the first character seen stands for 0. */
    uint32_t byte;
    unsigned count;
} bit_reader;

static uint32_t add_bit(bit_reader *bits, uint32_t c) {
    if (!bits->zero)
        bits->zero = c;
    else if (!bits->one && c != bits->zero)
        bits->one = c;
    if (c != bits->zero && c != bits->one)
        return NO_BYTE;
    bits->byte = (bits->byte << 1 | (c == bits->one)) & 0xff;
    return ++bits->count % 8 ? NO_BYTE : bits->byte;
}

uint32_t ig_decode_hidden(ig_decoder *decoder, uint32_t at) {
    const ig_view *view = decoder->view;
    ig_span source = {at, at};
    bit_reader bits = {0};
    uint32_t size = 0;
    while (at < view->size && at - source.end <= MAX_VISIBLE_BETWEEN) {
        ig_symbol symbol = ig_read_symbol(view, at);
        at += symbol.size;
        if (!(symbol.fold & IG_FOLD_HIDES))
            continue;
        source.end = at;
        uint32_t byte = hidden_byte(symbol.character);
        if (byte == NO_BYTE)
            byte = add_bit(&bits, symbol.character);
        if (byte != NO_BYTE)
            decoder->text[size++] = (uint8_t)byte;
    }
    if (size >= MIN_HIDDEN_TEXT)
        ig_decoder_emit(decoder, size, source, IG_VIA_HIDDEN);
    return source.end;
}
