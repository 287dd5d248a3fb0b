/* Corrects the misspelt words round a cue, and keeps track of where they stood. */
#include "base/base.h"
#include "detect/decode.h"

enum { MAX_CORRECTED = 20 };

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
    if (size < IG_MIN_CORRECTED || size > MAX_CORRECTED)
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

/* The `n` of `\n` is no part of the word after it. */
static uint32_t past_separator(const ig_view *view, uint32_t at) {
    bool is_escape = at < view->size && ig_starts_escape(view->bytes[at]);
    return at + (is_escape ? ig_read_escaped(view, at).size : 1);
}

void ig_decode_typos(ig_decoder *decoder, const ig_db *db, ig_span source) {
    const uint8_t *text = decoder->view->bytes;
    uint32_t initials = 0;
    for (uint32_t i = 0; i < db->header->spellings; i++)
        initials |= initial_bit((uint8_t)db->strings[db->spellings[i]]);
    uint32_t size = 0, copied = source.start;
    decoder->correction_count = 0;
    for (uint32_t at = source.start, end; at < source.end;
         at = past_separator(decoder->view, end)) {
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
        decoder->corrections[decoder->correction_count++] =
            (ig_correction){{size - (uint32_t)right.size, size}, end - source.start};
    }
    if (!decoder->correction_count)
        return;
    memcpy(decoder->text + size, text + copied, source.end - copied);
    ig_decoder_emit(decoder, size + source.end - copied, source, IG_VIA_TYPOS);
}

/* How many of the corrected words end by `offset`. */
static uint32_t corrections_until(const ig_decoder *decoder, uint64_t offset) {
    uint32_t low = 0, high = decoder->correction_count;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (decoder->corrections[middle].word.end <= offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

uint64_t ig_uncorrected_offset(const ig_decoder *decoder, uint64_t offset) {
    uint32_t count = corrections_until(decoder, offset);
    if (!count)
        return offset;
    const ig_correction *last = &decoder->corrections[count - 1];
    return last->source_end + (offset - last->word.end);
}

bool ig_has_correction(const ig_decoder *decoder, uint64_t start, uint64_t end) {
    uint32_t next = corrections_until(decoder, start);
    return next < decoder->correction_count && decoder->corrections[next].word.start < end;
}
