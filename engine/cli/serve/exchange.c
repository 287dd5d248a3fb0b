#include "exchange.h"

ig_text exchange_header(const exchange *ex, const char *name) {
    ig_text value = {0};
    (void)MHD_lookup_connection_value_n(ex->http, MHD_HEADER_KIND, name, strlen(name), &value.data,
                                        &value.size);
    return value;
}

void exchange_refuse(exchange *ex, unsigned status, const char *message) {
    ig_buffer_clear(ex->reply);
    ex->status = status;
    ex->content_type = "application/json";
    ex->route->refuse(ex, message);
}

ig_status exchange_parse(exchange *ex, const ig_json **root, ig_error *error) {
    if (!ex->body.data)
        return ig_fail(error, IG_ERR_LIMIT, "the request is larger than %zu bytes (--max-body)",
                       ex->worker->service->options.max_body);
    ig_json_doc *doc = ig_scanner_doc(ex->scanner, 0);
    return doc ? ig_json_parse(doc, ex->body, root, error)
               : ig_fail(error, IG_ERR_NOMEM, "out of memory");
}

unsigned exchange_status_of(ig_status status) {
    switch (status) {
    case IG_ERR_PARSE:
    case IG_ERR_CONFIG:
        return MHD_HTTP_BAD_REQUEST;
    case IG_ERR_LIMIT:
        return MHD_HTTP_CONTENT_TOO_LARGE;
    default:
        return MHD_HTTP_INTERNAL_SERVER_ERROR;
    }
}

const ig_verdict *exchange_record(exchange *ex, const ig_verdict *verdict) {
    counters_add_verdict(&ex->worker->counters, verdict);
    if (verdict->finding_count || verdict->error)
        detections_add(&ex->worker->service->detections, route_group_name(ex->route->group),
                       verdict);
    return verdict;
}
