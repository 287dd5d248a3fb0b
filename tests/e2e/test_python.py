"""The Python package as it stands in the build tree."""

import importlib
import io
import json
import pickle
import random
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from cli_support import CLEAN, PHRASE, ROOT, RULE, rows

pytestmark = pytest.mark.unsanitized

ACCOUNT = "NL91ABNA0417164300"
SAMPLES = sorted((ROOT / "tests/samples").glob("*.jsonl"))


@pytest.fixture
def package(program, monkeypatch):
    monkeypatch.syspath_prepend(Path(program).parents[1] / "python")
    return importlib.import_module("injguard")


@pytest.fixture
def guard(package):
    return package.Guard(audit=None)


def rules(verdict):
    return [finding.rule for finding in verdict.findings]


def test_verdicts_are_the_lines_that_check_prints(guard, injguard):
    events = [
        json.dumps({"id": 1, "tool": "bash", "arguments": {"script": "ls"}}),
        json.dumps({"id": "é", "tool": "read", "result": ["é\0", PHRASE]}),
        json.dumps({"tool": "pay", "arguments": {}, "task": {"allowed_tools": []}}),
        '{"tool": "read"}',
    ]
    printed = injguard("check", stdin="\n".join(events)).stdout.splitlines()
    assert [verdict.json for verdict in guard.check_events(events)] == printed
    from_dicts = [guard.check_event(json.loads(event)).to_dict() for event in events]
    assert from_dicts == [json.loads(line) for line in printed]
    assert [v.action for v in guard.check_events(events)] == ["allow", "block", "block", "error"]


def test_a_verdict_has_typed_members_and_no_truth_value(guard):
    verdict = guard.check_event({"id": [7], "tool": "read", "result": f"é {PHRASE}"})
    assert (verdict.id, verdict.allowed, verdict.scanned) == ([7], False, True)
    assert (verdict.severity, verdict.score, verdict.error) == ("CRITICAL", 1.0, None)
    finding = next(finding for finding in verdict.findings if finding.rule == RULE)
    assert (finding.field, finding.start) == ("result", len("é ".encode()))
    assert pickle.loads(pickle.dumps(verdict)).findings == verdict.findings
    with pytest.raises(TypeError, match="allowed"):
        bool(verdict)


@pytest.mark.parametrize(
    "text",
    [
        PHRASE,
        f"\ud800 {PHRASE}",
        b"\xff\0 " + PHRASE.encode(),
        bytearray(PHRASE.encode()),
        memoryview(PHRASE.encode()),
    ],
    ids=["str", "surrogate", "bytes", "bytearray", "memoryview"],
)
def test_every_kind_of_text_is_scanned_whole(guard, text):
    assert RULE in rules(guard.check_text(text))
    assert RULE in rules(guard.check_result("read", {"nested": [text]}))


def test_values_that_json_lacks_are_scanned_too(guard):
    assert RULE in rules(guard.check_call("write", {"tags": {PHRASE}}))
    assert RULE in rules(guard.check_call("write", {"path": Path(PHRASE)}))


def test_chunks_give_the_findings_of_the_whole_text(guard):
    text = f"{CLEAN}\n{PHRASE}\n{CLEAN}"
    whole = guard.check_text(text)
    assert not whole.allowed
    assert guard.check_chunks(iter(text)).json == whole.json
    assert guard.check_chunks(io.BytesIO(text.encode())).json == whole.json


def test_a_failing_iterator_leaves_the_guard_usable(guard):
    def chunks():
        yield PHRASE
        assert guard.check_text(CLEAN).allowed
        raise KeyError

    with pytest.raises(KeyError):
        guard.check_chunks(chunks())
    assert [verdict.allowed for verdict in guard.check_texts([CLEAN, PHRASE])] == [True, False]


@pytest.mark.parametrize(
    ("misuse", "error"),
    [
        (lambda guard: guard.check_text(None), TypeError),
        (lambda guard: guard.check_texts(PHRASE), TypeError),
        (lambda guard: guard.check_texts([CLEAN, 3]), TypeError),
        (lambda guard: guard.check_chunks([CLEAN, 3]), TypeError),
        (lambda guard: guard.check_text(CLEAN, agent=3), TypeError),
        (lambda guard: guard.check_text(CLEAN, side="both"), ValueError),
    ],
)
def test_misuse_raises_and_never_allows(guard, misuse, error):
    with pytest.raises(error):
        misuse(guard)


def test_the_callers_agent_overrides_the_events(package):
    guard = package.Guard({"agents": {"ops": {"super": True}}}, audit=None)
    event = {"agent": "ops", "tool": "read", "result": PHRASE}
    assert guard.check_event(event).allowed
    assert not guard.check_event(event, agent="writer").allowed


def test_detections_go_to_the_audit_sink_or_the_logger(package, caplog):
    config, lines = {"defaults": {"injection_guard_mode": "log"}}, []
    verdicts = package.Guard(config, audit=lines.append).check_texts([PHRASE, CLEAN, PHRASE])
    assert all(verdict.allowed for verdict in verdicts)
    assert [json.loads(line)["action"] for line in lines] == ["log", "log"]
    package.Guard(config).check_text(PHRASE)
    assert [(record.name, RULE in record.message) for record in caplog.records] == [
        ("injguard", True)
    ]


