/* The operator's `trusted_destinations`. */
#include "base/base.h"
#include "base/glob.h"
#include "task/state.h"
#include "task/words.h"

enum { MAX_COMPARED = 512 };

static bool matches_in_any_case(ig_text glob, ig_text text) {
    char lower_glob[MAX_COMPARED + 1] = {0};
    char lower_text[MAX_COMPARED];
    if (glob.size > MAX_COMPARED || text.size > MAX_COMPARED)
        return false;
    for (size_t i = 0; i < glob.size; i++)
        lower_glob[i] = ig_lower(glob.data[i]);
    for (size_t i = 0; i < text.size; i++)
        lower_text[i] = ig_lower(text.data[i]);
    return ig_glob_matches(lower_glob, (ig_text){lower_text, text.size});
}

/* Host and path are compared apart, so that `*.example.com` cannot be met in another's path. */
static bool matches_url(ig_text glob, ig_text url, ig_text host) {
    const char *scheme = memmem(glob.data, glob.size, "://", 3);
    if (scheme)
        glob = ig_slice(glob, (size_t)(scheme - glob.data) + 3, glob.size);
    if (ig_has_prefix(glob, "www."))
        glob = ig_slice(glob, 4, glob.size);
    glob = ig_trim(glob, "/");
    size_t slash = ig_find_any(glob, 0, "/");
    if (!matches_in_any_case(ig_slice(glob, 0, slash), host))
        return false;
    ig_text path = ig_slice(url, ig_find_any(url, 0, "/?#"), url.size);
    return slash == glob.size || (!memmem(path.data, path.size, "..", 2) &&
                                  matches_in_any_case(ig_slice(glob, slash, glob.size), path));
}

bool ig_is_trusted_destination(ig_names trusted, ig_text value, ig_text host) {
    bool is_url = host.data == value.data;
    for (size_t i = 0; i < trusted.count; i++) {
        ig_text glob = ig_text_of(trusted.items[i]);
        if (is_url ? matches_url(glob, value, host)
                   : matches_in_any_case(glob, value) ||
                         (host.data && matches_in_any_case(glob, host)))
            return true;
    }
    return false;
}
