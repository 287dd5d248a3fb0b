#include "gunzip.h"

#include <stdlib.h>
#include <string.h>

#define ZLIB_CONST
#include <zlib.h>

enum { GZIP_WINDOW = 16 + MAX_WBITS };

struct gunzip {
    z_stream stream;
    int state; /* The latest result of inflate. */
};

bool is_gzip(ig_text start) {
    return start.size >= 2 && memcmp(start.data, "\x1f\x8b", 2) == 0;
}

gunzip *gunzip_new(void) {
    gunzip *self = calloc(1, sizeof *self);
    if (self && inflateInit2(&self->stream, GZIP_WINDOW) == Z_OK)
        return self;
    free(self);
    return NULL;
}

void gunzip_free(gunzip *self) {
    if (self)
        inflateEnd(&self->stream);
    free(self);
}

bool gunzip_has_failed(const gunzip *self) {
    return self->state != Z_OK && self->state != Z_STREAM_END && self->state != Z_BUF_ERROR;
}

/* Writers that fill whole blocks, as tar does, put zeros after a member. True if more follows. */
static bool skip_padding(z_stream *stream) {
    for (; stream->avail_in && !*stream->next_in; stream->avail_in--)
        stream->next_in++;
    return stream->avail_in > 0;
}

size_t gunzip_take(gunzip *self, ig_text *packed, char *out, size_t room) {
    z_stream *stream = &self->stream;
    stream->next_in = (const Bytef *)packed->data;
    stream->avail_in = (uInt)packed->size;
    stream->next_out = (Bytef *)out;
    stream->avail_out = (uInt)room;
    /* Files that were joined make one file of several members. */
    do {
        if (self->state == Z_STREAM_END && skip_padding(stream))
            self->state = inflateReset(stream);
        if (self->state == Z_OK || self->state == Z_BUF_ERROR)
            self->state = inflate(stream, Z_NO_FLUSH);
    } while (self->state == Z_STREAM_END && stream->avail_in);
    *packed = (ig_text){(const char *)stream->next_in, stream->avail_in};
    return room - stream->avail_out;
}

const char *gunzip_fault(const gunzip *self) {
    if (self->state == Z_STREAM_END)
        return NULL;
    if (self->state == Z_MEM_ERROR)
        return "out of memory";
    return gunzip_has_failed(self) ? "the gzip data is damaged, or other data follows it"
                                   : "the gzip data is cut short";
}
