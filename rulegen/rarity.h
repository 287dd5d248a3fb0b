/* Estimates how often letters occur in ordinary traffic, from common-words.txt. */
#ifndef RULEGEN_RARITY_H
#define RULEGEN_RARITY_H

#include "detect/sieve.h"

#include <stddef.h>

enum { MIN_LITERAL = IG_MIN_LITERAL, MAX_LITERAL = IG_KEY_SIZE };

/* Occurrences in a megabyte, for MIN_LITERAL to MAX_LITERAL letters. */
double rate_of(const char *letters, size_t size);
/* The same for a whole word; 0 if it is not a common one. */
double rate_of_word(const char *letters);

#endif
