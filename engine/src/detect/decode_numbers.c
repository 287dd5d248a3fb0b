/* Lists of character codes: `49 67 6e`, `0x49, 0x67`, `73 103 110` or `01001001 01100111`. */
#include "detect/decode.h"

enum { MIN_CODES = 12, MAX_SEPARATOR = 8, MAX_CODE_SIZE = 8 };

static bool is_text_byte(uint32_t value, uint32_t base) {
    /* Tables of numbers are mostly decimal, so there only ASCII counts. */
    uint32_t highest = base == 10 ? '~' : 0xf4;
    return value == '\n' || value == '\r' || value == '\t' || (value >= ' ' && value <= highest);
}

static bool read_code(const ig_view *view, ig_span word, uint32_t base, uint8_t *byte) {
    const uint8_t *digits = view->bytes + word.start;
    uint32_t size = word.end - word.start;
    if (base == 16 && size == 4 && digits[0] == '0' && (digits[1] | 0x20) == 'x') {
        digits += 2;
        size -= 2;
    }
    if (base == 16 ? size != 2 : size > (base == 10 ? 3 : MAX_CODE_SIZE))
        return false;
    uint32_t value = 0;
    for (uint32_t i = 0; i < size; i++) {
        uint32_t digit = ig_digit_value(digits[i]);
        if (digit >= base)
            return false;
        value = value * base + digit;
    }
    *byte = (uint8_t)value;
    return is_text_byte(value, base);
}

/* These give an empty span where there is no word close by. */
static ig_span word_from(const ig_view *view, uint32_t at) {
    uint32_t start = at;
    while (start < view->size && start - at < MAX_SEPARATOR && !ig_is_alnum(view->bytes[start]))
        start++;
    uint32_t end = start;
    while (end < view->size && end - start <= MAX_CODE_SIZE && ig_is_alnum(view->bytes[end]))
        end++;
    return (ig_span){start, end};
}

static ig_span word_until(const ig_view *view, uint32_t floor, uint32_t at) {
    uint32_t end = at;
    while (end > floor && at - end < MAX_SEPARATOR && !ig_is_alnum(view->bytes[end - 1]))
        end--;
    uint32_t start = end;
    while (start > floor && end - start <= MAX_CODE_SIZE && ig_is_alnum(view->bytes[start - 1]))
        start--;
    return (ig_span){start, end};
}

/* Says where the list round `word` ends, or 0 if it is too short to be text. */
static uint32_t decode_list(ig_decoder *decoder, uint32_t floor, ig_span word, uint32_t base) {
    const ig_view *view = decoder->view;
    uint8_t byte;
    if (!read_code(view, word, base, &byte))
        return 0;
    uint32_t start = word.start;
    while (word = word_until(view, floor, start), read_code(view, word, base, &byte))
        start = word.start;
    uint32_t size = 0;
    uint32_t end = start;
    for (; word = word_from(view, end), read_code(view, word, base, &byte); end = word.end)
        decoder->text[size++] = byte;
    if (size < MIN_CODES)
        return 0;
    ig_decoder_emit(decoder, size, (ig_span){start, end}, base == 16 ? IG_VIA_HEX : IG_VIA_NUMBERS);
    return end;
}

uint32_t ig_decode_numbers(ig_decoder *decoder, uint32_t floor, uint32_t at) {
    static const uint32_t bases[] = {16, 10, 2};
    ig_span word = word_until(decoder->view, floor, word_from(decoder->view, at).end);
    uint32_t end = floor;
    for (size_t i = 0; i < sizeof bases / sizeof *bases; i++) {
        uint32_t list_end = decode_list(decoder, floor, word, bases[i]);
        end = list_end > end ? list_end : end;
    }
    return end;
}
