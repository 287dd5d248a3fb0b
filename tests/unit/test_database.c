#include "detect/database.h"
#include "fixture.h"
#include "texts.h"

#include <criterion/criterion.h>

static ig_buffer image;
static ig_db_header *header;

static void copy_shipped_image(void) {
    const ig_db *db = fixture.db;
    const char *start = (const char *)db->header;
    ig_buffer_clear(&image);
    ig_buffer_add(&image, start,
                  (size_t)(db->hyperscan - start) + ig_db_padded(db->header->hyperscan));
    header = (ig_db_header *)(void *)image.data;
}

static void start(void) {
    fixture_open();
    copy_shipped_image();
}

static void finish(void) {
    ig_buffer_free(&image);
    fixture_close();
}

TestSuite(database, .init = start, .fini = finish);

/* The copy's own version of something in the shipped image. */
#define IN_COPY(place)                                                                             \
    (*(__typeof__((void)0, place) *)(void *)(image.data + ((const char *)&(place) -                \
                                                           (const char *)fixture.db->header)))

static void expect_refusal(const char *cause) {
    ig_db *db;
    ig_error error = {""};
    cr_expect_eq(ig_db_load(ig_buffer_text(&image), "my.db", &db, &error), IG_ERR_DATABASE);
    cr_expect_null(db);
    EXPECT_PART(error.message, "my.db");
    EXPECT_PART(error.message, cause);
    EXPECT_PART(error.message, "injguard-rulegen");
    copy_shipped_image();
}

static void expect_refusal_despite_checksum(const char *cause) {
    header->digest = ig_db_checksum(ig_buffer_text(&image));
    expect_refusal(cause);
}

Test(database, the_shipped_image_passes_the_checks_that_it_is_spared) {
    ig_db *db;
    cr_assert_eq(ig_db_load(ig_buffer_text(&image), "my.db", &db, NULL), IG_OK);
    cr_expect_eq(ig_db_digest(db), ig_db_digest(fixture.db));
    cr_expect_not_null(ig_db_rule(db, ig_db_rule_count(db) - 1));
    cr_expect_null(ig_db_rule(db, ig_db_rule_count(db)));
    ig_db_free(db);
}

Test(database, each_mismatch_is_named) {
    header->magic[0] ^= 1;
    expect_refusal("not a rule database");
    header->format++;
    expect_refusal("another version of injguard");
    strcpy(header->cpu, "riscv64");
    expect_refusal_despite_checksum("another CPU");
    strcpy(header->engine, "4.7.0");
    expect_refusal_despite_checksum("another version of Hyperscan");
    header->alphabet++;
    expect_refusal_despite_checksum("another version of Unicode");
}

Test(database, a_flipped_bit_or_a_cut_is_noticed_anywhere) {
    for (size_t round = 0; round < 2 * sizeof *header; round++) {
        size_t at = round < sizeof *header ? round : random_below(image.size);
        image.data[at] ^= (char)(1 << random_below(8));
        expect_refusal("");
        image.size = at;
        expect_refusal("");
    }
}

Test(database, an_index_past_its_table_is_refused) {
    const ig_db *db = fixture.db;
    uint32_t *const indexes[] = {&header->steps,
                                 &IN_COPY(db->rules[0].id),
                                 &IN_COPY(db->variants[0].rule),
                                 &IN_COPY(db->variants[0].first_condition),
                                 &IN_COPY(db->conditions[0].after),
                                 &IN_COPY(db->anchors[0].set),
                                 &IN_COPY(db->short_words[0].first_trigger),
                                 &IN_COPY(db->steps[1].next),
                                 &IN_COPY(db->sets[0].root),
                                 &IN_COPY(db->nodes[0].first_child),
                                 &IN_COPY(db->spellings[0])};
    for (size_t i = 0; i < IG_COUNT(indexes); i++) {
        *indexes[i] = UINT32_MAX;
        expect_refusal_despite_checksum("damaged");
    }
}

Test(database, damage_to_hyperscans_own_part_is_refused) {
    IN_COPY(fixture.db->hyperscan[header->hyperscan / 2]) ^= 1;
    expect_refusal_despite_checksum("Hyperscan refused");
}

Test(database, a_path_that_is_no_database_is_named) {
    const struct {
        const char *path;
        ig_status status;
    } cases[] = {{TESTS_DIR "/none.db", IG_ERR_IO},
                 {TESTS_DIR, IG_ERR_IO},
                 {TESTS_DIR "/CMakeLists.txt", IG_ERR_DATABASE},
                 {"/dev/null", IG_ERR_DATABASE}};
    for (size_t i = 0; i < IG_COUNT(cases); i++) {
        ig_db *db;
        ig_error error;
        cr_expect_eq(ig_db_open(cases[i].path, &db, &error), cases[i].status);
        EXPECT_PART(error.message, cases[i].path);
    }
}
