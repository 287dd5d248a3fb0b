/* Reads lines from a file descriptor, in memory bounded by the longest line allowed. */
#include "base/base.h"
#include "base/utf8.h"
#include "cli.h"

#include <errno.h>
#include <poll.h>
#include <string.h>
#include <unistd.h>

enum { READ_SIZE = 128 << 10, MOST_TRIMMED = IG_BOM_SIZE + 1 };

/* Any line may have a BOM, since files that were joined keep theirs. */
static ig_text trim(ig_text line) {
    line = ig_without_bom(line);
    if (line.size && line.data[line.size - 1] == '\r')
        line.size--;
    return line;
}

/* Takes the bytes up to the next newline or the end of input, if the buffer holds them. */
static bool take_line(cli_lines *lines, ig_text *line) {
    ig_text held = ig_buffer_text(&lines->buffer);
    const char *newline = memchr(held.data + lines->searched, '\n', held.size - lines->searched);
    size_t end = newline ? (size_t)(newline - held.data) : held.size;
    lines->searched = newline ? end + 1 : end;
    if (!newline && (!lines->is_at_end || lines->start == end))
        return false;
    *line = (ig_text){held.data + lines->start, end - lines->start};
    lines->raw = (ig_text){line->data, lines->searched - lines->start};
    lines->start = lines->searched;
    return true;
}

/* Keeps just enough of an unfinished line to be too long. */
static void drop_excess(cli_lines *lines) {
    size_t kept = lines->start + lines->limit + MOST_TRIMMED + CLI_OVERLAP;
    char *data = lines->buffer.data;
    if (lines->searched <= kept + CLI_OVERLAP)
        return;
    lines->on_dropped(lines->user,
                      (ig_text){data + kept - CLI_OVERLAP, lines->searched - kept + CLI_OVERLAP});
    memmove(data + kept, data + lines->searched - CLI_OVERLAP, CLI_OVERLAP);
    lines->buffer.size = lines->searched = kept + CLI_OVERLAP;
}

cli_line_status cli_lines_next(cli_lines *lines, ig_text *line) {
    while (take_line(lines, line)) {
        if (lines->is_skipping) {
            lines->is_skipping = false;
            continue;
        }
        lines->number++;
        *line = trim(*line);
        if (line->size > lines->limit)
            return CLI_LINE_TOO_LONG;
        if (!ig_text_is_blank(*line))
            return CLI_LINE;
    }
    if (lines->is_at_end)
        return CLI_LINE_END;
    if (lines->on_dropped) {
        drop_excess(lines);
    } else if (lines->is_skipping) {
        lines->start = lines->searched;
    } else if (lines->searched - lines->start > lines->limit + MOST_TRIMMED) {
        *line = (ig_text){lines->buffer.data + lines->start, lines->searched - lines->start};
        lines->is_skipping = true;
        lines->number++;
        return CLI_LINE_TOO_LONG;
    }
    return CLI_LINE_WAIT;
}

static void drop_used_bytes(cli_lines *lines) {
    if (!lines->start)
        return;
    ig_buffer *buffer = &lines->buffer;
    buffer->size -= lines->start;
    memmove(buffer->data, buffer->data + lines->start, buffer->size);
    lines->searched -= lines->start;
    lines->start = 0;
}

bool cli_lines_fill(cli_lines *lines) {
    drop_used_bytes(lines);
    char *room = ig_buffer_reserve(&lines->buffer, READ_SIZE);
    if (!room) {
        errno = ENOMEM;
        return false;
    }
    ssize_t count;
    while ((count = read(lines->fd, room, READ_SIZE)) < 0)
        if (!cli_may_retry(lines->fd, POLLIN))
            return false;
    lines->buffer.size += (size_t)count;
    lines->is_at_end = count == 0;
    return true;
}

bool cli_is_utf16(ig_text start) {
    return start.size >= 2 &&
           (memcmp(start.data, "\xFF\xFE", 2) == 0 || memcmp(start.data, "\xFE\xFF", 2) == 0);
}

void cli_lines_free(cli_lines *lines) {
    ig_buffer_free(&lines->buffer);
}
