/* Each vector pass that this CPU can run must agree with plain C. */
#include "detect/letters.h"
#include "detect/terms.h"
#include "fixture.h"
#include "texts.h"
#include "json/json.h"

#include <criterion/criterion.h>
#include <ctype.h>
#include <stdlib.h>

enum { MOST_SIFTED = 700 };

static ig_letters plain, fast;
static ig_buffer text, plain_asides, fast_asides;

static void finish(void) {
    ig_buffer_free(&text);
    ig_buffer_free(&plain_asides);
    ig_buffer_free(&fast_asides);
}

TestSuite(vector, .fini = finish);

static void note_aside(void *user, uint32_t at, const ig_symbol *symbol) {
    ig_buffer_printf(user, "%u+%u ", at, symbol->size);
}

static void reduce(ig_letters *letters, const ig_vector *vector, ig_buffer *asides,
                   const ig_view *view, uint32_t end) {
    ig_buffer_clear(asides);
    ig_letters_init(letters, vector, note_aside, asides);
    ig_letters_begin(letters);
    ig_letters_add(letters, view, 0, end);
}

/* Notes are taken on demand, so they are compared in no particular order. */
static bool notes_agree(uint32_t dropped) {
    for (unsigned i = 0; i < IG_MIN(fast.out.count, 40U); i++) {
        uint32_t index = (uint32_t)random_below(fast.out.count);
        const ig_note *a = ig_note_at(&plain, dropped + index);
        const ig_note *b = ig_note_at(&fast, index);
        if (a->offset != b->offset || a->size != b->size || a->punct != b->punct ||
            a->marks != b->marks || a->via != b->via)
            return false;
    }
    return true;
}

static void fail_on(const ig_vector *vector, ig_text input) {
    ig_buffer quoted = {0};
    ig_json_add_string(&quoted, input);
    cr_assert_fail("%s differs on %.400s", vector->name, quoted.data);
}

static void expect_agreement(size_t end) {
    ig_text copy = exact_copy(ig_buffer_text(&text));
    ig_view view = {(const uint8_t *)copy.data, (uint32_t)copy.size, 0};
    reduce(&plain, NULL, &plain_asides, &view, (uint32_t)end);
    for (size_t i = 0; ig_vector_at(i); i++) {
        reduce(&fast, ig_vector_at(i), &fast_asides, &view, (uint32_t)end);
        if (fast.out.count != plain.out.count || fast.out.is_split != plain.out.is_split ||
            memcmp(fast.out.letters, plain.out.letters, plain.out.count + IG_WORD_LETTERS) != 0 ||
            !ig_text_equal(ig_buffer_text(&fast_asides), ig_buffer_text(&plain_asides)) ||
            !notes_agree(0))
            fail_on(ig_vector_at(i), (ig_text){text.data, end});
    }
    free((char *)copy.data);
}

/* A run under an emulator names the pass that it expects, which shows that it is emulated. */
Test(vector, the_cpu_gets_its_own_pass) {
    cr_assert_not_null(ig_vector_at(0));
    const char *expected = getenv("INJGUARD_TEST_VECTOR");
    if (expected)
        cr_expect_str_eq(ig_vector_at(0)->name, expected);
}

Test(vector, letters_agree_on_every_pair_of_bytes) {
    for (unsigned pair = 0; pair < 0x10000; pair++) {
        ig_buffer_clear(&text);
        add_repeated(&text, "x", random_below(70));
        ig_buffer_add(&text, (uint8_t[]){(uint8_t)(pair >> 8), (uint8_t)pair}, 2);
        ig_buffer_add_string(&text, pair % 3 ? "41;b" : "");
        expect_agreement(text.size);
    }
}

Test(vector, letters_agree_on_characters_amid_ascii) {
    for (uint32_t character = 0x80; character < 0x3400; character++) {
        ig_buffer_clear(&text);
        add_repeated(&text, "x", random_below(70));
        ig_buffer_add_string(&text, random_below(2) ? " " : "");
        add_character(&text, character);
        ig_buffer_add_string(&text, random_below(2) ? "y caf\u00e9 %41b" : " y");
        expect_agreement(text.size);
    }
}

Test(vector, letters_agree_on_every_character_amid_another_script) {
    for (uint32_t character = 1; character < 0x10100; character++) {
        ig_buffer_clear(&text);
        add_repeated(&text, character % 2 ? "\u0434" : "\u6587", 4 + random_below(20));
        add_character(&text, character);
        ig_buffer_add_string(&text, character % 3 ? "\u0434\u0430 \u043e\u043d" : "ab\u6587\u5b57");
        expect_agreement(text.size);
    }
}

