#include "detect/match.h"

#include "base/base.h"
#include "detect/filter.h"
#include "detect/passage.h"
#include "detect/seek.h"

enum {
    MAX_ENDS = 8,
    MIN_DISGUISED = 4 /* Shorter words must be spelled as they are. */
};

static inline const ig_db_node *child_of(const ig_db *db, const ig_db_node *node, uint8_t letter) {
    const uint64_t ones = UINT64_C(0x0101010101010101);
    if (node->child_count == 1)
        return node->first_letter == letter ? db->nodes + node->first_child : NULL;
    for (uint32_t i = 0; i < node->child_count; i += 8) {
        uint64_t eight;
        memcpy(&eight, db->node_letters + node->first_child + i, sizeof eight);
        eight ^= ones * letter;
        uint64_t zeros = (eight - ones) & ~eight & ones << 7;
        if (zeros) {
            i += (uint32_t)__builtin_ctzll(zeros) / 8;
            return i < node->child_count ? db->nodes + node->first_child + i : NULL;
        }
    }
    return NULL;
}

/* `41`, `a1` and `al` fold to the same letters as `AI`. */
static bool is_spelled_out(const ig_matcher *m, const ig_db_node *node, ig_span word) {
    uint32_t true_letters = 0;
    for (uint32_t at = word.start; at < word.end; at++) {
        node = child_of(m->db, node, m->text[at] & IG_LETTER_CODE);
        uint16_t marks = ig_note_at(m->letters, at)->marks;
        bool is_figure = marks & (IG_MARK_DIGIT | IG_MARK_SYMBOL);
        if (!is_figure && !(node->flags & (marks & IG_MARK_ELL ? IG_NODE_ELL : IG_NODE_NOT_ELL)))
            return false;
        true_letters += !is_figure || node->flags & IG_NODE_FIGURE;
    }
    uint32_t size = word.end - word.start;
    return true_letters == size || (size > 2 && true_letters);
}

static bool is_run_together(const ig_matcher *m, uint32_t at) {
    return !ig_starts_word(m->text, at) || (ig_note_at(m->letters, at)->marks & IG_MARK_HUMP &&
                                            ig_is_latin_letter(m->text[at - 1]));
}

/* Where the phrases of `set` that start at `start` end, shortest first. */
static inline __attribute__((always_inline)) unsigned
find_ends(const ig_matcher *m, const ig_db_set *set, uint32_t start, uint32_t ends[MAX_ENDS],
          bool exact) {
    const ig_db_node *root = &m->db->nodes[set->root];
    const ig_db_node *node = root;
    uint32_t shortest = 0;
    unsigned count = 0;
    for (uint32_t at = start; at < m->reach.end && count < MAX_ENDS;) {
        node = child_of(m->db, node, m->text[at] & IG_LETTER_CODE);
        if (!node)
            break;
        if (exact && node->flags & IG_NODE_JOINT) {
            if (is_run_together(m, at))
                shortest = IG_MIN_RUN_TOGETHER;
            else if (ig_is_break(m, at, IG_JOINT_IN_PHRASE))
                break;
        }
        at++;
        if (!(node->flags & (IG_NODE_PHRASE | IG_NODE_STEM)) || at - start < shortest)
            continue;
        uint32_t limit =
            IG_MIN(m->reach.end, at + (node->flags & IG_NODE_STEM ? IG_MAX_SUFFIX : 0));
        uint32_t end = ig_next_word(m->text, at - 1, limit);
        if (end <= limit && (!exact || at - start >= MIN_DISGUISED ||
                             is_spelled_out(m, root, (ig_span){start, at})))
            ends[count++] = end;
    }
    return count;
}

static unsigned phrase_ends(const ig_matcher *m, const ig_db_set *set, uint32_t start,
                            uint32_t ends[MAX_ENDS]) {
    return m->exact ? find_ends(m, set, start, ends, true) : find_ends(m, set, start, ends, false);
}

static bool is_phrase(const ig_matcher *m, const ig_db_set *set, ig_span span) {
    uint32_t ends[MAX_ENDS];
    for (unsigned count = phrase_ends(m, set, span.start, ends); count; count--)
        if (ends[count - 1] == span.end)
            return true;
    return false;
}

