/* Looks along the words for the nearest one that passes a test.
 *
 * In text that is dense with a rule's words, every hit would test the same neighbours again. So for
 * each test, the last stretch of words that all failed is remembered, and leapt over. */
#ifndef IG_SEEK_H
#define IG_SEEK_H

#include "base/base.h"
#include "detect/match.h"

typedef enum ig_test_kind {
    IG_TEST_SKETCH,      /* Of the step after a gap. */
    IG_TEST_WITH_AFTER,  /* Of a condition's step. */
    IG_TEST_WITH_BEFORE, /* The same, on the match's other side. */
    IG_TEST_FILTER,      /* Of a set, by its first letters. */
    IG_TEST_KINDS
} ig_test_kind;

enum { IG_BARREN_SLOTS = 512, IG_TRIAL_SLOTS = 256 };

typedef struct ig_barren {
    uint64_t segment;
    uint64_t test;
    ig_span words; /* From the start of the first to just past the start of the last. */
} ig_barren;

/* What came of a condition at one word. */
typedef struct ig_trial {
    uint64_t segment;
    uint32_t step, at;
    uint32_t end; /* 0 if it failed, or else one more than where it ended. */
} ig_trial;

typedef struct ig_memos {
    uint64_t segment; /* Counts them, so that a new one forgets everything. */
    ig_barren barrens[IG_BARREN_SLOTS];
    ig_trial trials[IG_TRIAL_SLOTS];
} ig_memos;

static inline uint64_t ig_test_of(ig_test_kind kind, uint32_t index) {
    return (uint64_t)index * (IG_TEST_KINDS + 1) + kind;
}

static inline ig_span ig_recall_barren(const ig_matcher *m, uint64_t test) {
    const ig_barren *slot = &m->memos->barrens[test % IG_BARREN_SLOTS];
    bool is_known = (slot->segment == m->memos->segment) & (slot->test == test);
    return (ig_span){slot->words.start, is_known ? slot->words.end : 0};
}

static inline void ig_remember_barren(const ig_matcher *m, uint64_t test, ig_span words) {
    m->memos->barrens[test % IG_BARREN_SLOTS] = (ig_barren){m->memos->segment, test, words};
}

/* What is remembered must hold for every hit, so it is found with a reach that covers any hit's. */
static inline ig_span ig_widest_reach(const ig_matcher *m, uint32_t at) {
    const uint32_t reach = 2 * IG_REACH;
    return (ig_span){at - IG_MIN(at, reach), IG_MIN(m->letters->out.count, at + reach)};
}

/* What ig_skip_word charges for the words that start in `span`; it may stop once past `limit`. */
static inline int64_t ig_cost_of_words(const ig_matcher *m, ig_span span, int64_t limit) {
    const uint64_t ones = UINT64_C(0x0101010101010101);
    int64_t cost = 0;
    for (uint32_t at = span.start; at < span.end && cost <= limit; at += 8) {
        uint64_t starts, next;
        memcpy(&starts, m->text + at, sizeof starts);
        memcpy(&next, m->text + at + 1, sizeof next);
        starts = starts >> 7 & ones >> 8 * (8 - IG_MIN(span.end - at, 8U));
        uint64_t longer = starts & ~next >> 7;
        cost += (int64_t)((starts + longer * (IG_WORD_COST - 1)) * ones >> 56);
    }
    return cost;
}

typedef enum ig_outcome {
    IG_PASSES,
    IG_FAILS,    /* For every hit. */
    IG_FAILS_NOW /* For this one. */
} ig_outcome;

typedef struct ig_seeker {
    uint64_t test;
    bool backward;
    uint32_t at;    /* The first word to test, and then the one that passed. */
    int64_t budget; /* As for ig_skip_word. */
} ig_seeker;

typedef ig_outcome ig_test_fn(ig_matcher *matcher, const void *argument, uint32_t at);

/* Moves to the far end of `barren`, if the budget and the reach allow. */
static inline bool ig_leap(const ig_matcher *m, ig_seeker *s, ig_span barren) {
    uint32_t far = s->backward ? barren.start : barren.end - 1;
    if (far < m->reach.start || far > m->reach.end)
        return false;
    s->budget -=
        ig_cost_of_words(m, s->backward ? (ig_span){far, s->at} : (ig_span){s->at, far}, s->budget);
    s->at = far;
    return s->budget >= 0;
}

static inline __attribute__((always_inline)) bool ig_seek(ig_matcher *m, ig_seeker *s,
                                                          ig_test_fn *test, const void *argument) {
    const ig_span known = ig_recall_barren(m, s->test), none = {UINT32_MAX, 0};
    ig_span barren = none;
    ig_outcome outcome = IG_FAILS;
    do {
        bool is_known = s->at >= known.start && s->at < known.end;
        if (!is_known && (outcome = test(m, argument, s->at)) != IG_FAILS) {
            if (outcome == IG_PASSES)
                break;
            barren = none;
            continue;
        }
        ig_span failed = is_known ? known : (ig_span){s->at, s->at + 1};
        barren = (ig_span){IG_MIN(barren.start, failed.start), IG_MAX(barren.end, failed.end)};
        if (is_known && !ig_leap(m, s, known))
            break;
    } while (ig_skip_word(m, s->backward, &s->at, &s->budget));
    if (barren.end)
        ig_remember_barren(m, s->test, barren);
    return outcome == IG_PASSES;
}

#endif
