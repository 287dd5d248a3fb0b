/* Writes the tables of detect/alphabet.h as C source, from ICU's Unicode data. */
#include "detect/vector.h"

#include <glib.h>
#include <stdio.h>
#include <string.h>
#include <unicode/uchar.h>
#include <unicode/unorm2.h>
#include <unicode/uscript.h>
#include <unicode/uspoof.h>
#include <unicode/utrans.h>

enum { MAX_UNITS = 64, RARE_IDEOGRAPHS = 0x20000 };

typedef struct units {
    UChar data[MAX_UNITS];
    int32_t size;
} units;

static UErrorCode icu_status;
static USpoofChecker *confusables;
static UTransliterator *to_ascii, *to_simplified;
static uint8_t free_codes[IG_LETTER_CODE];
static uint32_t free_code_count;

static units units_of(UChar32 c) {
    units text = {0};
    U16_APPEND_UNSAFE(text.data, text.size, c);
    return text;
}

static units transliterate(const UTransliterator *how, UChar32 c) {
    units text = units_of(c);
    int32_t limit = text.size;
    utrans_transUChars(how, text.data, &text.size, MAX_UNITS, 0, &limit, &icu_status);
    return text;
}

static units skeleton(UChar32 c) {
    units text = units_of(c), out = {0};
    out.size =
        uspoof_getSkeleton(confusables, 0, text.data, text.size, out.data, MAX_UNITS, &icu_status);
    return out;
}

static units decomposed(UChar32 c) {
    units text = units_of(c), out = {0};
    if (uscript_getScript(c, &icu_status) == USCRIPT_HANGUL)
        return text;
    out.size = unorm2_normalize(unorm2_getNFKDInstance(&icu_status), text.data, text.size, out.data,
                                MAX_UNITS, &icu_status);
    return out;
}

static bool is_in(UChar32 c, const UScriptCode *scripts) {
    UScriptCode script = uscript_getScript(c, &icu_status);
    while (*scripts != USCRIPT_INVALID_CODE && *scripts != script)
        scripts++;
    return *scripts == script;
}
#define IS_IN(c, ...) is_in(c, (const UScriptCode[]){__VA_ARGS__, USCRIPT_INVALID_CODE})

static bool is_among(UChar32 c, const char *characters) {
    return c && g_utf8_strchr(characters, -1, (gunichar)c) != NULL;
}

/* Writers add or leave out these at will; in Indic scripts and Thai the marks are vowels. */
static bool is_accent(UChar32 c) {
    return is_among(c, "\u0640\u093c") ||
           (U_GET_GC_MASK(c) & U_GC_M_MASK &&
            IS_IN(c, USCRIPT_INHERITED, USCRIPT_CYRILLIC, USCRIPT_ARABIC, USCRIPT_HEBREW));
}

static void add_letter(ig_fold *fold, uint32_t code) {
    unsigned count = ig_fold_count(*fold);
    if (count < IG_FOLD_MAX_LETTERS)
        *fold += code << 8 * count | 1U << IG_FOLD_COUNT_SHIFT;
}

static void add_ascii(ig_fold *fold, uint32_t c) {
    if (ig_is_digit(c))
        add_letter(fold, (uint8_t)IG_DIGIT_LETTERS[c - '0']);
    else if (ig_is_alpha(c))
        add_letter(fold, (c | 0x20) == 'l' ? 'i' : c | 0x20);
}

/* The ASCII letter that `c`, in either case, is confused with; or 0. */
static uint32_t look_alike(UChar32 c) {
    if (!IS_IN(c, USCRIPT_LATIN, USCRIPT_GREEK, USCRIPT_CYRILLIC, USCRIPT_ARMENIAN, USCRIPT_COPTIC,
               USCRIPT_CHEROKEE, USCRIPT_LISU, USCRIPT_CANADIAN_ABORIGINAL))
        return 0;
    const UChar32 cases[] = {c, u_foldCase(c, U_FOLD_CASE_DEFAULT), u_toupper(c)};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        units shape = skeleton(cases[i]);
        if (shape.size == 1 && ig_is_alpha(shape.data[0]))
            return shape.data[0];
    }
    return 0;
}

