/* From words to the heat of their places. */

/* The bits of the bytes before the first that has one in `starts`. */
TARGET static inline lanes before_first(lanes starts) {
    return ((starts & -starts) >> 7) - 1;
}

/* Given the first eight letters from each word's start. */
TARGET static inline lanes heat_slots(const lanes halves[2]) {
    const uint32_t tops = 0x80808080U;
    lanes early = halves[0] & tops << 8;
    lanes low = halves[0] & ~tops & before_first(early);
    lanes high = halves[1] & before_first(halves[1] & tops) & (lanes)(early == 0);
    lanes is_spaced = (lanes)((early | (halves[1] & 0x80)) == tops);
    return IG_HEAT_SLOT(low, high) | (is_spaced & IG_SPACED_SLOT);
}

/* The best sum of a run that starts at `first`, taken from its far end. Sums are kept 128 too low,
 * so that saturation drops a tail that would only take away. */
TARGET static inline bytes best_run(const uint8_t *first, ptrdiff_t step) {
    bytes sum = (bytes){0} + 0x80;
#pragma GCC unroll 16
    for (ptrdiff_t i = IG_HEAT_WORDS - 1; i >= 0; i--)
        sum = add_signed(sum, load(first + i * step, WIDTH));
    return sum ^ 0x80;
}

/* For WIDTH words, whose points have zeros on both sides of the text. */
TARGET static inline bytes heats_of(const uint8_t *points) {
    bytes before = best_run(points - 1, -1);
    bytes sum = before + best_run(points, 1);
    return sum | (bytes)(sum < before);
}
