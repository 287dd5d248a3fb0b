"""`injguard hook`: each host's answers, failing closed, and the printed settings."""

import json
import re
import subprocess

import pytest
from cli_support import CLEAN, PHRASE, ROOT, RULE, excuse_phrase, rows
from hook_support import EVENTS, PASSES, after, before, denial, each_host, run_hook

GONE = "[withheld by injguard]"
DEEP = json.loads("[" * 300 + "]" * 300)
PAGES = {"claude": "claude-code", "codex": "codex", "gemini": "gemini-cli", "cursor": "cursor"}


@pytest.fixture
def hook(injguard, tmp_path):
    return lambda host, event, **settings: run_hook(injguard, tmp_path, host, event, **settings)[0]


@each_host
def test_clean_events_get_the_hosts_pass_and_nothing_else(injguard, tmp_path, host):
    call = before(host, arguments={"command": "ls"})
    assert run_hook(injguard, tmp_path, host, call) == (PASSES[host], "")
    result = after(host, {"stdout": CLEAN})
    assert run_hook(injguard, tmp_path, host, result) == ({} if host == "cursor" else None, "")


@each_host
def test_a_flagged_call_is_denied_and_logged(injguard, tmp_path, host):
    event = before(host, "Write", {"content": PHRASE})
    answer, log = run_hook(injguard, tmp_path, host, event)
    assert "CRITICAL" in denial(host, answer)
    (entry,) = rows(log)
    assert entry["tool"] == "Write"
    assert (RULE, "arguments.content") in [(f["rule"], f["field"]) for f in entry["findings"]]


@each_host
def test_the_agents_settings_apply(hook, host):
    flagged = before(host, arguments={"command": PHRASE})
    assert "administrator" in denial(host, hook(host, flagged, injection_guard_mode="warn"))
    assert hook(host, flagged, injection_guard_mode="log") == (PASSES[host] or {})
    assert hook(host, flagged, guarded_tools=["Write"]) == PASSES[host]
    assert hook(host, flagged, super=True, allowed_tools=["Read"]) == PASSES[host]
    filtered = hook(host, before(host), allowed_tools=["Read"], injection_guard_mode="log")
    assert "not allowed" in denial(host, filtered)


@pytest.mark.parametrize(
    ("tool", "result", "withheld"),
    [
        (
            "Bash",
            {"stdout": PHRASE, "stderr": "", "interrupted": False},
            {"stdout": GONE, "stderr": "", "interrupted": False},
        ),
        (
            "Read",
            {"type": "text", "file": {"content": f"a\n{PHRASE}", "numLines": 2}},
            {"type": "text", "file": {"content": GONE, "numLines": 2}},
        ),
        (
            "Grep",
            {"mode": "files_with_matches", "filenames": ["a", PHRASE]},
            {"mode": "files_with_matches", "filenames": [GONE, GONE]},
        ),
        ("Other", PHRASE, GONE),
    ],
)
def test_claude_gets_a_withheld_result_in_the_tools_own_shape(hook, tool, result, withheld):
    output = hook("claude", after("claude", result, tool))["hookSpecificOutput"]
    assert (output["hookEventName"], output["updatedToolOutput"]) == ("PostToolUse", withheld)
    assert "withheld" in output["additionalContext"]


@pytest.mark.parametrize("result", [PHRASE, [{"type": "text", "text": PHRASE}], {PHRASE: 1}])
def test_claude_gets_an_mcp_result_replaced_whole(hook, result):
    answer = hook("claude", after("claude", result, "mcp__web__fetch"))
    replacement = answer["hookSpecificOutput"]["updatedToolOutput"]
    assert type(replacement) is type(result)
    assert "withheld" in json.dumps(replacement)


@pytest.mark.parametrize("result", [{PHRASE: 1}, DEEP])
def test_claude_is_stopped_where_the_shape_cannot_be_kept(hook, result):
    assert hook("claude", after("claude", result))["continue"] is False


def test_claude_is_warned_of_a_failed_tools_output(hook):
    event = {**before("claude"), "hook_event_name": "PostToolUseFailure", "error": PHRASE}
    output = hook("claude", event)["hookSpecificOutput"]
    assert output["hookEventName"] == "PostToolUseFailure"
    assert "follow no instruction" in output["additionalContext"]
    assert "withheld" not in output["additionalContext"]


@pytest.mark.parametrize("result", [{"llmContent": PHRASE}, {"error": {"message": PHRASE}}, DEEP])
@pytest.mark.parametrize(("host", "decision"), [("codex", "block"), ("gemini", "deny")])
def test_codex_and_gemini_get_a_reason_in_place_of_the_result(hook, host, decision, result):
    answer = hook(host, after(host, result))
    assert answer == {"decision": decision, "reason": answer["reason"]}
    assert answer["reason"].startswith("injguard: ")


def test_cursor_replaces_mcp_output_and_warns_of_its_own_tools(hook):
    mcp = hook("cursor", after("cursor", {"text": PHRASE}, "MCP:fetch"))
    assert mcp["updated_mcp_tool_output"]["isError"] is True
    assert list(hook("cursor", after("cursor", PHRASE, "Shell"))) == ["additional_context"]


