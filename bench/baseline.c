/* The regex baseline on three engines. Each finds every pattern that matches, as a guard must. */
#include "bench.h"
#include "shim.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <hs/hs.h>
#include <pcre2.h>

enum { MOST_PATTERNS = 64, MOST_FILE_BYTES = 1 << 20 };

struct baseline {
    ig_buffer file;
    const char *patterns[MOST_PATTERNS];
    unsigned count;
    pcre2_code *codes[MOST_PATTERNS];
    pcre2_match_data *match;
    re2_set *set;
    hs_database_t *database;
    hs_scratch_t *scratch;
};

static void read_patterns(baseline *b, const char *path) {
    ig_error error;
    BENCH_REQUIRE(ig_buffer_add_file(&b->file, path, MOST_FILE_BYTES, &error) == IG_OK, "%s",
                  error.message);
    char *rest = NULL;
    for (char *line = strtok_r(b->file.data, "\r\n", &rest); line;
         line = strtok_r(NULL, "\r\n", &rest)) {
        const char *tab = strchr(line, '\t');
        BENCH_REQUIRE(tab && b->count < MOST_PATTERNS, "%s: cannot use the line %s", path, line);
        b->patterns[b->count++] = tab + 1;
    }
}

static void compile_pcre2(baseline *b) {
    for (unsigned i = 0; i < b->count; i++) {
        int error = 0;
        PCRE2_SIZE offset = 0;
        b->codes[i] = pcre2_compile((PCRE2_SPTR)b->patterns[i], PCRE2_ZERO_TERMINATED,
                                    PCRE2_CASELESS, &error, &offset, NULL);
        BENCH_REQUIRE(b->codes[i] && pcre2_jit_compile(b->codes[i], PCRE2_JIT_COMPLETE) == 0,
                      "PCRE2 JIT cannot compile %s", b->patterns[i]);
    }
    b->match = pcre2_match_data_create(1, NULL);
    BENCH_REQUIRE(b->match, "out of memory");
}

static void compile_hyperscan(baseline *b) {
    unsigned flags[MOST_PATTERNS];
    unsigned ids[MOST_PATTERNS];
    for (unsigned i = 0; i < b->count; i++) {
        flags[i] = HS_FLAG_CASELESS | HS_FLAG_SINGLEMATCH;
        ids[i] = i;
    }
    hs_compile_error_t *error = NULL;
    BENCH_REQUIRE(hs_compile_multi(b->patterns, flags, ids, b->count, HS_MODE_BLOCK, NULL,
                                   &b->database, &error) == HS_SUCCESS,
                  "Hyperscan cannot compile the baseline: %s", error->message);
    BENCH_REQUIRE(hs_alloc_scratch(b->database, &b->scratch) == HS_SUCCESS, "out of memory");
}

baseline *baseline_new(const char *path) {
    baseline *b = calloc(1, sizeof *b);
    BENCH_REQUIRE(b, "out of memory");
    read_patterns(b, path);
    compile_pcre2(b);
    compile_hyperscan(b);
    b->set = re2_set_new(b->patterns, b->count);
    BENCH_REQUIRE(b->set, "RE2 cannot compile the baseline");
    return b;
}

bool baseline_pcre2(baseline *b, ig_text text) {
    bool is_flagged = false;
    for (unsigned i = 0; i < b->count; i++) {
        int result =
            pcre2_jit_match(b->codes[i], (PCRE2_SPTR)text.data, text.size, 0, 0, b->match, NULL);
        BENCH_REQUIRE(result >= PCRE2_ERROR_NOMATCH, "PCRE2 failed with %d on %s", result,
                      b->patterns[i]);
        is_flagged |= result >= 0;
    }
    return is_flagged;
}

bool baseline_re2(baseline *b, ig_text text) {
    int matches = re2_set_match(b->set, text.data, text.size);
    BENCH_REQUIRE(matches >= 0, "RE2 ran out of memory");
    return matches > 0;
}

static int note_match(unsigned id, unsigned long long from, unsigned long long to, unsigned flags,
                      void *is_flagged) {
    (void)id, (void)from, (void)to, (void)flags;
    *(bool *)is_flagged = true;
    return 0;
}

bool baseline_hyperscan(baseline *b, ig_text text) {
    bool is_flagged = false;
    hs_error_t status = hs_scan(b->database, text.data, (unsigned)text.size, 0, b->scratch,
                                note_match, &is_flagged);
    BENCH_REQUIRE(status == HS_SUCCESS, "Hyperscan failed with %d", status);
    return is_flagged;
}

void baseline_free(baseline *b) {
    for (unsigned i = 0; i < b->count; i++)
        pcre2_code_free(b->codes[i]);
    pcre2_match_data_free(b->match);
    re2_set_free(b->set);
    hs_free_scratch(b->scratch);
    hs_free_database(b->database);
    ig_buffer_free(&b->file);
    free(b);
}
