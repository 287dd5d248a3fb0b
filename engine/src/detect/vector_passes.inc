/* The vector passes, written once. The including file defines WIDTH, TARGET, the type `bytes`, and:
 *   load(p, n)            up to WIDTH bytes, padded with zeros, reading no more than n
 *   top_bits(v)           a bit for each byte from 0x80 up
 *   equal(v, c), between(v, low, high), any_of(v, bits)    a bit for each byte that passes
 *   spread(mask)          all ones in each byte whose bit is set
 *   lookup(table, index)  from a table of 16 bytes
 *   store_kept(out, v, mask) */

#include "base/base.h"

enum { WINDOW = 64, DENSE_DIGITS = 20, PREFETCH_DISTANCE = 1024 };

/* A byte's classes are those that both its halves allow. */
enum {
    DIGIT = 1 << 0,
    A_TO_O = 1 << 1,
    P_TO_Z = 1 << 2,
    AT_SIGN = 1 << 3,
    DOLLAR = 1 << 4,
    OPENER = 1 << 5,   /* ! % & */
    ANGLE = 1 << 6,    /* < and the backslash */
    FOLLOWER = 1 << 7, /* ! # % / */
    ALNUM = DIGIT | A_TO_O | P_TO_Z
};

TARGET static inline bytes classify(bytes v) {
    static const uint8_t by_high[16] = {[2] = DOLLAR | OPENER | FOLLOWER,
                                        [3] = DIGIT | ANGLE,
                                        [4] = A_TO_O | AT_SIGN,
                                        [5] = P_TO_Z | ANGLE,
                                        [6] = A_TO_O,
                                        [7] = P_TO_Z};
    static const uint8_t by_low[16] = {DIGIT | P_TO_Z | AT_SIGN,
                                       ALNUM | OPENER | FOLLOWER,
                                       ALNUM,
                                       ALNUM | FOLLOWER,
                                       ALNUM | DOLLAR,
                                       ALNUM | OPENER | FOLLOWER,
                                       ALNUM | OPENER,
                                       ALNUM,
                                       ALNUM,
                                       ALNUM,
                                       A_TO_O | P_TO_Z,
                                       A_TO_O,
                                       A_TO_O | ANGLE,
                                       A_TO_O,
                                       A_TO_O,
                                       A_TO_O | FOLLOWER};
    return lookup(by_high, v >> 4) & lookup(by_low, v & 15);
}

TARGET static inline bytes choose(bytes where, bytes yes, bytes no) {
    return (where & yes) | (~where & no);
}

TARGET static inline bytes fold(bytes v) {
    static const uint8_t digit_letters[16] = IG_DIGIT_LETTERS;
    static const uint8_t odd[16] = {['@' & 15] = '@' | 0x20, ['$' & 15] = '$', ['l' & 15] = 'l'};
    static const uint8_t odd_letters[16] = {['@' & 15] = 'a', ['$' & 15] = 's', ['l' & 15] = 'i'};
    bytes low = v & 15;
    bytes lower = v | 0x20;
    bytes folded = choose((bytes)(v >> 4 == 3), lookup(digit_letters, low), lower);
    return choose((bytes)(lookup(odd, low) == lower), lookup(odd_letters, low), folded);
}

/* The bytes of characters that ig_is_plain_symbol accepts. Listings have some on every line. */
TARGET static inline uint64_t plain_symbols(bytes v) {
    uint64_t seconds = between(v, 0x86, 0x90) | between(v, 0x94, 0x9c);
    uint64_t leads = equal(v, 0xe2) & seconds >> 1 & between(v, 0x80, 0xbf) >> 2;
    return leads | leads << 1 | leads << 2;
}

/* A superset of the ASCII bytes that ig_read_symbol reads as more than themselves. */
TARGET static inline uint64_t specials(bytes v, bytes classes) {
    uint64_t followed = any_of(classes, ALNUM | FOLLOWER | ANGLE) >> 1;
    return (any_of(classes, OPENER | ANGLE) & followed) | equal(v, '\\') |
           (equal(v, '/') & equal(v, '*') >> 1);
}

