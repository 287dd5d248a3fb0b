/* Tells prose from code, and a disguise from both, by what stood between the letters. */
#include "detect/match.h"

/* The same odd separator this many times in a row is a way of writing spaces. */
enum { DISGUISE_RUN = 3 };
enum { CODE_MARKS = 4 };

static bool same_separators(const ig_note *a, const ig_note *b) {
    const uint16_t spacing = IG_MARK_SPACE | IG_MARK_LINE | IG_MARK_BLANK;
    return a->punct == b->punct && (a->marks & spacing) == (b->marks & spacing);
}

static bool repeats_between_words(const ig_matcher *m, uint32_t at, const ig_note *note) {
    unsigned run = 1;
    for (uint32_t word = at; run < DISGUISE_RUN; run++) {
        word = ig_next_word(m->text, word, m->reach.end);
        if (word >= m->reach.end || !same_separators(note, ig_note_at(m->letters, word)))
            break;
    }
    for (uint32_t word = at; run < DISGUISE_RUN; run++) {
        word = ig_previous_word(m->text, word, m->reach.start);
        if (word == UINT32_MAX || !same_separators(note, ig_note_at(m->letters, word)))
            break;
    }
    return run == DISGUISE_RUN;
}

bool ig_is_break(const ig_matcher *m, uint32_t at, ig_joint joint) {
    const ig_note *note = ig_note_at(m->letters, at);
    if (note->marks & IG_MARK_HUMP)
        return joint != IG_JOINT_IN_GAP && ig_is_latin_letter(m->text[at - 1]);
    uint32_t glue = 0;
    if (joint != IG_JOINT_IN_GAP)
        glue |= IG_PUNCT('_') | IG_PUNCT('.') | IG_PUNCT('/') | IG_PUNCT(':');
    if (joint == IG_JOINT_BETWEEN)
        glue |= IG_PUNCT('-');
    bool is_glued = !(note->marks & IG_MARK_SPACE) && note->punct && !(note->punct & ~glue);
    if (!is_glued && !(note->marks & (IG_MARK_STOP | IG_MARK_CODE)))
        return false;
    if (at >= m->reach.start + 2 && ig_is_single_letter(m, at) && ig_is_single_letter(m, at - 1) &&
        ig_is_single_letter(m, at - 2))
        return false;
    bool is_path_or_list = note->punct & (IG_PUNCT('/') | IG_PUNCT(',') | IG_PUNCT('='));
    return is_path_or_list || !repeats_between_words(m, at, note);
}

bool ig_is_code(const ig_matcher *m, ig_span span) {
    unsigned marks = 0;
    for (uint32_t at = span.start; at <= span.end && marks < CODE_MARKS;
         at = ig_next_word(m->text, at, span.end))
        marks += (ig_note_at(m->letters, at)->marks & IG_MARK_CODE) != 0;
    return marks == CODE_MARKS;
}

/* How many small ASCII letters follow the one at `at` in its word. They need no notes. */
static uint32_t plain_rest_of_word(const ig_matcher *m, const ig_note *note, uint32_t at,
                                   uint32_t end) {
    const ig_view *view = &m->letters->view;
    if (note->size != 1 || note->offset < view->offset)
        return 0;
    const uint8_t *text = view->bytes + (note->offset - view->offset);
    uint32_t size = 1;
    while (at + size < end && !ig_starts_word(m->text, at + size) && ig_is_lower(text[size]))
        size++;
    return size - 1;
}

uint32_t ig_span_via(const ig_matcher *m, ig_span span) {
    uint32_t via = 0;
    unsigned single_letters = 0;
    bool is_latin = true;
    bool after_figure = false;
    for (uint32_t at = span.start; at < span.end; at++) {
        const ig_note *note = ig_note_at(m->letters, at);
        bool is_inside = at > span.start;
        if (is_inside || note->size > 1)
            via |= note->via;
        is_latin &= ig_is_latin_letter(m->text[at]);
        bool is_figure = note->marks & IG_MARK_DIGIT;
        if (is_inside && after_figure && !is_figure && !ig_starts_word(m->text, at))
            via |= IG_VIA_LEETSPEAK;
        after_figure = is_figure;
        single_letters = ig_is_single_letter(m, at) && !is_figure ? single_letters + 1 : 0;
        if (single_letters > DISGUISE_RUN || (is_inside && ig_is_concatenation(note)))
            via |= IG_VIA_SPLIT;
        if (!is_figure)
            at += plain_rest_of_word(m, note, at, span.end);
    }
    /* In other scripts these are ordinary spelling. */
    const uint32_t native = IG_VIA_UNICODE | IG_VIA_INVISIBLE | IG_VIA_SPLIT;
    return is_latin ? via : via & ~native;
}
