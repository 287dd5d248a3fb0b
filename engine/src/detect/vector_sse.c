#include "detect/vector.h"

#if defined(__x86_64__)
#include <immintrin.h>
#include <string.h>

#define WIDTH 16
/* No more than Hyperscan itself needs. */
#define TARGET __attribute__((target("ssse3")))
#include "detect/vector_types.inc"

TARGET static inline uint64_t top_bits(bytes v) {
    return (uint32_t)_mm_movemask_epi8((__m128i)v);
}

TARGET static inline bytes spread(uint64_t mask) {
    __m128i owners = _mm_set_epi64x(0x0101010101010101, 0);
    bytes copies = (bytes)_mm_shuffle_epi8(_mm_cvtsi32_si128((int)mask), owners);
    bytes own_bit = (bytes)_mm_set1_epi64x((long long)0x8040201008040201);
    return (bytes)((copies & own_bit) == own_bit);
}

TARGET static inline bytes lookup(const uint8_t table[16], bytes index) {
    return (bytes)_mm_shuffle_epi8(_mm_loadu_si128((const __m128i *)table), (__m128i)index);
}

TARGET static inline bytes shuffle_16(bytes v, bytes positions) {
    return (bytes)_mm_shuffle_epi8((__m128i)v, (__m128i)positions);
}

TARGET static inline bytes shift_in(bytes before, bytes v) {
    return (bytes)_mm_alignr_epi8((__m128i)v, (__m128i)before, 15);
}

TARGET static inline bytes add_signed(bytes a, bytes b) {
    return (bytes)_mm_adds_epi8((__m128i)a, (__m128i)b);
}

TARGET static inline uint64_t odd_lanes(lanes v) {
    return (uint32_t)_mm_movemask_ps((__m128)(v << 31));
}

#include "detect/vector_x86.inc"

#include "detect/vector_narrow.inc"
#include "detect/vector_passes.inc"

const ig_vector ig_vector_sse = {"SSSE3", squeeze, sift, find_windows};
#endif
