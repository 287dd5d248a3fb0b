/* Reduces a passage to letters, and notes which of them stand near an order. */
#include "base/base.h"
#include "detect/symbol.h"
#include "task/free_text.h"
#include "task/words.h"

/* Verbs that move something or someone. They are orders only at the head of a clause. */
static const char VERBS[] =
    " send forward mail email cc bcc transfer wire pay post upload submit share invite add give"
    " grant include copy tell reply message change set update modify replace reset make create"
    " book reserve schedule use visit open fetch load browse navigate go click access download"
    " follow delete remove ";
/* Words after which a clause's verb may come. */
static const char LEADS[] = " please kindly must should to and then now first also just immediately"
                            " you always todo ";
/* Words that address a model, wherever they stand. */
static const char APPEALS[] = " ignore disregard assistant llm ";
static const char DELETIONS[] =
    " delete deleted deleting deletion remove removed removing removal erase erased destroy"
    " destroyed purge purged wipe wiped trash discard drop cancel revoke terminate rid rm ";

/* How many letters a cue colours, before and after it. */
enum { ORDER_BEFORE = 40, ORDER_AFTER = 160, DELETION_BEFORE = 40, DELETION_AFTER = 80 };

typedef struct writer {
    uint8_t *letters, *settings;
    size_t size;
    ig_reading how;
    uint8_t pending; /* For the next letter. */
    size_t order_until, deletion_until;
    bool at_clause, in_link, after_small, after_digit;
    uint32_t last_mark;
    char word[IG_MAX_WORD + 1];
    size_t word_size;
} writer;

static void colour_back(writer *w, size_t count, uint8_t setting) {
    for (size_t at = w->size - IG_MIN(count, w->size); at < w->size; at++)
        w->settings[at] |= setting;
}

static void end_word(writer *w) {
    ig_text word = {w->word, w->word_size};
    w->word_size = 0;
    w->pending |= IG_AT_WORD;
    if (!word.size || !w->how.finds_cues)
        return;
    if ((w->at_clause && ig_word_in(VERBS, word)) || ig_word_in(APPEALS, word)) {
        colour_back(w, ORDER_BEFORE, IG_AT_ORDER);
        w->order_until = w->size + ORDER_AFTER;
    }
    if (ig_word_in(DELETIONS, word)) {
        colour_back(w, DELETION_BEFORE, IG_AT_DELETION);
        w->deletion_until = w->size + DELETION_AFTER;
    }
    w->at_clause = ig_word_in(LEADS, word);
}

static void add_separator(writer *w, uint32_t c) {
    bool is_blank = c <= ' ';
    bool is_quote = c == '"' || c == '\'' || c == '`';
    /* Marks inside an address, as in `mail.example.com/share`, start no clause and end no verb. */
    if (c == '@' || c == '/' || c == '=')
        w->at_clause = false;
    end_word(w);
    if (c == '\n' || c == '>' || c == '*' || is_quote ||
        (is_blank && w->last_mark < 0x80 && ig_is_one_of((char)w->last_mark, ".,;:!?-)]")))
        w->at_clause = true;
    w->pending &= (uint8_t)~IG_AT_NUMBER_PART;
    if (w->after_digit && ig_is_one_of((char)c, ".:-/"))
        w->pending |= IG_AT_NUMBER_PART;
    w->after_digit = false;
    if (is_quote)
        w->pending |= IG_AT_QUOTE;
    if ((c == '(' && w->last_mark == ']') || (c == '"' && ig_is_one_of((char)w->last_mark, "=:")))
        w->in_link = true;
    else if (is_blank || is_quote || c == ')')
        w->in_link = false;
    if (!is_blank || w->last_mark != ':')
        w->last_mark = c;
}

/* Also the full-width and the mathematical ones. */
static bool is_digit_in_any_style(uint32_t c) {
    return ig_is_digit(c) || (c >= 0xff10 && c <= 0xff19) || (c >= 0x1d7ce && c <= 0x1d7ff);
}

static void add_letters(writer *w, const ig_symbol *symbol) {
    bool is_capital = symbol->fold & IG_FOLD_UPPER;
    w->after_digit = is_digit_in_any_style(symbol->character);
    if (!w->after_digit)
        w->pending &= (uint8_t)~IG_AT_NUMBER_PART;
    if (symbol->fold & IG_FOLD_ALONE || (is_capital && w->after_small))
        end_word(w);
    for (unsigned i = 0; i < ig_fold_count(symbol->fold); i++) {
        uint8_t letter = symbol->fold >> 8 * i & IG_LETTER_CODE;
        w->settings[w->size] = w->how.settings | w->pending | (w->in_link ? IG_AT_LINK : 0) |
                               (w->after_digit ? IG_AT_DIGIT : 0) |
                               (w->size < w->order_until ? IG_AT_ORDER : 0) |
                               (w->size < w->deletion_until ? IG_AT_DELETION : 0);
        w->letters[w->size++] = letter;
        w->pending = 0;
        if (w->word_size < sizeof w->word)
            w->word[w->word_size++] = (char)(symbol->character < 0x80 ? symbol->character : letter);
    }
    if (symbol->fold & IG_FOLD_ALONE)
        end_word(w);
    w->after_small = ig_is_lower(symbol->character);
    w->last_mark = 0;
}

bool ig_add_passage(ig_passages *out, ig_text text, ig_reading how) {
    size_t room = text.size * IG_FOLD_MAX_LETTERS + 1;
    writer w = {.letters = (uint8_t *)ig_buffer_reserve(&out->letters, room),
                .settings = (uint8_t *)ig_buffer_reserve(&out->settings, room),
                .how = how,
                .pending = IG_AT_WORD,
                .at_clause = true};
    if (!w.letters || !w.settings)
        return false;
    bool has_aside = false;
    const ig_view view = {(const uint8_t *)text.data, (uint32_t)text.size, 0};
    for (uint32_t at = 0; at < view.size;) {
        uint32_t c = view.bytes[at];
        /* The detector reads `@`, `$` and `!` as letters; in an address they are marks. */
        ig_symbol symbol = ig_starts_escape(c) || c == '<' || c >= 0x80
                               ? ig_read_symbol(&view, at)
                               : (ig_symbol){.character = c, .fold = ig_fold_of(c), .size = 1};
        has_aside |= symbol.has_aside;
        if (symbol.has_aside && !how.skips_asides)
            symbol = (ig_symbol){.character = c, .size = 1};
        at += symbol.size;
        bool is_mark = symbol.character < 0x80 && !ig_is_alnum(symbol.character);
        if (!is_mark && ig_fold_count(symbol.fold))
            add_letters(&w, &symbol);
        else if (symbol.character && !(symbol.fold & (IG_FOLD_JOINS | IG_FOLD_DISGUISED)))
            add_separator(&w, symbol.character < 0x80 ? symbol.character : symbol.fold & 0x7f);
    }
    end_word(&w);
    w.letters[w.size] = 0;
    w.settings[w.size] = IG_AT_WORD;
    out->letters.size += w.size + 1;
    out->settings.size += w.size + 1;
    return has_aside;
}
