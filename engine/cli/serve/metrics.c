/* Counts, and writes the counts in Prometheus's text format. No label comes from a request. */
#include "exchange.h"

#include <inttypes.h>

static const uint64_t BUCKET_MICROSECONDS[DURATION_BUCKETS] = {
    5, 10, 25, 50, 100, 250, 1000, 5000, 25000, 100000, 1000000};
static const char *const STATUS_CLASSES[] = {"2xx", "4xx", "5xx"};

const char *route_group_name(route_group group) {
    static const char *const NAMES[GROUP_COUNT] = {"check",  "litellm", "portkey", "envoy",
                                                   "docker", "console", "other"};
    return NAMES[group];
}

void counters_add(counters *own, size_t counter, uint64_t amount) {
    /* With one writer, a load and a store will do in place of a locked addition. */
    uint64_t value = atomic_load_explicit(&own->values[counter], memory_order_relaxed);
    atomic_store_explicit(&own->values[counter], value + amount, memory_order_relaxed);
}

void counters_add_verdict(counters *own, const ig_verdict *verdict) {
    counters_add(own, COUNT_VERDICTS + verdict->action, 1);
    counters_add(own, COUNT_BYPASSES, verdict->action == IG_ACTION_ALLOW && !verdict->scanned);
    for (size_t i = 0; i < verdict->finding_count; i++)
        counters_add(own, COUNT_FINDINGS + verdict->findings[i].rule->severity, 1);
}

void counters_add_request(counters *own, route_group group, unsigned status, size_t bytes,
                          uint64_t nanoseconds) {
    size_t class = (status >= MHD_HTTP_BAD_REQUEST) + (status >= MHD_HTTP_INTERNAL_SERVER_ERROR);
    counters_add(own, COUNT_REQUESTS + group * IG_COUNT(STATUS_CLASSES) + class, 1);
    if (group >= GROUP_CONSOLE)
        return;
    size_t bucket = 0;
    while (bucket < DURATION_BUCKETS && nanoseconds > BUCKET_MICROSECONDS[bucket] * 1000)
        bucket++;
    counters_add(own, COUNT_DURATIONS + bucket, 1);
    counters_add(own, COUNT_NANOSECONDS, nanoseconds);
    counters_add(own, COUNT_BYTES, bytes);
}

uint64_t service_count(const service *self, size_t counter) {
    uint64_t total = 0;
    for (size_t thread = 0; thread < self->options.threads; thread++)
        total += self->workers[thread].counters.values[counter];
    return total;
}

static void describe(ig_buffer *out, const char *name, const char *type, const char *help) {
    ig_buffer_printf(out, "# HELP injguard_%s %s\n# TYPE injguard_%s %s\n", name, help, name, type);
}

static void add_single(ig_buffer *out, const char *name, const char *type, const char *help,
                       uint64_t value) {
    describe(out, name, type, help);
    ig_buffer_printf(out, "injguard_%s %" PRIu64 "\n", name, value);
}

static void add_labelled(ig_buffer *out, const char *name, const char *label, const char *text,
                         uint64_t value) {
    ig_buffer_printf(out, "injguard_%s{%s=\"%s\"} %" PRIu64 "\n", name, label, text, value);
}

static void add_requests(ig_buffer *out, const uint64_t *totals) {
    describe(out, "requests_total", "counter", "Requests answered.");
    const uint64_t *next = totals + COUNT_REQUESTS;
    for (route_group group = 0; group < GROUP_COUNT; group++)
        for (size_t class = 0; class < IG_COUNT(STATUS_CLASSES); class ++)
            ig_buffer_printf(out, "injguard_requests_total{route=\"%s\",code=\"%s\"} %" PRIu64 "\n",
                             route_group_name(group), STATUS_CLASSES[class], *next++);
    add_single(out, "request_bytes_total", "counter", "Bytes in the bodies sent for checking.",
               totals[COUNT_BYTES]);
}

static void add_verdicts(ig_buffer *out, const uint64_t *totals) {
    describe(out, "verdicts_total", "counter", "Verdicts; a conversation gives one for each part.");
    for (ig_action action = IG_ACTION_ALLOW; action <= IG_ACTION_ERROR; action++)
        add_labelled(out, "verdicts_total", "action", ig_action_name(action),
                     totals[COUNT_VERDICTS + action]);
    describe(out, "findings_total", "counter", "Findings in those verdicts.");
    for (ig_severity severity = IG_SEVERITY_LOW; severity <= IG_SEVERITY_CRITICAL; severity++)
        add_labelled(out, "findings_total", "severity", ig_severity_name(severity),
                     totals[COUNT_FINDINGS + severity]);
    add_single(out, "bypasses_total", "counter", "Verdicts that allowed without a scan.",
               totals[COUNT_BYPASSES]);
    add_single(out, "withheld_total", "counter", "Tool results replaced with a notice.",
               totals[COUNT_WITHHELD]);
}

static void add_durations(ig_buffer *out, const uint64_t *totals) {
    describe(out, "check_seconds", "histogram", "Time from a whole request to its reply.");
    uint64_t count = 0;
    for (size_t bucket = 0; bucket < DURATION_BUCKETS; bucket++) {
        count += totals[COUNT_DURATIONS + bucket];
        ig_buffer_printf(out, "injguard_check_seconds_bucket{le=\"%g\"} %" PRIu64 "\n",
                         (double)BUCKET_MICROSECONDS[bucket] / 1e6, count);
    }
    count += totals[COUNT_DURATIONS + DURATION_BUCKETS];
    add_labelled(out, "check_seconds_bucket", "le", "+Inf", count);
    ig_buffer_printf(out, "injguard_check_seconds_sum %.9f\n",
                     (double)totals[COUNT_NANOSECONDS] / 1e9);
    ig_buffer_printf(out, "injguard_check_seconds_count %" PRIu64 "\n", count);
}

static void add_state(ig_buffer *out, const service *shared, const ig_db *db) {
    describe(out, "reloads_total", "counter", "Reloads of the configuration, rules and tokens.");
    add_labelled(out, "reloads_total", "result", "ok", shared->setup.reloads);
    add_labelled(out, "reloads_total", "result", "failed", shared->setup.failed_reloads);
    add_single(out, "config_stale", "gauge", "1 while the latest reload has failed.",
               shared->setup.is_stale);
    add_single(out, "connections", "gauge", "Open connections.", shared->connections);
    add_single(out, "rules", "gauge", "Rules in force.", ig_db_rule_count(db));
    describe(out, "build_info", "gauge", "The version, and the digest of the rules.");
    ig_buffer_printf(out, "injguard_build_info{version=\"%s\",rules=\"%08" PRIx32 "\"} 1\n",
                     ig_version(), ig_db_digest(db));
}

void answer_metrics(exchange *ex) {
    const service *shared = ex->worker->service;
    uint64_t totals[COUNTER_COUNT] = {0};
    for (size_t i = 0; i < COUNTER_COUNT; i++)
        totals[i] = service_count(shared, i);
    ex->content_type = "text/plain; version=0.0.4; charset=utf-8";
    add_requests(ex->reply, totals);
    add_verdicts(ex->reply, totals);
    add_durations(ex->reply, totals);
    add_state(ex->reply, shared, ex->setup->guard.db);
}
