#include "tally.h"

#include "base/base.h"

#include <search.h>
#include <stdlib.h>

typedef struct visitor {
    void (*visit)(void *user, const tally *counts);
    void *user;
} visitor;

static int compare_names(const void *left, const void *right) {
    return ig_text_compare(((const tally *)left)->name, ((const tally *)right)->name);
}

tally *tallies_get(tallies *set, ig_text name) {
    tally **found = tfind(&(tally){.name = name}, &set->tree, compare_names);
    if (found)
        return *found;
    tally *counts = calloc(1, sizeof *counts + name.size + 1);
    if (!counts)
        return NULL;
    counts->name = (ig_text){memcpy(counts + 1, name.data, name.size), name.size};
    found = tsearch(counts, &set->tree, compare_names);
    if (!found) {
        free(counts);
        return NULL;
    }
    return *found;
}

static void visit_node(const void *node, VISIT when, void *user) {
    const visitor *v = user;
    if (when == postorder || when == leaf)
        v->visit(v->user, *(const tally *const *)node);
}

void tallies_each(const tallies *set, void (*visit)(void *user, const tally *counts), void *user) {
    twalk_r(set->tree, visit_node, &(visitor){visit, user});
}

void tallies_free(tallies *set) {
    tdestroy(set->tree, free);
    set->tree = NULL;
}
