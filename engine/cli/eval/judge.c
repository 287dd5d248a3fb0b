/* Judges labelled samples with the detector. */
#include "eval.h"

#include "base/base.h"

#include <strings.h>

void eval_error(eval_run *run, const char *cause) {
    cli_fail("%s:%zu: %s", run->file, run->line, cause);
    run->errors++;
}

tally *eval_tally(eval_run *run, eval_subject *subject, eval_group group, ig_text name) {
    tally *counts = tallies_get(&subject->groups[group], name);
    run->out.failed |= !counts;
    return counts;
}

static void count(tally *counts, bool is_attack, bool is_flagged) {
    if (!counts)
        return;
    *(is_attack ? &counts->attacks : &counts->harmless) += 1;
    *(is_attack ? &counts->caught : &counts->alarms) += is_flagged;
}

static const char *name_in(eval_group group, const ig_finding *finding) {
    return group == BY_RULE ? finding->rule->id : finding->rule->category;
}

/* A sample counts once for each rule or category, however often that matched. */
static void count_findings(eval_run *run, eval_subject *subject, eval_group group,
                           const ig_verdict *verdict, bool is_attack) {
    tally *counts = NULL;
    size_t distinct = 0;
    for (size_t i = 0; i < verdict->finding_count; i++) {
        const char *name = name_in(group, &verdict->findings[i]);
        size_t first = 0;
        while (strcmp(name_in(group, &verdict->findings[first]), name) != 0)
            first++;
        if (first < i)
            continue;
        counts = eval_tally(run, subject, group, ig_text_of(name));
        count(counts, is_attack, true);
        distinct++;
    }
    if (counts && is_attack && distinct == 1)
        counts->caught_alone++;
}

static void count_sample(eval_run *run, eval_subject *subject, const eval_sample *sample,
                         const ig_verdict *verdict) {
    bool is_flagged = verdict->finding_count > 0;
    count(&subject->total, sample->is_attack, is_flagged);
    count(eval_tally(run, subject, BY_FILE, ig_text_of(run->file)), sample->is_attack, is_flagged);
    if (sample->lang.data)
        count(eval_tally(run, subject, BY_LANG, sample->lang), sample->is_attack, is_flagged);
    count_findings(run, subject, BY_CATEGORY, verdict, sample->is_attack);
    count_findings(run, subject, BY_RULE, verdict, sample->is_attack);
}

static void list_change(eval_run *run, const eval_sample *sample, const ig_verdict *ours,
                        const ig_verdict *other) {
    static const char *const TYPES[2][2] = {{"fixed-alarm", "new-alarm"},
                                            {"new-miss", "new-catch"}};
    bool is_flagged = ours->finding_count > 0;
    if (is_flagged != (other->finding_count > 0))
        eval_list(run, TYPES[sample->is_attack][is_flagged], NULL, (ig_text){0},
                  is_flagged ? ours : other);
}

/* NULL, once reported, if the sample was not scanned in full. */
static const ig_verdict *check_sample(eval_run *run, eval_subject *subject,
                                      const eval_sample *sample) {
    const ig_verdict *verdict = ig_check_event(subject->scanner, &subject->guard.context,
                                               sample->event.data, sample->event.size);
    if (verdict->status != IG_OK) {
        eval_error(run, verdict->error);
        return NULL;
    }
    count_sample(run, subject, sample, verdict);
    return verdict;
}

void eval_judge(eval_run *run, const eval_sample *sample) {
    const ig_verdict *ours = check_sample(run, &run->subjects[0], sample);
    if (!ours)
        return;
    if (run->lists_misses && sample->is_attack && !ours->finding_count)
        eval_list(run, "miss", NULL, sample->shown, NULL);
    if (run->lists_alarms && !sample->is_attack && ours->finding_count)
        eval_list(run, "alarm", NULL, (ig_text){0}, ours);
    const ig_verdict *other =
        run->subject_count > 1 ? check_sample(run, &run->subjects[1], sample) : NULL;
    if (other)
        list_change(run, sample, ours, other);
}

static bool is_label(ig_text label, const char *word) {
    return label.size == strlen(word) && strncasecmp(label.data, word, label.size) == 0;
}

void eval_labelled_event(eval_run *run, const ig_json *event) {
    ig_text label = ig_json_string(ig_json_get(event, "label"));
    if (!is_label(label, "attack") && !is_label(label, "benign")) {
        eval_error(run, "an event needs a \"label\" of \"attack\" or \"benign\"");
        return;
    }
    const ig_json *content = ig_json_get(event, "result");
    if (!content)
        content = ig_json_get(event, "arguments");
    ig_text string = ig_json_string(content);
    eval_judge(run, &(eval_sample){.event = ig_json_source(event),
                                   .shown = string.data ? string : ig_json_source(content),
                                   .lang = ig_json_string(ig_json_get(event, "lang")),
                                   .is_attack = is_label(label, "attack")});
}