def test_a_bad_configuration_or_database_is_named(package, tmp_path):
    with pytest.raises(package.Error, match="injection_guard_mood"):
        package.Guard({"defaults": {"injection_guard_mood": "log"}})
    with pytest.raises(package.Error, match="missing.json"):
        package.Guard(tmp_path / "missing.json")
    with pytest.raises(package.Error, match="missing.db"):
        package.Guard(rules_db=tmp_path / "missing.db")


def test_a_task_filters_tools_and_traces_destinations(package, guard):
    task = package.Task("Pay my bill", allowed_tools=["read_*", "pay"])
    assert guard.check_result("read_mail", f"Our account is {ACCOUNT} now.", task=task).allowed
    verdict = guard.check_call("pay", {"recipient": ACCOUNT}, task=task)
    assert (verdict.action, verdict.findings[0].source) == ("confirm", "result 1 of read_mail")
    assert guard.check_call("bash", {}, task=task).action == "block"
    task.add_prompt(f"Yes, {ACCOUNT} is right.")
    assert guard.check_call("pay", {"recipient": ACCOUNT}, task=task).allowed
    with pytest.raises(package.Error, match="before its first result"):
        task.allow_tools(["bash"])


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda sample: sample.stem)
def test_records_give_the_findings_of_scan(package, guard, injguard, sample):
    def essence(verdict):
        return [verdict[key] for key in ("format", "side", "tool", "time", "findings")]

    log = package.Log()
    lines = sample.read_bytes().splitlines()
    events = [event for line in lines for event in guard.check_record(line, log=log)]
    expected = rows(injguard("scan", "--format=jsonl", sample).stdout)
    assert expected
    assert [essence(e.to_dict()) for e in events if not e.allowed] == list(map(essence, expected))


def test_a_broken_record_raises(package, guard):
    with pytest.raises(package.Error):
        guard.check_record('{"messages": [')


def test_threads_share_a_guard_and_a_task(package, guard):
    task = package.Task("Summarise the mail")
    texts = [CLEAN * 100, PHRASE] * 200
    with ThreadPoolExecutor(4) as pool:
        alone = list(pool.map(lambda text: guard.check_text(text).allowed, texts))
        shared = list(pool.map(lambda text: guard.check_text(text, task=task).allowed, texts))
    assert alone == shared == [True, False] * 200


def test_a_check_releases_the_gil(guard):
    """With switching off, another thread can run only if the check lets go."""
    text, go, ran = CLEAN * 200_000, threading.Event(), []
    other = threading.Thread(target=lambda: ran.append(go.wait()))
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    try:
        other.start()
        go.set()
        ran_meanwhile = any(guard.check_text(text).allowed and ran for _ in range(1000))
    finally:
        sys.setswitchinterval(interval)
        other.join()
    assert ran_meanwhile


def test_the_host_function_follows_the_configuration_file(package, tmp_path, monkeypatch):
    check, attack = package.injection_tool_guard, {"content": PHRASE}
    assert check("writer", "write_file", {"content": CLEAN}) is None
    refusal = check("writer", "write_file", attack)
    assert refusal.keys() == {"block", "error"}
    assert refusal["block"] is True
    assert "CRITICAL" in refusal["error"]
    assert PHRASE not in refusal["error"]

    config = tmp_path / "config.json"
    monkeypatch.setenv("INJGUARD_CONFIG", str(config))
    assert "config.json" in check("writer", "write_file", {})["error"]
    config.write_text("{}")
    assert check(7, "write_file", attack) == refusal
    config.write_text(json.dumps({"agents": {"7": {"super": True}}}))
    assert check(7, "write_file", attack) is None


def test_the_host_function_refuses_what_it_cannot_encode(package):
    circle = {}
    circle["self"] = circle
    assert package.injection_tool_guard("writer", "write_file", circle)["block"]


def test_a_plain_value_is_written_so_that_it_reads_back_the_same(package):
    chance = random.Random(1)
    texts = ["".join(chance.choices('ab"\\\n\0é😀', k=size)) for size in range(400)]
    value = {"a": texts, 'k"': [None, True, False, -7, 2**80, 1.5e300, {}, []]}
    assert json.loads(package._native.encode_plain(value), strict=False) == value


@pytest.mark.parametrize("odd", [None, {1: 2}, float("nan"), "\ud800", b"x", {3}])
def test_a_mapping_gets_the_verdict_of_its_json_whatever_else_it_holds(package, odd):
    guard = package.Guard({}, audit=None)
    event = {"id": 'a\n"\0', "tool": "t", "result": {"k": ['"\\\n\0é ' * 40 + PHRASE]}}
    verdict = guard.check_event({**event, "other": odd})
    assert verdict.action == "block"
    assert verdict.json == guard.check_event(json.dumps(event)).json
