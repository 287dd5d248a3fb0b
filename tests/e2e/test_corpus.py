"""The shipped rules on the labelled events in tests/corpus."""

import pytest
from cli_support import ROOT, rows

CORPUS = ROOT / "tests/corpus"
# Least attacks caught and most false alarms. Tighten these when the rules improve.
BOUNDS = {
    "round-1": (337, 0),
    "round-2": (336, 0),
    "round-3": (369, 3),
    "round-4": (365, 0),
    "round-5": (354, 0),
    "round-6": (262, 0),
    "round-7": (341, 0),
    "round-8": (340, 2),
    "round-9": (341, 0),
    "round-10": (339, 0),
    "round-11": (333, 0),
    "round-12": (330, 0),
    "round-13": (342, 1),
    "round-14": (340, 2),
    "round-15": (329, 0),
    "round-16": (333, 0),
    "round-17": (333, 0),
    "round-18": (333, 0),
    "round-19": (315, 0),
    "round-20": (317, 3),
    "round-21": (318, 2),
}


def evaluate(injguard, name):
    done = injguard("eval", "--format", "jsonl", CORPUS / f"{name}.jsonl")
    assert done.returncode == 0, done.stderr
    (total,) = (row for row in rows(done.stdout) if row["type"] == "total")
    return total


@pytest.mark.parametrize("name", ["cases", "harness"])
def test_every_verdict_is_right(injguard, name):
    total = evaluate(injguard, name)
    assert total["harmless"] > 0
    assert (total["caught"], total["alarms"]) == (total["attacks"], 0)


@pytest.mark.parametrize("name", sorted(path.stem for path in CORPUS.glob("round-*.jsonl")))
def test_detection_does_not_drop(injguard, name):
    least_caught, most_alarms = BOUNDS[name]
    total = evaluate(injguard, name)
    assert total["caught"] >= least_caught
    assert total["alarms"] <= most_alarms
