#include "detect/letters.h"

#include "base/base.h"

/* After an escape or an odd character more tend to follow, so the vector pass waits for a few
 * plain bytes, though not for long. */
enum { CALM_BYTES = 3, LONGEST_WAIT = 48 };

/* The most letters to read again in order to place one of them. */
enum { MAX_BLOCK = 24 };

void ig_letters_init(ig_letters *letters, const ig_vector *vector, ig_aside_fn *on_aside,
                     void *user) {
    letters->vector = vector;
    letters->on_aside = on_aside;
    letters->user = user;
    letters->out.letters = letters->storage + IG_VECTOR_SLACK;
}

void ig_letters_begin(ig_letters *letters) {
    letters->first_number += letters->out.count + 1;
    letters->out.count = 0;
    letters->out.in_word = letters->out.is_split = false;
    letters->out.next_block = letters->blocks;
    letters->carried_count = 0;
    letters->leading = (ig_note){.marks = IG_TEXT_BOUNDARY};
}

static inline bool is_hump(const ig_view *view, uint32_t at) {
    return view->bytes[at] - (unsigned)'A' < 26 && at + 1 < view->size &&
           ig_is_lower(view->bytes[at + 1]);
}

/* Reads symbols one by one until the vector pass is worth another try. */
static uint32_t add_symbols(ig_letters *letters, uint32_t at, uint32_t end) {
    const ig_view view = letters->view;
    ig_squeeze out = letters->out;
    uint32_t calm_at = letters->vector ? at + 1 : end;
    uint32_t block_end = 0;
    if (letters->vector)
        end = IG_MIN(end, at + LONGEST_WAIT);
    while (at < end && at < calm_at) {
        ig_symbol symbol = ig_read_symbol(&view, at);
        if (symbol.has_aside || symbol.fold & IG_FOLD_HIDES) {
            ig_symbol aside = symbol;
            letters->on_aside(letters->user, at, &aside);
        }
        unsigned count = ig_fold_count(symbol.fold);
        if (count) {
            if (out.count >= block_end) {
                *out.next_block++ = (ig_block){at, out.count, 0};
                block_end = out.count + MAX_BLOCK;
            }
            bool alone = symbol.fold & IG_FOLD_ALONE;
            bool starts = !out.in_word || alone || is_hump(&view, at);
            uint32_t folded = symbol.fold | (starts ? IG_WORD_START : 0);
            memcpy(out.letters + out.count, &folded, sizeof folded);
            out.count += count;
            out.in_word = !alone;
        } else if (!(symbol.fold & IG_FOLD_JOINS)) {
            out.is_split |= out.in_word && symbol.fold & IG_FOLD_DISGUISED;
            out.in_word = false;
        }
        at += symbol.size;
        if (symbol.size > 1 || symbol.character >= 0x80)
            calm_at = IG_MAX(calm_at, at + CALM_BYTES);
    }
    letters->out = out;
    return at;
}

void ig_letters_add(ig_letters *letters, const ig_view *view, uint32_t at, uint32_t end) {
    ig_squeeze *out = &letters->out;
    /* A copy of the whole would wait for the stores that have just made it. */
    letters->view.bytes = view->bytes;
    letters->view.size = view->size;
    letters->view.offset = view->offset;
    letters->start = at;
    letters->first_letter = out->count;
    letters->recent_block = letters->blocks;
    while (at < end) {
        if (letters->vector)
            at = letters->vector->squeeze(out, view, at, end);
        if (at < end)
            at = add_symbols(letters, at, end);
    }
    letters->stop = at;
    /* Heat looks a few letters on, so what an earlier text left there must go. */
    memcpy(out->letters + out->count, (uint8_t[sizeof(uint64_t)]){IG_WORD_START}, sizeof(uint64_t));
}

uint32_t ig_letters_carry(ig_letters *letters, uint32_t gone) {
    ig_squeeze *out = &letters->out;
    uint32_t dropped = out->count - IG_MIN(out->count, 2U * IG_REACH);
    const ig_block *kept = out->next_block;
    while (kept > letters->blocks && kept[-1].at > gone && kept[-1].first >= dropped)
        kept--;
    /* What stood before the first block that is kept may be lost too. */
    uint32_t readable = kept < out->next_block ? kept->first + 1 : out->count;
    for (uint32_t index = dropped; index < readable; index++)
        letters->carried[index - dropped] = *ig_note_at(letters, index);
    /* This sets `trailing`. The text does not end here after all, so the note is not kept. */
    (void)ig_note_at(letters, out->count);
    letters->noted[(letters->first_number + out->count) % IG_NOTES].number = 0;
    letters->leading = letters->trailing;
    letters->carried_count = readable - dropped;
    ig_block *block = letters->blocks;
    for (; kept < out->next_block; kept++)
        *block++ = (ig_block){kept->at - gone, kept->first - dropped, kept->kept};
    out->next_block = block;
    letters->first_number += dropped;
    out->count -= dropped;
    memmove(out->letters, out->letters + dropped, out->count);
    return dropped;
}
