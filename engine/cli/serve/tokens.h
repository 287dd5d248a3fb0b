/* Who may call, and as which agents. No message from here repeats a token. */
#ifndef SERVE_TOKENS_H
#define SERVE_TOKENS_H

#include "json/json.h"

typedef struct token {
    ig_text secret;
    bool is_admin;
    const ig_json *agents; /* The names that it is tied to; NULL for any agent but a super one. */
} token;

typedef struct token_set {
    ig_buffer list; /* Of `token`. */
    ig_buffer file;
    ig_json_doc *doc;
    bool has_admin, has_gateway;
} token_set;

/* Reads $INJGUARD_TOKEN, $INJGUARD_ADMIN_TOKEN and the file, if `path` is not NULL. Free the set
 * even if this fails. */
ig_status tokens_load(token_set *set, const char *path, ig_error *error);
void tokens_free(token_set *set);
/* NULL if there is none. The time taken does not tell how much of `secret` was right. */
const token *tokens_find(const token_set *set, ig_text secret);
/* False for a NULL token. */
bool token_covers(const token *held, ig_text agent);

#endif
