#include "detect/symbol.h"

#include "base/base.h"

enum { MAX_ASIDE = 256, MAX_TAG_NAME = 6 };

static uint32_t byte_at(const ig_view *view, uint32_t at) {
    return at < view->size ? view->bytes[at] : 0;
}

/* Where the name ends if `at` starts a tag that only formats text, or else 0. */
static uint32_t formatting_tag_name_end(const ig_view *view, uint32_t at) {
    static const char names[][sizeof(uint64_t)] = {"a",    "b",    "i",    "u",     "em",
                                                   "wbr",  "sub",  "sup",  "ins",   "del",
                                                   "span", "font", "mark", "small", "strong"};
    uint32_t start = at + (byte_at(view, at + 1) == '/' ? 2 : 1);
    uint64_t name = 0;
    uint32_t size = 0;
    for (; size <= MAX_TAG_NAME && ig_is_alnum(byte_at(view, start + size)); size++)
        name |= (uint64_t)(view->bytes[start + size] | 0x20) << 8 * size;
    bool is_known = false;
    for (size_t i = 0; i < IG_COUNT(names); i++)
        is_known |= memcmp(&name, names[i], sizeof name) == 0;
    return is_known ? start + size : 0;
}

/* Markup with words of its own is stepped over only where it cuts a word in two. */
static ig_symbol read_aside(const ig_view *view, uint32_t at, const char *closer, ig_symbol plain) {
    if (!ig_is_alpha(byte_at(view, at - 1)))
        return plain;
    const uint8_t *start = view->bytes + at;
    size_t closer_size = strlen(closer);
    const uint8_t *end = memmem(start, IG_MIN(view->size - at, MAX_ASIDE), closer, closer_size);
    if (!end)
        return plain;
    uint32_t size = (uint32_t)((size_t)(end - start) + closer_size);
    if (!ig_is_alpha(byte_at(view, at + size)))
        return plain;
    return (ig_symbol){.size = size, .via = IG_VIA_MARKUP, .has_aside = true};
}

static ig_symbol read_markup(const ig_view *view, uint32_t at, ig_symbol plain) {
    if (byte_at(view, at + 1) == '!')
        return read_aside(view, at, "-->", plain);
    uint32_t end = formatting_tag_name_end(view, at);
    if (!end)
        return plain;
    if (byte_at(view, end) == '/')
        end++;
    if (byte_at(view, end) == '>')
        return (ig_symbol){.size = end + 1 - at, .via = IG_VIA_MARKUP};
    return read_aside(view, at, ">", plain);
}

ig_symbol ig_read_special(const ig_view *view, uint32_t at) {
    uint32_t c = view->bytes[at];
    uint32_t next = byte_at(view, at + 1);
    ig_symbol symbol = {.character = c, .fold = ig_fold_of(c), .size = 1};
    if (!ig_may_be_special(c, next))
        return symbol;
    if (c == '/')
        return read_aside(view, at, "*/", symbol);
    if (c == '<')
        return read_markup(view, at, symbol);
    if (c == '!') {
        symbol.fold = ig_fold_of('i') | IG_FOLD_ALONE;
        return symbol;
    }
    symbol = ig_read_escaped(view, at);
    symbol.fold = ig_fold_of(symbol.character);
    return symbol;
}

/* The size of the symbol at `at` if it is simple and at most `room`, or else 0. */
static inline uint32_t read_simple(const ig_view *view, uint32_t at, uint32_t room,
                                   uint8_t *letters) {
    uint32_t c = view->bytes[at];
    uint32_t next = byte_at(view, at + 1);
    /* JSON within JSON is full of these. */
    if (c == '\\' && (next == 'n' || next == 't' || next == '"'))
        return room < 2 ? 0 : 2;
    ig_symbol symbol = ig_read_symbol(view, at);
    if (symbol.size > room || symbol.has_aside || symbol.fold & IG_FOLD_HIDES)
        return 0;
    if (ig_fold_count(symbol.fold) == 0)
        return symbol.fold & (IG_FOLD_JOINS | IG_FOLD_DISGUISED) ? 0 : symbol.size;
    if (ig_fold_count(symbol.fold) > 1)
        return 0;
    letters[0] = letters[symbol.size - 1] = ig_fold_letter(symbol.fold);
    return symbol.size;
}

ig_simple_symbols ig_read_simple(const ig_view *view, uint32_t at, uint32_t size, uint64_t special,
                                 uint8_t *letters) {
    ig_simple_symbols read = {.size = size};
    for (; special; special &= ~read.bytes) {
        uint32_t start = (uint32_t)__builtin_ctzll(special);
        uint32_t taken = read_simple(view, at + start, size - start, letters + start);
        if (taken == 0) {
            read.size = start;
            break;
        }
        uint64_t own = UINT64_MAX >> (64 - taken) << start;
        read.bytes |= own;
        read.tails |= own & own << 1;
    }
    return read;
}
