/* Streams a layer's letters through Hyperscan, and follows up each literal that it finds. */
#include "base/base.h"
#include "base/clock.h"
#include "detect/layer.h"

/* Bytes decoded on each side of a cue, and how far on the same decoding serves later cues. */
enum { CUE_CONTEXT = 300, CUE_STRIDE = 900, LONG_CUE_STRIDE = IG_MAX_CUED - 3 * CUE_CONTEXT };

static ig_report report_of(ig_letters *letters, uint32_t rule, ig_span span) {
    uint64_t start = ig_note_at(letters, span.start)->offset;
    const ig_note *last = ig_note_at(letters, span.end - 1);
    return (ig_report){rule, start, (uint64_t)last->offset + last->size};
}

static bool try_anchor(ig_layer *layer, const ig_db_anchor *anchor, ig_span phrase) {
    const ig_db *db = layer->detector->db;
    const ig_db_variant *variant = &db->variants[anchor->variant];
    if (!ig_layer_wants(layer, variant->rule, variant->sides))
        return false;
    ig_letters *letters = &layer->letters;
    __typeof__(*layer->matched) *latest = &layer->matched[variant->rule % IG_REMEMBERED_RULES];
    uint64_t number = letters->first_number + phrase.start;
    if (number < latest->end && number >= latest->start && latest->rule == variant->rule)
        return true;
    /* The reach counts from the literal, which may lie this far from the phrase. */
    const uint32_t reach = IG_REACH - (INT8_MAX + 1);
    ig_matcher matcher = {.db = db,
                          .letters = letters,
                          .text = letters->out.letters,
                          .passages = &layer->passages,
                          .memos = &layer->memos};
    matcher.reach.start = phrase.start - IG_MIN(phrase.start, reach);
    matcher.reach.end = IG_MIN(letters->out.count, phrase.end + reach);
    ig_span span;
    if (!ig_match_anchor(&matcher, anchor, phrase, &span))
        return false;
    uint32_t via = layer->via | ig_span_via(&matcher, span);
    if (variant->via && !(variant->via & via))
        return false;
    latest->rule = variant->rule;
    latest->start = letters->first_number + span.start;
    latest->end = letters->first_number + span.end;
    ig_report match = report_of(letters, variant->rule, span);
    if (variant->scoring == IG_SCORE_AS_EVIDENCE && !layer->detector->options.reports_every_rule)
        ig_layer_hold(layer, match, report_of(letters, variant->rule, phrase), via,
                      variant->least_score);
    else
        ig_layer_report(layer, &letters->view, match, via);
    return true;
}

/* Each shift is a kind of its own, or a word in one would hide nearby text in another. */
static unsigned kind_of(ig_cue cue) {
    return cue.kind == IG_TRIGGER_SHIFTED ? cue.shift
                                          : IG_MAX_SHIFT + cue.kind - IG_TRIGGER_SHIFTED;
}

static bool takes_cues(const ig_layer *layer) {
    return !(layer->via & (IG_VIA_ROT13 | IG_VIA_CAESAR | IG_VIA_REVERSED | IG_VIA_TYPOS));
}

/* Decoding has to wait, since Hyperscan cannot be called from its own callback. */
static void queue_cue(ig_layer *layer, ig_cue cue) {
    if (!takes_cues(layer))
        return;
    /* The entry may be left from an earlier queue. */
    uint16_t *latest = &layer->latest_cues[kind_of(cue)];
    if (*latest < layer->cue_count && kind_of(layer->cues[*latest]) == kind_of(cue) &&
        cue.letter < layer->cues[*latest].letter + IG_CUE_SPACING)
        return;
    if (layer->cue_count < IG_COUNT(layer->cues)) {
        *latest = (uint16_t)layer->cue_count;
        layer->cues[layer->cue_count++] = cue;
    }
}

/* Says whether a pattern matched. */
static inline bool follow_trigger(ig_layer *layer, const ig_db_trigger *trigger,
                                  uint32_t literal_start) {
    const uint8_t *letters = layer->letters.out.letters;
    uint32_t count = layer->letters.out.count;
    uint32_t start = (uint32_t)((int32_t)literal_start - trigger->back);
    if ((uint64_t)start + trigger->size > count || !ig_starts_word(letters, start) ||
        (trigger->ends && trigger->ends != ig_phrase_ends(letters + start, trigger->size)))
        return false;
    uint32_t suffix = trigger->kind == IG_TRIGGER_STEM ? IG_MAX_SUFFIX : 0;
    uint32_t limit = IG_MIN(count, start + trigger->size + suffix);
    ig_span phrase = {start, ig_next_word(letters, start + trigger->size - 1, limit)};
    if (phrase.end > limit)
        return false;
    if (trigger->kind == IG_TRIGGER_TYPO && ig_next_word(letters, start, limit) != phrase.end)
        return false;
    if (trigger->kind < IG_TRIGGER_SHIFTED)
        return try_anchor(layer, &layer->detector->db->anchors[trigger->anchor], phrase);
    queue_cue(layer, (ig_cue){start, trigger->kind, trigger->shift});
    return false;
}

