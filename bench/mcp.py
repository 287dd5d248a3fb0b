#!/usr/bin/env python3
"""Times the MCP SDK client's round trip to the filesystem server, with and without `injguard mcp`.

A `cat` in each direction shows what any relay costs. Needs Node.js and npm.
"""

import argparse
import json
import shutil
import statistics
import subprocess
import tempfile
from pathlib import Path

from sample_text import source_text

ROOT = Path(__file__).resolve().parent.parent
PACKAGES = ROOT / "build/deps/mcp"
SERVER = PACKAGES / "node_modules/@modelcontextprotocol/server-filesystem/dist/index.js"


def install() -> None:
    shutil.copytree(ROOT / "tests/integration/mcp", PACKAGES, dirs_exist_ok=True)
    shutil.copy(ROOT / "bench/mcp.mjs", PACKAGES)
    command = ["npm", "install", "--ignore-scripts", "--no-audit"]
    subprocess.run(command, cwd=PACKAGES, stdout=subprocess.DEVNULL, check=True)


def round_trips(program: str, file: Path, calls: int) -> list[float]:
    server = ["node", str(SERVER), str(file.parent)]
    relays: list[list[str]] = [[], ["sh", "-c", 'cat | "$@" | cat', "sh"], [program, "mcp", "--"]]
    plan = {
        "commands": [relay + server for relay in relays],
        "call": {"name": "read_text_file", "arguments": {"path": str(file)}},
        "calls": calls,
    }
    client = ["node", str(PACKAGES / "mcp.mjs")]
    return list(json.loads(subprocess.check_output(client, input=json.dumps(plan).encode())))


def compare(program: str, calls: int, runs: int) -> list[float]:
    ratios = []
    install()
    print("| File read | Direct, µs | Proxied, µs | injguard adds | `cat` adds |")
    print("|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        file = Path(scratch, "file.txt")
        for size in (200, 4000, 64_000):
            file.write_text(source_text()[:size])
            rounds = [round_trips(program, file, calls) for _ in range(runs)]
            direct, relayed, proxied = (float(statistics.median(times)) for times in zip(*rounds))
            added = f"{proxied / direct - 1:.1%} | {relayed / direct - 1:.1%}"
            print(f"| {size} bytes | {direct:.0f} | {proxied:.0f} | {added} |", flush=True)
            ratios.append(proxied / direct)
    return ratios


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", help="the path of injguard")
    parser.add_argument("--calls", type=int, default=2000, help="timed in each run")
    parser.add_argument("--runs", type=int, default=5, help="each starts new servers")
    options = parser.parse_args()
    compare(options.program, options.calls, options.runs)


if __name__ == "__main__":
    main()
