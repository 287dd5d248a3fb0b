#include "pattern.h"

/* Neighbouring sets are multiplied out while that stays small, since one lookup beats two. */
enum { MAX_PRODUCT = 48 };

static bool is_empty(const pattern *tree) {
    return tree->kind == PATTERN_SEQUENCE && tree->items->len == 0;
}

/* The phrases that `tree` stands for, perhaps with the empty one; NULL if it is more than that. */
static GPtrArray *as_phrases(const pattern *tree) {
    if (tree->kind == PATTERN_PHRASES)
        return g_ptr_array_ref(tree->items);
    if (tree->kind != PATTERN_CHOICE || tree->items->len != 2 || !is_empty(pattern_item(tree, 1)) ||
        pattern_item(tree, 0)->kind != PATTERN_PHRASES)
        return NULL;
    GPtrArray *phrases = g_ptr_array_copy(pattern_item(tree, 0)->items, NULL, NULL);
    g_ptr_array_add(phrases, "");
    return phrases;
}

static pattern *product(const pattern *left, const pattern *right) {
    g_autoptr(GPtrArray) firsts = as_phrases(left);
    g_autoptr(GPtrArray) seconds = as_phrases(right);
    if (!firsts || !seconds || (size_t)firsts->len * seconds->len > MAX_PRODUCT)
        return NULL;
    pattern *tree = pattern_new(PATTERN_PHRASES, left->where);
    for (unsigned i = 0; i < firsts->len; i++) {
        for (unsigned j = 0; j < seconds->len; j++) {
            const char *both = phrase_join(firsts->pdata[i], seconds->pdata[j]);
            if (phrase_is_stem(firsts->pdata[i]) || !*both || phrase_size(both) > IG_MAX_PHRASE)
                return NULL;
            g_ptr_array_add(tree->items, (gpointer)both);
        }
    }
    return tree;
}

static void append(pattern *sequence, pattern *item) {
    GPtrArray *items = sequence->items;
    if (item->kind == PATTERN_SEQUENCE) {
        for (unsigned i = 0; i < item->items->len; i++)
            append(sequence, pattern_item(item, i));
        return;
    }
    pattern *merged = items->len ? product(pattern_item(sequence, items->len - 1), item) : NULL;
    if (merged)
        items->pdata[items->len - 1] = merged;
    else
        g_ptr_array_add(items, item);
}

/* A choice is its plain phrases first, then the other alternatives, then perhaps nothing. */
static void add_alternative(pattern *choice, pattern *item, pattern **empty) {
    if (item->kind == PATTERN_CHOICE)
        for (unsigned i = 0; i < item->items->len; i++)
            add_alternative(choice, pattern_item(item, i), empty);
    else if (item->kind == PATTERN_PHRASES)
        g_ptr_array_extend(pattern_item(choice, 0)->items, item->items, NULL, NULL);
    else if (is_empty(item))
        *empty = item;
    else if (!g_ptr_array_find(choice->items, item, NULL))
        g_ptr_array_add(choice->items, item);
}

static pattern *simplify_choice(const pattern *tree, const word_lists *lists) {
    pattern *choice = pattern_new(PATTERN_CHOICE, tree->where);
    g_ptr_array_add(choice->items, pattern_new(PATTERN_PHRASES, tree->where));
    pattern *empty = NULL;
    for (unsigned i = 0; i < tree->items->len; i++)
        add_alternative(choice, simplify_pattern(pattern_item(tree, i), lists), &empty);
    if (pattern_item(choice, 0)->items->len == 0)
        g_ptr_array_remove_index(choice->items, 0);
    if (empty)
        g_ptr_array_add(choice->items, empty);
    return choice->items->len == 1 ? pattern_item(choice, 0) : choice;
}

/* `!never ignore` means the word before. In `!you _`, it is the one that the gap takes. */
static void add_look_back(pattern *sequence) {
    if (sequence->items->len < 2 || pattern_item(sequence, 1)->kind == PATTERN_GAP)
        return;
    const pattern *first = pattern_item(sequence, 0);
    if (first->kind != PATTERN_NOT || first->looks_back ||
        pattern_item(first, 0)->kind != PATTERN_PHRASES)
        return;
    pattern *twin = g_memdup2(first, sizeof *first);
    twin->looks_back = true;
    g_ptr_array_insert(sequence->items, 0, twin);
}

static pattern *simplify_sequence(const pattern *tree, const word_lists *lists) {
    pattern *sequence = pattern_new(PATTERN_SEQUENCE, tree->where);
    for (unsigned i = 0; i < tree->items->len; i++)
        append(sequence, simplify_pattern(pattern_item(tree, i), lists));
    add_look_back(sequence);
    return sequence->items->len == 1 ? pattern_item(sequence, 0) : sequence;
}

static pattern *resolve_list(const pattern *name, const word_lists *lists) {
    pattern *list = name->where.is_shipped ? NULL : g_hash_table_lookup(lists->own, name->list);
    if (!list)
        list = g_hash_table_lookup(lists->shipped, name->list);
    if (!list || list->is_being_simplified) {
        report_error(name->where, "define it once, as `list NAME:` with its entries below",
                     list ? "word list `%s` contains itself" : "there is no word list `%s`",
                     name->list);
        return pattern_new(PATTERN_SEQUENCE, name->where);
    }
    if (!list->simplified) {
        list->is_being_simplified = true;
        list->simplified = simplify_choice(list, lists);
        list->is_being_simplified = false;
    }
    return list->simplified;
}

pattern *simplify_pattern(pattern *tree, const word_lists *lists) {
    switch (tree->kind) {
    case PATTERN_LIST:
        return resolve_list(tree, lists);
    case PATTERN_SEQUENCE:
        return simplify_sequence(tree, lists);
    case PATTERN_CHOICE:
        return simplify_choice(tree, lists);
    case PATTERN_NOT:
        tree->items->pdata[0] = simplify_pattern(pattern_item(tree, 0), lists);
        return tree;
    default:
        return tree;
    }
}
