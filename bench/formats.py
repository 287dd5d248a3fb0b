#!/usr/bin/env python3
"""Times `injguard check` and `scan` on each format, in turns with cJSON and the regex baseline."""

import argparse
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from sample_logs import copies, make_block, read_traffic, templates, write_file
from scan import SCAN, seconds

RUNS = 3


class Speeds(NamedTuple):
    """In MB a second."""

    command: str
    input: str
    ours: float
    baseline: float

    @property
    def ratio(self) -> float:
        return self.ours / self.baseline


def compare(program: Path, command: str, name: str, log: Path) -> Speeds:
    arguments = (
        ["check"] if command == "check" else [*SCAN, "--threads=1", *command.split()[1:], "-"]
    )
    mode = {"text": "text", "native": "events"}.get(name, "records")
    port = [program.with_name("injguard-bench-port"), Path(mode), log]
    runs = [
        (seconds([str(program), *arguments], log), float(subprocess.check_output(port)))
        for _ in range(RUNS)
    ]
    ours, baseline = (log.stat().st_size / 1e6 / min(times) for times in zip(*runs))
    return Speeds(command, name, ours, baseline)


def measure(program: Path, files: list[Path], megabytes: int) -> Iterator[Speeds]:
    traffic = read_traffic(files)
    with tempfile.TemporaryDirectory() as scratch:
        log = Path(scratch, "log")
        text = "\n".join(part for exchange in traffic for part in exchange)
        write_file(log, copies(text.encode(errors="replace"), megabytes))
        yield compare(program, "scan --text", "text", log)
        for name, template in templates():
            if name == "native" and files:
                block = b"".join(path.read_bytes().rstrip() + b"\n" for path in files)
            else:
                block = make_block(template, traffic)
            write_file(log, copies(block, megabytes))
            for command in ("check", "scan") if name == "native" else ("scan",):
                yield compare(program, command, name, log)


def print_table(rows: Iterator[Speeds]) -> list[Speeds]:
    print("| Command | Input | injguard, MB/s | Baseline, MB/s | Ratio |\n|---|---|---|---|---|")
    printed = []
    for row in rows:
        figures = f"{row.ours:.0f} | {row.baseline:.0f} | {row.ratio:.2f}"
        print(f"| `{row.command}` | {row.input} | {figures} |", flush=True)
        printed.append(row)
    return printed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path, help="injguard, with injguard-bench-port beside it")
    parser.add_argument("files", nargs="*", type=Path, help="native events; default: generated")
    parser.add_argument("--megabytes", type=int, default=200, help="the size of each timed log")
    options = parser.parse_args()
    print_table(measure(options.program, options.files, options.megabytes))


if __name__ == "__main__":
    main()
