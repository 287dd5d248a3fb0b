/* Estimates how often letters occur in ordinary traffic, from common-words.txt. */
#ifndef RULEGEN_RARITY_H
#define RULEGEN_RARITY_H

#include <stdbool.h>
#include <stddef.h>

enum { MIN_LITERAL = 4, MAX_LITERAL = 10 }; /* In letters; mixed, two fewer bytes. */

/* Occurrences in a megabyte, for MIN_LITERAL to MAX_LITERAL letters. */
double rate_of(const char *letters, size_t size);
bool is_common_word(const char *letters);

#endif
