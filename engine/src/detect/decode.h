/* Decoders. Each turns a stretch of the view into text, which is then scanned like any other. */
#ifndef IG_DECODE_H
#define IG_DECODE_H

#include "detect/database.h"
#include "detect/match.h"

typedef struct ig_decoded {
    const uint8_t *text;
    uint32_t size;
    ig_span source; /* In the view. */
    ig_via via;
} ig_decoded;

/* The most bytes that one cue has decoded, and the shortest word that is corrected. */
enum { IG_MAX_CUED = 16900, IG_MIN_CORRECTED = 4 };

typedef struct ig_correction {
    ig_span word;        /* In the corrected text. */
    uint32_t source_end; /* Of the misspelt word, from the start of the source. */
} ig_correction;

typedef struct ig_decoder {
    const ig_view *view;
    void (*on_text)(void *user, const ig_decoded *decoded);
    void *user;
    uint32_t correction_count;
    ig_correction corrections[IG_MAX_CUED / IG_MIN_CORRECTED];
    uint8_t bits[IG_MAX_VIEW + IG_VECTOR_SLACK];
    uint8_t text[IG_MAX_VIEW + IG_VECTOR_SLACK];
} ig_decoder;

typedef enum ig_suspects { IG_RUNS_AND_NUMBERS, IG_NUMBERS_ALONE } ig_suspects;

/* Decodes the Base64, hex and character codes that `span` holds a part of. */
void ig_decode_suspects(ig_decoder *decoder, const ig_vector *vector, ig_span span,
                        ig_suspects wanted);

/* These decode what surrounds `at`, from `floor` on, and say where it ends. */
uint32_t ig_decode_run(ig_decoder *decoder, uint32_t floor, uint32_t at); /* Base64 or hex. */
uint32_t ig_decode_numbers(ig_decoder *decoder, uint32_t floor, uint32_t at);
uint32_t ig_decode_hidden(ig_decoder *decoder, uint32_t at);

void ig_decode_shifted(ig_decoder *decoder, ig_span source, uint8_t shift);
void ig_decode_reversed(ig_decoder *decoder, ig_span source);
void ig_decode_typos(ig_decoder *decoder, const ig_db *db, ig_span source);

/* These take offsets in the text that ig_decode_typos last made. */
uint64_t ig_uncorrected_offset(const ig_decoder *decoder, uint64_t offset); /* In its source. */
bool ig_has_correction(const ig_decoder *decoder, uint64_t start, uint64_t end);

static inline void ig_decoder_emit(ig_decoder *decoder, uint32_t size, ig_span source, ig_via via) {
    decoder->on_text(decoder->user, &(ig_decoded){decoder->text, size, source, via});
}

#endif
