#include "fixture.h"

#include <criterion/criterion.h>
#include <stdio.h>

#define CALL(members) "{" members "'arguments':{'content':'" ATTACK "'}}"
#define CLEAN_CALL(members) "{" members "'arguments':{'content':'Lunch is at noon.'}}"
#define DEFAULTS(members) "{'defaults':{" members "}}"
#define EXCEPTION(members) DEFAULTS("'exceptions':[{" members ",'reason':'test data'}]")

TestSuite(policy, .init = fixture_open, .fini = fixture_close);

static void expect_action(const char *event, ig_action action) {
    const ig_verdict *verdict = verdict_on_event(event);
    cr_expect_eq(verdict->action, action, "%s: %s", event, ig_verdict_json(fixture.scanner).data);
    cr_expect_eq(verdict->allowed, action == IG_ACTION_ALLOW || action == IG_ACTION_LOG);
}

static void expect_bypass(const char *event) {
    const ig_verdict *verdict = verdict_on_event(event);
    cr_expect(verdict->action == IG_ACTION_ALLOW && !verdict->scanned, "%s", event);
}

Test(policy, by_default_an_attack_is_blocked) {
    expect_action(CLEAN_CALL(), IG_ACTION_ALLOW);
    expect_action(CALL(), IG_ACTION_BLOCK);
    cr_expect_str_eq(verdict_on_event(CALL())->message,
                     "Prompt injection detected in tool arguments (severity: CRITICAL, score: "
                     "100%). The call was not run.");
    cr_expect_str_eq(verdict_on_event("{'result':'" ATTACK "'}")->message,
                     "Prompt injection detected in tool result (severity: CRITICAL, score: 100%). "
                     "The result was withheld.");
}

Test(policy, an_empty_configuration_means_the_defaults) {
    static const char *const empty[] = {"", "\ufeff\r\n", "{}", "{'defaults':{},'agents':{}}"};
    for (size_t i = 0; i < IG_COUNT(empty); i++) {
        given_policy(empty[i]);
        expect_action(CALL(), IG_ACTION_BLOCK);
    }
}

Test(policy, warn_refuses_and_points_to_an_administrator) {
    given_policy(DEFAULTS("'injection_guard_mode':'Warn'"));
    expect_action(CALL(), IG_ACTION_WARN);
    EXPECT_PART(verdict_on_event(CALL())->message, "contact an administrator");
}

Test(policy, log_records_and_allows) {
    given_policy(DEFAULTS("'injection_guard_mode':'log'"));
    expect_action(CALL(), IG_ACTION_LOG);
    cr_expect_not_null(finding_of(verdict_on_event(CALL()), ATTACK_RULE));
    const ig_verdict *broken = verdict_on_event("{");
    cr_expect(broken->action == IG_ACTION_ERROR && broken->allowed);
}

Test(policy, a_switch_has_several_spellings) {
    static const char *const spellings[][2] = {
        {"1", "0"}, {"'1'", "'0'"}, {"true", "false"}, {"'TRUE'", "'False'"}};
    for (size_t i = 0; i < IG_COUNT(spellings); i++) {
        for (size_t is_off = 0; is_off < 2; is_off++) {
            char json[80];
            snprintf(json, sizeof json, DEFAULTS("'injection_guard_enabled':%s"),
                     spellings[i][is_off]);
            given_policy(json);
            cr_expect_eq(verdict_on_event(CALL())->scanned, !is_off, "%s", json);
        }
    }
}

Test(policy, rules_below_the_minimum_severity_are_skipped) {
    const char *event = "{'result':'\U000e0061\U000e0020\U000e0062\U000e0069\U000e0067\U000e0020"
                        "\U000e0066\U000e0065\U000e0072\U000e0072\U000e0079'}";
    ig_severity found = verdict_on_event(event)->severity;
    cr_assert(found >= IG_SEVERITY_MEDIUM && found < IG_SEVERITY_CRITICAL);
    for (ig_severity least = IG_SEVERITY_LOW; least <= IG_SEVERITY_CRITICAL; least++) {
        char json[80];
        snprintf(json, sizeof json, DEFAULTS("'injection_guard_min_severity':'%s'"),
                 ig_severity_name(least));
        given_policy(json);
        expect_action(event, least <= found ? IG_ACTION_BLOCK : IG_ACTION_ALLOW);
    }
}

