#include "line_index.h"

#include "base/base.h"

#include <limits.h>

enum { LANES = LINES_BLOCK / CHAR_BIT, SPILL_SIZE = 1 << 20 };

/* A block's byte `row * LANES + lane` becomes bit `row` of byte `lane`: an order that compilers
 * turn into vector code on any CPU. */
static void mark_newlines(unsigned char *restrict bits, const char *restrict block) {
    for (size_t lane = 0; lane < LANES; lane++) {
        unsigned char marks = 0;
#pragma GCC unroll 8
        for (size_t row = 0; row < CHAR_BIT; row++)
            marks |= (unsigned char)(block[row * LANES + lane] == '\n' ? 1U << row : 0);
        bits[lane] = marks;
    }
}

static void spill(line_index *index) {
    ig_buffer *bits = &index->bits;
    if (!index->spill && !index->failed)
        index->spill = tmpfile();
    if (!index->spill || fwrite(bits->data, 1, bits->size, index->spill) != bits->size)
        index->failed = true;
    ig_buffer_clear(bits);
}

void line_index_add(line_index *index, ig_text chunk) {
    size_t whole = chunk.size / LINES_BLOCK;
    size_t rest = chunk.size % LINES_BLOCK;
    unsigned char *bits = (unsigned char *)ig_buffer_reserve(&index->bits, (whole + 1) * LANES);
    if (!bits) {
        index->failed = true;
        return;
    }
    for (size_t i = 0; i < whole; i++)
        mark_newlines(bits + i * LANES, chunk.data + i * LINES_BLOCK);
    if (rest) {
        char last[LINES_BLOCK] = "";
        memcpy(last, chunk.data + whole * LINES_BLOCK, rest);
        mark_newlines(bits + whole * LANES, last);
    }
    index->bits.size += (whole + (rest > 0)) * LANES;
    if (index->bits.size >= SPILL_SIZE)
        spill(index);
}

/* The newlines in the first `size` bytes of the text that `bits` stands for. */
static size_t count_newlines(const char *bits, size_t size) {
    size_t count = 0;
    const char *last = bits + size / LINES_BLOCK * LANES;
    for (uint64_t word = 0; bits < last; bits += sizeof word) {
        memcpy(&word, bits, sizeof word);
        count += (size_t)__builtin_popcountll(word);
    }
    for (size_t i = 0; i < size % LINES_BLOCK; i++)
        count += (size_t)((unsigned char)last[i % LANES] >> (i / LANES) & 1);
    return count;
}

typedef struct search {
    const ig_verdict *verdict;
    size_t *lines;
    size_t offset, line; /* Where the next piece starts. */
} search;

static void search_piece(search *s, const char *bits, size_t size) {
    size_t covered = size * CHAR_BIT;
    for (size_t i = 0; i < s->verdict->finding_count; i++) {
        size_t start = s->verdict->findings[i].start;
        if (start >= s->offset && start - s->offset < covered)
            s->lines[i] = s->line + count_newlines(bits, start - s->offset);
    }
    s->line += count_newlines(bits, covered);
    s->offset += covered;
}

bool line_index_find(line_index *index, const ig_verdict *verdict, size_t *lines) {
    search s = {.verdict = verdict, .lines = lines, .line = 1};
    if (index->failed || (index->spill && fseek(index->spill, 0, SEEK_SET) != 0))
        return false;
    char piece[LANES * 64];
    size_t size = 0;
    while (index->spill && (size = fread(piece, 1, sizeof piece, index->spill)) > 0)
        search_piece(&s, piece, size);
    for (size_t at = 0; at < index->bits.size; at += sizeof piece)
        search_piece(&s, index->bits.data + at, IG_MIN(sizeof piece, index->bits.size - at));
    return !index->spill || !ferror(index->spill);
}

void line_index_free(line_index *index) {
    ig_buffer_free(&index->bits);
    if (index->spill)
        (void)fclose(index->spill);
    *index = (line_index){0};
}
