#include "compile.h"

#include "weights.h"

#include <math.h>

/* Triggers in a megabyte; at this rate one pattern takes about 5% of a scan's time. */
static const double SLOW_RATE = 500;
static const double WARM_SHARE = 0.25; /* Of the places in ordinary text. */
enum { MANY_LITERALS = 1500 };

static void check_rule(const rule *r) {
    unsigned hits = 0;
    for (unsigned i = 0; i < r->examples->len; i++)
        hits += ((const example *)r->examples->pdata[i])->must_match;
    const struct {
        bool is_there;
        const char *key;
    } required[] = {{r->severity, "severity"},
                    {r->description && *r->description, "description"},
                    {r->variants->len || r->on_hidden_text, "match"},
                    {hits, "hit"},
                    {hits < r->examples->len, "miss"}};
    for (size_t i = 0; i < G_N_ELEMENTS(required); i++)
        if (!required[i].is_there)
            report_error(
                r->where,
                "a rule needs a severity, a description, a pattern, and examples that must "
                "(hit) and must not (miss) match",
                "rule `%s` has no `%s:` line", r->id, required[i].key);
    if (r->shared.with->len)
        report_error(((const condition *)r->shared.with->pdata[0])->tree->where,
                     "move it below the `match` lines that it qualifies",
                     "`with` comes before any `match`");
}

static ig_db_condition compile_condition(tables *t, const condition *source,
                                         const word_lists *lists) {
    const pattern *tree = simplify_pattern(source->tree, lists);
    unsigned count = tree->kind == PATTERN_SEQUENCE ? tree->items->len : 0;
    for (unsigned i = 0; i < count; i++)
        if (pattern_item(tree, i)->kind == PATTERN_MATCH)
            return (ig_db_condition){
                .before = tables_add_step(t, graph_add_items(t->graph, tree, 0, i, true, 0)),
                .after =
                    tables_add_step(t, graph_add_items(t->graph, tree, i + 1, count, false, 0))};
    return (ig_db_condition){.after = tables_add_step(t, graph_add(t->graph, tree, false, 0)),
                             .within = (uint16_t)source->within};
}

static uint8_t add_conditions(tables *t, const GPtrArray *conditions, const word_lists *lists) {
    for (unsigned i = 0; i < conditions->len; i++) {
        const condition *source = conditions->pdata[i];
        if (i == UINT8_MAX)
            report_error(source->tree->where, "join some in a word list", "too many conditions");
        ig_db_condition row = compile_condition(t, source, lists);
        row.weight = (uint16_t)source->weight;
        g_array_append_val(t->conditions, row);
    }
    return (uint8_t)conditions->len;
}

/* Users cannot mend a shipped pattern, so its speed must not fail their --strict build. */
static void judge_plan(const plan *chosen, place where, bool needs_heat) {
    double rate = needs_heat ? chosen->rate * WARM_SHARE : chosen->rate;
    if (isinf(chosen->cost))
        report_error(where,
                     "every match must hold a word of two letters or more, or a stem of four; add "
                     "one that is not optional",
                     "this pattern has nothing to search for");
    else if (!where.is_shipped && rate > SLOW_RATE)
        report_warning(where,
                       "hang it on a rarer word, or on two words with no gap between them; move "
                       "common words to a `with` line",
                       "slow pattern: tried about %.0f times in a megabyte of ordinary text", rate);
    else if (!where.is_shipped && chosen->triggers->len > MANY_LITERALS)
        report_warning(where, "hang it on a shorter list of rarer words",
                       "slow pattern: it needs %u literals", chosen->triggers->len);
}

static void add_match(tables *t, pattern *source, const word_lists *lists, uint8_t least_heat) {
    unsigned errors = error_count();
    const pattern *tree = simplify_pattern(source, lists);
    graph_add(t->graph, tree, false, 0); /* Finds a misplaced `@`. */
    if (error_count() > errors)
        return;
    plan chosen = plan_pattern(t->graph, tree);
    judge_plan(&chosen, source->where, least_heat >= IG_WARM_HEAT);
    if ((t->anchors->len + chosen.anchors->len) >> IG_ANCHOR_BITS)
        report_error(source->where, "divide the rules between databases", "too many patterns");
    for (unsigned i = 0; i < chosen.triggers->len; i++) {
        ig_db_trigger *row = &g_array_index(chosen.triggers, planned_trigger, i).row;
        row->anchor += t->anchors->len;
        row->least_heat = least_heat;
    }
    g_array_append_vals(t->planned, chosen.triggers->data, chosen.triggers->len);
    for (unsigned i = 0; i < chosen.anchors->len; i++) {
        ig_db_anchor planned = g_array_index(chosen.anchors, ig_db_anchor, i);
        ig_db_anchor row = {.variant = t->variants->len, .set = tables_add_set(t, planned.set)};
        row.before = tables_add_step(t, planned.before);
        row.after = tables_add_step(t, planned.after);
        g_array_append_val(t->anchors, row);
        g_array_append_val(t->anchor_places, source->where);
    }
}

