#include "graph.h"

static const uint32_t NO_STEP = UINT32_MAX;

struct graph {
    GArray *steps;
    GPtrArray *sets;
    GHashTable *step_numbers, *set_numbers, *compiled; /* From GBytes to numbers. */
    GHashTable *neighbours, *word_starts;
};

static bool recall(GHashTable *table, const void *key, size_t size, uint32_t *number) {
    g_autoptr(GBytes) bytes = g_bytes_new_static(key, size);
    const uint32_t *known = g_hash_table_lookup(table, bytes);
    if (known)
        *number = *known;
    return known;
}

static uint32_t remember(GHashTable *table, const void *key, size_t size, uint32_t number) {
    g_hash_table_insert(table, g_bytes_new(key, size), g_memdup2(&number, sizeof number));
    return number;
}

static uint32_t add_step(graph *g, ig_db_step step) {
    uint32_t number;
    if (recall(g->step_numbers, &step, sizeof step, &number))
        return number;
    g_array_append_val(g->steps, step);
    return remember(g->step_numbers, &step, sizeof step, g->steps->len - 1);
}

graph *graph_new(void) {
    graph *g = g_new(graph, 1);
    *g = (graph){.steps = g_array_new(false, false, sizeof(ig_db_step)),
                 .sets = g_ptr_array_new(),
                 .step_numbers = g_hash_table_new(g_bytes_hash, g_bytes_equal),
                 .set_numbers = g_hash_table_new(g_bytes_hash, g_bytes_equal),
                 .compiled = g_hash_table_new(g_bytes_hash, g_bytes_equal),
                 .neighbours = g_hash_table_new(g_int_hash, g_int_equal),
                 .word_starts = g_hash_table_new(NULL, NULL)};
    add_step(g, (ig_db_step){.kind = IG_STEP_DONE});
    return g;
}

static int compare_phrases(const void *a, const void *b) {
    const char *first = *(const char *const *)a;
    const char *second = *(const char *const *)b;
    size_t i = 0;
    while (first[i] && first[i] == second[i])
        i += 2;
    return first[i] != second[i] ? first[i] - second[i] : strcmp(first, second);
}

uint32_t graph_add_set(graph *g, const GPtrArray *phrases) {
    g_autoptr(GPtrArray) set = g_ptr_array_copy((GPtrArray *)phrases, NULL, NULL);
    g_ptr_array_sort(set, compare_phrases);
    unsigned kept = 0;
    for (unsigned i = 0; i < set->len; i++)
        if (kept == 0 || set->pdata[i] != set->pdata[kept - 1])
            set->pdata[kept++] = set->pdata[i];
    g_ptr_array_set_size(set, (int)kept);
    uint32_t number;
    if (recall(g->set_numbers, set->pdata, kept * sizeof(gpointer), &number))
        return number;
    g_ptr_array_add(g->sets, g_ptr_array_ref(set));
    return remember(g->set_numbers, set->pdata, kept * sizeof(gpointer), g->sets->len - 1);
}

ig_db_step graph_step(const graph *g, uint32_t index) {
    return g_array_index(g->steps, ig_db_step, index);
}

const GPtrArray *graph_set(const graph *g, uint32_t index) {
    return g->sets->pdata[index];
}

static uint64_t joints_of(const char *phrase) {
    uint64_t joints = 0;
    for (size_t i = 0; i < IG_MIN_RUN_TOGETHER && phrase[2 * i]; i++)
        if (phrase[2 * i + 1] & IG_NODE_JOINT)
            joints |= UINT64_C(1) << i;
    return joints;
}

/* A tree's node is a joint only if it is one in every phrase that passes through it. */
static void agree_on_joints(const GPtrArray *phrases, uint64_t *starts, size_t to, size_t from) {
    const char *first = phrases->pdata[to];
    const char *second = phrases->pdata[from];
    for (size_t i = 0; i < IG_MIN_RUN_TOGETHER && first[2 * i] && first[2 * i] == second[2 * i];
         i++)
        starts[to] &= starts[from] | ~(UINT64_C(1) << i);
}

const uint64_t *graph_word_starts(graph *g, uint32_t set) {
    const GPtrArray *phrases = graph_set(g, set);
    uint64_t *starts = g_hash_table_lookup(g->word_starts, phrases);
    if (starts)
        return starts;
    starts = g_new(uint64_t, phrases->len);
    for (size_t i = 0; i < phrases->len; i++) {
        starts[i] = joints_of(phrases->pdata[i]) | 1;
        if (i)
            agree_on_joints(phrases, starts, i, i - 1);
    }
    for (size_t i = phrases->len; i-- > 1;)
        agree_on_joints(phrases, starts, i - 1, i);
    for (size_t i = 0; i < phrases->len; i++)
        if (phrase_size(phrases->pdata[i]) >= IG_MIN_RUN_TOGETHER)
            starts[i] = 1;
    g_hash_table_insert(g->word_starts, (gpointer)phrases, starts);
    return starts;
}

