#include "task/amount.h"

#include "base/base.h"
#include "detect/alphabet.h"
#include "task/words.h"

enum { GROUP = 3, MAX_CURRENCY = sizeof " dollars" };

/* The only letters that may touch a sum. */
static const char CURRENCIES[] =
    " usd eur gbp chf cad aud nzd jpy cny hkd sgd inr sek nok dkk pln czk brl mxn zar kr rs euro"
    " dollar pound ";

static size_t digits_end(ig_text text, size_t at) {
    while (at < text.size && ig_is_digit((uint8_t)text.data[at]))
        at++;
    return at;
}

static size_t next_digit(ig_text text, size_t at) {
    while (at < text.size && !ig_is_digit((uint8_t)text.data[at]))
        at++;
    return at;
}

/* The size of what joins the digits before `at` to more; zero if the number ends here. */
static size_t joint_size(ig_text text, size_t at, bool may_group) {
    static const char *const GROUPERS[] = {" ", "'", "\u00a0", "\u2009", "\u202f", "\u2019"};
    if (at < text.size && ig_is_one_of(text.data[at], ".,-/:"))
        return digits_end(text, at + 1) > at + 1;
    for (size_t i = 0; may_group && i < IG_COUNT(GROUPERS); i++) {
        size_t next = at + strlen(GROUPERS[i]);
        if (ig_has_prefix(ig_slice(text, at, text.size), GROUPERS[i]) &&
            digits_end(text, next) == next + GROUP)
            return next - at;
    }
    return 0;
}

static size_t number_end(ig_text text, size_t start) {
    size_t end = digits_end(text, start);
    bool may_group = end - start <= GROUP;
    for (size_t joint; (joint = joint_size(text, end, may_group));)
        end = digits_end(text, end + joint);
    return end;
}

/* Where the fraction's mark stands, or the number's size. A lone mark before three digits groups
 * thousands, as money has two decimals. */
static size_t point_of(ig_text number) {
    size_t first = digits_end(number, 0);
    size_t last = number.size - 1;
    while (last > first && ig_is_digit((uint8_t)number.data[last]))
        last--;
    if (!ig_is_one_of(number.data[last], ".,"))
        return number.size;
    if (last > first)
        return number.data[last] == number.data[first] ? number.size : last;
    bool groups = number.size - last - 1 == GROUP && first <= GROUP && number.data[0] != '0';
    return groups ? number.size : last;
}

static bool spell(ig_text number, ig_amount *amount) {
    if (number.size > IG_MAX_AMOUNT || ig_find_any(number, 0, "-/:") < number.size)
        return false;
    size_t point = point_of(number);
    bool is_grouped = digits_end(number, 0) < point;
    if (is_grouped && (point <= GROUP || digits_end(number, point - GROUP) != point))
        return false;
    while (number.size > point && ig_is_one_of(number.data[number.size - 1], "0.,"))
        number.size--;
    amount->size = 0;
    for (size_t i = 0; i < number.size; i++) {
        if (i == point)
            amount->digits[amount->size++] = '.';
        else if (ig_is_digit((uint8_t)number.data[i]))
            amount->digits[amount->size++] = number.data[i];
    }
    return true;
}

static bool may_touch(ig_text letters) {
    return !letters.size || ig_noun_in(CURRENCIES, letters);
}

static bool stands_apart(ig_text text, size_t start, size_t end) {
    size_t before = start;
    size_t after = end;
    while (before && ig_is_alpha((uint8_t)text.data[before - 1]))
        before--;
    while (after < text.size && ig_is_alpha((uint8_t)text.data[after]))
        after++;
    return may_touch(ig_slice(text, before, start)) && may_touch(ig_slice(text, end, after));
}

bool ig_next_amount(ig_text *rest, ig_amount *amount) {
    const ig_text text = *rest;
    for (size_t start, end = 0; (start = next_digit(text, end)) < text.size;) {
        end = number_end(text, start);
        if (stands_apart(text, start, end) && spell(ig_slice(text, start, end), amount)) {
            *rest = ig_slice(text, end, text.size);
            return true;
        }
    }
    return false;
}

bool ig_read_amount(ig_text text, ig_amount *amount) {
    if (text.size > IG_MAX_AMOUNT + MAX_CURRENCY)
        return false;
    size_t start = next_digit(text, 0);
    size_t end = number_end(text, start);
    if (start == text.size || next_digit(text, end) < text.size)
        return false;
    /* A word of one or two letters belongs to a sign, as in `US$` or `zł`. */
    for (ig_text rest = text, word; ig_next_name_word(&rest, &word);)
        if (word.size > 2 && !may_touch(word))
            return false;
    return ig_next_amount(&text, amount);
}
