/* The normaliser: reduces a text to its letters, one segment at a time, in constant memory.
 *
 * Where a letter stood and what stood before it is worked out only when a rule comes close to
 * matching, by reading that part of the text again. */
#ifndef IG_LETTERS_H
#define IG_LETTERS_H

#include "detect/vector.h"

enum {
    IG_SEGMENT = 128 << 10,
    IG_MARGIN = 4 << 10,   /* Bytes in view after a segment, and that decoders look back. */
    IG_HISTORY = 32 << 10, /* Bytes in view before it. */
    IG_MAX_VIEW = IG_HISTORY + IG_SEGMENT + IG_MARGIN,
    IG_REACH = 512, /* How many letters a rule can see on each side of its trigger. */
    IG_MAX_LETTERS = 2 * IG_SEGMENT + 3 * IG_REACH,
    IG_NOTES = 4 * IG_REACH
};

/* A bit for each of ASCII's 32 punctuation characters. */
#define IG_PUNCT(c)                                                                                \
    (UINT32_C(1) << ((c) <= '/' ? (c) - '!' : (c) <= '@' ? (c)-43 : (c) <= '`' ? (c)-69 : (c)-95))

static inline bool ig_is_punct(uint32_t c) {
    return c > ' ' && c < 0x7f && !ig_is_alnum(c);
}

/* What is true of a letter, or of the separators just before it. */
typedef enum ig_mark {
    IG_MARK_SPACE = 1 << 0,
    IG_MARK_LINE = 1 << 1,
    IG_MARK_BLANK = 1 << 2, /* An empty line. */
    IG_MARK_QUOTE = 1 << 3,
    IG_MARK_EDGE = 1 << 4, /* A clause may start or end here. */
    IG_MARK_STOP = 1 << 5, /* A sentence ends. */
    IG_MARK_CODE = 1 << 6, /* Punctuation that prose does not have between words. */
    IG_MARK_UPPER = 1 << 7,
    IG_MARK_DIGIT = 1 << 8,
    IG_MARK_ELL = 1 << 9, /* An `l`, which folds to `i`. */
    IG_MARK_SYMBOL = 1 << 10,
    IG_MARK_CAPS = 1 << 11, /* A capital with another after it. */
    IG_MARK_HUMP = 1 << 12, /* A capital that starts a word inside another, as in `camelCase`. */
    IG_MARK_MORE = 1 << 13  /* The next letter comes from the same character. */
} ig_mark;

typedef struct ig_note {
    uint64_t offset : 48; /* In the whole text. */
    uint64_t size : 16;
    uint32_t punct;
    uint16_t marks;
    uint16_t via;
} ig_note;

/* As in `"ig" + "nore"`. */
static inline bool ig_is_concatenation(const ig_note *note) {
    return note->marks & IG_MARK_QUOTE && note->punct & IG_PUNCT('+');
}

#define IG_TEXT_BOUNDARY (IG_MARK_SPACE | IG_MARK_LINE | IG_MARK_BLANK)

/* Tells of text that the letters leave out: inside markup, or in invisible characters. */
typedef void ig_aside_fn(void *user, uint32_t at, const ig_symbol *symbol);

typedef struct ig_letters {
    const ig_vector *vector; /* NULL for no vector pass, which tests compare with. */
    ig_aside_fn *on_aside;
    void *user;

    ig_view view;
    ig_squeeze out;
    uint32_t start, stop;  /* Where in the view this segment's symbols lie. */
    uint32_t first_letter; /* Of this segment. */
    ig_note leading;       /* Separators left over from the segment before. */
    ig_note trailing;      /* The same for the next one. */
    const ig_block *recent_block;
    uint64_t first_number; /* Letters are numbered through all texts, so no note is ever stale. */
    struct {
        uint64_t number;
        ig_note note;
    } noted[IG_NOTES];
    uint32_t carried_count;
    ig_note carried[2 * IG_REACH]; /* For the first letters, whose text is gone. */
    uint8_t storage[IG_MAX_LETTERS + 2 * IG_VECTOR_SLACK];
    ig_block blocks[2 * IG_REACH + IG_SEGMENT + 1];
} ig_letters;

/* `letters` must be zeroed. */
void ig_letters_init(ig_letters *letters, const ig_vector *vector, ig_aside_fn *on_aside,
                     void *user);
void ig_letters_begin(ig_letters *letters);
/* Appends the letters from `at` to `end`, at most IG_SEGMENT bytes of the view. An empty word
 * follows them, whose note is that of a text's end. */
void ig_letters_add(ig_letters *letters, const ig_view *view, uint32_t at, uint32_t end);
/* Before the view loses its first `gone` bytes: drops all but the last 2 * IG_REACH letters, and
 * says how many. */
uint32_t ig_letters_carry(ig_letters *letters, uint32_t gone);

void ig_take_note(ig_letters *letters, uint32_t index);

static inline bool ig_is_noted(const ig_letters *letters, uint32_t index) {
    uint64_t number = letters->first_number + index;
    return letters->noted[number % IG_NOTES].number == number;
}

static inline const ig_note *ig_note_at(ig_letters *letters, uint32_t index) {
    if (!ig_is_noted(letters, index))
        ig_take_note(letters, index);
    return &letters->noted[(letters->first_number + index) % IG_NOTES].note;
}

#endif
