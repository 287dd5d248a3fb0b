/* The `score`, `with` and `unless` lines of a rule. */
#include "base/base.h"
#include "detect/passage.h"
#include "detect/surroundings.h"

enum { FEW_LETTERS = 48 };

static void start_side(const ig_matcher *m, ig_side_words *s, bool backward, uint32_t at) {
    s->backward = backward;
    s->is_exhausted = false;
    s->count = 1;
    s->words[0] = (ig_near_word){at, 0, keys_from(m->text + at)};
}

static void list_words(const ig_matcher *m, ig_side_words *s, ig_span match, int32_t distance) {
    while (!s->is_exhausted && s->words[s->count - 1].distance <= distance) {
        ig_near_word next = s->words[s->count - 1];
        int64_t budget = IG_WORD_COST;
        s->is_exhausted = s->count == IG_REACH || !ig_skip_word(m, s->backward, &next.at, &budget);
        if (s->is_exhausted)
            break;
        if (s->backward || next.at > match.end)
            next.distance += IG_WORD_COST - (int32_t)budget;
        next.keys = keys_from(m->text + next.at);
        s->words[s->count++] = next;
    }
}

/* The nearest place on this side where the condition holds, and is not merely part of the match. */
static bool find_on_side(ig_matcher *m, const ig_db_condition *condition, ig_side_words *s,
                         ig_span match, ig_span *found) {
    int32_t distance = condition->within * IG_WORD_COST;
    list_words(m, s, match, distance);
    const ig_db_step *step = &m->db->steps[condition->sketch.after];
    const ig_db_set *set = has_filter(step) ? &m->db->sets[step->argument] : NULL;
    for (const ig_near_word *w = s->words + s->backward;
         w < s->words + s->count && w->distance <= distance; w++) {
        if ((set && !passes(set, m->db->filters + set->filters, w->keys)) ||
            !ig_match_from(m, condition, w->at) || (!s->backward && m->reached <= match.end))
            continue;
        *found = (ig_span){w->at, m->reached};
        return !ig_is_code(m, s->backward ? (ig_span){w->at, match.start}
                                          : (ig_span){match.end, w->at});
    }
    return false;
}

static bool holds(ig_matcher *m, const ig_db_condition *condition, ig_surroundings *around,
                  ig_span *found) {
    *found = around->match;
    if (!condition->within)
        return ig_match_outwards(m, condition, found);
    if (find_on_side(m, condition, &around->after, around->match, found))
        return true;
    uint32_t reach_end = m->reach.end;
    m->reach.end = around->match.start;
    bool is_before = find_on_side(m, condition, &around->before, around->match, found);
    m->reach.end = reach_end;
    return is_before;
}

static bool has_support(ig_matcher *m, const ig_db_variant *variant, ig_surroundings *around,
                        ig_span *all) {
    const ig_db_condition *conditions = m->db->conditions + variant->first_condition;
    int missing = variant->need;
    int untried = 0;
    for (unsigned i = 0; i < variant->with_count; i++)
        untried += conditions[i].weight;
    for (const ig_db_condition *condition = conditions; missing > 0 && missing <= untried;
         untried -= condition++->weight) {
        ig_span found;
        if (holds(m, condition, around, &found)) {
            *all = (ig_span){IG_MIN(all->start, found.start), IG_MAX(all->end, found.end)};
            missing -= condition->weight;
        }
    }
    return missing <= 0;
}

static bool is_excused(ig_matcher *m, const ig_db_variant *variant, ig_surroundings *around) {
    const ig_db_condition *conditions =
        m->db->conditions + variant->first_condition + variant->with_count;
    ig_span found;
    for (unsigned i = 0; i < variant->unless_count; i++)
        if (holds(m, &conditions[i], around, &found))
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
    ig_surroundings *around = m->surroundings;
    around->match = *all = match;
    start_side(m, &around->after, false, match.start);
    start_side(m, &around->before, true, match.start);
    return has_support(m, variant, around, all) && has_score(m, variant, match, all) &&
           !is_excused(m, variant, around);
}
