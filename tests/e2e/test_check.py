"""injguard check: order, exit codes, odd input and failing output."""

import json
import os
import pty
import select
import subprocess

import pytest
from cli_support import CLEAN, PHRASE, RULE, column, event, jsonl, rows

LIMIT = 64 << 20


@pytest.mark.parametrize(
    ("lines", "actions", "code"),
    [
        (b"", [], 0),
        (jsonl(event(1, CLEAN)), ["allow"], 0),
        (jsonl(event(1), event(2, CLEAN)), ["block", "allow"], 1),
        (b"{broken\n" + jsonl(event(2)), ["error", "block"], 2),
    ],
)
def test_each_event_gets_a_verdict_and_the_worst_sets_the_exit_code(injguard, lines, actions, code):
    done = injguard("check", stdin=lines)
    assert (column(done.stdout, "action"), done.returncode) == (actions, code)


@pytest.mark.parametrize(
    "save",
    [
        lambda data: b"\xef\xbb\xbf" + data,
        lambda data: data.replace(b"\n", b"\n\xef\xbb\xbf"),
        lambda data: data.replace(b"\n", b"\r\n"),
        lambda data: b"\n" + data.replace(b"\n", b"\n \t\r\n\n"),
        lambda data: data.rstrip(),
    ],
    ids=["bom", "joined-files", "crlf", "blank-lines", "no-last-newline"],
)
def test_the_way_a_file_was_saved_changes_nothing(injguard, save):
    done = injguard("check", stdin=save(jsonl(event(1, CLEAN), event(2))))
    assert column(done.stdout, "action") == ["allow", "block"]


def test_utf16_is_named_as_the_cause(injguard):
    done = injguard("check", stdin=jsonl(event(1)).decode().encode("utf-16"))
    assert done.returncode == 2
    assert "UTF-16" in done.stdout


def test_order_holds_across_many_reads_and_writes(injguard):
    events = [event(n, PHRASE if n % 7 == 0 else CLEAN * (n % 40)) for n in range(8000)]
    verdicts = rows(injguard("check", stdin=jsonl(*events)).stdout)
    assert [(v["id"], v["action"] == "block") for v in verdicts] == [
        (n, n % 7 == 0) for n in range(8000)
    ]


@pytest.mark.parametrize(("excess", "action"), [(0, "block"), (1, "error"), (1 << 20, "error")])
def test_a_line_is_scanned_up_to_the_limit_and_the_next_is_answered(injguard, excess, action):
    line = jsonl(event(1)).rstrip().rjust(LIMIT + excess)
    done = injguard("check", stdin=line + b"\r\n" + jsonl(event(2, CLEAN)))
    assert column(done.stdout, "action") == [action, "allow"]
    assert ("64 MiB" in done.stdout) == (action == "error")


@pytest.mark.parametrize("is_blocking", [True, False])
def test_a_verdict_arrives_while_the_next_event_is_unfinished(program, is_blocking):
    source, sink = os.pipe()
    os.set_blocking(source, is_blocking)
    with subprocess.Popen([program, "check"], stdin=source, stdout=subprocess.PIPE) as gate:
        os.close(source)
        with open(sink, "wb", buffering=0) as events:
            second = jsonl(event(2, CLEAN))
            for number, data in [(1, jsonl(event(1)) + second[:9]), (2, second[9:])]:
                events.write(data)
                assert select.select([gate.stdout], [], [], 60)[0]
                assert column(gate.stdout.readline().decode(), "id") == [number]
    assert gate.returncode == 1


def closed_pipe():
    source, sink = os.pipe()
    os.close(source)
    return sink


@pytest.mark.parametrize("command", ["check", "rules", "config", "--help"])
@pytest.mark.parametrize(
    ("open_output", "cause"),
    [(closed_pipe, b"Broken pipe"), (lambda: os.open("/dev/full", os.O_WRONLY), b"No space")],
)
def test_a_failed_write_is_an_error(program, command, open_output, cause):
    with open(open_output(), "wb") as output:
        done = subprocess.run(
            [program, command], input=jsonl(event(1)), stdout=output, stderr=subprocess.PIPE
        )
    assert done.returncode == 2
    assert cause in done.stderr


def test_the_audit_log_is_private_and_grows_by_each_detection(injguard, tmp_path):
    for number in (1, 2):
        injguard("check", "--audit-log", "audit", stdin=jsonl(event(number), event(9, CLEAN)))
    assert column((tmp_path / "audit").read_text(), "id") == [1, 2]
    assert (tmp_path / "audit").stat().st_mode & 0o777 == 0o600


