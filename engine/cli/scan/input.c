#include "input.h"

#include "base/base.h"
#include "cli.h"
#include "gunzip.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <unistd.h>

enum { MAX_LAYERS = 4, BLOCK_SIZE = 65536 };

/* The path's own file, or a member of the layer before, or gzip that the layer before held. */
typedef struct layer {
    struct archive *archive;
    size_t name_size;
    bool has_file;
    bool is_spent;
    struct layer *outer; /* NULL for the path's own file, which is read from `fd`. */
    int fd;
    char *block; /* What was last read, then room for as much decompressed. */
    ig_text unread;
    gunzip *gzip;
    size_t bytes_stored;
    la_int64_t bytes_read; /* By libarchive. */
    bool has_run_dry;
    char magic[2]; /* The start of its content, if that is no archive. */
    ig_text unread_magic;
} layer;

struct input {
    int fd;
    bool is_started;
    bool is_at_file_start;
    ig_buffer name;
    size_t bytes_reported;
    size_t depth;
    layer layers[MAX_LAYERS];
};

input *input_new(const char *path) {
    input *in = calloc(1, sizeof *in);
    if (!in)
        return NULL;
    in->fd = -1;
    ig_buffer_add_string(&in->name, path);
    if (!in->name.failed)
        return in;
    free(in);
    return NULL;
}

static void pop_layer(input *in) {
    layer *top = &in->layers[--in->depth];
    archive_read_free(top->archive);
    gunzip_free(top->gzip);
    free(top->block);
}

void input_free(input *in) {
    if (!in)
        return;
    while (in->depth)
        pop_layer(in);
    if (in->fd >= 0)
        (void)close(in->fd);
    ig_buffer_free(&in->name);
    free(in);
}

const char *input_name(const input *in) {
    return in->name.data;
}

size_t input_take_progress(input *in) {
    size_t before = in->bytes_reported;
    in->bytes_reported = in->layers[0].bytes_stored;
    return in->bytes_reported - before;
}

static const char *cause_of(struct archive *archive) {
    const char *cause = archive_error_string(archive);
    return cause ? cause : "it is damaged or cut short";
}

/* libarchive is told only that the data has ended, or it would discard what came before. */
static const char *gzip_fault(const layer *self) {
    return self->has_run_dry && self->gzip ? gunzip_fault(self->gzip) : NULL;
}

static ig_status fail_to_read(const layer *self, ig_error *error) {
    const char *fault = gzip_fault(self);
    return ig_fail(error, IG_ERR_IO, "cannot read it: %s", fault ? fault : cause_of(self->archive));
}

static la_ssize_t read_content(layer *self, char *out, size_t room) {
    ig_text magic = self->unread_magic;
    if (!magic.size)
        return archive_read_data(self->archive, out, room);
    size_t size = IG_MIN(magic.size, room);
    memcpy(out, magic.data, size);
    self->unread_magic = (ig_text){magic.data + size, magic.size - size};
    return (la_ssize_t)size;
}

/* False, with the archive's error set, on a failure. */
static bool read_stored(layer *self) {
    la_ssize_t size = 0;
    if (self->outer)
        size = read_content(self->outer, self->block, BLOCK_SIZE);
    else
        while ((size = read(self->fd, self->block, BLOCK_SIZE)) < 0 &&
               cli_may_retry(self->fd, POLLIN))
            continue;
    if (size < 0) {
        archive_set_error(self->archive, EIO, "%s",
                          self->outer ? cause_of(self->outer->archive) : strerror(errno));
        return false;
    }
    self->unread = (ig_text){self->block, (size_t)size};
    self->bytes_stored += (size_t)size;
    return true;
}

static la_ssize_t read_gzip(layer *self, char *out) {
    for (;;) {
        size_t size = gunzip_take(self->gzip, &self->unread, out, BLOCK_SIZE);
        if (size || gunzip_has_failed(self->gzip))
            return (la_ssize_t)size;
        if (!read_stored(self))
            return ARCHIVE_FATAL;
        if (!self->unread.size)
            return 0;
    }
}

static la_ssize_t read_block(struct archive *archive, void *user, const void **data) {
    layer *self = user;
    if (!self->gzip && !read_stored(self))
        return ARCHIVE_FATAL;
    if (!self->gzip && !self->bytes_read && is_gzip(self->unread)) {
        self->gzip = gunzip_new();
        if (!self->gzip) {
            archive_set_error(archive, ENOMEM, "out of memory");
            return ARCHIVE_FATAL;
        }
    }
    char *block = self->gzip ? self->block + BLOCK_SIZE : self->block;
    la_ssize_t size = self->gzip ? read_gzip(self, block) : (la_ssize_t)self->unread.size;
    *data = block;
    self->bytes_read += IG_MAX(size, 0);
    self->has_run_dry = size == 0;
    return size;
}

static bool enable_formats(struct archive *archive) {
    static int (*const enablers[])(struct archive *) = {
        archive_read_support_filter_zstd,
        archive_read_support_filter_xz,
        archive_read_support_filter_bzip2,
        archive_read_support_format_tar,
        archive_read_support_format_zip_streamable,
        archive_read_support_format_empty,
        archive_read_support_format_raw,
    };
    for (size_t i = 0; i < IG_COUNT(enablers); i++)
        if (enablers[i](archive) == ARCHIVE_FATAL)
            return false;
    /* Otherwise whatever follows the first archive of a file is dropped without a word. */
    return archive_read_set_format_option(archive, "tar", "read_concatenated_archives", "1") ==
           ARCHIVE_OK;
}