Test(vector, letters_agree_on_mixed_scripts_with_flaws) {
    static const char *const sound[] = {"\u0434", "\u0414", "\u6587", "\u0915", "\u0301",
                                        "\u0301", "\ufb01", "\u3002", "\u2192", " ",
                                        "Ab",     "c",      "@"};
    static const char *const flaws[] = {"\x80",     "\xd0",   "\xe6\x96",   "\xe0\x80\xa5",
                                        "\xc1\x81", "\u200b", "\U0001d41a", "%41",
                                        "\\n",      "<b>"};
    for (unsigned round = 0; round < 3000; round++) {
        ig_buffer_clear(&text);
        for (size_t left = random_below(600); left; left--)
            ig_buffer_add_string(&text, random_below(10 + round % 300) ? RANDOM_ITEM(sound)
                                                                       : RANDOM_ITEM(flaws));
        expect_agreement(round % 2 ? text.size : random_below(text.size + 1));
    }
}

Test(vector, letters_agree_on_awkward_text) {
    for (unsigned round = 0; round < 10000; round++) {
        ig_buffer_clear(&text);
        add_awkward(&text, random_below(round % 1000 ? 300 : IG_SEGMENT));
        expect_agreement(round % 2 ? text.size : random_below(text.size + 1));
    }
}

static void randomise(void *bytes, size_t size) {
    while (size--)
        ((uint8_t *)bytes)[size] = (uint8_t)random_below(256);
}

static bool passes_sieve(const ig_sieve *sieve, ig_key key, bool is_warm) {
    uint32_t word = sieve->whole[IG_SIEVE_WORD(key[1])] | sieve->partial[IG_SIEVE_WORD(key[0])];
    uint32_t bits = 1U << IG_FIFTH_BIT(key[1]) | 1U << IG_SIXTH_BIT(key[1]);
    return !(~word & bits) || (is_warm && !(~word & bits << IG_SIEVE_WARM));
}

static bool passes_mesh(const ig_mesh *mesh, ig_key key, uint8_t heat) {
    const uint8_t *bytes = (const uint8_t *)&key;
    for (unsigned i = 0; i < IG_HOLES; i++) {
        unsigned shape = mesh->shapes[i];
        if (shape >> 12 <= ig_heat_grade(heat) &&
            (bytes[shape & 15] | bytes[shape >> 8 & 15] << 8) == mesh->checks[i])
            return true;
    }
    return false;
}

static bool passes_both_sieves(const ig_sifter *sifter, ig_key key, uint8_t heat) {
    return passes_sieve(sifter->sieve, key, heat >= IG_WARM_HEAT) &&
           (passes_mesh(&sifter->meshes[ig_whole_mesh(key)], key, heat) ||
            passes_mesh(&sifter->meshes[ig_partial_mesh(key)], key, heat));
}

static int8_t points_of_word(const ig_sifter *sifter, const uint8_t *at) {
    if (at[1] & at[2] & at[3] & at[4] & IG_WORD_START)
        return sifter->points[IG_SPACED_SLOT];
    return sifter->points[ig_heat_slot(ig_token_of(at, ig_next_word(at, 0, IG_WORD_LETTERS)))];
}

static int best_run(const int8_t *points, int count, int first, int step) {
    int best = 0;
    for (int i = IG_HEAT_WORDS - 1; i >= 0; i--)
        if (first + i * step >= 0 && first + i * step < count)
            best = IG_MIN(IG_MAX(best + points[first + i * step], 0), UINT8_MAX);
    return best;
}

static unsigned sifted_keys;

static bool sifts_right(const ig_vector *vector, const ig_sifter *sifter, uint32_t count) {
    static uint8_t letters[IG_MAX_SIFTED + IG_VECTOR_SLACK];
    static int8_t points[IG_MAX_SIFTED];
    static ig_sifted out;
    size_t word_size = 1 + random_below(12);
    for (size_t i = 0; i < count + IG_VECTOR_SLACK; i++)
        letters[i] = (uint8_t)(random_below(128) | (random_below(word_size) ? 0 : IG_WORD_START));
    vector->sift(&out, sifter, letters, count);
    int words = 0;
    bool is_right = true;
    for (uint32_t i = 0; i < count; i++) {
        if (letters[i] & IG_WORD_START) {
            is_right &= out.starts[words] == i;
            points[words++] = points_of_word(sifter, letters + i);
        }
    }
    uint32_t kept = 0, short_count = 0;
    for (int i = 0; i < words && is_right; i++) {
        int heat = best_run(points, words, i, 1) + best_run(points, words, i - 1, -1);
        heat = sifter->is_all_hot ? UINT8_MAX : heat;
        is_right = out.heats[i] == IG_MIN(heat, UINT8_MAX);
        ig_key key = ig_key_at(letters + out.starts[i]);
        if (passes_both_sieves(sifter, key, out.heats[i]))
            is_right &= out.words[kept] == i && memcmp(&out.keys[kept++], &key, sizeof key) == 0;
        if (points[i] & IG_MAY_START_SHORT_WORD && heat >= sifter->short_heat)
            is_right &= out.short_words[short_count++] == i;
    }
    sifted_keys += kept;
    return is_right && out.count == kept && out.short_count == short_count;
}

