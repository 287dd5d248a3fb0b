#include "fixture.h"
#include "texts.h"
#include "json/json.h"
#include "json/token.h"

#include <criterion/criterion.h>
#include <stdlib.h>

#define BYTES(literal) ((ig_text){literal, sizeof(literal) - 1})

static ig_json_doc *doc;
static ig_buffer text, out;
static ig_text source;
static const ig_json *root;
static ig_error error;

static void start(void) {
    doc = ig_json_doc_new();
}

static void finish(void) {
    ig_json_doc_free(doc);
    ig_buffer_free(&text);
    ig_buffer_free(&out);
    free((char *)source.data);
}

TestSuite(json, .init = start, .fini = finish);

static ig_status parse_bytes(ig_text json) {
    free((char *)source.data);
    source = exact_copy(json);
    return ig_json_parse(doc, source, &root, &error);
}

static ig_status parse(const char *json) {
    return parse_bytes(requote(&text, json));
}

static void expect_string(ig_text json, ig_text expected) {
    cr_assert_eq(parse_bytes(json), IG_OK, "%s: %s", json.data, error.message);
    cr_expect(ig_text_equal(ig_json_string(root), expected), "%s", json.data);
}

Test(json, escapes_are_decoded) {
    expect_string(BYTES("\"\\\"\\\\\\/\\b\\f\\n\\r\\t\""), BYTES("\"\\/\b\f\n\r\t"));
    expect_string(BYTES("\"\\u0041\\u00e9\\u4E2D\\ud83d\\ude00\""),
                  BYTES("A\u00e9\u4e2d\U0001f600"));
    expect_string(BYTES("\"\""), BYTES(""));
}

Test(json, nothing_cuts_a_string_short) {
    expect_string(BYTES("\"a\\u0000z\""), BYTES("a\0z"));
    expect_string(BYTES("\"a\0z\""), BYTES("a\0z"));
    expect_string(BYTES("\"a\xff\xc3z\""), BYTES("a\xff\xc3z"));
    expect_string(BYTES("\"a\\ud83dz\""), BYTES("a\ufffdz"));
    expect_string(BYTES("\"\\ud83d\\u0041\\ude00\""), BYTES("\ufffdA\ufffd"));
}

Test(json, a_key_is_compared_whole_and_in_its_own_case) {
    cr_assert_eq(parse("{'tool\\u0000x':1,'TOOL':2,'n\\u0061me':3}"), IG_OK);
    cr_expect_null(ig_json_get(root, "tool"));
    EXPECT_TEXT(ig_json_source(ig_json_get(root, "name")), "3");
}

Test(json, duplicate_keys_are_all_kept_and_the_last_is_looked_up) {
    cr_assert_eq(parse("{'a':'first','b':[{'a':0}],'a':'last'}"), IG_OK);
    EXPECT_TEXT(ig_json_string(ig_json_first(root)), "first");
    EXPECT_TEXT(ig_json_string(ig_json_get(root, "a")), "last");
}

Test(json, numbers_keep_their_spelling) {
    static const char *const numbers[] = {"5000000000000001", "1e999",    "-0.10", "NaN",
                                          "Infinity",         "-Infinity"};
    for (size_t i = 0; i < IG_COUNT(numbers); i++) {
        cr_assert_eq(parse(numbers[i]), IG_OK, "%s", numbers[i]);
        cr_expect_eq(ig_json_type_of(root), IG_JSON_NUMBER);
        EXPECT_TEXT(ig_json_source(root), numbers[i]);
    }
}

Test(json, a_byte_order_mark_and_white_space_are_skipped) {
    cr_assert_eq(parse("\ufeff \r\n\t[ true ,\r\n null ]\r\n"), IG_OK);
    cr_expect_eq(ig_json_type_of(ig_json_first(root)), IG_JSON_TRUE);
    cr_expect_eq(ig_json_type_of(ig_json_next(ig_json_first(root))), IG_JSON_NULL);
}

Test(json, malformed_text_is_refused) {
    static const char *const texts[] = {
        "",       " ",      "{} {}",     "{}x",           "[1,]",      "[,1]",    "[1 2]", "{'a'}",
        "{'a':}", "{1:2}",  "{'a':1,}",  "{'a' 1}",       "{'a':1:2}", "['a':1]", "[}",    "{]",
        "]",      "'\\q'",  "'\\uZZZZ'", "'\\u12'",       "tru",       "nulll",   "-",     "1e",
        "{,}",    "[[]{}]", "{{}:1}",    "{'a':1 'b':2}", "'a' 'b'",   "1,2",     "/**/1"};
    for (size_t i = 0; i < IG_COUNT(texts); i++)
        cr_expect_eq(parse(texts[i]), IG_ERR_PARSE, "%s", texts[i]);
    cr_expect_eq(parse_bytes(BYTES("{}\0{}")), IG_ERR_PARSE);
}

Test(json, a_refusal_says_where) {
    cr_assert_eq(parse("{'a':1} x"), IG_ERR_PARSE);
    cr_expect_str_eq(error.message, "invalid JSON at byte 8: more text follows the value");
}

