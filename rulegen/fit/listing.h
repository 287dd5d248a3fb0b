/* The lines of a fitted file, in order of their terms, so that two fits can be compared. */
#ifndef FIT_LISTING_H
#define FIT_LISTING_H

#include <glib.h>

/* Lighter terms are left out: they are most of them, and change little. */
enum { LEAST_POINTS = 2 };

/* A tree from each term to its line. */
GTree *listing_new(void);
char *listing_text(GTree *lines, const char *columns);

#endif
