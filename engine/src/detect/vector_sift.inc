/* From letters to Hyperscan's keys. */

enum { BATCH = 256 };

/* Appends `first` plus the number of each set bit, and says how long the list then is. */
TARGET static inline uint32_t add_places(uint16_t *list, uint32_t count, uint32_t first,
                                         uint64_t bits) {
    store_places(list + count, first, bits);
    return count + (uint32_t)__builtin_popcountll(bits);
}

/* Says how many. */
TARGET static inline uint32_t list_starts(uint16_t *starts, const uint8_t *letters,
                                          uint32_t count) {
    uint32_t found = 0;
    for (uint32_t at = 0; at < count; at += WIDTH) {
        uint64_t bits = top_bits(load(letters + at, WIDTH));
        bits &= low_bits(IG_MIN(count - at, (uint32_t)WIDTH));
        found = add_places(starts, found, at, bits);
    }
    for (size_t i = 0; i < LANES; i++)
        starts[found + i] = (uint16_t)count;
    return found;
}

/* A bit for each of WIDTH words that the sieve lets through, at a cold place and at a warm one. */
typedef struct passing {
    uint64_t cold, warm;
} passing;

/* As `look_up`, for three tables at once. Each of `places` has a word of both filters, and becomes
 * their union. */
TARGET static inline void read_tables(lanes *places, const lanes *slots, uint8_t *points,
                                      const ig_sifter *sifter, size_t groups) {
    const ig_sieve *sieve = sifter->sieve;
    const int8_t *table = sifter->points;
    volatile uint32_t *each = (uint32_t *)places;
    const volatile uint32_t *each_slot = (const uint32_t *)slots;
    for (size_t first = 0; first < groups * LANES; first += LANES) {
#pragma GCC unroll 16
        for (size_t i = 0; i < LANES; i++) {
            /* Both loads come first. After the store, Zen 5 takes the second for a load of what
             * was stored, and the loop runs three times slower. */
            uint32_t both = each[first + i], slot = each_slot[first + i];
            each[first + i] = sieve->whole[both >> 16] | sieve->partial[both & UINT16_MAX];
            points[first + i] = (uint8_t)table[slot];
        }
    }
}

/* Takes at most BATCH words. */
TARGET static inline void sift_batch(passing *passed, uint8_t *points, const ig_sifter *sifter,
                                     const uint8_t *letters, const uint16_t *starts, size_t count) {
    lanes second[BATCH / LANES], filters[BATCH / LANES], slots[BATCH / LANES];
    const size_t groups = (count + LANES - 1) / LANES;
    for (size_t i = 0; i < groups; i++) {
        lanes halves[2];
        gather_eights(halves, letters, starts + i * LANES);
        lanes first = IG_SCRAMBLE(halves[0], 0);
        second[i] = IG_SCRAMBLE(halves[1], first);
        filters[i] = IG_SIEVE_WORD(second[i]) << 16 | IG_SIEVE_WORD(first);
        slots[i] = heat_slots(halves);
    }
    read_tables(filters, slots, points, sifter, groups);
    passing bits = {0};
    for (size_t i = 0; i < groups; i++) {
        lanes found = filters[i] >> IG_FIFTH_BIT(second[i]) & filters[i] >> IG_SIXTH_BIT(second[i]);
        size_t place = i * LANES % WIDTH;
        bits.cold = (place ? bits.cold : 0) | odd_lanes(found) << place;
        bits.warm = (place ? bits.warm : 0) | odd_lanes(found >> IG_SIEVE_WARM) << place;
        passed[i * LANES / WIDTH] = bits;
    }
}

TARGET static inline ig_holes fitting_holes(const ig_mesh *mesh, ig_key key, unsigned grade) {
    ig_holes picked = pick_pairs(key, mesh->shapes & IG_HOLE_SHAPE(15, 15, 0));
    const uint16_t hottest = (uint16_t)IG_HOLE_SHAPE(UINT8_MAX, 15, grade);
    return (ig_holes)((picked == mesh->checks) & (mesh->shapes <= hottest));
}

/* Keeps those of `count` words that pass the fine sieve, with their keys, and says how many. */
TARGET static inline uint32_t sift_finely(ig_sifted *out, const ig_sifter *sifter,
                                          const uint8_t *letters, uint32_t count) {
    const ig_mesh *meshes = sifter->meshes;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint16_t word = out->words[i];
        ig_key key = ig_key_at(letters + out->starts[word]);
        unsigned grade = ig_heat_grade(out->heats[word]);
        out->keys[kept] = key;
        out->words[kept] = word;
        kept += has_any(fitting_holes(&meshes[ig_whole_mesh(key)], key, grade) |
                        fitting_holes(&meshes[ig_partial_mesh(key)], key, grade));
    }
    return kept;
}

TARGET static void sift(ig_sifted *out, const ig_sifter *sifter, const uint8_t *letters,
                        uint32_t count) {
    const uint32_t words = list_starts(out->starts, letters, count);
    passing passed[IG_MAX_SIFTED / WIDTH];
    uint8_t padded[WIDTH + IG_MAX_SIFTED + 2 * WIDTH] __attribute__((aligned(WIDTH)));
    uint8_t *points = padded + WIDTH;
    memset(padded, 0, WIDTH);
    for (uint32_t first = 0; first < words; first += BATCH)
        sift_batch(passed + first / WIDTH, points + first, sifter, letters, out->starts + first,
                   IG_MIN(words - first, (uint32_t)BATCH));
    memset(points + words, 0, (size_t)2 * WIDTH);
    const bytes least_heats = all(sifter->is_all_hot ? UINT8_MAX : 0);
    uint32_t kept = 0, short_count = 0;
    for (uint32_t at = 0; at < words; at += WIDTH) {
        bytes heats = heats_of(points + at) | least_heats;
        memcpy(out->heats + at, &heats, WIDTH);
        uint64_t listed = low_bits(IG_MIN(words - at, (uint32_t)WIDTH));
        uint64_t warm = top_bits((bytes)(heats >= IG_WARM_HEAT));
        passing bits = passed[at / WIDTH];
        kept = add_places(out->words, kept, at, (bits.cold | (bits.warm & warm)) & listed);
        uint64_t marked = any_of(load(points + at, WIDTH), IG_MAY_START_SHORT_WORD);
        short_count = add_places(out->short_words, short_count, at,
                                 marked & top_bits((bytes)(heats >= sifter->short_heat)));
    }
    out->count = sift_finely(out, sifter, letters, kept);
    out->short_count = short_count;
}
