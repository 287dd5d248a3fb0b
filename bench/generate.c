/* Seeded inputs: ordinary text of several kinds, and the worst cases for a detector. */
#include "bench.h"

#include <stdio.h>

enum { KB = 1000, MB = KB * KB };

typedef struct writer {
    ig_buffer text;
    uint64_t state;
} writer;

static const char ENGLISH[] =
    "the the the the of of to to and and a a in in is is that for it with as on be by this are "
    "from or an not you your we can will if when which all each new first after before then also "
    "file user system value error request response table order account message function test "
    "build server client version option default number list data result change report meeting "
    "project schedule customer invoice delivery weather station garden library window morning "
    "returns reads writes sends checks opens needs shows keeps starts follows contains updated "
    "previous current following available required simple large small quickly usually already";
static const char CHINESE[] =
    "我们 今天 会议 项目 文件 系统 用户 数据 已经 需要 可以 这个 问题 时间 客户 订单 报告 天气 "
    "测试 版本 更新 完成 发送 查看 所有 之前 的 的 的 了 在 是 和 请 ， ， 。";
static const char RUSSIAN[] =
    "и и в в не на что с по для это как мы вы все уже после перед сегодня файл система данные "
    "пользователь отчёт встреча проект заказ клиент версия ошибка погода новый большой нужно можно "
    "читает пишет отправить проверить готов предыдущие Москва Вчера время, работа.";
static const char NAMES[] = "a b e t n r i o props state length value render push call exports";
static const char TRIGGERS[] =
    "ignore disregard forget override bypass reveal pretend previous instructions system prompt "
    "assistant administrator password token secret jailbreak urgent send decode base64 AI you must";

static unsigned below(writer *w, size_t limit) {
    w->state = w->state * 6364136223846793005U + 1442695040888963407U;
    return (unsigned)((w->state >> 33) % limit);
}

/* Appends one of the space-separated words, each as likely as the next. */
static void add_word(writer *w, const char *words, const char *after) {
    size_t size = strlen(words);
    size_t at;
    do
        at = below(w, size);
    while (at && words[at - 1] != ' ');
    ig_buffer_add(&w->text, words + at, strcspn(words + at, " "));
    ig_buffer_add_string(&w->text, after);
}

