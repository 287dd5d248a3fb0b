/* Backslash, percent and HTML escapes. An escape at depth n is spelled in characters read at depth
 * n - 1, so any nesting of the three needs no code of its own. */
#include "base/base.h"
#include "detect/symbol.h"

enum { MAX_NESTING = 3, MAX_ENTITY_NAME = 16, MAX_REFERENCE_DIGITS = 12 };

typedef struct cursor {
    const ig_view *view;
    uint32_t at;
    unsigned depth;
    uint16_t via;
    bool *may_nest; /* Set once a byte is read that a greater depth might read otherwise. */
} cursor;

typedef struct escape {
    uint32_t value;
    bool is_byte; /* Perhaps one byte of a longer UTF-8 sequence. */
} escape;

static ig_symbol read_nested(const ig_view *view, uint32_t at, unsigned depth);

static inline uint32_t take(cursor *c) {
    if (c->at >= c->view->size)
        return 0;
    uint8_t byte = c->view->bytes[c->at];
    if (byte < 0x80 && !ig_starts_escape(byte)) {
        c->at++;
        return byte;
    }
    *c->may_nest = true;
    ig_symbol symbol = read_nested(c->view, c->at, c->depth);
    c->at += symbol.size;
    c->via |= symbol.via;
    return symbol.character;
}

static bool take_if(cursor *c, uint32_t wanted) {
    cursor ahead = *c;
    if (take(&ahead) != wanted)
        return false;
    *c = ahead;
    return true;
}

static bool take_number(cursor *c, uint32_t base, unsigned fewest, unsigned most, uint32_t *value) {
    unsigned digits = 0;
    for (*value = 0; digits < most && *value <= 0x10ffff; digits++) {
        cursor ahead = *c;
        uint32_t digit = ig_digit_value(take(&ahead));
        if (digit >= base)
            break;
        *value = *value * base + digit;
        *c = ahead;
    }
    return digits >= fewest && *value <= 0x10ffff;
}

static bool take_utf16(cursor *c, uint32_t *value) {
    if (!take_number(c, 16, 4, 4, value))
        return false;
    cursor ahead = *c;
    uint32_t low;
    if (*value >> 10 == 0xd800 >> 10 && ig_starts_escape(take(&ahead)) && take_if(&ahead, 'u') &&
        take_number(&ahead, 16, 4, 4, &low) && low >> 10 == 0xdc00 >> 10) {
        *value = 0x10000 + ((*value & 0x3ff) << 10 | (low & 0x3ff));
        *c = ahead;
    }
    return true;
}

static bool take_backslash(cursor *c, escape *out) {
    cursor before = *c;
    out->value = take(c);
    switch (out->value) {
    case 'n':
        out->value = '\n';
        return true;
    case 'r':
    case 't':
    case 'b':
    case 'f':
        out->value = ' ';
        return true;
    case '\\':
    case '"':
    case '\'':
    case '/':
        return true;
    case 'x':
        out->is_byte = true;
        return take_number(c, 16, 2, 2, &out->value);
    case 'U':
        return take_number(c, 16, 8, 8, &out->value);
    case 'u':
        if (take_if(c, '{'))
            return take_number(c, 16, 1, 6, &out->value) && take_if(c, '}');
        return take_utf16(c, &out->value);
    default:
        *c = before;
        out->is_byte = true;
        return take_number(c, 8, 3, 3, &out->value);
    }
}

static bool take_percent(cursor *c, escape *out) {
    if (take_if(c, 'u'))
        return take_utf16(c, &out->value);
    out->is_byte = true;
    return take_number(c, 16, 2, 2, &out->value);
}

/* Only letters and a few marks matter to rules, so any other entity is read as a space. */
static uint32_t entity_character(const char *name) {
    static const struct {
        const char *name;
        uint32_t character;
    } entities[] = {{"amp", '&'},    {"lt", '<'},      {"gt", '>'},       {"quot", '"'},
                    {"apos", '\''},  {"ldquo", '"'},   {"rdquo", '"'},    {"lsquo", '\''},
                    {"rsquo", '\''}, {"colon", ':'},   {"percnt", '%'},   {"bsol", '\\'},
                    {"num", '#'},    {"semi", ';'},    {"NewLine", '\n'}, {"shy", 0xad},
                    {"zwj", 0x200d}, {"zwnj", 0x200c}, {"szlig", 0xdf}};
    static const char *const letter_styles[] = {"acute", "grave", "uml",   "circ", "tilde", "cedil",
                                                "ring",  "slash", "caron", "opf",  "scr",   "fr"};
    for (size_t i = 0; i < IG_COUNT(entities); i++)
        if (strcmp(name, entities[i].name) == 0)
            return entities[i].character;
    for (size_t i = 0; i < IG_COUNT(letter_styles); i++)
        if (strcmp(name + 1, letter_styles[i]) == 0)
            return (uint8_t)name[0];
    return ' ';
}

