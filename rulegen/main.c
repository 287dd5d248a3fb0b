#include "trial.h"

#include <locale.h>
#include <stdio.h>

enum { EXIT_BAD_RULES = 1, EXIT_TROUBLE = 2 };

typedef struct options {
    char *output, *profile;
    char **paths;
    gboolean with_shipped, standalone, strict, version;
} options;

static const char EXAMPLES[] =
    "Examples:\n"
    "  injguard-rulegen --with-shipped -o all.db my.rules   your rules beside the shipped ones\n"
    "  injguard-rulegen -o mine.db my-rules/                your rules instead of them\n"
    "  injguard-rulegen --with-shipped --profile log.jsonl  what each pattern costs on your data\n"
    "  injguard check --rules-db all.db < events.jsonl\n\n"
    "Exit status: 0 on success, 1 if the rules have errors, 2 on any other trouble.\n";

static bool parse_options(options *o, char **argv) {
    const GOptionEntry entries[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &o->output,
         "Write the database here; without this the rules are only checked", "FILE"},
        {"with-shipped", 0, 0, G_OPTION_ARG_NONE, &o->with_shipped,
         "Include the shipped rules, and not only their word lists", NULL},
        {"standalone", 0, 0, G_OPTION_ARG_NONE, &o->standalone,
         "Leave out the shipped word lists too", NULL},
        {"strict", 0, 0, G_OPTION_ARG_NONE, &o->strict, "Fail on warnings", NULL},
        {"profile", 0, 0, G_OPTION_ARG_FILENAME, &o->profile,
         "Show the costliest patterns on the text of this file", "FILE"},
        {"version", 0, 0, G_OPTION_ARG_NONE, &o->version, "Show the version", NULL},
        {G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &o->paths, NULL, "PATH..."},
        {0}};
    g_autoptr(GOptionContext) context = g_option_context_new(NULL);
    g_option_context_set_summary(context, "Compile rule files, or folders of them, for injguard.");
    g_option_context_set_description(context, EXAMPLES);
    g_option_context_add_main_entries(context, entries, NULL);
    g_auto(GStrv) arguments = g_strdupv(argv);
    g_autoptr(GError) error = NULL;
    bool parsed = g_option_context_parse_strv(context, &arguments, &error);
    if (parsed && (o->paths || o->with_shipped || o->version))
        return true;
    g_printerr("injguard-rulegen: %s; see --help\n", parsed ? "name some rules" : error->message);
    return false;
}

static bool read_shipped(rule_set *set, const char *part) {
    g_autofree char *program = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *folder = g_path_get_dirname(program ? program : "");
    g_autofree char *relative = g_build_filename(SHIPPED_RULES, part, NULL);
    g_autofree char *path = g_canonicalize_filename(relative, folder);
    set->is_reading_shipped = true;
    bool is_read = rule_set_read(set, path);
    set->is_reading_shipped = false;
    return is_read;
}

static bool read_rules(rule_set *set, const options *o) {
    bool all_read = true;
    if (o->with_shipped || !o->standalone)
        all_read = read_shipped(set, o->with_shipped ? "." : "words");
    for (char **path = o->paths; path && *path; path++)
        all_read &= rule_set_read(set, *path);
    if (all_read && set->rules->len == 0 && !error_count()) {
        g_printerr("injguard-rulegen: no rules found; in a folder, files must end in .rules\n");
        return false;
    }
    return all_read;
}

static ig_detector *open_detector(GBytes *image) {
    ig_text bytes = {g_bytes_get_data(image, NULL), g_bytes_get_size(image)};
    ig_db *db;
    ig_detector *detector = NULL;
    ig_error error;
    if (ig_db_load(bytes, "the new database", &db, &error) != IG_OK ||
        ig_detector_new(db, &detector, &error) != IG_OK)
        g_printerr("injguard-rulegen: %s\n", error.message);
    return detector;
}

static bool write_image(GBytes *image, const char *path) {
    g_autoptr(GError) error = NULL;
    if (g_file_set_contents(path, g_bytes_get_data(image, NULL), (gssize)g_bytes_get_size(image),
                            &error))
        return true;
    g_printerr("injguard-rulegen: %s\n", error->message);
    return false;
}

static int refuse(const rule_set *set) {
    g_printerr("injguard-rulegen: errors: %u, warnings: %u, rules: %u; no database written\n",
               error_count(), warning_count(), set->rules->len);
    return EXIT_BAD_RULES;
}

int main(int argc, char **argv) {
    (void)argc;
    (void)setlocale(LC_CTYPE, "");
    options o = {0};
    if (!parse_options(&o, argv))
        return EXIT_TROUBLE;
    if (o.version)
        return printf("injguard-rulegen %s\n", ig_version()) < 0 ? EXIT_TROUBLE : 0;
    rule_set *set = rule_set_new();
    if (!read_rules(set, &o))
        return EXIT_TROUBLE;
    tables *t = compile_rules(set);
    if (error_count())
        return refuse(set);
    GBytes *image = tables_to_image(t);
    ig_detector *detector = image ? open_detector(image) : NULL;
    if (!detector)
        return EXIT_TROUBLE;
    try_examples(set, detector);
    if (error_count() || (o.strict && warning_count()))
        return refuse(set);
    if ((o.profile && !print_profile(t, detector, o.profile)) ||
        (o.output && !write_image(image, o.output)))
        return EXIT_TROUBLE;
    printf("%u rules, %u literals, %zu bytes\n", t->rules->len, t->literal_count,
           g_bytes_get_size(image));
    return 0;
}
