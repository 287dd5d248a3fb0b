/* injguard config: shows, changes and validates settings. */
#include "cli.h"

#include "base/base.h"
#include "replace.h"
#include "settings.h"

#include <unistd.h>

// clang-format off
static const char HELP[] =
    "Usage: injguard config [OPTION]... [show]\n"
    "       injguard config [OPTION]... set KEY VALUE...\n"
    "       injguard config [OPTION]... unset KEY\n"
    "       injguard config [OPTION]... validate\n"
    "Shows or changes the settings of the agent that --agent names, or else the defaults.\n"
    "A value is a word, a list of words, or JSON. A change that is not valid is not saved.\n"
    "\nOptions:\n"
    "  --format FORMAT     for show: text (default) or jsonl\n"
    CLI_GUARD_HELP
    "\nExamples:\n"
    "  injguard config --config guard.json --agent writer set injection_guard_mode log\n"
    "  injguard config --config guard.json set read_only_tools read_file 'get_*'\n"
    "  injguard config --config guard.json --agent writer show\n";
// clang-format on

static const struct option OPTIONS[] = {
    CLI_GUARD_OPTIONS, {"format", required_argument, NULL, 'f'}, {0}};

/* What holds where a file says nothing. */
static const char *const BUILT_IN[][2] = {
    {"injection_guard_enabled", "1"},
    {"injection_guard_min_severity", "\"MEDIUM\""},
    {"injection_guard_mode", "\"block\""},
    {"super", "false"},
    {"guarded_tools", "[\"*\"]"},
    {"read_only_tools", "[]"},
    {"allowed_tools", "[\"*\"]"},
    {"exceptions", "[]"},
    {"sensitive_arguments", "[]"},
    {"trusted_destinations", "[]"},
    {"injection_guard_provenance", "0"},
    {"injection_guard_check_messages", "0"},
    {"injection_guard_latest_turn_only", "0"},
};

typedef struct request {
    cli_options options;
    const char *path; /* NULL without a file. */
    char **operands;  /* Those after the action; ends with NULL. */
    bool is_text;
    ig_db *db;
    cli_settings settings;
    ig_buffer out; /* For stdout. */
    ig_error error;
} request;

/* ---- Showing ---- */

/* A JSON string holds no raw line break, so the breaks and indentation can go. */
static void add_on_one_line(ig_buffer *out, ig_text json, bool is_text) {
    const char *end = json.data + json.size;
    for (const char *line = json.data; line < end; line += strspn(line, " \t\r\n")) {
        size_t size = 0;
        while (line + size < end && line[size] != '\r' && line[size] != '\n')
            size++;
        if (is_text)
            cli_add_safe(out, (ig_text){line, size});
        else
            ig_buffer_add(out, line, size);
        line += size;
    }
}

static void add_setting(request *r, const char *key, ig_text value, const char *origin) {
    if (r->is_text) {
        cli_add_column(&r->out, key, 34);
        cli_add_column(&r->out, origin, 10);
    } else {
        ig_buffer_add_string(&r->out, "{\"setting\":");
        ig_json_add_string(&r->out, ig_text_of(key));
        ig_buffer_printf(&r->out, ",\"from\":\"%s\",\"value\":", origin);
    }
    add_on_one_line(&r->out, value, r->is_text);
    ig_buffer_add_string(&r->out, r->is_text ? "\n" : "}\n");
}

static void add_scope(request *r, const ig_json *scope, const ig_json *overrides,
                      const char *origin) {
    ig_buffer key = {0};
    IG_JSON_EACH(member, scope) {
        ig_buffer_clear(&key);
        ig_buffer_add(&key, ig_json_key(member).data, ig_json_key(member).size);
        r->out.failed |= key.failed;
        /* An agent's exceptions add to the default ones; any other setting replaces its default. */
        if (!key.failed &&
            (!ig_json_get(overrides, key.data) || strcmp(key.data, "exceptions") == 0))
            add_setting(r, key.data, ig_json_source(member), origin);
    }
    ig_buffer_free(&key);
}

static ig_status check_file(request *r) {
    ig_policy *policy = NULL;
    ig_status status = ig_policy_open(r->db, r->path, &policy, &r->error);
    ig_policy_free(policy);
    return status;
}

static ig_status show(request *r) {
    ig_status status = r->path ? cli_settings_read(&r->settings, r->path, &r->error) : IG_OK;
    if (status == IG_OK && r->path)
        status = check_file(r);
    if (status != IG_OK)
        return status;
    const ig_json *defaults = cli_settings_of(&r->settings, NULL);
    const ig_json *own = r->options.agent ? cli_settings_of(&r->settings, r->options.agent) : NULL;
    if (r->is_text)
        add_setting(r, "SETTING", ig_text_of("VALUE"), "FROM");
    add_scope(r, own, NULL, "agent");
    add_scope(r, defaults, own, "defaults");
    for (size_t i = 0; i < IG_COUNT(BUILT_IN); i++)
        if (!ig_json_get(own, BUILT_IN[i][0]) && !ig_json_get(defaults, BUILT_IN[i][0]))
            add_setting(r, BUILT_IN[i][0], ig_text_of(BUILT_IN[i][1]), "built-in");
    return IG_OK;
}

static ig_status validate(request *r) {
    ig_status status = check_file(r);
    if (status == IG_OK) {
        cli_add_safe(&r->out, ig_text_of(r->path));
        ig_buffer_add_string(&r->out, " is valid\n");
    }
    return status;
}

