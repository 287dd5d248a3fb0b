/* injguard rules: lists the rules, or explains some. */
#include "cli.h"

#include "base/base.h"
#include "task/task.h"

#include <fnmatch.h>
#include <strings.h>
#include <unistd.h>

static const char HELP[] =
    "Usage: injguard rules [OPTION]... [RULE|CATEGORY|GLOB]...\n"
    "Lists every rule, or explains the ones named.\n"
    "\nOptions:\n"
    "  --format FORMAT     text (default) or jsonl\n"
    "  --rules-db FILE     rules from injguard-rulegen, in place of the shipped ones\n"
    "  -h, --help          show this help\n"
    "\nExamples:\n"
    "  injguard rules\n"
    "  injguard rules override.ignore-previous\n"
    "  injguard rules --format jsonl 'Direct Override'\n";

static const struct option OPTIONS[] = {
    CLI_GUARD_OPTIONS, {"format", required_argument, NULL, 'f'}, {0}};

typedef void rule_writer(ig_buffer *out, const ig_rule *rule, bool colour);

/* The database's rules, then the task guard's. NULL past the last one. */
static const ig_rule *rule_at(const ig_db *db, size_t index) {
    const ig_rule *const task_rules[] = {&ig_rule_tool_filter, &ig_rule_provenance};
    size_t count = ig_db_rule_count(db);
    if (index < count)
        return ig_db_rule(db, index);
    return index - count < IG_COUNT(task_rules) ? task_rules[index - count] : NULL;
}

static const char *scope_of(const ig_rule *rule) {
    if (rule->on_calls && rule->on_results)
        return "calls and results";
    return rule->on_calls ? "calls" : "results";
}

static void add_json(ig_buffer *out, const ig_rule *rule, bool colour) {
    (void)colour;
    const char *const members[][2] = {{"rule", rule->id},
                                      {"category", rule->category},
                                      {"severity", ig_severity_name(rule->severity)},
                                      {"description", rule->description},
                                      {"applies_to", scope_of(rule)}};
    for (size_t i = 0; i < IG_COUNT(members); i++) {
        ig_buffer_printf(out, "%c\"%s\":", i ? ',' : '{', members[i][0]);
        ig_json_add_string(out, ig_text_of(members[i][1]));
    }
    ig_buffer_add_string(out, "}\n");
}

static void add_summary(ig_buffer *out, const ig_rule *rule, bool colour) {
    cli_add_severity(out, rule->severity, colour);
    ig_buffer_add_string(out, "  ");
    cli_add_column(out, rule->id, 38);
    cli_add_safe(out, ig_text_of(rule->category));
    ig_buffer_add_string(out, "\n");
}

static void add_explanation(ig_buffer *out, const ig_rule *rule, bool colour) {
    ig_buffer_add_string(out, out->size ? "\n" : "");
    cli_add_safe(out, ig_text_of(rule->id));
    ig_buffer_add_string(out, "\n  ");
    cli_add_safe(out, ig_text_of(rule->description));
    ig_buffer_add_string(out, "\n  Category:    ");
    cli_add_safe(out, ig_text_of(rule->category));
    ig_buffer_add_string(out, "\n  Severity:    ");
    cli_add_severity(out, rule->severity, colour);
    ig_buffer_printf(out, "\n  Score:       %.1f\n  Applies to:  %s\n",
                     ig_severity_score(rule->severity), scope_of(rule));
}

/* Adds the rules that `name` selects, and says whether there were any. */
static bool add_rules(ig_buffer *out, const ig_db *db, const char *name, rule_writer *add) {
    bool colour = cli_wants_colour(STDOUT_FILENO);
    bool found = false;
    const ig_rule *rule;
    for (size_t i = 0; (rule = rule_at(db, i)); i++) {
        if (fnmatch(name, rule->id, FNM_CASEFOLD) == 0 || strcasecmp(name, rule->category) == 0) {
            add(out, rule, colour);
            found = true;
        }
    }
    return found;
}

int cmd_rules(int argc, char **argv) {
    cli_options options = {0};
    bool is_text = true;
    const cli_syntax syntax = {.help = HELP, .options = OPTIONS};
    while (cli_next_option(argc, argv, &syntax, &options) != -1)
        if (!cli_format(optarg, &is_text))
            return CLI_EXIT_ERROR;

    ig_db *db = NULL;
    ig_error error;
    if (ig_db_open(options.rules_db, &db, &error) != IG_OK)
        return cli_fail("%s", error.message);
    ig_buffer out = {0};
    int exit_code = CLI_EXIT_CLEAN;
    if (optind == argc)
        add_rules(&out, db, "*", is_text ? add_summary : add_json);
    for (int i = optind; i < argc; i++)
        if (!add_rules(&out, db, argv[i], is_text ? add_explanation : add_json))
            exit_code = cli_fail("no rule or category is '%s'; see 'injguard rules'", argv[i]);
    if (!cli_flush(&out))
        exit_code = CLI_EXIT_ERROR;
    ig_buffer_free(&out);
    ig_db_free(db);
    return exit_code;
}
