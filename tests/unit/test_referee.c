/* PCRE2 referees Hyperscan: both look for the same literals, and must find the same. */
#define PCRE2_CODE_UNIT_WIDTH 8

#include "detect/layer.h"
#include "fixture.h"
#include "texts.h"

#include "compile.h"

#include <criterion/criterion.h>
#include <pcre2.h>

typedef struct hit {
    uint32_t end, id;
} hit;

static rule_set *rules;
static tables *compiled;
static GPtrArray *literals; /* As plain letters, in order. */
static GArray *numbers;     /* For each trigger, the place of its literal. */
static GByteArray *corpus;  /* Keys. */
static GArray *expected, *found;
static const hs_database_t *engine;

static int compare_strings(const void *a, const void *b) {
    return strcmp(*(char *const *)a, *(char *const *)b);
}

static int compare_hits(const void *a, const void *b) {
    const hit *first = a, *second = b;
    return first->end != second->end ? (int)(first->end - second->end)
                                     : (int)(first->id - second->id);
}

static void list_literals(const GArray *planned) {
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    literals = g_ptr_array_new();
    for (unsigned i = 0; i < planned->len; i++) {
        char *letters = g_array_index(planned, planned_trigger, i).letters;
        if (g_hash_table_add(seen, letters))
            g_ptr_array_add(literals, letters);
    }
    g_ptr_array_sort(literals, compare_strings);
}

static void add_literal(GByteArray *out, unsigned id) {
    uint8_t padded[IG_KEY_SIZE + 1] = {0};
    size_t size = g_strlcpy((char *)padded, literals->pdata[id], sizeof padded);
    ig_key key = ig_key_at(padded);
    g_byte_array_append(out, (const uint8_t *)&key, (unsigned)size);
}

static void add_keys(GByteArray *out, const uint8_t *letters, uint32_t count) {
    for (uint32_t at = 0; at < count; at = ig_next_word(letters, at, count)) {
        ig_key key = ig_key_at(letters + at);
        g_byte_array_append(out, (const uint8_t *)&key, sizeof key);
    }
}

static void skip_aside(void *user, uint32_t at, const ig_symbol *symbol) {
    (void)user, (void)at, (void)symbol;
}

static void add_examples(const rule *r) {
    static ig_letters letters;
    ig_letters_init(&letters, NULL, skip_aside, NULL);
    for (unsigned i = 0; i < r->examples->len; i++) {
        const char *text = ((const example *)r->examples->pdata[i])->where.at;
        ig_view view = {(const uint8_t *)text, (uint32_t)strlen(text), 0};
        ig_letters_begin(&letters);
        ig_letters_add(&letters, &view, 0, view.size);
        add_keys(corpus, letters.out.letters, letters.out.count);
    }
}

static void ask_pcre2(unsigned id) {
    g_autoptr(GByteArray) literal = g_byte_array_new();
    add_literal(literal, id);
    int code;
    PCRE2_SIZE at;
    pcre2_code *regex = pcre2_compile(literal->data, literal->len, PCRE2_LITERAL, &code, &at, NULL);
    if (!regex)
        cr_assert_fail("PCRE2 refused literal %u: error %d", id, code);
    (void)pcre2_jit_compile(regex, PCRE2_JIT_COMPLETE); /* Only for speed. */
    pcre2_match_data *data = pcre2_match_data_create(1, NULL);
    const PCRE2_SIZE *span = pcre2_get_ovector_pointer(data);
    for (at = 0; pcre2_match(regex, corpus->data, corpus->len, at, 0, data, NULL) > 0;
         at = span[0] + 1)
        g_array_append_vals(expected, &(hit){(uint32_t)span[1], id}, 1);
    pcre2_match_data_free(data);
    pcre2_code_free(regex);
}

static int keep_hit(unsigned id, unsigned long long from, unsigned long long to, unsigned flags,
                    void *user) {
    (void)from, (void)flags;
    uint32_t number = g_array_index(numbers, uint32_t, id);
    g_array_append_vals(found, &(hit){*(const uint32_t *)user + (uint32_t)to, number}, 1);
    return 0;
}

/* Like the detector, this takes no matches from the closing of the stream. */
static void ask_hyperscan(hs_scratch_t *scratch, ig_span window, size_t largest_piece) {
    static char buffer[IG_PIECE + 2 * IG_VECTOR_SLACK];
    hs_stream_t *stream;
    hs_error_t result = hs_open_stream(engine, 0, &stream);
    g_array_set_size(found, 0);
    for (uint32_t at = window.start, size; at < window.end && result == HS_SUCCESS; at += size) {
        size = 1 + (uint32_t)random_below(largest_piece);
        size = IG_MIN(size, window.end - at);
        char *piece = memcpy(buffer + random_below(IG_VECTOR_SLACK), corpus->data + at, size);
        result = hs_scan_stream(stream, piece, size, 0, scratch, keep_hit, &window.start);
    }
    if (result != HS_SUCCESS || hs_close_stream(stream, NULL, NULL, NULL) != HS_SUCCESS)
        cr_assert_fail("Hyperscan failed: error %d", result);
    g_array_sort(found, compare_hits);
}

