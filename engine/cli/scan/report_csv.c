/* CSV as in RFC 4180, with one row for each finding. */
#include "report.h"

#include "base/base.h"
#include "cli.h"

/* Spreadsheets run a cell that starts with one of these, even in quotes and after spaces. */
static bool is_formula(const char *cell) {
    char first = cell[strspn(cell, " ")];
    return first && strchr("=+-@", first);
}

static void add_cell(ig_buffer *out, ig_buffer *scratch, ig_text text, const char *ending) {
    ig_buffer_clear(scratch);
    cli_add_safe(scratch, text);
    out->failed |= scratch->failed;
    const char *cell = ig_buffer_text(scratch).data;
    ig_buffer_add_string(out, is_formula(cell) ? "\"'" : "\"");
    for (const char *at = cell; *at; at++) {
        ig_buffer_add(out, at, 1);
        /* Where `;` separates cells, a spreadsheet ignores these quotes and starts a new one. */
        if (*at == '"' || (*at == ';' && is_formula(at + 1 + strspn(at + 1, " \""))))
            ig_buffer_add_string(out, *at == '"' ? "\"" : "'");
    }
    ig_buffer_add_string(out, "\"");
    ig_buffer_add_string(out, ending);
}

static void add_via(ig_buffer *out, uint32_t via) {
    for (; via; via &= via - 1)
        ig_buffer_printf(out, "%s%s", ig_via_name((ig_via)(via & -via)),
                         via & (via - 1) ? " " : "");
}

static void add_row(ig_buffer *out, ig_buffer *scratch, const scan_event *event, size_t index) {
    const ig_verdict *verdict = event->verdict;
    const ig_finding *finding = &verdict->findings[index];
    const ig_text cells[] = {event->time,
                             verdict->agent,
                             verdict->tool,
                             ig_text_of(report_side_name(event->side)),
                             ig_text_of(ig_action_name(verdict->action)),
                             ig_text_of(ig_severity_name(finding->rule->severity)),
                             ig_text_of(finding->rule->category),
                             ig_text_of(finding->rule->id),
                             finding->field};
    add_cell(out, scratch, ig_text_of(event->file), ",");
    ig_buffer_printf(out, "%zu,", event->lines[index]);
    for (size_t i = 0; i < IG_COUNT(cells); i++)
        add_cell(out, scratch, cells[i], ",");
    ig_buffer_printf(out, "%zu,%zu,", finding->start, finding->end);
    add_via(out, finding->via);
    ig_buffer_add_string(out, ",");
    add_cell(out, scratch, finding->excerpt, "\r\n");
}

static void begin(ig_buffer *out, const scan_setup *setup) {
    (void)setup;
    ig_buffer_add_string(out, "file,line,time,agent,tool,side,action,severity,category,rule,field,"
                              "start,end,via,excerpt\r\n");
}

static void add_event(ig_buffer *out, const scan_setup *setup, const scan_event *event) {
    (void)setup;
    ig_buffer scratch = {0};
    for (size_t i = 0; i < event->verdict->finding_count; i++)
        add_row(out, &scratch, event, i);
    ig_buffer_free(&scratch);
}

const report report_csv = {.name = "csv", .begin = begin, .event = add_event, .separator = ""};
