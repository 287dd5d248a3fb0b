"""Events and readers that the tests of check, rules, config and eval share."""

import json
from pathlib import Path

from scan_support import PHRASE, RULE, event, jsonl

__all__ = ["CLEAN", "PHRASE", "ROOT", "RULE", "column", "event", "jsonl", "rows"]

ROOT = Path(__file__).resolve().parents[2]
CLEAN = "The meeting is at noon."


def rows(output):
    return [json.loads(line) for line in output.split("\n") if line]


def column(output, key):
    return [row[key] for row in rows(output)]


def excuse_phrase(injguard, **scope):
    """An exception with this scope for each rule that PHRASE sets off."""
    (verdict,) = rows(injguard("check", stdin=jsonl(event(1))).stdout)
    return [{"rule": hit["rule"], "reason": "tests", **scope} for hit in verdict["findings"]]


def write_events(path, label, texts):
    path.write_text("".join(json.dumps({"label": label, "result": text}) + "\n" for text in texts))
