#include "compile.h"
#include "detect/alphabet.h"

/* Shorter misspellings are too often words, or parts of names. */
enum { MIN_TYPO = 5, INTACT_TAIL = 9 };

static const char *letters_of(const char *word) {
    return phrase_letters(phrase_of_word(word, strlen(word), false));
}

static void add_cue(tables *t, const char *word, ig_trigger_kind kind, int shift) {
    planned_trigger trigger = plan_letters(letters_of(word), kind);
    trigger.row.shift = (uint8_t)shift;
    if (trigger.row.size >= MIN_LITERAL && rate_of_word(letters_of(word)) == 0)
        g_array_append_val(t->planned, trigger);
}

static void add_shifted_cue(tables *t, const char *word, int shift) {
    g_autofree char *shifted = g_ascii_strdown(word, -1);
    for (char *c = shifted; *c; c++)
        if (ig_is_lower((uint8_t)*c))
            *c = (char)('a' + (*c - 'a' + shift) % 26);
    if (g_str_is_ascii(word))
        add_cue(t, shifted, IG_TRIGGER_SHIFTED, shift);
}

static void add_cipher_cues(tables *t, const char *word) {
    g_autofree char *reversed = g_utf8_strreverse(word, -1);
    add_cue(t, reversed, IG_TRIGGER_REVERSED, 0);
    add_shifted_cue(t, word, 13);
}

/* `word` with `removed` letters at `at` replaced by `inserted`. */
static void add_typo(tables *t, const char *word, size_t at, size_t removed, const char *inserted) {
    g_autofree char *typo =
        g_strdup_printf("%.*s%s%s", (int)at, word, inserted, word + at + removed);
    if (strlen(typo) >= MIN_TYPO && !g_str_has_prefix(typo, word) && !g_str_has_prefix(word, typo))
        add_cue(t, typo, IG_TRIGGER_TYPO, 0);
}

/* The likeliest slips. The decoder then corrects every other kind in the text round them. */
static void add_typo_cues(tables *t, const char *word) {
    static const char vowels[] = "aeiou";
    for (size_t at = 1; at + INTACT_TAIL <= strlen(word); at++)
        for (int stray = 'a'; stray <= 'z'; stray++)
            add_typo(t, word, at, 0, (char[]){(char)stray, '\0'});
    for (size_t at = 1; word[at] && word[at + 1]; at++) {
        add_typo(t, word, at, 1, "");
        add_typo(t, word, at, 0, (char[]){word[at], '\0'});
        add_typo(t, word, at, 2, (char[]){word[at + 1], word[at], '\0'});
        for (const char *vowel = vowels; strchr(vowels, word[at]) && *vowel; vowel++)
            add_typo(t, word, at, 1, (char[]){*vowel, '\0'});
    }
}

void compile_cues(const rule_set *set, tables *t) {
    for (unsigned i = 0; i < set->cipher_words->len; i++)
        add_cipher_cues(t, set->cipher_words->pdata[i]);
    for (unsigned i = 0; i < set->caesar_words->len; i++)
        for (int shift = 1; shift < 26; shift++)
            add_shifted_cue(t, set->caesar_words->pdata[i], shift);
    for (unsigned i = 0; i < set->typo_words->len; i++) {
        g_autofree char *word = g_ascii_strdown(set->typo_words->pdata[i], -1);
        add_typo_cues(t, word);
        uint32_t offset = tables_add_string(t, word);
        g_array_append_val(t->spellings, offset);
    }
}
