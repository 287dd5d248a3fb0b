/* Turns a match in any layer into one in the original text. */
#include "base/base.h"
#include "base/utf8.h"
#include "detect/layer.h"

static ig_text excerpt_of(const ig_view *view, ig_report match) {
    uint64_t start = IG_MAX(match.start, view->offset) - view->offset;
    uint64_t end = IG_MAX(match.end, view->offset) - view->offset;
    return ig_shortened((ig_text){(const char *)view->bytes + start, end - start}, IG_MAX_EXCERPT);
}

/* But for corrections, decoded text is spread evenly over its source, which is exact or within a
 * few bytes. */
static ig_report in_layer_above(const ig_layer *layer, ig_report match) {
    const ig_decoded *origin = &layer->origin;
    const ig_decoder *decoder = &layer[-1].decoder;
    uint64_t base = layer[-1].letters.view.offset + origin->source.start;
    if (origin->via == IG_VIA_TYPOS)
        return (ig_report){match.rule, base + ig_uncorrected_offset(decoder, match.start),
                           base + ig_uncorrected_offset(decoder, match.end)};
    uint64_t width = origin->source.end - origin->source.start;
    uint64_t start = match.start * width / origin->size;
    uint64_t end = (match.end * width + origin->size - 1) / origin->size;
    if (origin->via == IG_VIA_REVERSED)
        return (ig_report){match.rule, base + width - end, base + width - start};
    return (ig_report){match.rule, base + start, base + end};
}

/* A match that needed no correction is the business of the layer above, which sees all round it. */
static bool needed_no_correction(const ig_layer *layer, ig_report match) {
    return layer->origin.via == IG_VIA_TYPOS &&
           !ig_has_correction(&layer[-1].decoder, match.start, match.end);
}

static bool overlap(ig_report a, ig_report b) {
    return a.start < b.end && b.start < a.end;
}

static ig_severity severity_of(const ig_detector *detector, ig_report match) {
    return (ig_severity)detector->db->rules[match.rule].severity;
}

/* Several patterns of one rule often match the same words. */
static bool is_repeat(const ig_detector *detector, ig_report match) {
    for (size_t i = 0; i < IG_MIN(detector->report_count, (size_t)IG_RECENT_REPORTS); i++)
        if (detector->recent[i].match.rule == match.rule &&
            overlap(detector->recent[i].match, match))
            return true;
    return false;
}

/* A scored passage adds nothing to a finding in it that is as severe. Words that an exception has
 * cleared do not set off a passage either, but the words beside them still may. */
static bool yields_to(const ig_detector *detector, const ig_passage_report *passage,
                      const ig_delivery *other) {
    if (!other->is_kept)
        return !other->is_passage && overlap(passage->topic, other->match);
    return overlap(passage->match, other->match) &&
           severity_of(detector, other->match) >= severity_of(detector, passage->match);
}

static void deliver(ig_detector *detector, ig_delivery delivery, uint32_t via, ig_text excerpt) {
    ig_report match = delivery.match;
    if (is_repeat(detector, match))
        return;
    ig_match found = {&detector->db->public_rules[match.rule], match.start, match.end, via,
                      excerpt};
    delivery.is_kept = detector->options.on_match(detector->options.user, &found);
    detector->recent[detector->report_count++ % IG_RECENT_REPORTS] = delivery;
    for (size_t i = 0; i < detector->held_count; i++)
        detector->held[i].is_settled |= yields_to(detector, &detector->held[i], &delivery);
}

/* The most severe first, then the one whose pattern says most, since it needs the least score. */
static bool comes_before(const ig_detector *detector, const ig_passage_report *a,
                         const ig_passage_report *b) {
    if (severity_of(detector, a->match) != severity_of(detector, b->match))
        return severity_of(detector, a->match) > severity_of(detector, b->match);
    return a->least_score != b->least_score ? a->least_score < b->least_score
                                            : a->match.rule < b->match.rule;
}

void ig_report_passages(ig_detector *detector) {
    for (;;) {
        ig_passage_report *next = NULL;
        for (ig_passage_report *p = detector->held; p < detector->held + detector->held_count; p++)
            if (!p->is_settled && (!next || comes_before(detector, p, next)))
                next = p;
        if (!next)
            break;
        next->is_settled = true;
        deliver(detector, (ig_delivery){next->match, .is_passage = true}, next->via,
                (ig_text){next->excerpt, next->excerpt_size});
    }
    detector->held_count = 0;
}

static ig_report in_top_layer(const ig_layer *layer, ig_report match) {
    for (; layer->depth; layer--)
        match = in_layer_above(layer, match);
    return match;
}

void ig_layer_report(ig_layer *layer, const ig_view *view, ig_report match, uint32_t via) {
    if (!needed_no_correction(layer, match))
        deliver(layer->detector, (ig_delivery){.match = in_top_layer(layer, match)}, via,
                excerpt_of(view, match));
}

void ig_layer_hold(ig_layer *layer, ig_report match, ig_report topic, uint32_t via,
                   int32_t least_score) {
    ig_detector *detector = layer->detector;
    if (needed_no_correction(layer, match))
        return;
    ig_text excerpt = excerpt_of(&layer->letters.view, match);
    if (detector->held_count == IG_COUNT(detector->held))
        ig_report_passages(detector);
    ig_passage_report *passage = &detector->held[detector->held_count];
    *passage = (ig_passage_report){.match = in_top_layer(layer, match),
                                   .topic = in_top_layer(layer, topic),
                                   .via = via,
                                   .least_score = least_score,
                                   .excerpt_size = (uint32_t)excerpt.size};
    for (size_t i = 0; i < IG_MIN(detector->report_count, (size_t)IG_RECENT_REPORTS); i++)
        if (yields_to(detector, passage, &detector->recent[i]))
            return;
    memcpy(passage->excerpt, excerpt.data, excerpt.size);
    detector->held_count++;
}
