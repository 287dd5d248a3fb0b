/* The vector passes, written once. The including file defines WIDTH, TARGET and:
 *   load(p, n)            up to WIDTH bytes, padded with zeros, reading no more than n
 *   all(c)                in every byte
 *   top_bits(v)           a bit for each byte from 0x80 up
 *   equal(v, c), between(v, low, high), any_of(v, bits)    a bit for each byte that passes
 *   spread(mask)          all ones in each byte whose bit is set
 *   store_kept(out, v, mask)
 *   store_places(out, first, mask)    `first` plus the number of each set bit
 *   add_signed(a, b)      saturating
 *   shift_in(before, v)   the last byte of `before`, then all but the last of `v`
 *   odd_lanes(v), nonzero_eights(v)    a bit for each part that is so
 *   count_bits(eights)
 *   pick_pairs(key, places), has_any(holes)    on 16 bytes, whatever the WIDTH
 *   gather_eights(halves, bytes, places)    from LANES places in rising order
 *   describe(v, next)     given also the bytes one further on
 *   foreign_leads(v, next)    where characters start, but for ASCII and ig_is_plain_symbol */

#include "base/base.h"

static inline uint64_t low_bits(uint32_t count) {
    return UINT64_MAX >> (64 - count);
}

/* Replaces each lane with its entry. Plain loads and stores beat the gather instructions, given a
 * loop of their own; `volatile` keeps the compiler from making vectors of them. */
TARGET static inline void look_up(const uint32_t *table, lanes *groups, size_t count) {
    volatile uint32_t *each = (uint32_t *)groups;
    for (size_t group = 0; group < count; group++, each += LANES) {
#pragma GCC unroll 16
        for (size_t i = 0; i < LANES; i++)
            each[i] = table[each[i]];
    }
}

#include "detect/vector_heat.inc"
#include "detect/vector_runs.inc"
#include "detect/vector_sift.inc"
#include "detect/vector_squeeze.inc"
