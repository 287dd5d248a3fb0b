#include "detect/vector.h"

#if defined(__x86_64__)
#include <immintrin.h>
#include <string.h>

#define WIDTH 32
#define TARGET __attribute__((target("avx2,bmi,bmi2,popcnt")))
#include "detect/vector_types.inc"

TARGET static inline uint64_t top_bits(bytes v) {
    return (uint32_t)_mm256_movemask_epi8((__m256i)v);
}

TARGET static inline bytes spread(uint64_t mask) {
    const long long each = 0x0101010101010101;
    __m256i owners = _mm256_set_epi64x(3 * each, 2 * each, each, 0);
    bytes copies = (bytes)_mm256_shuffle_epi8(_mm256_set1_epi32((int)mask), owners);
    bytes own_bit = (bytes)_mm256_set1_epi64x((long long)0x8040201008040201);
    return (bytes)((copies & own_bit) == own_bit);
}

TARGET static inline bytes lookup(const uint8_t table[16], bytes index) {
    __m256i copies = _mm256_broadcastsi128_si256(_mm_loadu_si128((const __m128i *)table));
    return (bytes)_mm256_shuffle_epi8(copies, (__m256i)index);
}

TARGET static inline bytes shuffle_16(bytes v, bytes positions) {
    return (bytes)_mm256_shuffle_epi8((__m256i)v, (__m256i)positions);
}

TARGET static inline bytes shift_in(bytes before, bytes v) {
    __m256i earlier_lanes = _mm256_permute2x128_si256((__m256i)before, (__m256i)v, 0x21);
    return (bytes)_mm256_alignr_epi8((__m256i)v, earlier_lanes, 15);
}

TARGET static inline bytes add_signed(bytes a, bytes b) {
    return (bytes)_mm256_adds_epi8((__m256i)a, (__m256i)b);
}

TARGET static inline uint64_t odd_lanes(lanes v) {
    return (uint32_t)_mm256_movemask_ps((__m256)(v << 31));
}

#include "detect/vector_x86.inc"

#include "detect/vector_narrow.inc"
#include "detect/vector_passes.inc"

const ig_vector ig_vector_avx2 = {"AVX2", squeeze, sift, find_windows};
#endif
