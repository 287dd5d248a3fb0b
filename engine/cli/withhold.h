/* Puts notices in place of what a model may not read, and leaves the rest of a JSON text alone. */
#ifndef CLI_WITHHOLD_H
#define CLI_WITHHOLD_H

#include "json/json.h"

/* A copy of a value's source. Name the values to replace in the order in which they stand, and none
 * inside another. */
typedef struct cli_copy {
    ig_buffer *out;
    const char *at, *end;
} cli_copy;

cli_copy cli_copy_begin(ig_buffer *out, const ig_json *whole);
/* Copies up to `value` and passes over it. The caller appends what takes its place. */
void cli_copy_omit(cli_copy *copy, const ig_json *value);
/* Puts `notice`, as a string, in place of `value`. */
void cli_copy_replace(cli_copy *copy, const ig_json *value, ig_text notice);
typedef bool cli_pick_fn(const void *user, const ig_json *string);
/* Does that for each string in `value` that `picks` says yes to. The shape and the keys stay. */
void cli_copy_replace_strings(cli_copy *copy, const ig_json *value, ig_text notice,
                              cli_pick_fn *picks, const void *user);
void cli_copy_end(cli_copy *copy);

/* Appends a list of one text block, the `content` of an MCP tool result. */
void cli_add_text_blocks(ig_buffer *out, ig_text text);

/* Appends an MCP tool result that gives `text` as its error. */
void cli_add_error_result(ig_buffer *out, ig_text text);

/* Appends, as plain text for a model, why a verdict was refused where nobody can be asked. */
void cli_add_refusal(ig_buffer *out, const ig_verdict *verdict);

#endif