/* Boxed, circled and small-capital letters say in their names what they are. */
static uint32_t named_letter(UChar32 c) {
    char name[128];
    u_charName(c, U_UNICODE_CHAR_NAME, name, sizeof name, &icu_status);
    size_t size = strlen(name);
    bool is_latin = strstr(name, "LATIN ") || strstr(name, "REGIONAL INDICATOR");
    return is_latin && name[size - 2] == ' ' ? (uint8_t)name[size - 1] : 0;
}

static void add_ideograph(ig_fold *fold, UChar32 c) {
    units simplified = transliterate(to_simplified, c);
    uint32_t number = (uint32_t)(simplified.size == 1 ? simplified.data[0] : c);
    if (number >= RARE_IDEOGRAPHS) /* Telling these apart would treble the table. */
        number = RARE_IDEOGRAPHS + number % IG_FOLD_PAGE_SIZE;
    for (unsigned i = 0; i < IG_FOLD_MAX_LETTERS; i++, number /= free_code_count)
        add_letter(fold, free_codes[number % free_code_count]);
    *fold |= IG_FOLD_ALONE;
}

/* Arabic and Persian keyboards type these pairs for one another. */
static UChar32 usual_form(UChar32 c) {
    if (is_among(c, "\u06cc\u0649"))
        return 0x064a;
    return c == 0x06a9 ? 0x0643 : u_foldCase(c, U_FOLD_CASE_DEFAULT);
}

static void add_foreign_letter(ig_fold *fold, UChar32 c) {
    if (c == 0x30fc || IS_IN(c, USCRIPT_HAN, USCRIPT_HIRAGANA, USCRIPT_KATAKANA, USCRIPT_HANGUL)) {
        add_ideograph(fold, c);
        return;
    }
    add_letter(fold, free_codes[(uint32_t)usual_form(c) % free_code_count]);
    if (IS_IN(c, USCRIPT_THAI, USCRIPT_LAO, USCRIPT_KHMER, USCRIPT_MYANMAR))
        *fold |= IG_FOLD_ALONE;
}

static void add_character(ig_fold *fold, UChar32 c) {
    if (c < 0x80 || u_isdigit(c)) {
        add_ascii(fold, (uint32_t)(c < 0x80 ? c : '0' + u_charDigitValue(c)));
        return;
    }
    if (is_accent(c) || u_hasBinaryProperty(c, UCHAR_QUOTATION_MARK) || c == 0x02bc)
        return;
    units ascii = IS_IN(c, USCRIPT_LATIN) ? transliterate(to_ascii, c) : (units){0};
    if (ig_is_alpha(ascii.data[0])) {
        for (int32_t i = 0; i < ascii.size; i++)
            add_ascii(fold, ascii.data[i]);
        return;
    }
    uint32_t twin = look_alike(c);
    twin = twin ? twin : named_letter(c);
    if (twin) {
        add_ascii(fold, twin);
        *fold |= IG_FOLD_DISGUISED;
    } else if (U_GET_GC_MASK(c) & (U_GC_L_MASK | U_GC_M_MASK)) {
        add_foreign_letter(fold, c);
    }
}

static ig_fold separators(uint32_t first, uint32_t second) {
    return first | second << 8;
}

