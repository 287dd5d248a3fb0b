/* Finds what may be encoded text. */

enum { WINDOW = 64, DENSE_DIGITS = 20 };

/* The bits that start IG_MIN_RUN set bits. */
static inline uint64_t run_starts(uint64_t mask) {
    for (unsigned length = 1; length < 16; length *= 2)
        mask &= mask >> length;
    return mask & mask >> (IG_MIN_RUN - 16);
}

/* A bit for each of up to WINDOW bytes that is in a range, once the bits of `folding` are set. */
TARGET static inline uint64_t in_range(const uint8_t *text, uint32_t size, uint8_t folding,
                                       uint8_t low, uint8_t high) {
    uint64_t mask = 0;
    for (uint32_t part = 0; part < WINDOW && part < size; part += WIDTH)
        mask |= between(load(text + part, size - part) | folding, low, high) << part;
    return mask;
}

TARGET static inline ig_run run_in_window(const uint8_t *text, uint32_t at, uint32_t size) {
    uint64_t digit = in_range(text + at, size, 0, '0', '9');
    uint64_t alnum = digit | in_range(text + at, size, 0x20, 'a', 'z');
    uint64_t upper = in_range(text + at, size, 0, 'A', 'Z');
    /* Long names are common in code; unlike encoded text, they seldom have a digit or two capitals
     * in a row. The addition clears each run from its start. */
    uint64_t odd = digit | (upper & upper >> 1);
    uint64_t runs = run_starts(alnum);
    if (__builtin_expect((odd & ~(alnum + (runs & ~(runs << 1)))) != 0, 0)) {
        runs &= ~run_starts(~odd);
        if (runs) {
            uint32_t start = at + (uint32_t)__builtin_ctzll(runs);
            return (ig_run){IG_RUN_ALNUM, start, start + 1};
        }
    }
    uint32_t next = at + WINDOW - IG_MIN_RUN + 1;
    if (__builtin_expect(__builtin_popcountll(digit) < DENSE_DIGITS, 1))
        return (ig_run){IG_RUN_NONE, at, next};
    uint64_t later = digit >> (WINDOW / 4);
    return (ig_run){IG_RUN_DIGITS, at + WINDOW / 4 + (uint32_t)__builtin_ctzll(later), next};
}

TARGET static ig_run find_run(const uint8_t *text, uint32_t at, uint32_t end) {
    ig_run run = {IG_RUN_NONE, at, at};
    while (run.kind == IG_RUN_NONE && run.next + WINDOW <= end)
        run = run_in_window(text, run.next, WINDOW);
    if (run.kind == IG_RUN_NONE && run.next + IG_MIN_RUN <= end)
        run = run_in_window(text, run.next, end - run.next);
    return run.kind == IG_RUN_NONE ? (ig_run){IG_RUN_NONE, end, end} : run;
}
