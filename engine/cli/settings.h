/* Reads and edits JSON files of settings. What a setting means is the library's business. */
#ifndef CLI_SETTINGS_H
#define CLI_SETTINGS_H

#include "json/json.h"

/* Zeroed, it is a file with no settings. */
typedef struct cli_settings {
    ig_buffer text;
    ig_json_doc *doc;
    const ig_json *root;
} cli_settings;

/* Reads a file that holds one JSON object. An empty file has no settings. */
ig_status cli_settings_read(cli_settings *settings, const char *path, ig_error *error);
void cli_settings_free(cli_settings *settings);

/* The settings of an agent, or the defaults if `agent` is NULL. */
const ig_json *cli_settings_of(const cli_settings *settings, const char *agent);

/* Replaces `out` with the file as it is once `key` has the JSON text `value`, or is gone if `value`
 * is absent. Other values keep their spelling. Then parses that as a policy. */
ig_status cli_settings_with(const cli_settings *settings, const ig_db *db, const char *agent,
                            const char *key, ig_text value, ig_buffer *out, ig_policy **policy,
                            ig_error *error);

#endif
