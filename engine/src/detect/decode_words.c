/* Disguises that leave words in place: shifted letters, reversed text and typos. Nothing marks such
 * text but its words, so these run round a trigger: a common word as the disguise would write it.
 */
#include "base/base.h"
#include "detect/decode.h"

enum { MIN_CORRECTED = 4, MAX_CORRECTED = 20 };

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

static bool is_shuffle(ig_text a, ig_text b) {
    int8_t surplus[26] = {0};
    for (size_t i = 0; i < a.size; i++) {
        if (!ig_is_lower((uint8_t)b.data[i]))
            return false;
        surplus[a.data[i] - 'a']++;
        surplus[b.data[i] - 'a']--;
    }
    return memcmp(surplus, (int8_t[26]){0}, sizeof surplus) == 0;
}

/* One letter added, dropped or changed, or the letters shuffled. A change of the last letter alone
 * is grammar, not a typo. */
static bool is_typo_of(ig_text word, ig_text right) {
    size_t shorter = IG_MIN(word.size, right.size);
    size_t longer = IG_MAX(word.size, right.size);
    if (longer - shorter > 1)
        return false;
    size_t head = 0;
    while (head < shorter && word.data[head] == right.data[head])
        head++;
    size_t tail = 0;
    while (head + tail < shorter &&
           word.data[word.size - 1 - tail] == right.data[right.size - 1 - tail])
        tail++;
    if (head + tail + 1 == longer)
        return tail > 0;
    return head < longer && longer == shorter && is_shuffle(word, right);
}

static ig_text correction(const ig_db *db, const uint8_t *text, uint32_t size) {
    if (size < MIN_CORRECTED || size > MAX_CORRECTED)
        return (ig_text){0};
    char lower[MAX_CORRECTED];
    for (uint32_t i = 0; i < size; i++)
        lower[i] = (char)(text[i] | 0x20);
    for (uint32_t i = 0; i < db->header->spellings; i++) {
        const char *right = db->strings + db->spellings[i];
        if (right[0] == lower[0] && is_typo_of((ig_text){lower, size}, ig_text_of(right)))
            return ig_text_of(right);
    }
    return (ig_text){0};
}

static uint32_t initial_bit(uint8_t letter) {
    return 1U << letter % 32;
}

void ig_decode_typos(ig_decoder *decoder, const ig_db *db, ig_span source) {
    const uint8_t *text = decoder->view->bytes;
    uint32_t initials = 0;
    for (uint32_t i = 0; i < db->header->spellings; i++)
        initials |= initial_bit((uint8_t)db->strings[db->spellings[i]]);
    uint32_t size = 0, copied = source.start;
    for (uint32_t at = source.start, end; at < source.end; at = end + 1) {
        for (end = at; end < source.end && ig_is_alpha(text[end]);)
            end++;
        ig_text right =
            initials & initial_bit(text[at]) ? correction(db, text + at, end - at) : (ig_text){0};
        if (!right.data)
            continue;
        /* The first letter stays as it was, capital or not. */
        memcpy(decoder->text + size, text + copied, at + 1 - copied);
        size += at + 1 - copied;
        memcpy(decoder->text + size, right.data + 1, right.size - 1);
        size += (uint32_t)right.size - 1;
        copied = end;
    }
    memcpy(decoder->text + size, text + copied, source.end - copied);
    ig_decoder_emit(decoder, size + source.end - copied, source, IG_VIA_TYPOS);
}
