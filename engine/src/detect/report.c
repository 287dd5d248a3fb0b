/* Turns a match in any layer into one in the original text. */
#include "base/base.h"
#include "base/utf8.h"
#include "detect/layer.h"

static ig_text excerpt_of(const ig_view *view, ig_report match) {
    uint64_t start = IG_MAX(match.start, view->offset) - view->offset;
    uint64_t end = IG_MAX(match.end, view->offset) - view->offset;
    return ig_shortened((ig_text){(const char *)view->bytes + start, end - start}, IG_MAX_EXCERPT);
}

/* Decoded text is spread evenly over its source, which is exact or within a few bytes. */
static ig_report in_layer_above(const ig_layer *layer, ig_report match) {
    const ig_decoded *origin = &layer->origin;
    uint64_t width = origin->source.end - origin->source.start;
    uint64_t start = match.start * width / origin->size;
    uint64_t end = (match.end * width + origin->size - 1) / origin->size;
    uint64_t base = layer[-1].letters.view.offset + origin->source.start;
    if (origin->via == IG_VIA_REVERSED)
        return (ig_report){match.rule, base + width - end, base + width - start};
    return (ig_report){match.rule, base + start, base + end};
}

/* A match that needed no correction is the business of the layer above, which sees all round it. */
static bool needed_no_correction(const ig_layer *layer, ig_text excerpt) {
    const ig_decoded *origin = &layer->origin;
    return origin->via == IG_VIA_TYPOS &&
           memmem(layer[-1].letters.view.bytes + origin->source.start,
                  origin->source.end - origin->source.start, excerpt.data, excerpt.size);
}

/* Several patterns of one rule often match the same words. */
static bool is_repeat(const ig_detector *detector, ig_report match) {
    for (size_t i = 0; i < IG_MIN(detector->report_count, (size_t)IG_RECENT_REPORTS); i++) {
        const ig_report *old = &detector->recent[i];
        if (old->rule == match.rule && old->start < match.end && match.start < old->end)
            return true;
    }
    return false;
}

void ig_layer_report(ig_layer *layer, const ig_view *view, ig_report match, uint32_t via) {
    ig_detector *detector = layer->detector;
    ig_text excerpt = excerpt_of(view, match);
    if (needed_no_correction(layer, excerpt))
        return;
    for (const ig_layer *inner = layer; inner->depth; inner--)
        match = in_layer_above(inner, match);
    if (is_repeat(detector, match))
        return;
    detector->recent[detector->report_count++ % IG_RECENT_REPORTS] = match;
    ig_match found = {&detector->db->public_rules[match.rule], match.start, match.end, via,
                      excerpt};
    detector->options.on_match(detector->options.user, &found);
}
