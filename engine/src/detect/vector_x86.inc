/* What the x86 passes share. */

TARGET static inline __m128i widen_8(uint64_t eight_bytes) {
    return _mm_unpacklo_epi8(_mm_cvtsi64_si128((long long)eight_bytes), _mm_setzero_si128());
}

TARGET static inline ig_holes pick_pairs(ig_key key, ig_holes places) {
    return (ig_holes)_mm_shuffle_epi8((__m128i)key, (__m128i)places);
}

TARGET static inline bool has_any(ig_holes v) {
    return _mm_movemask_epi8((__m128i)v);
}
