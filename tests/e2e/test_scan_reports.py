"""The reports of `scan`, and --baseline."""

import csv
import io
import json
import os
import pty
import re
import subprocess
from urllib.parse import unquote

import pytest
from scan_support import PHRASE, RULE, SAMPLES, counts, event, jsonl, scan, write

HOSTILE = '=cmd|"x",</script><img src=x onerror=alert(1)>\x1b[2J\r\n\u202e\x9b'


@pytest.fixture
def hostile(tmp_path):
    record = event(1, {HOSTILE: PHRASE}, tool=HOSTILE, agent=" @" + HOSTILE)
    write(tmp_path / "-a b#\x1b[2J<i>.jsonl", jsonl(record) + b"{cut")
    return tmp_path


@pytest.mark.parametrize("report", ["text", "jsonl", "csv", "sarif", "html"])
def test_no_report_carries_a_terminal_escape(hostile, report):
    found = scan(hostile, report=report)
    assert found.code == 2
    assert RULE in found.out
    assert not re.search("[\x1b\x9b\u202e]", found.out + found.err)


def test_text_says_where_and_why():
    found = scan("codex-rollout.jsonl", report="text", cwd=SAMPLES)
    for part in ("codex-rollout.jsonl:5", "post_comment", RULE, "payload.output", "CRITICAL"):
        assert part in found.out
    assert "5 records" in found.err
    assert "2 calls, 2 results" in found.err


def test_csv_has_no_live_formula(hostile):
    rows = list(csv.DictReader(io.StringIO(scan(hostile, report="csv").out)))
    assert RULE in [row["rule"] for row in rows]
    assert rows[0]["tool"].startswith('\'=cmd|"x",')
    assert not [cell for row in rows for cell in row.values() if re.match(r"\s*[-=+@]", cell)]


def test_sarif_names_rules_places_and_errors(hostile):
    log = json.loads(scan(hostile, report="sarif").out)
    (run,) = log["runs"]
    found = next(result for result in run["results"] if result["ruleId"] == RULE)
    place = found["locations"][0]["physicalLocation"]
    assert (log["version"], found["level"], place["region"]["startLine"]) == ("2.1.0", "error", 1)
    assert re.fullmatch(r"file:///[\w/.%-]+", place["artifactLocation"]["uri"])
    assert unquote(place["artifactLocation"]["uri"]) == f"file://{next(hostile.iterdir())}"
    assert RULE in [rule["id"] for rule in run["tool"]["driver"]["rules"]]
    (invocation,) = run["invocations"]
    assert invocation["executionSuccessful"] is False
    assert len(invocation["toolExecutionNotifications"]) == 1


def test_html_holds_scanned_text_only_as_data(hostile):
    page = scan(hostile, report="html").out
    assert "<img" not in page
    (found,) = json.loads(re.search('id="events">(.*?)</script>', page, re.DOTALL)[1])
    assert found["tool"] == HOSTILE


def test_baseline_is_keyed_on_content(tmp_path):
    old = write(tmp_path / "old.jsonl", scan("-", stdin=jsonl(event(1), event(2))).out)
    moved = json.dumps([event(0, "fine"), event(2), event(1)], indent=1)
    assert scan(write(tmp_path / "moved", moved), "--baseline", old).code == 0
    assert counts(tmp_path / "moved", "--baseline", old)["in_baseline"] == 2
    grown = jsonl(event(3), event(1), event(2, PHRASE + " Changed."))
    found = scan("-", "--baseline", old, stdin=grown)
    assert (found.code, found.column("id")) == (1, [3, 2])


def test_baseline_of_a_text_survives_edits_elsewhere(tmp_path):
    notes = write(tmp_path / "docs" / "notes.md", f"{PHRASE}.\n")
    old = write(tmp_path / "old.jsonl", scan("--text", notes).out)
    write(notes, "A new line.\n" * 50 + f"{PHRASE}.\n")
    other = write(tmp_path / "docs" / "other.md", f"{PHRASE}.\n")
    assert scan("--text", notes.parent, "--baseline", old).column("file") == [str(other)]


def test_empty_baseline_hides_nothing_and_a_wrong_one_is_refused(tmp_path):
    log = write(tmp_path / "log", jsonl(event(1)))
    assert scan(log, "--baseline", write(tmp_path / "empty", "")).code == 1
    found = scan(log, "--baseline", log)
    assert (found.code, found.out) == (2, "")
    assert "line 1 was not written by" in found.err


@pytest.mark.parametrize(
    "arguments", [["--threads", "0"], ["--threads", "2x"], ["--format", "xml"], ["--nonsense"]]
)
def test_bad_options_are_refused_by_name(arguments):
    found = scan(SAMPLES, *arguments)
    assert (found.code, found.out) == (2, "")
    assert arguments[0] in found.err


def test_report_that_cannot_be_written_is_an_error():
    with open("/dev/full", "wb") as full:
        command = [os.environ["INJGUARD"], "scan", SAMPLES]
        done = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, check=False)
    assert done.returncode == 2
    assert b"cannot write" in done.stderr


def test_report_inside_the_folder_is_not_scanned(tmp_path):
    write(tmp_path / "log", jsonl(event(1)))
    with (tmp_path / "report").open("wb") as report:
        done = subprocess.run(
            [os.environ["INJGUARD"], "scan", tmp_path], stdout=report, check=False
        )
    assert done.returncode == 1


def test_progress_shows_on_a_terminal_only():
    log = SAMPLES / "gemini.jsonl"
    ours, theirs = pty.openpty()
    command = [os.environ["INJGUARD"], "scan", log]
    environment = {**os.environ, "TERM": "xterm"}
    subprocess.run(command, stdout=subprocess.DEVNULL, stderr=theirs, env=environment, check=False)
    shown = os.read(ours, 4096)
    os.close(ours)
    os.close(theirs)
    assert b"100%" in shown
    assert "%" not in scan(log).err
