/* The benchmark's parts: inputs, and the contenders that scan them. */
#ifndef BENCH_H
#define BENCH_H

#include "base/base.h"
#include "base/buffer.h"
#include "cli.h"

#include <stdlib.h>

/* A failure would make the figures meaningless, so it ends the run. */
#define BENCH_REQUIRE(condition, ...)                                                              \
    do {                                                                                           \
        if (!(condition))                                                                          \
            exit(cli_fail(__VA_ARGS__));                                                           \
    } while (0)

/* ---- corpus.c ---- */

typedef struct piece {
    size_t start, size;
    ig_side side;
} piece;

/* Inputs, each scanned by a call of its own. */
typedef struct corpus {
    char name[96];
    bool is_events; /* JSON events, not texts. */
    ig_buffer bytes;
    ig_buffer pieces; /* An array of piece. */
} corpus;

void corpus_add(corpus *c, ig_text text, ig_side side);
/* Adds a file's records to `events`, and the strings of their arguments and results to `texts`. */
void corpus_read(corpus *texts, corpus *events, const char *path);
/* Call once, after the last addition. */
void corpus_seal(corpus *c);
void corpus_free(corpus *c);

/* ---- generate.c ---- */

size_t generated_count(void);
/* The same on every run. */
void generate(corpus *c, size_t index);

/* ---- baseline.c: each returns whether any of the baseline's patterns matches. ---- */

typedef struct baseline baseline;

baseline *baseline_new(const char *path);
bool baseline_pcre2(baseline *b, ig_text text);
bool baseline_re2(baseline *b, ig_text text);
bool baseline_hyperscan(baseline *b, ig_text text);
void baseline_free(baseline *b);

/* ---- contenders.c ---- */

typedef struct engines {
    ig_scanner *scanner;
    baseline *baseline;
} engines;

/* Returns whether the input was flagged. */
typedef bool scan_fn(const engines *e, ig_text input, ig_side side);

typedef struct contender {
    const char *name;
    scan_fn *scan_text;
    scan_fn *scan_event; /* NULL if it takes no part. */
} contender;

/* injguard comes first. */
enum { CONTENDERS = 4 };
extern const contender CONTENDER[CONTENDERS];

#endif