static ig_fold separator_fold(UChar32 c, units plain) {
    int8_t type = u_charType(c);
    if (c == '\n' || c == 0x85 || type == U_LINE_SEPARATOR || type == U_PARAGRAPH_SEPARATOR)
        return '\n';
    if (u_isUWhiteSpace(c) || type == U_CONTROL_CHAR)
        return ' ';
    if (c < 0x80)
        return (ig_fold)c;
    if (is_among(c, "\u2018\u2019\u02bc"))
        return '\'';
    if (u_hasBinaryProperty(c, UCHAR_QUOTATION_MARK))
        return '"';
    if (type == U_DASH_PUNCTUATION)
        return c <= 0x2012 ? '-' : separators('-', ' ');
    /* Wide punctuation has its space built in. */
    uint32_t narrow = plain.data[0] < 0x80 ? plain.data[0] : 0;
    if (type == U_START_PUNCTUATION)
        return separators(' ', narrow ? narrow : '[');
    if (narrow || type == U_END_PUNCTUATION)
        return separators(narrow ? narrow : ']', ' ');
    if (u_hasBinaryProperty(c, UCHAR_TERMINAL_PUNCTUATION))
        return separators(u_hasBinaryProperty(c, UCHAR_S_TERM) ? '.' : ',', ' ');
    return '*';
}

static ig_fold invisible_fold(UChar32 c) {
    bool is_tag = ublock_getCode(c) == UBLOCK_TAGS;
    bool is_zero_width = is_among(c, "\u200b\u200c\u200d\u2060\u2062\u2063\u2064\ufeff");
    bool hides = is_tag || is_zero_width || u_hasBinaryProperty(c, UCHAR_VARIATION_SELECTOR);
    return IG_FOLD_DISGUISED | (hides ? IG_FOLD_HIDES : 0);
}

static ig_fold fold_of(UChar32 c) {
    if (c == '@' || c == '$')
        return fold_of(c == '@' ? 'a' : 's') | IG_FOLD_ALONE;
    if (ig_is_plain_symbol((uint32_t)c))
        return '*';
    if (u_hasBinaryProperty(c, UCHAR_DEFAULT_IGNORABLE_CODE_POINT))
        return invisible_fold(c);
    if (U_GET_GC_MASK(c) & (U_GC_CN_MASK | U_GC_CO_MASK | U_GC_CS_MASK))
        return 0;
    if (is_accent(c))
        return IG_FOLD_JOINS | IG_FOLD_DISGUISED;
    units plain = decomposed(c);
    ig_fold fold = 0;
    for (int32_t at = 0; at < plain.size;) {
        UChar32 piece;
        U16_NEXT(plain.data, at, plain.size, piece);
        add_character(&fold, piece);
    }
    if (!ig_fold_count(fold))
        return separator_fold(c, plain);
    if (u_getIntPropertyValue(c, UCHAR_DECOMPOSITION_TYPE) > U_DT_CANONICAL)
        fold |= IG_FOLD_DISGUISED;
    /* A trade mark or a footnote's number is no part of the word before it. */
    if (U_GET_GC_MASK(c) & (U_GC_S_MASK | U_GC_NO_MASK))
        fold |= IG_FOLD_ALONE;
    return fold | (u_isUUppercase(c) ? IG_FOLD_UPPER : 0);
}

static void write_fold_tables(FILE *out) {
    g_autoptr(GHashTable) known =
        g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, g_free);
    g_autoptr(GString) pages = g_string_new(NULL);
    g_autoptr(GString) entries = g_string_new(NULL);
    unsigned page_count = 0;
    for (UChar32 first = 0; first <= UCHAR_MAX_VALUE; first += IG_FOLD_PAGE_SIZE) {
        ig_fold folds[IG_FOLD_PAGE_SIZE];
        for (UChar32 i = 0; i < IG_FOLD_PAGE_SIZE; i++)
            folds[i] = fold_of(first + i);
        g_autoptr(GBytes) page = g_bytes_new(folds, sizeof folds);
        if (first < IG_FOLD_IN_ORDER || !g_hash_table_contains(known, page)) {
            char *number = g_strdup_printf("%u,\n", page_count++);
            g_hash_table_insert(known, g_bytes_ref(page), number);
            for (size_t i = 0; i < IG_FOLD_PAGE_SIZE; i++)
                g_string_append_printf(entries, "%#x,\n", folds[i]);
        }
        g_string_append(pages, g_hash_table_lookup(known, page));
    }
    (void)fprintf(out,
                  "const uint16_t ig_fold_pages[] = {%s};\n"
                  "const ig_fold ig_fold_entries[] = {%s};\n"
                  "const uint32_t ig_alphabet_digest = %#x;\n",
                  pages->str, entries->str, g_string_hash(pages) ^ g_string_hash(entries));
}

