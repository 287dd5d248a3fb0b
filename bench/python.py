#!/usr/bin/env python3
"""Compares a check through the Python package with the C call, on the same 4 kB events."""

import argparse
import json
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
EVENT_BYTES = 4096
EVENTS = 5000
BATCH = 100
ROUNDS = 9


def build(folder: Path) -> None:
    configure = ["-S", str(ROOT), "-B", str(folder), f"-DINJGUARD_PYTHON={sys.executable}"]
    targets = ["--build", str(folder), "-t", "injguard_native", "injguard-bench-python"]
    for arguments in (configure, targets):
        subprocess.run(["cmake", *arguments], stdout=sys.stderr, check=True)


def make_events() -> list[dict[str, object]]:
    """The project's own source stands in for what a coding agent reads."""
    text = "".join(path.read_text() for path in sorted(ROOT.glob("engine/cli/**/*.c")))
    starts = (index * EVENT_BYTES % (len(text) - EVENT_BYTES) for index in range(EVENTS))
    return [{"tool": "read_file", "result": text[at : at + EVENT_BYTES]} for at in starts]


def timed(work: Callable[[], object]) -> Callable[[], float]:
    def measure() -> float:
        start = time.process_time()
        work()
        return time.process_time() - start

    return measure


def compare(folder: Path) -> list[float]:
    build(folder)
    sys.path.insert(0, str(folder / "python"))
    import injguard

    guard = injguard.Guard({}, audit=None)
    events = make_events()
    lines = [json.dumps(event) for event in events]
    batches = [lines[at : at + BATCH] for at in range(0, EVENTS, BATCH)]
    with tempfile.NamedTemporaryFile("w") as file:
        print(*lines, sep="\n", file=file, flush=True)
        command = [str(folder / "bin/injguard-bench-python"), file.name]
        ways = {
            "C, ig_check_event": lambda: float(subprocess.check_output(command)),
            "check_event, JSON text": timed(lambda: [guard.check_event(x).allowed for x in lines]),
            "check_events, batches": timed(lambda: [len(guard.check_events(x)) for x in batches]),
            "check_event, dict": timed(lambda: [guard.check_event(x).allowed for x in events]),
        }
        rounds = [[measure() for measure in ways.values()] for _ in range(ROUNDS)]
    medians = [statistics.median(times) for times in zip(*rounds)]
    for name, seconds in zip(ways, medians):
        print(f"{name:24} {seconds / EVENTS * 1e6:6.2f} µs {seconds / medians[0]:5.2f} x")
    return [seconds / medians[0] for seconds in medians[1:]]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=ROOT / "build", help="the build folder")
    compare(parser.parse_args().build)


if __name__ == "__main__":
    main()
