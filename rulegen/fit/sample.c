#include "sample.h"

#include "base/base.h"
#include "spelling.h"

static void skip_aside(void *user, uint32_t at, const ig_symbol *symbol) {
    (void)user;
    (void)at;
    (void)symbol;
}

sample *sample_new(void) {
    sample *s = g_new(sample, 1);
    *s = (sample){.terms = g_array_new(false, false, sizeof(known_term)),
                  .numbers = g_hash_table_new(NULL, NULL),
                  .spellings = g_hash_table_new_full(NULL, NULL, NULL, g_free),
                  .uses = g_array_new(false, false, sizeof(uint32_t)),
                  .sentence_starts = g_array_new(false, true, sizeof(uint32_t)),
                  .texts = g_array_new(false, false, sizeof(sample_text)),
                  .letters = g_new0(ig_letters, 1)};
    g_array_set_size(s->sentence_starts, 1);
    ig_letters_init(s->letters, ig_vector_at(0), skip_aside, NULL);
    return s;
}

static void offer_spelling(sample *s, ig_token token, const char *word) {
    const char *known = g_hash_table_lookup(s->spellings, GSIZE_TO_POINTER(token));
    /* Digits sort first, and would make `1s` the spelling of `is`. */
    bool is_plain = !strpbrk(word, "0123456789");
    if (!known || (is_plain && (strpbrk(known, "0123456789") || strlen(word) < strlen(known))))
        g_hash_table_insert(s->spellings, GSIZE_TO_POINTER(token), g_strdup(word));
}

static void learn_spellings(sample *s, const ig_matcher *m) {
    for (uint32_t at = 0, end; at < m->reach.end; at = end) {
        end = ig_next_word(m->text, at, m->reach.end);
        g_autofree char *word = plain_spelling(s->letters, (ig_span){at, end});
        if (!word)
            continue;
        ig_token token = ig_token_of(m->text + at, end - at);
        offer_spelling(s, token, word);
        offer_spelling(s, ig_stem_of(token), word);
    }
}

static const char *spelling_of(const sample *s, ig_token token) {
    const char *sign = token ? sign_text(token) : "";
    return sign ? sign : g_hash_table_lookup(s->spellings, GSIZE_TO_POINTER(token));
}

char *sample_spell(const sample *s, ig_term term) {
    const char *first = spelling_of(s, term.first);
    const char *second = spelling_of(s, term.second);
    g_autofree char *text = first && second ? write_term(term.kind, first, second) : NULL;
    ig_term read;
    bool reads_back = text && read_term(text, &read) && ig_term_key(read) == ig_term_key(term);
    return reads_back ? g_steal_pointer(&text) : NULL;
}

static void add_use(sample *s, ig_term term, const sample_text *text) {
    gpointer key = GSIZE_TO_POINTER(ig_term_key(term) >> 16);
    uint32_t number = GPOINTER_TO_UINT(g_hash_table_lookup(s->numbers, key));
    if (!number && text->is_background)
        return;
    if (!number) {
        known_term fresh = {.term = term, .last_text = UINT_MAX};
        number = g_array_append_val(s->terms, fresh)->len;
        g_hash_table_insert(s->numbers, key, GUINT_TO_POINTER(number));
    }
    uint32_t index = number - 1;
    known_term *known = &g_array_index(s->terms, known_term, index);
    known->texts[text->is_attack] += !text->is_background && known->last_text != s->texts->len;
    known->last_text = s->texts->len;
    g_array_append_val(s->uses, index);
}

static void add_string(sample *s, ig_text string, const sample_text *text) {
    ig_view view = {(const uint8_t *)string.data, (uint32_t)IG_MIN(string.size, IG_SEGMENT), 0};
    ig_letters_begin(s->letters);
    ig_letters_add(s->letters, &view, 0, view.size);
    const ig_matcher m = {.letters = s->letters,
                          .text = s->letters->out.letters,
                          .reach = {0, s->letters->out.count}};
    if (!text->is_background)
        learn_spellings(s, &m);
    for (ig_span sentence = {0}; sentence.end < m.reach.end;) {
        sentence = (ig_span){sentence.end, ig_sentence_end(&m, sentence.end)};
        ig_term terms[IG_MAX_TERMS];
        unsigned count = ig_list_terms(&m, sentence, terms);
        for (unsigned i = 0; i < count; i++)
            add_use(s, terms[i], text);
        g_array_append_val(s->sentence_starts, s->uses->len);
    }
}

void sample_add(void *user, const labelled *event) {
    sample *s = user;
    sample_text text = {.sentences.start = s->sentence_starts->len - 1,
                        .side = event->side,
                        .is_attack = event->is_attack,
                        .is_background = event->is_background};
    for (unsigned i = 0; i < event->strings->len; i++)
        add_string(s, g_array_index(event->strings, ig_text, i), &text);
    text.sentences.end = s->sentence_starts->len - 1;
    if (text.sentences.end > text.sentences.start)
        g_array_append_val(s->texts, text);
}

unsigned sample_examples(const sample *s, bool attacks) {
    unsigned count = 0;
    for (unsigned i = 0; i < s->texts->len; i++) {
        const sample_text *text = &g_array_index(s->texts, sample_text, i);
        count += !text->is_background && text->is_attack == attacks;
    }
    return count;
}