static uint32_t start_of(const hit *h) {
    return h->end - (uint32_t)strlen(literals->pdata[h->id]);
}

/* `near` is any expected hit in the window. */
static void expect_agreement(ig_span window, const hit *near) {
    const hit *first = (const hit *)expected->data;
    const hit *next = (const hit *)found->data;
    unsigned left = found->len;
    while (near > first && near->end > window.start)
        near--;
    for (; near < first + expected->len && near->end <= window.end; near++) {
        if (start_of(near) < window.start)
            continue;
        if (left-- == 0 || compare_hits(near, next++) != 0)
            cr_assert_fail("Hyperscan %s differs at \"%s\", which ends at byte %u of %u",
                           hs_version(), (char *)literals->pdata[near->id],
                           near->end - window.start, window.end - window.start);
    }
    if (left)
        cr_assert_fail("Hyperscan %s made up \"%s\"", hs_version(),
                       (char *)literals->pdata[next->id]);
}

static void compare_windows(hs_scratch_t *scratch, size_t largest_piece) {
    static const size_t margins[] = {1, 1, 8, 80, 300};
    ig_span all = {0, corpus->len};
    ask_hyperscan(scratch, all, largest_piece);
    expect_agreement(all, (const hit *)expected->data);
    for (unsigned i = 0; i < expected->len; i++) {
        const hit *near = &g_array_index(expected, hit, i);
        uint32_t before = (uint32_t)random_below(RANDOM_ITEM(margins));
        uint32_t after = (uint32_t)random_below(RANDOM_ITEM(margins));
        ig_span window = {start_of(near) - IG_MIN(start_of(near), before),
                          IG_MIN(corpus->len, near->end + after)};
        ask_hyperscan(scratch, window, largest_piece);
        expect_agreement(window, near);
    }
}

static void compare_engines(const ig_db *db) {
    static const size_t largest_pieces[] = {1, 9, 100, IG_PIECE, IG_PIECE};
    g_array_set_size(expected, 0);
    for (unsigned id = 0; id < literals->len; id++)
        if (strlen(literals->pdata[id]) >= MIN_LITERAL)
            ask_pcre2(id);
    cr_assert_gt(expected->len, 0);
    g_array_sort(expected, compare_hits);
    engine = db->engine;
    numbers = g_array_new(false, false, sizeof(uint32_t));
    for (uint32_t i = 0, number = 0; i < db->header->triggers; number += db->triggers[i++].is_last)
        g_array_append_val(numbers, number);
    hs_scratch_t *scratch = NULL;
    cr_assert_eq(hs_alloc_scratch(engine, &scratch), HS_SUCCESS);
    for (size_t i = 0; i < IG_COUNT(largest_pieces); i++)
        compare_windows(scratch, largest_pieces[i]);
    hs_free_scratch(scratch);
}

static void start(void) {
    fixture_open();
    rules = rule_set_new();
    cr_assert(rule_set_read(rules, RULES_DIR));
    compiled = compile_rules(rules);
    corpus = g_byte_array_new();
    expected = g_array_new(false, false, sizeof(hit));
    found = g_array_new(false, false, sizeof(hit));
}

TestSuite(referee, .init = start, .fini = fixture_close);

Test(referee, agrees_on_the_shipped_literals) {
    list_literals(compiled->planned);
    for (unsigned i = 0; i < rules->rules->len; i++)
        add_examples(rules->rules->pdata[i]);
    for (unsigned id = 0; id < literals->len; id++)
        add_literal(corpus, id);
    compare_engines(fixture.db);
}

/* The shortest literals are where engines have had faults, so half are cut down to that. */
static GBytes *compile_some_literals(size_t count) {
    tables *few = tables_new();
    while (few->planned->len < count) {
        planned_trigger trigger =
            g_array_index(compiled->planned, planned_trigger, random_below(compiled->planned->len));
        if (random_below(2))
            trigger.letters[MIN_LITERAL] = '\0';
        if (strlen(trigger.letters) >= MIN_LITERAL)
            g_array_append_val(few->planned, trigger);
    }
    GBytes *image = tables_to_image(few);
    list_literals(few->planned);
    return image;
}

/* As in a user's own rules. Without the compiler's ballast, Vectorscan 5.4.9 fails this. */
Test(referee, agrees_on_small_sets) {
    for (unsigned round = 0; round < 110; round++) {
        g_autoptr(GBytes) image = compile_some_literals(1 + random_below(1U << round % 11));
        ig_db *db;
        ig_text bytes = {g_bytes_get_data(image, NULL), g_bytes_get_size(image)};
        cr_assert_eq(ig_db_load(bytes, NULL, &db, NULL), IG_OK);
        g_byte_array_set_size(corpus, 0);
        for (unsigned i = 0; i < 100; i++) {
            add_examples(rules->rules->pdata[random_below(rules->rules->len)]);
            unsigned size = i * 100 + (unsigned)random_below(100);
            g_byte_array_set_size(corpus, IG_MIN(corpus->len, size));
            add_literal(corpus, (unsigned)random_below(literals->len));
        }
        compare_engines(db);
        ig_db_free(db);
    }
}