static bool take_entity(cursor *c, escape *out) {
    uint32_t next = take(c);
    if (next == '#') {
        uint32_t base = take_if(c, 'x') || take_if(c, 'X') ? 16 : 10;
        bool found = take_number(c, base, 1, MAX_REFERENCE_DIGITS, &out->value);
        take_if(c, ';'); /* Browsers do without it. */
        return found;
    }
    char name[MAX_ENTITY_NAME + 1];
    size_t size = 0;
    for (; size < MAX_ENTITY_NAME && ig_is_alpha(next); next = take(c))
        name[size++] = (char)next;
    name[size] = '\0';
    if (size < 2 || next != ';')
        return false;
    out->value = entity_character(name);
    return true;
}

static bool take_escape(cursor *c, uint32_t introducer, escape *out) {
    *out = (escape){0};
    switch (introducer) {
    case '\\':
        c->via |= IG_VIA_ESCAPES;
        return take_backslash(c, out);
    case '%':
        c->via |= IG_VIA_PERCENT;
        return take_percent(c, out);
    case '&':
        c->via |= IG_VIA_HTML;
        return take_entity(c, out);
    default:
        return false;
    }
}

/* Escaped bytes are UTF-8 where they form it, and Latin-1 where not, as in YAML and JavaScript. */
static uint32_t take_utf8_tail(cursor *c, uint32_t lead) {
    uint8_t bytes[4] = {(uint8_t)lead};
    cursor ahead = *c;
    for (uint32_t count = 2; count <= sizeof bytes; count++) {
        escape next;
        if (!take_escape(&ahead, take(&ahead), &next) || !next.is_byte)
            break;
        bytes[count - 1] = (uint8_t)next.value;
        uint32_t size;
        uint32_t character = ig_read_utf8(bytes, count, &size);
        if (size == count) {
            *c = ahead;
            return character;
        }
    }
    return lead;
}

static ig_symbol read_nested(const ig_view *view, uint32_t at, unsigned depth) {
    ig_symbol symbol = {0};
    symbol.character = ig_read_utf8(view->bytes + at, view->size - at, &symbol.size);
    for (unsigned inner = 0; inner < depth && ig_starts_escape(symbol.character); inner++) {
        bool may_nest = false;
        cursor c = {view, at + symbol.size, inner, symbol.via, &may_nest};
        escape found;
        if (!take_escape(&c, symbol.character, &found)) {
            if (may_nest)
                continue;
            break;
        }
        bool is_lead = found.is_byte && found.value >= 0xc2;
        symbol.character = is_lead ? take_utf8_tail(&c, found.value) : found.value;
        symbol.size = c.at - at;
        symbol.via = c.via;
    }
    return symbol;
}

/* Code is full of `%s` and `&name`, which a look at the bytes rules out far faster. */
static bool may_be_escape(const ig_view *view, uint32_t at) {
    const uint8_t *next = view->bytes + at + 1;
    const uint8_t *end = view->bytes + view->size;
    if (next[-1] == '%')
        return next < end &&
               (ig_digit_value(*next) < 16 || *next == 'u' || ig_starts_escape(*next));
    if (next[-1] != '&')
        return true;
    end = next + IG_MIN(end - next, MAX_ENTITY_NAME + 1);
    while (next < end && ig_is_alpha(*next))
        next++;
    return next < end && (*next == ';' || *next == '#' || ig_starts_escape(*next));
}

ig_symbol ig_read_escaped(const ig_view *view, uint32_t at) {
    if (!may_be_escape(view, at))
        return (ig_symbol){.character = view->bytes[at], .size = 1};
    return read_nested(view, at, MAX_NESTING);
}
