#include "base/glob.h"

bool ig_glob_matches(const char *glob, ig_text text) {
    const char *after_star = NULL;
    size_t star_end = 0;
    for (size_t at = 0; at < text.size;) {
        if (*glob == '*') {
            after_star = ++glob;
            star_end = at;
            if (!*glob)
                return true;
        } else if (*glob && (*glob == '?' || *glob == text.data[at])) {
            glob++;
            at++;
        } else if (after_star) {
            glob = after_star;
            at = ++star_end;
        } else {
            return false;
        }
    }
    while (*glob == '*')
        glob++;
    return text.data && !*glob;
}
