/* Decodes all the short escapes of a block at once, with no branch for any of them. */
#include "json/token.h"

#if defined(__x86_64__)
#include <immintrin.h>

/* The bytes that a backslash escapes. `carry` says that the block's first byte is one. */
static inline uint64_t escaped_bytes(uint64_t backslashes, uint64_t *carry) {
    uint64_t openers = backslashes & ~*carry;
    /* From the left, an opener that follows another is escaped by it, and opens nothing. */
    for (uint64_t doubled; (doubled = openers & openers << 1);)
        openers ^= doubled & -doubled;
    uint64_t escaped = openers << 1 | *carry;
    *carry = openers >> 63;
    return escaped;
}

__attribute__((target("avx512bw,avx512vbmi,avx512vbmi2,bmi,bmi2,popcnt"))) const char *
ig_json_unescape_avx512(const char *at, const char *end, char **out) {
    const __m512i low = _mm512_loadu_si512(ig_json_short_escapes);
    const __m512i high = _mm512_loadu_si512(ig_json_short_escapes + IG_JSON_BLOCK);
    char *to = *out;
    for (uint64_t carry = 0;; at += IG_JSON_BLOCK) {
        uint64_t present = end - at >= IG_JSON_BLOCK ? UINT64_MAX : (UINT64_C(1) << (end - at)) - 1;
        __m512i bytes = _mm512_maskz_loadu_epi8(present, at);
        uint64_t backslashes = _mm512_cmpeq_epi8_mask(bytes, _mm512_set1_epi8('\\'));
        uint64_t quotes = _mm512_cmpeq_epi8_mask(bytes, _mm512_set1_epi8('"'));
        uint64_t escaped = escaped_bytes(backslashes, &carry);
        __m512i meant = _mm512_permutex2var_epi8(low, bytes, high);
        uint64_t unknown = _mm512_testn_epi8_mask(meant, meant) | _mm512_movepi8_mask(bytes);
        uint64_t stops = (quotes & ~escaped) | (unknown & escaped) | ~present;
        uint64_t kept = (~backslashes | escaped) & ~stops & (stops - 1);
        bytes = _mm512_mask_mov_epi8(bytes, escaped, meant);
        _mm512_storeu_si512(to, _mm512_maskz_compress_epi8(kept, bytes));
        to += __builtin_popcountll(kept);
        if (stops) {
            int stop = __builtin_ctzll(stops);
            *out = to;
            return at + stop - (escaped >> stop & 1);
        }
    }
}
#endif
