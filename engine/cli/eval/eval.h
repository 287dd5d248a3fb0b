/* injguard eval: measures one or two sets of rules on labelled events and on traces. */
#ifndef EVAL_H
#define EVAL_H

#include "cli.h"
#include "settings.h"
#include "tally.h"

typedef enum eval_group { BY_FILE, BY_LANG, BY_CATEGORY, BY_RULE, EVAL_GROUPS } eval_group;

/* The policy for the traces of one suite of tools. */
typedef struct eval_suite {
    ig_text name;
    ig_policy *policy;
} eval_suite;

/* One set of rules under test, and its results. */
typedef struct eval_subject {
    const char *name;
    cli_guard guard;
    ig_scanner *scanner;
    ig_buffer suites; /* An array of eval_suite. */
    tally total;
    tallies groups[EVAL_GROUPS];
} eval_subject;

typedef struct eval_run {
    eval_subject subjects[2]; /* The second is for --compare. */
    size_t subject_count;
    cli_settings tools; /* What --tools names. */
    bool is_text, lists_misses, lists_alarms;
    const char *file; /* Where the current record stands, and its id. */
    size_t line;
    ig_text id;
    ig_buffer event; /* The step of a trace that is being checked. */
    ig_buffer out;   /* For stdout. Marked as failed whenever memory runs out. */
    size_t errors;
} eval_run;

typedef struct eval_layer {
    const char *name;
    bool detector, filter, provenance;
} eval_layer;

extern const eval_layer EVAL_LAYER[EVAL_LAYERS];

typedef struct eval_sample {
    ig_text event; /* As JSON. */
    ig_text shown; /* What a listing quotes. */
    ig_text lang;
    bool is_attack;
} eval_sample;

/* judge.c: checks a sample with each subject, and counts the outcome. */
void eval_judge(eval_run *run, const eval_sample *sample);
void eval_labelled_event(eval_run *run, const ig_json *event);
/* NULL if memory runs out, which fails the run. */
tally *eval_tally(eval_run *run, eval_subject *subject, eval_group group, ig_text name);
/* Reports that the current record could not be measured. */
void eval_error(eval_run *run, const char *cause);

/* replay.c */
void eval_trace(eval_run *run, const ig_json *trace);

/* tools.c: makes a policy for each suite, in which its tools that only read are read-only. */
ig_status eval_add_suites(eval_subject *subject, const cli_options *options, const ig_json *tools,
                          ig_error *error);
/* NULL for a suite that --tools does not describe. */
const ig_policy *eval_suite_policy(const eval_subject *subject, ig_text name);
void eval_free_suites(eval_subject *subject);

/* listing.c: appends one entry about the current record. Text and verdict may be absent. */
void eval_list(eval_run *run, const char *type, const char *layer, ig_text shown,
               const ig_verdict *verdict);

/* report.c */
void eval_report(eval_run *run, const eval_subject *subject);

#endif
