/* Labelled texts, reduced to the terms of their sentences. */
#ifndef FIT_SAMPLE_H
#define FIT_SAMPLE_H

#include "events.h"
#include "term_text.h"

typedef struct known_term {
    ig_term term;
    unsigned texts[2]; /* The harmless examples that hold it, and the attacks. */
    unsigned last_text;
} known_term;

typedef struct sample_text {
    ig_span sentences;
    ig_side side;
    bool is_attack;
    bool is_background;
} sample_text;

typedef struct sample {
    GArray *terms;           /* known_term */
    GHashTable *numbers;     /* From a term's key to its place in `terms`, plus one. */
    GHashTable *spellings;   /* From a word's token, and its stem's, to the shortest such word. */
    GArray *uses;            /* Each sentence's places in `terms`, one sentence after another. */
    GArray *sentence_starts; /* In `uses`; then where the last ends. */
    GArray *texts;           /* sample_text */
    ig_letters *letters;
} sample;

sample *sample_new(void);
/* An event_fn. Terms come from examples alone, so the background is added after them. */
void sample_add(void *user, const labelled *event);
/* Counts the attacks, or the harmless texts outside the background. */
unsigned sample_examples(const sample *s, bool attacks);
/* The term as a weights file has it, or NULL if no example spells it plainly. The caller frees it.
 */
char *sample_spell(const sample *s, ig_term term);

#endif
