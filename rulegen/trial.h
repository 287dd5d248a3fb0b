/* Runs the new database on the scanner that will use it. */
#ifndef RULEGEN_TRIAL_H
#define RULEGEN_TRIAL_H

#include "compile.h"
#include "detect/detect.h"

/* Reports each example that the database gets wrong. */
void try_examples(const rule_set *set, ig_detector *detector);
/* Prints what each pattern costs on the text of a file. */
bool print_profile(const tables *t, ig_detector *detector, const char *path);

#endif