static bool collect_neighbours(graph *g, uint32_t index, GArray *found) {
    ig_db_step step = graph_step(g, index);
    switch (step.kind) {
    case IG_STEP_PHRASE:
        for (unsigned i = 0; i < graph_set(g, step.argument)->len; i++) {
            neighbour one = {graph_set(g, step.argument)->pdata[i],
                             graph_word_starts(g, step.argument)[i], step.next};
            g_array_append_val(found, one);
        }
        return true;
    case IG_STEP_EITHER:
        return collect_neighbours(g, step.argument, found) &&
               collect_neighbours(g, step.next, found);
    case IG_STEP_MARK:
    case IG_STEP_NOT:
    case IG_STEP_GUARD:
        return collect_neighbours(g, step.next, found);
    default:
        return false;
    }
}

const GArray *graph_neighbours(graph *g, uint32_t step) {
    gpointer known;
    if (g_hash_table_lookup_extended(g->neighbours, &step, NULL, &known))
        return known;
    GArray *found = g_array_new(false, false, sizeof(neighbour));
    if (!collect_neighbours(g, step, found))
        g_clear_pointer(&found, g_array_unref);
    g_hash_table_insert(g->neighbours, g_memdup2(&step, sizeof step), found);
    return found;
}

/* One filter in front spares a look at each alternative, or at the marks before a phrase. */
static uint32_t add_guard(graph *g, uint32_t step, bool backward) {
    const GArray *firsts = graph_neighbours(g, step);
    uint8_t kind = graph_step(g, step).kind;
    if (!firsts || kind == IG_STEP_PHRASE || kind == IG_STEP_GUARD)
        return step;
    g_autoptr(GPtrArray) phrases = g_ptr_array_new();
    for (unsigned i = 0; i < firsts->len; i++)
        g_ptr_array_add(phrases, (gpointer)g_array_index(firsts, neighbour, i).phrase);
    return add_step(g, (ig_db_step){IG_STEP_GUARD, backward ? IG_STEP_BACKWARD : 0, 0,
                                    graph_add_set(g, phrases), step});
}

static uint32_t add_either(graph *g, uint32_t first, uint32_t second) {
    if (first == NO_STEP || second == NO_STEP)
        return first == NO_STEP ? second : first;
    return add_step(g, (ig_db_step){IG_STEP_EITHER, 0, 0, first, second});
}

/* The alternatives that start with a phrase come first, and share one guard. */
static uint32_t add_choice(graph *g, const pattern *tree, bool backward, uint32_t next) {
    uint32_t guarded = NO_STEP, others = NO_STEP;
    for (unsigned i = tree->items->len; i--;) {
        uint32_t alternative = graph_add(g, pattern_item(tree, i), backward, next);
        uint32_t *group = graph_neighbours(g, alternative) ? &guarded : &others;
        *group = add_either(g, alternative, *group);
    }
    return add_either(g, guarded == NO_STEP ? guarded : add_guard(g, guarded, backward), others);
}

uint32_t graph_add_items(graph *g, const pattern *sequence, unsigned first, unsigned end,
                         bool backward, uint32_t next) {
    for (unsigned i = first; i < end; i++)
        next = graph_add(g, pattern_item(sequence, backward ? i : first + end - 1 - i), backward,
                         next);
    return next;
}

static uint32_t compile(graph *g, const pattern *tree, bool backward, uint32_t next) {
    ig_db_step step = tree->step;
    switch (tree->kind) {
    case PATTERN_SEQUENCE:
        return graph_add_items(g, tree, 0, tree->items->len, backward, next);
    case PATTERN_CHOICE:
        return add_choice(g, tree, backward, next);
    case PATTERN_PHRASES:
        step = (ig_db_step){.kind = IG_STEP_PHRASE, .argument = graph_add_set(g, tree->items)};
        break;
    case PATTERN_NOT:
        step = (ig_db_step){.kind = IG_STEP_NOT,
                            .argument = graph_add(g, pattern_item(tree, 0), tree->looks_back, 0)};
        break;
    case PATTERN_MATCH:
        report_error(tree->where, "use it once, outside groups, in a `with` or `unless` line",
                     "`@` cannot stand here");
        return next;
    default:
        break;
    }
    step.flags |= backward ? IG_STEP_BACKWARD : 0;
    step.next = next;
    return add_guard(g, add_step(g, step), backward);
}

uint32_t graph_add(graph *g, const pattern *tree, bool backward, uint32_t next) {
    const uintptr_t key[] = {(uintptr_t)tree, backward, next};
    uint32_t number;
    if (recall(g->compiled, key, sizeof key, &number))
        return number;
    return remember(g->compiled, key, sizeof key, compile(g, tree, backward, next));
}
