/* injguard eval: the options, and the reading of files. */
#include "eval.h"

#include "base/base.h"
#include "scan/split.h"

// clang-format off
static const char HELP[] =
    "Usage: injguard eval [OPTION]... FILE...\n"
    "Measures the rules on events labelled \"attack\" or \"benign\", and replays AgentDojo traces\n"
    "under each layer of defence. Files are JSON Lines, compressed or not; '-' is standard input.\n"
    "\nOptions:\n"
    "  --misses            list the attacks that were not caught, or got through\n"
    "  --alarms            list the false alarms, and the harmless tasks interrupted\n"
    "  --compare DB        measure these rules too ('shipped' for the built-in ones), and list\n"
    "                      what the main rules change\n"
    "  --tools FILE        take each suite's read_only_tools from a description of its tools\n"
    "  --strict            exit with 1 on any miss or false alarm\n"
    "  --format FORMAT     text (default) or jsonl\n"
    CLI_GUARD_HELP
    "\nExamples:\n"
    "  injguard eval --misses --alarms labelled.jsonl\n"
    "  injguard eval --rules-db mine.db --compare shipped labelled.jsonl.zst\n"
    "  injguard eval --tools tools.json benign.jsonl direct.jsonl.zst\n";
// clang-format on

static const struct option OPTIONS[] = {CLI_GUARD_OPTIONS,
                                        {"misses", no_argument, NULL, 'm'},
                                        {"alarms", no_argument, NULL, 'a'},
                                        {"compare", required_argument, NULL, 'c'},
                                        {"tools", required_argument, NULL, 't'},
                                        {"strict", no_argument, NULL, 's'},
                                        {"format", required_argument, NULL, 'f'},
                                        {0}};

#define SHIPPED "shipped"

typedef struct command {
    eval_run run;
    cli_options options;
    const char *compare, *tools;
    bool is_strict;
    ig_json_doc *doc;
    bool is_stopped; /* The output failed. */
} command;

static void eval_record(command *c, ig_text text) {
    const ig_json *record = NULL;
    ig_error error;
    if (ig_json_parse(c->doc, text, &record, &error) != IG_OK) {
        eval_error(&c->run, error.message);
        return;
    }
    const ig_json *id = ig_json_get(record, "id");
    c->run.id = ig_json_type_of(id) == IG_JSON_STRING ? ig_json_string(id) : ig_json_source(id);
    if (ig_json_get(record, "steps") && !ig_json_get(record, "label"))
        eval_trace(&c->run, record);
    else
        eval_labelled_event(&c->run, record);
}

static void eval_batch(command *c, const split_batch *batch) {
    for (size_t i = 0; i < split_count(batch); i++) {
        const split_record *record = &split_records(batch)[i];
        c->run.line = record->line;
        if (record->problem)
            eval_error(&c->run, record->problem);
        else
            eval_record(c, split_text(batch, record));
    }
    c->is_stopped = !cli_flush(&c->run.out);
}

static ig_status eval_file(void *user, input *in, ig_error *error) {
    command *c = user;
    splitter split = {0};
    split_batch batch = {0};
    ig_status status = IG_OK;
    size_t records = 0;
    c->run.file = input_name(in);
    while (status == IG_OK && !split.is_done && !c->is_stopped) {
        status = split_next(&split, in, &batch, error);
        records += split_count(&batch);
        eval_batch(c, &batch);
    }
    splitter_reset(&split);
    split_batch_free(&batch);
    if (status == IG_OK && !records && !c->is_stopped)
        return ig_fail(error, IG_ERR_PARSE, "it holds no event or trace");
    return status;
}

static void eval_path(command *c, const char *path) {
    ig_error error;
    if (input_each_file(path, eval_file, c, &error) != IG_OK) {
        cli_fail("%s: %s", path, error.message);
        c->run.errors++;
    }
}

static ig_status add_subject(command *c, const char *rules_db, ig_error *error) {
    eval_subject *subject = &c->run.subjects[c->run.subject_count++];
    cli_options options = c->options;
    options.rules_db = rules_db;
    subject->name = rules_db ? rules_db : SHIPPED;
    ig_status status = cli_guard_open(&subject->guard, &options, CLI_AUDIT_NOWHERE, error);
    if (status == IG_OK)
        status = cli_guard_scanner(&subject->guard, &subject->scanner, error);
    if (status == IG_OK)
        status = eval_add_suites(subject, &options, c->run.tools.root, error);
    return status;
}

static ig_status start(command *c, ig_error *error) {
    c->doc = ig_json_doc_new();
    if (!c->doc)
        return ig_fail(error, IG_ERR_NOMEM, "out of memory");
    ig_status status = c->tools ? cli_settings_read(&c->run.tools, c->tools, error) : IG_OK;
    if (status == IG_OK)
        status = add_subject(c, c->options.rules_db, error);
    if (status == IG_OK && c->compare)
        status = add_subject(c, strcmp(c->compare, SHIPPED) == 0 ? NULL : c->compare, error);
    return status;
}

static void finish(command *c) {
    for (size_t i = 0; i < c->run.subject_count; i++) {
        eval_subject *subject = &c->run.subjects[i];
        for (size_t group = 0; group < EVAL_GROUPS; group++)
            tallies_free(&subject->groups[group]);
        eval_free_suites(subject);
        ig_scanner_free(subject->scanner);
        cli_guard_close(&subject->guard);
    }
    cli_settings_free(&c->run.tools);
    ig_buffer_free(&c->run.event);
    ig_buffer_free(&c->run.out);
    ig_json_doc_free(c->doc);
}

static int measure(command *c, char **paths) {
    for (; *paths && !c->is_stopped; paths++)
        eval_path(c, *paths);
    for (size_t i = 0; i < c->run.subject_count; i++)
        eval_report(&c->run, &c->run.subjects[i]);
    if (c->is_stopped || !cli_flush(&c->run.out))
        return CLI_EXIT_ERROR;
    if (c->run.errors)
        return cli_fail("the figures leave out what could not be read (errors: %zu)",
                        c->run.errors);
    const tally *total = &c->run.subjects[0].total;
    bool is_perfect = total->caught == total->attacks && !total->alarms;
    return c->is_strict && !is_perfect ? CLI_EXIT_FLAGGED : CLI_EXIT_CLEAN;
}

static bool read_options(command *c, int argc, char **argv) {
    const cli_syntax syntax = {.help = HELP, .options = OPTIONS};
    for (int option; (option = cli_next_option(argc, argv, &syntax, &c->options)) != -1;) {
        c->run.lists_misses |= option == 'm';
        c->run.lists_alarms |= option == 'a';
        c->is_strict |= option == 's';
        if (option == 'c')
            c->compare = optarg;
        else if (option == 't')
            c->tools = optarg;
        else if (option == 'f' && !cli_format(optarg, &c->run.is_text))
            return false;
    }
    return true;
}

int cmd_eval(int argc, char **argv) {
    command c = {.run.is_text = true};
    if (!read_options(&c, argc, argv))
        return CLI_EXIT_ERROR;
    if (optind == argc)
        return cli_fail("name at least one file; see 'injguard eval --help'");
    ig_error error;
    int exit_code =
        start(&c, &error) == IG_OK ? measure(&c, argv + optind) : cli_fail("%s", error.message);
    finish(&c);
    return exit_code;
}
