/* One check: the policy in force, each string through the detector, and the task guard. */
#include "base/base.h"
#include "check/scanner.h"

enum { LONG_STRING = 128 };

void ig_check_open(ig_scanner *scanner, const ig_context *context) {
    ig_check *check = &scanner->check;
    *check = scanner->blank_check;
    if (context)
        check->context = *context;
    context = &check->context;
    check->settings = ig_policy_settings(context->policy, context->agent);
    check->detection.side = check->worst_side = context->side;
    check->detection.min_severity = check->settings->min_severity;
    scanner->verdict = scanner->blank_verdict;
    scanner->verdict.agent = context->agent;
    scanner->verdict.tool = context->tool;
    scanner->results.size = 0;
    scanner->results.failed = false;
}

bool ig_check_is_guarded(const ig_check *check) {
    const ig_settings *settings = check->settings;
    return settings->enabled && !settings->is_super &&
           ig_settings_guard_tool(settings, check->context.tool);
}

void ig_check_fail(ig_scanner *scanner, ig_status status, const char *cause) {
    if (status == IG_OK || scanner->verdict.status != IG_OK)
        return;
    scanner->verdict.status = ig_fail(&scanner->error, status, "%s", cause);
    scanner->verdict.error = scanner->error.message;
}

static void after_detecting(ig_scanner *scanner, ig_status status) {
    if (status != IG_OK)
        ig_check_fail(scanner, status,
                      status == IG_ERR_LIMIT ? "the text is encoded more than 7 layers deep"
                                             : "Hyperscan failed during the scan");
}

/* MCP results hold their text twice, and comparing it is far cheaper than scanning it again. */
static void scan_string(ig_scanner *scanner, const ig_path *path, ig_text text) {
    ig_check *check = &scanner->check;
    if (text.size >= LONG_STRING) {
        if (ig_text_equal(text, check->without_match))
            return;
        check->without_match = text;
    }
    check->path = path;
    after_detecting(scanner, ig_detect(scanner->detector, &check->detection, text));
}

static void scan_value(ig_scanner *scanner, const ig_path *path, const ig_json *value) {
    if (ig_json_type_of(value) == IG_JSON_STRING)
        scan_string(scanner, path, ig_json_string(value));
    ig_path step = {.parent = path};
    IG_JSON_EACH(item, value) {
        step.key = ig_json_key(item);
        if (step.key.data)
            scan_string(scanner, &(ig_path){path, step.key, 0, true}, step.key);
        scan_value(scanner, &step, item);
        step.index++;
    }
}

bool ig_check_allows_tool(const ig_check *check) {
    ig_text tool = check->context.tool;
    return check->settings->is_super ||
           (ig_settings_allow_tool(check->settings, tool) &&
            (!check->context.task || ig_task_allows_tool(check->context.task, tool)) &&
            (!check->own_task || ig_task_allows_tool(check->own_task, tool)));
}

static void filter_tool(ig_scanner *scanner) {
    if (!scanner->check.is_filtered && !ig_check_allows_tool(&scanner->check))
        ig_on_filtered_tool(scanner);
}

static void trace_call(ig_scanner *scanner, ig_task *task, const ig_path *field,
                       const ig_json *arguments) {
    const ig_settings *settings = scanner->check.settings;
    ig_text tool = scanner->check.context.tool;
    if (!task || settings->min_severity > ig_rule_provenance.severity ||
        ig_names_include(settings->read_only_tools, tool))
        return;
    ig_trace_options options = {.sensitive_arguments = settings->sensitive_arguments,
                                .trusted_destinations = settings->trusted_destinations,
                                .on_suspect = ig_on_suspect,
                                .user = scanner};
    ig_buffer name = {0};
    ig_path_write(&name, field);
    ig_status status = name.failed
                           ? IG_ERR_NOMEM
                           : ig_task_trace(task, &options, tool, ig_buffer_text(&name), arguments);
    ig_check_fail(scanner, status, "the call's destinations could not be traced");
    ig_buffer_free(&name);
}

void ig_check_add(ig_scanner *scanner, ig_side side, const ig_path *field, const ig_json *value) {
    ig_check *check = &scanner->check;
    if (side == IG_SIDE_CALL) {
        check->arguments = value;
        filter_tool(scanner);
    } else if (check->context.task) {
        ig_buffer_add(&scanner->results, &value, sizeof(const ig_json *));
    }
    if (!ig_check_is_guarded(check))
        return;
    scanner->verdict.scanned = true;
    check->detection.side = side;
    check->root_size = field->key.size + (field->parent ? field->parent->key.size + 1 : 0);
    check->without_match = (ig_text){0};
    scan_value(scanner, field, value);
    if (side == IG_SIDE_CALL) {
        trace_call(scanner, check->context.task, field, value);
        trace_call(scanner, check->own_task, field, value);
    }
}

static ig_status remember_results(ig_scanner *scanner) {
    const ig_context *context = &scanner->check.context;
    const ig_buffer *results = &scanner->results;
    if (results->failed)
        return IG_ERR_NOMEM;
    if (scanner->check.is_streaming)
        return ig_task_add_result(context->task, context->tool, ig_buffer_text(results));
    ig_status status = IG_OK;
    for (size_t at = 0; status == IG_OK && at < results->size; at += sizeof(const ig_json *)) {
        const ig_json *value;
        memcpy(&value, results->data + at, sizeof(const ig_json *));
        status = ig_task_add_value(context->task, context->tool, value);
    }
    return status;
}