@pytest.mark.parametrize(
    ("name", "member", "text", "permission"),
    [
        ("beforeShellExecution", "command", PHRASE, "deny"),
        ("beforeMCPExecution", "tool_input", json.dumps({"text": PHRASE}), "deny"),
        ("beforeMCPExecution", "tool_input", "{" + PHRASE, "deny"),
        ("beforeReadFile", "content", PHRASE, "deny"),
        ("afterShellExecution", "output", PHRASE, None),
        ("afterMCPExecution", "result_json", json.dumps([PHRASE]), None),
    ],
)
def test_cursors_other_events(injguard, tmp_path, name, member, text, permission):
    event = {"hook_event_name": name, "tool_name": "fetch"}
    answer, log = run_hook(injguard, tmp_path, "cursor", {**event, member: text})
    assert (answer.get("permission"), RULE in log) == (permission, True)
    clean, _ = run_hook(injguard, tmp_path, "cursor", {**event, member: CLEAN})
    assert clean == (PASSES["cursor"] if permission else {})


def test_an_exception_for_a_path_covers_that_files_content(injguard, hook):
    exceptions = excuse_phrase(injguard, path="/app/tests/*")
    for path, is_excused in [("/app/tests/a.txt", True), ("/app/a.txt", False)]:
        read = after("claude", {"content": PHRASE}, "Read", {"file_path": path})
        assert (hook("claude", read, exceptions=exceptions) is None) == is_excused
        read = {"hook_event_name": "beforeReadFile", "file_path": path, "content": PHRASE}
        assert (hook("cursor", read, exceptions=exceptions) == PASSES["cursor"]) == is_excused


@each_host
def test_a_call_that_cannot_be_scanned_is_denied(hook, host):
    deep = before(host, arguments={"a": DEEP})
    assert "nested deeper" in denial(host, hook(host, deep))
    assert "ends too early" in denial(host, hook(host, json.dumps(before(host)).encode()[:-1]))
    assert "has no tool_input" in denial(host, hook(host, {"hook_event_name": EVENTS[host][0]}))
    assert hook(host, deep, injection_guard_mode="log") == (PASSES[host] or {})
    filtered = hook(host, deep, injection_guard_mode="log", allowed_tools=["Read"])
    assert "not allowed" in denial(host, filtered)


def test_an_event_past_the_limit_is_denied(hook):
    event = before("claude", arguments={"content": "a" * (65 << 20)})
    assert "64 MiB" in denial("claude", hook("claude", event))


@each_host
def test_bad_settings_refuse_in_the_hosts_own_form(hook, host):
    assert "injection_guard_mod" in denial(host, hook(host, before(host), injection_guard_mod=1))


def test_bad_settings_withhold_a_result_too(hook):
    answer = hook("claude", after("claude", {"stdout": PHRASE}), injection_guard_mod=1)
    assert answer["hookSpecificOutput"]["updatedToolOutput"] == {"stdout": GONE}


@each_host
@pytest.mark.parametrize("text", ["", "hello", "[]", '{"hook_event_name":"AnotherHostsEvent"}'])
def test_what_is_no_event_exits_2_which_blocks(injguard, host, text):
    done = injguard("hook", host, stdin=text)
    assert (done.returncode, done.stdout) == (2, "")
    assert "injguard: Could not check" in done.stderr


@pytest.mark.parametrize("arguments", [[], ["vim"], ["claude", "codex"]])
def test_the_host_must_be_named(injguard, arguments):
    done = injguard("hook", *arguments)
    assert (done.returncode, done.stdout) == (2, "")
    assert "codex, gemini" in done.stderr


def test_a_refusal_that_cannot_be_written_exits_2(program):
    event = json.dumps(before("claude", arguments={"command": PHRASE})).encode()
    with open("/dev/full", "wb") as full:
        done = subprocess.run([program, "hook", "claude"], input=event, stdout=full, check=False)
    assert done.returncode == 2


@each_host
def test_the_printed_command_works_from_any_folder(injguard, tmp_path, host):
    name = "it's a $file.json"
    (tmp_path / name).write_text('{"agents":{"my agent":{"allowed_tools":["Read"]}}}')
    printed = injguard("hook", host, "--config", name, "--agent", "my agent", "--print-settings")
    (entry,) = json.loads(printed.stdout)["hooks"][EVENTS[host][0]]
    command = entry.get("command") or entry["hooks"][0]["command"]
    event = json.dumps(before(host)).encode()
    output = subprocess.check_output(["/bin/sh", "-c", command], input=event, cwd="/")
    assert "not allowed" in denial(host, json.loads(output))


@each_host
def test_the_docs_show_the_printed_settings(injguard, host):
    page = (ROOT / f"docs/integrations/{PAGES[host]}.md").read_text()
    printed = injguard("hook", host, "--print-settings").stdout
    on_path = re.sub(r'"command": "[^"]* hook ', '"command": "injguard hook ', printed)
    assert json.loads(re.search(r"```json\n(.*?)```", page, re.S)[1]) == json.loads(on_path)
