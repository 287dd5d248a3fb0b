/* Takes the outcomes in order: names results, drops repeated history, prints and counts. */
#ifndef SCAN_LEDGER_H
#define SCAN_LEDGER_H

#include "examine.h"

typedef struct ledger ledger;

/* NULL if memory runs out. */
ledger *ledger_new(const scan_setup *setup);
void ledger_free(ledger *book);

/* One thread at a time, with its own examiner. False if the scan cannot go on. */
bool ledger_enter(ledger *book, const outcome *out, examiner *e);

/* Prints and counts a problem. `file` is NULL if it is about the whole scan. */
void ledger_add_problem(ledger *book, const char *file, size_t line, ig_text message);

const scan_summary *ledger_summary(const ledger *book);

#endif
