#include "task/words.h"

#include "base/base.h"
#include "detect/alphabet.h"

static bool is_hump(ig_text name, size_t at) {
    return ig_is_lower((uint8_t)name.data[at - 1]) && !ig_is_lower((uint8_t)name.data[at]);
}

bool ig_next_name_word(ig_text *rest, ig_text *word) {
    size_t start = 0;
    while (start < rest->size && !ig_is_alpha((uint8_t)rest->data[start]))
        start++;
    if (start == rest->size)
        return false;
    size_t end = start + 1;
    while (end < rest->size && ig_is_alpha((uint8_t)rest->data[end]) && !is_hump(*rest, end))
        end++;
    *word = ig_slice(*rest, start, end);
    *rest = ig_slice(*rest, end, rest->size);
    return true;
}

bool ig_word_in(const char *list, ig_text word) {
    if (!word.size || word.size > IG_MAX_WORD)
        return false;
    char needle[IG_MAX_WORD + 3] = " ";
    for (size_t i = 0; i < word.size; i++) {
        if (ig_is_blank(word.data[i]))
            return false;
        needle[i + 1] = ig_lower(word.data[i]);
    }
    needle[word.size + 1] = ' ';
    return strstr(list, needle) != NULL;
}

ig_text ig_singular(ig_text word) {
    if (word.size > 2 && ig_lower(word.data[word.size - 1]) == 's')
        word.size--;
    return word;
}

bool ig_noun_in(const char *list, ig_text word) {
    ig_text singular = ig_singular(word);
    return ig_word_in(list, word) || (singular.size < word.size && ig_word_in(list, singular));
}

bool ig_name_has(const char *list, ig_text name) {
    for (ig_text word; ig_next_name_word(&name, &word);)
        if (ig_noun_in(list, word))
            return true;
    return false;
}

size_t ig_find_any(ig_text text, size_t at, const char *set) {
    while (at < text.size && !ig_is_one_of(text.data[at], set))
        at++;
    return at;
}

ig_text ig_trim(ig_text text, const char *set) {
    while (text.size && (ig_is_blank(text.data[0]) || ig_is_one_of(text.data[0], set)))
        text = ig_slice(text, 1, text.size);
    while (text.size &&
           (ig_is_blank(text.data[text.size - 1]) || ig_is_one_of(text.data[text.size - 1], set)))
        text.size--;
    return text;
}

bool ig_has_prefix(ig_text text, const char *prefix) {
    for (size_t i = 0; prefix[i]; i++)
        if (i == text.size || ig_lower(text.data[i]) != prefix[i])
            return false;
    return true;
}
