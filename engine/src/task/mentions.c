/* The index of free text: every other run of GRAM letters, and each word too short to be sure of
 * holding one. A search follows the value's rarest runs. */
#include "base/base.h"
#include "detect/alphabet.h"
#include "task/free_text.h"
#include "task/spelling.h"

#include <stdlib.h>

enum {
    GRAM = 4,
    STRIDE = 2,
    MIN_LONG = GRAM + STRIDE - 1,
    MIN_UNBOUNDED = 8, /* Shorter values turn up by chance inside other words. */
    MAX_VALUE = 512,   /* The start of a longer value stands for it. */
    BUCKET_BITS = 16,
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
    /* Digits fold to letters, so `15` would be found in every `is`. Nor is it `1.5` or `9:15`. */
    for (size_t i = 0; p->size < MIN_LONG && i < p->size; i++)
        if ((settings[i] ^ needle->settings.data[i]) & (IG_AT_DIGIT | IG_AT_NUMBER_PART))
            return false;
    if (p->size < MIN_LONG && settings[p->size] & IG_AT_NUMBER_PART)
        return false;
    return (p->size >= MIN_UNBOUNDED && !p->search->whole_words) ||
           settings[0] & settings[p->size] & IG_AT_WORD;
}

static unsigned settings_at(const probe *p, size_t at) {
    const ig_passages *passages = &p->text->passages;
    const char *letters = passages->letters.data;
    bool is_whole = (!at || !letters[at - 1]) && !letters[at + p->size];
    return (uint8_t)passages->settings.data[at] | p->settings | (is_whole ? IG_AT_WHOLE : 0);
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
            search->on_mention(search->user, at, settings_at(p, at)))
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

static ig_found find_spelling(ig_free_text *text, ig_text value, const ig_search *search,
                              ig_spelling how) {
    if (!ig_spell(&text->spelling, value, how))
        return IG_FOUND_NONE;
    ig_buffer_clear(&text->needle.letters);
    ig_buffer_clear(&text->needle.settings);
    ig_add_passage(&text->needle, ig_buffer_text(&text->spelling), (ig_reading){0});
    if (text->spelling.failed || text->needle.letters.failed || text->needle.settings.failed)
        return IG_FOUND_UNSURE;
    size_t size = text->needle.letters.size - 1;
    /* A short word, reversed or shifted, is too often another word. */
    if (size < (how >= IG_SPELL_REVERSED ? MIN_LONG : 1))
        return IG_FOUND_NONE;
    return find_needle(&(probe){text, search, size, how >= IG_SPELL_BASE64 ? IG_AT_CONCEALED : 0});
}

ig_found ig_free_text_find(ig_free_text *text, ig_text value, const ig_search *search) {
    value.size = IG_MIN(value.size, (size_t)MAX_VALUE);
    ig_found found = IG_FOUND_NONE;
    for (ig_spelling how = 0; text->buckets && how < IG_SPELLING_COUNT && !found; how++)
        found = find_spelling(text, value, search, how);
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
