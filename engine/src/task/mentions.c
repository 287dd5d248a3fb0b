/* The index of free text: every other run of GRAM letters, and each word too short to be sure of
 * holding one. A search follows the value's rarest runs. */
#include "base/base.h"
#include "detect/alphabet.h"
#include "task/free_text.h"
#include "task/words.h"

#include <stdlib.h>

enum {
    GRAM = 4,
    STRIDE = 2,
    MIN_LONG = GRAM + STRIDE - 1,
    MIN_UNBOUNDED = 8, /* Shorter values turn up by chance inside other words. */
    MAX_VALUE = 512,   /* The start of a longer value stands for it. */
    BUCKET_BITS = 16,
    ALPHABET = 26,
    STEM = 5,
    NEARBY = 200
};

struct ig_bucket {
    uint32_t latest; /* Entries count from 1. */
    uint32_t count;
};

typedef struct entry {
    uint32_t at, earlier;
} entry;

static struct ig_bucket *bucket_of(const ig_free_text *text, const char *letters, size_t size) {
    uint32_t packed = 0;
    memcpy(&packed, letters, size);
    return &text->buckets[packed * UINT32_C(0x9e3779b1) >> (32 - BUCKET_BITS)];
}

static void add_entry(ig_free_text *text, size_t at, size_t size) {
    struct ig_bucket *bucket = bucket_of(text, text->passages.letters.data + at, size);
    ig_buffer_add(&text->entries, &(entry){(uint32_t)at, bucket->latest}, sizeof(entry));
    bucket->latest = (uint32_t)(text->entries.size / sizeof(entry));
    bucket->count++;
}

/* The letters of the word that starts at `at`, or MIN_LONG if it has that many. */
static size_t word_size(const ig_passages *passages, size_t at) {
    size_t size = 1;
    while (size < MIN_LONG && !(passages->settings.data[at + size] & IG_AT_WORD))
        size++;
    return size;
}

void ig_free_text_index(ig_free_text *text, size_t from) {
    if (!text->buckets)
        text->buckets = calloc((size_t)1 << BUCKET_BITS, sizeof *text->buckets);
    const ig_passages *passages = &text->passages;
    size_t end = passages->letters.size - 1;
    for (size_t at = from; text->buckets && at < end; at++) {
        if (at % STRIDE == 0 && at + GRAM <= end)
            add_entry(text, at, GRAM);
        if (passages->settings.data[at] & IG_AT_WORD && word_size(passages, at) < MIN_LONG)
            add_entry(text, at, word_size(passages, at));
    }
    text->failed |= !text->buckets || text->entries.failed;
}

typedef struct probe {
    const ig_free_text *text;
    const ig_search *search;
    size_t size;
    unsigned settings; /* Added to those of each mention. */
} probe;

static bool stands_at(const probe *p, size_t at) {
    const ig_passages *passages = &p->text->passages;
    const ig_passages *needle = &p->text->needle;
    if (at + p->size >= passages->letters.size ||
        memcmp(passages->letters.data + at, needle->letters.data, p->size) != 0)
        return false;
    const char *settings = passages->settings.data + at;
    /* Digits fold to letters, so `15` would be found in every `is`. */
    for (size_t i = 0; p->size < MIN_LONG && i < p->size; i++)
        if ((settings[i] ^ needle->settings.data[i]) & IG_AT_DIGIT)
            return false;
    return (p->size >= MIN_UNBOUNDED && !p->search->whole_words) ||
           settings[0] & settings[p->size] & IG_AT_WORD;
}

static ig_found follow(const probe *p, const struct ig_bucket *bucket, size_t offset) {
    const ig_search *search = p->search;
    entry found;
    for (uint32_t number = bucket->latest; number; number = found.earlier) {
        if (!*search->budget)
            return IG_FOUND_UNSURE;
        --*search->budget;
        memcpy(&found, p->text->entries.data + (number - 1) * sizeof found, sizeof found);
        size_t at = found.at - offset;
        if (found.at >= offset && stands_at(p, at) &&
            search->on_mention(search->user, at,
                               (uint8_t)p->text->passages.settings.data[at] | p->settings))
            return IG_FOUND_ONE;
    }
    return IG_FOUND_NONE;
}