static void watch_trigger(ig_layer *layer, uint32_t index, uint32_t letter) {
    const ig_detector *detector = layer->detector;
    ig_attempt attempt = {.trigger = index, .letters = &layer->letters, .letter = letter};
    uint64_t start = ig_nanoseconds(CLOCK_MONOTONIC);
    attempt.has_matched = follow_trigger(layer, &detector->db->triggers[index], letter);
    attempt.nanoseconds = ig_nanoseconds(CLOCK_MONOTONIC) - start;
    detector->watcher.on_attempt(detector->watcher.user, &attempt);
}

/* A literal's triggers come in order of the heat that they need. */
static void follow_literal(ig_layer *layer, ig_hit hit) {
    const ig_db_trigger *triggers = layer->detector->db->triggers;
    for (uint32_t i = hit.first_trigger; triggers[i].least_heat <= hit.heat; i++) {
        if (__builtin_expect(layer->detector->watcher.on_attempt != NULL, 0))
            watch_trigger(layer, i, hit.letter);
        else
            follow_trigger(layer, &triggers[i], hit.letter);
        if (triggers[i].is_last)
            break;
    }
}

static ig_hit hit_at(const ig_layer *layer, uint32_t first_trigger, uint32_t word) {
    const ig_detector *detector = layer->detector;
    return (ig_hit){first_trigger, layer->first_sifted + detector->sifted.starts[word],
                    detector->sifted.heats[word]};
}

/* Other words were sifted only for their heat. */
static bool is_in_piece(const ig_layer *layer, ig_hit hit) {
    return hit.letter >= layer->next_letter && hit.letter < layer->piece_end;
}

static void follow_hits(ig_layer *layer) {
    for (uint32_t i = 0; i < layer->hit_count; i++)
        follow_literal(layer, layer->hits[i]);
    layer->hit_count = 0;
}

/* A hit waits while its triggers, which are seldom in the cache, are fetched. */
static int on_literal(unsigned id, unsigned long long from, unsigned long long to, unsigned flags,
                      void *user) {
    (void)from;
    (void)flags;
    ig_layer *layer = user;
    const ig_detector *detector = layer->detector;
    if (id >= detector->db->header->triggers)
        return 0;
    __builtin_prefetch(&detector->db->triggers[id]);
    ig_hit hit = hit_at(layer, id, detector->sifted.words[(to - 1) / IG_KEY_SIZE]);
    layer->hits[layer->hit_count] = hit;
    layer->hit_count += is_in_piece(layer, hit);
    if (layer->hit_count == IG_COUNT(layer->hits))
        follow_hits(layer);
    return 0;
}

static uint32_t code_of(const ig_db_short_word *word) {
    uint32_t code;
    memcpy(&code, word->letters, sizeof code);
    return code;
}

static uint32_t short_slot(uint32_t code) {
    return code * 0x9e3779b1U / (UINT32_MAX / IG_SHORT_SLOTS + 1);
}

void ig_index_short_words(ig_detector *detector) {
    const ig_db *db = detector->db;
    detector->sifter.short_heat = UINT8_MAX;
    memset(detector->short_heats, 0xff, sizeof detector->short_heats);
    for (uint32_t i = 0; i < db->header->short_words; i++) {
        uint8_t heat = db->triggers[db->short_words[i].first_trigger].least_heat;
        detector->sifter.short_heat = IG_MIN(detector->sifter.short_heat, heat);
        uint16_t *least = &detector->short_heats[short_slot(code_of(&db->short_words[i]))];
        *least = IG_MIN(*least, heat);
    }
}

/* `41`, `a1` and `a[i]` fold to `AI`, which has many triggers; `A.I.` is the word itself. */
static bool is_lookalike(ig_layer *layer, uint32_t start) {
    uint16_t second = ig_note_at(&layer->letters, start + 1)->marks;
    bool is_split = ig_starts_word(layer->letters.out.letters, start + 1);
    return second & IG_MARK_DIGIT || (is_split && !(second & IG_MARK_UPPER)) ||
           ig_note_at(&layer->letters, start)->marks & (IG_MARK_DIGIT | IG_MARK_SYMBOL);
}

static void follow_short_word(ig_layer *layer, ig_hit hit) {
    const ig_db *db = layer->detector->db;
    const uint8_t *text = layer->letters.out.letters + hit.letter;
    uint32_t three;
    memcpy(&three, text, sizeof three);
    /* Each is 0 unless a word starts after it. */
    uint32_t two = three & 0x7f7f * (three >> 23 & 1);
    three &= 0x7f7f7f * (three >> 31);
    const uint16_t *heats = layer->detector->short_heats;
    if (hit.heat < IG_MIN(heats[short_slot(two)], heats[short_slot(three)]))
        return;
    for (uint32_t i = 0; i < db->header->short_words; i++) {
        uint32_t word = code_of(&db->short_words[i]);
        hit.first_trigger = db->short_words[i].first_trigger;
        if ((word == two || word == three) && is_in_piece(layer, hit) &&
            db->triggers[hit.first_trigger].least_heat <= hit.heat &&
            !is_lookalike(layer, hit.letter))
            follow_literal(layer, hit);
    }
}

