#include "detect/vector.h"

#if defined(__aarch64__)
#include <arm_neon.h>
#include <string.h>

#define WIDTH 16
#define TARGET
#include "detect/vector_types.inc"

static inline uint8x16_t own_bit(void) {
    return vreinterpretq_u8_u64(vdupq_n_u64(0x8040201008040201));
}

static inline uint64_t top_bits(bytes v) {
    uint8x16_t weights = vandq_u8((uint8x16_t)(v > 0x7f), own_bit());
    return vaddv_u8(vget_low_u8(weights)) | (uint64_t)vaddv_u8(vget_high_u8(weights)) << 8;
}

static inline bytes spread(uint64_t mask) {
    uint8x16_t copies = vcombine_u8(vdup_n_u8((uint8_t)mask), vdup_n_u8((uint8_t)(mask >> 8)));
    return (bytes)vtstq_u8(copies, own_bit());
}

static inline bytes lookup(const uint8_t table[16], bytes index) {
    return (bytes)vqtbl1q_u8(vld1q_u8(table), (uint8x16_t)index);
}

static inline bytes shift_in(bytes before, bytes v) {
    return (bytes)vextq_u8((uint8x16_t)before, (uint8x16_t)v, 15);
}

static inline ig_holes pick_pairs(ig_key key, ig_holes places) {
    return (ig_holes)vqtbl1q_u8((uint8x16_t)key, (uint8x16_t)places);
}

static inline bool has_any(ig_holes v) {
    return vmaxvq_u16((uint16x8_t)v);
}

static inline bytes add_signed(bytes a, bytes b) {
    return (bytes)vqaddq_s8((int8x16_t)a, (int8x16_t)b);
}

static inline uint64_t odd_lanes(lanes v) {
    return vaddvq_u32((uint32x4_t)((v & 1) << (lanes){0, 1, 2, 3}));
}

static inline uint16x8_t widen_8(uint64_t eight_bytes) {
    return vmovl_u8(vcreate_u8(eight_bytes));
}

static inline bytes shuffle_16(bytes v, bytes positions) {
    return (bytes)vqtbl1q_u8((uint8x16_t)v, (uint8x16_t)positions);
}

#include "detect/vector_narrow.inc"
#include "detect/vector_passes.inc"

const ig_vector ig_vector_neon = {"NEON", squeeze, sift, find_windows};
#endif