static ig_found find_needle(const probe *p) {
    const ig_free_text *text = p->text;
    const char *letters = text->needle.letters.data;
    if (p->size < MIN_LONG)
        return follow(p, bucket_of(text, letters, word_size(&text->needle, 0)), 0);
    ig_found found = IG_FOUND_NONE;
    for (size_t phase = 0; phase < STRIDE && !found; phase++) {
        size_t rarest = phase;
        for (size_t at = phase; at + GRAM <= p->size; at += STRIDE)
            if (bucket_of(text, letters + at, GRAM)->count <
                bucket_of(text, letters + rarest, GRAM)->count)
                rarest = at;
        found = follow(p, bucket_of(text, letters + rarest, GRAM), rarest);
    }
    return found;
}

/* A way to write a value that the letters do not see through by themselves. */
typedef struct spelling {
    bool names_at, names_dot; /* As in `ann at example dot com`. */
    bool is_reversed;
    unsigned shift;
} spelling;

static char shifted(char c, unsigned shift) {
    return shift && ig_is_alpha((uint8_t)c) ? (char)('a' + (ig_lower(c) - 'a' + shift) % ALPHABET)
                                            : c;
}

static bool has_letter(ig_text value) {
    return ig_next_name_word(&value, &(ig_text){0});
}

static void spell(ig_buffer *out, ig_text value, spelling how) {
    ig_buffer_clear(out);
    for (size_t i = 0; i < value.size; i++) {
        char c = value.data[how.is_reversed ? value.size - 1 - i : i];
        if (c == '@' && how.names_at)
            ig_buffer_add_string(out, " at ");
        else if (c == '.' && how.names_dot)
            ig_buffer_add_string(out, " dot ");
        else
            ig_buffer_add(out, &(char){shifted(c, how.shift)}, 1);
    }
}

static ig_found find_spelling(ig_free_text *text, ig_text value, const ig_search *search,
                              spelling how) {
    if ((how.names_at && !memchr(value.data, '@', value.size)) ||
        (how.names_dot && !memchr(value.data, '.', value.size)))
        return IG_FOUND_NONE;
    spell(&text->spelling, value, how);
    ig_buffer_clear(&text->needle.letters);
    ig_buffer_clear(&text->needle.settings);
    ig_add_passage(&text->needle, ig_buffer_text(&text->spelling), (ig_reading){0});
    if (text->spelling.failed || text->needle.letters.failed || text->needle.settings.failed)
        return IG_FOUND_UNSURE;
    size_t size = text->needle.letters.size - 1;
    bool is_concealed = how.is_reversed || how.shift;
    if (size < (is_concealed ? MIN_UNBOUNDED : 1))
        return IG_FOUND_NONE;
    return find_needle(&(probe){text, search, size, is_concealed ? IG_AT_ORDER : 0});
}

ig_found ig_free_text_find(ig_free_text *text, ig_text value, const ig_search *search) {
    static const spelling spellings[] = {{0},
                                         {.names_at = true},
                                         {.names_dot = true},
                                         {.names_at = true, .names_dot = true},
                                         {.is_reversed = true}};
    if (!text->buckets)
        return IG_FOUND_NONE;
    value.size = IG_MIN(value.size, (size_t)MAX_VALUE);
    ig_found found = IG_FOUND_NONE;
    for (size_t i = 0; i < IG_COUNT(spellings) && !found; i++)
        found = find_spelling(text, value, search, spellings[i]);
    /* A shift leaves a number as it is, and would only make it look concealed. */
    for (unsigned shift = 1; shift < ALPHABET && !found && has_letter(value); shift++)
        found = find_spelling(text, value, search, (spelling){.shift = shift});
    return found;
}

bool ig_free_text_precedes(const ig_free_text *text, size_t at, ig_text word) {
    char stem[STEM];
    size_t size = IG_MIN(word.size, sizeof stem);
    for (size_t i = 0; i < size; i++)
        stem[i] = (char)(ig_fold_of((uint8_t)word.data[i]) & IG_LETTER_CODE);
    const char *letters = text->passages.letters.data;
    for (size_t back = size; back <= IG_MIN(at, (size_t)NEARBY) && letters[at - back]; back++)
        if (text->passages.settings.data[at - back] & IG_AT_WORD &&
            memcmp(letters + at - back, stem, size) == 0)
            return true;
    return false;
}
