/* injguard-fit: labelled events in, a .weights or .heat file out. */
#include "fit.h"
#include "heat.h"

#include <locale.h>

enum { EXIT_TROUBLE = 2 };

typedef struct options {
    char *output, *heat_of;
    char **examples, **background;
} options;

static int give_up(const char *cause) {
    g_printerr("injguard-fit: %s\n", cause);
    return EXIT_TROUBLE;
}

static int write_file(const char *path, const char *text) {
    GError *error = NULL;
    return g_file_set_contents(path, text, -1, &error) ? 0 : give_up(error->message);
}

static int make_weights(const options *o) {
    sample *s = sample_new();
    if (!read_events(o->examples, false, sample_add, s))
        return EXIT_TROUBLE;
    if (!sample_examples(s, true) || !sample_examples(s, false))
        return give_up("the examples must hold both attacks and harmless text");
    if (!read_events(o->background, true, sample_add, s))
        return EXIT_TROUBLE;
    return write_file(o->output, fit_weights(s));
}

static int make_heat(const options *o) {
    heat_sample *s = heat_sample_new(o->heat_of);
    if (!s || !read_events(o->examples, false, heat_sample_add, s) ||
        !read_events(o->background, true, heat_sample_add, s))
        return EXIT_TROUBLE;
    const char *text = fit_heat(s);
    return text ? write_file(o->output, text)
                : give_up("a pattern with a `heat` line must match some attack, and be set off by "
                          "the background");
}

int main(int argc, char **argv) {
    (void)setlocale(LC_CTYPE, "");
    options o = {0};
    const GOptionEntry entries[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &o.output, "Write the weights, or the heat, here",
         "FILE"},
        {"background", 'b', 0, G_OPTION_ARG_FILENAME_ARRAY, &o.background,
         "Harmless events that must score low, and add no terms; may be repeated", "FILE"},
        {"heat", 0, 0, G_OPTION_ARG_FILENAME, &o.heat_of,
         "Fit the heat of words instead, for the rules in this database", "FILE"},
        {G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &o.examples, NULL, "EXAMPLES..."},
        {0}};
    GOptionContext *context = g_option_context_new(NULL);
    g_option_context_set_summary(context, "Fit weights or heat to labelled events.");
    g_option_context_add_main_entries(context, entries, NULL);
    GError *error = NULL;
    if (!g_option_context_parse(context, &argc, &argv, &error))
        return give_up(error->message);
    if (!o.output || !o.examples)
        return give_up("name an output file and some examples; see --help");
    return o.heat_of ? make_heat(&o) : make_weights(&o);
}
