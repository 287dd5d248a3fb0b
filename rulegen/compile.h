#ifndef RULEGEN_COMPILE_H
#define RULEGEN_COMPILE_H

#include "rule_set.h"
#include "tables.h"

/* Reports what is wrong with the rules, or will be slow. The tables are whole only without errors.
 */
tables *compile_rules(rule_set *set);

/* Adds the triggers that set off the ROT13, reversing and typo decoders. */
void compile_cues(const rule_set *set, tables *t);

#endif
