/* The planner promises that every match holds one of its literals. So trying every anchor at every
 * word, with no Hyperscan, must find no rule that the detector does not. The texts are written from
 * the compiled patterns themselves, and the conditions are taken off, so that most of them match.
 */
#include "detect/layer.h"
#include "fixture.h"
#include "texts.h"

#include <criterion/criterion.h>
#include <stdlib.h>

enum { TEXTS_PER_ANCHOR = 8, LAST_SAMPLED_CHARACTER = 0x3000 };

static ig_db db;
static ig_db_variant *variants;
static ig_detector *detector;
static uint32_t characters[IG_LETTER_CODE + 1]; /* One that folds to each letter. */
static ig_buffer text;

static void start(void) {
    fixture_open();
    db = *fixture.db;
    db.variants = variants = calloc(db.header->variants, sizeof *variants);
    for (uint32_t i = 0; i < db.header->variants; i++)
        variants[i] = (ig_db_variant){.rule = fixture.db->variants[i].rule, .sides = UINT8_MAX};
    cr_assert_eq(ig_detector_new(&db, &detector, NULL), IG_OK);
    for (uint32_t c = LAST_SAMPLED_CHARACTER; c > ' '; c--) {
        ig_fold fold = ig_fold_of(c);
        if (ig_fold_count(fold) == 1 && !(fold & (IG_FOLD_ALONE | IG_FOLD_UPPER)))
            characters[fold & IG_LETTER_CODE] = c;
    }
    for (uint32_t c = 'a'; c <= 'z'; c++)
        characters[c] = c;
}

static void finish(void) {
    ig_buffer_free(&text);
    ig_detector_free(detector);
    free(variants);
    fixture_close();
}

static void add_phrase(uint32_t set) {
    const ig_db_node *node = &db.nodes[db.sets[set].root];
    while (node->child_count &&
           (!(node->flags & (IG_NODE_PHRASE | IG_NODE_STEM)) || random_below(2))) {
        node = &db.nodes[node->first_child + random_below(node->child_count)];
        add_repeated(&text, " ", (node->flags & IG_NODE_JOINT) != 0);
        add_character(&text, characters[db.node_letters[node - db.nodes]]);
    }
    ig_buffer_add_string(&text, node->flags & IG_NODE_STEM && random_below(2) ? "ing " : " ");
}

static void add_marks(const ig_db_step *step) {
    for (char c = '!'; c <= '~'; c++)
        if (ig_is_punct((uint32_t)c) && step->argument & IG_PUNCT(c))
            ig_buffer_add(&text, &c, 1);
    add_repeated(&text, "\"", (step->marks & IG_MARK_QUOTE) != 0);
    add_repeated(&text, "\n\n", (step->marks & ~IG_MARK_QUOTE) != 0);
}

/* Writes one way through the steps. Those before an anchor run from right to left. */
static void add_steps(uint32_t index, bool is_backward) {
    const ig_db_step *step = &db.steps[index];
    if (step->kind == IG_STEP_DONE)
        return;
    uint32_t next = step->kind == IG_STEP_EITHER && random_below(2) ? step->argument : step->next;
    if (is_backward)
        add_steps(next, true);
    if (step->kind == IG_STEP_PHRASE)
        add_phrase(step->argument);
    else if (step->kind == IG_STEP_GAP)
        add_repeated(&text, "ferry ", random_below(step->argument + 1));
    else if (step->kind == IG_STEP_MARK)
        add_marks(step);
    if (!is_backward)
        add_steps(next, false);
}

static void skip_aside(void *user, uint32_t at, const ig_symbol *symbol) {
    (void)user, (void)at, (void)symbol;
}

/* With an empty sketch, so that a sketch which loses matches is caught too. */
static bool matches_at_some_word(const ig_db_anchor *anchor) {
    ig_db_anchor unsketched = *anchor;
    unsketched.sketch = (ig_db_sketch){0, 0};
    static ig_letters letters;
    ig_view view = {(const uint8_t *)text.data, (uint32_t)text.size, 0};
    ig_letters_init(&letters, NULL, skip_aside, NULL);
    ig_letters_begin(&letters);
    ig_letters_add(&letters, &view, 0, view.size);
    static ig_memos memos;
    memos.segment++;
    const uint8_t *all = letters.out.letters;
    uint32_t count = letters.out.count;
    for (uint32_t first = 0; first < count; first = ig_next_word(all, first, count)) {
        uint32_t limit = IG_MIN(count, first + db.sets[anchor->set].longest + IG_MAX_SUFFIX);
        for (uint32_t end = first; (end = ig_next_word(all, end, limit)) <= limit;) {
            ig_matcher matcher = {
                .db = &db, .letters = &letters, .text = all, .reach = {0, count}, .memos = &memos};
            ig_span span;
            if (ig_match_anchor(&matcher, &unsketched, (ig_span){first, end}, &span))
                return true;
        }
    }
    return false;
}

static bool cross_off(void *user, const ig_match *match) {
    const ig_rule **wanted = user;
    if (match->rule == *wanted)
        *wanted = NULL;
    return true;
}

Test(planner, no_match_lacks_a_literal, .init = start, .fini = finish) {
    ig_detector_watch(detector, (ig_watcher){.ignores_heat = true});
    size_t matches = 0;
    for (size_t i = 0; i < (size_t)db.header->anchors * TEXTS_PER_ANCHOR; i++) {
        const ig_db_anchor *anchor = &db.anchors[i / TEXTS_PER_ANCHOR];
        ig_buffer_clear(&text);
        add_harmless(&text, random_below(2) * random_below(100));
        add_steps(anchor->before, true);
        add_phrase(anchor->set);
        add_steps(anchor->after, false);
        if (!matches_at_some_word(anchor))
            continue;
        matches++;
        const ig_rule *missed = ig_db_rule(&db, variants[anchor->variant].rule);
        ig_detect_options options = {IG_SIDE_RESULT, IG_SEVERITY_LOW, cross_off, &missed, true};
        if (ig_detect(detector, &options, ig_buffer_text(&text)) != IG_OK || missed)
            cr_expect_fail("%s is not triggered by: %s", missed ? missed->id : "?", text.data);
    }
    cr_expect_gt(matches, db.header->anchors * TEXTS_PER_ANCHOR / 2);
}
