#include "withhold.h"

cli_copy cli_copy_begin(ig_buffer *out, const ig_json *whole) {
    ig_text source = ig_json_source(whole);
    return (cli_copy){out, source.data, source.data + source.size};
}

void cli_copy_omit(cli_copy *copy, const ig_json *value) {
    ig_text source = ig_json_source(value);
    ig_buffer_add(copy->out, copy->at, (size_t)(source.data - copy->at));
    copy->at = source.data + source.size;
}

void cli_copy_replace(cli_copy *copy, const ig_json *value, ig_text notice) {
    cli_copy_omit(copy, value);
    ig_json_add_string(copy->out, notice);
}

void cli_copy_replace_strings(cli_copy *copy, const ig_json *value, ig_text notice,
                              cli_pick_fn *picks, const void *user) {
    if (ig_json_type_of(value) == IG_JSON_STRING && picks(user, value))
        cli_copy_replace(copy, value, notice);
    IG_JSON_EACH(item, value) {
        cli_copy_replace_strings(copy, item, notice, picks, user);
    }
}

void cli_copy_end(cli_copy *copy) {
    ig_buffer_add(copy->out, copy->at, (size_t)(copy->end - copy->at));
    copy->at = copy->end;
}

void cli_add_text_blocks(ig_buffer *out, ig_text text) {
    ig_buffer_add_string(out, "[{\"type\":\"text\",\"text\":");
    ig_json_add_string(out, text);
    ig_buffer_add_string(out, "}]");
}

void cli_add_error_result(ig_buffer *out, ig_text text) {
    ig_buffer_add_string(out, "{\"content\":");
    cli_add_text_blocks(out, text);
    ig_buffer_add_string(out, ",\"isError\":true}");
}

void cli_add_refusal(ig_buffer *out, const ig_verdict *verdict) {
    ig_buffer_printf(out, "injguard: %s", verdict->message);
    if (verdict->action == IG_ACTION_CONFIRM)
        ig_buffer_add_string(out, " The user cannot be asked from here, so the call was not run.");
}
