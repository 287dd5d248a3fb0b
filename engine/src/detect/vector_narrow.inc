/* The primitives for instruction sets with no mask registers and no compress. The including file
 * defines top_bits(v), lookup(table_of_16, index), shuffle_16(v, positions) and
 * widen_8(eight_bytes) first. */

/* Too few registers hold the constants, and GCC would take three instructions to remake each. */
TARGET static inline bytes all(uint8_t c) {
    bytes v;
    memcpy(&v, ig_repeated[c], WIDTH);
    return v;
}

TARGET static inline bytes is(bytes v, uint8_t c) {
    return (bytes)(v == all(c));
}

TARGET static inline bytes is_between(bytes v, uint8_t low, uint8_t high) {
    typedef int8_t signed_bytes __attribute__((vector_size(WIDTH)));
    return (bytes)((signed_bytes)(v + all((uint8_t)(INT8_MAX - high))) >
                   (signed_bytes)all((uint8_t)(INT8_MAX - 1 - (high - low))));
}

TARGET static inline uint64_t equal(bytes v, uint8_t c) {
    return top_bits(is(v, c));
}

TARGET static inline uint64_t between(bytes v, uint8_t low, uint8_t high) {
    return top_bits(is_between(v, low, high));
}

TARGET static inline uint64_t any_of(bytes v, uint8_t bits) {
    return top_bits((bytes)((v & all(bits)) == 0)) ^ ((UINT64_C(1) << WIDTH) - 1);
}

TARGET static inline bytes high_halves(bytes v) {
    return (bytes)((lanes)v >> 4) & all(15);
}

TARGET static inline bytes load(const uint8_t *from, uint32_t available) {
    bytes v = {0};
    if (available >= WIDTH)
        memcpy(&v, from, WIDTH);
    else
        memcpy(&v, from, available);
    return v;
}

TARGET static inline void store_kept(uint8_t *out, bytes v, uint64_t mask) {
    eights positions = {0};
    for (unsigned i = 0; i < WIDTH / 8; i++)
        positions[i] = ig_kept_positions[mask >> (8 * i) & 0xff] + i % 2 * 0x0808080808080808U;
    eights packed = (eights)shuffle_16(v, (bytes)positions);
    for (unsigned i = 0; i < WIDTH / 8; i++) {
        uint64_t eight = packed[i];
        memcpy(out + __builtin_popcountll(mask & ((UINT64_C(1) << 8 * i) - 1)), &eight,
               sizeof eight);
    }
}

TARGET static inline void store_places(uint16_t *out, uint32_t first, uint64_t mask) {
    typedef uint16_t places __attribute__((vector_size(16)));
#pragma GCC unroll 4
    for (unsigned i = 0; i < WIDTH / 8; i++) {
        unsigned kept = mask >> (8 * i) & 0xff;
        places eight = (places)widen_8(ig_kept_positions[kept]) + (uint16_t)(first + 8 * i);
        memcpy(out, &eight, sizeof eight);
        out += __builtin_popcount(kept);
    }
}

TARGET static inline eights count_bits(eights v) {
    for (size_t i = 0; i < WIDTH / 8; i++)
        v[i] = (uint64_t)__builtin_popcountll(v[i]);
    return v;
}

TARGET static inline uint64_t nonzero_eights(eights v) {
    uint64_t bits = 0;
    for (size_t i = 0; i < WIDTH / 8; i++)
        bits |= (uint64_t)(v[i] != 0) << i;
    return bits;
}

TARGET static inline void gather_eights(lanes halves[2], const uint8_t *letters,
                                        const uint16_t *places) {
    eights even = {0}, odd = {0};
    for (size_t i = 0; i < LANES / 2; i++) {
        uint64_t two[2];
        memcpy(&two[0], letters + places[2 * i], sizeof *two);
        memcpy(&two[1], letters + places[2 * i + 1], sizeof *two);
        even[i] = two[0];
        odd[i] = two[1];
    }
    halves[0] = (lanes)((even & UINT32_MAX) | odd << 32);
    halves[1] = (lanes)(even >> 32 | odd >> 32 << 32);
}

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
    return lookup(by_high, high_halves(v)) & lookup(by_low, v & all(15));
}

TARGET static inline bytes choose(bytes where, bytes yes, bytes no) {
    return (where & yes) | (~where & no);
}

TARGET static inline bytes fold(bytes v) {
    static const uint8_t digit_letters[16] = IG_DIGIT_LETTERS;
    static const uint8_t odd[16] = {['@' & 15] = '@' | 0x20, ['$' & 15] = '$', ['l' & 15] = 'l'};
    static const uint8_t odd_letters[16] = {['@' & 15] = 'a', ['$' & 15] = 's', ['l' & 15] = 'i'};
    bytes low = v & all(15);
    bytes lower = v | all(0x20);
    bytes folded = choose(is(high_halves(v), 3), lookup(digit_letters, low), lower);
    return choose((bytes)(lookup(odd, low) == lower), lookup(odd_letters, low), folded);
}

TARGET static inline description describe(bytes v, bytes next) {
    bytes classes = classify(v);
    uint64_t followed = any_of(classes, ALNUM | FOLLOWER | ANGLE) >> 1 | UINT64_C(1) << (WIDTH - 1);
    bytes always = is(v, '\\') | (is(v, '/') & is(next, '*'));
    bytes is_dropped = is(classes & all(ALNUM | AT_SIGN | DOLLAR), 0);
    bytes alone = is(classes & all(ALNUM), 0) & all(IG_WORD_START);
    return (description){.folded = (fold(v) | alone) & ~is_dropped,
                         .humps = is_between(v, 'A', 'Z') & is_between(next, 'a', 'z'),
                         .special =
                             (any_of(classes, OPENER | ANGLE) & followed) | top_bits(always)};
}

TARGET static inline uint64_t foreign_leads(bytes v, bytes next) {
    bytes is_plain = is(v, 0xe2) & (is_between(next, 0x86, 0x90) | is_between(next, 0x94, 0x9c));
    return top_bits(is_between(v, 0xc2, 0xff) & ~is_plain);
}
