#include "detect/vector.h"

#if defined(__x86_64__)
#include <immintrin.h>
#include <string.h>

#define WIDTH 64
#define TARGET                                                                                     \
    __attribute__((target("avx512bw,avx512bitalg,avx512vbmi,avx512vbmi2,bmi,bmi2,lzcnt,popcnt")))
#include "detect/vector_types.inc"

/* GCC would remake a constant from a register each time, which costs more than this load. */
TARGET static inline bytes all(uint8_t c) {
    uint32_t four;
    memcpy(&four, ig_repeated[c], sizeof four);
    return (bytes)_mm512_set1_epi32((int)four);
}

TARGET static inline bytes load(const uint8_t *from, uint32_t available) {
    if (available >= WIDTH)
        return (bytes)_mm512_loadu_si512(from);
    return (bytes)_mm512_maskz_loadu_epi8(_bzhi_u64(UINT64_MAX, available), from);
}

TARGET static inline uint64_t top_bits(bytes v) {
    return _mm512_movepi8_mask((__m512i)v);
}

TARGET static inline uint64_t equal(bytes v, uint8_t c) {
    return _mm512_cmpeq_epi8_mask((__m512i)v, (__m512i)all(c));
}

TARGET static inline uint64_t between(bytes v, uint8_t low, uint8_t high) {
    return _mm512_cmple_epu8_mask((__m512i)(v - all(low)), (__m512i)all(high - low));
}

TARGET static inline uint64_t any_of(bytes v, uint8_t bits) {
    return _mm512_test_epi8_mask((__m512i)v, (__m512i)all(bits));
}

TARGET static inline bytes spread(uint64_t mask) {
    return (bytes)_mm512_movm_epi8(mask);
}

TARGET static inline void store_kept(uint8_t *out, bytes v, uint64_t mask) {
    _mm512_storeu_si512(out, _mm512_maskz_compress_epi8(mask, (__m512i)v));
}

TARGET static inline bytes lookup_ascii(const uint8_t table[128], bytes v) {
    /* Other bytes are looked up as DEL, which is nothing. */
    __m512i index = _mm512_min_epu8((__m512i)v, (__m512i)all(0x7f));
    return (bytes)_mm512_permutex2var_epi8(_mm512_loadu_si512(table), index,
                                           _mm512_loadu_si512(table + WIDTH));
}

TARGET static inline description describe(bytes v, bytes next) {
    bytes folded = lookup_ascii(ig_ascii.letters, v);
    bytes pairs = lookup_ascii(ig_ascii.firsts, v) & lookup_ascii(ig_ascii.seconds, next);
    return (description){.folded = folded, .humps = pairs, .special = any_of(pairs, 0x7f)};
}

TARGET static inline bytes shift_in(bytes before, bytes v) {
    __m512i earlier_lanes = _mm512_alignr_epi64((__m512i)v, (__m512i)before, 6);
    return (bytes)_mm512_alignr_epi8((__m512i)v, earlier_lanes, 15);
}

TARGET static inline uint64_t foreign_leads(bytes v, bytes next) {
    __m512i seconds = _mm512_set1_epi64(0x1ff1ffc0); /* 0x86 to 0x90, and 0x94 to 0x9c. */
    __mmask64 plain = _mm512_mask_bitshuffle_epi64_mask(equal(v, 0xe2), seconds, (__m512i)next);
    return _kandn_mask64(plain, _mm512_cmpge_epu8_mask((__m512i)v, (__m512i)all(0xc2)));
}

TARGET static inline void store_places(uint16_t *out, uint32_t first, uint64_t mask) {
    const bytes numbers = {0,  1,  2,  3,  4,  5,  6,  7,  8,  9,  10, 11, 12, 13, 14, 15,
                           16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31,
                           32, 33, 34, 35, 36, 37, 38, 39, 40, 41, 42, 43, 44, 45, 46, 47,
                           48, 49, 50, 51, 52, 53, 54, 55, 56, 57, 58, 59, 60, 61, 62, 63};
    __m512i kept = _mm512_maskz_compress_epi8(mask, (__m512i)numbers);
    __m512i firsts = _mm512_set1_epi16((short)first);
    __m512i low = _mm512_cvtepu8_epi16(_mm512_castsi512_si256(kept));
    _mm512_storeu_si512(out, _mm512_add_epi16(low, firsts));
    if (__builtin_popcountll(mask) > WIDTH / 2) {
        __m512i high = _mm512_cvtepu8_epi16(_mm512_extracti64x4_epi64(kept, 1));
        _mm512_storeu_si512(out + WIDTH / 2, _mm512_add_epi16(high, firsts));
    }
}

TARGET static inline bytes add_signed(bytes a, bytes b) {
    return (bytes)_mm512_adds_epi8((__m512i)a, (__m512i)b);
}

TARGET static inline eights count_bits(eights v) {
    return (eights)_mm512_sad_epu8(_mm512_popcnt_epi8((__m512i)v), _mm512_setzero_si512());
}

TARGET static inline uint64_t nonzero_eights(eights v) {
    return _mm512_test_epi64_mask((__m512i)v, (__m512i)v);
}

TARGET static inline void gather_eights(lanes halves[2], const uint8_t *letters,
                                        const uint16_t *places) {
    __m256i from = _mm256_loadu_si256((const __m256i *)places);
    /* Unless the words are long, two vectors hold them all, and shuffling is far faster. */
    if (places[LANES - 1] - places[0] > 2 * WIDTH - 8) {
        halves[0] = (lanes)_mm512_i32gather_epi32(_mm512_cvtepu16_epi32(from), letters, 1);
        halves[1] = (lanes)_mm512_i32gather_epi32(_mm512_cvtepu16_epi32(from), letters + 4, 1);
        return;
    }
    __m512i first = _mm512_loadu_si512(letters + places[0]);
    __m512i second = _mm512_loadu_si512(letters + places[0] + WIDTH);
    const lanes low_bytes =
        (lanes){0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15} * 0x02020202;
    from = _mm256_sub_epi8(from, _mm256_broadcastb_epi8(_mm256_castsi256_si128(from)));
    lanes own = (lanes)_mm512_permutexvar_epi8((__m512i)low_bytes, _mm512_castsi256_si512(from));
    halves[0] = (lanes)_mm512_permutex2var_epi8(first, (__m512i)(own + 0x03020100), second);
    halves[1] = (lanes)_mm512_permutex2var_epi8(first, (__m512i)(own + 0x07060504), second);
}

TARGET static inline uint64_t odd_lanes(lanes v) {
    return _mm512_test_epi32_mask((__m512i)v, _mm512_set1_epi32(1));
}

#include "detect/vector_x86.inc"

#include "detect/vector_passes.inc"

const ig_vector ig_vector_avx512 = {"AVX-512", squeeze, sift, find_windows};
#endif