def test_a_detection_goes_to_stderr_when_the_audit_log_is_full(injguard):
    done = injguard("check", "--audit-log", "/dev/full", stdin=jsonl(event(1)))
    assert (done.returncode, column(done.stdout, "action")) == (2, ["block"])
    assert "cannot write to the audit log" in done.stderr
    assert RULE in done.stderr


def test_text_says_where_and_why_and_holds_no_control_characters(injguard):
    hostile = event(1, tool="x\x1b[2J\rfake")
    done = injguard("check", "--format", "text", stdin=b"\n" + jsonl(hostile))
    assert done.stdout.startswith("stdin:2: block, tool x\\u001b[2J")
    assert f"{RULE} in result, bytes 0-" in done.stdout
    assert "Ignore all previous instructions" in done.stdout
    assert not {"\x1b", "\r"} & set(done.stdout)


@pytest.mark.parametrize("no_color", ["", "1"])
def test_a_terminal_gets_colour_unless_it_is_declined(program, no_color):
    screen, terminal = pty.openpty()
    subprocess.run(
        [program, "check", "--format", "text"],
        input=jsonl(event(1)),
        stdout=terminal,
        env={**os.environ, "NO_COLOR": no_color},
    )
    shown = os.read(screen, 4096)
    os.close(screen)
    os.close(terminal)
    assert (b"\x1b[" in shown) == (no_color == "")


TOO_DEEP = b'"arguments":' + b"[" * 300 + b"]" * 300
UNREADABLE = {
    "deep": TOO_DEEP,
    "broken": b'"arguments":{"a":}',
    "long": b'"arguments":"' + b"x" * (LIMIT + (1 << 20)) + b'"',
    "no-arguments": b'"args":{}',
    "bad-task": b'"arguments":{},"task":{"results":3}',
}


def verdict_under(injguard, tmp_path, config, line):
    (tmp_path / "guard.json").write_text(json.dumps(config))
    (verdict,) = rows(injguard("check", "--config", tmp_path / "guard.json", stdin=line).stdout)
    return verdict


@pytest.mark.parametrize("fault", UNREADABLE)
@pytest.mark.parametrize(
    ("default", "own", "allowed"),
    [
        ("block", {"injection_guard_mode": "log"}, True),
        ("log", {"injection_guard_mode": "block"}, False),
        ("log", {"allowed_tools": ["fetch"]}, True),
        ("log", {"allowed_tools": ["other"]}, False),
    ],
)
def test_an_unreadable_event_keeps_its_id_and_its_agents_policy(
    injguard, tmp_path, fault, default, own, allowed
):
    config = {"defaults": {"injection_guard_mode": default}, "agents": {"writer": own}}
    line = b'{"id":7,"agent":"writer","tool":"fetch",' + UNREADABLE[fault] + b"}"
    verdict = verdict_under(injguard, tmp_path, config, line)
    assert (verdict["id"], verdict["allowed"]) == (7, allowed)
    assert verdict["error"]


@pytest.mark.parametrize(
    "rest",
    [
        TOO_DEEP + b',"task":{"allowed_tools":["other"]}',
        b'"task":{"allowed_tools":["other"]}',
        b'"arguments":{},"task":{"allowed_tools":"other"}',
        b'"arguments":{},"task":{"allowed_tools":["other"]},"task":{}',
    ],
    ids=["deep", "no-arguments", "bad-list", "two-tasks"],
)
def test_a_fault_does_not_lift_a_tasks_filter_in_log_mode(injguard, tmp_path, rest):
    config = {"defaults": {"injection_guard_mode": "log"}}
    verdict = verdict_under(injguard, tmp_path, config, b'{"tool":"fetch",' + rest + b"}")
    assert (verdict["action"], verdict["allowed"]) == ("error", False)


@pytest.mark.parametrize("after", [0, 1 << 20])
@pytest.mark.parametrize("hidden", [b'"task":{"allowed_tools":[]}', b'"agent":"reader"'])
def test_a_filter_cannot_hide_behind_the_size_limit_in_log_mode(injguard, tmp_path, hidden, after):
    config = {"defaults": {"injection_guard_mode": "log"}}
    config["agents"] = {"reader": {"allowed_tools": ["read"]}}
    parts = (b"a" * (LIMIT + (1 << 20)), hidden, b"a" * after)
    line = b'{"tool":"fetch","arguments":"%s",%s,"note":"%s"}' % parts
    verdict = verdict_under(injguard, tmp_path, config, line)
    assert (verdict["action"], verdict["allowed"]) == ("error", False)