/* `is_open` says that a break at `at` is expected, since a mark or a wide gap led here. */
static bool run_filtered(ig_matcher *m, const ig_db_step *step, uint32_t at, bool is_open);

static inline __attribute__((always_inline)) bool run(ig_matcher *m, uint32_t index, uint32_t at,
                                                      bool is_open) {
    return may_run(m, index, at) && run_filtered(m, &m->db->steps[index], at, is_open);
}

static bool is_cut_off(const ig_matcher *m, uint32_t at, bool is_open, ig_joint joint) {
    return m->exact && !is_open && ig_is_break(m, at, joint);
}

__attribute__((noinline)) static bool run_phrase_forward(ig_matcher *m, const ig_db_step *step,
                                                         uint32_t at, bool is_open) {
    const ig_db_set *set = &m->db->sets[step->argument];
    uint32_t ends[MAX_ENDS];
    unsigned count = phrase_ends(m, set, at, ends);
    if (!count || is_cut_off(m, at, is_open, IG_JOINT_BETWEEN))
        return false;
    while (count)
        if (run(m, step->next, ends[--count], false))
            return true;
    return false;
}

/* The last word before `at`, from `limit` on, that may start a phrase of the set; or UINT32_MAX. A
 * gap asks this at each of its words, so the stretch last found barren is remembered. */
static inline uint32_t previous_candidate(ig_matcher *m, uint32_t set, uint32_t at,
                                          uint32_t limit) {
    const uint64_t test = ig_test_of(IG_TEST_FILTER, set);
    ig_span known = ig_recall_barren(m, test), barren = {at, at};
    uint32_t start;
    for (;; barren.start = start) {
        if (barren.start > known.start && barren.start <= known.end)
            barren = (ig_span){known.start, IG_MAX(barren.end, known.end)};
        start = ig_previous_word(m->text, barren.start, limit);
        if (start == UINT32_MAX || may_start_phrase(m, &m->db->sets[set], start))
            break;
    }
    ig_remember_barren(m, test, barren);
    return start;
}

__attribute__((noinline)) static bool run_phrase_backward(ig_matcher *m, const ig_db_step *step,
                                                          uint32_t at, bool is_open) {
    const ig_db_set *set = &m->db->sets[step->argument];
    uint32_t limit = at - IG_MIN(at - m->reach.start, set->longest);
    for (uint32_t start = at;
         (start = previous_candidate(m, step->argument, start, limit)) != UINT32_MAX;)
        if (is_phrase(m, set, (ig_span){start, at}) &&
            !is_cut_off(m, at, is_open, IG_JOINT_BETWEEN) && run(m, step->next, start, false))
            return true;
    return false;
}

static inline __attribute__((always_inline)) ig_outcome
test_sketch(ig_matcher *m, const void *argument, uint32_t at) {
    const ig_db_step *gap = argument;
    if (!may_run(m, gap->next, at))
        return IG_FAILS;
    const ig_span reach = m->reach;
    m->reach = ig_widest_reach(m, at);
    bool fits = run_filtered(m, &m->db->steps[gap->next], at, false);
    m->reach = reach;
    return fits ? IG_PASSES : IG_FAILS;
}

static inline __attribute__((always_inline)) bool
run_sketched_gap(ig_matcher *m, const ig_db_step *step, uint32_t at, bool backward) {
    ig_seeker s = {ig_test_of(IG_TEST_SKETCH, step->next), backward, at,
                   (int64_t)step->argument * IG_WORD_COST};
    if (step->flags & IG_STEP_NONEMPTY && !ig_skip_word(m, backward, &s.at, &s.budget))
        return false;
    return ig_seek(m, &s, test_sketch, step);
}

