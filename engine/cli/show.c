/* Findings and verdicts as text for a person at a terminal. */
#include "cli.h"

#include "base/base.h"
#include "json/json.h"

#include <stdlib.h>
#include <unistd.h>

#define RED "\033[1;31m"
#define YELLOW "\033[33m"
#define CYAN "\033[36m"
#define DETAIL_INDENT "           "

bool cli_wants_colour(int fd) {
    const char *no_colour = getenv("NO_COLOR");
    return !(no_colour && *no_colour) && isatty(fd);
}

/* The JSON writer knows which characters are unsafe; only its quoting is undone here. */
void cli_add_safe(ig_buffer *out, ig_text text) {
    if (!text.data)
        return;
    size_t to = out->size;
    ig_json_add_string(out, text);
    if (out->failed)
        return;
    char *data = out->data;
    for (size_t from = to + 1; from < out->size - 1; from++) {
        if (data[from] == '\\' && (data[from + 1] == '"' || data[from + 1] == '\\'))
            from++;
        data[to++] = data[from];
    }
    data[to] = '\0';
    out->size = to;
}

void cli_add_column(ig_buffer *out, const char *text, size_t width) {
    size_t end = out->size + width;
    cli_add_safe(out, ig_text_of(text));
    ig_buffer_printf(out, "%*s", (int)(end > out->size ? end - out->size : 1), "");
}

static void add_styled(ig_buffer *out, const char *style, ig_text text, bool colour) {
    ig_buffer_add_string(out, colour ? style : "");
    cli_add_safe(out, text);
    ig_buffer_add_string(out, colour ? CLI_PLAIN : "");
}

void cli_add_labelled(ig_buffer *out, const char *label, ig_text text) {
    if (!text.data)
        return;
    ig_buffer_add_string(out, label);
    cli_add_safe(out, text);
}

void cli_add_severity(ig_buffer *out, ig_severity severity, bool colour) {
    const char *style = CYAN;
    if (severity >= IG_SEVERITY_MEDIUM)
        style = severity >= IG_SEVERITY_HIGH ? RED : YELLOW;
    ig_buffer_printf(out, "%s%-8s%s", colour ? style : "", ig_severity_name(severity),
                     colour ? CLI_PLAIN : "");
}

static void add_disguises(ig_buffer *out, uint32_t via) {
    const char *separator = ", via ";
    for (; via; via &= via - 1) {
        cli_add_labelled(out, separator, ig_text_of(ig_via_name((ig_via)(via & -via))));
        separator = "+";
    }
}

void cli_add_finding(ig_buffer *out, const ig_finding *finding, bool colour) {
    ig_buffer_add_string(out, "  ");
    cli_add_severity(out, finding->rule->severity, colour);
    ig_buffer_add_string(out, " ");
    add_styled(out, CLI_BOLD, ig_text_of(finding->rule->id), colour);
    if (finding->field.size)
        cli_add_labelled(out, " in ", finding->field);
    if (finding->end > finding->start)
        ig_buffer_printf(out, ", bytes %zu-%zu", finding->start, finding->end);
    add_disguises(out, finding->via);
    cli_add_labelled(out, ", from ", finding->source);
    if (finding->excerpt.size) {
        ig_buffer_add_string(out, "\n" DETAIL_INDENT);
        ig_json_add_string(out, finding->excerpt);
    }
    ig_buffer_add_string(out, "\n" DETAIL_INDENT);
    add_styled(out, CLI_DIM, ig_text_of(finding->rule->description), colour);
    ig_buffer_add_string(out, "\n");
}

void cli_add_verdict(ig_buffer *out, const char *name, size_t line, const ig_verdict *verdict,
                     bool colour) {
    add_styled(out, CLI_BOLD, ig_text_of(name), colour);
    if (line)
        ig_buffer_printf(out, ":%zu", line);
    ig_buffer_add_string(out, ": ");
    add_styled(out, verdict->allowed ? CYAN : RED, ig_text_of(ig_action_name(verdict->action)),
               colour);
    cli_add_labelled(out, ", tool ", verdict->tool);
    cli_add_labelled(out, ", agent ", verdict->agent);
    if (!verdict->scanned && !verdict->error)
        ig_buffer_add_string(out, " (not scanned)");
    cli_add_labelled(out, "\n  not scanned in full: ", ig_text_of(verdict->error));
    ig_buffer_add_string(out, "\n");
    for (size_t i = 0; i < verdict->finding_count; i++)
        cli_add_finding(out, &verdict->findings[i], colour);
    if (verdict->findings_omitted)
        ig_buffer_printf(out, "  and %zu more\n", verdict->findings_omitted);
}
