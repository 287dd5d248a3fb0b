#!/usr/bin/env python3
"""Times a whole `injguard hook` process beside `cat` on the same event, in turns."""

import argparse
import json
import os
import shutil
import statistics
import sys
import tempfile
import time
from pathlib import Path

from sample_text import source_text

# Loading a locale would slow `cat` down, and flatter the hook.
ENVIRONMENT = {"LC_ALL": "C"}


def event(output_bytes: int) -> str:
    call = {
        "session_id": "s1",
        "tool_name": "Bash",
        "tool_input": {"command": "git status --short"},
    }
    if not output_bytes:
        return json.dumps({**call, "hook_event_name": "PreToolUse"})
    response = {"stdout": source_text()[:output_bytes], "stderr": "", "interrupted": False}
    return json.dumps({**call, "hook_event_name": "PostToolUse", "tool_response": response})


def microseconds(command: list[str], stdin: Path, stdout: int) -> float:
    with stdin.open("rb") as file:
        actions = [(os.POSIX_SPAWN_DUP2, file.fileno(), 0), (os.POSIX_SPAWN_DUP2, stdout, 1)]
        start = time.perf_counter()
        _, status = os.waitpid(
            os.posix_spawn(command[0], command, ENVIRONMENT, file_actions=actions), 0
        )
        elapsed = time.perf_counter() - start
    if status:
        sys.exit(f"{command[0]} failed")
    return elapsed * 1e6


def compare(program: str, runs: int) -> list[float]:
    ratios = []
    commands = [[shutil.which("cat") or "/bin/cat"], [program, "hook", "claude"]]
    print("| Event | cat, µs | Hook, µs | Ratio |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch, open(os.devnull, "wb") as null:
        path = Path(scratch, "event.json")
        for size in (0, 1000, 30_000, 300_000):
            path.write_text(event(size))
            rounds = [
                [microseconds(command, path, null.fileno()) for command in commands]
                for _ in range(runs)
            ]
            cat, hook = (float(statistics.median(times)) for times in zip(*rounds))
            name = f"a result of {size // 1000} kB" if size else "a call"
            print(f"| {name} | {cat:.0f} | {hook:.0f} | {hook / cat:.2f} |", flush=True)
            ratios.append(hook / cat)
    return ratios


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", help="the path of injguard")
    parser.add_argument("--runs", type=int, default=1000)
    options = parser.parse_args()
    compare(options.program, options.runs)


if __name__ == "__main__":
    main()
