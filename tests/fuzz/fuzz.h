/* What the fuzzers share. Beyond not crashing, each states what must hold of its results. */
#ifndef FUZZ_H
#define FUZZ_H

#include "base/base.h"
#include "json/json.h"

#include <stdlib.h>

#undef NDEBUG
#include <assert.h>

/* Each fuzzer defines this. */
void fuzz(ig_text input);

/* The shipped rules, under a policy that lets every rule fire and uses every kind of setting. */
extern ig_db *fuzz_db;
extern ig_scanner *fuzz_scanner;
extern ig_context fuzz_context;

/* Cuts the next line off `rest`. */
ig_text take_line(ig_text *rest);
void assert_json_lines(ig_text lines);
/* For the latest verdict of fuzz_scanner. */
void assert_sound(const ig_verdict *verdict);

#endif
