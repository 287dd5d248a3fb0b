#include "rule_set.h"

#include "weights.h"

rule_set *rule_set_new(void) {
    rule_set *set = g_new(rule_set, 1);
    *set = (rule_set){.rules = g_ptr_array_new(),
                      .lists.shipped = g_hash_table_new(g_str_hash, g_str_equal),
                      .lists.own = g_hash_table_new(g_str_hash, g_str_equal),
                      .cipher_words = g_ptr_array_new(),
                      .caesar_words = g_ptr_array_new(),
                      .typo_words = g_ptr_array_new(),
                      .weights = weights_new()};
    return set;
}

static bool complain(const GError *error) {
    g_printerr("injguard-rulegen: %s\n", error->message);
    return false;
}

/* Files come before folders, so that a folder's rules can extend those beside it. */
static int compare_paths(const void *a, const void *b) {
    const char *first = *(const char *const *)a;
    const char *second = *(const char *const *)b;
    int order = g_file_test(first, G_FILE_TEST_IS_DIR) - g_file_test(second, G_FILE_TEST_IS_DIR);
    return order ? order : strcmp(first, second);
}

static bool read_folder(rule_set *set, const char *path) {
    g_autoptr(GError) error = NULL;
    g_autoptr(GDir) folder = g_dir_open(path, 0, &error);
    if (!folder)
        return complain(error);
    g_autoptr(GPtrArray) paths = g_ptr_array_new();
    for (const char *name; (name = g_dir_read_name(folder));) {
        char *child = g_build_filename(path, name, NULL);
        if (name[0] != '.' &&
            (g_str_has_suffix(name, ".rules") || g_str_has_suffix(name, ".words") ||
             g_str_has_suffix(name, ".weights") || g_str_has_suffix(name, ".heat") ||
             g_file_test(child, G_FILE_TEST_IS_DIR)))
            g_ptr_array_add(paths, child);
    }
    g_ptr_array_sort(paths, compare_paths);
    bool all_read = true;
    for (unsigned i = 0; i < paths->len; i++)
        all_read &= rule_set_read(set, paths->pdata[i]);
    return all_read;
}

bool rule_set_read(rule_set *set, const char *path) {
    if (g_file_test(path, G_FILE_TEST_IS_DIR))
        return read_folder(set, path);
    g_autoptr(GError) error = NULL;
    g_autofree char *text = NULL;
    size_t size;
    if (!g_file_get_contents(path, &text, &size, &error))
        return complain(error);
    rule_set_parse(set, g_filename_display_name(path), text, size);
    return true;
}