static void write_kept_positions(FILE *out) {
    (void)fputs("const uint64_t ig_kept_positions[] = {", out);
    for (unsigned mask = 0; mask < 256; mask++) {
        unsigned long long positions = 0;
        for (unsigned bit = 8; bit--;)
            if (mask >> bit & 1)
                positions = positions << 8 | bit;
        (void)fprintf(out, "%#llx,\n", positions);
    }
    (void)fputs("};\n", out);
}

static void write_bytes(FILE *out, const uint8_t *bytes, size_t size) {
    (void)fputs("{", out);
    for (size_t i = 0; i < size; i++)
        (void)fprintf(out, "%u,", bytes[i]);
    (void)fputs("},\n", out);
}

static void write_repeated(FILE *out) {
    (void)fputs("const uint8_t ig_repeated[][32] = {", out);
    for (int c = 0; c < 256; c++) {
        uint8_t row[sizeof *ig_repeated];
        write_bytes(out, memset(row, c, sizeof row), sizeof row);
    }
    (void)fputs("};\n", out);
}

static void write_ascii_tables(FILE *out) {
    static const uint8_t openers[] = "\\%&</!";
    ig_ascii_tables tables = {0};
    for (uint8_t c = 0; c < 0x80; c++) {
        ig_fold fold = fold_of(c);
        if (ig_fold_count(fold))
            tables.letters[c] = ig_fold_letter(fold);
        tables.firsts[c] |= g_ascii_isupper(c) ? 0x80 : 0;
        tables.seconds[c] |= ig_is_lower(c) ? 0x80 : 0;
        for (unsigned i = 0; openers[i]; i++) {
            tables.firsts[c] |= (uint8_t)((c == openers[i]) << i);
            tables.seconds[c] |= (uint8_t)(ig_may_be_special(openers[i], c) << i);
        }
    }
    (void)fputs("const ig_ascii_tables ig_ascii = {", out);
    write_bytes(out, tables.letters, sizeof tables.letters);
    write_bytes(out, tables.firsts, sizeof tables.firsts);
    write_bytes(out, tables.seconds, sizeof tables.seconds);
    (void)fputs("};\n", out);
}

int main(int argc, char **argv) {
    FILE *out = argc == 2 ? fopen(argv[1], "we") : NULL;
    if (!out) {
        g_printerr("usage: generate-alphabet OUTPUT.c, in a folder that can be written\n");
        return 2;
    }
    for (unsigned code = 1; code <= IG_LETTER_CODE; code++)
        if (!ig_is_latin_letter((uint8_t)code))
            free_codes[free_code_count++] = (uint8_t)code;
    confusables = uspoof_open(&icu_status);
    to_ascii = utrans_openU(u"Latin-ASCII", -1, UTRANS_FORWARD, NULL, 0, NULL, &icu_status);
    to_simplified = utrans_openU(u"Hant-Hans", -1, UTRANS_FORWARD, NULL, 0, NULL, &icu_status);
    (void)fputs("/* Generated from Unicode " U_UNICODE_VERSION " data. */\n"
                "#include \"detect/vector.h\"\n",
                out);
    write_fold_tables(out);
    write_kept_positions(out);
    write_repeated(out);
    write_ascii_tables(out);
    if (fclose(out) == 0 && U_SUCCESS(icu_status))
        return 0;
    g_printerr("cannot write %s (ICU: %s)\n", argv[1], u_errorName(icu_status));
    return 1;
}
