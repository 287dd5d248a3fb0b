/* Verdicts and audit lines as JSON. */
#include "base/base.h"
#include "check/scanner.h"

#include <time.h>

#define OUT_OF_MEMORY                                                                              \
    "{\"action\":\"error\",\"allowed\":false,\"scanned\":false,\"severity\":null,\"score\":0,"     \
    "\"error\":\"out of memory\",\"findings\":[]}"
#define ADD(out, literal) ig_buffer_add(out, literal, sizeof(literal) - 1)

static void add_member(ig_buffer *out, const char *key, ig_text value) {
    ig_buffer_add_string(out, key);
    ig_json_add_string(out, value);
}

static void add_member_if_there(ig_buffer *out, const char *key, ig_text value) {
    if (value.data)
        add_member(out, key, value);
}

static void add_finding(ig_buffer *out, const ig_finding *finding) {
    add_member(out, "{\"rule\":", ig_text_of(finding->rule->id));
    add_member(out, ",\"category\":", ig_text_of(finding->rule->category));
    add_member(out, ",\"severity\":", ig_text_of(ig_severity_name(finding->rule->severity)));
    add_member(out, ",\"field\":", finding->field);
    ig_buffer_printf(out, ",\"start\":%zu,\"end\":%zu", finding->start, finding->end);
    add_member(out, ",\"excerpt\":", finding->excerpt);
    add_member_if_there(out, ",\"source\":", finding->source);
    ADD(out, ",\"via\":[");
    for (uint32_t rest = finding->via; rest; rest &= rest - 1)
        add_member(out, rest == finding->via ? "" : ",",
                   ig_text_of(ig_via_name((ig_via)(rest & -rest))));
    ADD(out, "]}");
}

void ig_verdict_add_members(ig_buffer *out, const ig_verdict *verdict) {
    if (verdict->id.data) {
        ADD(out, "\"id\":");
        ig_json_add_source(out, verdict->id);
        ADD(out, ",");
    }
    if (verdict->action == IG_ACTION_ALLOW && verdict->scanned) { /* Nearly every verdict. */
        ADD(out, "\"action\":\"allow\",\"allowed\":true,\"scanned\":true,\"severity\":null,"
                 "\"score\":0,\"findings\":[]");
        return;
    }
    ig_buffer_printf(out, "\"action\":\"%s\",\"allowed\":%s,\"scanned\":%s",
                     ig_action_name(verdict->action), verdict->allowed ? "true" : "false",
                     verdict->scanned ? "true" : "false");
    add_member(out, ",\"severity\":",
               ig_text_of(verdict->severity ? ig_severity_name(verdict->severity) : NULL));
    /* In whole tenths, since the caller's locale may write a decimal comma. */
    int tenths = (int)(verdict->score * 10 + 0.5);
    if (tenths)
        ig_buffer_printf(out, ",\"score\":%d.%d", tenths / 10, tenths % 10);
    else
        ADD(out, ",\"score\":0");
    add_member_if_there(out, ",\"message\":", ig_text_of(verdict->message));
    add_member_if_there(out, ",\"error\":", ig_text_of(verdict->error));
    ADD(out, ",\"findings\":[");
    for (size_t i = 0; i < verdict->finding_count; i++) {
        if (i)
            ADD(out, ",");
        add_finding(out, &verdict->findings[i]);
    }
    ADD(out, "]");
    if (verdict->findings_omitted)
        ig_buffer_printf(out, ",\"findings_omitted\":%zu", verdict->findings_omitted);
}

ig_text ig_verdict_json(ig_scanner *scanner) {
    ig_buffer *line = &scanner->line;
    ig_buffer_clear(line);
    ADD(line, "{");
    ig_verdict_add_members(line, &scanner->verdict);
    ADD(line, "}");
    return line->failed ? ig_text_of(OUT_OF_MEMORY) : ig_buffer_text(line);
}

void ig_audit(ig_scanner *scanner) {
    struct timespec now;
    struct tm utc;
    char seconds[sizeof "2000-01-01T00:00:00"] = "";
    clock_gettime(CLOCK_REALTIME, &now);
    if (gmtime_r(&now.tv_sec, &utc))
        (void)strftime(seconds, sizeof seconds, "%Y-%m-%dT%H:%M:%S", &utc);
    ig_buffer *line = &scanner->line;
    ig_buffer_clear(line);
    ig_buffer_printf(line, "{\"time\":\"%s.%03ldZ\"", seconds, now.tv_nsec / 1000000);
    add_member(line, ",\"agent\":", scanner->verdict.agent);
    add_member(line, ",\"tool\":", scanner->verdict.tool);
    ADD(line, ",");
    ig_verdict_add_members(line, &scanner->verdict);
    ADD(line, "}\n");
    ig_text text = line->failed ? ig_text_of(OUT_OF_MEMORY "\n") : ig_buffer_text(line);
    scanner->audit(scanner->audit_user, text.data, text.size);
}
