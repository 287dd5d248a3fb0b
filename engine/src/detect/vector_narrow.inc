/* The primitives for instruction sets with no mask registers and no compress. The including file
 * defines top_bits(v) and shuffle_8(eight_bytes, positions) first. */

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
