#include "json/token.h"

#include "base/base.h"
#include "base/utf8.h"
#include "detect/alphabet.h"

#if defined(__SSE2__)
#include <emmintrin.h>
#else
#include <arm_neon.h>
#endif

const char ig_json_short_escapes[256] = {['"'] = '"',  ['\\'] = '\\', ['/'] = '/',  ['b'] = '\b',
                                         ['f'] = '\f', ['n'] = '\n',  ['r'] = '\r', ['t'] = '\t'};

enum { VECTOR = 16 };

/* A bit for each quote or backslash in `size` bytes, which is a multiple of VECTOR. */
static inline uint64_t specials(const char *block, int size) {
    uint64_t found = 0;
    for (int at = 0; at < size; at += VECTOR) {
#if defined(__SSE2__)
        __m128i bytes = _mm_loadu_si128((const __m128i *)(block + at));
        __m128i special = _mm_or_si128(_mm_cmpeq_epi8(bytes, _mm_set1_epi8('"')),
                                       _mm_cmpeq_epi8(bytes, _mm_set1_epi8('\\')));
        found |= (uint64_t)_mm_movemask_epi8(special) << at;
#else
        uint8x16_t bytes = vld1q_u8((const uint8_t *)block + at);
        uint8x16_t special =
            vorrq_u8(vceqq_u8(bytes, vdupq_n_u8('"')), vceqq_u8(bytes, vdupq_n_u8('\\')));
        uint8x16_t bits = vandq_u8(special, vreinterpretq_u8_u64(vdupq_n_u64(0x8040201008040201)));
        found |= (vaddv_u8(vget_low_u8(bits)) | (uint64_t)vaddv_u8(vget_high_u8(bits)) << 8) << at;
#endif
    }
    return found;
}

const char *ig_json_find_special(const char *at, const char *end) {
    for (; end - at >= VECTOR; at += VECTOR) {
        uint64_t found = specials(at, VECTOR);
        if (found)
            return at + __builtin_ctzll(found);
    }
    while (at < end && *at != '"' && *at != '\\')
        at++;
    return at;
}

/* The value of a \uXXXX escape, or -1. */
static inline int32_t read_unit(const char *at, const char *end) {
    if (end - at < 6 || at[0] != '\\' || at[1] != 'u')
        return -1;
    int32_t unit = 0;
    for (int i = 2; i < 6; i++) {
        uint32_t digit = ig_digit_value((uint8_t)at[i]);
        if (digit >= 16)
            return -1;
        unit = unit << 4 | (int32_t)digit;
    }
    return unit;
}

/* The code point of the escape, or pair of escapes, at `*at`, which it advances; or -1. */
static inline int32_t read_code_point(const char **at, const char *end) {
    int32_t code = read_unit(*at, end);
    if (code < 0)
        return -1;
    *at += 6;
    if (code < 0xD800 || code > 0xDFFF)
        return code;
    int32_t low = read_unit(*at, end);
    if (code >= 0xDC00 || low < 0xDC00 || low > 0xDFFF)
        return 0xFFFD;
    *at += 6;
    return 0x10000 + ((code - 0xD800) << 10) + (low - 0xDC00);
}

/* Decodes the escape at `*at`, unless the string ends there or the escape is bad. */
static inline __attribute__((always_inline)) bool put_escape(const char **at, const char *end,
                                                             char **to) {
    if (end - *at < 2 || **at == '"')
        return false;
    char meant = ig_json_short_escapes[(uint8_t)(*at)[1]];
    if (meant) {
        *(*to)++ = meant;
        *at += 2;
        return true;
    }
    int32_t code = read_code_point(at, end);
    if (code >= 0)
        *to = ig_write_utf8(*to, (uint32_t)code);
    return code >= 0;
}

static inline void put_plain(const char **at, const char *stop, char **to, size_t copied) {
    memcpy(*to, *at, copied);
    *to += stop - *at;
    *at = stop;
}

