/* Finds what may be encoded text. The windows' bytes become bits first, and then a vector of
 * windows is judged at once. */

enum {
    STRIDE = IG_WINDOW - IG_MIN_RUN + 1,
    DENSE_DIGITS = 20,
    EIGHTS = WIDTH / sizeof(uint64_t),
    WINDOW_GROUPS = IG_MAX_WINDOWS / EIGHTS
};

/* The bits that start IG_MIN_RUN set bits. */
TARGET static inline eights run_starts(eights bits) {
    for (unsigned length = 1; length < 16; length *= 2)
        bits &= bits >> length;
    return bits & bits >> (IG_MIN_RUN - 16);
}

/* A bit for each byte of a window that is in a range, once the bits of `folding` are set. */
TARGET static inline uint64_t in_range(const uint8_t *text, uint32_t size, uint8_t folding,
                                       uint8_t low, uint8_t high) {
    uint64_t mask = 0;
    for (uint32_t part = 0; part < IG_WINDOW && part < size; part += WIDTH)
        mask |= between(load(text + part, size - part) | folding, low, high) << part;
    return mask;
}

typedef union window_masks {
    uint64_t each[IG_MAX_WINDOWS];
    eights groups[WINDOW_GROUPS];
} window_masks;

typedef struct window_classes {
    window_masks digit, alpha, upper;
} window_classes;

TARGET static inline void classify_window(window_classes *out, size_t index, const uint8_t *text,
                                          uint32_t size) {
    uint64_t digit = in_range(text, size, 0, '0', '9');
    uint64_t alpha = in_range(text, size, 0x20, 'a', 'z');
    out->upper.each[index] = in_range(text, size, 0, 'A', 'Z');
    out->digit.each[index] = digit;
    out->alpha.each[index] = alpha;
}

TARGET static uint32_t find_windows(ig_windows *found, const uint8_t *text, uint32_t first,
                                    uint32_t end) {
    window_classes classes;
    uint32_t count = 0, at = first;
    for (; at + IG_WINDOW < end && count + 1 < IG_MAX_WINDOWS; at += STRIDE)
        classify_window(&classes, count++, text + at, IG_WINDOW);
    classify_window(&classes, count++, text + at, end - at);
    window_masks runs, digits;
    uint64_t suspects = 0;
    for (size_t i = 0; i * EIGHTS < count; i++) {
        eights digit = classes.digit.groups[i], upper = classes.upper.groups[i];
        /* Long names are common in code; unlike encoded text, they seldom have a digit or two
         * capitals in a row. */
        eights odd = digit | (upper & upper >> 1);
        runs.groups[i] = run_starts(digit | classes.alpha.groups[i]) & ~run_starts(~odd);
        digits.groups[i] = digit & -((DENSE_DIGITS - 1 - count_bits(digit)) >> 63);
        suspects |= nonzero_eights(runs.groups[i] | digits.groups[i]) << i * EIGHTS;
    }
    found->count = 0;
    for (suspects &= low_bits(count); suspects; suspects &= suspects - 1) {
        uint32_t i = (uint32_t)__builtin_ctzll(suspects);
        found->suspects[found->count++] =
            (ig_window){first + i * STRIDE, runs.each[i], digits.each[i]};
    }
    return at + STRIDE;
}
