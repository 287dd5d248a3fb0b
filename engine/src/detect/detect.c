/* Cuts a text into segments, at the same places whether it came whole or in chunks, and takes each
 * through the normaliser, Hyperscan and the decoders. */
#include "base/base.h"
#include "detect/layer.h"

#include <stdlib.h>

enum { MIN_HIDDEN_SPACES = 2, MIN_HIDDEN_LETTERS = 8 };

static void begin_layer(ig_layer *layer) {
    ig_letters_begin(&layer->letters);
    layer->next_letter = 0;
    layer->next_offset = 0;
    layer->cued_kinds = 0;
}

/* The view of the segment at `offset`, given bytes that cover it. */
static ig_view view_of_segment(const uint8_t *bytes, uint64_t first, uint64_t last,
                               uint64_t offset) {
    uint64_t start = offset - IG_MIN(offset, (uint64_t)IG_HISTORY);
    uint64_t end = IG_MIN(last, offset + IG_SEGMENT + IG_MARGIN);
    return (ig_view){bytes + (start - first), (uint32_t)(end - start), start};
}

/* Says whether the text goes on. */
static inline __attribute__((always_inline)) bool scan_segment(ig_layer *layer, ig_view view,
                                                               uint64_t offset) {
    ig_letters *letters = &layer->letters;
    uint32_t start = (uint32_t)(offset - view.offset);
    uint32_t end = IG_MIN(view.size, start + IG_SEGMENT);
    bool is_last = end == view.size;
    layer->hidden_until = 0;
    ig_forget_passages(&layer->passages, layer->detector->options.side);
    layer->memos.segment++;
    ig_letters_add(letters, &view, (uint32_t)(layer->next_offset - view.offset), end);
    /* Triggers near the end wait for the next segment, which holds what follows them. */
    uint32_t held_back = is_last ? 0 : IG_MIN(letters->out.count, (uint32_t)IG_REACH);
    ig_layer_search(layer, letters->out.count - held_back);
    ig_decode_suspects(&layer->decoder, layer->detector->vector,
                       (ig_span){start, IG_MIN(view.size, end + IG_MIN_RUN)}, IG_RUNS_AND_NUMBERS);
    if (layer->depth == 0 && layer->detector->held_count)
        ig_report_passages(layer->detector);
    if (is_last)
        return false;
    layer->next_offset = view.offset + letters->stop;
    layer->next_letter -= ig_letters_carry(letters, end - IG_HISTORY);
    return true;
}

static void scan_whole(ig_layer *layer, const uint8_t *text, size_t size) {
    begin_layer(layer);
    uint64_t offset = 0;
    while (scan_segment(layer, view_of_segment(text, 0, size, offset), offset))
        offset += IG_SEGMENT;
}

/* Flags and emoji are built from the same characters, but have no spaces. */
static void report_hidden_words(ig_layer *layer) {
    const ig_decoded *hidden = &layer->origin;
    uint32_t spaces = 0;
    uint32_t letters = 0;
    for (uint32_t i = 0; i < hidden->size; i++) {
        spaces += hidden->text[i] == ' ';
        letters += ig_is_alpha(hidden->text[i]);
    }
    if (spaces < MIN_HIDDEN_SPACES || letters < IG_MAX(hidden->size / 2, MIN_HIDDEN_LETTERS))
        return;
    const ig_db *db = layer->detector->db;
    ig_view view = {hidden->text, hidden->size, 0};
    for (uint32_t rule = 0; rule < db->header->rules; rule++)
        if (db->rules[rule].on_hidden_text && ig_layer_wants(layer, rule, db->rules[rule].sides))
            ig_layer_report(layer, &view, (ig_report){rule, 0, hidden->size}, layer->via);
}

static void on_aside(void *user, uint32_t at, const ig_symbol *symbol);
static void on_decoded(void *user, const ig_decoded *decoded);

/* A layer is set up when first used, so that its memory costs nothing until then. */
static void prepare_layer(ig_layer *layer, ig_detector *detector, hs_stream_t *stream) {
    layer->detector = detector;
    layer->depth = (unsigned)(layer - detector->layers);
    layer->stream = stream;
    ig_letters_init(&layer->letters, detector->vector, on_aside, layer);
    layer->decoder.view = &layer->letters.view;
    layer->decoder.on_text = on_decoded;
    layer->decoder.user = layer;
}

