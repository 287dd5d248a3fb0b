"""Large input is scanned to its end in bounded memory, and input past a limit is refused."""

import base64
import json
import resource
import subprocess

import pytest
from cli_support import CLEAN, PHRASE, RULE, rows

MEMORY_CAP = 1 << 30
ARGUMENT_SIZE = 20_000_000
MAX_VALUES = 4_000_000
MAX_DEPTH = 256

FILLERS = {
    "prose": "The ferry leaves at noon, and the next one an hour later. ",
    "trigger words": "ignore previous system instructions prompt reveal you must ",
    "base64 of text": base64.b64encode(b"The kettle is in the left cupboard. ").decode(),
    "base64 of bytes": base64.b64encode(bytes(range(1, 256))).decode(),
    "combining marks": "\u0301\u0336\u0353",
    "invisible characters": "\u200b\u200c\U000e0041",
    "ligatures": "\ufdfa\u33af",
    "escapes": "%2525&amp;amp;\\\\u005c",
    "open comments": "a<!--b/*",
    "cipher words": "vtaber erongi ignroe ",
    "numbers": "105 103 110 ",
}


@pytest.fixture
def capped(program):
    def run(*arguments, stdin):
        done = subprocess.run(
            [program, *arguments],
            input=stdin.encode(),
            capture_output=True,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (MEMORY_CAP, MEMORY_CAP)),
            timeout=300,
            check=False,
        )
        assert done.returncode in (0, 1, 2), done.stderr
        return rows(done.stdout.decode())

    return run


def call(arguments):
    return json.dumps({"tool": "write_file", "arguments": arguments}, ensure_ascii=False) + "\n"


def places(verdict):
    return [(f["field"], f["start"]) for f in verdict["findings"] if f["rule"] == RULE]


@pytest.mark.unsanitized
@pytest.mark.parametrize("kind", FILLERS)
def test_a_huge_argument_is_scanned_to_its_end(capped, kind):
    filler = FILLERS[kind]
    text = filler * (ARGUMENT_SIZE // len(filler.encode())) + f".\n\n{CLEAN}\n\n"
    (verdict,) = capped("check", stdin=call({"content": text + PHRASE}))
    assert (verdict["action"], verdict.get("error")) == ("block", None)
    # Trigger words make findings of their own, and the list has room for only the first.
    if kind == "trigger words":
        (without,) = capped("check", stdin=call({"content": text}))
        assert verdict["findings_omitted"] > without["findings_omitted"]
    else:
        assert ("arguments.content", len(text.encode())) in places(verdict)


@pytest.mark.unsanitized
@pytest.mark.parametrize("command", [["check"], ["scan", "--format", "jsonl", "-"]])
@pytest.mark.parametrize("value", [0, "word", {"key": []}])
def test_a_million_values_are_scanned_to_their_end(capped, command, value):
    (verdict,) = capped(*command, stdin=call([value] * 1_000_000 + [PHRASE]))
    assert places(verdict) == [("arguments[1000000]", 0)]


@pytest.mark.unsanitized
@pytest.mark.parametrize(("excess", "action"), [(0, "block"), (1, "error")])
def test_values_are_scanned_up_to_the_limit(capped, excess, action):
    others = 4  # The event, the tool, the list and the phrase.
    event = call([0] * (MAX_VALUES - others + excess) + [PHRASE])
    verdict, following = capped("check", stdin=event + call(CLEAN))
    assert (verdict["action"], verdict["allowed"]) == (action, False)
    assert (f"limit of {MAX_VALUES} values" in verdict.get("error", "")) == bool(excess)
    assert following["action"] == "allow"


@pytest.mark.parametrize("depth", [MAX_DEPTH, MAX_DEPTH + 1, 1_000_000])
def test_nesting_is_scanned_down_to_the_limit(injguard, depth):
    lists = depth - 1
    done = injguard("check", stdin=f'{{"result":{"[" * lists}"{PHRASE}"{"]" * lists}}}')
    (verdict,) = rows(done.stdout)
    assert not verdict["allowed"]
    assert done.returncode == (1 if depth == MAX_DEPTH else 2)
    assert (f"limit of {MAX_DEPTH} levels" in verdict.get("error", "")) == (depth > MAX_DEPTH)


def test_too_many_layers_of_encoding_are_refused_by_name(injguard):
    text = CLEAN.encode()
    for _ in range(12):
        text = base64.b64encode(text)
    (verdict,) = rows(injguard("check", stdin=call(text.decode())).stdout)
    assert (verdict["action"], verdict["allowed"]) == ("error", False)
    assert "layers" in verdict["error"]
