/* Holds the inputs of one benchmark, and reads them from JSON Lines files. */
#include "bench.h"

#include "scan/split.h"
#include "json/json.h"

/* Hyperscan may read this far past the end of its input. */
enum { PADDING = 64 };

void corpus_add(corpus *c, ig_text text, ig_side side) {
    piece added = {c->bytes.size, text.size, side};
    ig_buffer_add(&c->bytes, text.data, text.size);
    ig_buffer_add(&c->pieces, &added, sizeof added);
}

static void add_strings(corpus *texts, const ig_json *value, ig_side side) {
    if (ig_json_type_of(value) == IG_JSON_STRING)
        corpus_add(texts, ig_json_string(value), side);
    IG_JSON_EACH(child, value) {
        add_strings(texts, child, side);
    }
}

/* A record of any other shape than an event gives all its strings, as results. */
static void add_record(corpus *texts, corpus *events, const ig_json *record) {
    const ig_json *arguments = ig_json_get(record, "arguments");
    const ig_json *result = ig_json_get(record, "result");
    bool is_event = ig_json_get(record, "tool") && (arguments || result);
    if (is_event) {
        corpus_add(events, ig_json_source(record), IG_SIDE_RESULT);
        add_strings(texts, arguments, IG_SIDE_CALL);
    }
    add_strings(texts, is_event ? result : record, IG_SIDE_RESULT);
}

static void read_file(corpus *texts, corpus *events, input *in, ig_json_doc *doc) {
    const char *name = input_name(in);
    splitter split = {0};
    split_batch batch = {0};
    ig_error error;
    while (!split.is_done) {
        BENCH_REQUIRE(split_next(&split, in, &batch, &error) == IG_OK, "%s: %s", name,
                      error.message);
        for (size_t i = 0; i < split_count(&batch); i++) {
            const split_record *record = &split_records(&batch)[i];
            BENCH_REQUIRE(!record->problem, "%s:%zu: %s", name, record->line, record->problem);
            ig_text text = {batch.text.data + record->start, record->size};
            const ig_json *root = NULL;
            BENCH_REQUIRE(ig_json_parse(doc, text, &root, &error) == IG_OK, "%s:%zu: %s", name,
                          record->line, error.message);
            add_record(texts, events, root);
        }
    }
    splitter_reset(&split);
    split_batch_free(&batch);
}

void corpus_read(corpus *texts, corpus *events, const char *path) {
    input *in = input_new(path);
    ig_json_doc *doc = ig_json_doc_new();
    BENCH_REQUIRE(in && doc, "out of memory");
    for (bool found = true; found;) {
        ig_error error;
        BENCH_REQUIRE(input_next(in, &found, &error) == IG_OK, "%s: %s", path, error.message);
        if (found)
            read_file(texts, events, in, doc);
    }
    ig_json_doc_free(doc);
    input_free(in);
}

void corpus_seal(corpus *c) {
    char *room = ig_buffer_reserve(&c->bytes, PADDING);
    BENCH_REQUIRE(room && !c->pieces.failed, "out of memory");
    memset(room, 0, PADDING);
}

void corpus_free(corpus *c) {
    ig_buffer_free(&c->bytes);
    ig_buffer_free(&c->pieces);
}