static void on_decoded(void *user, const ig_decoded *decoded) {
    ig_layer *outer = user;
    ig_detector *detector = outer->detector;
    if (outer->depth + 1 == IG_LAYERS) {
        detector->status = IG_ERR_LIMIT;
        return;
    }
    ig_layer *layer = outer + 1;
    if (!layer->detector)
        prepare_layer(layer, detector, detector->streams[outer->depth + 1]);
    layer->origin = *decoded;
    layer->via = outer->via | decoded->via;
    /* An agent has no need to disguise its own words, so disguised ones count as from outside. */
    bool is_deliberate = !(decoded->via & (IG_VIA_TYPOS | IG_VIA_MARKUP));
    layer->sides = outer->sides | (is_deliberate ? 1U << IG_SIDE_RESULT : 0);
    if (decoded->via == IG_VIA_HIDDEN)
        report_hidden_words(layer);
    scan_whole(layer, decoded->text, decoded->size);
}

static void on_aside(void *user, uint32_t at, const ig_symbol *symbol) {
    ig_layer *layer = user;
    if (symbol->has_aside) {
        const uint8_t *markup = layer->letters.view.bytes + at;
        on_decoded(layer,
                   &(ig_decoded){markup, symbol->size, {at, at + symbol->size}, IG_VIA_MARKUP});
    } else if (at >= layer->hidden_until) {
        layer->hidden_until = ig_decode_hidden(&layer->decoder, at);
    }
}

static void begin(ig_detector *detector, const ig_detect_options *options) {
    detector->options = *options;
    detector->status = IG_OK;
    detector->report_count = detector->held_count = 0;
    detector->layers[0].sides = 1U << options->side;
}

ig_status ig_detect(ig_detector *detector, const ig_detect_options *options, ig_text text) {
    if (text.size == 0)
        return IG_OK;
    begin(detector, options);
    scan_whole(&detector->layers[0], (const uint8_t *)text.data, text.size);
    return detector->status;
}

void ig_detect_begin(ig_detector *detector, const ig_detect_options *options) {
    begin(detector, options);
    begin_layer(&detector->layers[0]);
    detector->chunks = (ig_view){.bytes = detector->chunk_bytes};
    detector->next_segment = 0;
}

static bool scan_held_segment(ig_detector *detector) {
    const ig_view *held = &detector->chunks;
    uint64_t offset = detector->next_segment;
    detector->next_segment += IG_SEGMENT;
    ig_view view = view_of_segment(held->bytes, held->offset, held->offset + held->size, offset);
    return scan_segment(&detector->layers[0], view, offset);
}

void ig_detect_write(ig_detector *detector, ig_text chunk) {
    ig_view *held = &detector->chunks;
    while (chunk.size) {
        size_t full = detector->next_segment + IG_SEGMENT + IG_MARGIN - held->offset;
        size_t size = IG_MIN(chunk.size, full - held->size);
        memcpy(detector->chunk_bytes + held->size, chunk.data, size);
        held->size += (uint32_t)size;
        chunk = (ig_text){chunk.data + size, chunk.size - size};
        if (held->size < full)
            break;
        scan_held_segment(detector);
        const uint32_t kept = IG_HISTORY + IG_MARGIN;
        memmove(detector->chunk_bytes, held->bytes + held->size - kept, kept);
        held->offset += held->size - kept;
        held->size = kept;
    }
}

ig_status ig_detect_end(ig_detector *detector) {
    while (scan_held_segment(detector)) {
    }
    return detector->status;
}

void ig_detector_watch(ig_detector *detector, ig_watcher watcher) {
    detector->watcher = watcher;
}

ig_status ig_detector_new(const ig_db *db, ig_detector **out, ig_error *error) {
    *out = NULL;
    ig_detector *detector = calloc(1, sizeof *detector);
    if (!detector)
        return ig_fail(error, IG_ERR_NOMEM, "out of memory while making a scanner");
    detector->db = db;
    detector->sifter.points = db->heat_points;
    detector->sifter.meshes = db->meshes;
    ig_index_short_words(detector);
    detector->vector = ig_vector_at(0);
    hs_error_t result = hs_alloc_scratch(db->engine, &detector->scratch);
    for (size_t i = 0; i < IG_LAYERS && result == HS_SUCCESS; i++)
        result = hs_open_stream(db->engine, 0, &detector->streams[i]);
    if (result != HS_SUCCESS) {
        ig_detector_free(detector);
        return result == HS_NOMEM
                   ? ig_fail(error, IG_ERR_NOMEM, "out of memory while making a scanner")
                   : ig_fail(error, IG_ERR_ENGINE, "Hyperscan failed to start (error %d)", result);
    }
    prepare_layer(&detector->layers[0], detector, detector->streams[0]);
    *out = detector;
    return IG_OK;
}

void ig_detector_free(ig_detector *detector) {
    if (!detector)
        return;
    for (size_t i = 0; i < IG_LAYERS; i++)
        if (detector->streams[i])
            hs_close_stream(detector->streams[i], NULL, NULL, NULL);
    hs_free_scratch(detector->scratch);
    free(detector);
}