/* ---- Changing ---- */

/* Saves the file with the key changed, if the result is a valid policy. */
static ig_status save_with(request *r, ig_text value) {
    ig_buffer text = {0};
    ig_policy *policy = NULL;
    ig_status status = cli_settings_with(&r->settings, r->db, r->options.agent, r->operands[0],
                                         value, &text, &policy, &r->error);
    if (status == IG_OK)
        status = cli_replace_file(r->path, ig_buffer_text(&text), &r->error);
    ig_policy_free(policy);
    ig_buffer_free(&text);
    return status;
}

static void add_list(ig_buffer *out, char **words) {
    const char *separator = "";
    ig_buffer_add_string(out, "[");
    for (; *words; words++) {
        for (const char *item = *words; *(item += strspn(item, ", "));) {
            size_t size = strcspn(item, ", ");
            ig_buffer_add_string(out, separator);
            ig_json_add_string(out, (ig_text){item, size});
            separator = ", ";
            item += size;
        }
    }
    ig_buffer_add_string(out, "]");
}

/* Appends the word as it is if it is one JSON value, and else as a string. */
static void add_value(ig_buffer *out, const char *word) {
    ig_json_doc *doc = ig_json_doc_new();
    const ig_json *value = NULL;
    out->failed |= !doc;
    if (doc && ig_json_parse(doc, ig_text_of(word), &value, NULL) == IG_OK)
        ig_buffer_add_string(out, word);
    else
        ig_json_add_string(out, ig_text_of(word));
    ig_json_doc_free(doc);
}

/* Lists are the settings with a plural name. */
static bool wants_list(const char *key) {
    return *key && key[strlen(key) - 1] == 's';
}

static ig_status set(request *r) {
    char **words = r->operands + 1;
    bool is_json = !words[1] && strspn(words[0], "[{") > 0;
    ig_buffer value = {0};
    if (!is_json && (words[1] || wants_list(r->operands[0])))
        add_list(&value, words);
    else
        add_value(&value, words[0]);

    ig_status status = IG_OK;
    if (value.failed)
        status = ig_fail(&r->error, IG_ERR_NOMEM, "out of memory");
    else if (is_json && value.data[0] == '"')
        status = ig_fail(&r->error, IG_ERR_PARSE, "the value is not valid JSON: %s", words[0]);
    else if (access(r->path, F_OK) == 0)
        status = cli_settings_read(&r->settings, r->path, &r->error);
    if (status == IG_OK)
        status = save_with(r, ig_buffer_text(&value));
    ig_buffer_free(&value);
    return status;
}

static ig_status unset(request *r) {
    ig_status status = cli_settings_read(&r->settings, r->path, &r->error);
    if (status != IG_OK)
        return status;
    const char *agent = r->options.agent;
    if (!ig_json_get(cli_settings_of(&r->settings, agent), r->operands[0]))
        return ig_fail(&r->error, IG_ERR_CONFIG, "%s does not set %s for %s", r->path,
                       r->operands[0], agent ? agent : "the defaults");
    return save_with(r, (ig_text){0});
}

/* ---- The command ---- */

static const struct action {
    const char *name;
    ig_status (*run)(request *r);
    int least_operands, most_operands;
    bool needs_file, changes_file;
} ACTIONS[] = {
    {"show", show, 0, 0, false, false},
    {"validate", validate, 0, 0, true, false},
    {"set", set, 2, INT32_MAX, true, true},
    {"unset", unset, 1, 1, true, true},
};

static int run_action(const struct action *action, request *r) {
    /* Two changes at once would each start from the old file, and one would be lost. */
    int lock = action->changes_file ? cli_lock_folder_of(r->path) : -1;
    ig_status status = ig_db_open(r->options.rules_db, &r->db, &r->error);
    if (status == IG_OK)
        status = action->run(r);
    int exit_code = CLI_EXIT_CLEAN;
    if (status != IG_OK)
        exit_code = cli_fail("%s", r->error.message);
    else if (!cli_flush(&r->out))
        exit_code = CLI_EXIT_ERROR;
    if (lock >= 0)
        close(lock);
    ig_buffer_free(&r->out);
    cli_settings_free(&r->settings);
    ig_db_free(r->db);
    return exit_code;
}

int cmd_config(int argc, char **argv) {
    request r = {.is_text = true};
    const cli_syntax syntax = {.help = HELP, .options = OPTIONS};
    while (cli_next_option(argc, argv, &syntax, &r.options) != -1)
        if (!cli_format(optarg, &r.is_text))
            return CLI_EXIT_ERROR;
    const char *name = optind < argc ? argv[optind++] : "show";
    r.path = cli_config_path(&r.options);
    r.operands = argv + optind;

    for (const struct action *action = ACTIONS; action < ACTIONS + IG_COUNT(ACTIONS); action++) {
        if (strcmp(name, action->name) != 0)
            continue;
        if (argc - optind < action->least_operands || argc - optind > action->most_operands)
            return cli_fail("wrong number of operands for %s; see 'injguard config --help'", name);
        if (action->needs_file && !r.path)
            return cli_fail("%s needs a file: give --config FILE or set INJGUARD_CONFIG", name);
        return run_action(action, &r);
    }
    return cli_fail("unknown action '%s'; use show, set, unset or validate", name);
}
