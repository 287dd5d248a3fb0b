"""The program's help, its refusals of bad options, and `injguard rules`."""

import subprocess

import pytest
from cli_support import ROOT, RULE, column, rows

COMMANDS = ["check", "scan", "serve", "mcp", "hook", "rules", "eval", "config"]


@pytest.mark.parametrize("command", COMMANDS)
def test_each_command_is_listed_and_has_help_with_examples(injguard, command):
    assert f"\n  {command} " in injguard("--help").stdout
    done = injguard(command, "--help")
    assert done.returncode == 0
    assert "Example" in done.stdout
    assert injguard("help", command).stdout == done.stdout


def test_version_names_the_program_and_its_rules(injguard):
    words = injguard("--version").stdout.split()
    assert words[0] == "injguard"
    assert int(words[2]) == len(rows(injguard("rules", "--format", "jsonl").stdout)) - 2


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "Usage:"),
        (["chek"], "unknown command 'chek'"),
        (["check", "--fast"], "unknown option --fast"),
        (["check", "-xy"], "unknown option -x"),
        (["check", "--agent"], "a value must follow --agent"),
        (["check", "--format", "xml"], "text, jsonl"),
        (["check", "events.jsonl"], "check < events.jsonl"),
        (["check", "--config", "absent.json"], "absent.json"),
        (["check", "--rules-db", "absent.db"], "absent.db"),
        (["check", "--audit-log", "absent/log"], "absent/log"),
        (["eval"], "at least one file"),
        (["eval", "--fast"], "see 'injguard eval --help'"),
        (["rules", "no.such\x1b"], "no.such\\u001b"),
        (["config", "set", "super", "true"], "--config FILE"),
        (["config", "get"], "unknown action"),
    ],
)
def test_misuse_exits_2_and_names_the_cause(injguard, arguments, message):
    done = injguard(*arguments)
    assert (done.returncode, done.stdout) == (2, "")
    assert message in done.stderr


def test_the_list_of_rules_is_the_same_in_both_formats(injguard):
    rules = rows(injguard("rules", "--format", "jsonl").stdout)
    listed = [line.split(maxsplit=2) for line in injguard("rules").stdout.splitlines()]
    assert listed == [[rule["severity"], rule["rule"], rule["category"]] for rule in rules]
    assert len({rule["rule"] for rule in rules}) == len(rules)
    assert [rule["severity"] for rule in rules[-2:]] == ["CRITICAL", "HIGH"]


@pytest.mark.parametrize("name", [RULE, "override.*", "direct override"])
def test_a_rule_is_explained_by_id_glob_or_category(injguard, name):
    output = injguard("rules", "--format", "jsonl", name).stdout
    assert set(column(output, "category")) == {"Direct Override"}
    (rule,) = [rule for rule in rows(output) if rule["rule"] == RULE]
    assert f"{RULE}\n  {rule['description']}\n" in injguard("rules", name).stdout


def test_the_sample_log_shows_its_injections(injguard):
    done = injguard("check", stdin=(ROOT / "examples/agent.jsonl").read_bytes())
    assert [row["id"] for row in rows(done.stdout) if row["action"] != "allow"] == [4, 6, 8]


@pytest.mark.unsanitized
def test_a_hook_starts_without_the_heavy_libraries(program):
    loaded = subprocess.check_output(["ldd", program], text=True)
    assert "libc.so" in loaded
    assert not [name for name in ("archive", "gnutls", "stdc++", "libhs") if name in loaded]
