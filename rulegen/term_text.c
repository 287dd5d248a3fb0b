#include "term_text.h"

#include "phrase.h"

static const char *const SIGNS[] = {
#define SPELLING(name, spelling) spelling,
    IG_SIGNS(SPELLING)
#undef SPELLING
};

ig_token token_of_text(const char *text) {
    for (size_t i = 0; i < G_N_ELEMENTS(SIGNS); i++)
        if (strcmp(text, SIGNS[i]) == 0)
            return IG_SIGN_NONE + 1 + i;
    char letters[IG_WORD_LETTERS + 1] = "";
    if (!strpbrk(text, "<'"))
        g_strlcpy(letters, phrase_letters(phrase_of_word(text, strlen(text), false)),
                  sizeof letters);
    return ig_token_of((const uint8_t *)letters, IG_WORD_LETTERS);
}

const char *sign_text(ig_token token) {
    ig_token index = token - IG_SIGN_NONE - 1;
    return index < G_N_ELEMENTS(SIGNS) ? SIGNS[index] : NULL;
}

bool read_term(const char *text, ig_term *term) {
    g_auto(GStrv) parts = g_regex_split_simple("[ \t]+", text, 0, 0);
    unsigned count = g_strv_length(parts);
    if (count == 0 || count > 3 || (count == 3 && strcmp(parts[1], "_") != 0))
        return false;
    ig_token first = token_of_text(parts[0]);
    ig_token last = token_of_text(parts[count - 1]);
    if (count > 1)
        *term = (ig_term){ig_stem_of(first), ig_stem_of(last),
                          count == 2 ? IG_TERM_PAIR : IG_TERM_SKIP};
    else if (g_str_has_suffix(text, "*"))
        *term = (ig_term){ig_stem_of(first), 0, IG_TERM_STEM};
    else
        *term = (ig_term){first, 0, IG_TERM_WORD};
    return first && last;
}

char *write_term(ig_term_kind kind, const char *first, const char *second) {
    static const char *const joints[] = {
        [IG_TERM_WORD] = "", [IG_TERM_STEM] = "*", [IG_TERM_PAIR] = " ", [IG_TERM_SKIP] = " _ "};
    return g_strconcat(first, joints[kind], second, NULL);
}
