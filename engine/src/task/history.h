/* What a task has been told. Adding to it only copies; the reading is done once, and not until a
 * call has a destination to trace. */
#ifndef IG_TASK_HISTORY_H
#define IG_TASK_HISTORY_H

#include "task/free_text.h"
#include "task/known.h"
#include "task/records.h"

enum { IG_MAX_TASK_PROMPTS = 4 << 20, IG_MAX_TASK_RESULTS = 16 << 20 };

typedef struct ig_source {
    uint32_t number; /* Of the result, from 1. */
    uint32_t tool_at, tool_size;
    uint32_t text_at, text_size; /* In `unread`. */
    uint32_t first_letter;
    ig_structure structure;
    bool has_fields; /* Then its free text is what someone wrote into a record. */
} ig_source;

typedef struct ig_history {
    bool has_prompt;
    uint32_t result_count;
    size_t prompt_bytes, result_bytes; /* Counted against the bounds. */
    ig_buffer unread_prompts, unread, tools;
    ig_buffer sources;
    size_t sources_read;
    bool is_partial; /* A result was lost, so any value may have come from it. */
    ig_known known;
    ig_free_text free_text;
} ig_history;

void ig_history_free(ig_history *history);
ig_status ig_history_add_prompt(ig_history *history, ig_text prompt);
/* Adds a part of result number `result_count`. */
ig_status ig_history_add_result(ig_history *history, ig_text tool, ig_text text);

void ig_history_read_prompts(ig_history *history);
void ig_history_read_results(ig_history *history);

static inline bool ig_history_failed(const ig_history *history) {
    return history->known.failed || history->free_text.failed;
}

/* The result that a letter of the free text belongs to. */
const ig_source *ig_history_source(const ig_history *history, size_t letter);

static inline ig_text ig_source_tool(const ig_history *history, const ig_source *source) {
    return (ig_text){history->tools.data + source->tool_at, source->tool_size};
}

#endif