Test(json, a_document_that_is_cut_anywhere_is_refused) {
    ig_text whole = requote(&out, "{'a':[1.5e3,true,'b\\n\\ud83d\\ude00',{}],'c\\\\':null}");
    cr_assert_eq(parse_bytes(whole), IG_OK);
    for (size_t size = 0; size < whole.size; size++)
        cr_expect_eq(parse_bytes((ig_text){whole.data, size}), IG_ERR_PARSE, "%zu bytes", size);
}

Test(json, depth_is_limited) {
    for (size_t depth = IG_MAX_EVENT_DEPTH; depth <= IG_MAX_EVENT_DEPTH + 1; depth++) {
        ig_buffer_clear(&text);
        add_repeated(&text, "[", depth);
        add_repeated(&text, "]", depth);
        cr_expect_eq(parse_bytes(ig_buffer_text(&text)),
                     depth > IG_MAX_EVENT_DEPTH ? IG_ERR_LIMIT : IG_OK);
    }
}

Test(json, a_long_document_keeps_every_item_and_its_grammar) {
    enum { ITEMS = 20000 };
    ig_buffer_add_string(&out, "[");
    add_repeated(&out, "{'k':['\\n',0]},", ITEMS - 1);
    ig_buffer_add_string(&out, "{'k':['\\n',0]}]");
    cr_assert_eq(parse(out.data), IG_OK);
    size_t count = 0;
    IG_JSON_EACH(item, root) {
        count += ig_text_is(ig_json_string(ig_json_first(ig_json_get(item, "k"))), "\n");
    }
    cr_expect_eq(count, ITEMS);
    for (unsigned round = 0; round < 50; round++) {
        char *comma = strchr(out.data + random_below(out.size - 10), ',');
        *comma = RANDOM_ITEM(((char[]){' ', ':'}));
        cr_expect_eq(parse(out.data), IG_ERR_PARSE, "at byte %td", comma - out.data);
        *comma = ',';
    }
}

Test(json, accessors_answer_absent_for_other_types) {
    cr_assert_eq(parse("['a']"), IG_OK);
    cr_expect_null(ig_json_get(root, "a"));
    cr_expect_null(ig_json_string(root).data);
    cr_expect_null(ig_json_key(ig_json_first(root)).data);
    cr_expect_null(ig_json_first(ig_json_first(root)));
    cr_expect_eq(ig_json_type_of(ig_json_get(NULL, "a")), IG_JSON_ABSENT);
}

Test(json, written_strings_are_valid_and_visible) {
    ig_json_add_string(&out, BYTES("\"\\\n\0\x1b\x7f\u00e9\u200b\u202e\U000e0041\xff"));
    ig_json_add_string(&out, (ig_text){0});
    cr_expect_str_eq(out.data, "\"\\\"\\\\\\n\\u0000\\u001b\\u007f\u00e9\\u200b\\u202e"
                               "\\udb40\\udc41\\ufffd\"null");
}

Test(json, written_strings_read_back_the_same) {
    for (unsigned round = 0; round < 2000; round++) {
        ig_buffer_clear(&text);
        ig_buffer_clear(&out);
        for (size_t count = random_below(80); count; count--)
            add_character(&text, (uint32_t)(random_below(4) ? random_below(0x80)
                                                            : 0xe000 + random_below(0x102000)));
        ig_json_add_string(&out, ig_buffer_text(&text));
        expect_string(ig_buffer_text(&out), ig_buffer_text(&text));
    }
}

Test(json, a_source_is_written_on_one_line) {
    ig_json_add_source(&out, BYTES("{\"a\":\r\n[1e999,\"x\ny\"]}"));
    cr_expect_null(strpbrk(out.data, "\r\n"));
    cr_assert_eq(parse_bytes(ig_buffer_text(&out)), IG_OK);
    const ig_json *first = ig_json_first(ig_json_get(root, "a"));
    EXPECT_TEXT(ig_json_source(first), "1e999");
    EXPECT_TEXT(ig_json_string(ig_json_next(first)), "x\ny");
}

Test(json, every_cpu_unescapes_alike) {
    static const char *const PIECES[] = {"a",       "plain text ",    "\\\\",     "\\n",    "\\\"",
                                         "\\u00e9", "\\ud83d\\ude00", "\xc3\xa9", "\\\xee", "\\",
                                         "\""};
    enum { SOUND_PIECES = 8, MOST = 400 };
    unsigned seed = 1;
    for (int round = 0; round < 20000; round++) {
        ig_buffer_clear(&text);
        for (size_t size = (size_t)rand_r(&seed) % MOST + 1; text.size < size;) {
            size_t choices = rand_r(&seed) % 20 ? SOUND_PIECES : IG_COUNT(PIECES);
            ig_buffer_add_string(&text, PIECES[(size_t)rand_r(&seed) % choices]);
        }
        const char *end = text.data + text.size - rand_r(&seed) % 2;
        char ours[2 * MOST], theirs[2 * MOST], *our_end = ours, *their_end = theirs;
        const char *stop = ig_json_unescape(text.data, end, &our_end);
        bool agree = stop == ig_json_unescape_portably(text.data, end, &their_end) &&
                     ig_text_equal((ig_text){ours, (size_t)(our_end - ours)},
                                   (ig_text){theirs, (size_t)(their_end - theirs)});
        if (!agree)
            cr_assert_fail("%s", text.data);
    }
}
