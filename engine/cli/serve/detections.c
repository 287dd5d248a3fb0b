#include "detections.h"

#include "base/base.h"
#include "check/check.h"

#include <time.h>

/* Names come from callers, so they are cut to keep the ring small. */
enum { FINDINGS_KEPT = 8, LONGEST_NAME = 256 };

static ig_text cut(ig_text name) {
    return (ig_text){name.data, IG_MIN(name.size, (size_t)LONGEST_NAME)};
}

static void write_entry(ig_buffer *entry, const char *route, const ig_verdict *verdict) {
    ig_finding findings[FINDINGS_KEPT];
    ig_verdict brief = *verdict;
    brief.id = (ig_text){0};
    brief.findings = findings;
    brief.finding_count = IG_MIN(verdict->finding_count, (size_t)FINDINGS_KEPT);
    brief.findings_omitted += verdict->finding_count - brief.finding_count;
    for (size_t i = 0; i < brief.finding_count; i++) {
        findings[i] = verdict->findings[i];
        findings[i].field = cut(findings[i].field);
    }
    ig_buffer_clear(entry);
    ig_buffer_printf(entry, "{\"time\":%lld,\"route\":\"%s\",", (long long)time(NULL), route);
    ig_buffer_add_string(entry, "\"agent\":");
    ig_json_add_string(entry, cut(verdict->agent));
    ig_buffer_add_string(entry, ",\"tool\":");
    ig_json_add_string(entry, cut(verdict->tool));
    ig_buffer_add_string(entry, ",");
    ig_verdict_add_members(entry, &brief);
    ig_buffer_add_string(entry, "}");
}

void detections_add(detections *recent, const char *route, const ig_verdict *verdict) {
    pthread_mutex_lock(&recent->lock);
    write_entry(&recent->ring[recent->count++ % DETECTIONS_KEPT], route, verdict);
    pthread_mutex_unlock(&recent->lock);
}

void detections_list(detections *recent, ig_buffer *out) {
    const char *separator = "";
    ig_buffer_add_string(out, "[");
    pthread_mutex_lock(&recent->lock);
    for (size_t age = 1; age <= IG_MIN(recent->count, (size_t)DETECTIONS_KEPT); age++) {
        const ig_buffer *entry = &recent->ring[(recent->count - age) % DETECTIONS_KEPT];
        if (entry->failed)
            continue;
        ig_buffer_add_string(out, separator);
        ig_buffer_add(out, entry->data, entry->size);
        separator = ",";
    }
    pthread_mutex_unlock(&recent->lock);
    ig_buffer_add_string(out, "]");
}

void detections_free(detections *recent) {
    for (size_t i = 0; i < DETECTIONS_KEPT; i++)
        ig_buffer_free(&recent->ring[i]);
}
