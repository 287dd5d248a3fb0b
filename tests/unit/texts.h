/* Seeded texts for property tests. Set INJGUARD_TEST_SEED to try others than the usual ones. */
#ifndef TESTS_TEXTS_H
#define TESTS_TEXTS_H

#include "base/buffer.h"

size_t random_below(size_t limit);
#define RANDOM_ITEM(array) ((array)[random_below(sizeof(array) / sizeof((array)[0]))])

/* Appends exactly `size` bytes of prose, code and data in which no rule finds anything. */
void add_harmless(ig_buffer *out, size_t size);
/* Appends exactly `size` bytes, rich in all that the normaliser and the decoders treat apart. */
void add_awkward(ig_buffer *out, size_t size);
void add_repeated(ig_buffer *out, const char *piece, size_t count);
void add_character(ig_buffer *out, uint32_t character);

#endif
