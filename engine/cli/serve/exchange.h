/* One request and its reply, as the routes see them. */
#ifndef SERVE_EXCHANGE_H
#define SERVE_EXCHANGE_H

#include "base/base.h"
#include "check/check.h"
#include "service.h"

#include <microhttpd.h>

typedef struct exchange exchange;

typedef enum access_kind {
    ACCESS_OPEN,
    ACCESS_MONITOR, /* Any token, once gateways need one. */
    ACCESS_GATEWAY, /* A gateway's token, once there is one. */
    ACCESS_RELAYED, /* The same, in a request whose URL and credentials are the end user's. */
    ACCESS_ADMIN
} access_kind;

typedef void answer_fn(exchange *ex);
/* Writes a refusal as the route's caller understands one. It may change the status. */
typedef void refuse_fn(exchange *ex, const char *message);

typedef struct route {
    const char *method; /* NULL for any, and then every path below `path` matches too. */
    const char *path;
    route_group group;
    access_kind access;
    answer_fn *answer;
    refuse_fn *refuse;
} route;

struct exchange {
    worker *worker;
    struct MHD_Connection *http;
    const route *route;
    const setup *setup;
    const token *token; /* NULL for a caller without one. */
    ig_scanner *scanner;
    ig_context context; /* The policy and, after exchange_act_as, the agent. */
    ig_text body;       /* Absent if it was too large to keep. */

    unsigned status;          /* 200 at first. */
    const char *content_type; /* JSON at first. */
    ig_buffer *reply;
};

/* A string literal. */
#define TEXT(literal) ((ig_text){"" literal, sizeof(literal) - 1})

ig_text exchange_header(const exchange *ex, const char *name);
/* Replaces the reply with the route's refusal. */
void exchange_refuse(exchange *ex, unsigned status, const char *message);
/* Parses the body into the scanner's first document. IG_ERR_LIMIT if it was too large. */
ig_status exchange_parse(exchange *ex, const ig_json **root, ig_error *error);
/* The HTTP status for input that could not be read. */
unsigned exchange_status_of(ig_status status);
/* Counts a verdict, and shows it in the console if it is a detection. Returns it. */
const ig_verdict *exchange_record(exchange *ex, const ig_verdict *verdict);

/* ---- Callers (access.c) ---- */

/* Whether the caller may use the route. If not, the reply is written. */
bool exchange_admit(exchange *ex);
/* Sets the agent: `named`, else the one that the request or its token implies. Returns NULL, or why
 * the caller may not be that agent. */
const char *exchange_act_as(exchange *ex, ig_text named);

/* ---- Routes (routes.c) ---- */

/* Never NULL: there is a route for what is not found. */
const route *route_find(const char *path);
bool route_takes(const route *found, const char *method);

answer_fn answer_check, answer_litellm, answer_portkey, answer_envoy, answer_docker_before,
    answer_docker_after, answer_health, answer_metrics, answer_openapi, answer_page, answer_script,
    answer_style, answer_icon, answer_agents, answer_settings, answer_detections, answer_try;
refuse_fn refuse_plainly, refuse_check, refuse_litellm, refuse_portkey, refuse_envoy, refuse_docker;

#endif
