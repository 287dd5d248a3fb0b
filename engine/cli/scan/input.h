/* Reads the files that one path holds: itself, decompressed, or the members of an archive. */
#ifndef SCAN_INPUT_H
#define SCAN_INPUT_H

#include "base/buffer.h"

typedef struct input input;

/* `-` is standard input. NULL if memory runs out; other failures come from input_next. */
input *input_new(const char *path);
void input_free(input *in);

/* Moves to the next file, or sets `*found` to false. After a failure, there may still be more. */
ig_status input_next(input *in, bool *found, ig_error *error);

/* Such as `logs.tar!march/1.jsonl`. Lasts until the next input_next. */
const char *input_name(const input *in);

/* How many bytes were taken from the path since the last time this was asked. */
size_t input_take_progress(input *in);

/* Appends the file's next `size` bytes; fewer only at its end or on a failure. */
ig_status input_read(input *in, ig_buffer *out, size_t size, ig_error *error);

/* Visits each file of a path, up to the first failure. */
typedef ig_status input_file_fn(void *user, input *in, ig_error *error);
ig_status input_each_file(const char *path, input_file_fn *on_file, void *user, ig_error *error);

#endif
