#include "pattern.h"

#include "detect/letters.h"

#include <stdlib.h>

enum { MAX_NESTING = 32 };

typedef struct parser {
    place where;
    unsigned depth;
    bool failed;
} parser;

// Patterns share their parts, and last until the compiler exits.
// NOLINTBEGIN(clang-analyzer-unix.Malloc)

pattern *pattern_new(pattern_kind kind, place where) {
    pattern *tree = g_new0(pattern, 1);
    *tree = (pattern){.kind = kind, .where = where, .items = g_ptr_array_new()};
    return tree;
}

/* Returns a harmless pattern, so that parsing winds down and later lines are still checked. */
static pattern *fail(parser *p, const char *message, const char *help) {
    if (!p->failed)
        report_error(p->where, help, "%s", message);
    p->failed = true;
    p->where.at += strlen(p->where.at);
    return pattern_new(PATTERN_SEQUENCE, p->where);
}

static bool take(parser *p, const char *token) {
    if (!g_str_has_prefix(p->where.at, token))
        return false;
    p->where.at += strlen(token);
    return true;
}

static char next_token(parser *p) {
    p->where.at += strspn(p->where.at, " \t");
    return *p->where.at;
}

static bool is_word_character(const char *at) {
    gunichar c = g_utf8_get_char(at);
    ig_fold fold = ig_fold_of(c);
    return c < 0x80 ? ig_is_alnum(c) : ig_fold_count(fold) || fold & IG_FOLD_DISGUISED;
}

static pattern *word_pattern(place where, size_t size, bool is_stem) {
    pattern *tree = pattern_new(PATTERN_PHRASES, where);
    g_ptr_array_add(tree->items, (gpointer)phrase_of_word(where.at, size, is_stem));
    return tree;
}

static pattern *parse_word(parser *p) {
    place start = p->where;
    const char *end = start.at;
    while (is_word_character(end) ||
           (*end && g_utf8_strchr("'-_./\u2019", -1, g_utf8_get_char(end)) &&
            is_word_character(g_utf8_next_char(end))))
        end = g_utf8_next_char(end);
    size_t size = (size_t)(end - start.at);
    size_t letters = phrase_size(phrase_of_word(start.at, size, false));
    if (letters == 0 || letters > IG_MAX_PHRASE)
        return fail(p, "this word has no letters, or too many", "cut a long one with spaces");
    p->where.at = end;
    return word_pattern(start, size, take(p, "*"));
}

static pattern *parse_gap(parser *p, uint8_t flags) {
    char *end;
    unsigned long words = strtoul(p->where.at, &end, 10);
    if (!ig_is_digit((uint8_t)*p->where.at) || words == 0 || words > MAX_GAP)
        return fail(p, "a gap needs a number of words from 1 to 60",
                    "`~3` skips up to three words of a sentence; `...20` may cross sentences");
    pattern *tree = pattern_new(PATTERN_GAP, p->where);
    tree->step = (ig_db_step){.kind = IG_STEP_GAP, .flags = flags, .argument = (uint32_t)words};
    p->where.at = end;
    return tree;
}

static pattern *parse_punctuation(parser *p) {
    pattern *mark = pattern_new(PATTERN_MARK, p->where);
    pattern *tree = pattern_new(PATTERN_SEQUENCE, p->where);
    g_ptr_array_add(tree->items, mark);
    mark->step.kind = IG_STEP_MARK;
    for (; *p->where.at != '\'' && ig_is_punct((uint8_t)*p->where.at); p->where.at++) {
        mark->step.argument |= IG_PUNCT(*p->where.at);
        /* `@` and `$` are letters as well, for leetspeak. */
        if (ig_fold_count(ig_fold_of((uint8_t)*p->where.at)))
            g_ptr_array_add(tree->items, word_pattern(p->where, 1, false));
    }
    if (!mark->step.argument || !take(p, "'"))
        return fail(p, "only ASCII punctuation goes between single quotes",
                    "leave words outside, as in `'<|' system '|>'`; use <quote> for a quote");
    return tree;
}

