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
