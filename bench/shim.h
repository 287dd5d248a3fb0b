/* C interfaces to the two C++ libraries: Google Benchmark and RE2. */
#ifndef BENCH_SHIM_H
#define BENCH_SHIM_H

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct shim_case {
    size_t (*run)(const struct shim_case *self); /* One pass; returns how many inputs it flagged. */
    size_t bytes;                                /* In one pass. */
    double best_seconds; /* CPU time of a pass in the fastest repetition; 0 if it did not run. */
} shim_case;

/* Takes Google Benchmark's own options out of the arguments. Exits after --help. */
void shim_initialize(int *argc, char **argv, void (*print_help)(void));
/* The case must last until shim_run returns. */
void shim_register(const char *name, shim_case *c);
void shim_run(void);

typedef struct re2_set re2_set;

/* Caseless, on bytes. NULL if a pattern does not compile. */
re2_set *re2_set_new(const char *const *patterns, size_t count);
/* The number of patterns that match, or -1 if RE2 gave up. */
int re2_set_match(re2_set *set, const char *text, size_t size);
void re2_set_free(re2_set *set);

#ifdef __cplusplus
}
#endif

#endif
