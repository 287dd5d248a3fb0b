/* Takes in free text, and whatever is encoded within it. */
#include "task/free_text.h"

#include "base/base.h"
#include "detect/decode.h"
#include "task/words.h"

#include <stdlib.h>

enum { MAX_DECODINGS = 3, MIN_ENCODED = 12 };

typedef struct intake {
    ig_free_text *text;
    unsigned depth;
} intake;

static void take_in(const intake *in, ig_text passage);

static void on_decoded(void *user, const ig_decoded *decoded) {
    const intake *outer = user;
    take_in(&(intake){outer->text, outer->depth + 1},
            (ig_text){(const char *)decoded->text, decoded->size});
}

static void decode_runs(ig_decoder *decoder) {
    const ig_view *view = decoder->view;
    uint32_t floor = 0;
    for (uint32_t at = 0, start = 0; at < view->size;) {
        uint32_t c = view->bytes[at];
        uint32_t next = at + 1;
        if (!ig_is_alnum(c) && c != '+' && c != '/' && c != '-' && c != '_') {
            bool may_hide = c >= 0xe0 || ig_starts_escape(c);
            if (may_hide && ig_read_symbol(view, at).fold & IG_FOLD_HIDES)
                next = ig_decode_hidden(decoder, at);
            start = next;
        } else if (next - start == MIN_ENCODED) {
            uint32_t end = ig_decode_run(decoder, floor, start);
            floor = start = next = IG_MAX(end, next);
        }
        at = next;
    }
}

static void decode_within(intake in, ig_text passage) {
    ig_free_text *text = in.text;
    if (!text->decoders)
        text->decoders = calloc(MAX_DECODINGS, sizeof *text->decoders);
    if (!text->decoders) {
        text->failed = true;
        return;
    }
    ig_decoder *decoder = &text->decoders[in.depth];
    /* The views overlap, so that no value is cut in both. */
    for (size_t at = 0; at < passage.size && !text->is_partial && !text->failed; at += IG_SEGMENT) {
        size_t size = IG_MIN(passage.size - at, (size_t)IG_SEGMENT + IG_MARGIN);
        const ig_view view = {(const uint8_t *)passage.data + at, (uint32_t)size, 0};
        decoder->view = &view;
        decoder->on_text = on_decoded;
        decoder->user = &in;
        decode_runs(decoder);
        ig_decode_suspects(decoder, ig_vector_at(0), (ig_span){0, view.size}, IG_NUMBERS_ALONE);
    }
    decoder->view = decoder->user = NULL;
}

static bool add_indexed(ig_free_text *text, ig_text passage, ig_reading how) {
    ig_passages *passages = &text->passages;
    size_t from = passages->letters.size;
    text->is_partial |= from + passage.size > IG_MAX_FREE_LETTERS;
    if (text->is_partial || text->failed)
        return false;
    bool has_aside = ig_add_passage(passages, passage, how);
    text->failed = passages->letters.failed || passages->settings.failed;
    if (!text->failed)
        ig_free_text_index(text, from);
    return has_aside;
}

static void take_in(const intake *in, ig_text passage) {
    ig_reading how = {.settings = in->depth ? IG_AT_CONCEALED : 0, .finds_cues = true};
    /* A destination may stand inside an aside, or be cut by one. */
    if (add_indexed(in->text, passage, how)) {
        how.skips_asides = true;
        add_indexed(in->text, passage, how);
    }
    if (in->depth < MAX_DECODINGS && passage.size >= MIN_ENCODED)
        decode_within(*in, passage);
}

void ig_free_text_add(ig_free_text *text, ig_text passage) {
    take_in(&(intake){text, 0}, passage);
}

void ig_free_text_free(ig_free_text *text) {
    ig_buffer *buffers[] = {&text->passages.letters, &text->passages.settings, &text->entries,
                            &text->needle.letters,   &text->needle.settings,   &text->spelling};
    for (size_t i = 0; i < IG_COUNT(buffers); i++)
        ig_buffer_free(buffers[i]);
    free(text->buckets);
    free(text->decoders);
}
