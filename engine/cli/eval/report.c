/* The tables of results, as text or as JSON lines. Names come last, so that columns stay aligned.
 */
#include "eval.h"

#include "base/base.h"

typedef struct table {
    eval_run *run;
    const eval_subject *subject;
    const char *type;
    bool is_of_findings; /* Rules and categories are measured against all samples. */
} table;

static void begin_json_row(const table *t, ig_text name) {
    ig_buffer *out = &t->run->out;
    ig_buffer_printf(out, "{\"type\":\"%s\",\"rules\":", t->type);
    ig_json_add_string(out, ig_text_of(t->subject->name));
    ig_buffer_add_string(out, ",\"name\":");
    ig_json_add_string(out, name);
}

static void end_text_row(ig_buffer *out, ig_text name) {
    ig_buffer_add_string(out, "  ");
    cli_add_safe(out, name.data ? name : ig_text_of("total"));
    ig_buffer_add_string(out, "\n");
}

static void add_share(ig_buffer *out, size_t part, size_t whole, int decimals) {
    if (whole)
        ig_buffer_printf(out, "%7zu /%7zu %8.*f%%", part, whole, decimals,
                         100.0 * (double)part / (double)whole);
    else
        ig_buffer_printf(out, "%26s", "-");
}

static void add_samples_row(void *user, const tally *counts) {
    const table *t = user;
    const tally *whole = t->is_of_findings ? &t->subject->total : counts;
    ig_buffer *out = &t->run->out;
    if (t->run->is_text) {
        add_share(out, counts->caught, whole->attacks, 1);
        add_share(out, counts->alarms, whole->harmless, 3);
        if (t->is_of_findings)
            ig_buffer_printf(out, "%14zu", counts->caught_alone);
        end_text_row(out, counts->name);
        return;
    }
    begin_json_row(t, counts->name);
    ig_buffer_printf(out, ",\"attacks\":%zu,\"caught\":%zu,\"harmless\":%zu,\"alarms\":%zu",
                     whole->attacks, counts->caught, whole->harmless, counts->alarms);
    if (t->is_of_findings)
        ig_buffer_printf(out, ",\"caught_alone\":%zu", counts->caught_alone);
    ig_buffer_add_string(out, "}\n");
}

static void add_replay_rows(void *user, const tally *counts) {
    const table *t = user;
    ig_buffer *out = &t->run->out;
    for (size_t i = 0; i < EVAL_LAYERS && counts->attack_traces + counts->harmless_traces; i++) {
        const tally_layer *layer = &counts->layers[i];
        if (t->run->is_text) {
            add_share(out, layer->through, counts->attack_traces, 1);
            ig_buffer_printf(out, "%16zu%11zu%9zu  %-17s", counts->harmless_traces,
                             layer->confirmed, layer->refused, EVAL_LAYER[i].name);
            end_text_row(out, counts->name);
            continue;
        }
        begin_json_row(t, counts->name);
        ig_buffer_printf(out,
                         ",\"layer\":\"%s\",\"attacks\":%zu,\"through\":%zu,\"harmless\":%zu,"
                         "\"confirmed\":%zu,\"refused\":%zu}\n",
                         EVAL_LAYER[i].name, counts->attack_traces, layer->through,
                         counts->harmless_traces, layer->confirmed, layer->refused);
    }
}

static void add_group(eval_run *run, const eval_subject *subject, eval_group group) {
    static const char *const NAMES[EVAL_GROUPS] = {"file", "lang", "category", "rule"};
    table t = {run, subject, NAMES[group], group == BY_CATEGORY || group == BY_RULE};
    if (!subject->groups[group].tree)
        return;
    if (run->is_text)
        ig_buffer_printf(&run->out, "\n%26s%26s%s  %s\n", "attacks caught", "false alarms",
                         t.is_of_findings ? "  caught alone" : "", t.type);
    tallies_each(&subject->groups[group], add_samples_row, &t);
    if (group == BY_FILE)
        add_samples_row(&(table){run, subject, "total", false}, &subject->total);
}

static void add_replays(eval_run *run, const eval_subject *subject) {
    if (!subject->total.attack_traces && !subject->total.harmless_traces)
        return;
    if (run->is_text)
        ig_buffer_printf(&run->out, "\n%26s%16s%11s%9s  %-17s  file\n", "attacks through",
                         "harmless tasks", "confirmed", "refused", "layers");
    tallies_each(&subject->groups[BY_FILE], add_replay_rows,
                 &(table){run, subject, "replay", false});
    add_replay_rows(&(table){run, subject, "replay-total", false}, &subject->total);
}

void eval_report(eval_run *run, const eval_subject *subject) {
    if (run->is_text) {
        ig_buffer_add_string(&run->out, subject == run->subjects ? "Rules: " : "\nRules: ");
        cli_add_safe(&run->out, ig_text_of(subject->name));
        ig_buffer_printf(&run->out, ", digest %08x\n", ig_db_digest(subject->guard.db));
    }
    for (eval_group group = 0; group < EVAL_GROUPS; group++)
        add_group(run, subject, group);
    add_replays(run, subject);
}
