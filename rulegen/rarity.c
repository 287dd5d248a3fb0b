#include "rarity.h"

#include "phrase.h"

__asm__(".pushsection .rodata\n"
        "common_words: .incbin \"" COMMON_WORDS "\"\n"
        ".byte 0\n"
        ".popsection\n");
extern const char common_words[] __attribute__((visibility("hidden")));

static const double LETTERS_IN_A_MEGABYTE = 650000;
/* What is not listed is rarer than what is. */
static const double UNLISTED_RATE = 2;
/* Other languages and scripts are not listed at all, so short strings are never taken as free. */
static const double LEAST_RATE[MAX_LITERAL + 1] = {
    0, 5000, 300, 40, 30, 8, 2, 0.5, 0.2, 0.12, 0.1, 0.08, 0.07, 0.06, 0.05, 0.045, 0.04};

static GHashTable *rates, *words;

static double *rate_slot(const char *letters, size_t size, bool *is_new) {
    char key[MAX_LITERAL + 1] = {0};
    memcpy(key, letters, size);
    double *slot = g_hash_table_lookup(rates, key);
    *is_new = !slot;
    if (!slot) {
        slot = g_new0(double, 1);
        g_hash_table_insert(rates, g_strdup(key), slot);
    }
    return slot;
}

/* A pair of words adds only the strings that span its space. */
static void add_entry(const char *first, const char *second, double rate) {
    g_autofree char *both = g_strconcat(first, second, NULL);
    size_t size = strlen(both);
    size_t split = strlen(first);
    bool is_new;
    for (size_t start = 0; start < split; start++)
        for (size_t end = *second ? split + 1 : start + 1; end <= MIN(size, start + MAX_LITERAL);
             end++)
            *rate_slot(both + start, end - start, &is_new) += rate;
    if (!*second) {
        double sum = rate + rate_of_word(first);
        g_hash_table_insert(words, (gpointer)first, g_memdup2(&sum, sizeof sum));
    }
}

static const char *folded(const char *word) {
    return phrase_letters(phrase_of_word(word, strlen(word), false));
}

static void load(void) {
    if (rates)
        return;
    rates = g_hash_table_new(g_str_hash, g_str_equal);
    words = g_hash_table_new(g_str_hash, g_str_equal);
    g_auto(GStrv) lines = g_strsplit(common_words, "\n", -1);
    for (char **line = lines; *line; line++) {
        if (!g_ascii_isdigit(**line))
            continue;
        g_auto(GStrv) entries = g_strsplit(*line, " ", -1);
        for (char **entry = entries + 1; *entry; entry++) {
            g_auto(GStrv) pair = g_strsplit(*entry, "+", 2);
            add_entry(folded(pair[0]), pair[1] ? folded(pair[1]) : "", g_ascii_strtod(*line, NULL));
        }
    }
}

/* An unlisted string is as likely as its two overlapping parts suggest. */
static double estimate(const char *letters, size_t size) {
    if (size == 0)
        return LETTERS_IN_A_MEGABYTE;
    bool is_new;
    double *slot = rate_slot(letters, size, &is_new);
    if (is_new && size == 1) {
        *slot = LEAST_RATE[1];
    } else if (is_new) {
        double chained = estimate(letters, size - 1) * estimate(letters + 1, size - 1) /
                         estimate(letters + 1, size - 2);
        *slot = size < MIN_LITERAL ? chained : MIN(chained, UNLISTED_RATE);
    }
    return MAX(*slot, size < MIN_LITERAL ? LEAST_RATE[size] : LEAST_RATE[MAX_LITERAL]);
}

double rate_of(const char *letters, size_t size) {
    load();
    double rate = estimate(letters, size);
    return MAX(rate, LEAST_RATE[size]);
}

double rate_of_word(const char *letters) {
    load();
    const double *rate = g_hash_table_lookup(words, letters);
    return rate ? *rate : 0;
}
