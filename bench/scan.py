#!/usr/bin/env python3
"""Measures `injguard scan`: speed, gain from threads and peak memory, on generated logs."""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from sample_logs import copies, generated_traffic, make_block, templates, write_file

SCAN = ["scan", "--format=jsonl"]
SMALL_FILE_BYTES = 40_000


def write_folder(path: Path, blocks: Iterator[bytes]) -> int:
    total = 0
    for number, block in enumerate(blocks):
        folder = path / str(number)
        folder.mkdir(parents=True)
        start = 0
        while start < len(block):
            end = block.find(b"\n", start + SMALL_FILE_BYTES) + 1 or len(block)
            total += (folder / f"{start}.jsonl").write_bytes(block[start:end])
            start = end
    return total


def require_finished(code: int) -> None:
    if code not in (0, 1):
        sys.exit(f"injguard exited with {code}")


def seconds(command: list[str], stdin: Path = Path(os.devnull)) -> float:
    with stdin.open("rb") as file:
        start = time.perf_counter()
        code = subprocess.call(
            command, stdin=file, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
        )
    require_finished(code)
    return time.perf_counter() - start


def print_row(options: argparse.Namespace, name: str, size: int, arguments: list[str]) -> None:
    commands = [
        [options.program, *SCAN, f"--threads={n}", *arguments] for n in (1, options.threads)
    ]
    runs = [list(map(seconds, commands)) for _ in range(options.runs)]
    one, many = (size / 1e6 / statistics.median(column) for column in zip(*runs))
    print(f"| {name} | {one:.0f} | {many:.0f} | {many / one:.2f} |", flush=True)


def peak_megabytes(program: str, blocks: Iterator[bytes]) -> float:
    """Pipes the log in, so it needs no disk, and reads the peak while the scan still waits."""
    command = [program, *SCAN, "-"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL) as scan:
        assert scan.stdin
        scan.stdin.writelines(blocks)
        status = Path(f"/proc/{scan.pid}/status").read_text()
    require_finished(scan.returncode)
    return int(status.split("VmHWM:")[1].split()[0]) * 1024 / 1e6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", help="the path of injguard")
    parser.add_argument("logs", nargs="*", type=Path, help="your own JSON Lines, timed as well")
    parser.add_argument("--megabytes", type=int, default=500, help="the size of each timed log")
    parser.add_argument("--memory-megabytes", type=int, default=10_000, help="of the piped log")
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--runs", type=int, default=5)
    options = parser.parse_args()

    traffic = generated_traffic()
    wanted = ("native", "openai-chat", "claude-code-transcript")
    blocks = {name: make_block(form, traffic) for name, form in templates() if name in wanted}
    blocks.update({path.name: path.read_bytes() for path in options.logs})
    print(f"| Log | 1 thread, MB/s | {options.threads} threads, MB/s | Gain |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        log, folder = Path(scratch, "log"), Path(scratch, "folder")
        for name, block in blocks.items():
            size = write_file(log, copies(block, options.megabytes))
            print_row(options, f"{name}, one file", size, [str(log)])
        size = write_folder(folder, copies(blocks[wanted[-1]], options.megabytes))
        print_row(options, "claude-code, files of 40 kB", size, [str(folder)])
        print_row(options, "the same files with `--text`", size, ["--text", str(folder)])
    for megabytes in (options.memory_megabytes // 10, options.memory_megabytes):
        peak = peak_megabytes(options.program, copies(blocks[wanted[-1]], megabytes))
        print(f"\nPeak memory on {megabytes} MB of log: {peak:.0f} MB", flush=True)


if __name__ == "__main__":
    main()
