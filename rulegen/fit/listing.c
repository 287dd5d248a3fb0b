#include "listing.h"

GTree *listing_new(void) {
    return g_tree_new((GCompareFunc)strcmp);
}

char *listing_text(GTree *lines, const char *columns) {
    GString *out = g_string_new(
        "# Written by injguard-fit: fit again rather than edit. docs/rules.md gives the format.\n");
    g_string_append_printf(out, "# %s\n", columns);
    for (GTreeNode *node = g_tree_node_first(lines); node; node = g_tree_node_next(node))
        g_string_append(out, g_tree_node_value(node));
    return g_string_free(out, FALSE);
}
