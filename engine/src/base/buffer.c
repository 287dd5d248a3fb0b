#include "base/buffer.h"

#include "base/base.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

enum { FIRST_CAPACITY = 256, READ_SIZE = 65536 };

void ig_buffer_free(ig_buffer *buffer) {
    free(buffer->data);
    *buffer = (ig_buffer){0};
}

void ig_buffer_clear(ig_buffer *buffer) {
    buffer->size = 0;
    buffer->failed = false;
    if (buffer->data)
        buffer->data[0] = '\0';
}

char *ig_buffer_reserve(ig_buffer *buffer, size_t size) {
    if (size > SIZE_MAX / 4)
        buffer->failed = true;
    if (buffer->failed)
        return NULL;
    size_t needed = buffer->size + size + 1;
    if (needed > buffer->capacity) {
        size_t capacity = IG_MAX(needed, IG_MAX(buffer->capacity * 2, (size_t)FIRST_CAPACITY));
        char *data = realloc(buffer->data, capacity);
        if (!data) {
            buffer->failed = true;
            return NULL;
        }
        buffer->data = data;
        buffer->capacity = capacity;
    }
    return buffer->data + buffer->size;
}

void ig_buffer_add(ig_buffer *buffer, const void *data, size_t size) {
    char *room = ig_buffer_reserve(buffer, size);
    if (!room)
        return;
    if (size)
        memcpy(room, data, size);
    room[size] = '\0';
    buffer->size += size;
}

void ig_buffer_add_string(ig_buffer *buffer, const char *string) {
    ig_buffer_add(buffer, string, strlen(string));
}

void ig_buffer_printf(ig_buffer *buffer, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    size_t size = (size_t)vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    char *room = ig_buffer_reserve(buffer, size);
    if (!room)
        return;
    va_start(arguments, format);
    (void)vsnprintf(room, size + 1, format, arguments);
    va_end(arguments);
    buffer->size += size;
}

ig_status ig_buffer_add_file(ig_buffer *buffer, const char *path, size_t limit, ig_error *error) {
    FILE *file = fopen(path, "rbe");
    if (!file)
        return ig_fail(error, IG_ERR_IO, "cannot open %s: %s", path, strerror(errno));
    size_t start = buffer->size;
    ig_status status = IG_OK;
    while (status == IG_OK && !feof(file)) {
        char *room = ig_buffer_reserve(buffer, READ_SIZE);
        if (!room) {
            status = ig_fail(error, IG_ERR_NOMEM, "out of memory while reading %s", path);
            break;
        }
        buffer->size += fread(room, 1, READ_SIZE, file);
        buffer->data[buffer->size] = '\0';
        if (ferror(file))
            status = ig_fail(error, IG_ERR_IO, "cannot read %s: %s", path, strerror(errno));
        else if (buffer->size - start > limit)
            status = ig_fail(error, IG_ERR_LIMIT, "%s is larger than %zu bytes", path, limit);
    }
    (void)fclose(file);
    return status;
}
