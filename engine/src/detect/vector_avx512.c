#include "detect/vector.h"

#if defined(__x86_64__)
#include <immintrin.h>
#include <string.h>

#define WIDTH 64
#define TARGET __attribute__((target("avx512bw,avx512vbmi2,bmi,bmi2,lzcnt,popcnt")))
typedef uint8_t bytes __attribute__((vector_size(WIDTH)));

TARGET static inline bytes load(const uint8_t *from, uint32_t available) {
    if (available >= WIDTH)
        return (bytes)_mm512_loadu_si512(from);
    return (bytes)_mm512_maskz_loadu_epi8(_bzhi_u64(UINT64_MAX, available), from);
}

TARGET static inline uint64_t top_bits(bytes v) {
    return _mm512_movepi8_mask((__m512i)v);
}

TARGET static inline uint64_t equal(bytes v, uint8_t c) {
    return _mm512_cmpeq_epi8_mask((__m512i)v, _mm512_set1_epi8((char)c));
}

TARGET static inline uint64_t between(bytes v, uint8_t low, uint8_t high) {
    return _mm512_cmple_epu8_mask((__m512i)(v - low), _mm512_set1_epi8((char)(high - low)));
}

TARGET static inline uint64_t any_of(bytes v, uint8_t bits) {
    return _mm512_test_epi8_mask((__m512i)v, _mm512_set1_epi8((char)bits));
}

TARGET static inline bytes spread(uint64_t mask) {
    return (bytes)_mm512_movm_epi8(mask);
}

TARGET static inline bytes lookup(const uint8_t table[16], bytes index) {
    __m512i lanes = _mm512_broadcast_i32x4(_mm_loadu_si128((const __m128i *)table));
    return (bytes)_mm512_shuffle_epi8(lanes, (__m512i)index);
}

TARGET static inline void store_kept(uint8_t *out, bytes v, uint64_t mask) {
    _mm512_storeu_si512(out, _mm512_maskz_compress_epi8(mask, (__m512i)v));
}

#include "detect/vector_passes.inc"

const ig_vector ig_vector_avx512 = {"AVX-512", squeeze, mix, find_run};
#endif
