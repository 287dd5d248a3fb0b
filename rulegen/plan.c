#include "plan.h"

#include <math.h>

/* Costs are counted in triggers a megabyte. A literal is cheap here, since most will be shared. */
static const double LITERAL_COST = 0.15;
/* The filter for short words has room for few. */
static const double SHORT_WORD_COST = 40;
enum { MAX_EXTENSIONS = 2, MAX_TEXT = INT8_MAX };

/* An anchor's phrase with the neighbours taken in so far. */
typedef struct extended {
    char letters[MAX_TEXT + 1];
    size_t size;
    size_t phrase_start;
    uint64_t starts;
    uint32_t before, after; /* The steps from which more neighbours may come. */
    ig_db_trigger row;
} extended;

static plan empty_plan(double cost) {
    return (plan){cost, 0, g_array_new(false, false, sizeof(ig_db_anchor)),
                  g_array_new(false, false, sizeof(planned_trigger))};
}

static void free_plan(plan *unused) {
    g_array_unref(unused->anchors);
    g_array_unref(unused->triggers);
}

static void keep_cheaper(plan *best, plan other) {
    if (other.cost < best->cost) {
        free_plan(best);
        *best = other;
    } else {
        free_plan(&other);
    }
}

static void add_plan(plan *whole, plan part) {
    for (unsigned i = 0; i < part.triggers->len; i++)
        g_array_index(part.triggers, planned_trigger, i).row.anchor += whole->anchors->len;
    g_array_append_vals(whole->triggers, part.triggers->data, part.triggers->len);
    g_array_append_vals(whole->anchors, part.anchors->data, part.anchors->len);
    whole->cost += part.cost;
    whole->rate += part.rate;
    free_plan(&part);
}

void choose_literal(planned_trigger *trigger, size_t start, size_t size) {
    g_strlcpy(trigger->letters, trigger->text + start, size + 1);
    trigger->row.back = (int8_t)((int)start - trigger->phrase_start);
}

static plan plan_rarest_part(const extended *text) {
    bool is_short = text->size < MIN_LITERAL;
    if (is_short &&
        (text->size < 2 || text->size != text->row.size || text->row.kind == IG_TRIGGER_STEM))
        return empty_plan(INFINITY);
    planned_trigger trigger = {.row = text->row,
                               .text = g_intern_string(text->letters),
                               .starts = text->starts,
                               .phrase_start = (int)text->phrase_start};
    plan chosen = empty_plan(0);
    chosen.rate = INFINITY;
    for (uint64_t rest = text->starts; rest; rest &= rest - 1) {
        size_t start = (size_t)__builtin_ctzll(rest);
        size_t size = MIN(text->size - start, (size_t)MAX_LITERAL);
        if (start && size < MIN_LITERAL)
            break;
        double rate = is_short ? rate_of_word(text->letters) : rate_of(text->letters + start, size);
        if (rate < chosen.rate) {
            chosen.rate = rate;
            choose_literal(&trigger, start, size);
        }
    }
    chosen.cost = chosen.rate + (is_short ? SHORT_WORD_COST : LITERAL_COST);
    g_array_append_val(chosen.triggers, trigger);
    return chosen;
}

static uint64_t shifted(uint64_t starts, size_t by) {
    return by < 64 ? starts << by : 0;
}

static bool extend(extended *text, neighbour next, bool backward) {
    const char *letters = phrase_letters(next.phrase);
    size_t size = strlen(letters);
    if (text->size + size > MAX_TEXT || (backward && phrase_is_stem(next.phrase)))
        return false;
    if (backward) {
        memmove(text->letters + size, text->letters, text->size);
        text->phrase_start += size;
        text->starts = shifted(text->starts, size) | next.starts;
        text->before = next.next;
    } else {
        text->starts |= shifted(next.starts, text->size);
        text->after = phrase_is_stem(next.phrase) ? 0 : next.next;
    }
    memcpy(text->letters + (backward ? 0 : text->size), letters, size);
    text->size += size;
    return true;
}

