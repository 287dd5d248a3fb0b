/* Cuts a file into records without parsing them. A record is a JSON object; between records there
 * may be white space, the brackets and commas of arrays, or a logger's prefix at a line's start. */
#ifndef SCAN_SPLIT_H
#define SCAN_SPLIT_H

#include "input.h"

typedef struct split_record {
    size_t start, size; /* In the batch's text. */
    size_t line;
    size_t number;       /* In its file, from 1. */
    const char *problem; /* A static string, if what stands there is no record. */
} split_record;

typedef struct split_batch {
    ig_buffer text;
    ig_buffer records; /* An array of split_record. */
} split_batch;

/* Zeroed, it stands at the start of a file. */
typedef struct splitter {
    ig_buffer rest; /* Read, but not yet in a batch. */
    bool is_done;
    size_t newlines, records;
    bool is_mid_line;
    size_t indent; /* Of the current line. */
    size_t open_arrays;
    bool expects_lines;     /* The latest record had a line to itself. */
    bool is_in_other_text;  /* Reported already: later lines of it are not. */
    bool is_skipping;       /* Passing over what is left of a broken record. */
    size_t skip_indent;     /* That record's indentation. */
    size_t one_line_before; /* A broken record reached this line, so none is followed that far. */
} splitter;

/* Replaces the batch with the file's next records, and sets `is_done` with the last of them. The
 * cuts depend on the file's content alone. After a failure the batch holds what could be read. */
ig_status split_next(splitter *s, input *in, split_batch *batch, ig_error *error);

/* Frees its memory, and readies it for another file. */
void splitter_reset(splitter *s);
void split_batch_free(split_batch *batch);

static inline size_t split_count(const split_batch *batch) {
    return batch->records.size / sizeof(split_record);
}

static inline const split_record *split_records(const split_batch *batch) {
    return (const split_record *)(const void *)batch->records.data;
}

static inline ig_text split_text(const split_batch *batch, const split_record *record) {
    return (ig_text){batch->text.data + record->start, record->size};
}

#endif