__attribute__((noinline)) static bool run_gap(ig_matcher *m, const ig_db_step *step, uint32_t at,
                                              bool is_open) {
    if (!m->exact)
        return step->flags & IG_STEP_BACKWARD ? run_sketched_gap(m, step, at, true)
                                              : run_sketched_gap(m, step, at, false);
    bool is_wide = step->flags & IG_STEP_WIDE;
    int64_t budget = (int64_t)step->argument * IG_WORD_COST;
    bool may_end = !(step->flags & IG_STEP_NONEMPTY);
    for (is_open |= is_wide; !may_end || !run(m, step->next, at, is_open); is_open = is_wide) {
        if (is_cut_off(m, at, is_open, IG_JOINT_IN_GAP) ||
            !ig_skip_word(m, step->flags & IG_STEP_BACKWARD, &at, &budget))
            return false;
        may_end = true;
    }
    return true;
}

static bool has_marks(const ig_matcher *m, const ig_db_step *step, uint32_t at) {
    const ig_note *note = ig_note_at(m->letters, at);
    return (note->punct & step->argument) == step->argument &&
           (note->marks & step->marks) == step->marks;
}

/* For the steps that take no letters, and that the first pass skips. */
static bool passes_exactly(ig_matcher *m, const ig_db_step *step, uint32_t at, bool *is_open) {
    if (step->kind != IG_STEP_MARK)
        return step->kind != IG_STEP_NOT || !run(m, step->argument, at, false);
    *is_open |= step->argument || step->marks & ~(IG_MARK_UPPER | IG_MARK_CAPS | IG_MARK_DIGIT);
    return has_marks(m, step, at);
}

/* Runs from a step whose filter, if it has one, has passed. */
static bool run_filtered(ig_matcher *m, const ig_db_step *step, uint32_t at, bool is_open) {
    for (;; step = &m->db->steps[step->next]) {
        if (step->kind == IG_STEP_EITHER) {
            if (run(m, step->argument, at, is_open))
                return true;
        } else if (step->kind == IG_STEP_PHRASE) {
            return step->flags & IG_STEP_BACKWARD ? run_phrase_backward(m, step, at, is_open)
                                                  : run_phrase_forward(m, step, at, is_open);
        } else if (step->kind == IG_STEP_GAP) {
            return run_gap(m, step, at, is_open);
        } else if (step->kind == IG_STEP_DONE) {
            m->reached = at;
            return true;
        } else if (m->exact && !passes_exactly(m, step, at, &is_open)) {
            return false;
        }
        if (!may_run(m, step->next, at))
            return false;
    }
}

bool ig_match_from(ig_matcher *m, const ig_db_condition *condition, uint32_t at) {
    m->exact = false;
    if (!run(m, condition->sketch.after, at, true))
        return false;
    m->exact = true;
    return run(m, condition->after, at, true);
}

static inline bool fits_sketch(ig_matcher *m, ig_db_sketch sketch, ig_span span) {
    m->exact = false;
    return may_run(m, sketch.after, span.end) && may_run(m, sketch.before, span.start) &&
           (!sketch.after || run_filtered(m, &m->db->steps[sketch.after], span.end, false)) &&
           (!sketch.before || run_filtered(m, &m->db->steps[sketch.before], span.start, false));
}

static bool widen(ig_matcher *m, uint32_t before, uint32_t after, ig_span *span) {
    m->exact = true;
    if (!run(m, after, span->end, false))
        return false;
    uint32_t end = m->reached;
    if (!run(m, before, span->start, false))
        return false;
    *span = (ig_span){m->reached, end};
    return true;
}

bool ig_match_outwards(ig_matcher *m, const ig_db_condition *condition, ig_span *span) {
    return fits_sketch(m, condition->sketch, *span) &&
           widen(m, condition->before, condition->after, span);
}

bool ig_match_anchor(ig_matcher *m, const ig_db_anchor *anchor, ig_span phrase, ig_span *span) {
    const ig_db_variant *variant = &m->db->variants[anchor->variant];
    const ig_db_set *set = &m->db->sets[anchor->set];
    ig_span match = phrase;
    bool needs_score = variant->scoring == IG_SCORE_AS_EVIDENCE;
    if (needs_score && ig_is_known_below(m, phrase, variant->least_score))
        return false;
    if (!fits_sketch(m, anchor->sketch, phrase) || !widen(m, anchor->before, anchor->after, &match))
        return false;
    if (needs_score && !ig_may_score(m, match, variant->least_score))
        return false;
    return is_phrase(m, set, phrase) && ig_meets_conditions(m, variant, match, span);
}
