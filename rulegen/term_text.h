/* How a term is written in a weights file. docs/rules.md gives the forms. */
#ifndef RULEGEN_TERM_TEXT_H
#define RULEGEN_TERM_TEXT_H

#include "detect/terms.h"

#include <glib.h>

/* The token of a word or of a sign's spelling; 0 if it has no letters. */
ig_token token_of_text(const char *text);
/* NULL if the token is a word. */
const char *sign_text(ig_token token);

bool read_term(const char *text, ig_term *term);
/* From the spellings of its tokens. The caller frees it. */
char *write_term(ig_term_kind kind, const char *first, const char *second);

#endif