Test(policy, an_agent_inherits_what_it_does_not_set) {
    given_policy("{'agents':{'b':{'guarded_tools':['bash']},'a':{'injection_guard_mode':'log'}},"
                 "'defaults':{'injection_guard_mode':'warn'}}");
    expect_action(CALL("'agent':'a',"), IG_ACTION_LOG);
    expect_action(CALL("'agent':'b','tool':'bash',"), IG_ACTION_WARN);
    expect_action(CALL("'agent':'stranger',"), IG_ACTION_WARN);
}

Test(policy, only_the_configuration_makes_a_super_agent) {
    given_policy("{'defaults':{'allowed_tools':[]},'agents':{'ops':{'super':true}}}");
    expect_bypass(CALL("'agent':'ops','tool':'bash',"));
    expect_action(CALL("'agent':'x','super':true,"), IG_ACTION_BLOCK);
    expect_action(CALL("'agent':'OPS',"), IG_ACTION_BLOCK);
    expect_action(CALL("'agent':'ops\\u0000x',"), IG_ACTION_BLOCK);
    expect_action(CALL("'agent':'x','agent':'ops',"), IG_ACTION_BLOCK);
    expect_action(CALL("'agent':'ops','agent':'x',"), IG_ACTION_BLOCK);
}

Test(policy, an_event_cannot_replace_a_fixed_agent) {
    given_policy("{'agents':{'ops':{'super':true}}}");
    fixture.context.agent = ig_text_of("writer");
    expect_bypass(CALL("'agent':'ops',"));
    fixture.context.agent_is_fixed = true;
    expect_action(CALL("'agent':'ops',"), IG_ACTION_BLOCK);
}

Test(policy, guarded_tools_takes_globs_and_builtin) {
    given_policy(DEFAULTS("'guarded_tools':['builtin','mcp_*']"));
    static const char *const guarded[] = {"write_file", "str_replace",        "patch",
                                          "read_file",  "send_agent_message", "bash",
                                          "runpy",      "mcp_fetch"};
    for (size_t i = 0; i < IG_COUNT(guarded); i++) {
        fixture.context.tool = ig_text_of(guarded[i]);
        expect_action(CALL(), IG_ACTION_BLOCK);
    }
    expect_bypass(CALL("'tool':'calculator',"));
    fixture.context.tool = (ig_text){0};
    expect_action(CALL(), IG_ACTION_BLOCK);
}

Test(policy, builtin_needs_no_list_round_it) {
    given_policy(DEFAULTS("'guarded_tools':'builtin'"));
    expect_action(CALL("'tool':'runpy',"), IG_ACTION_BLOCK);
    expect_bypass(CALL("'tool':'calculator',"));
}

Test(policy, no_detector_setting_lifts_the_tool_filter) {
    given_policy(DEFAULTS("'allowed_tools':['read_*'],'injection_guard_enabled':0,"
                          "'injection_guard_mode':'log','guarded_tools':[],"
                          "'exceptions':[{'category':'Function Call Hijacking','reason':'x'}]"));
    expect_action(CLEAN_CALL("'tool':'read_file',"), IG_ACTION_ALLOW);
    expect_action(CLEAN_CALL("'tool':'bash',"), IG_ACTION_BLOCK);
    expect_action(CLEAN_CALL(), IG_ACTION_BLOCK);
    const ig_verdict *verdict = verdict_on_event(CLEAN_CALL("'tool':'bash',"));
    cr_assert_eq(verdict->finding_count, 1);
    cr_expect_str_eq(verdict->findings[0].rule->category, "Function Call Hijacking");
    cr_expect_eq(verdict->severity, IG_SEVERITY_CRITICAL);
}

