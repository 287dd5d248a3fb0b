/* Growable bytes. A failed allocation sticks, so writers check once, at the end. */
#ifndef IG_BUFFER_H
#define IG_BUFFER_H

#include "injguard.h"

typedef struct ig_buffer {
    char *data; /* Followed by a NUL once anything was added. */
    size_t size;
    size_t capacity;
    bool failed;
} ig_buffer;

void ig_buffer_free(ig_buffer *buffer);
/* Empties it and forgets a failure, but keeps the memory. */
void ig_buffer_clear(ig_buffer *buffer);
/* Room for `size` more bytes and a NUL, or NULL. The caller adds what it wrote to `size`. */
char *ig_buffer_reserve(ig_buffer *buffer, size_t size);
void ig_buffer_add(ig_buffer *buffer, const void *data, size_t size);
void ig_buffer_add_string(ig_buffer *buffer, const char *string);
void ig_buffer_printf(ig_buffer *buffer, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
/* Appends a whole file; IG_ERR_LIMIT if it has more than `limit` bytes. */
ig_status ig_buffer_add_file(ig_buffer *buffer, const char *path, size_t limit, ig_error *error);

static inline ig_text ig_buffer_text(const ig_buffer *buffer) {
    return (ig_text){buffer->data ? buffer->data : "", buffer->size};
}

#endif
