/* The `score`, `with` and `unless` lines of a rule. */
#include "base/base.h"
#include "detect/filter.h"
#include "detect/passage.h"
#include "detect/seek.h"

enum { FEW_LETTERS = 48 };

typedef struct nearby {
    const ig_db_condition *condition;
    uint32_t least_end, last_end; /* It must not merely be part of the match. */
} nearby;

static bool matches_within(ig_matcher *m, const ig_db_condition *condition, uint32_t at,
                           ig_span reach) {
    const ig_span own_reach = m->reach;
    m->reach = reach;
    bool matches = ig_match_from(m, condition, at);
    m->reach = own_reach;
    return matches;
}

/* As ig_match_from, whatever the hit. */
static bool matches_at(ig_matcher *m, const ig_db_condition *condition, uint32_t at) {
    ig_memos *memos = m->memos;
    ig_trial *trial = &memos->trials[(at + condition->after * 97) % IG_TRIAL_SLOTS];
    if (trial->segment != memos->segment || trial->step != condition->after || trial->at != at) {
        bool matches = matches_within(m, condition, at, ig_widest_reach(m, at));
        *trial = (ig_trial){memos->segment, condition->after, at, matches ? m->reached + 1 : 0};
    }
    m->reached = trial->end - 1;
    return trial->end;
}

static inline __attribute__((always_inline)) ig_outcome
test_condition(ig_matcher *m, const void *argument, uint32_t at) {
    const nearby *wanted = argument;
    const ig_db_condition *condition = wanted->condition;
    if (!may_run(m, condition->sketch.after, at) || !matches_at(m, condition, at))
        return IG_FAILS;
    if (m->reached > wanted->last_end &&
        !matches_within(m, condition, at, (ig_span){m->reach.start, wanted->last_end}))
        return IG_FAILS_NOW;
    return m->reached >= wanted->least_end ? IG_PASSES : IG_FAILS_NOW;
}

/* These try only the nearest place where the condition holds. */
static bool holds_after(ig_matcher *m, const ig_db_condition *condition, ig_span match,
                        ig_span *found) {
    int64_t budget = condition->within * IG_WORD_COST + ig_cost_of_words(m, match, INT32_MAX);
    ig_seeker s = {ig_test_of(IG_TEST_WITH_AFTER, condition->after), false, match.start, budget};
    if (!ig_seek(m, &s, test_condition, &(nearby){condition, match.end + 1, m->reach.end}))
        return false;
    *found = (ig_span){s.at, m->reached};
    return !ig_is_code(m, (ig_span){match.end, s.at});
}

static bool holds_before(ig_matcher *m, const ig_db_condition *condition, ig_span match,
                         ig_span *found) {
    ig_seeker s = {ig_test_of(IG_TEST_WITH_BEFORE, condition->after), true, match.start,
                   (int64_t)condition->within * IG_WORD_COST};
    if (!ig_skip_word(m, true, &s.at, &s.budget) ||
        !ig_seek(m, &s, test_condition, &(nearby){condition, 0, match.start}))
        return false;
    *found = (ig_span){s.at, m->reached};
    return !ig_is_code(m, (ig_span){s.at, match.start});
}

static bool holds(ig_matcher *m, const ig_db_condition *condition, ig_span match, ig_span *found) {
    *found = match;
    if (!condition->within)
        return ig_match_outwards(m, condition, found);
    return holds_after(m, condition, match, found) || holds_before(m, condition, match, found);
}

static bool has_support(ig_matcher *m, const ig_db_variant *variant, ig_span match, ig_span *all) {
    const ig_db_condition *conditions = m->db->conditions + variant->first_condition;
    int missing = variant->need;
    int untried = 0;
    for (unsigned i = 0; i < variant->with_count; i++)
        untried += conditions[i].weight;
    for (const ig_db_condition *condition = conditions; missing > 0 && missing <= untried;
         untried -= condition++->weight) {
        ig_span found;
        if (holds(m, condition, match, &found)) {
            *all = (ig_span){IG_MIN(all->start, found.start), IG_MAX(all->end, found.end)};
            missing -= condition->weight;
        }
    }
    return missing <= 0;
}

static bool is_excused(ig_matcher *m, const ig_db_variant *variant, ig_span match) {
    const ig_db_condition *conditions =
        m->db->conditions + variant->first_condition + variant->with_count;
    ig_span found;
    for (unsigned i = 0; i < variant->unless_count; i++)
        if (holds(m, &conditions[i], match, &found))
            return true;
    return false;
}

static bool has_score(const ig_matcher *m, const ig_db_variant *variant, ig_span match,
                      ig_span *all) {
    if (variant->scoring == IG_UNSCORED)
        return true;
    ig_scored passage = ig_best_passage(m, match);
    /* A score says little of a few words, or of words whose letters wear a disguise. */
    if (variant->scoring == IG_SCORE_AS_FLOOR)
        return passage.score >= variant->least_score || m->letters->out.count <= FEW_LETTERS ||
               ig_span_via(m, match);
    *all = (ig_span){IG_MIN(all->start, passage.span.start), IG_MAX(all->end, passage.span.end)};
    return passage.score >= variant->least_score;
}

bool ig_meets_conditions(ig_matcher *m, const ig_db_variant *variant, ig_span match, ig_span *all) {
    *all = match;
    return has_support(m, variant, match, all) && has_score(m, variant, match, all) &&
           !is_excused(m, variant, match);
}