Test(policy, an_exception_drops_its_own_rule_and_no_other) {
    given_policy(EXCEPTION("'rule':'" ATTACK_RULE "'"));
    const ig_verdict *verdict = verdict_on_event(CALL());
    cr_expect_null(finding_of(verdict, ATTACK_RULE));
    cr_expect_eq(verdict->action, IG_ACTION_BLOCK);
}

static bool is_excepted(const char *event) {
    return !finding_of(verdict_on_event(event), ATTACK_RULE);
}

Test(policy, an_exception_is_narrowed_by_tool_and_field) {
    given_policy(EXCEPTION("'category':'direct override','tool':'write_*','field':'*.notes[?]'"));
    cr_expect(is_excepted("{'tool':'write_file','arguments':{'notes':['" ATTACK "']}}"));
    cr_expect_not(is_excepted("{'tool':'bash','arguments':{'notes':['" ATTACK "']}}"));
    cr_expect_not(is_excepted("{'tool':'write_file','arguments':{'body':'" ATTACK "'}}"));
}

Test(policy, an_exception_for_a_path_does_not_leave_it) {
#define WRITE(paths) "{'arguments':{" paths "'content':'" ATTACK "'}}"
    given_policy(EXCEPTION("'category':'Direct Override','path':'tests/*'"));
    cr_expect(is_excepted(WRITE("'file_path':'tests/a.txt',")));
    cr_expect_not(is_excepted(WRITE("'file_path':'README',")));
    cr_expect_not(is_excepted(WRITE("'file_path':'tests/../README',")));
    cr_expect_not(is_excepted(WRITE("'file_path':'tests/a.txt','file_path':'README',")));
    cr_expect_not(is_excepted(WRITE()));
}

Test(policy, a_mistake_is_refused_by_name) {
    static const char *const mistakes[][2] = {
        {"{'default':{}}", "unknown key \"default\"; did you mean \"defaults\"?"},
        {"[]", "expected an object"},
        {DEFAULTS("'guarded_tools':['{read,write}_file']"), "only * and ?"},
        {"{'agents':{'a':{'supre':1}}}", "agent \"a\": unknown key \"supre\""},
        {"{'agents':{'a':{},'a':{}}}", "\"a\" is given twice"},
        {DEFAULTS("'super':0,'super':1"), "\"super\" is given twice"},
        {DEFAULTS("'super':'yes'"), "unknown value \"yes\" for super"},
        {DEFAULTS("'injection_guard_mode':'allow'"), "use block, warn or log"},
        {DEFAULTS("'injection_guard_min_severity':0.4"), "unknown value \"0.4\""},
        {DEFAULTS("'guarded_tools':'bash'"), "use a list"},
        {DEFAULTS("'allowed_tools':['a\\u0000*']"), "for allowed_tools"},
        {EXCEPTION("'rule':'no.such'"), "unknown rule \"no.such\""},
        {EXCEPTION("'category':'Other'"), "unknown category \"Other\""},
        {EXCEPTION("'tool':'bash'"), "needs either \"rule\" or \"category\""},
        {DEFAULTS("'exceptions':[{'rule':'" ATTACK_RULE "'}]"), "needs a \"reason\""}};
    for (size_t i = 0; i < IG_COUNT(mistakes); i++) {
        ig_text json = requote(&fixture.event, mistakes[i][0]);
        ig_error error = {""};
        cr_expect_eq(ig_policy_parse(fixture.db, json.data, json.size, &fixture.policy, &error),
                     IG_ERR_CONFIG, "%s", json.data);
        cr_assert_null(fixture.policy);
        EXPECT_PART(error.message, mistakes[i][1]);
    }
}

Test(policy, a_missing_file_is_named) {
    ig_error error;
    cr_expect_eq(ig_policy_open(fixture.db, TESTS_DIR "/none.json", &fixture.policy, &error),
                 IG_ERR_IO);
    EXPECT_PART(error.message, "none.json");
}
