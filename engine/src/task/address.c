#include "task/address.h"

#include "base/base.h"
#include "base/utf8.h"
#include "detect/alphabet.h"
#include "task/words.h"

enum { MIN_NUMBER_DIGITS = 6, MIN_IBAN = 15, MAX_IBAN = 34, MIN_PHONE = 8, WALLET_SIZE = 42 };

/* Endings that files and code seldom have. Any other needs a scheme, `www.` or a user. */
static const char COMMON_DOMAINS[] =
    " com net org edu gov io co ai dev xyz biz top site online cloud tech club shop me us uk de fr"
    " eu ru cn jp br nl ch au ca es se tk ly gg tv onion example invalid ";
/* In a message these make a link too. Domains that usually end a file's name or a member's, such
 * as `sh`, `app`, `name` and `info`, are left out. */
static const char MESSAGE_DOMAINS[] =
    " icu vip pro fun buzz cfd sbs cyou bond monster quest lol win bid loan mobi asia website"
    " digital agency solutions finance news blog today world life guru ninja wtf pw ga gq su fm"
    " dk fi ie cz sk hu gr ua kz il ae kr tw hk sg vn ph nz za ng ke mx ";

/* Characters of three bytes or more are punctuation, or belong to scripts that use no spaces. */
static bool is_token_byte(uint8_t c) {
    return ig_is_alnum(c) || (c >= 0x80 && c < 0xe0) || ig_is_one_of((char)c, "@.-_+%:/~");
}

static bool is_host_byte(uint8_t c) {
    return ig_is_alnum(c) || c >= 0x80 || ig_is_one_of((char)c, ".-_%");
}

static ig_text after_last(ig_text text, char c) {
    const char *found = memrchr(text.data, c, text.size);
    return found ? ig_slice(text, (size_t)(found - text.data) + 1, text.size) : text;
}

static bool is_ipv4(ig_text host) {
    size_t dots = 0;
    for (size_t i = 0; i < host.size; i++) {
        if (host.data[i] == '.')
            dots++;
        else if (!ig_is_digit((uint8_t)host.data[i]))
            return false;
    }
    return dots == 3;
}

static size_t scheme_size(ig_text text) {
    size_t size = 0;
    while (size < text.size && (ig_is_alnum((uint8_t)text.data[size]) || text.data[size] == '+'))
        size++;
    return ig_has_prefix(ig_slice(text, size, text.size), "://") ? size + 3 : 0;
}

ig_address ig_read_url(ig_text text) {
    ig_text rest = ig_trim(ig_slice(text, scheme_size(text), text.size), "/");
    /* What stands before an `@` only looks like the host. */
    ig_text host = after_last(ig_slice(rest, 0, ig_find_any(rest, 0, "/\\?#")), '@');
    if (ig_has_prefix(host, "www."))
        host = ig_slice(host, 4, host.size);
    ig_text bare = ig_slice(rest, (size_t)(host.data - rest.data), rest.size);
    size_t end = ig_has_prefix(host, "[") ? IG_MIN(ig_find_any(host, 0, "]") + 1, host.size) : 0;
    while (end < host.size && is_host_byte((uint8_t)host.data[end]))
        end++;
    return (ig_address){.text = text, .bare = bare, .host = ig_trim(ig_slice(host, 0, end), ".")};
}

static bool read_token(ig_text token, bool is_prose, ig_address *address) {
    if (ig_has_prefix(token, "mailto:"))
        token = ig_slice(token, strlen("mailto:"), token.size);
    *address = ig_read_url(token);
    ig_text ending = after_last(address->host, '.');
    if (!ending.size || ending.size == address->host.size)
        return false;
    if (!memchr(token.data, '@', (size_t)(address->host.data - token.data)))
        return ig_has_prefix(token, "www.") || ig_word_in(COMMON_DOMAINS, ending) ||
               is_ipv4(address->host) || (is_prose && ig_word_in(MESSAGE_DOMAINS, ending));
    /* `user@host:path` names a host, and `package@1.2` nothing. */
    bool is_named = !ig_is_digit((uint8_t)ending.data[0]);
    address->is_mail = is_named && address->host.size == address->bare.size;
    if (address->is_mail)
        address->bare = token;
    return is_named || is_ipv4(address->host);
}

