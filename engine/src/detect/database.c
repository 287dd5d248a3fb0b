#include "detect/database.h"

#include "base/base.h"
#include "detect/alphabet.h"

#define XXH_INLINE_ALL
#include <stdlib.h>
#include <sys/mman.h>
#include <xxhash.h>

#define CURE "; compile the rules again with this installation's injguard-rulegen"

enum { HUGE_PAGE = 2 << 20 };

ig_db_header ig_db_own_header(void) {
    ig_db_header header = {.format = IG_DB_FORMAT, .cpu = IG_DB_CPU};
    memcpy(header.magic, IG_DB_MAGIC, sizeof header.magic);
    const char *version = hs_version();
    memcpy(header.engine, version, IG_MIN(strcspn(version, " "), sizeof header.engine - 1));
    header.alphabet = ig_alphabet_digest;
    return header;
}

uint32_t ig_db_checksum(ig_text image) {
    size_t start = offsetof(ig_db_header, cpu);
    return (uint32_t)XXH3_64bits(image.data + start, image.size - start);
}

static ig_status check_header(ig_text image, const char *name, ig_error *error) {
    const ig_db_header own = ig_db_own_header();
    const ig_db_header *header = (const ig_db_header *)image.data;
    if (image.size < sizeof own.magic || memcmp(image.data, own.magic, sizeof own.magic) != 0)
        return ig_fail(error, IG_ERR_DATABASE,
                       "%s is not a rule database; make one with injguard-rulegen", name);
    if (image.size >= sizeof own && header->format != own.format)
        return ig_fail(error, IG_ERR_DATABASE,
                       "%s is for another version of injguard (format %u, not %u)" CURE, name,
                       header->format, own.format);
    if (image.size < sizeof own || header->digest != ig_db_checksum(image))
        return ig_fail(error, IG_ERR_DATABASE, "%s is damaged or cut short" CURE, name);
    if (memcmp(header->cpu, own.cpu, sizeof own.cpu) != 0)
        return ig_fail(error, IG_ERR_DATABASE, "%s is for another CPU than " IG_DB_CPU CURE, name);
    if (memcmp(header->engine, own.engine, sizeof own.engine) != 0)
        return ig_fail(error, IG_ERR_DATABASE,
                       "%s is for another version of Hyperscan than %s" CURE, name, own.engine);
    if (header->alphabet != own.alphabet)
        return ig_fail(error, IG_ERR_DATABASE, "%s is for another version of Unicode data" CURE,
                       name);
    return IG_OK;
}

static bool find_tables(ig_db *db, ig_text image) {
    db->header = (const ig_db_header *)image.data;
    size_t at = ig_db_padded(sizeof *db->header);
#define FIND(name, type)                                                                           \
    db->name = (const type *)(image.data + IG_MIN(at, image.size));                                \
    at += ig_db_padded(db->header->name * sizeof(type));
    IG_DB_TABLES(FIND)
#undef FIND
    return at == image.size;
}

static bool step_is_sound(const ig_db *db, uint32_t index) {
    const ig_db_step *step = &db->steps[index];
    if (step->kind == IG_STEP_DONE)
        return true;
    if (step->kind == IG_STEP_PHRASE || step->kind == IG_STEP_GUARD)
        return step->next < index && step->argument < db->header->sets;
    if (step->kind == IG_STEP_NOT || step->kind == IG_STEP_EITHER)
        return step->next < index && step->argument < index;
    return step->next < index && step->kind < IG_STEP_KINDS;
}

static bool sketch_is_sound(const ig_db *db, ig_db_sketch sketch) {
    return IG_MAX(sketch.before, sketch.after) < db->header->steps;
}

