/* injguard-fit: labelled events in, a weights file out. */
#include "fit.h"

#include <locale.h>
#include <math.h>
#include <stdio.h>

enum {
    EXIT_TROUBLE = 2,
    POINTS = 50,     /* The score of an attack that the fit is sure of. */
    LEAST_POINTS = 2 /* Lighter terms are left out: they are most of them, and change little. */
};

static const char HEADING[] =
    "# Written by injguard-fit: fit again rather than edit. docs/rules.md gives the format.\n"
    "# Points in a call, points in a result, term.\n";

static int points_on(const model_term *term, ig_side side) {
    return (int)CLAMP(lroundf(weight_on(term, side) * POINTS), -INT8_MAX, INT8_MAX);
}

static char *line_of(const model_term *term, const char *text) {
    return g_strdup_printf("%d %d %s\n", points_on(term, IG_SIDE_CALL),
                           points_on(term, IG_SIDE_RESULT), text);
}

static char *weights_text(const sample *s, const model *m) {
    GTree *lines = g_tree_new((GCompareFunc)strcmp);
    g_tree_insert(lines, (gpointer)sign_text(IG_SIGN_PASSAGE),
                  line_of(&m->bias, sign_text(IG_SIGN_PASSAGE)));
    for (size_t i = 0; i < m->count; i++) {
        const model_term *term = &m->terms[i];
        if (MAX(abs(points_on(term, IG_SIDE_CALL)), abs(points_on(term, IG_SIDE_RESULT))) <
            LEAST_POINTS)
            continue;
        char *text = sample_spell(s, g_array_index(s->terms, known_term, i).term);
        if (text)
            g_tree_insert(lines, text, line_of(term, text));
    }
    GString *out = g_string_new(HEADING);
    for (GTreeNode *node = g_tree_node_first(lines); node; node = g_tree_node_next(node))
        g_string_append(out, g_tree_node_value(node));
    return g_string_free(out, false);
}

static int give_up(const char *cause) {
    g_printerr("injguard-fit: %s\n", cause);
    return EXIT_TROUBLE;
}

int main(int argc, char **argv) {
    (void)setlocale(LC_CTYPE, "");
    char *output = NULL;
    char **examples = NULL, **background = NULL;
    const GOptionEntry entries[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &output, "Write the weights here", "FILE"},
        {"background", 'b', 0, G_OPTION_ARG_FILENAME_ARRAY, &background,
         "Harmless events that must score low, and add no terms; may be repeated", "FILE"},
        {G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &examples, NULL, "EXAMPLES..."},
        {0}};
    GOptionContext *context = g_option_context_new(NULL);
    g_option_context_set_summary(context, "Fit the weights of terms to labelled events.");
    g_option_context_add_main_entries(context, entries, NULL);
    GError *error = NULL;
    if (!g_option_context_parse(context, &argc, &argv, &error))
        return give_up(error->message);
    if (!output || !examples)
        return give_up("name an output file and some examples; see --help");
    sample *s = sample_new();
    for (char **path = examples; *path; path++)
        if (!sample_read(s, *path, false))
            return EXIT_TROUBLE;
    if (!sample_examples(s, true) || !sample_examples(s, false))
        return give_up("the examples must hold both attacks and harmless text");
    for (char **path = background; path && *path; path++)
        if (!sample_read(s, *path, true))
            return EXIT_TROUBLE;
    model m = fit(s);
    return g_file_set_contents(output, weights_text(s, &m), -1, &error) ? 0
                                                                        : give_up(error->message);
}
