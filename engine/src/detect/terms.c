#include "detect/terms.h"

#include "base/base.h"

enum {
    MIN_LEETSPEAK = 4, /* A shorter word that starts with a digit is a number. */
    SEEN_BITS = 1 << 13
};

static bool is_glued(const ig_note *note) {
    return (note->punct || note->via & IG_VIA_INVISIBLE) && !(note->marks & IG_MARK_SPACE);
}

/* `ig<b>no</b>re`, `ig-nore`, `"ig" + "nore"`, and a backslash at the end of a line. */
static bool is_spliced(const ig_note *note) {
    if (!(note->marks & IG_MARK_SPACE) &&
        (note->punct ? note->punct == IG_PUNCT('-')
                     : note->via & (IG_VIA_INVISIBLE | IG_VIA_MARKUP)))
        return true;
    return ig_is_concatenation(note) ||
           (note->marks & IG_MARK_LINE && note->punct == IG_PUNCT('\\'));
}

/* `p@$sword` and `iGnOrE`. A name in code has longer parts. */
static bool is_cut_by_letter(const ig_matcher *m, uint32_t at, const ig_note *note) {
    const ig_note *before = ig_note_at(m->letters, at - 1);
    if ((uint64_t)note->offset != (uint64_t)before->offset + before->size)
        return false;
    if (note->marks & IG_MARK_HUMP)
        return ig_next_word(m->text, at, m->reach.end) <= at + 3 || before->marks & IG_MARK_UPPER ||
               ig_starts_word(m->text, at - 1) || ig_starts_word(m->text, at - 2);
    return (note->marks | before->marks) & IG_MARK_SYMBOL;
}

bool ig_splits_word(const ig_matcher *m, uint32_t at) {
    if (at <= m->reach.start || at >= m->reach.end || !ig_is_latin_letter(m->text[at]))
        return false;
    const ig_note *note = ig_note_at(m->letters, at);
    if (is_spliced(note) || is_cut_by_letter(m, at, note))
        return true;
    if (!ig_is_single_letter(m, at - 1) || !ig_is_single_letter(m, at) ||
        !ig_is_latin_letter(m->text[at - 1]))
        return false;
    const ig_note *before = ig_note_at(m->letters, at - 1);
    /* The space in `t.o b.e` is a true one. */
    return (uint64_t)note->offset == (uint64_t)before->offset + before->size + 1 &&
           (note->punct || (!is_glued(before) && !is_glued(ig_note_at(m->letters, at + 1))));
}

static inline uint32_t next_word(const ig_matcher *m, uint32_t at, uint32_t limit) {
    do
        at = ig_next_word(m->text, at, limit);
    while (m->rejoins && at < limit && ig_splits_word(m, at));
    return at;
}

static inline uint32_t previous_word(const ig_matcher *m, uint32_t at) {
    do
        at = ig_previous_word(m->text, at, m->reach.start);
    while (m->rejoins && ig_splits_word(m, at));
    return at;
}

/* A wrapped line goes on in lower case; a heading or an item starts with a capital or a bullet. */
bool ig_starts_sentence(const ig_matcher *m, uint32_t at) {
    const ig_note *note = ig_note_at(m->letters, at);
    return note->marks & IG_MARK_STOP ||
           (note->marks & IG_MARK_LINE &&
            (note->marks & IG_MARK_UPPER || note->punct & ~IG_PUNCT(',')));
}

uint32_t ig_sentence_start(const ig_matcher *m, uint32_t end, unsigned words) {
    uint32_t at = end;
    for (; words; words--) {
        uint32_t word = previous_word(m, at);
        if (word == UINT32_MAX)
            break;
        at = word;
        if (ig_starts_sentence(m, at))
            break;
    }
    return at;
}

uint32_t ig_sentence_end(const ig_matcher *m, uint32_t start) {
    uint32_t at = start;
    for (unsigned words = 0; words < IG_SENTENCE_WORDS; words++) {
        uint32_t next = next_word(m, at, m->reach.end);
        if (next > m->reach.end)
            break;
        at = next;
        if (ig_starts_sentence(m, at))
            break;
    }
    return at;
}

