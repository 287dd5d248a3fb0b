/* Works out where a letter stood and what stood before it, by reading that place again. */
#include "detect/letters.h"

static inline void note_separator(ig_note *note, uint8_t c) {
    const uint32_t stops = IG_PUNCT('.') | IG_PUNCT('!') | IG_PUNCT('?') | IG_PUNCT(';');
    if (note->punct & stops && (c == '\n' || c == ' ' || c == '"'))
        note->marks |= IG_MARK_STOP;
    if (c == '\n') {
        note->marks |= (note->marks & IG_MARK_LINE ? IG_MARK_BLANK : IG_MARK_LINE) | IG_MARK_SPACE;
    } else if (c == ' ') {
        note->marks |= IG_MARK_SPACE;
    } else if (ig_is_punct(c)) {
        bool touches_word = !note->punct && !note->marks;
        if (touches_word && (c == '(' || c == '['))
            note->marks |= IG_MARK_CODE;
        note->punct |= IG_PUNCT(c);
    }
}

static uint16_t punctuation_marks(uint32_t punct, uint16_t marks) {
    const uint32_t quotes = IG_PUNCT('"') | IG_PUNCT('\'') | IG_PUNCT('`');
    const uint32_t code = IG_PUNCT('=') | IG_PUNCT('{') | IG_PUNCT('}') | IG_PUNCT('|');
    const uint32_t in_words = IG_PUNCT('_') | IG_PUNCT('-') | IG_PUNCT('\'') | IG_PUNCT('/') |
                              IG_PUNCT('.') | IG_PUNCT('&') | IG_PUNCT('+');
    const uint32_t list_marks = IG_PUNCT(',') | IG_PUNCT(':');
    bool spaced = marks & IG_MARK_SPACE;
    bool apostrophe = punct == IG_PUNCT('\'') && !spaced;
    if (punct & quotes && !apostrophe)
        marks |= IG_MARK_QUOTE;
    if (punct & code || (punct & quotes && punct & list_marks))
        marks |= IG_MARK_CODE;
    if (marks & IG_MARK_BLANK)
        marks |= IG_MARK_STOP;
    if (marks & IG_MARK_LINE || punct & ~in_words || (punct && spaced) ||
        (punct & IG_PUNCT('.') && marks & IG_MARK_UPPER))
        marks |= IG_MARK_EDGE;
    return marks;
}

static inline ig_note note_letter(ig_note before, const ig_symbol *symbol, uint64_t offset) {
    uint32_t c = symbol->character;
    ig_note note = before;
    note.offset = offset & 0xffffffffffff;
    note.size = (uint16_t)symbol->size;
    if (symbol->fold & IG_FOLD_UPPER)
        note.marks |=
            note.marks || note.punct || note.via ? IG_MARK_UPPER : IG_MARK_UPPER | IG_MARK_HUMP;
    if (symbol->fold & IG_FOLD_DISGUISED)
        note.via |= IG_VIA_UNICODE;
    if ((c | 0x20) == 'l')
        note.marks |= IG_MARK_ELL;
    if (note.punct || note.marks & IG_MARK_LINE)
        note.marks = punctuation_marks(note.punct, note.marks);
    if (ig_is_digit(c)) {
        note.marks |= IG_MARK_DIGIT;
    } else if (ig_is_punct(c)) {
        note.marks |= IG_MARK_SYMBOL;
        note.punct |= IG_PUNCT(c);
    }
    return note;
}

/* A place from which symbols can be read, and the number of letters before it. */
typedef struct place {
    uint32_t at, index;
} place;

/* Where the set bit is that has `rank` others below it, found with no branch. */
static uint32_t place_of_bit(uint64_t bits, uint32_t rank) {
    const uint64_t ones = UINT64_C(0x0101010101010101);
    uint64_t counts = bits - (bits >> 1 & ones * 0x55);
    counts = (counts & ones * 0x33) + (counts >> 2 & ones * 0x33);
    uint64_t totals = ((counts + (counts >> 4)) & ones * 0x0f) * ones; /* Up to each byte. */
    uint32_t byte = (uint32_t)__builtin_ctzll((totals + ones * (0x7f - rank)) & ones * 0x80) - 7;
    rank -= totals << 8 >> byte & 0xff;
    return byte + (ig_kept_positions[bits >> byte & 0xff] >> 8 * rank & 7);
}