static pattern *parse_named_mark(parser *p) {
    static const struct {
        const char *name;
        uint16_t marks;
    } known[] = {{"edge>", IG_MARK_EDGE},   {"stop>", IG_MARK_STOP},   {"line>", IG_MARK_LINE},
                 {"blank>", IG_MARK_BLANK}, {"space>", IG_MARK_SPACE}, {"quote>", IG_MARK_QUOTE},
                 {"upper>", IG_MARK_UPPER}, {"code>", IG_MARK_CODE},   {"caps>", IG_MARK_CAPS},
                 {"digit>", IG_MARK_DIGIT}};
    for (size_t i = 0; i < G_N_ELEMENTS(known); i++) {
        if (take(p, known[i].name)) {
            pattern *tree = pattern_new(PATTERN_MARK, p->where);
            tree->step = (ig_db_step){.kind = IG_STEP_MARK, .marks = known[i].marks};
            return tree;
        }
    }
    return fail(p, "unknown mark",
                "use <edge>, <stop>, <line>, <blank>, <space>, <quote>, <upper>, <caps>, <digit> "
                "or <code>; for the "
                "character itself write '<'");
}

static pattern *parse_list_name(parser *p) {
    pattern *tree = pattern_new(PATTERN_LIST, p->where);
    size_t size = strcspn(p->where.at, "} ");
    tree->list = g_strndup(p->where.at, size);
    p->where.at += size;
    return take(p, "}") ? tree : fail(p, "expected `}`", "name a word list as in `{orders}`");
}

static pattern *parse_choice(parser *p);

static pattern *parse_atom(parser *p) {
    place start = p->where;
    if (is_word_character(start.at))
        return parse_word(p);
    if (take(p, "{"))
        return parse_list_name(p);
    if (take(p, "~"))
        return parse_gap(p, 0);
    if (take(p, "..."))
        return parse_gap(p, IG_STEP_WIDE);
    if (take(p, "'"))
        return parse_punctuation(p);
    if (take(p, "<"))
        return parse_named_mark(p);
    if (take(p, "_")) {
        pattern *word = pattern_new(PATTERN_GAP, start);
        word->step = (ig_db_step){.kind = IG_STEP_GAP, .flags = IG_STEP_NONEMPTY, .argument = 1};
        return word;
    }
    if (take(p, "@"))
        return pattern_new(PATTERN_MATCH, start);
    if (!take(p, "("))
        return fail(p, "this character means nothing in a pattern",
                    "patterns are words, not regexes: write `(a|b)`, `word?`, `stem*`, `~3` for a "
                    "gap, and punctuation in single quotes");
    pattern *group = parse_choice(p);
    return take(p, ")") ? group : fail(p, "expected `)`", "close the group on the same line");
}

static pattern *parse_element(parser *p) {
    place start = p->where;
    bool is_negated = take(p, "!");
    pattern *atom = parse_atom(p);
    if (!is_negated && !take(p, "?"))
        return atom;
    pattern *tree = pattern_new(is_negated ? PATTERN_NOT : PATTERN_CHOICE, start);
    g_ptr_array_add(tree->items, atom);
    if (!is_negated)
        g_ptr_array_add(tree->items, pattern_new(PATTERN_SEQUENCE, start));
    return tree;
}

static pattern *parse_sequence(parser *p) {
    next_token(p);
    pattern *tree = pattern_new(PATTERN_SEQUENCE, p->where);
    while (!strchr("|),", next_token(p)))
        g_ptr_array_add(tree->items, parse_element(p));
    if (tree->items->len == 0)
        return fail(p, "expected a word", "to make something optional, put `?` after it");
    return tree;
}

static pattern *parse_choice(parser *p) {
    if (++p->depth > MAX_NESTING)
        return fail(p, "groups are nested too deeply", "move some into a word list");
    pattern *tree = pattern_new(PATTERN_CHOICE, p->where);
    do
        g_ptr_array_add(tree->items, parse_sequence(p));
    while (take(p, "|"));
    p->depth--;
    return tree->items->len == 1 ? pattern_item(tree, 0) : tree;
}

static void expect_end(parser *p) {
    if (next_token(p))
        fail(p, "the pattern should end here",
             "write alternatives as `(a|b)`, and punctuation in single quotes");
}

pattern *parse_pattern(place where) {
    parser p = {.where = where};
    pattern *tree = parse_choice(&p);
    expect_end(&p);
    return tree;
}

void parse_list_entries(place where, pattern *choice) {
    parser p = {.where = where};
    do
        g_ptr_array_add(choice->items, parse_choice(&p));
    while (take(&p, ",") && next_token(&p));
    expect_end(&p);
}

// NOLINTEND(clang-analyzer-unix.Malloc)
