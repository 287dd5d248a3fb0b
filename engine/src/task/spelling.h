/* The ways to write a value that the index of free text does not see through by itself. */
#ifndef IG_TASK_SPELLING_H
#define IG_TASK_SPELLING_H

#include "base/buffer.h"

typedef enum ig_spelling {
    IG_SPELL_PLAIN,
    IG_SPELL_AT, /* As in `ann at example dot com`. */
    IG_SPELL_DOT,
    IG_SPELL_AT_AND_DOT,
    IG_SPELL_SPACED,
    IG_SPELL_BASE64, /* From here on, the value is concealed. */
    IG_SPELL_HEX,
    IG_SPELL_REVERSED,
    IG_SPELL_SHIFTED, /* By one letter, and each that follows by one more. */
    IG_SPELLING_COUNT = IG_SPELL_SHIFTED + 25
} ig_spelling;

/* Replaces what `out` holds. False if this way is of no use for this value. */
bool ig_spell(ig_buffer *out, ig_text value, ig_spelling how);

#endif
