#include "spelling.h"

static bool is_word(const char *text) {
    for (; *text; text = g_utf8_next_char(text))
        if (!g_unichar_isalnum(g_utf8_get_char(text)) && !g_unichar_ismark(g_utf8_get_char(text)))
            return false;
    return true;
}

char *plain_spelling(ig_letters *letters, ig_span word) {
    size_t offset = ig_note_at(letters, word.start)->offset;
    const ig_note *last = ig_note_at(letters, word.end - 1);
    const char *source = (const char *)letters->view.bytes + offset;
    g_autofree char *valid =
        g_utf8_make_valid(source, (gssize)(last->offset + last->size - offset));
    g_autofree char *text = g_utf8_strdown(valid, -1);
    ig_token token = ig_token_of(letters->out.letters + word.start, word.end - word.start);
    return is_word(text) && token_of_text(text) == token ? g_steal_pointer(&text) : NULL;
}