static void follow_cue(ig_layer *layer, ig_cue cue) {
    const ig_view *view = &layer->letters.view;
    uint64_t offset = ig_note_at(&layer->letters, cue.letter)->offset;
    uint64_t *cued_until = &layer->cued_until[kind_of(cue)];
    bool was_cued = layer->cued_kinds >> kind_of(cue) & 1;
    if (was_cued && offset < *cued_until)
        return;
    uint32_t at = (uint32_t)(IG_MAX(offset, view->offset) - view->offset);
    uint32_t stride = CUE_STRIDE;
    /* In a long disguised text, longer strides decode less of it twice, so far as it is in view. */
    if (was_cued && offset < *cued_until + CUE_CONTEXT) {
        uint32_t in_view = view->size - IG_MIN(view->size, at + 2 * CUE_CONTEXT);
        stride = IG_MAX(stride, IG_MIN(in_view, (uint32_t)LONG_CUE_STRIDE));
    }
    layer->cued_kinds |= 1U << kind_of(cue);
    *cued_until = offset + stride;
    ig_span source = {at - IG_MIN(at, (uint32_t)CUE_CONTEXT),
                      IG_MIN(view->size, at + stride + 2 * CUE_CONTEXT)};
    if (cue.kind == IG_TRIGGER_SHIFTED)
        ig_decode_shifted(&layer->decoder, source, cue.shift);
    else if (cue.kind == IG_TRIGGER_REVERSED)
        ig_decode_reversed(&layer->decoder, source);
    else
        ig_decode_typos(&layer->decoder, layer->detector->db, source);
}

/* No literal spans two keys, and Hyperscan is faster with no history to look back at. */
static void stream_keys(ig_layer *layer) {
    ig_detector *detector = layer->detector;
    uint32_t size = detector->sifted.count * IG_KEY_SIZE;
    if (hs_reset_stream(layer->stream, 0, NULL, NULL, NULL) != HS_SUCCESS ||
        hs_scan_stream(layer->stream, (const char *)detector->sifted.keys, size, 0,
                       detector->scratch, on_literal, layer) != HS_SUCCESS)
        detector->status = IG_ERR_ENGINE;
    follow_hits(layer);
}

/* Widens a piece by the words that give it heat. */
static ig_span with_neighbours(const ig_squeeze *out, ig_span piece) {
    const uint32_t first = piece.start - IG_MIN(piece.start, (uint32_t)IG_HEAT_LETTERS);
    const uint32_t last = IG_MIN(out->count, piece.end + IG_HEAT_LETTERS);
    for (unsigned i = 0; i < IG_HEAT_WORDS && piece.start > first; i++) {
        uint32_t word = ig_previous_word(out->letters, piece.start, first);
        piece.start = word == UINT32_MAX ? first : word;
    }
    for (unsigned i = 0; i < IG_HEAT_WORDS && piece.end < last; i++) {
        uint32_t word = ig_next_word(out->letters, piece.end, last);
        piece.end = IG_MIN(word, last);
    }
    return piece;
}

static void sift_piece(ig_layer *layer) {
    ig_detector *detector = layer->detector;
    const ig_db *db = detector->db;
    const ig_squeeze *out = &layer->letters.out;
    ig_sifter *sifter = &detector->sifter;
    sifter->sieve = &db->sieves[takes_cues(layer) ? IG_SIEVE_ALL : IG_SIEVE_WITHOUT_CUES];
    /* The pieces of a split word have no heat, so from then on every place counts as hot. */
    sifter->is_all_hot = out->is_split || detector->watcher.ignores_heat;
    ig_span span = with_neighbours(out, (ig_span){layer->next_letter, layer->piece_end});
    layer->first_sifted = span.start;
    detector->vector->sift(&detector->sifted, sifter, out->letters + span.start,
                           span.end - span.start);
}

void ig_layer_search(ig_layer *layer, uint32_t end) {
    const ig_sifted *sifted = &layer->detector->sifted;
    while (layer->next_letter < end) {
        layer->piece_end = IG_MIN(end, layer->next_letter + IG_PIECE);
        sift_piece(layer);
        for (uint32_t i = 0; i < sifted->short_count; i++)
            follow_short_word(layer, hit_at(layer, 0, sifted->short_words[i]));
        if (sifted->count)
            stream_keys(layer);
        layer->next_letter = layer->piece_end;
        for (uint32_t i = 0; i < layer->cue_count; i++)
            follow_cue(layer, layer->cues[i]);
        layer->cue_count = 0;
    }
}