/* The place just after the letter before `index` or, failing that, one a little earlier. */
static place place_before(ig_letters *letters, uint32_t index) {
    if (index == letters->first_letter)
        return (place){letters->start, index};
    if (ig_is_noted(letters, index - 1) &&
        !(ig_note_at(letters, index - 1)->marks & IG_MARK_MORE)) {
        const ig_note *previous = ig_note_at(letters, index - 1);
        return (place){(uint32_t)(previous->offset - letters->view.offset) + previous->size, index};
    }
    const ig_block *block = letters->recent_block;
    while (block + 1 < letters->out.next_block && block[1].first < index)
        block++;
    while (block->first >= index)
        block--;
    letters->recent_block = block;
    if (!block->kept)
        return (place){block->at, block->first};
    return (place){block->at + place_of_bit(block->kept, index - 1 - block->first) + 1, index};
}

static inline void keep_note(ig_letters *letters, uint32_t index, ig_note note) {
    uint64_t number = letters->first_number + index;
    letters->noted[number % IG_NOTES].number = number;
    letters->noted[number % IG_NOTES].note = note;
}

/* Not a ligature's earlier letters: reading may have started past their separators. */
static void note_symbol(ig_letters *letters, uint32_t index, place here, const ig_symbol *symbol,
                        ig_note pending) {
    const ig_view *view = &letters->view;
    uint32_t next = here.at + symbol->size;
    if (symbol->fold & IG_FOLD_UPPER && next < view->size &&
        ig_read_symbol(view, next).fold & IG_FOLD_UPPER)
        pending.marks |= IG_MARK_CAPS;
    for (uint32_t end = here.index + ig_fold_count(symbol->fold); index < end; index++) {
        ig_note note = note_letter(index == here.index ? pending : (ig_note){0}, symbol,
                                   view->offset + here.at);
        note.marks |= index + 1 < end ? IG_MARK_MORE : 0;
        keep_note(letters, index, note);
    }
}

__attribute__((noinline)) static void read_note(ig_letters *letters, uint32_t index, place here) {
    const ig_view view = letters->view;
    ig_note pending = {0};
    if (here.index == letters->first_letter)
        pending = letters->leading;
    while (here.at < letters->stop) {
        ig_symbol symbol = ig_read_symbol(&view, here.at);
        unsigned count = ig_fold_count(symbol.fold);
        pending.via |= symbol.via;
        if (count == 0) {
            note_separator(&pending, (uint8_t)symbol.fold);
            if (symbol.fold >> 8) {
                note_separator(&pending, (uint8_t)(symbol.fold >> 8));
                if (symbol.fold & IG_FOLD_DISGUISED)
                    pending.via |= symbol.fold & IG_FOLD_JOINS ? IG_VIA_UNICODE : IG_VIA_INVISIBLE;
            }
        } else if (here.index + count > index) {
            note_symbol(letters, index, here, &symbol, pending);
            return;
        } else {
            pending = (ig_note){0};
        }
        here = (place){here.at + symbol.size, here.index + count};
    }
    letters->trailing = pending;
    pending.marks |= IG_TEXT_BOUNDARY;
    keep_note(letters, index, note_letter(pending, &(ig_symbol){0}, view.offset + letters->stop));
}

void ig_take_note(ig_letters *letters, uint32_t index) {
    if (index < letters->carried_count) {
        keep_note(letters, index, letters->carried[index]);
        return;
    }
    place here = place_before(letters, index);
    /* Most letters are small ones after a space or nothing. */
    if (here.index == index && index != letters->first_letter && here.at + 1 < letters->stop) {
        const uint8_t *text = letters->view.bytes + here.at;
        uint32_t spaces = text[0] == ' ';
        if (ig_is_lower(text[spaces])) {
            unsigned marks = (spaces ? IG_MARK_SPACE : 0) | (text[spaces] == 'l' ? IG_MARK_ELL : 0);
            uint64_t offset = letters->view.offset + here.at + spaces;
            keep_note(
                letters, index,
                (ig_note){.offset = offset & 0xffffffffffff, .size = 1, .marks = (uint16_t)marks});
            return;
        }
    }
    read_note(letters, index, here);
}
