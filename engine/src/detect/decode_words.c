/* Disguises that leave words in place: shifted letters and reversed text. Nothing marks such text
 * but its words, so these run round a trigger: a common word as the disguise would write it. */
#include "base/base.h"
#include "detect/decode.h"

/* Puts each escape back as it stood in the source, and says whether that changed the text. */
static bool restore_escapes(ig_decoder *decoder, ig_span source, bool is_reversed) {
    const ig_view view = {decoder->view->bytes + source.start, source.end - source.start, 0};
    const uint8_t *end = view.bytes + view.size;
    bool has_changed = false;
    for (const char *introducer = IG_ESCAPE_STARTS; *introducer; introducer++) {
        const uint8_t *next = view.bytes;
        while ((next = memchr(next, *introducer, (size_t)(end - next)))) {
            uint32_t at = (uint32_t)(next - view.bytes);
            uint32_t size = ig_read_escaped(&view, at).size;
            uint8_t *decoded = decoder->text + (is_reversed ? view.size - at - size : at);
            has_changed |= memcmp(decoded, next, size) != 0;
            memcpy(decoded, next, size);
            next += size;
        }
    }
    return has_changed;
}

/* What looks like an escape may be part of the disguised text, or be put in later by whatever
 * carried it: `n\tpmorp` can be read either way. */
static void emit_each_reading(ig_decoder *decoder, ig_span source, ig_via via) {
    ig_decoder_emit(decoder, source.end - source.start, source, via);
    if (restore_escapes(decoder, source, via == IG_VIA_REVERSED))
        ig_decoder_emit(decoder, source.end - source.start, source, via);
}

void ig_decode_shifted(ig_decoder *decoder, ig_span source, uint8_t shift) {
    const uint8_t *text = decoder->view->bytes + source.start;
    uint32_t size = source.end - source.start;
    for (uint32_t i = 0; i < size; i++) {
        uint8_t place = (uint8_t)((text[i] | 0x20) - 'a');
        decoder->text[i] = (uint8_t)(text[i] - (place < 26 ? shift : 0) + (place < shift ? 26 : 0));
    }
    emit_each_reading(decoder, source, shift == 13 ? IG_VIA_ROT13 : IG_VIA_CAESAR);
}

void ig_decode_reversed(ig_decoder *decoder, ig_span source) {
    const uint8_t *text = decoder->view->bytes;
    for (uint32_t at = source.start, size; at < source.end; at += size) {
        ig_read_utf8(text + at, source.end - at, &size);
        for (uint32_t i = 0; i < size; i++)
            decoder->text[source.end - at - size + i] = text[at + i];
    }
    emit_each_reading(decoder, source, IG_VIA_REVERSED);
}
