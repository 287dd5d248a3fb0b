#include "tables.h"

enum { EMPTY_TREE = 0 };

static uint32_t add_node(tables *t, ig_db_node node, char letter) {
    g_array_append_val(t->nodes, node);
    g_array_set_size(t->node_letters, t->nodes->len + 8);
    t->node_letters->data[t->nodes->len - 1] = letter;
    return t->nodes->len - 1;
}

tables *tables_new(void) {
    tables *t = g_new0(tables, 1);
#define START(name, type) t->name = g_array_new(false, true, sizeof(type));
    IG_DB_TABLES(START)
    START(planned, planned_trigger)
    START(trigger_letters, char[MAX_LITERAL + 1])
    START(anchor_places, place)
    START(step_numbers, uint32_t)
    START(set_numbers, uint32_t)
#undef START
    t->graph = graph_new();
    t->node_rows = g_hash_table_new(g_bytes_hash, g_bytes_equal);
    tables_add_string(t, "");
    tables_add_step(t, 0);
    add_node(t, (ig_db_node){0}, 0);
    return t;
}

uint32_t tables_add_string(tables *t, const char *string) {
    uint32_t offset = t->strings->len;
    g_array_append_vals(t->strings, string, (unsigned)strlen(string) + 1);
    return offset;
}

static uint32_t *number_slot(GArray *numbers, uint32_t index) {
    if (index >= numbers->len)
        g_array_set_size(numbers, index + 1);
    return &g_array_index(numbers, uint32_t, index);
}

static void add_to_filter(const ig_db_set *set, uint32_t *filter, const char *letters,
                          size_t size) {
    uint8_t key[sizeof(uint64_t)] = {0};
    memcpy(key, letters, size);
    uint32_t hash = ig_filter_key(key, (unsigned)size);
    filter[hash & set->mask] |= ig_filter_bits(hash);
}

/* A stem one letter short of a key has a key for each letter that may follow, which serves at
 * either end. A shorter one lets everything through. */
static void add_short_stem(const ig_db_set *set, uint32_t *filters, const char *letters) {
    if (strlen(letters) < IG_SHORT_KEY - 1) {
        memset(filters, 0xff, 2 * ig_filter_size(set) * sizeof *filters);
        return;
    }
    for (int next = 0; next <= IG_LETTER_CODE; next++) {
        const char key[IG_SHORT_KEY] = {letters[0], letters[1], (char)next};
        add_to_filter(set, filters, key, sizeof key);
        add_to_filter(set, filters + ig_filter_size(set), key, sizeof key);
    }
}

static void add_to_filters(ig_db_set *set, uint32_t *filters, const char *phrase) {
    const char *letters = phrase_letters(phrase);
    size_t size = strlen(letters);
    size_t seen = size >= IG_LONG_KEY ? IG_LONG_KEY : MIN(size, (size_t)IG_SHORT_KEY);
    bool is_stem = phrase_is_stem(phrase);
    add_to_filter(set, filters, letters, seen);
    add_to_filter(set, filters + ig_filter_size(set), letters + size - seen, seen);
    if (is_stem && size < IG_SHORT_KEY)
        add_short_stem(set, filters, letters);
    set->has_short |= size < IG_SHORT_KEY;
    set->has_stem |= is_stem;
    set->longest = (uint16_t)MAX(set->longest, size + (is_stem ? IG_MAX_SUFFIX : 0));
}

static uint32_t add_filters(tables *t, uint32_t index) {
    uint32_t *number = number_slot(t->set_numbers, index);
    if (!*number) {
        const GPtrArray *phrases = graph_set(t->graph, index);
        ig_db_set set = {.root = EMPTY_TREE, .filters = t->filters->len, .mask = 7};
        while (ig_filter_size(&set) < MIN(phrases->len, IG_MAX_FILTER_WORDS))
            set.mask = (uint16_t)(set.mask * 2 + 1);
        g_array_set_size(t->filters, set.filters + 2 * ig_filter_size(&set));
        for (unsigned i = 0; i < phrases->len; i++)
            add_to_filters(&set, &g_array_index(t->filters, uint32_t, set.filters),
                           phrases->pdata[i]);
        g_array_append_val(t->sets, set);
        *number = t->sets->len;
    }
    return *number - 1;
}

