#include "baseline.h"

#include "base/base.h"
#include "split.h"
#include "json/json.h"

#include <stdlib.h>

enum { FINGERPRINT_DIGITS = 16 };

struct baseline {
    ig_buffer fingerprints; /* Of uint64_t, sorted. */
};

typedef struct loader {
    baseline *known;
    ig_json_doc *doc;
    splitter splitter;
    split_batch batch;
} loader;

static int by_value(const void *a, const void *b) {
    uint64_t left = *(const uint64_t *)a;
    uint64_t right = *(const uint64_t *)b;
    return (left > right) - (left < right);
}

static bool add_fingerprint(baseline *known, ig_text written) {
    char digits[FINGERPRINT_DIGITS + 1] = "";
    if (written.size != FINGERPRINT_DIGITS)
        return false;
    memcpy(digits, written.data, written.size);
    char *end = NULL;
    uint64_t fingerprint = strtoull(digits, &end, 16);
    ig_buffer_add(&known->fingerprints, &fingerprint, sizeof fingerprint);
    return end == digits + FINGERPRINT_DIGITS;
}

static ig_status load_record(loader *l, const split_record *record, ig_error *error) {
    const ig_json *root = NULL;
    ig_text text = split_text(&l->batch, record);
    ig_status status = record->problem ? IG_ERR_PARSE : ig_json_parse(l->doc, text, &root, NULL);
    const ig_json *list = status == IG_OK ? ig_json_get(root, "fingerprints") : NULL;
    bool is_valid = ig_json_first(list) != NULL;
    IG_JSON_EACH(fingerprint, list) {
        is_valid &= add_fingerprint(l->known, ig_json_string(fingerprint));
    }
    if (status == IG_ERR_NOMEM || l->known->fingerprints.failed)
        return ig_fail(error, IG_ERR_NOMEM, "out of memory");
    return is_valid ? IG_OK
                    : ig_fail(error, IG_ERR_PARSE,
                              "line %zu was not written by `injguard scan --format jsonl`",
                              record->line);
}

static ig_status load_file(void *user, input *in, ig_error *error) {
    loader *l = user;
    ig_status status = IG_OK;
    while (status == IG_OK && !l->splitter.is_done) {
        status = split_next(&l->splitter, in, &l->batch, error);
        for (size_t i = 0; status == IG_OK && i < split_count(&l->batch); i++)
            status = load_record(l, &split_records(&l->batch)[i], error);
    }
    splitter_reset(&l->splitter);
    return status;
}

static ig_status load(loader *l, const char *path, ig_error *error) {
    ig_status status = input_each_file(path, load_file, l, error);
    ig_buffer *all = &l->known->fingerprints;
    if (all->size)
        qsort(all->data, all->size / sizeof(uint64_t), sizeof(uint64_t), by_value);
    return status;
}

ig_status baseline_open(const char *path, baseline **out, ig_error *error) {
    loader l = {.known = calloc(1, sizeof *l.known), .doc = ig_json_doc_new()};
    ig_status status =
        l.known && l.doc ? load(&l, path, error) : ig_fail(error, IG_ERR_NOMEM, "out of memory");
    split_batch_free(&l.batch);
    ig_json_doc_free(l.doc);
    if (status != IG_OK)
        baseline_free(l.known);
    *out = status == IG_OK ? l.known : NULL;
    return status;
}

void baseline_free(baseline *known) {
    if (known)
        ig_buffer_free(&known->fingerprints);
    free(known);
}

bool baseline_covers(const baseline *known, const scan_event *event) {
    /* A text's fingerprints cover its findings only, so one that was left out may be new. */
    if (!known || !known->fingerprints.size ||
        (!event->content && event->verdict->findings_omitted))
        return false;
    for (size_t i = 0; i < event->verdict->finding_count; i++)
        if (!bsearch(&event->fingerprints[i], known->fingerprints.data,
                     known->fingerprints.size / sizeof(uint64_t), sizeof(uint64_t), by_value))
            return false;
    return true;
}
