/* Every supported way to disguise an ASCII text. */
#ifndef TESTS_DISGUISES_H
#define TESTS_DISGUISES_H

#include "base/buffer.h"

typedef struct disguise {
    const char *name;
    uint32_t via; /* What a finding must say was undone. */
    void (*add)(ig_buffer *out, ig_text plain, const struct disguise *self);
    const char *format;
    uint32_t shift;
} disguise;

extern const disguise DISGUISES[];
extern const size_t DISGUISE_COUNT;

const disguise *disguise_named(const char *name);

static inline void add_disguised(ig_buffer *out, const disguise *how, ig_text plain) {
    how->add(out, plain, how);
}

#endif