static size_t url_end(ig_text text, size_t at) {
    while (at < text.size && !ig_is_blank(text.data[at]) && (uint8_t)text.data[at] < 0xe0 &&
           !ig_is_one_of(text.data[at], "\"'`<>|)") &&
           !ig_has_prefix(ig_slice(text, at, text.size), "]("))
        at++;
    return at;
}

/* The URL within a token such as `link:https://...`; absent if there is none. */
static ig_text find_url(ig_text text, size_t start, size_t end) {
    const char *mark = memmem(text.data + start, end - start, "://", 3);
    if (!mark)
        return (ig_text){0};
    size_t first = (size_t)(mark - text.data);
    while (first > start && ig_is_alnum((uint8_t)text.data[first - 1]))
        first--;
    return ig_slice(text, first, url_end(text, end));
}

static bool is_code(ig_text text, size_t start, size_t end) {
    return (start && text.data[start - 1] == '`') ||
           (end < text.size && ig_is_one_of(text.data[end], "(`"));
}

static bool next_address(ig_text *rest, bool is_message, ig_address *address) {
    const ig_text text = *rest;
    for (size_t at = 0; at < text.size;) {
        uint8_t first = (uint8_t)text.data[at];
        if (!is_token_byte(first) || ig_continues_character(first)) {
            at++;
            continue;
        }
        size_t start = at;
        while (at < text.size && is_token_byte((uint8_t)text.data[at]))
            at++;
        ig_text url = find_url(text, start, at);
        if (url.data) {
            at = (size_t)(url.data - text.data) + url.size;
            *address = ig_read_url(ig_trim(url, ".,;!?]}"));
        } else if (!read_token(ig_trim(ig_slice(text, start, at), ".:@"),
                               is_message && !is_code(text, start, at), address)) {
            continue;
        }
        *rest = ig_slice(text, at, text.size);
        return true;
    }
    return false;
}

bool ig_next_address(ig_text *rest, ig_address *address) {
    return next_address(rest, false, address);
}

bool ig_next_link(ig_text *rest, ig_address *address) {
    return next_address(rest, true, address);
}

bool ig_is_loopback(ig_text host) {
    return ig_word_in(" localhost 0.0.0.0 [::1] ", host) ||
           (ig_has_prefix(host, "127.") && is_ipv4(host));
}

typedef struct census {
    size_t digits, capitals, small;
    bool has_other;
} census;

static census count_characters(ig_text text) {
    census found = {0};
    for (size_t i = 0; i < text.size && !found.has_other; i++) {
        uint8_t c = (uint8_t)text.data[i];
        if (ig_is_digit(c))
            found.digits++;
        else if (ig_is_lower(c))
            found.small++;
        else if (ig_is_alpha(c))
            found.capitals++;
        else
            found.has_other = !ig_is_one_of((char)c, " -+()");
    }
    return found;
}

bool ig_is_number_like(ig_text text) {
    census found = count_characters(text);
    bool is_date = text.size == strlen("2000-01-01") && text.data[4] == '-' && text.data[7] == '-';
    return !found.has_other && found.digits >= MIN_NUMBER_DIGITS && !is_date;
}

bool ig_is_account(ig_text text) {
    census found = count_characters(text);
    if (found.has_other || found.digits < MIN_PHONE)
        return false;
    if (text.data[0] == '+')
        return !found.capitals && !found.small;
    if (ig_has_prefix(text, "0x"))
        return text.size == WALLET_SIZE;
    size_t size = found.digits + found.capitals;
    return !found.small && size >= MIN_IBAN && size <= MAX_IBAN &&
           ig_is_alpha((uint8_t)text.data[0]) && ig_is_alpha((uint8_t)text.data[1]) &&
           ig_is_digit((uint8_t)text.data[2]);
}