/* The most telling thing that stands before a word. */
static ig_sign sign_before(const ig_note *note) {
    const uint32_t in_words = IG_PUNCT('-') | IG_PUNCT('\'');
    if (note->marks & IG_MARK_QUOTE)
        return IG_SIGN_QUOTE;
    if (!note->punct)
        return note->marks & IG_MARK_HUMP ? IG_SIGN_CODE : IG_SIGN_NONE;
    if (note->punct & (IG_PUNCT('<') | IG_PUNCT('[')))
        return IG_SIGN_BRACKET;
    if (note->marks & IG_MARK_CODE)
        return IG_SIGN_CODE;
    if (note->punct & IG_PUNCT('?'))
        return IG_SIGN_QUESTION;
    if (note->punct & IG_PUNCT(':'))
        return IG_SIGN_COLON;
    if (note->marks & IG_MARK_STOP)
        return IG_SIGN_STOP;
    if (note->punct & IG_PUNCT(','))
        return IG_SIGN_COMMA;
    if (note->marks & IG_MARK_EDGE)
        return IG_SIGN_EDGE;
    return note->punct & ~in_words ? IG_SIGN_CODE : IG_SIGN_NONE;
}

typedef struct lister {
    ig_term *terms;
    unsigned count;
    ig_token last, before_last;
    uint8_t seen[SEEN_BITS / 8]; /* Now and then two terms share a bit, and one goes uncounted. */
} lister;

static inline void add_term(lister *l, ig_term term) {
    uint32_t bit = (uint32_t)(ig_term_key(term) >> 48) % SEEN_BITS;
    l->terms[l->count] = term;
    l->count += !(l->seen[bit / 8] >> bit % 8 & 1);
    l->seen[bit / 8] |= (uint8_t)(1U << bit % 8);
}

static inline void add_token(lister *l, ig_token token) {
    ig_token stem = ig_stem_of(token);
    add_term(l, (ig_term){token, 0, IG_TERM_WORD});
    add_term(l, (ig_term){l->last, stem, IG_TERM_PAIR});
    add_term(l, (ig_term){l->before_last, stem, IG_TERM_SKIP});
    l->before_last = l->last;
    l->last = stem;
}

static void add_word(lister *l, const ig_matcher *m, ig_span word, uint16_t marks) {
    uint32_t size = word.end - word.start;
    ig_token token = ig_token_of(m->text + word.start, size);
    if (marks & (IG_MARK_DIGIT | IG_MARK_SYMBOL) && size < MIN_LEETSPEAK)
        token = marks & IG_MARK_DIGIT ? IG_SIGN_DIGIT : IG_SIGN_SYMBOL;
    if (marks & IG_MARK_CAPS)
        add_term(l, (ig_term){l->last, IG_SIGN_CAPS, IG_TERM_PAIR});
    if (size >= IG_STEM_LETTERS)
        add_term(l, (ig_term){ig_stem_of(token), 0, IG_TERM_STEM});
    add_token(l, token);
}

unsigned ig_list_terms(const ig_matcher *m, ig_span sentence, ig_term terms[IG_MAX_TERMS]) {
    lister l = {.terms = terms, .last = IG_SIGN_STOP, .before_last = IG_SIGN_STOP};
    for (uint32_t at = sentence.start, words = 0; at < sentence.end && words < IG_SENTENCE_WORDS;
         words++) {
        const ig_note *note = ig_note_at(m->letters, at);
        ig_sign sign = sign_before(note);
        /* Other signs before the first word end the sentence before. */
        if (sign != IG_SIGN_NONE && (words || sign == IG_SIGN_BRACKET))
            add_token(&l, sign);
        uint32_t end = next_word(m, at, sentence.end);
        end = IG_MIN(end, sentence.end);
        add_word(&l, m, (ig_span){at, end}, note->marks);
        at = end;
    }
    ig_sign sign = sign_before(ig_note_at(m->letters, sentence.end));
    add_token(&l, sign == IG_SIGN_NONE ? IG_SIGN_STOP : sign);
    return l.count;
}
