/* Rule files: whatever compiles without an error must make a database that loads. */
#include "fuzz.h"

#include "compile.h"
#include "diagnostic.c" // NOLINT(bugprone-suspicious-include)

void fuzz(ig_text input) {
    errors = 0;
    rule_set *set = rule_set_new();
    rule_set_parse(set, "fuzz.rules", input.data, input.size);
    tables *t = compile_rules(set);
    g_autoptr(GBytes) image = errors || set->rules->len == 0 ? NULL : tables_to_image(t);
    if (!image)
        return;
    ig_db *db;
    ig_scanner *scanner;
    ig_text bytes = {g_bytes_get_data(image, NULL), g_bytes_get_size(image)};
    assert(ig_db_load(bytes, "fuzz.db", &db, NULL) == IG_OK);
    assert(ig_scanner_new(db, &scanner, NULL) == IG_OK);
    ig_check_text(scanner, NULL, input.data, input.size);
    ig_scanner_free(scanner);
    ig_db_free(db);
}
