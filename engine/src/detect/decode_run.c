/* Base64 and hex. A run is decoded to bits once; text may start at any character of it, so each
 * shift of those bits is searched for stretches that look like UTF-8. */
#include "base/base.h"
#include "detect/decode.h"

enum { CELL = 8, MAX_LINE_BREAK = 24, NO_VALUE = 0x80 };

#define BASE64_VALUE(c)                                                                            \
    ((c) >= 'A' && (c) <= 'Z'   ? (c) - 'A'                                                        \
     : (c) >= 'a' && (c) <= 'z' ? (c) - 'a' + 26                                                   \
     : (c) >= '0' && (c) <= '9' ? (c) - '0' + 52                                                   \
     : (c) == '+' || (c) == '-' ? 62                                                               \
     : (c) == '/' || (c) == '_' ? 63                                                               \
                                : NO_VALUE)
#define HEX_VALUE(c)                                                                               \
    ((c) >= '0' && (c) <= '9'                 ? (c) - '0'                                          \
     : ((c) | 32) >= 'a' && ((c) | 32) <= 'f' ? ((c) | 32) - 'a' + 10                              \
                                              : NO_VALUE)
#define TABLE_4(f, c)                                                                              \
    (uint8_t)(f(c)), (uint8_t)(f((c) + 1)), (uint8_t)(f((c) + 2)), (uint8_t)(f((c) + 3))
#define TABLE_16(f, c) TABLE_4(f, c), TABLE_4(f, (c) + 4), TABLE_4(f, (c) + 8), TABLE_4(f, (c) + 12)
#define TABLE_64(f, c)                                                                             \
    TABLE_16(f, c), TABLE_16(f, (c) + 16), TABLE_16(f, (c) + 32), TABLE_16(f, (c) + 48)
#define TABLE(f) TABLE_64(f, 0), TABLE_64(f, 64), TABLE_64(f, 128), TABLE_64(f, 192)

typedef struct encoding {
    uint8_t values[256];
    unsigned bits;
    unsigned shift_step;
    ig_via via;
} encoding;

static const encoding BASE64 = {{TABLE(BASE64_VALUE)}, 6, 2, IG_VIA_BASE64};
static const encoding HEX = {{TABLE(HEX_VALUE)}, 4, 4, IG_VIA_HEX};

typedef struct bit_writer {
    uint8_t *out;
    uint64_t pending;
    unsigned count;
} bit_writer;

static inline void write_bits(bit_writer *writer, uint64_t value, unsigned count) {
    writer->pending = writer->pending << count | value;
    writer->count += count;
    uint64_t bytes = __builtin_bswap64(writer->pending << (64 - writer->count));
    memcpy(writer->out, &bytes, sizeof bytes);
    writer->out += writer->count / 8;
    writer->count %= 8;
}

static inline uint32_t read_line(const encoding *code, const ig_view *view, uint32_t at,
                                 bit_writer *writer) {
    for (; at + 8 <= view->size; at += 8) {
        uint64_t group = 0;
        unsigned all = 0;
#pragma GCC unroll 8
        for (unsigned i = 0; i < 8; i++) {
            uint8_t value = code->values[view->bytes[at + i]];
            all |= value;
            group = group << code->bits | value;
        }
        if (all & NO_VALUE)
            break;
        write_bits(writer, group, 8 * code->bits);
    }
    for (; at < view->size && code->values[view->bytes[at]] != NO_VALUE; at++)
        write_bits(writer, code->values[view->bytes[at]], code->bits);
    return at;
}

/* Where the run goes on after a line break or an escaped character; `at` if it does not. */
static uint32_t resume(const encoding *code, const ig_view *view, uint32_t at, bool may_wrap,
                       bit_writer *writer) {
    bool wrapped = false;
    for (uint32_t next = at; next < view->size && next - at < MAX_LINE_BREAK;) {
        ig_symbol symbol = ig_read_escaped(view, next);
        if (symbol.character < 0x80 && code->values[symbol.character] != NO_VALUE) {
            if (next > at && !(wrapped && may_wrap))
                break;
            write_bits(writer, code->values[symbol.character], code->bits);
            return next + symbol.size;
        }
        if (symbol.character > ' ')
            break;
        wrapped |= symbol.character == '\n';
        next += symbol.size;
    }
    return at;
}

static inline uint64_t cell_at(const uint8_t *bits, unsigned shift) {
    uint64_t cell;
    memcpy(&cell, bits, sizeof cell);
    return __builtin_bswap64(cell) << shift | (uint64_t)bits[CELL] >> (8 - shift);
}

