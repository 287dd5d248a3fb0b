#include "phrase.h"

#include "detect/alphabet.h"

const char *phrase_of_word(const char *word, size_t size, bool is_stem) {
    g_autoptr(GString) phrase = g_string_new(NULL);
    for (const char *at = word; at < word + size; at = g_utf8_next_char(at)) {
        gunichar c = g_utf8_get_char(at);
        ig_fold fold = ig_fold_of(c);
        int flags = (c | 0x20) == 'l' ? IG_NODE_ELL : IG_NODE_NOT_ELL;
        if (c < 0x80 && !ig_is_alpha(c))
            flags |= IG_NODE_FIGURE;
        if (fold & IG_FOLD_ALONE && phrase->len)
            flags |= IG_NODE_JOINT;
        for (unsigned i = 0; i < ig_fold_count(fold); i++, flags = IG_NODE_NOT_ELL) {
            g_string_append_c(phrase, (char)(fold >> 8 * i & IG_LETTER_CODE));
            g_string_append_c(phrase, (char)(PHRASE_BIT | flags));
        }
    }
    if (is_stem && phrase->len)
        phrase->str[phrase->len - 1] |= IG_NODE_STEM;
    return g_intern_string(phrase->str);
}

const char *phrase_join(const char *first, const char *second) {
    g_autofree char *both = g_strconcat(first, second, NULL);
    if (*first && *second)
        both[strlen(first) + 1] |= IG_NODE_JOINT;
    return g_intern_string(both);
}

const char *phrase_letters(const char *phrase) {
    g_autoptr(GString) letters = g_string_new(NULL);
    for (; *phrase; phrase += 2)
        g_string_append_c(letters, *phrase);
    return g_intern_string(letters->str);
}
