#include "base/base.h"
#include "trial.h"

typedef struct search {
    const char *id;
    char *excerpt; /* Of the rule's first match. */
} search;

static bool on_match(void *user, const ig_match *match) {
    search *wanted = user;
    if (!wanted->excerpt && strcmp(match->rule->id, wanted->id) == 0)
        wanted->excerpt = g_utf8_make_valid(match->excerpt.data, (gssize)match->excerpt.size);
    return true;
}

static char *find_match(ig_detector *detector, const rule *r, const example *e, ig_side side) {
    search wanted = {.id = r->id};
    ig_detect_options options = {side, IG_SEVERITY_LOW, on_match, &wanted, true};
    if (ig_detect(detector, &options, ig_text_of(e->where.at)) != IG_OK)
        report_error(e->where, "use fewer layers of encoding", "this example cannot be scanned");
    return wanted.excerpt;
}

static bool is_scored(const rule *r) {
    bool found = r->shared.scoring != IG_UNSCORED || r->shared.least_heat;
    for (unsigned i = 0; i < r->variants->len; i++) {
        const variant *v = r->variants->pdata[i];
        found |= v->scoring != IG_UNSCORED || v->least_heat;
    }
    return found;
}

static void try_example(ig_detector *detector, const rule_set *set, const rule *r,
                        const example *e) {
    /* The shipped weights change with each release, and a stored rule must still compile. */
    __typeof__(report_error) *report =
        set->has_shipped_weights && is_scored(r) ? report_warning : report_error;
    unsigned sides = e->sides ? e->sides : BOTH_SIDES;
    unsigned matched = 0;
    g_autofree char *excerpt = NULL;
    for (ig_side side = IG_SIDE_RESULT; side <= IG_SIDE_CALL; side++) {
        char *found = sides >> side & 1 ? find_match(detector, r, e, side) : NULL;
        if (found) {
            matched |= 1U << side;
            g_free(excerpt);
            excerpt = found;
        }
    }
    if (e->must_match && (e->sides ? matched != sides : !matched))
        report(e->where,
               "widen a gap or a word list; `~N` stops at the end of a sentence and at code, "
               "and an `unless` line may excuse the match",
               "rule `%s` does not match this example", r->id);
    if (!e->must_match && matched)
        report(e->where, "narrow the pattern, or add a `with` or `unless` line",
               "rule `%s` must not match this example, but matches \"%s\"", r->id, excerpt);
}

void try_examples(const rule_set *set, ig_detector *detector) {
    for (unsigned i = 0; i < set->rules->len; i++) {
        const rule *r = set->rules->pdata[i];
        for (unsigned j = 0; j < r->examples->len; j++)
            try_example(detector, set, r, r->examples->pdata[j]);
    }
}