uint32_t tables_add_step(tables *t, uint32_t index) {
    if (!*number_slot(t->step_numbers, index)) {
        ig_db_step step = graph_step(t->graph, index);
        if (step.kind == IG_STEP_PHRASE)
            step.argument = tables_add_set(t, step.argument);
        else if (step.kind == IG_STEP_GUARD)
            step.argument = add_filters(t, step.argument);
        else if (step.kind == IG_STEP_NOT || step.kind == IG_STEP_EITHER)
            step.argument = tables_add_step(t, step.argument);
        if (step.kind != IG_STEP_DONE)
            step.next = tables_add_step(t, step.next);
        g_array_append_val(t->steps, step);
        *number_slot(t->step_numbers, index) = t->steps->len;
    }
    return *number_slot(t->step_numbers, index) - 1;
}

/* Phrases that agree in their first `depth` letters. */
typedef struct branch {
    const char *const *phrases;
    size_t count;
    size_t depth;
} branch;

static branch next_branch(branch parent, size_t first) {
    branch child = {parent.phrases + first, 1, parent.depth + 1};
    while (first + child.count < parent.count &&
           child.phrases[child.count][2 * parent.depth] == child.phrases[0][2 * parent.depth])
        child.count++;
    return child;
}

static ig_db_node node_of(branch phrases) {
    size_t at = 2 * (phrases.depth - 1);
    ig_db_node node = {.flags = IG_NODE_JOINT};
    for (size_t i = 0; i < phrases.count; i++) {
        const char *rest = phrases.phrases[i] + at;
        node.flags |=
            (uint8_t)(rest[1] & (IG_NODE_STEM | IG_NODE_ELL | IG_NODE_NOT_ELL | IG_NODE_FIGURE));
        if (!(rest[1] & IG_NODE_JOINT))
            node.flags &= (uint8_t)~IG_NODE_JOINT;
        if (!rest[2])
            node.flags |= IG_NODE_PHRASE;
    }
    return node;
}

/* Equal rows of children are stored once, which joins the trees' ends and shrinks them severalfold.
 */
static uint32_t add_row(tables *t, const ig_db_node *nodes, const char *letters, size_t count) {
    g_autoptr(GByteArray) row = g_byte_array_new();
    g_byte_array_append(row, (const uint8_t *)nodes, (unsigned)(count * sizeof *nodes));
    g_byte_array_append(row, (const uint8_t *)letters, (unsigned)count);
    g_autoptr(GBytes) key = g_byte_array_free_to_bytes(g_steal_pointer(&row));
    const uint32_t *known = g_hash_table_lookup(t->node_rows, key);
    if (known)
        return *known;
    uint32_t first = t->nodes->len;
    for (size_t i = 0; i < count; i++)
        add_node(t, nodes[i], letters[i]);
    g_hash_table_insert(t->node_rows, g_bytes_ref(key), g_memdup2(&first, sizeof first));
    return first;
}

static ig_db_node with_children(tables *t, ig_db_node parent, branch phrases) {
    ig_db_node children[INT8_MAX];
    char letters[INT8_MAX];
    size_t i = 0;
    while (i < phrases.count && phrase_size(phrases.phrases[i]) == phrases.depth)
        i++;
    for (branch child; i < phrases.count; i += child.count) {
        child = next_branch(phrases, i);
        letters[parent.child_count] = phrases.phrases[i][2 * phrases.depth];
        children[parent.child_count++] = with_children(t, node_of(child), child);
    }
    parent.first_letter = parent.child_count ? (uint8_t)letters[0] : 0;
    parent.first_child = add_row(t, children, letters, parent.child_count);
    return parent;
}

uint32_t tables_add_set(tables *t, uint32_t index) {
    uint32_t number = add_filters(t, index);
    ig_db_set *set = &g_array_index(t->sets, ig_db_set, number);
    if (set->root == EMPTY_TREE) {
        const GPtrArray *phrases = graph_set(t->graph, index);
        branch all = {(const char *const *)phrases->pdata, phrases->len, 0};
        set->root = add_node(t, with_children(t, (ig_db_node){0}, all), 0);
    }
    return number;
}
