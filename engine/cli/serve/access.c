/* Decides who is calling, and which agent they may be. */
#include "exchange.h"
#include "policy/policy.h"

#include <strings.h>

static ig_text after_scheme(ig_text header, const char *scheme) {
    size_t size = strlen(scheme);
    if (header.size <= size || strncasecmp(header.data, scheme, size) != 0)
        return (ig_text){0};
    size += strspn(header.data + size, " ");
    return (ig_text){header.data + size, header.size - size};
}

/* Docker's gateway takes only a URL, so its token comes as the password in that. */
static const token *find_by_password(const exchange *ex) {
    char *password = NULL;
    char *user = MHD_basic_auth_get_username_password(ex->http, &password);
    const token *found = tokens_find(&ex->setup->tokens, ig_text_of(password));
    MHD_free(user);
    MHD_free(password);
    return found;
}

static const token *find_token(const exchange *ex) {
    const token_set *tokens = &ex->setup->tokens;
    ig_text secret = exchange_header(ex, "X-Injguard-Token");
    if (secret.data || ex->route->access == ACCESS_RELAYED)
        return tokens_find(tokens, secret);
    secret = exchange_header(ex, "X-Api-Key");
    if (!secret.data)
        secret = after_scheme(exchange_header(ex, "Authorization"), "Bearer ");
    if (secret.data)
        return tokens_find(tokens, secret);
    /* A browser would send a password that it has remembered for any page that asks. */
    return ex->route->access == ACCESS_ADMIN ? NULL : find_by_password(ex);
}

/* Browsers say where a request comes from, and pages cannot change that. Over plain HTTP beyond
 * loopback they leave out Sec-Fetch-Site, but still send Origin. */
static bool is_from_another_site(const exchange *ex) {
    ig_text site = exchange_header(ex, "Sec-Fetch-Site");
    if (site.data)
        return !ig_text_is(site, "same-origin") && !ig_text_is(site, "none");
    ig_text origin = exchange_header(ex, "Origin");
    if (!origin.data)
        return false;
    const char *scheme_end = strstr(origin.data, "://");
    return !scheme_end || !ig_text_equal(ig_text_of(scheme_end + 3), exchange_header(ex, "Host"));
}

/* Returns NULL, or why the caller's token does not open the route. */
static const char *check_token(exchange *ex) {
    const token_set *tokens = &ex->setup->tokens;
    bool is_for_admin = ex->route->access == ACCESS_ADMIN;
    if (!is_for_admin && !ex->setup->needs_token)
        return NULL;
    if (is_for_admin && !tokens->has_admin)
        return "The console is locked. Start injguard serve with INJGUARD_ADMIN_TOKEN set, or with "
               "an admin token in --tokens FILE.";
    ex->token = find_token(ex);
    if (ex->token && (ex->route->access == ACCESS_MONITOR || ex->token->is_admin == is_for_admin))
        return NULL;
    return is_for_admin ? "The admin token is missing or wrong."
                        : "The injguard token is missing or wrong.";
}

bool exchange_admit(exchange *ex) {
    if (ex->route->access == ACCESS_OPEN)
        return true;
    if (ex->route->access != ACCESS_RELAYED && is_from_another_site(ex)) {
        exchange_refuse(ex, MHD_HTTP_FORBIDDEN, "Other web pages may not call injguard.");
        return false;
    }
    const char *problem = check_token(ex);
    if (problem)
        exchange_refuse(ex, MHD_HTTP_UNAUTHORIZED, problem);
    return !problem;
}

/* Nothing here is in an end user's reach: it is all in the gateway's own configuration. */
static ig_text implied_agent(const exchange *ex) {
    ig_text agent = exchange_header(ex, "X-Injguard-Agent");
    if (!agent.size && ex->route->access != ACCESS_RELAYED)
        agent = ig_text_of(MHD_lookup_connection_value(ex->http, MHD_GET_ARGUMENT_KIND, "agent"));
    if (agent.size)
        return agent;
    const ig_json *first = ig_json_first(ex->token ? ex->token->agents : NULL);
    return first && !ig_json_next(first) ? ig_json_string(first) : ex->setup->guard.context.agent;
}

static const char *check_agent(const exchange *ex, ig_text agent) {
    if (token_covers(ex->token, agent))
        return NULL;
    if (ex->token && ex->token->agents)
        return "This injguard token is tied to other agents. Name one of those.";
    if (agent.data && ig_policy_settings(ex->context.policy, agent)->is_super)
        return "Only a caller whose injguard token is tied to a super agent may name it.";
    return NULL;
}

const char *exchange_act_as(exchange *ex, ig_text named) {
    ig_text agent = named.data ? named : implied_agent(ex);
    const char *problem = check_agent(ex, agent);
    ex->context.agent = problem ? (ig_text){0} : agent;
    return problem;
}