/* Whether eight bytes, the first of them highest, could be cut from text. NUL counts as text, for
 * the sake of UTF-16. */
static inline bool looks_like_text(uint64_t cell) {
    const uint64_t ones = UINT64_C(0x0101010101010101);
    const uint64_t tops = ones * 0x80;
    uint64_t high = cell & tops;
    uint64_t leads = high & cell << 1;
    uint64_t long_leads = leads & cell << 2;
    uint64_t tails = high & ~leads;
    uint64_t awaited = leads >> 8 | long_leads >> 16 | (long_leads & cell << 3) >> 24;
    /* Up to three bytes may finish a character that started before the cell. */
    awaited |= (tails & tails << 8 & tails << 16 & UINT64_C(1) << 63) >> 16;
    uint64_t misplaced = (tails ^ awaited) << 16;
    uint64_t controls = ~(cell | cell << 1 | cell << 2) & cell << 3 & tops;
    return !(misplaced | controls);
}

typedef struct run {
    const encoding *code;
    ig_span source;
    uint32_t bit_count;
} run;

static void emit_cells(ig_decoder *decoder, const run *found, unsigned shift, ig_span cells) {
    uint32_t total = (found->bit_count - shift) / 8;
    uint32_t start = cells.start * CELL;
    uint32_t end = IG_MIN(cells.end * CELL, total);
    for (uint32_t at = start; at < end; at += CELL) {
        uint64_t bytes = __builtin_bswap64(cell_at(decoder->bits + at, shift));
        memcpy(decoder->text + (at - start), &bytes, sizeof bytes);
    }
    uint64_t width = found->source.end - found->source.start;
    ig_span source = {found->source.start + (uint32_t)(width * start / total),
                      found->source.start + (uint32_t)(width * end / total)};
    ig_decoder_emit(decoder, end - start, source, found->code->via);
}

static inline bool is_text_cell(const ig_decoder *decoder, uint32_t cell, unsigned shift) {
    return looks_like_text(cell_at(decoder->bits + (size_t)cell * CELL, shift));
}

/* Text fills two cells in a row, so a look at every other one finds it. */
static void find_text(ig_decoder *decoder, const run *found, unsigned shift) {
    uint32_t cell_count = ((found->bit_count - shift) / 8 + CELL - 1) / CELL;
    for (uint32_t cell = 1; cell < cell_count; cell += 2) {
        if (!is_text_cell(decoder, cell, shift))
            continue;
        if (!is_text_cell(decoder, cell - 1, shift) &&
            (++cell == cell_count || !is_text_cell(decoder, cell, shift)))
            continue;
        /* Text starts and ends within the cells on each side, and may hold the odd stray byte. */
        uint32_t first = cell - IG_MIN(cell, 2U);
        for (unsigned misses = 0; misses < 2 && cell + 1 < cell_count;)
            misses = is_text_cell(decoder, ++cell, shift) ? 0 : misses + 1;
        emit_cells(decoder, found, shift, (ig_span){first, cell + 1});
    }
}

static inline __attribute__((always_inline)) uint32_t
decode(ig_decoder *decoder, const encoding *code, uint32_t floor, uint32_t start) {
    const ig_view *view = decoder->view;
    while (start > floor && code->values[view->bytes[start - 1]] != NO_VALUE)
        start--;
    if (start && view->bytes[start - 1] == '\\')
        start += ig_read_escaped(view, start - 1).size - 1;
    bit_writer writer = {.out = decoder->bits};
    uint32_t end = start;
    for (uint32_t line = start, next = start;;) {
        end = read_line(code, view, next, &writer);
        next = resume(code, view, end, end - line >= IG_MIN_RUN, &writer);
        if (next == end)
            break;
        line = next;
    }
    uint32_t size = (uint32_t)(writer.out - decoder->bits);
    memset(writer.out + 1, 0, (size_t)2 * CELL);
    run found = {code, {start, end}, size * 8 + writer.count};
    for (unsigned shift = 0; shift < 8 && size > CELL; shift += code->shift_step)
        find_text(decoder, &found, shift);
    return end;
}

uint32_t ig_decode_run(ig_decoder *decoder, uint32_t floor, uint32_t at) {
    /* The first two may be the `0x` or `\n` before it. */
    const uint32_t prefix = 2;
    unsigned all = 0;
    for (uint32_t i = prefix; i < IG_MIN_RUN; i++)
        all |= HEX.values[decoder->view->bytes[at + i]];
    return all & NO_VALUE ? decode(decoder, &BASE64, floor, at)
                          : decode(decoder, &HEX, floor, at + prefix);
}
