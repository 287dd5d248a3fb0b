/* What the SSE and AVX2 passes share. */

TARGET static inline __m128i widen_8(uint64_t eight_bytes) {
    return _mm_unpacklo_epi8(_mm_cvtsi64_si128((long long)eight_bytes), _mm_setzero_si128());
}
