/* Splits a result into the fields of records and the free text that anyone may have written. */
#ifndef IG_TASK_RECORDS_H
#define IG_TASK_RECORDS_H

#include "injguard.h"

/* Which structure can be believed, given who wrote the result. */
typedef enum ig_structure {
    IG_STRUCTURE_ANY,
    IG_STRUCTURE_BRACKETS, /* A document's `Label: value` lines are only its author's words. */
    IG_STRUCTURE_NONE
} ig_structure;

/* Both get pieces of the result, still escaped. A short phrase may go to both. */
typedef struct ig_record_sink {
    void (*on_field)(void *user, ig_text value);
    void (*on_free_text)(void *user, ig_text text);
    void *user;
} ig_record_sink;

/* Reads JSON, Python literals and block YAML. Whatever is none of them is free text. */
void ig_split_result(ig_text result, ig_structure structure, const ig_record_sink *sink);

#endif
