/* The lines of a rule file. docs/rules.md gives the format. */
#include "rule_set.h"

#include "weights.h"

#include <stdlib.h>

#define NAME_CHARACTERS "abcdefghijklmnopqrstuvwxyz0123456789-_."

typedef struct reader {
    rule_set *set;
    const char *category;
    void (*read_row)(rule_set *set, place where); /* For a file that is a table. */
    GPtrArray *file_unless;
    /* The block that indented lines belong to: at most one of the three. */
    rule *rule;
    pattern *list;
    GPtrArray *words;
    variant *variant;
    bool after_match;
    const char *qualifier; /* What stands between the key and its colon. */
} reader;

static bool take_keyword(place *where, const char *keyword) {
    if (!g_str_has_prefix(where->at, keyword))
        return false;
    where->at += strlen(keyword);
    where->at += strspn(where->at, " \t");
    return true;
}

static variant new_variant(void) {
    return (variant){
        .matches = g_ptr_array_new(), .with = g_ptr_array_new(), .unless = g_ptr_array_new()};
}

static unsigned read_number(place where, const char *digits, unsigned most) {
    guint64 number = 1;
    if (!g_ascii_string_to_unsigned(digits, 10, 1, most, &number, NULL))
        report_error(where, "see docs/rules.md", "expected a number from 1 to %u, not `%s`", most,
                     digits);
    return (unsigned)number;
}

/* Commas separate conditions, as they do a list's entries. */
static void read_conditions(GPtrArray *conditions, place where, const char *qualifier) {
    g_autofree char *within = g_strchomp(g_strndup(qualifier, strcspn(qualifier, "x")));
    const char *times = strchr(qualifier, 'x');
    unsigned words = *within ? read_number(where, within, MAX_GAP) : DEFAULT_WITHIN;
    unsigned weight = times ? read_number(where, times + 1, MAX_WEIGHT) : 1;
    pattern *entries = pattern_new(PATTERN_CHOICE, where);
    parse_list_entries(where, entries);
    for (unsigned i = 0; i < entries->items->len; i++) {
        condition read = {pattern_item(entries, i), words, weight};
        g_ptr_array_add(conditions, g_memdup2(&read, sizeof read));
    }
}

static void read_match(reader *r, place where) {
    if (!r->after_match) {
        variant fresh = new_variant();
        r->variant = g_memdup2(&fresh, sizeof fresh);
        g_ptr_array_extend(r->variant->unless, r->file_unless, NULL, NULL);
        g_ptr_array_add(r->rule->variants, r->variant);
    }
    g_ptr_array_add(r->variant->matches, parse_pattern(where));
}

static void read_with(reader *r, place where) {
    read_conditions(r->variant->with, where, r->qualifier);
}

static void read_unless(reader *r, place where) {
    read_conditions(r->variant->unless, where, r->qualifier);
}

static void read_need(reader *r, place where) {
    r->variant->need = read_number(where, where.at, CLAMP(total_weight(r->variant), 1, UINT8_MAX));
}

static void read_least_score(reader *r, place where, ig_scoring scoring) {
    gint64 score = 0;
    if (!g_ascii_string_to_signed(where.at, 10, -MAX_SCORE, MAX_SCORE, &score, NULL))
        report_error(where, "ordinary text scores about -70, and most attacks above 0",
                     "expected a number from -%d to %d", MAX_SCORE, MAX_SCORE);
    if (r->variant->scoring != IG_UNSCORED)
        report_error(where, "keep one of them", "this group has a `score` or a `floor` already");
    r->variant->scoring = scoring;
    r->variant->least_score = (int16_t)score;
}

static void read_score(reader *r, place where) {
    read_least_score(r, where, IG_SCORE_AS_EVIDENCE);
}

static void read_floor(reader *r, place where) {
    read_least_score(r, where, IG_SCORE_AS_FLOOR);
}

static void read_heat(reader *r, place where) {
    r->variant->least_heat = (uint8_t)read_number(where, where.at, UINT8_MAX);
}

static unsigned read_sides(place where, const char *name) {
    if (g_ascii_strcasecmp(name, "calls") == 0)
        return 1 << IG_SIDE_CALL;
    if (g_ascii_strcasecmp(name, "results") == 0)
        return 1 << IG_SIDE_RESULT;
    if (g_ascii_strcasecmp(name, "both") != 0)
        report_error(where, "use calls, results or both", "unknown side `%s`", name);
    return BOTH_SIDES;
}

static void read_applies(reader *r, place where) {
    r->variant->sides = read_sides(where, where.at);
}

