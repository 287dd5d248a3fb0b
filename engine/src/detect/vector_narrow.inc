/* The primitives for instruction sets with no mask registers and no compress. The including file
 * defines top_bits(v), shuffle_8(eight_bytes, positions) and widen_8(eight_bytes) first. */

TARGET static inline uint64_t equal(bytes v, uint8_t c) {
    return top_bits((bytes)(v == c));
}

TARGET static inline uint64_t between(bytes v, uint8_t low, uint8_t high) {
    return top_bits((bytes)(v - low <= (uint8_t)(high - low)));
}

TARGET static inline uint64_t any_of(bytes v, uint8_t bits) {
    return top_bits((bytes)((v & bits) != 0));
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
    uint64_t eights[WIDTH / 8];
    memcpy(eights, &v, WIDTH);
#pragma GCC unroll 4
    for (unsigned i = 0; i < WIDTH / 8; i++) {
        unsigned kept = mask >> (8 * i) & 0xff;
        uint64_t packed = shuffle_8(eights[i], ig_kept_positions[kept]);
        memcpy(out, &packed, sizeof packed);
        out += __builtin_popcount(kept);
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

TARGET static inline lanes gather(const uint32_t *table, lanes index) {
    lanes found;
    for (unsigned i = 0; i < LANES; i++)
        found[i] = table[index[i]];
    return found;
}

TARGET static inline void gather_eights(lanes halves[2], const uint8_t *letters,
                                        const uint16_t *places) {
    for (size_t half = 0; half < 2; half++) {
        uint32_t fours[LANES];
        for (unsigned i = 0; i < LANES; i++)
            memcpy(&fours[i], letters + places[i] + 4 * half, sizeof *fours);
        memcpy(&halves[half], fours, sizeof fours);
    }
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

TARGET static inline description describe(bytes v, bytes next) {
    bytes classes = classify(v);
    uint64_t followed = any_of(classify(next), ALNUM | FOLLOWER | ANGLE);
    bytes always = (bytes)((v == '\\') | ((v == '/') & (next == '*')));
    return (description){.folded = fold(v),
                         .kept = any_of(classes, ALNUM | AT_SIGN | DOLLAR),
                         .alnum = any_of(classes, ALNUM),
                         .humps = top_bits((bytes)((v - 'A' < 26) & (next - 'a' < 26))),
                         .special =
                             (any_of(classes, OPENER | ANGLE) & followed) | top_bits(always)};
}

TARGET static inline uint64_t foreign_leads(bytes v, bytes next) {
    if (!top_bits(v))
        return 0;
    bytes is_plain =
        (bytes)((v == 0xe2) & ((next - 0x86 <= 0x90 - 0x86) | (next - 0x94 <= 0x9c - 0x94)));
    return top_bits((bytes)(v >= 0xc2) & ~is_plain);
}
