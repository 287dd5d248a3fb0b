#include "task/history.h"

#include "base/base.h"
#include "detect/vector.h"
#include "task/roles.h"

void ig_history_free(ig_history *history) {
    ig_buffer_free(&history->unread_prompts);
    ig_buffer_free(&history->unread);
    ig_buffer_free(&history->tools);
    ig_buffer_free(&history->sources);
    ig_known_free(&history->known);
    ig_free_text_free(&history->free_text);
}

ig_status ig_history_add_prompt(ig_history *history, ig_text prompt) {
    if (!prompt.data)
        return IG_OK;
    history->has_prompt = true;
    /* Words past the bound vouch for nothing, which errs towards asking. */
    if (prompt.size >= IG_MAX_TASK_PROMPTS - history->prompt_bytes)
        return IG_OK;
    history->prompt_bytes += prompt.size + 1;
    ig_buffer_add(&history->unread_prompts, prompt.data, prompt.size);
    ig_buffer_add_string(&history->unread_prompts, "\n");
    return history->unread_prompts.failed ? IG_ERR_NOMEM : IG_OK;
}

ig_status ig_history_add_result(ig_history *history, ig_text tool, ig_text text) {
    /* The decoders look a little past the end of a text. */
    static const char PADDING[IG_MIN_RUN] = {0};
    if (!text.size)
        return IG_OK;
    tool.size = IG_MIN(tool.size, (size_t)IG_MAX_NAME);
    size_t cost = text.size + tool.size + sizeof PADDING + sizeof(ig_source);
    if (cost > IG_MAX_TASK_RESULTS - history->result_bytes) {
        history->is_partial = true;
        return IG_OK;
    }
    history->result_bytes += cost;
    const ig_source source = {.number = history->result_count,
                              .tool_at = (uint32_t)history->tools.size,
                              .tool_size = (uint32_t)tool.size,
                              .text_at = (uint32_t)history->unread.size,
                              .text_size = (uint32_t)text.size};
    ig_buffer_add(&history->tools, tool.data, tool.size);
    ig_buffer_add(&history->unread, text.data, text.size);
    ig_buffer_add(&history->unread, PADDING, sizeof PADDING);
    if (!history->tools.failed && !history->unread.failed)
        ig_buffer_add(&history->sources, &source, sizeof source);
    bool is_lost = history->tools.failed || history->unread.failed || history->sources.failed;
    history->is_partial |= is_lost;
    return is_lost ? IG_ERR_NOMEM : IG_OK;
}

void ig_history_read_prompts(ig_history *history) {
    ig_known_add_prompt(&history->known, ig_buffer_text(&history->unread_prompts));
    ig_buffer_clear(&history->unread_prompts);
}

static ig_source *sources_of(const ig_history *history) {
    return (void *)history->sources.data;
}

static void on_field(void *user, ig_text value) {
    ig_history *history = user;
    sources_of(history)[history->sources_read - 1].has_fields = true;
    ig_known_add_field(&history->known, value);
}

static void on_free_text(void *user, ig_text text) {
    ig_history *history = user;
    ig_free_text_add(&history->free_text, text);
}

void ig_history_read_results(ig_history *history) {
    const ig_record_sink sink = {on_field, on_free_text, history};
    while (history->sources_read < history->sources.size / sizeof(ig_source)) {
        ig_source *source = &sources_of(history)[history->sources_read++];
        source->first_letter = (uint32_t)history->free_text.passages.letters.size;
        source->structure = ig_structure_of(ig_source_tool(history, source));
        ig_split_result((ig_text){history->unread.data + source->text_at, source->text_size},
                        source->structure, &sink);
    }
    history->is_partial |= history->free_text.is_partial;
    ig_buffer_free(&history->unread);
}

const ig_source *ig_history_source(const ig_history *history, size_t letter) {
    const ig_source *sources = sources_of(history);
    size_t low = 0;
    for (size_t high = history->sources_read; high - low > 1;) {
        size_t middle = low + (high - low) / 2;
        if (sources[middle].first_letter <= letter)
            low = middle;
        else
            high = middle;
    }
    return &sources[low];
}
