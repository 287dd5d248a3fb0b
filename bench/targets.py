#!/usr/bin/env python3
"""Runs every benchmark briefly, and ends with the table of targets. See `./run bench-all`."""

import argparse
import json
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import formats
import hook
import mcp
import python
import serve

UNUSUAL_TEXTS = ("chinese", "russian", "base64", "minified", "log")


class Row(NamedTuple):
    work: str
    against: str
    ratios: list[float]
    target: float
    is_time: bool = False  # Else a speed.

    def __str__(self) -> str:
        low, high = min(self.ratios), max(self.ratios)
        is_met = high <= self.target if self.is_time else low >= self.target
        target = f"At {'most' if self.is_time else 'least'} {self.target:g}× {self.against}"
        measured = f"{low:.2f}" + (f" to {high:.2f}" if high > low else "")
        return f"| {self.work} | {target} | {measured} | {'Yes' if is_met else 'No'} |"


def library_speeds(build: Path, files: list[Path]) -> dict[str, float]:
    """The best speed of each case, named INPUT/ENGINE."""
    with tempfile.NamedTemporaryFile() as out:
        command = [str(build / "bin/injguard-bench"), f"--benchmark_out={out.name}"]
        command += ["--benchmark_min_time=0.03", "--benchmark_repetitions=7"]
        command += ["--benchmark_enable_random_interleaving=true", *map(str, files)]
        printed = subprocess.check_output(command, text=True)
        runs = json.load(out)["benchmarks"]
    print(printed[printed.rindex("\ninjguard ") :], flush=True)
    speeds: dict[str, float] = {}
    for run in runs:
        if run["run_type"] == "iteration":
            speeds[run["run_name"]] = max(speeds.get(run["run_name"], 0), run["bytes_per_second"])
    return speeds


def library_rows(build: Path, files: list[Path]) -> Iterator[Row]:
    speeds = library_speeds(build, files)
    name = "all-files" if len(files) > 1 else files[0].name
    traffic = f"strings:{name}"

    def ours(case: str) -> float:
        return speeds[f"{case}/injguard"]

    def gain(case: str) -> list[float]:
        return [ours(case) / speeds[f"{case}/hyperscan"]]

    yield Row("Library, on agent traffic", "the speed of the regex list", gain(traffic), 2)
    yield Row("Library, on JSON events", "cJSON plus that list", gain(f"events:{name}"), 2)
    yield Row("A 100-byte argument, with its verdict", "that list", gain("english-100B"), 1)
    shares = [ours(f"{text}-4kB") / ours(traffic) for text in UNUSUAL_TEXTS]
    work = "Chinese, Russian, Base64, minified and log text"
    yield Row(work, "the speed on agent traffic", shares, 0.25)
    worst = [case.split("/")[0] for case in speeds if case.startswith("worst-")]
    slowest = min(map(ours, worst)) / speeds[f"{traffic}/pcre2-jit"]
    yield Row("The worst input", "PCRE2 JIT on agent traffic", [slowest], 1)
    large = [case for case in worst if case.endswith("-1MB")]
    growth = [10 * ours(case.replace("-1MB", "-100kB")) / ours(case) for case in large]
    yield Row("Ten times the worst input", "as long", growth, 12, is_time=True)


def command_rows(program: Path, files: list[Path]) -> Iterator[Row]:
    rows = formats.print_table(formats.measure(program, files, megabytes=100))
    text, check, scan, *others = (row.ratio for row in rows)
    yield Row("`scan --text`", "the speed of the regex list", [text], 2)
    yield Row("`check` on JSON Lines", "cJSON plus that list", [check], 2)
    yield Row("`scan` on JSON Lines", "cJSON plus that list", [scan], 2)
    yield Row(f"`scan` on {len(others)} other log formats", "cJSON plus that list", others, 1)


def interface_rows(build: Path, program: str) -> Iterator[Row]:
    print()
    yield Row("Python, 4 kB events", "the C call's time", python.compare(build), 1.5, is_time=True)
    print()
    yield Row("A hook", "the time of `cat`", hook.compare(program, runs=300), 4, is_time=True)
    print()
    trips = mcp.compare(program, calls=600, runs=3)
    yield Row("MCP proxy", "the direct round trip", trips, 1.1, is_time=True)
    print()
    with serve.both_servers(program, []) as (guard, nginx, events):
        ours, theirs = serve.report_rate(guard, nginx, events, seconds=2, rounds=3)
    yield Row("`serve`", "the rate of nginx", [ours / theirs], 0.7)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="the build folder")
    parser.add_argument("files", nargs="+", type=Path, help="agent traffic, as native events")
    options = parser.parse_args()
    program = options.build / "bin/injguard"
    rows = [
        *library_rows(options.build, options.files),
        *command_rows(program, options.files),
        *interface_rows(options.build, str(program)),
    ]
    print("\n| Work | Target | Measured | Met |\n|---|---|---|---|", *rows, sep="\n")


if __name__ == "__main__":
    main()
