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

static bool overlap(ig_report a, ig_report b) {
    return a.start < b.end && b.start < a.end;
}

static ig_severity severity_of(const ig_detector *detector, ig_report match) {
    return (ig_severity)detector->db->rules[match.rule].severity;
}

/* A scored passage adds nothing to another finding in it, and the operator would have to except
 * both rules. */
static bool yields_to(const ig_detector *detector, ig_report passage, ig_report other) {
    return overlap(passage, other) &&
           severity_of(detector, other) >=
               IG_MIN(severity_of(detector, passage), IG_SEVERITY_MEDIUM);
}

/* Several patterns of one rule often match the same words. */
static bool is_repeat(const ig_detector *detector, ig_report match, bool is_passage) {
    for (size_t i = 0; i < IG_MIN(detector->report_count, (size_t)IG_RECENT_REPORTS); i++) {
        ig_report old = detector->recent[i];
        if (is_passage ? yields_to(detector, match, old)
                       : old.rule == match.rule && overlap(old, match))
            return true;
    }
    return false;
}

static void drop_passages_round(ig_detector *detector, ig_report match) {
    size_t kept = 0;
    for (size_t i = 0; i < detector->held_count; i++)
        if (!yields_to(detector, detector->held[i].match, match))
            detector->held[kept++] = detector->held[i];
    detector->held_count = kept;
}

static void deliver(ig_detector *detector, ig_report match, uint32_t via, ig_text excerpt) {
    detector->recent[detector->report_count++ % IG_RECENT_REPORTS] = match;
    ig_match found = {&detector->db->public_rules[match.rule], match.start, match.end, via,
                      excerpt};
    detector->options.on_match(detector->options.user, &found);
}

void ig_report_passages(ig_detector *detector) {
    for (size_t i = 0; i < detector->held_count; i++) {
        const ig_held_passage *held = &detector->held[i];
        deliver(detector, held->match, held->via, (ig_text){held->excerpt, held->size});
    }
    detector->held_count = 0;
}

/* Of the rules that score one passage, the most severe is kept. */
static void hold_passage(ig_detector *detector, ig_report match, uint32_t via, ig_text excerpt) {
    size_t at = 0;
    while (at < detector->held_count && !overlap(detector->held[at].match, match))
        at++;
    if (at == IG_COUNT(detector->held)) {
        ig_report_passages(detector);
        at = 0;
    }
    ig_held_passage *held = &detector->held[at];
    if (at == detector->held_count)
        detector->held_count++;
    else if (severity_of(detector, held->match) >= severity_of(detector, match))
        return;
    *held = (ig_held_passage){.match = match, .via = via, .size = (uint32_t)excerpt.size};
    memcpy(held->excerpt, excerpt.data, excerpt.size);
}

void ig_layer_report(ig_layer *layer, const ig_view *view, ig_report match, uint32_t via,
                     bool is_passage) {
    ig_detector *detector = layer->detector;
    ig_text excerpt = excerpt_of(view, match);
    if (needed_no_correction(layer, excerpt))
        return;
    for (const ig_layer *inner = layer; inner->depth; inner--)
        match = in_layer_above(inner, match);
    is_passage &= !detector->options.reports_every_rule;
    if (is_repeat(detector, match, is_passage))
        return;
    if (is_passage) {
        hold_passage(detector, match, via, excerpt);
        return;
    }
    drop_passages_round(detector, match);
    deliver(detector, match, via, excerpt);
}
