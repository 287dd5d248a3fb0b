"""injguard config: what it shows, and that it never leaves a broken file."""

import json
import resource
import subprocess

import pytest
from cli_support import RULE, column, event, jsonl, rows

MODE = "injection_guard_mode"


@pytest.fixture
def path(tmp_path):
    return tmp_path / "guard.json"


@pytest.fixture
def config(injguard, path):
    return lambda *arguments: injguard("config", "--config", path, *arguments)


def test_a_setting_takes_effect_until_it_is_unset(injguard, config, path):
    def action():
        environment = {"INJGUARD_CONFIG": str(path)}
        done = injguard("check", "--agent", "writer", stdin=jsonl(event(1)), env=environment)
        return column(done.stdout, "action")

    assert config("--agent", "writer", "set", MODE, "log").returncode == 0
    assert action() == ["log"]
    assert config("--agent", "writer", "unset", MODE).returncode == 0
    assert action() == ["block"]
    assert config("--agent", "writer", "unset", MODE).returncode == 2


EXCEPTIONS = [{"rule": RULE, "reason": "quoted in tests, on purpose"}]


@pytest.mark.parametrize(
    ("key", "words", "value"),
    [
        ("injection_guard_enabled", ["0"], 0),
        ("injection_guard_min_severity", ["high"], "high"),
        ("guarded_tools", ["builtin"], ["builtin"]),
        ("guarded_tools", ["bash", "get_*"], ["bash", "get_*"]),
        ("guarded_tools", ["bash, get_*"], ["bash", "get_*"]),
        ("allowed_tools", [""], []),
        ("exceptions", [json.dumps(EXCEPTIONS)], EXCEPTIONS),
    ],
)
def test_values_are_read_as_people_type_them(config, path, key, words, value):
    assert config("set", key, *words).returncode == 0
    assert json.loads(path.read_text()) == {"defaults": {key: value}}


def test_show_says_where_each_value_comes_from(config, path):
    settings = {"defaults": {MODE: "warn", "guarded_tools": ["a"]}, "agents": {"w": {MODE: "log"}}}
    path.write_text("\ufeff" + json.dumps(settings, indent=2).replace("\n", "\r\n"))
    shown = rows(config("--agent", "w", "--format", "jsonl").stdout)
    origins = {row["setting"]: (row["value"], row["from"]) for row in shown}
    assert len(origins) == len(shown)
    assert origins[MODE] == ("log", "agent")
    assert origins["guarded_tools"] == (["a"], "defaults")
    assert origins["injection_guard_min_severity"] == ("MEDIUM", "built-in")


def test_the_built_in_values_shown_act_like_no_configuration(injguard, config, path):
    shown = rows(injguard("config", "--format", "jsonl").stdout)
    path.write_text(json.dumps({"defaults": {row["setting"]: row["value"] for row in shown}}))
    assert config("validate").returncode == 0
    events = jsonl(event(1), {"tool": "any", "arguments": {}})
    expected = injguard("check", stdin=events).stdout
    assert injguard("check", "--config", path, stdin=events).stdout == expected


@pytest.mark.parametrize(
    "words", [[MODE, "sideways"], ["sideways", "1"], ["guarded_tools", '["sideways"']]
)
def test_a_bad_change_is_refused_by_name_and_not_saved(config, path, words):
    path.write_text("{}")
    done = config("set", *words)
    assert (done.returncode, path.read_text()) == (2, "{}")
    assert "sideways" in done.stderr


def test_a_bad_value_fails_validation_and_can_be_repaired(config, path):
    path.write_text(json.dumps({"defaults": {MODE: "sideways"}}))
    assert config("validate").returncode == 2
    config("set", MODE, "warn")
    assert config("validate").returncode == 0


def test_a_change_keeps_other_settings_the_link_and_the_mode(config, path, tmp_path):
    target = tmp_path / "real.json"
    target.write_text('{"agents":{"ops":{"super":true}}}')
    target.chmod(0o640)
    path.symlink_to(target)
    config("--agent", 'a"b', "set", MODE, "warn")
    agents = json.loads(target.read_text())["agents"]
    assert agents == {"ops": {"super": True}, 'a"b': {MODE: "warn"}}
    assert path.is_symlink()
    assert target.stat().st_mode & 0o777 == 0o640


def test_a_failed_write_leaves_the_file_whole(program, path, tmp_path):
    path.write_text("{}")
    done = subprocess.run(
        [program, "config", "--config", path, "set", MODE, "log"],
        capture_output=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (10, 10)),
    )
    assert (done.returncode, path.read_text()) == (2, "{}")
    assert b"cannot save" in done.stderr
    assert list(tmp_path.iterdir()) == [path]


def test_changes_made_at_once_are_all_kept(program, path):
    agents = [f"agent{n}" for n in range(12)]
    editors = [
        subprocess.Popen([program, "config", "--config", path, "--agent", name, "set", MODE, "log"])
        for name in agents
    ]
    assert {editor.wait() for editor in editors} == {0}
    assert set(json.loads(path.read_text())["agents"]) == set(agents)