static unsigned sides_of(const rule *r, const variant *v) {
    if (v->sides)
        return v->sides;
    return r->shared.sides ? r->shared.sides : BOTH_SIDES;
}

static uint8_t heat_of(const rule_set *set, const rule *r, const variant *v) {
    uint8_t heat = v->least_heat ? v->least_heat : r->shared.least_heat;
    if (heat && !set->has_heat)
        report_error(r->where, "name a .heat file too, or leave out --standalone",
                     "rule `%s` has a `heat`, but no word has any", r->id);
    return set->alters_shipped && r->where.is_shipped ? 0 : heat;
}

static void add_variant(tables *t, const rule *r, variant *v, const rule_set *set) {
    const word_lists *lists = &set->lists;
    const variant *scored = v->scoring == IG_UNSCORED ? &r->shared : v;
    ig_db_variant row = {.rule = t->rules->len,
                         .first_condition = t->conditions->len,
                         .need = (uint8_t)(v->need ? v->need : MIN(total_weight(v), UINT8_MAX)),
                         .sides = (uint8_t)sides_of(r, v),
                         .via = v->via ? v->via : r->shared.via,
                         .least_score = scored->least_score,
                         .scoring = (uint16_t)scored->scoring};
    g_ptr_array_extend(v->unless, r->shared.unless, NULL, NULL);
    row.with_count = add_conditions(t, v->with, lists);
    row.unless_count = add_conditions(t, v->unless, lists);
    uint8_t least_heat = heat_of(set, r, v);
    for (unsigned i = 0; i < v->matches->len; i++)
        add_match(t, v->matches->pdata[i], lists, least_heat);
    g_array_append_val(t->variants, row);
}

static void add_rule(tables *t, const rule *r, const rule_set *set) {
    ig_db_rule_row row = {.severity = (uint8_t)r->severity,
                          .sides = (uint8_t)(r->on_hidden_text ? sides_of(r, &r->shared) : 0),
                          .on_hidden_text = r->on_hidden_text};
    row.id = tables_add_string(t, r->id);
    row.category = tables_add_string(t, r->category);
    row.description = tables_add_string(t, r->description);
    for (unsigned i = 0; i < r->variants->len; i++) {
        add_variant(t, r, r->variants->pdata[i], set);
        row.sides |= (uint8_t)sides_of(r, r->variants->pdata[i]);
    }
    g_array_append_val(t->rules, row);
}

/* Rules that score nothing are spared the shipped weights. */
static void add_weights(tables *t, const rule_set *set) {
    const rule *scored = NULL;
    for (unsigned i = 0; i < t->variants->len && !scored; i++) {
        const ig_db_variant *row = &g_array_index(t->variants, ig_db_variant, i);
        if (row->scoring != IG_UNSCORED)
            scored = set->rules->pdata[row->rule];
    }
    if (!scored)
        g_hash_table_remove_all(set->weights);
    else if (g_hash_table_size(set->weights) == 0)
        report_error(scored->where, "name a .weights file too, or leave out --standalone",
                     "rule `%s` has a `score` or a `floor`, but no term has a weight", scored->id);
    compile_weights(set->weights, t->buckets);
}

static void check_list(gpointer name, gpointer entries, gpointer unused) {
    (void)unused;
    const pattern *list = entries;
    if (list->items->len == 0)
        report_error(list->where, "put its entries below it, indented and with commas between them",
                     "word list `%s` is empty", (const char *)name);
}

tables *compile_rules(rule_set *set) {
    tables *t = tables_new();
    g_hash_table_foreach(set->lists.own, check_list, NULL);
    for (unsigned i = 0; i < set->rules->len; i++)
        check_rule(set->rules->pdata[i]);
    if (error_count())
        return t;
    for (unsigned i = 0; i < set->rules->len; i++)
        add_rule(t, set->rules->pdata[i], set);
    compile_cues(set, t);
    add_weights(t, set);
    compile_heat(set, t->heat_points);
    share_literals(t->planned);
    return t;
}
