/* Cutting a log into records, and reading each record's format. */
#include "fuzz.h"

#include "scan/split.h"

/* In place of scan/input.c, whose work is libarchive's. */
struct input {
    ig_text rest;
};

ig_status input_read(input *in, ig_buffer *out, size_t size, ig_error *error) {
    (void)error;
    size = IG_MIN(size, in->rest.size);
    ig_buffer_add(out, in->rest.data, size);
    in->rest = (ig_text){in->rest.data + size, in->rest.size - size};
    return IG_OK;
}

static void on_event(void *user, const ig_log_event *event) {
    (void)user;
    assert(event->format);
    assert_sound(event->verdict);
}

static void check_batch(const split_batch *batch, ig_log *log) {
    for (size_t i = 0; i < split_count(batch); i++) {
        const split_record *record = &split_records(batch)[i];
        if (record->problem)
            continue;
        assert(record->start + record->size <= batch->text.size);
        ig_error error = {""};
        assert(ig_check_record(fuzz_scanner, &fuzz_context, log, batch->text.data + record->start,
                               record->size, on_event, NULL, &error) == IG_OK ||
               error.message[0]);
    }
}

void fuzz(ig_text text) {
    input in = {text};
    splitter cutter = {0};
    split_batch batch = {0};
    ig_log *log;
    assert(ig_log_new(&log) == IG_OK);
    for (ig_status status = IG_OK; status == IG_OK && !cutter.is_done;) {
        status = split_next(&cutter, &in, &batch, &(ig_error){""});
        check_batch(&batch, log);
    }
    ig_log_free(log);
    split_batch_free(&batch);
    splitter_reset(&cutter);
}
