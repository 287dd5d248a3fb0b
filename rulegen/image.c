#include "tables.h"

#include "detect/terms.h"
#include "sieves.h"

#include <hs/hs.h>
#include <stdlib.h>

enum { FEWEST_LITERALS = 256 };

static int compare_triggers(const void *a, const void *b) {
    const planned_trigger *first = a;
    const planned_trigger *second = b;
    int order = strcmp(first->letters, second->letters);
    if (!order)
        order = first->row.least_heat - second->row.least_heat;
    return order ? order : memcmp(&first->row, &second->row, sizeof first->row);
}

static char *expression_of(const char *letters) {
    GString *expression = g_string_new(NULL);
    ig_key key = key_of_literal(letters);
    for (size_t i = 0; letters[i]; i++)
        g_string_append_printf(expression, "\\x%02x", ((const uint8_t *)&key)[i]);
    return g_string_free(expression, false);
}

/* However it is split, a short word starts with a word that is all or the start of it. */
static void mark_short_word(tables *t, const char *letters) {
    uint8_t padded[IG_WORD_LETTERS] = {0};
    for (size_t i = 0; letters[i]; i++) {
        padded[i] = (uint8_t)letters[i];
        t->heat_points->data[ig_heat_slot(ig_token_of(padded, IG_WORD_LETTERS))] |=
            IG_MAY_START_SHORT_WORD;
    }
}

static void add_literal(tables *t, const char *letters, GPtrArray *expressions, GArray *ids) {
    uint32_t id = t->triggers->len;
    if (strlen(letters) >= MIN_LITERAL) {
        g_ptr_array_add(expressions, expression_of(letters));
        g_array_append_val(ids, id);
        return;
    }
    ig_db_short_word word = {.first_trigger = id};
    g_strlcpy(word.letters, letters, sizeof word.letters);
    g_array_append_val(t->short_words, word);
    mark_short_word(t, letters);
}

/* Given only a few literals, Vectorscan 5.4.9 takes short cuts that lose matches. These make any
 * set a large one. Their id is past the last trigger. */
static void add_ballast(tables *t, GPtrArray *expressions, GArray *ids) {
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    while (expressions->len < FEWEST_LITERALS) {
        char letters[MAX_LITERAL + 1] = "";
        for (size_t i = 0; i < MAX_LITERAL; i++)
            letters[i] = (char)g_rand_int_range(random, 1, IG_LETTER_CODE);
        add_literal(t, letters, expressions, ids);
    }
}

static void number_literals(tables *t, GPtrArray *expressions, GArray *ids) {
    g_array_sort(t->planned, compare_triggers);
    fill_sieves(t);
    for (unsigned i = 0; i < t->planned->len; i++) {
        const planned_trigger *trigger = &g_array_index(t->planned, planned_trigger, i);
        if (i && compare_triggers(trigger - 1, trigger) == 0)
            continue;
        if (i == 0 || strcmp(trigger[-1].letters, trigger->letters) != 0) {
            add_literal(t, trigger->letters, expressions, ids);
            t->literal_count++;
        } else {
            g_array_index(t->triggers, ig_db_trigger, t->triggers->len - 1).is_last = false;
        }
        ig_db_trigger row = trigger->row;
        row.is_last = true;
        g_array_append_val(t->triggers, row);
        g_array_append_vals(t->trigger_letters, trigger->letters, 1);
    }
    add_ballast(t, expressions, ids);
}

static bool compile_literals(tables *t) {
    g_autoptr(GPtrArray) expressions = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GArray) ids = g_array_new(false, false, sizeof(unsigned));
    number_literals(t, expressions, ids);
    /* For a plain CPU: it costs no speed, and the file then loads on any machine. */
    const hs_platform_info_t platform = {0};
    hs_database_t *database;
    hs_compile_error_t *error;
    if (hs_compile_multi((const char *const *)expressions->pdata, NULL, (const unsigned *)ids->data,
                         expressions->len, HS_MODE_STREAM, &platform, &database,
                         &error) != HS_SUCCESS) {
        g_printerr("injguard-rulegen: Hyperscan refused the rules: %s\n", error->message);
        hs_free_compile_error(error);
        return false;
    }
    char *bytes;
    size_t size;
    hs_error_t result = hs_serialize_database(database, &bytes, &size);
    hs_free_database(database);
    if (result != HS_SUCCESS) {
        g_printerr("injguard-rulegen: Hyperscan cannot write the database (error %d)\n", result);
        return false;
    }
    g_array_append_vals(t->hyperscan, bytes, (unsigned)size);
    free(bytes);
    return true;
}

static void append_padded(GByteArray *image, const void *data, size_t size) {
    static const uint8_t zeros[IG_DB_ALIGNMENT];
    g_byte_array_append(image, data, (unsigned)size);
    g_byte_array_append(image, zeros, (unsigned)(ig_db_padded(size) - size));
}

GBytes *tables_to_image(tables *t) {
    tables_add_sketches(t);
    if (!compile_literals(t))
        return NULL;
    ig_db_header header = ig_db_own_header();
    GByteArray *image = g_byte_array_new();
    append_padded(image, &header, sizeof header);
#define APPEND(name, type)                                                                         \
    header.name = t->name->len;                                                                    \
    append_padded(image, t->name->data, t->name->len * sizeof(type));
    IG_DB_TABLES(APPEND)
#undef APPEND
    memcpy(image->data, &header, sizeof header);
    header.digest = ig_db_checksum((ig_text){(const char *)image->data, image->len});
    memcpy(image->data, &header, sizeof header);
    return g_byte_array_free_to_bytes(image);
}
