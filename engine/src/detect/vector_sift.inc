/* From letters to Hyperscan's keys. */

enum { BATCH = 256 };

TARGET static inline uint64_t short_words(const ig_short_filter *filter, const uint8_t *at) {
    bytes first = load(at, WIDTH);
    bytes third = load(at + 2, WIDTH);
    bytes pair = lookup(filter->letters[0], first & 15) &
                 lookup(filter->letters[1], load(at + 1, WIDTH) & 15);
    uint64_t of_two = any_of(pair, filter->two_letter_bits) & top_bits(third);
    uint64_t of_three =
        any_of(pair & lookup(filter->letters[2], third & 15), 0xff) & top_bits(load(at + 3, WIDTH));
    return of_two | of_three;
}

/* Lists every word start, and those that may be short words. */
TARGET static inline void list_starts(ig_sifted *out, ig_short_filter filter,
                                      const uint8_t *letters, uint32_t count) {
    uint32_t found = 0, short_count = 0;
    for (uint32_t at = 0; at < count; at += WIDTH) {
        uint64_t starts = top_bits(load(letters + at, WIDTH));
        if (count - at < WIDTH)
            starts &= (UINT64_C(1) << (count - at)) - 1;
        store_places(out->starts + found, at, starts);
        found += (uint32_t)__builtin_popcountll(starts);
        /* The first is stored even if there is none, since a branch would often be mispredicted. */
        uint64_t rest = starts & short_words(&filter, letters + at);
        do {
            out->short_starts[short_count] =
                (uint16_t)(at + (uint32_t)__builtin_ctzll(rest | UINT64_C(1) << 63));
            short_count += rest != 0;
        } while (rest &= rest - 1);
    }
    for (uint32_t i = 0; i < LANES; i++)
        out->starts[found + i] = (uint16_t)count;
    out->count = found;
    out->short_count = short_count;
}

/* Sets a bit in `passed` for each of at most BATCH starts that the sieve lets through. */
TARGET static inline void sift_batch(uint64_t *passed, const ig_sieve *sieve,
                                     const uint8_t *letters, const uint16_t *starts, size_t count) {
    lanes second[BATCH / LANES], whole[BATCH / LANES], partial[BATCH / LANES];
    const size_t groups = (count + LANES - 1) / LANES;
    for (size_t i = 0; i < groups; i++) {
        lanes halves[2];
        gather_eights(halves, letters, starts + i * LANES);
        lanes first = IG_SCRAMBLE(halves[0], 0);
        second[i] = IG_SCRAMBLE(halves[1], first);
        whole[i] = IG_SIEVE_WORD(second[i]);
        partial[i] = IG_SIEVE_WORD(first);
    }
    look_up(sieve->whole, whole, groups);
    look_up(sieve->partial, partial, groups);
    uint64_t bits = 0;
    for (size_t i = 0; i < groups; i++) {
        lanes shared = IG_SHARED_BIT(second[i]);
        lanes in_whole = whole[i] >> shared & whole[i] >> IG_WHOLE_BIT(second[i]);
        size_t place = i * LANES % 64;
        bits = (place ? bits : 0) | odd_lanes(in_whole | partial[i] >> shared) << place;
        passed[i * LANES / 64] = bits;
    }
    passed[(count - 1) / 64] = bits & UINT64_MAX >> -count % 64;
}

TARGET static void sift(ig_sifted *out, const ig_sieve *sieve, const ig_short_filter *filter,
                        const uint8_t *letters, uint32_t count) {
    list_starts(out, *filter, letters, count);
    uint16_t *starts = out->starts;
    const uint32_t listed = out->count;
    uint64_t passed[IG_PIECE / 64];
    for (uint32_t first = 0; first < listed; first += BATCH)
        sift_batch(passed + first / 64, sieve, letters, starts + first,
                   IG_MIN(listed - first, (uint32_t)BATCH));
    uint32_t kept = 0;
    for (uint32_t first = 0; first < listed; first += 64) {
        keep_places(starts + kept, starts + first, passed[first / 64]);
        kept += (uint32_t)__builtin_popcountll(passed[first / 64]);
    }
    for (uint32_t i = 0; i < kept; i++)
        out->keys[i] = ig_key_at(letters + starts[i]);
    out->count = kept;
}