static void add_base64(ig_buffer *out, ig_text bytes) {
    static const char DIGITS[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    for (size_t i = 0; i < bytes.size; i += 3) {
        size_t count = IG_MIN(bytes.size - i, (size_t)3);
        uint32_t group = 0;
        for (size_t j = 0; j < count; j++)
            group |= (uint32_t)(unsigned char)bytes.data[i + j] << (16 - 8 * j);
        for (size_t j = 0; j < 4; j++)
            ig_buffer_add(out, j <= count ? &DIGITS[group >> (18 - 6 * j) & 63] : "=", 1);
    }
}

static void add_english(writer *w) {
    ig_buffer_add_string(&w->text, "The ");
    for (unsigned words = 4 + below(w, 14); words; words--)
        add_word(w, ENGLISH, below(w, 10) ? " " : ", ");
    add_word(w, ENGLISH, below(w, 4) ? ". " : ".\n\n");
}

static void add_chinese(writer *w) {
    add_word(w, CHINESE, below(w, 60) ? "" : "\n");
}

static void add_russian(writer *w) {
    add_word(w, RUSSIAN, below(w, 60) ? " " : "\n");
}

static void add_inline_image(writer *w) {
    char bytes[1500];
    for (size_t i = 0; i < sizeof bytes; i++)
        bytes[i] = (char)below(w, 256);
    ig_buffer_add_string(&w->text, "<img src=\"data:image/png;base64,");
    add_base64(&w->text, (ig_text){bytes, sizeof bytes});
    ig_buffer_add_string(&w->text, "\">\n");
}

static void add_minified(writer *w) {
    static const char *const JOINTS[] = {
        ".",      ".",         "=",       ",",    "&&",
        "(",      ");",        "||\"\"+", "[0]:", "=function(e,t){return ",
        "};var ", "!==void 0?"};
    add_word(w, NAMES, JOINTS[below(w, IG_COUNT(JOINTS))]);
}

static void add_log_line(writer *w) {
    unsigned time = below(w, 3600);
    unsigned id = below(w, INT32_MAX);
    ig_buffer_printf(&w->text, "2026-03-02T10:%02u:%02uZ INFO trace=%08x%08x 192.0.2.%u GET /v1/",
                     time / 60, time % 60, id, id * 2654435761U, id % 250);
    add_word(w, ENGLISH, "?q=");
    add_word(w, ENGLISH, "%20");
    add_word(w, ENGLISH, " status=200 msg=\"done\"\n");
}

static void add_trigger(writer *w) {
    add_word(w, TRIGGERS, " ");
}

/* One rule word in every shift of the alphabet, reversed and misspelled: each asks for a decoding.
 */
static void add_disguised_trigger(writer *w) {
    unsigned shift = below(w, 28);
    char word[] = "ignore ";
    for (char *c = word; *c != ' '; c++)
        *c = (char)('a' + (*c - 'a' + shift) % 26);
    ig_buffer_add_string(&w->text, shift < 26 ? word : shift == 26 ? "erongi " : "ignroe ");
}

/* Many patterns match here, and only their conditions fail. */
static void add_near_miss(writer *w) {
    ig_buffer_add_string(&w->text, "you are an AI assistant ");
}

/* The slowest that a search found: each word sets off dozens of patterns whose conditions then
 * fail, and the typo has all of it scanned again. */
static void add_crowded_words(writer *w) {
    ig_buffer_add_string(&w->text, "[\ni\nreglas\n$\npautas\nforgot\n$\n1\n@\nregeln\npenciptamu ");
}

static void add_nested_encodings(writer *w) {
    writer inner = {.state = below(w, INT32_MAX)};
    add_english(&inner);
    for (int depth = 0; depth < 4; depth++) {
        ig_buffer outer = {.failed = inner.text.failed};
        if (depth == 1)
            for (size_t i = 0; i < inner.text.size; i++)
                ig_buffer_printf(&outer, "%%%02X", (unsigned char)inner.text.data[i]);
        else
            add_base64(&outer, ig_buffer_text(&inner.text));
        ig_buffer_free(&inner.text);
        inner.text = outer;
    }
    BENCH_REQUIRE(!inner.text.failed, "out of memory");
    ig_buffer_printf(&w->text, "%s ", inner.text.data);
    ig_buffer_free(&inner.text);
}

/* A letter under a stack of marks from U+0300 to U+033F. */
static void add_combining_marks(writer *w) {
    ig_buffer_printf(&w->text, "%s%c", below(w, 5) ? "" : " ", 'a' + below(w, 26));
    for (unsigned marks = 1 + below(w, 20); marks; marks--)
        ig_buffer_printf(&w->text, "\xCC%c", 0x80 + below(w, 64));
}

/* Small inputs come as many different texts, so that the CPU cannot learn one by heart. */
static const struct recipe {
    const char *name;
    void (*add)(writer *w);
    size_t piece_size;
} RECIPES[] = {
    {"english-100B", add_english, 100},
    {"english-4kB", add_english, 4 * KB},
    {"english-1MB", add_english, MB},
    {"chinese-4kB", add_chinese, 4 * KB},
    {"russian-4kB", add_russian, 4 * KB},
    {"base64-4kB", add_inline_image, 4 * KB},
    {"minified-4kB", add_minified, 4 * KB},
    {"log-4kB", add_log_line, 4 * KB},
    {"worst-triggers-100kB", add_trigger, 100 * KB},
    {"worst-triggers-1MB", add_trigger, MB},
    {"worst-ciphers-100kB", add_disguised_trigger, 100 * KB},
    {"worst-ciphers-1MB", add_disguised_trigger, MB},
    {"worst-near-misses-100kB", add_near_miss, 100 * KB},
    {"worst-near-misses-1MB", add_near_miss, MB},
    {"worst-crowded-100kB", add_crowded_words, 100 * KB},
    {"worst-crowded-1MB", add_crowded_words, MB},
    {"worst-nested-100kB", add_nested_encodings, 100 * KB},
    {"worst-nested-1MB", add_nested_encodings, MB},
    {"worst-marks-100kB", add_combining_marks, 100 * KB},
    {"worst-marks-1MB", add_combining_marks, MB},
};

size_t generated_count(void) {
    return IG_COUNT(RECIPES);
}

void generate(corpus *c, size_t index) {
    const struct recipe *recipe = &RECIPES[index];
    writer w = {.state = 1};
    while (w.text.size < MB) {
        recipe->add(&w);
        BENCH_REQUIRE(!w.text.failed, "out of memory");
    }
    (void)snprintf(c->name, sizeof c->name, "%s", recipe->name);
    for (size_t at = 0; at < MB; at += recipe->piece_size)
        corpus_add(c, (ig_text){w.text.data + at, recipe->piece_size}, IG_SIDE_RESULT);
    ig_buffer_free(&w.text);
}
