/* SARIF 2.1.0: one run, with a result for each finding and a notification for each error. */
#include "report.h"

#include "base/base.h"
#include "json/json.h"

#include <ctype.h>
#include <inttypes.h>

static const char *level_of(ig_severity severity) {
    if (severity >= IG_SEVERITY_HIGH)
        return "error";
    return severity == IG_SEVERITY_MEDIUM ? "warning" : "note";
}

/* In a message, brackets make a link and braces a placeholder. */
static void add_message(ig_buffer *out, const char *text) {
    ig_buffer plain = {0};
    for (; *text; text++) {
        if (strchr("[]\\", *text))
            ig_buffer_add(&plain, "\\", 1);
        else if (strchr("{}", *text))
            ig_buffer_add(&plain, text, 1);
        ig_buffer_add(&plain, text, 1);
    }
    ig_buffer_add_string(out, "{\"text\":");
    ig_json_add_string(out, ig_buffer_text(&plain));
    ig_buffer_add_string(out, "}");
    out->failed |= plain.failed;
    ig_buffer_free(&plain);
}

static void add_physical_location(ig_buffer *out, const char *file, size_t line, ig_text snippet) {
    ig_buffer_printf(out, "\"physicalLocation\":{\"artifactLocation\":{\"uri\":\"%s",
                     file[0] == '/' ? "file://" : "");
    for (const char *at = file; *at; at++) {
        if (isalnum((unsigned char)*at) || strchr("/-._~!", *at))
            ig_buffer_add(out, at, 1);
        else
            ig_buffer_printf(out, "%%%02X", (unsigned char)*at);
    }
    ig_buffer_add_string(out, "\"}");
    if (line)
        ig_buffer_printf(out, ",\"region\":{\"startLine\":%zu", line);
    if (line && snippet.data) {
        ig_buffer_add_string(out, ",\"snippet\":{\"text\":");
        ig_json_add_string(out, snippet);
        ig_buffer_add_string(out, "}");
    }
    ig_buffer_add_string(out, line ? "}}" : "}");
}

static void add_rule(ig_buffer *out, const ig_rule *rule) {
    ig_buffer_add_string(out, "\n{\"id\":");
    ig_json_add_string(out, ig_text_of(rule->id));
    ig_buffer_add_string(out, ",\"shortDescription\":");
    add_message(out, rule->description);
    ig_buffer_printf(out, ",\"defaultConfiguration\":{\"level\":\"%s\"}", level_of(rule->severity));
    ig_buffer_add_string(out, ",\"properties\":{\"tags\":[\"security\"]");
    report_add_member(out, "category", ig_text_of(rule->category));
    ig_buffer_add_string(out, "}}");
}

static void begin(ig_buffer *out, const scan_setup *setup) {
    ig_buffer_printf(out,
                     "{\"$schema\":\"https://json.schemastore.org/sarif-2.1.0.json\","
                     "\"version\":\"2.1.0\",\"runs\":[{\"tool\":{\"driver\":{"
                     "\"name\":\"injguard\",\"version\":\"%s\",\"rules\":[",
                     ig_version());
    for (size_t i = 0; i < ig_db_rule_count(setup->db); i++) {
        ig_buffer_add_string(out, i ? "," : "");
        add_rule(out, ig_db_rule(setup->db, i));
    }
    ig_buffer_add_string(out, "]}},\"results\":[");
}

static void add_result(ig_buffer *out, const scan_event *event, size_t index) {
    const ig_finding *finding = &event->verdict->findings[index];
    const ig_rule *rule = finding->rule;
    ig_buffer_printf(out, "\n{\"level\":\"%s\"", level_of(rule->severity));
    report_add_member(out, "ruleId", ig_text_of(rule->id));
    ig_buffer_add_string(out, ",\"message\":");
    add_message(out, rule->description);
    ig_buffer_add_string(out, ",\"locations\":[{");
    add_physical_location(out, event->file, event->lines[index], finding->excerpt);
    ig_buffer_printf(out,
                     "}],\"partialFingerprints\":{\"injguard/v1\":\"%016" PRIx64 "\"},"
                     "\"properties\":{\"severity\":\"%s\",\"side\":\"%s\"",
                     event->fingerprints[index], ig_severity_name(rule->severity),
                     report_side_name(event->side));
    report_add_member(out, "category", ig_text_of(rule->category));
    report_add_member(out, "field", finding->field);
    report_add_member(out, "tool", event->verdict->tool);
    report_add_member(out, "agent", event->verdict->agent);
    report_add_member(out, "time", event->time);
    ig_buffer_add_string(out, "}}");
}

static void add_event(ig_buffer *out, const scan_setup *setup, const scan_event *event) {
    (void)setup;
    for (size_t i = 0; i < event->verdict->finding_count; i++) {
        ig_buffer_add_string(out, i ? "," : "");
        add_result(out, event, i);
    }
}

static void add_notification(ig_buffer *out, const scan_problem *problem) {
    ig_buffer_add_string(out, "\n{\"level\":\"error\",\"message\":");
    add_message(out, problem->message ? problem->message : "out of memory");
    if (problem->file) {
        ig_buffer_add_string(out, ",\"locations\":[{");
        add_physical_location(out, problem->file, problem->line, (ig_text){0});
        ig_buffer_add_string(out, "}]");
    }
    ig_buffer_add_string(out, "}");
}

static void end(ig_buffer *out, const scan_summary *summary) {
    ig_buffer_printf(out,
                     "],\n\"invocations\":[{\"executionSuccessful\":%s,"
                     "\"toolExecutionNotifications\":[",
                     summary->counts.problems ? "false" : "true");
    for (size_t i = 0; i < summary->problems_kept; i++) {
        ig_buffer_add_string(out, i ? "," : "");
        add_notification(out, &summary->problems[i]);
    }
    ig_buffer_add_string(out, "]}],\n\"properties\":{");
    report_add_count_members(out, &summary->counts);
    ig_buffer_add_string(out, "}}]}\n");
}

const report report_sarif = {
    .name = "sarif", .begin = begin, .event = add_event, .separator = ",", .end = end};
