/* Files name a word by its spelling, which its letters do not keep. */
#ifndef FIT_SPELLING_H
#define FIT_SPELLING_H

#include "term_text.h"

/* The word in lower case, or NULL if that would not read back as it. The caller frees it. */
char *plain_spelling(ig_letters *letters, ig_span word);

#endif