const char *ig_json_unescape_portably(const char *at, const char *end, char **out) {
    char *to = *out;
    /* Source code has several escapes to a block, so one search serves them all. */
    while (end - at >= 2 * IG_JSON_BLOCK) {
        const char *block = at;
        for (uint64_t rest = specials(block, IG_JSON_BLOCK); rest; rest &= rest - 1) {
            const char *special = block + __builtin_ctzll(rest);
            if (special < at)
                continue;
            put_plain(&at, special, &to, IG_JSON_BLOCK);
            if (!put_escape(&at, end, &to)) {
                *out = to;
                return at;
            }
        }
        if (at < block + IG_JSON_BLOCK)
            put_plain(&at, block + IG_JSON_BLOCK, &to, IG_JSON_BLOCK);
    }
    do {
        const char *special = ig_json_find_special(at, end);
        put_plain(&at, special, &to, (size_t)(special - at));
    } while (put_escape(&at, end, &to));
    *out = to;
    return at;
}

const char *ig_json_unescape(const char *at, const char *end, char **out) {
#if defined(__x86_64__)
    if (__builtin_cpu_supports("avx512vbmi2") && __builtin_cpu_supports("avx512bw")) {
        char *to = *out;
        for (at = ig_json_unescape_avx512(at, end, &to); put_escape(&at, end, &to);)
            if (at == end || *at != '\\' || (end - at > 1 && at[1] != 'u'))
                at = ig_json_unescape_avx512(at, end, &to);
        *out = to;
        return at;
    }
#endif
    return ig_json_unescape_portably(at, end, out);
}

void ig_json_add_raw_string(ig_buffer *out, ig_text text) {
    char *to = ig_buffer_reserve(out, 2 * text.size + IG_JSON_BLOCK + 2);
    if (!to)
        return;
    const char *at = text.data;
    const char *end = at + text.size;
    *to++ = '"';
    while (end - at >= 2 * IG_JSON_BLOCK) {
        const char *block = at;
        for (uint64_t rest = specials(block, IG_JSON_BLOCK); rest; rest &= rest - 1) {
            put_plain(&at, block + __builtin_ctzll(rest), &to, IG_JSON_BLOCK);
            *to++ = '\\';
        }
        put_plain(&at, block + IG_JSON_BLOCK, &to, IG_JSON_BLOCK);
    }
    for (; at < end; at++) {
        *to = '\\';
        to += *at == '"' || *at == '\\';
        *to++ = *at;
    }
    out->size = (size_t)(to - out->data);
    ig_buffer_add(out, "\"", 1);
}

/* NULL unless there is at least one digit. */
static const char *skip_digits(const char *at, const char *end) {
    const char *start = at;
    while (at < end && ig_is_digit((uint8_t)*at))
        at++;
    return at > start ? at : NULL;
}

/* Stricter than cJSON, which takes `01` and `1.`: an id is echoed, and must still be JSON. */
static const char *skip_number(const char *at, const char *end) {
    at += *at == '-';
    at = at < end && *at == '0' ? at + 1 : skip_digits(at, end);
    if (at && at < end && *at == '.')
        at = skip_digits(at + 1, end);
    if (at && at < end && (*at == 'e' || *at == 'E')) {
        at++;
        at = skip_digits(at + (at < end && (*at == '+' || *at == '-')), end);
    }
    return at;
}

const char *ig_json_read_scalar(const char *at, const char *end, ig_json_type *type) {
    static const struct {
        ig_text word;
        ig_json_type type;
    } WORDS[] = {{{"null", 4}, IG_JSON_NULL},       {{"true", 4}, IG_JSON_TRUE},
                 {{"false", 5}, IG_JSON_FALSE},     {{"NaN", 3}, IG_JSON_NUMBER},
                 {{"Infinity", 8}, IG_JSON_NUMBER}, {{"-Infinity", 9}, IG_JSON_NUMBER}};
    *type = IG_JSON_NUMBER;
    const char *after = skip_number(at, end);
    for (size_t i = 0; !after && i < IG_COUNT(WORDS); i++) {
        ig_text word = WORDS[i].word;
        if ((size_t)(end - at) >= word.size && memcmp(at, word.data, word.size) == 0) {
            *type = WORDS[i].type;
            after = at + word.size;
        }
    }
    return after;
}