/* Whether every index in the tables points at a row. */
static bool is_sound(const ig_db *db) {
    const ig_db_header *count = db->header;
    bool sound = count->strings && count->buckets && count->sieves == IG_SIEVES &&
                 count->meshes == IG_MESHES && count->heat_points == IG_HEAT_SLOTS &&
                 count->node_letters == count->nodes + 8 && db->strings[count->strings - 1] == '\0';
#define EACH(table, condition)                                                                     \
    for (uint32_t i = 0; sound && i < count->table; i++) {                                         \
        __typeof__(*db->table) row = db->table[i];                                                 \
        sound = (condition);                                                                       \
    }
    EACH(rules, IG_MAX(row.id, IG_MAX(row.category, row.description)) < count->strings &&
                    row.severity >= IG_SEVERITY_LOW && row.severity <= IG_SEVERITY_CRITICAL)
    EACH(variants,
         row.rule < count->rules &&
             (size_t)row.first_condition + row.with_count + row.unless_count <= count->conditions)
    EACH(conditions,
         IG_MAX(row.before, row.after) < count->steps && sketch_is_sound(db, row.sketch))
    EACH(anchors, row.variant < count->variants && row.set < count->sets &&
                      IG_MAX(row.before, row.after) < count->steps &&
                      sketch_is_sound(db, row.sketch))
    EACH(short_words, row.first_trigger < count->triggers && row.letters[1] && !row.letters[3])
    EACH(triggers, row.size && row.kind < IG_TRIGGER_KINDS && row.shift <= IG_MAX_SHIFT &&
                       (row.is_last || i + 1 < count->triggers) &&
                       (row.kind > IG_TRIGGER_STEM || row.anchor < count->anchors))
    EACH(steps, row.kind < IG_STEP_KINDS && step_is_sound(db, i))
    EACH(sets, row.root < count->nodes &&
                   (size_t)row.filters + 2 * ig_filter_size(&row) <= count->filters)
    EACH(nodes, (size_t)row.first_child + row.child_count <= count->nodes)
    EACH(spellings, row < count->strings)
#undef EACH
    return sound;
}

/* Faulting in the engine's pages one by one would take a quarter of a hook's time. */
static hs_error_t unpack_engine(ig_db *db) {
    size_t size;
    hs_error_t result = hs_serialized_database_size(db->hyperscan, db->header->hyperscan, &size);
    if (result != HS_SUCCESS)
        return result;
    size = (size + HUGE_PAGE - 1) / HUGE_PAGE * HUGE_PAGE;
    db->engine = aligned_alloc(HUGE_PAGE, size);
    if (!db->engine)
        return HS_NOMEM;
    (void)madvise(db->engine, size, MADV_HUGEPAGE); /* Only for speed. */
    return hs_deserialize_database_at(db->hyperscan, db->header->hyperscan, db->engine);
}

static ig_status fill(ig_db *db, ig_text image, const char *name, ig_error *error) {
    if (!find_tables(db, image) || (name && !is_sound(db)))
        return ig_fail(error, IG_ERR_DATABASE, "%s is damaged" CURE, name);
    hs_error_t result = unpack_engine(db);
    db->public_rules = calloc(db->header->rules + 1, sizeof *db->public_rules);
    if (result == HS_NOMEM || !db->public_rules)
        return ig_fail(error, IG_ERR_NOMEM, "out of memory while opening the rules");
    if (result != HS_SUCCESS)
        return ig_fail(error, IG_ERR_DATABASE, "Hyperscan refused %s (error %d)" CURE,
                       name ? name : "the built-in rules", result);
    for (uint32_t i = 0; i < db->header->rules; i++) {
        const ig_db_rule_row *row = &db->rules[i];
        db->public_rules[i] = (ig_rule){.id = db->strings + row->id,
                                        .category = db->strings + row->category,
                                        .description = db->strings + row->description,
                                        .severity = (ig_severity)row->severity,
                                        .on_calls = row->sides >> IG_SIDE_CALL & 1,
                                        .on_results = row->sides >> IG_SIDE_RESULT & 1};
    }
    return IG_OK;
}

ig_status ig_db_load(ig_text image, const char *name, ig_db **out, ig_error *error) {
    *out = NULL;
    ig_status status = name ? check_header(image, name, error) : IG_OK;
    if (status != IG_OK)
        return status;
    ig_db *db = calloc(1, sizeof *db);
    if (!db)
        return ig_fail(error, IG_ERR_NOMEM, "out of memory while opening the rules");
    status = fill(db, image, name, error);
    if (status == IG_OK)
        *out = db;
    else
        ig_db_free(db);
    return status;
}

void ig_db_free(ig_db *db) {
    if (!db)
        return;
    free(db->engine);
    free(db->public_rules);
    free(db->owned);
    free(db);
}

size_t ig_db_rule_count(const ig_db *db) {
    return db->header->rules;
}

const ig_rule *ig_db_rule(const ig_db *db, size_t index) {
    return index < db->header->rules ? &db->public_rules[index] : NULL;
}

uint32_t ig_db_digest(const ig_db *db) {
    return db->header->digest;
}