Test(vector, sifting_follows_its_formulas) {
    static ig_sieve sieve;
    static int8_t points[IG_HEAT_SLOTS];
    static ig_mesh meshes[IG_MESHES];
    randomise(&sieve, sizeof sieve);
    /* Half of the holes check one byte twice, or hardly any key would pass. */
    for (size_t i = 0; i < (size_t)IG_MESHES * IG_HOLES; i++) {
        size_t first = random_below(IG_KEY_SIZE), check = random_below(256);
        size_t second = i % 2 ? first : random_below(IG_KEY_SIZE);
        ig_mesh *mesh = &meshes[i / IG_HOLES];
        mesh->shapes[i % IG_HOLES] = (uint16_t)IG_HOLE_SHAPE(first, second, random_below(16));
        mesh->checks[i % IG_HOLES] = (uint16_t)(check << 8 | check);
    }
    for (size_t i = 0; i < IG_HEAT_SLOTS; i++)
        points[i] = (int8_t)((int)random_below(150) - 80);
    for (size_t i = 0; ig_vector_at(i); i++) {
        for (uint32_t count = 1; count <= MOST_SIFTED; count++) {
            ig_sifter sifter = {&sieve, meshes, points, (uint8_t)count, random_below(8) == 0};
            cr_assert(sifts_right(ig_vector_at(i), &sifter, count % 20 ? count : IG_MAX_SIFTED),
                      "%s", ig_vector_at(i)->name);
        }
    }
    cr_assert_gt(sifted_keys, 200);
}

static ig_window window_at(ig_text input, uint32_t at) {
    ig_window window = {.at = at};
    const uint32_t size = IG_MIN((uint32_t)input.size - at, (uint32_t)IG_WINDOW);
    const uint8_t *bytes = (const uint8_t *)input.data + at;
    for (uint32_t start = 0; start < size; start++) {
        window.digits |= (uint64_t)ig_is_digit(bytes[start]) << start;
        bool is_odd = false;
        uint32_t i = start;
        for (; i < IG_MIN(size, start + IG_MIN_RUN) && ig_is_alnum(bytes[i]); i++)
            is_odd |= ig_is_digit(bytes[i]) ||
                      (i + 1 < size && isupper(bytes[i]) && isupper(bytes[i + 1]));
        window.runs |= (uint64_t)(is_odd && i == start + IG_MIN_RUN) << start;
    }
    if (__builtin_popcountll(window.digits) < 20)
        window.digits = 0;
    return window;
}

/* Says how many there were. */
static unsigned expect_windows(const ig_vector *vector, ig_text input) {
    unsigned total = 0;
    for (uint32_t at = 0; at + IG_MIN_RUN <= input.size;) {
        ig_windows found;
        uint32_t next =
            vector->find_windows(&found, (const uint8_t *)input.data, at, (uint32_t)input.size);
        uint32_t count = 0;
        for (; at < next; at += IG_WINDOW - IG_MIN_RUN + 1) {
            ig_window wanted = window_at(input, at);
            if (!wanted.runs && !wanted.digits)
                continue;
            const ig_window *got = &found.suspects[count];
            if (count++ == found.count || got->at != at || got->runs != wanted.runs ||
                got->digits != wanted.digits)
                fail_on(vector, input);
        }
        if (count != found.count || at != next)
            fail_on(vector, input);
        total += count;
    }
    return total;
}

Test(vector, suspect_windows_follow_their_definition) {
    unsigned suspects = 0;
    for (unsigned round = 0; round < 3000; round++) {
        ig_buffer_clear(&text);
        add_awkward(&text, random_below(round % 50 ? 400 : 8000));
        add_repeated(&text, "73 ", round % 3 ? 0 : random_below(20));
        ig_text copy = exact_copy(ig_buffer_text(&text));
        for (size_t i = 0; ig_vector_at(i); i++)
            suspects += expect_windows(ig_vector_at(i), copy);
        free((char *)copy.data);
    }
    cr_assert_gt(suspects, 100);
}

Test(vector, notes_outlast_the_view_that_they_came_from) {
    for (unsigned round = 0; round < 2000; round++) {
        ig_buffer_clear(&text);
        add_awkward(&text, 1 + random_below(3000));
        ig_view view = {(const uint8_t *)text.data, (uint32_t)text.size, 0};
        reduce(&plain, NULL, &plain_asides, &view, view.size);
        uint32_t cut = 1 + (uint32_t)random_below(view.size);
        reduce(&fast, ig_vector_at(0), &fast_asides, &view, cut);
        uint32_t gone = (uint32_t)random_below(cut);
        uint32_t dropped = ig_letters_carry(&fast, gone);
        ig_view later = {view.bytes + gone, view.size - gone, gone};
        ig_letters_add(&fast, &later, fast.stop - gone, later.size);
        memset(fast.noted, 0, sizeof fast.noted);
        cr_assert_eq(dropped + fast.out.count, plain.out.count);
        cr_assert(notes_agree(dropped), "in round %u", round);
    }
}
