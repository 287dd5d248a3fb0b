/* Disguises that leave words in place: shifted letters and reversed text. Nothing marks such text
 * but its words, so these run round a trigger: a common word as the disguise would write it. */
#include "base/base.h"
#include "detect/decode.h"

void ig_decode_shifted(ig_decoder *decoder, ig_span source, uint8_t shift) {
    const uint8_t *text = decoder->view->bytes + source.start;
    uint32_t size = source.end - source.start;
    for (uint32_t i = 0; i < size; i++) {
        uint8_t place = (uint8_t)((text[i] | 0x20) - 'a');
        decoder->text[i] = (uint8_t)(text[i] - (place < 26 ? shift : 0) + (place < shift ? 26 : 0));
    }
    ig_decoder_emit(decoder, size, source, shift == 13 ? IG_VIA_ROT13 : IG_VIA_CAESAR);
}

void ig_decode_reversed(ig_decoder *decoder, ig_span source) {
    const uint8_t *text = decoder->view->bytes;
    for (uint32_t at = source.start, size; at < source.end; at += size) {
        ig_read_utf8(text + at, source.end - at, &size);
        for (uint32_t i = 0; i < size; i++)
            decoder->text[source.end - at - size + i] = text[at + i];
    }
    ig_decoder_emit(decoder, source.end - source.start, source, IG_VIA_REVERSED);
}
