#include "tokens.h"

#include "base/base.h"
#include "base/utf8.h"
#include "cli.h"

#include <stdio.h>
#include <stdlib.h>

enum { SHORTEST_TOKEN = 16, LONGEST_TOKEN = 512, LARGEST_FILE = 1 << 20 };

static bool is_fit_for_a_header(ig_text secret) {
    for (size_t i = 0; i < secret.size; i++)
        if ((unsigned char)secret.data[i] <= ' ' || (unsigned char)secret.data[i] > '~')
            return false;
    return secret.size >= SHORTEST_TOKEN && secret.size <= LONGEST_TOKEN;
}

static ig_status add_token(token_set *set, token added, const char *place, ig_error *error) {
    if (!is_fit_for_a_header(added.secret))
        return ig_fail(error, IG_ERR_CONFIG,
                       "%s: a token is %d to %d ASCII characters without spaces; make one with "
                       "'openssl rand -hex 24'",
                       place, SHORTEST_TOKEN, LONGEST_TOKEN);
    if (tokens_find(set, added.secret))
        return ig_fail(error, IG_ERR_CONFIG, "%s: this token is already in use; each must differ",
                       place);
    ig_buffer_add(&set->list, &added, sizeof added);
    set->has_admin |= added.is_admin;
    set->has_gateway |= !added.is_admin;
    return set->list.failed ? ig_fail(error, IG_ERR_NOMEM, "out of memory") : IG_OK;
}

static ig_status add_from_environment(token_set *set, const char *name, bool is_admin,
                                      ig_error *error) {
    /* An empty value is refused: it is what a script passes when its secret is missing. */
    const token added = {.secret = ig_text_of(getenv(name)), .is_admin = is_admin};
    return added.secret.data ? add_token(set, added, name, error) : IG_OK;
}

static bool is_list_of_names(const ig_json *list) {
    IG_JSON_EACH(name, list) {
        if (!ig_json_string(name).size)
            return false;
    }
    return ig_json_type_of(list) == IG_JSON_ARRAY && ig_json_first(list);
}

/* Returns what is wrong with the entry, or NULL. An unknown key may be a token, so it is not
 * named. */
static const char *read_entry(const ig_json *entry, token *out) {
    const ig_json *secret = ig_json_get(entry, "token");
    const ig_json *admin = ig_json_get(entry, "admin");
    *out = (token){ig_json_string(secret), ig_json_type_of(admin) == IG_JSON_TRUE,
                   ig_json_get(entry, "agents")};
    if (!out->secret.data)
        return "it must be an object with a string in \"token\"";
    IG_JSON_EACH(member, entry) {
        if (member != secret && member != admin && member != out->agents)
            return "its only keys are \"token\", \"agents\" and \"admin\", once each";
    }
    if (admin && !out->is_admin && ig_json_type_of(admin) != IG_JSON_FALSE)
        return "\"admin\" must be true or false";
    if (out->agents && !is_list_of_names(out->agents))
        return "\"agents\" must be a list of one or more names";
    return out->agents && out->is_admin ? "an admin token cannot be tied to agents" : NULL;
}

static ig_status add_from_file(token_set *set, const char *path, ig_error *error) {
    ig_status status = ig_buffer_add_file(&set->file, path, LARGEST_FILE, error);
    if (status != IG_OK)
        return status;
    if (!(set->doc = ig_json_doc_new()))
        return ig_fail(error, IG_ERR_NOMEM, "out of memory");
    const ig_json *root = NULL;
    ig_error cause;
    status = ig_json_parse(set->doc, ig_without_bom(ig_buffer_text(&set->file)), &root, &cause);
    if (status != IG_OK)
        return ig_fail(error, status, "%s: %s", path, cause.message);
    if (ig_json_type_of(root) != IG_JSON_ARRAY)
        return ig_fail(error, IG_ERR_CONFIG, "%s: expected a list such as [{\"token\":\"...\"}]",
                       path);

    size_t number = 0;
    for (const ig_json *entry = ig_json_first(root); entry && status == IG_OK;
         entry = ig_json_next(entry)) {
        char place[sizeof cause.message / 2];
        (void)snprintf(place, sizeof place, "%s, entry %zu", path, ++number);
        token added;
        const char *problem = read_entry(entry, &added);
        status = problem ? ig_fail(error, IG_ERR_CONFIG, "%s: %s", place, problem)
                         : add_token(set, added, place, error);
    }
    return status;
}

ig_status tokens_load(token_set *set, const char *path, ig_error *error) {
    *set = (token_set){0};
    ig_status status = add_from_environment(set, "INJGUARD_TOKEN", false, error);
    if (status == IG_OK)
        status = add_from_environment(set, "INJGUARD_ADMIN_TOKEN", true, error);
    return status == IG_OK && path ? add_from_file(set, path, error) : status;
}

void tokens_free(token_set *set) {
    ig_buffer_free(&set->list);
    ig_buffer_free(&set->file);
    ig_json_doc_free(set->doc);
}

static bool is_same_secret(ig_text a, ig_text b) {
    if (a.size != b.size)
        return false;
    volatile unsigned char difference = 0;
    for (size_t i = 0; i < a.size; i++)
        difference |= (unsigned char)(a.data[i] ^ b.data[i]);
    return difference == 0;
}

const token *tokens_find(const token_set *set, ig_text secret) {
    const token *list = (const token *)(const void *)set->list.data;
    for (size_t i = 0; i < set->list.size / sizeof *list; i++)
        if (is_same_secret(list[i].secret, secret))
            return &list[i];
    return NULL;
}

bool token_covers(const token *held, ig_text agent) {
    IG_JSON_EACH(name, held ? held->agents : NULL) {
        if (ig_text_equal(ig_json_string(name), agent))
            return true;
    }
    return false;
}