TARGET static uint32_t squeeze(ig_squeeze *out, const ig_view *view, uint32_t at, uint32_t end) {
    const uint8_t *text = view->bytes;
    const uint32_t available = view->size;
    uint8_t *letters = out->letters;
    ig_block *block = out->next_block;
    uint32_t count = out->count;
    uint64_t in_word = out->in_word;
    /* A block's last two bytes finish the symbols that start before them, and open the next block.
     */
    const uint32_t stride = WIDTH - 2;
    uint64_t unfinished = 0;
    while (at < end) {
        uint32_t size = end - at < stride ? end - at : stride;
        __builtin_prefetch(text + at + PREFETCH_DISTANCE, 0, 0);
        bytes v = load(text + at, available - at);
        bytes classes = classify(v);
        uint64_t special = specials(v, classes);
        if (top_bits(v)) {
            uint64_t plain = plain_symbols(v) | unfinished;
            unfinished = plain >> stride;
            special |= top_bits(v) & ~plain;
        }
        if (__builtin_expect((special & ((UINT64_C(1) << size) - 1)) != 0, 0)) {
            size = (uint32_t)__builtin_ctzll(special);
            end = at + size;
            if (size == 0)
                break;
        }
        uint64_t alnum = any_of(classes, ALNUM);
        uint64_t kept = any_of(classes, ALNUM | AT_SIGN | DOLLAR) & ((UINT64_C(1) << size) - 1);
        uint64_t humps = between(v, 'A', 'Z') & between(v, 'a', 'z') >> 1;
        uint64_t starts = ~(alnum & (alnum << 1 | in_word)) | humps;
        store_kept(letters + count, fold(v) | (spread(starts) & IG_WORD_START), kept);
        *block = (ig_block){at, count, kept};
        block += kept != 0;
        count += (uint32_t)__builtin_popcountll(kept);
        in_word = alnum >> (size - 1) & 1;
        at += size;
    }
    *out = (ig_squeeze){letters, count, in_word, block};
    return at;
}

/* The bits that start IG_MIN_RUN set bits. */
static inline uint64_t run_starts(uint64_t mask) {
    for (unsigned length = 1; length < 16; length *= 2)
        mask &= mask >> length;
    return mask & mask >> (IG_MIN_RUN - 16);
}

TARGET static ig_run find_run(const uint8_t *text, uint32_t at, uint32_t end) {
    const uint32_t stride = WINDOW - IG_MIN_RUN + 1;
    for (; at + IG_MIN_RUN <= end; at += stride) {
        uint64_t digit = 0, upper = 0, lower = 0;
        for (uint32_t part = 0; part < WINDOW && at + part < end; part += WIDTH) {
            bytes v = load(text + at + part, end - at - part);
            digit |= between(v, '0', '9') << part;
            upper |= between(v, 'A', 'Z') << part;
            lower |= between(v, 'a', 'z') << part;
        }
        /* Long names are common in code; unlike encoded text, they seldom have a digit or two
         * capitals in a row. */
        uint64_t plain = ~(digit | (upper & upper >> 1));
        uint64_t runs = run_starts(digit | upper | lower) & ~run_starts(plain);
        if (runs) {
            uint32_t start = at + (uint32_t)__builtin_ctzll(runs);
            return (ig_run){IG_RUN_ALNUM, start, start + 1};
        }
        if (__builtin_popcountll(digit) >= DENSE_DIGITS) {
            uint64_t later = digit >> (WINDOW / 4);
            return (ig_run){IG_RUN_DIGITS, at + WINDOW / 4 + (uint32_t)__builtin_ctzll(later),
                            at + stride};
        }
    }
    return (ig_run){IG_RUN_NONE, end, end};
}
