/* Finds out whom to answer when a message is too deep, too large or too broken to parse. */
#ifndef CLI_PEEK_H
#define CLI_PEEK_H

#include "json/json.h"

/* The first member of the outermost object that has this key, if it is a string, number or literal.
 * Else NULL. Parses it into `doc`. Fit for addressing a refusal, never for letting anything pass.
 */
const ig_json *cli_peek(ig_json_doc *doc, ig_text text, const char *key);

#endif