static ig_status push_layer(input *in, layer *outer, ig_error *error) {
    if (in->depth == MAX_LAYERS)
        return ig_fail(error, IG_ERR_LIMIT, "archives are nested more than %d deep",
                       MAX_LAYERS - 1);
    layer *top = &in->layers[in->depth++];
    *top = (layer){.archive = archive_read_new(),
                   .name_size = in->name.size,
                   .is_spent = true,
                   .outer = outer,
                   .fd = in->fd,
                   .block = malloc((size_t)2 * BLOCK_SIZE)};
    struct archive *archive = top->archive;
    if (!archive || !top->block || in->name.failed || !enable_formats(archive))
        return ig_fail(error, IG_ERR_NOMEM, "out of memory");
    int result = archive_read_open(archive, top, NULL, read_block, NULL);
    top->is_spent = result != ARCHIVE_OK;
    return top->is_spent ? fail_to_read(top, error) : IG_OK;
}

static ig_status start(input *in, ig_error *error) {
    in->is_started = true;
    in->fd = strcmp(in->name.data, "-") == 0 ? dup(STDIN_FILENO)
                                             : open(in->name.data, O_RDONLY | O_CLOEXEC);
    if (in->fd < 0)
        return ig_fail(error, IG_ERR_IO, "cannot open it: %s", strerror(errno));
    return push_layer(in, NULL, error);
}

static ig_status enter_member(input *in, layer *top, struct archive_entry *entry, ig_error *error) {
    /* A link's content is read where it really stands. */
    if (archive_entry_filetype(entry) != AE_IFREG || archive_entry_hardlink(entry))
        return IG_OK;
    const char *name = archive_entry_pathname(entry);
    top->has_file = true;
    ig_buffer_printf(&in->name, "!%s", name ? name : "?");
    return push_layer(in, top, error);
}

/* libarchive takes anything after a bzip2 stream for the end of the file. */
static ig_status check_end(const layer *top, ig_error *error) {
    if (gzip_fault(top))
        return fail_to_read(top, error);
    if (archive_filter_count(top->archive) == 1 ||
        archive_filter_bytes(top->archive, -1) == top->bytes_read)
        return IG_OK;
    return ig_fail(error, IG_ERR_IO, "cannot read it: other data follows the compressed part");
}

/* Gzip inside other compression gets a layer of its own, so that its checksum is checked too. */
static ig_status enter_content(input *in, layer *top, bool *found, ig_error *error) {
    la_ssize_t size = archive_read_data(top->archive, top->magic, sizeof top->magic);
    top->unread_magic = (ig_text){top->magic, (size_t)IG_MAX(size, 0)};
    top->is_spent = !is_gzip(top->unread_magic);
    if (size < 0)
        return fail_to_read(top, error);
    *found = top->is_spent;
    return *found ? IG_OK : push_layer(in, top, error);
}

/* Takes one step through the innermost layer. */
static ig_status advance(input *in, bool *found, ig_error *error) {
    layer *top = &in->layers[in->depth - 1];
    if (top->is_spent) {
        pop_layer(in);
        return IG_OK;
    }
    in->name.size = top->name_size;
    in->name.data[in->name.size] = '\0';
    struct archive_entry *entry = NULL;
    int result = archive_read_next_header(top->archive, &entry);
    int format = archive_format(top->archive);
    bool has_entry = result == ARCHIVE_OK || result == ARCHIVE_WARN;
    if (has_entry)
        return format == ARCHIVE_FORMAT_RAW ? enter_content(in, top, found, error)
                                            : enter_member(in, top, entry, error);
    top->is_spent = true;
    if (result != ARCHIVE_EOF || gzip_fault(top))
        return fail_to_read(top, error);
    if (format == ARCHIVE_FORMAT_RAW)
        return check_end(top, error);
    *found = format == ARCHIVE_FORMAT_EMPTY;
    if (!*found && !top->has_file)
        return ig_fail(error, IG_ERR_PARSE, "it reads as an archive, but holds no file");
    return IG_OK;
}

ig_status input_next(input *in, bool *found, ig_error *error) {
    *found = false;
    in->is_at_file_start = true;
    ig_status status = in->is_started ? IG_OK : start(in, error);
    while (status == IG_OK && !*found && in->depth)
        status = advance(in, found, error);
    return status;
}

ig_status input_read(input *in, ig_buffer *out, size_t size, ig_error *error) {
    layer *top = &in->layers[in->depth - 1];
    struct archive *archive = top->archive;
    char *room = ig_buffer_reserve(out, size);
    if (!room)
        return ig_fail(error, IG_ERR_NOMEM, "out of memory");
    ig_status status = IG_OK;
    size_t filled = 0;
    /* Block by block, because a failure discards everything that its call had read. */
    while (filled < size && archive_format(archive) != ARCHIVE_FORMAT_EMPTY) {
        size_t wanted = IG_MIN(size - filled, (size_t)BLOCK_SIZE);
        la_ssize_t got = read_content(top, room + filled, wanted);
        if (got < 0)
            status = fail_to_read(top, error);
        else if (got == 0)
            status = check_end(top, error);
        if (got <= 0)
            break;
        filled += (size_t)got;
    }
    if (in->is_at_file_start && cli_is_utf16((ig_text){room, filled})) {
        status = ig_fail(error, IG_ERR_PARSE, "it is " CLI_UTF16_ADVICE);
        filled = 0;
    }
    in->is_at_file_start = false;
    room[filled] = '\0';
    out->size += filled;
    return status;
}

ig_status input_each_file(const char *path, input_file_fn *on_file, void *user, ig_error *error) {
    input *in = input_new(path);
    ig_status status = in ? IG_OK : ig_fail(error, IG_ERR_NOMEM, "out of memory");
    for (bool found = true; status == IG_OK && found;) {
        status = input_next(in, &found, error);
        if (status == IG_OK && found)
            status = on_file(user, in, error);
    }
    input_free(in);
    return status;
}