/* A common phrase is cheaper to find together with each of its possible neighbours. */
static plan plan_text(graph *g, const extended *text, unsigned extensions) {
    plan best = plan_rarest_part(text);
    for (int backward = 0; backward < 2 && extensions; backward++) {
        const GArray *neighbours = graph_neighbours(g, backward ? text->before : text->after);
        if (!neighbours || neighbours->len * LITERAL_COST >= best.cost)
            continue;
        plan all = empty_plan(0);
        for (unsigned i = 0; i < neighbours->len && all.cost < best.cost; i++) {
            extended longer = *text;
            if (extend(&longer, g_array_index(neighbours, neighbour, i), backward))
                add_plan(&all, plan_text(g, &longer, extensions - 1));
            else
                all.cost = INFINITY;
        }
        keep_cheaper(&best, all);
    }
    return best;
}

static extended text_of(const char *letters, ig_trigger_kind kind) {
    extended text = {.starts = 1};
    text.size = g_strlcpy(text.letters, letters, sizeof text.letters);
    text.row = (ig_db_trigger){.size = (uint8_t)text.size, .kind = (uint8_t)kind};
    if (text.size >= 2 && text.size <= MAX_TEXT)
        text.row.ends = ig_phrase_ends((const uint8_t *)text.letters, (uint32_t)text.size);
    return text;
}

static plan plan_phrases(graph *g, ig_db_anchor anchor, double limit) {
    const GPtrArray *phrases = graph_set(g, anchor.set);
    plan all = empty_plan(0);
    for (unsigned i = 0; i < phrases->len && all.cost < limit; i++) {
        bool is_stem = phrase_is_stem(phrases->pdata[i]);
        extended text = text_of(phrase_letters(phrases->pdata[i]),
                                is_stem ? IG_TRIGGER_STEM : IG_TRIGGER_PHRASE);
        text.starts = graph_word_starts(g, anchor.set)[i];
        text.before = anchor.before;
        text.after = is_stem ? 0 : anchor.after;
        add_plan(&all, plan_text(g, &text, MAX_EXTENSIONS));
    }
    g_array_append_val(all.anchors, anchor);
    return all;
}

/* Gives up, with a cost of at least `limit`, once a cheaper plan is out of reach. */
static plan plan_tree(graph *g, const pattern *tree, uint32_t before, uint32_t after,
                      double limit) {
    unsigned count = tree->items->len;
    if (tree->kind == PATTERN_PHRASES)
        return plan_phrases(
            g,
            (ig_db_anchor){.set = graph_add_set(g, tree->items), .before = before, .after = after},
            limit);
    plan best = empty_plan(tree->kind == PATTERN_CHOICE ? 0 : limit);
    for (unsigned i = 0; tree->kind == PATTERN_CHOICE && i < count && best.cost < limit; i++)
        add_plan(&best, plan_tree(g, pattern_item(tree, i), before, after, limit));
    for (unsigned i = 0; tree->kind == PATTERN_SEQUENCE && i < count; i++) {
        uint32_t left = graph_add_items(g, tree, 0, i, true, before);
        uint32_t right = graph_add_items(g, tree, i + 1, count, false, after);
        keep_cheaper(&best, plan_tree(g, pattern_item(tree, i), left, right, best.cost));
    }
    return best;
}

plan plan_pattern(graph *g, const pattern *tree) {
    return plan_tree(g, tree, 0, 0, INFINITY);
}

planned_trigger plan_letters(const char *letters, ig_trigger_kind kind) {
    planned_trigger trigger = {0};
    extended text = text_of(letters, kind);
    if (text.size > IG_MAX_PHRASE)
        return trigger;
    plan chosen = plan_rarest_part(&text);
    if (chosen.triggers->len)
        trigger = g_array_index(chosen.triggers, planned_trigger, 0);
    free_plan(&chosen);
    return trigger;
}
