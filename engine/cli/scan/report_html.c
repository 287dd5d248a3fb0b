/* One self-contained page. Events travel in it as JSON, and its script shows them as text only. */
#include "report.h"

#include "base/base.h"
#include "base/utf8.h"
#include "json/json.h"

/* The files in page/, which the build turns into strings. */
extern const char page_markup[], page_style[], page_script[];

enum { CONTEXT_BYTES = 90 };

/* Inside a script element `<` alone is special, and in JSON it can only stand in a string. */
static void add_inert(ig_buffer *out, ig_buffer *json) {
    for (const char *at = ig_buffer_text(json).data; *at;) {
        size_t plain = strcspn(at, "<");
        ig_buffer_add(out, at, plain);
        at += plain;
        if (*at) {
            ig_buffer_add_string(out, "\\u003c");
            at++;
        }
    }
    out->failed |= json->failed;
    ig_buffer_free(json);
}

/* The string in which the excerpt stands at the finding's offsets, if there is one. */
static ig_text find_surroundings(const ig_json *value, const ig_finding *finding) {
    ig_text text = ig_json_string(value);
    size_t size = finding->excerpt.size;
    if (finding->start + size <= text.size &&
        ig_text_equal((ig_text){text.data + finding->start, size}, finding->excerpt))
        return text;
    IG_JSON_EACH(child, value) {
        text = find_surroundings(child, finding);
        if (text.data)
            return text;
    }
    return (ig_text){0};
}

static size_t character_start(ig_text text, size_t at) {
    while (at < text.size && ig_continues_character((uint8_t)text.data[at]))
        at++;
    return at;
}

static void add_context(ig_buffer *out, const ig_json *content, const ig_finding *finding) {
    ig_text text = finding->excerpt.size ? find_surroundings(content, finding) : (ig_text){0};
    if (!text.data) {
        ig_buffer_add_string(out, "{}");
        return;
    }
    size_t start = finding->start;
    size_t end = start + finding->excerpt.size;
    size_t from =
        character_start((ig_text){text.data, start}, start - IG_MIN(start, CONTEXT_BYTES));
    size_t to = IG_MIN(text.size, end + CONTEXT_BYTES);
    to = character_start((ig_text){text.data, IG_MIN(text.size, to + 3)}, to);
    ig_buffer_printf(out, "{\"cut\":[%d,%d]", from > 0, to < text.size);
    report_add_member(out, "before", (ig_text){text.data + from, start - from});
    report_add_member(out, "after", (ig_text){text.data + end, to - end});
    ig_buffer_add_string(out, "}");
}

static void begin(ig_buffer *out, const scan_setup *setup) {
    (void)setup;
    ig_buffer_printf(out,
                     "%s<style>\n%s</style>\n<script type=\"application/json\" id=\"events\">[",
                     page_markup, page_style);
}

static void add_event(ig_buffer *out, const scan_setup *setup, const scan_event *event) {
    (void)setup;
    ig_buffer json = {0};
    ig_buffer_add_string(&json, "\n{");
    report_add_event_members(&json, event);
    ig_buffer_add_string(&json, ",\"contexts\":[");
    for (size_t i = 0; i < event->verdict->finding_count; i++) {
        ig_buffer_add_string(&json, i ? "," : "");
        add_context(&json, event->content, &event->verdict->findings[i]);
    }
    ig_buffer_add_string(&json, "]}");
    add_inert(out, &json);
}

static void end(ig_buffer *out, const scan_summary *summary) {
    ig_buffer json = {0};
    ig_buffer_add_string(&json, "{");
    report_add_count_members(&json, &summary->counts);
    report_add_member(&json, "version", ig_text_of(ig_version()));
    ig_buffer_add_string(&json, ",\"problems\":[");
    for (size_t i = 0; i < summary->problems_kept; i++) {
        const scan_problem *problem = &summary->problems[i];
        ig_buffer_printf(&json, "%s\n{\"line\":%zu", i ? "," : "", problem->line);
        report_add_member(&json, "file", ig_text_of(problem->file));
        report_add_member(&json, "message", ig_text_of(problem->message));
        ig_buffer_add_string(&json, "}");
    }
    ig_buffer_add_string(&json, "]}");
    ig_buffer_add_string(out, "]</script>\n<script type=\"application/json\" id=\"summary\">");
    add_inert(out, &json);
    ig_buffer_printf(out, "</script>\n<script>\n%s</script>\n</body>\n</html>\n", page_script);
}

const report report_html = {
    .name = "html", .begin = begin, .event = add_event, .separator = ",", .end = end};
