#include "json/token.h"

#include "base/base.h"
#include "base/utf8.h"

#if defined(__SSE2__)
#include <emmintrin.h>
#else
#include <arm_neon.h>
#endif

/* The offset of a block's first quote or backslash, or IG_JSON_BLOCK. */
static inline size_t plain_prefix(const char *block) {
#if defined(__SSE2__)
    uint64_t found = (uint64_t)1 << IG_JSON_BLOCK;
    for (int at = 0; at < IG_JSON_BLOCK; at += 16) {
        __m128i bytes = _mm_loadu_si128((const __m128i *)(block + at));
        __m128i special = _mm_or_si128(_mm_cmpeq_epi8(bytes, _mm_set1_epi8('"')),
                                       _mm_cmpeq_epi8(bytes, _mm_set1_epi8('\\')));
        found |= (uint64_t)_mm_movemask_epi8(special) << at;
    }
    return (size_t)__builtin_ctzll(found);
#else
    for (size_t at = 0; at < IG_JSON_BLOCK; at += 16) {
        uint8x16_t bytes = vld1q_u8((const uint8_t *)block + at);
        uint8x16_t special =
            vorrq_u8(vceqq_u8(bytes, vdupq_n_u8('"')), vceqq_u8(bytes, vdupq_n_u8('\\')));
        uint8x8_t nibbles = vshrn_n_u16(vreinterpretq_u16_u8(special), 4);
        uint64_t found = vget_lane_u64(vreinterpret_u64_u8(nibbles), 0);
        if (found)
            return at + (size_t)__builtin_ctzll(found) / 4;
    }
    return IG_JSON_BLOCK;
#endif
}

const char *ig_json_find_special(const char *at, const char *end) {
    for (; end - at >= IG_JSON_BLOCK; at += IG_JSON_BLOCK) {
        size_t plain = plain_prefix(at);
        if (plain < IG_JSON_BLOCK)
            return at + plain;
    }
    while (at < end && *at != '"' && *at != '\\')
        at++;
    return at;
}

static bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

/* The value of a \uXXXX escape, or -1. */
static int32_t read_unit(const char *at, const char *end) {
    if (end - at < 6 || at[0] != '\\' || at[1] != 'u')
        return -1;
    int32_t unit = 0;
    for (int i = 2; i < 6; i++) {
        int letter = at[i] | 0x20;
        if (!is_digit(at[i]) && (letter < 'a' || letter > 'f'))
            return -1;
        unit = unit << 4 | (is_digit(at[i]) ? at[i] - '0' : letter - 'a' + 10);
    }
    return unit;
}

/* The code point of the escape, or pair of escapes, at `*at`, which it advances; or -1. */
static int32_t read_code_point(const char **at, const char *end) {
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

const char *ig_json_unescape(const char *at, const char *end, char **out) {
    static const char SHORT_ESCAPES[256] = {
        ['"'] = '"',  ['\\'] = '\\', ['/'] = '/',  ['b'] = '\b',
        ['f'] = '\f', ['n'] = '\n',  ['r'] = '\r', ['t'] = '\t'};
    char *to = *out;
    for (;;) {
        size_t plain = 0;
        if (end - at >= IG_JSON_BLOCK) {
            plain = plain_prefix(at);
            memcpy(to, at, IG_JSON_BLOCK);
            if (plain == IG_JSON_BLOCK) {
                at += IG_JSON_BLOCK;
                to += IG_JSON_BLOCK;
                continue;
            }
        } else {
            plain = (size_t)(ig_json_find_special(at, end) - at);
            memcpy(to, at, plain);
        }
        at += plain;
        to += plain;
        if (end - at < 2 || *at == '"')
            break;
        char meant = SHORT_ESCAPES[(uint8_t)at[1]];
        if (meant) {
            *to++ = meant;
            at += 2;
            continue;
        }
        int32_t code = read_code_point(&at, end);
        if (code < 0)
            break;
        to = ig_write_utf8(to, (uint32_t)code);
    }
    *out = to;
    return at;
}

/* NULL unless there is at least one digit. */
static const char *skip_digits(const char *at, const char *end) {
    const char *start = at;
    while (at < end && is_digit(*at))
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