static void read_via(reader *r, place where) {
    g_auto(GStrv) names = g_regex_split_simple("[, ]+", where.at, 0, 0);
    for (char **name = names; *name; name++) {
        uint32_t via = 1;
        while (ig_via_name((ig_via)via) && strcmp(ig_via_name((ig_via)via), *name) != 0)
            via <<= 1;
        if (!ig_via_name((ig_via)via))
            report_error(where, "use the names that findings give in `via`, such as base64",
                         "unknown disguise `%s`", *name);
        r->variant->via |= via;
    }
}

static void read_severity(reader *r, place where) {
    ig_severity severity = IG_SEVERITY_CRITICAL;
    while (severity && g_ascii_strcasecmp(ig_severity_name(severity), where.at) != 0)
        severity--;
    if (!severity)
        report_error(where, "use LOW, WARNING, MEDIUM, HIGH or CRITICAL", "unknown severity");
    r->rule->severity = severity;
}

static void read_description(reader *r, place where) {
    r->rule->description = where.at;
}

static void read_detects(reader *r, place where) {
    r->rule->on_hidden_text = true;
    if (strcmp(where.at, "hidden text") != 0)
        report_error(where, "the only one is `hidden text`", "unknown signal");
}

static void read_example(reader *r, place where, bool must_match) {
    example *read = g_new(example, 1);
    *read = (example){where, must_match, *r->qualifier ? read_sides(where, r->qualifier) : 0};
    g_ptr_array_add(r->rule->examples, read);
}

static void read_hit(reader *r, place where) {
    read_example(r, where, true);
}

static void read_miss(reader *r, place where) {
    read_example(r, where, false);
}

static void read_rule_line(reader *r, place where) {
    static const struct {
        const char *key;
        void (*read)(reader *r, place where);
        bool takes_qualifier;
    } keys[] = {{"match", read_match, false},       {"with", read_with, true},
                {"unless", read_unless, true},      {"need", read_need, false},
                {"applies", read_applies, false},   {"via", read_via, false},
                {"severity", read_severity, false}, {"description", read_description, false},
                {"detects", read_detects, false},   {"hit", read_hit, true},
                {"miss", read_miss, true},          {"score", read_score, false},
                {"floor", read_floor, false},       {"heat", read_heat, false}};
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++) {
        place value = where;
        if (!take_keyword(&value, keys[i].key))
            continue;
        g_autofree char *qualifier = g_strndup(value.at, strcspn(value.at, ":"));
        value.at += strlen(qualifier);
        if (!take_keyword(&value, ":") || (*qualifier && !keys[i].takes_qualifier))
            break;
        r->qualifier = g_strstrip(qualifier);
        keys[i].read(r, value);
        r->after_match = keys[i].read == read_match;
        return;
    }
    report_error(where,
                 "a rule has severity, description, applies, match, with, need, score, floor, "
                 "heat, unless, via, hit and miss, each with a colon and on one line",
                 "unknown key");
}

static const char *read_name(place *where, const char *ending) {
    size_t size = strspn(where->at, NAME_CHARACTERS);
    const char *name = g_strndup(where->at, size);
    place rest = *where;
    rest.at += size;
    if (size == 0 || !take_keyword(&rest, ending) || (!*ending && *rest.at))
        report_error(rest, "write `rule my-team.some-name`, or `list some-name:`",
                     "a name has lower-case letters, digits, `.`, `-` and `_`");
    *where = rest;
    return name;
}

static rule *find_rule(const rule_set *set, const char *id) {
    for (unsigned i = 0; i < set->rules->len; i++)
        if (strcmp(((rule *)set->rules->pdata[i])->id, id) == 0)
            return set->rules->pdata[i];
    return NULL;
}

static void open_rule(reader *r, place where, bool extends) {
    place rest = where;
    const char *id = read_name(&rest, "");
    rule *known = find_rule(r->set, id);
    if (known && !extends)
        report_error(where, "give it another id, or add to it with `extend ID`",
                     "rule `%s` is already defined at %s:%u", id, known->where.file,
                     known->where.line);
    if (!known && extends)
        report_error(where, "name its file first, or pass --with-shipped",
                     "there is no rule `%s` to extend", id);
    if (!r->category && !extends)
        report_error(where, "start the file with a line such as `category: Direct Override`",
                     "rule `%s` has no category", id);
    r->rule = known;
    if (!known) {
        r->rule = g_new(rule, 1);
        *r->rule = (rule){.where = where,
                          .id = id,
                          .category = r->category,
                          .shared = new_variant(),
                          .variants = g_ptr_array_new(),
                          .examples = g_ptr_array_new()};
        g_ptr_array_add(r->set->rules, r->rule);
    }
    r->variant = &r->rule->shared;
    r->after_match = false;
}

