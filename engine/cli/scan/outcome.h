/* What a thread made of one batch. Whatever depends on earlier batches is left as a note, to be
 * settled when the outcomes are taken in order. That is why threads do not change the output. */
#ifndef SCAN_OUTCOME_H
#define SCAN_OUTCOME_H

#include "formats/formats.h"
#include "scan.h"

typedef enum note_kind {
    NOTE_ITEM,    /* A call, result or text. Its texts are the tool and its part of the report. */
    NOTE_PROBLEM, /* Its text is the message. */
    NOTE_PUT_OFF  /* A result that waits for its tool's name. Its texts are those of the item. */
} note_kind;

typedef struct note {
    note_kind kind;
    bool is_call, is_result, is_text;
    bool is_bypassed, is_known;
    bool is_history; /* Of a result that was put off. */
    size_t findings;
    uint64_t call;        /* The key under which a call's tool is to be remembered, or 0. */
    uint64_t history_key; /* Or 0. */
    size_t line, record;
    const char *format;
} note;

typedef struct outcome {
    struct outcome *next;
    bool is_ready;
    bool starts_file, ends_file;
    ig_buffer file;
    scan_counts counts; /* Of what needed no note. */
    ig_buffer notes;    /* Of note. */
    ig_buffer texts;    /* The notes' texts in their order, each after its size. */
} outcome;

void outcome_free(outcome *out);
/* Empties it, but keeps the memory. */
void outcome_clear(outcome *out);
bool outcome_failed(const outcome *out);

void outcome_add_text(outcome *out, ig_text text);
/* Reads the text at `*cursor`, and moves past it. An empty one comes back absent. */
ig_text outcome_take_text(const char **cursor);

void outcome_add_problem(outcome *out, size_t line, const char *message);
/* `event` is set for a flagged item, which is written in the report's format at once. */
void outcome_add_item(outcome *out, const scan_setup *setup, note item, ig_text tool,
                      const scan_event *event);

/* Adds one item that is not a repeat. */
void scan_counts_add_item(scan_counts *counts, const note *item);
void scan_counts_add(scan_counts *counts, const scan_counts *more);

#endif
