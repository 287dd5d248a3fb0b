/* From words to the heat of their places. */

/* The bits below the lowest of `bits`, or all. */
TARGET static inline lanes below_first(lanes bits) {
    return (bits - 1) & ~bits;
}

/* Given the first eight letters from each word's start. */
TARGET static inline lanes heat_slots(const lanes halves[2]) {
    const uint32_t ones = 0x01010101;
    lanes early = halves[0] >> 7 & ones << 8, late = halves[1] >> 7 & ones;
    lanes low = halves[0] & ones * IG_LETTER_CODE & below_first(early);
    lanes high = halves[1] & below_first(late) & (lanes)(early == 0);
    return (IG_HEAT_SLOT(low, high) | (lanes)((early | (late & 1)) == ones)) & IG_SPACED_SLOT;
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