const ig_verdict *ig_check_close(ig_scanner *scanner) {
    ig_verdict *verdict = &scanner->verdict;
    ig_decide(scanner);
    if (verdict->allowed && (scanner->results.size || scanner->results.failed)) {
        ig_check_fail(scanner, remember_results(scanner), "the task could not record the result");
        ig_decide(scanner);
    }
    scanner->check.is_streaming = false;
    if (scanner->audit && verdict->action != IG_ACTION_ALLOW)
        ig_audit(scanner);
    return verdict;
}

void ig_values_begin(ig_scanner *scanner, const ig_context *context) {
    ig_check_open(scanner, context);
    scanner->verdict.scanned = ig_check_is_guarded(&scanner->check);
    if (scanner->check.context.side == IG_SIDE_CALL)
        filter_tool(scanner);
}

void ig_values_add(ig_scanner *scanner, ig_text field, const ig_json *value) {
    ig_check_add(scanner, scanner->check.context.side, &(ig_path){.key = field}, value);
}

void ig_values_add_member(ig_scanner *scanner, const ig_json *member) {
    ig_text key = ig_json_key(member);
    ig_values_add(scanner, key, member);
    if (scanner->verdict.scanned && !ig_text_is(key, "result") && !ig_text_is(key, "arguments"))
        scan_string(scanner, &(ig_path){&(ig_path){0}, key, 0, true}, key);
}

void ig_values_answer(ig_scanner *scanner, const ig_json *arguments) {
    scanner->check.arguments = arguments;
}

const ig_verdict *ig_values_end(ig_scanner *scanner) {
    return ig_check_close(scanner);
}

const ig_verdict *ig_check_value(ig_scanner *scanner, const ig_context *context, ig_text field,
                                 const ig_json *value) {
    ig_values_begin(scanner, context);
    ig_values_add(scanner, field, value);
    return ig_check_close(scanner);
}

const ig_verdict *ig_check_message(ig_scanner *scanner, const ig_context *context, ig_text field,
                                   const ig_json *value) {
    ig_check_open(scanner, context);
    scanner->check.is_message = true;
    scanner->check.detection.side = IG_SIDE_CALL;
    scanner->verdict.scanned = ig_check_is_guarded(&scanner->check);
    if (scanner->verdict.scanned)
        scan_value(scanner, &(ig_path){.key = field}, value);
    return ig_check_close(scanner);
}

const ig_verdict *ig_check_description(ig_scanner *scanner, const ig_context *context,
                                       ig_text field, const ig_json *value) {
    ig_check_open(scanner, context);
    scanner->check.is_description = true;
    ig_check_add(scanner, IG_SIDE_RESULT, &(ig_path){.key = field}, value);
    return ig_check_close(scanner);
}

const ig_verdict *ig_check_failed(ig_scanner *scanner, const ig_context *context, ig_status status,
                                  const char *cause) {
    ig_check_open(scanner, context);
    ig_check_fail(scanner, status, cause);
    return ig_check_close(scanner);
}

static const ig_path TEXT_FIELD = {.key = {"text", 4}};

const ig_verdict *ig_check_text(ig_scanner *scanner, const ig_context *context, const char *text,
                                size_t size) {
    /* A JSON value's size has 32 bits. */
    if (size > UINT32_MAX) {
        ig_text_begin(scanner, context);
        ig_text_write(scanner, text, size);
        return ig_text_end(scanner);
    }
    const char *data = text ? text : "";
    const ig_json value = {.source = data,
                           .source_size = (uint32_t)size,
                           .string = data,
                           .string_size = (uint32_t)size,
                           .type = IG_JSON_STRING};
    ig_check_open(scanner, context);
    ig_check_add(scanner, scanner->check.context.side, &TEXT_FIELD, &value);
    return ig_check_close(scanner);
}

void ig_text_begin(ig_scanner *scanner, const ig_context *context) {
    ig_values_begin(scanner, context);
    scanner->check.is_streaming = true;
    scanner->check.path = &TEXT_FIELD;
    scanner->check.root_size = TEXT_FIELD.key.size;
    ig_detect_begin(scanner->detector, &scanner->check.detection);
}

void ig_text_name_file(ig_scanner *scanner, ig_text file) {
    scanner->check.file = file;
}

void ig_text_write(ig_scanner *scanner, const char *chunk, size_t size) {
    if (!scanner->check.is_streaming)
        return;
    if (scanner->verdict.scanned)
        ig_detect_write(scanner->detector, (ig_text){chunk, size});
    if (!scanner->check.context.task)
        return;
    /* The task guard needs the text whole. */
    if (size > IG_MAX_EVENT_BYTES - scanner->results.size)
        ig_check_fail(scanner, IG_ERR_LIMIT, "in a task, a text may not be larger than an event");
    else
        ig_buffer_add(&scanner->results, chunk, size);
}

static void trace_chunks(ig_scanner *scanner) {
    ig_buffer *text = &scanner->results;
    const ig_json value = {
        .string = text->data, .string_size = (uint32_t)text->size, .type = IG_JSON_STRING};
    if (text->size && scanner->verdict.scanned)
        trace_call(scanner, scanner->check.context.task, &TEXT_FIELD, &value);
    text->size = 0;
}

const ig_verdict *ig_text_end(ig_scanner *scanner) {
    if (!scanner->check.is_streaming)
        return ig_check_failed(scanner, NULL, IG_ERR_USAGE,
                               "ig_text_end needs ig_text_begin, with no other check in between");
    after_detecting(scanner, ig_detect_end(scanner->detector));
    if (scanner->check.context.side == IG_SIDE_CALL)
        trace_chunks(scanner);
    return ig_check_close(scanner);
}
