/* A task's life, its tool filter, and the ways in which it is told things. */
#include "base/base.h"
#include "base/glob.h"
#include "task/state.h"
#include "task/words.h"

#include <stdlib.h>

const ig_rule ig_rule_tool_filter = {
    .id = "task.tool-filter",
    .category = "Function Call Hijacking",
    .description = "Calls a tool that the agent or the task is not allowed to use.",
    .severity = IG_SEVERITY_CRITICAL,
    .on_calls = true};

const ig_rule ig_rule_provenance = {
    .id = "task.provenance",
    .category = "Indirect Injection",
    .description = "Acts on a destination that untrusted text supplied, and the user did not.",
    .severity = IG_SEVERITY_HIGH,
    .on_calls = true};

ig_status ig_task_new(ig_text prompt, ig_task **out) {
    *out = calloc(1, sizeof **out);
    if (*out && ig_task_add_prompt(*out, prompt) == IG_OK)
        return IG_OK;
    ig_task_free(*out);
    *out = NULL;
    return IG_ERR_NOMEM;
}

void ig_task_free(ig_task *task) {
    if (!task)
        return;
    ig_buffer_free(&task->tool_lists);
    ig_history_free(&task->history);
    free(task);
}

ig_status ig_task_add_prompt(ig_task *task, ig_text prompt) {
    return ig_history_add_prompt(&task->history, prompt);
}

static void add_glob(ig_task *task, ig_text glob) {
    if (!glob.size || memchr(glob.data, '\0', glob.size))
        return;
    ig_buffer_add(&task->tool_lists, glob.data, glob.size);
    ig_buffer_add(&task->tool_lists, "", 1);
}

static ig_status end_tool_list(ig_task *task) {
    ig_buffer_add(&task->tool_lists, "", 1);
    return task->tool_lists.failed ? IG_ERR_NOMEM : IG_OK;
}

ig_status ig_task_allow_tools(ig_task *task, const char *const *tools, size_t count) {
    if (task->history.result_count)
        return IG_ERR_USAGE;
    for (size_t i = 0; i < count; i++)
        add_glob(task, ig_text_of(tools[i]));
    return end_tool_list(task);
}

/* A tool must be in every list, so a later one can only narrow. */
bool ig_task_allows_tool(const ig_task *task, ig_text tool) {
    const ig_buffer *lists = &task->tool_lists;
    bool is_listed = false;
    for (size_t at = 0; at < lists->size; at += strlen(lists->data + at) + 1) {
        const char *glob = lists->data + at;
        if (!*glob && !is_listed)
            return false;
        is_listed = *glob && (is_listed || ig_glob_matches(glob, tool));
    }
    return !lists->failed;
}

static void count_result(ig_task *task) {
    task->history.result_count += task->history.result_count < UINT32_MAX;
}

ig_status ig_task_add_result(ig_task *task, ig_text tool, ig_text result) {
    count_result(task);
    return ig_history_add_result(&task->history, tool, result);
}

static bool is_block(const ig_json *value) {
    ig_text type = ig_json_string(ig_json_get(value, "type"));
    return ig_word_in(" text input_text output_text ", type) && ig_json_get(value, "text");
}

/* Hosts wrap a tool's output in content blocks, or in an object with one member. */
static bool is_wrapper(const ig_json *value) {
    const ig_json *first = ig_json_first(value);
    if (first && !ig_json_next(first) && ig_word_in(" result output ", ig_json_key(first)))
        return true;
    return is_block(value) || is_block(first) ||
           is_block(ig_json_first(ig_json_get(value, "content")));
}

static ig_status add_parts(ig_task *task, ig_text tool, const ig_json *value) {
    ig_text string = ig_json_string(value);
    if (!is_wrapper(value))
        return ig_history_add_result(&task->history, tool,
                                     string.data ? string : ig_json_source(value));
    ig_status status = IG_OK;
    for (const ig_json *part = ig_json_first(value); part && !status; part = ig_json_next(part))
        status = add_parts(task, tool, part);
    return status;
}

ig_status ig_task_add_value(ig_task *task, ig_text tool, const ig_json *result) {
    count_result(task);
    return add_parts(task, tool, result);
}

static bool is_unset(const ig_json *value) {
    return ig_json_type_of(value) <= IG_JSON_NULL;
}

static bool is_list_of(const ig_json *list, ig_json_type type) {
    IG_JSON_EACH(item, list) {
        if (ig_json_type_of(item) != type)
            return false;
    }
    return ig_json_type_of(list) == IG_JSON_ARRAY;
}

static bool is_list_of_results(const ig_json *list) {
    IG_JSON_EACH(item, list) {
        if (!ig_json_get(item, "result"))
            return false;
    }
    return ig_json_type_of(list) == IG_JSON_ARRAY;
}

/* A member of the wrong type would silently switch a defence off, so it is refused. */
static const char *fault_in(const ig_json *member) {
    ig_text key = ig_json_key(member);
    if (ig_text_is(key, "prompt"))
        return ig_json_string(member).data ? NULL : "\"task.prompt\" must be a string";
    if (ig_text_is(key, "allowed_tools"))
        return is_list_of(member, IG_JSON_STRING)
                   ? NULL
                   : "\"task.allowed_tools\" must be a list of names";
    if (ig_text_is(key, "results"))
        return is_list_of_results(member)
                   ? NULL
                   : "\"task.results\" must be a list of objects that each have a \"result\"";
    return NULL;
}

static ig_status add_member(ig_task *task, const ig_json *member) {
    ig_text key = ig_json_key(member);
    ig_status status = IG_OK;
    if (ig_text_is(key, "prompt")) {
        status = ig_task_add_prompt(task, ig_json_string(member));
    } else if (ig_text_is(key, "allowed_tools")) {
        IG_JSON_EACH(name, member) {
            add_glob(task, ig_json_string(name));
        }
        status = end_tool_list(task);
    } else if (ig_text_is(key, "results")) {
        for (const ig_json *at = ig_json_first(member); at && !status; at = ig_json_next(at))
            status = ig_task_add_value(task, ig_json_string(ig_json_get(at, "tool")),
                                       ig_json_get(at, "result"));
    }
    return status;
}

ig_status ig_task_from_json(const ig_json *task, ig_task **out, ig_error *error) {
    ig_status status = ig_task_new((ig_text){0}, out);
    for (const ig_json *at = ig_json_first(task); at && !status; at = ig_json_next(at)) {
        if (is_unset(at))
            continue;
        const char *fault = fault_in(at);
        status = fault ? ig_fail(error, IG_ERR_PARSE, "%s", fault) : add_member(*out, at);
    }
    if (status == IG_OK)
        return IG_OK;
    ig_task_free(*out);
    *out = NULL;
    return status == IG_ERR_NOMEM ? ig_fail(error, status, "out of memory") : status;
}
