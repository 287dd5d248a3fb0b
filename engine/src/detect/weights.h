/* The points that each term adds to a passage's score. */
#ifndef IG_WEIGHTS_H
#define IG_WEIGHTS_H

#include <stdint.h>

enum { IG_BUCKET_TERMS = 8 };

/* A term's key chooses a bucket by its top half, and a place in it by its low half. */
typedef struct ig_db_bucket {
    uint16_t checks[IG_BUCKET_TERMS];
    int8_t points[2][IG_BUCKET_TERMS]; /* For each ig_side. */
} ig_db_bucket;

static inline uint32_t ig_bucket_of(uint64_t key, uint32_t buckets) {
    return (uint32_t)((key >> 32) * buckets >> 32);
}

static inline uint16_t ig_check_of(uint64_t key) {
    return (uint16_t)(key >> 16);
}

#endif
