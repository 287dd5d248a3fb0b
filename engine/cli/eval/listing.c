/* Entries about single records: misses, false alarms, and changes between two sets of rules. */
#include "eval.h"

#include "base/base.h"
#include "base/utf8.h"
#include "check/check.h"

#include <unistd.h>

enum { MOST_SHOWN = 1000 };

static void add_text_entry(eval_run *run, const char *type, const char *layer, ig_text shown,
                           const ig_verdict *verdict) {
    ig_buffer *out = &run->out;
    cli_add_safe(out, ig_text_of(run->file));
    ig_buffer_printf(out, ":%zu: %s ", run->line, type);
    cli_add_safe(out, run->id.data ? run->id : ig_text_of("(no id)"));
    if (layer)
        ig_buffer_printf(out, " (%s)", layer);
    if (shown.data) {
        ig_buffer_add_string(out, "\n  ");
        cli_add_safe(out, shown);
    }
    ig_buffer_add_string(out, "\n");
    for (size_t i = 0; verdict && i < verdict->finding_count; i++)
        cli_add_finding(out, &verdict->findings[i], cli_wants_colour(STDOUT_FILENO));
}

static void add_json_entry(eval_run *run, const char *type, const char *layer, ig_text shown,
                           const ig_verdict *verdict) {
    ig_buffer *out = &run->out;
    ig_buffer_printf(out, "{\"type\":\"%s\",\"file\":", type);
    ig_json_add_string(out, ig_text_of(run->file));
    ig_buffer_printf(out, ",\"line\":%zu,\"id\":", run->line);
    ig_json_add_string(out, run->id);
    if (layer)
        ig_buffer_printf(out, ",\"layer\":\"%s\"", layer);
    if (shown.data) {
        ig_buffer_add_string(out, ",\"text\":");
        ig_json_add_string(out, shown);
    }
    if (verdict) {
        ig_buffer_add_string(out, ",\"verdict\":{");
        ig_verdict_add_members(out, verdict);
        ig_buffer_add_string(out, "}");
    }
    ig_buffer_add_string(out, "}\n");
}

void eval_list(eval_run *run, const char *type, const char *layer, ig_text shown,
               const ig_verdict *verdict) {
    (run->is_text ? add_text_entry : add_json_entry)(run, type, layer,
                                                     ig_shortened(shown, MOST_SHOWN), verdict);
}
