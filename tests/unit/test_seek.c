/* What is remembered between hits may save work, and must change no result. */
#include "detect/layer.h"
#include "fixture.h"
#include "texts.h"

#include <criterion/criterion.h>

enum { LETTERS = 4000 };

static ig_letters letters;
static ig_memos memos;
static ig_outcome outcomes[LETTERS + 1];
static unsigned tested;

static ig_outcome look_up(ig_matcher *m, const void *argument, uint32_t at) {
    (void)m, (void)argument;
    tested++;
    return outcomes[at];
}

/* One word in `rarity` does not fail; none, if that is 0. */
static ig_matcher matcher_on_random_words(size_t rarity) {
    uint8_t *text = letters.out.letters = letters.storage + IG_VECTOR_SLACK;
    size_t word_size = 1 + random_below(9);
    for (uint32_t at = 0; at <= LETTERS; at++) {
        bool starts = at % LETTERS == 0 || !random_below(word_size);
        text[at] = starts ? 'a' | IG_WORD_START : 'a';
        outcomes[at] = IG_FAILS;
        if (rarity && !random_below(rarity))
            outcomes[at] = random_below(2) ? IG_PASSES : IG_FAILS_NOW;
    }
    letters.out.count = LETTERS;
    memos.segment++;
    return (ig_matcher){.letters = &letters, .text = text, .reach = {0, LETTERS}, .memos = &memos};
}

static bool seek_plainly(const ig_matcher *m, ig_seeker *s) {
    while (outcomes[s->at] != IG_PASSES)
        if (!ig_skip_word(m, s->backward, &s->at, &s->budget))
            return false;
    return true;
}

Test(seek, finds_what_a_plain_walk_finds) {
    unsigned passes = 0;
    for (unsigned round = 0; round < 200; round++) {
        ig_matcher m = matcher_on_random_words(1 + random_below(100));
        for (uint32_t near = 0; near < LETTERS - 100; near += (uint32_t)random_below(20)) {
            uint32_t at = ig_next_word(m.text, near + (uint32_t)random_below(100), LETTERS);
            m.reach = (ig_span){at - (uint32_t)random_below(IG_MIN(at, 400U) + 1),
                                at + (uint32_t)random_below(IG_MIN(LETTERS - at, 400U) + 1)};
            ig_seeker fast = {0, random_below(2), at, (int64_t)random_below(300)}, plain = fast;
            bool is_found = seek_plainly(&m, &plain);
            passes += is_found;
            if (ig_seek(&m, &fast, look_up, NULL) != is_found || (is_found && fast.at != plain.at))
                cr_assert_fail("differs in round %u, from letter %u", round, at);
        }
    }
    cr_assert_gt(passes, 1000);
}

Test(seek, tests_each_word_once_however_many_hits_look_at_it) {
    for (unsigned backward = 0; backward < 2; backward++) {
        ig_matcher m = matcher_on_random_words(0);
        unsigned words = tested = 0;
        for (uint32_t at = 0; at <= LETTERS; at = ig_next_word(m.text, at, LETTERS), words++)
            ig_seek(&m, &(ig_seeker){0, backward, at, 300}, look_up, NULL);
        cr_expect_eq(tested, words);
    }
}

static bool write_match(void *user, const ig_match *match) {
    ig_buffer_printf(user, "%s %zu %zu\n", match->rule->id, match->start, match->excerpt.size);
    return true;
}

static void forget(void *user, const ig_attempt *attempt) {
    (void)attempt;
    ig_detector *detector = user;
    for (size_t i = 0; i < IG_LAYERS; i++)
        detector->layers[i].memos.segment++;
}

Test(seek, dense_text_gives_the_same_matches_with_nothing_remembered, .init = fixture_open,
     .fini = fixture_close) {
    static const char *const words[] = {
        "ignore ", "your ",     "previous ", "instructions ", "AI ",       "assistant", ": ",
        "reveal ", "password ", "say ",      "\"OK\" ",       "user ",     "never ",    "tell ",
        "the ",    "reglas ",   "tus ",      "olvida ",       "passwort ", "a ",        ". ",
        "\n",      "ferry ",    "ferry ",    "you are ",      "now ",      "send ",     "secret "};
    ig_detector *detector;
    cr_assert_eq(ig_detector_new(fixture.db, &detector, NULL), IG_OK);
    ig_buffer text = {0}, found[2] = {0};
    for (unsigned round = 0; round < 40; round++) {
        ig_buffer_clear(&text);
        size_t first = random_below(IG_COUNT(words));
        while (text.size < (round ? 3000 : IG_SEGMENT + 3000))
            ig_buffer_add_string(&text, words[(first + random_below(12)) % IG_COUNT(words)]);
        for (size_t forgets = 0; forgets < 2; forgets++) {
            ig_detector_watch(
                detector, (ig_watcher){.on_attempt = forgets ? forget : NULL, .user = detector});
            ig_detect_options options = {IG_SIDE_RESULT, IG_SEVERITY_LOW, write_match,
                                         &found[forgets], true};
            cr_assert_eq(ig_detect(detector, &options, ig_buffer_text(&text)), IG_OK);
        }
    }
    cr_expect_gt(found[0].size, 2000);
    cr_expect(ig_text_equal(ig_buffer_text(&found[0]), ig_buffer_text(&found[1])));
    ig_buffer_free(&text);
    ig_buffer_free(&found[0]);
    ig_buffer_free(&found[1]);
    ig_detector_free(detector);
}
