/* The loader. An input is a list of bytes to change in a small database, whose checksum is then
 * repaired. What still loads must be safe to scan with. */
#include "fuzz.h"

#include "detect/database.h"

typedef struct change {
    uint8_t offset[2], value;
} change;

static ig_buffer original, examples;
static size_t own_size; /* Hyperscan's part comes last, and has a checksum of its own. */

static void read_files(void) {
    assert(ig_buffer_add_file(&original, DATABASE, SIZE_MAX, NULL) == IG_OK);
    assert(ig_buffer_add_file(&examples, RULES, SIZE_MAX, NULL) == IG_OK);
    own_size = original.size - ig_db_padded(((const ig_db_header *)original.data)->hyperscan);
}

static void scan_examples(const ig_db *db) {
    ig_scanner *scanner;
    assert(ig_scanner_new(db, &scanner, NULL) == IG_OK);
    ig_check_text(scanner, NULL, examples.data, examples.size);
    assert_json_lines(ig_verdict_json(scanner));
    ig_scanner_free(scanner);
}

void fuzz(ig_text input) {
    if (!original.size)
        read_files();
    ig_db_header *header = memcpy(malloc(original.size), original.data, original.size);
    const change *changes = (const change *)input.data;
    for (size_t i = 0; i < input.size / sizeof *changes; i++)
        ((uint8_t *)header)[(changes[i].offset[0] << 8 | changes[i].offset[1]) % own_size] =
            changes[i].value;
    ig_text image = {(const char *)header, original.size};
    header->digest = ig_db_checksum(image);
    ig_db *db;
    if (ig_db_load(image, "fuzz.db", &db, NULL) == IG_OK)
        scan_examples(db);
    ig_db_free(db);
    free(header);
}
