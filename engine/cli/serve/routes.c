/* The table of routes. web/openapi.json describes the same ones. */
#include "exchange.h"

void refuse_plainly(exchange *ex, const char *message) {
    ig_buffer_add_string(ex->reply, "{\"error\":");
    ig_json_add_string(ex->reply, ig_text_of(message));
    ig_buffer_add_string(ex->reply, "}\n");
}

static void answer_not_found(exchange *ex) {
    exchange_refuse(ex, MHD_HTTP_NOT_FOUND, "injguard has no such route. See /openapi.json.");
}

void answer_health(exchange *ex) {
    ig_buffer_add_string(ex->reply, "{\"status\":\"ok\"}\n");
}

static const route ROUTES[] = {
    {"POST", "/v1/check", GROUP_CHECK, ACCESS_GATEWAY, answer_check, refuse_check},
    {"POST", "/beta/litellm_basic_guardrail_api", GROUP_LITELLM, ACCESS_GATEWAY, answer_litellm,
     refuse_litellm},
    {"POST", "/portkey", GROUP_PORTKEY, ACCESS_GATEWAY, answer_portkey, refuse_portkey},
    {NULL, "/envoy", GROUP_ENVOY, ACCESS_RELAYED, answer_envoy, refuse_envoy},
    {"POST", "/docker/before", GROUP_DOCKER, ACCESS_GATEWAY, answer_docker_before, refuse_docker},
    {"POST", "/docker/after", GROUP_DOCKER, ACCESS_GATEWAY, answer_docker_after, refuse_docker},
    {"GET", "/healthz", GROUP_OTHER, ACCESS_OPEN, answer_health, refuse_plainly},
    {"GET", "/metrics", GROUP_OTHER, ACCESS_MONITOR, answer_metrics, refuse_plainly},
    {"GET", "/openapi.json", GROUP_OTHER, ACCESS_OPEN, answer_openapi, refuse_plainly},
    {"GET", "/", GROUP_CONSOLE, ACCESS_OPEN, answer_page, refuse_plainly},
    {"GET", "/console.js", GROUP_CONSOLE, ACCESS_OPEN, answer_script, refuse_plainly},
    {"GET", "/console.css", GROUP_CONSOLE, ACCESS_OPEN, answer_style, refuse_plainly},
    {"GET", "/icon.svg", GROUP_CONSOLE, ACCESS_OPEN, answer_icon, refuse_plainly},
    {"GET", "/admin/agents", GROUP_CONSOLE, ACCESS_ADMIN, answer_agents, refuse_plainly},
    {"POST", "/admin/settings", GROUP_CONSOLE, ACCESS_ADMIN, answer_settings, refuse_plainly},
    {"GET", "/admin/detections", GROUP_CONSOLE, ACCESS_ADMIN, answer_detections, refuse_plainly},
    {"POST", "/admin/try", GROUP_CONSOLE, ACCESS_ADMIN, answer_try, refuse_plainly},
};

static const route NOT_FOUND = {NULL,          "", GROUP_OTHER, ACCESS_OPEN, answer_not_found,
                                refuse_plainly};

const route *route_find(const char *path) {
    for (const route *each = ROUTES; each < ROUTES + IG_COUNT(ROUTES); each++) {
        size_t size = strlen(each->path);
        if (strncmp(path, each->path, size) != 0)
            continue;
        if (path[size] == '\0' || (!each->method && path[size] == '/'))
            return each;
    }
    return &NOT_FOUND;
}

bool route_takes(const route *found, const char *method) {
    return !found->method ||
           strcmp(found->method, strcmp(method, "HEAD") == 0 ? "GET" : method) == 0;
}