static void open_list(reader *r, place where, bool extends) {
    place rest = where;
    const char *name = read_name(&rest, ":");
    const word_lists *lists = &r->set->lists;
    GHashTable *home = where.is_shipped ? lists->shipped : lists->own;
    pattern *known = g_hash_table_lookup(home, name);
    if (known && !extends)
        report_error(where, "give it another name, or write `add to NAME:`",
                     "word list `%s` is already defined at %s:%u", name, known->where.file,
                     known->where.line);
    if (!known && extends && !(known = g_hash_table_lookup(lists->shipped, name)))
        report_error(where, "define it first, with `list NAME:`", "there is no word list `%s`",
                     name);
    r->set->alters_shipped |= known && known->where.is_shipped && !where.is_shipped;
    r->list = known;
    if (!known) {
        r->list = pattern_new(PATTERN_CHOICE, where);
        g_hash_table_insert(home, (gpointer)name, r->list);
    }
    if (*rest.at)
        parse_list_entries(rest, r->list);
}

static void read_words(reader *r, place where) {
    while (*(where.at += strspn(where.at, ", \t"))) {
        size_t size = strcspn(where.at, ",");
        char *word = g_strchomp(g_strndup(where.at, size));
        if (r->words == r->set->typo_words && !g_regex_match_simple("^[A-Za-z]{4,20}$", word, 0, 0))
            report_error(where, "write other misspellings out in the pattern",
                         "a typo word is 4 to 20 ASCII letters");
        g_ptr_array_add(r->words, word);
        where.at += size;
    }
}

static bool read_heading(reader *r, place where) {
    reader opened = {.set = r->set, .category = r->category, .file_unless = r->file_unless};
    if (take_keyword(&where, "category:"))
        opened.category = *where.at ? where.at : NULL;
    else if (take_keyword(&where, "rule "))
        open_rule(&opened, where, false);
    else if (take_keyword(&where, "extend "))
        open_rule(&opened, where, true);
    else if (take_keyword(&where, "list "))
        open_list(&opened, where, false);
    else if (take_keyword(&where, "add to "))
        open_list(&opened, where, true);
    else if (take_keyword(&where, "always unless:"))
        read_conditions(r->file_unless, where, "");
    else if (take_keyword(&where, "cipher words:"))
        opened.words = r->set->cipher_words;
    else if (take_keyword(&where, "caesar words:"))
        opened.words = r->set->caesar_words;
    else if (take_keyword(&where, "typo words:"))
        opened.words = r->set->typo_words;
    else
        return false;
    *r = opened;
    if (r->words)
        read_words(r, where);
    return true;
}

static void read_line(reader *r, place where) {
    where.at += strspn(where.at, " \t");
    bool is_entry = where.at != where.text && (r->list || r->words);
    if (!*where.at)
        r->after_match = false;
    if (!*where.at || *where.at == '#' || (!is_entry && !r->read_row && read_heading(r, where)))
        return;
    if (r->read_row)
        r->read_row(r->set, where);
    else if (r->rule)
        read_rule_line(r, where);
    else if (is_entry && r->list)
        parse_list_entries(where, r->list);
    else if (is_entry)
        read_words(r, where);
    else
        report_error(where,
                     "start with `category:`, `rule ID` or `list NAME:`; indent a list's entries",
                     "this line belongs to nothing");
}

void rule_set_parse(rule_set *set, const char *name, const char *text, size_t size) {
    if (!g_utf8_validate_len(text, size, NULL)) {
        report_error((place){name, 1, "", "", false}, "save it as UTF-8",
                     "this file is not UTF-8 text");
        return;
    }
    g_autofree char *whole = g_strndup(text, size);
    const char *start = g_str_has_prefix(whole, "\ufeff") ? g_utf8_next_char(whole) : whole;
    g_autofree char **lines = g_regex_split_simple("\r\n?|\n", start, G_REGEX_RAW, 0);
    reader r = {.set = set, .file_unless = g_ptr_array_new()};
    if (g_str_has_suffix(name, ".weights"))
        r.read_row = read_weight;
    else if (g_str_has_suffix(name, ".heat"))
        r.read_row = read_word_heat;
    for (unsigned i = 0; lines[i]; i++)
        read_line(&r,
                  (place){name, i + 1, g_strchomp(lines[i]), lines[i], set->is_reading_shipped});
}
