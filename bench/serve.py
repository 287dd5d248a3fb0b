#!/usr/bin/env python3
"""Measures one thread of `injguard serve` with wrk, beside one nginx worker's fixed reply.

Needs wrk and nginx, and two processors: one for the load and one for the server.
"""

import argparse
import contextlib
import json
import os
import re
import shutil
import signal
import socket
import statistics
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
EVENT_BYTES = 1024
CONNECTIONS = 32
RELOADS = 100
NGINX_CONFIG = """
daemon off; master_process off; pid nginx.pid; events {}
http {
    access_log off; keepalive_requests 1000000000; default_type application/json;
    client_body_temp_path .; proxy_temp_path .; fastcgi_temp_path .;
    uwsgi_temp_path .; scgi_temp_path .;
    server { listen 127.0.0.1:PORT; return 200 '{"action":"allow","allowed":true}'; }
}
"""


@dataclass
class Server:
    process: subprocess.Popen[bytes]
    url: str

    def metric(self, name: str) -> int:
        with urllib.request.urlopen(f"{self.url}/metrics") as reply:
            lines = reply.read().decode().splitlines()
        return next(int(line.split()[1]) for line in lines if line.startswith(f"injguard_{name} "))

    def processor_seconds(self) -> float:
        fields = Path(f"/proc/{self.process.pid}/stat").read_text().rpartition(")")[2].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")

    def resident_kilobytes(self) -> int:
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(status.split("VmRSS:")[1].split()[0])


@dataclass
class Load:
    requests: int
    rate: float
    p99_microseconds: int
    failures: int


def write_events(texts: list[Path], path: Path) -> None:
    """Cuts the texts into results, each of which makes an event of about EVENT_BYTES."""
    lines: list[str] = []
    piece = ""
    for word in re.findall(r"\S+\s*", "".join(text.read_text() for text in texts)):
        piece += word
        line = json.dumps({"id": len(lines), "tool": "read_file", "result": piece})
        if len(line) >= EVENT_BYTES:
            lines.append(line + "\n")
            piece = ""
    if not lines:
        sys.exit("the texts do not fill one event")
    path.write_text("".join(lines))


def pinned(processor: int, command: list[str]) -> list[str]:
    return ["taskset", "-c", str(sorted(os.sched_getaffinity(0))[processor]), *command]


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


@contextlib.contextmanager
def running(command: list[str], port: int, log: Path) -> Iterator[Server]:
    with log.open("wb") as output, subprocess.Popen(pinned(-1, command), stderr=output) as process:
        try:
            while True:
                if process.poll() is not None:
                    sys.exit(log.read_text())
                with socket.socket() as probe:
                    if probe.connect_ex(("127.0.0.1", port)) == 0:
                        break
                time.sleep(0.01)
            yield Server(process, f"http://127.0.0.1:{port}")
        finally:
            process.terminate()


def load(server: Server, events: Path, seconds: int, connections: int, pause: int = 0) -> Load:
    command = ["wrk", "-t1", f"-c{connections}", f"-d{seconds}s", f"-s{ROOT}/bench/serve.lua"]
    command += [f"{server.url}/v1/check", "--", str(events), str(pause)]
    output = subprocess.run(pinned(0, command), capture_output=True, check=True).stdout
    return Load(**json.loads(output.splitlines()[-1]))


def report_rate(
    guard: Server, nginx: Server, events: Path, seconds: int, rounds: int
) -> tuple[float, float]:
    # Taking turns spreads any drift of the machine over both.
    pairs = [
        [load(server, events, seconds, CONNECTIONS) for server in (guard, nginx)]
        for _ in range(rounds)
    ]
    if any(run.failures for pair in pairs for run in pair):
        sys.exit("some requests failed, so the rates mean nothing")
    ours, theirs = (statistics.median(pair[side].rate for pair in pairs) for side in (0, 1))
    print(f"rate     {ours:,.0f} requests/s; nginx {theirs:,.0f}; ratio {ours / theirs:.2f}")
    # If wrk is the limit, or the machine is busy, this says more than the rates do.
    costs = [
        1e6 * server.processor_seconds() / sum(pair[side].requests for pair in pairs)
        for side, server in enumerate((guard, nginx))
    ]
    print(f"cost     {costs[0]:.1f} microseconds of processor a request; nginx {costs[1]:.1f}")
    return ours, theirs


def report_latency(guard: Server, events: Path, seconds: int, full_rate: float) -> None:
    """wrk sets no rate, so each connection pauses, and their number is tuned to half the load."""
    connections = round(full_rate / 2 / 1000)
    for _ in range(2):
        trial = load(guard, events, 1, connections, pause=1)
        connections = max(1, round(connections * full_rate / 2 / trial.rate))
    run = load(guard, events, seconds, connections, pause=1)
    print(
        f"latency  p99 {run.p99_microseconds / 1000:.2f} ms at {run.rate:,.0f} requests/s "
        f"({run.rate / full_rate:.0%} of the full rate, {connections} connections)"
    )


def report_memory(guard: Server, events: Path) -> None:
    before, requests = guard.resident_kilobytes(), 0
    while requests < 1_000_000:
        requests += load(guard, events, 2, CONNECTIONS).requests
    print(f"memory   {before:,} kB, then {guard.resident_kilobytes():,} kB after {requests:,} more")


def reload_often(guard: Server) -> None:
    for done in range(RELOADS):
        guard.process.send_signal(signal.SIGHUP)
        while guard.metric('reloads_total{result="ok"}') == done:
            time.sleep(0.005)


def report_reloads(guard: Server, events: Path) -> None:
    runs = []
    with ThreadPoolExecutor(1) as pool:
        reloading = pool.submit(reload_often, guard)
        while not reloading.done():
            runs.append(load(guard, events, 3, CONNECTIONS))
        reloading.result()
    failures, requests = sum(r.failures for r in runs), sum(r.requests for r in runs)
    print(f"reloads  {failures} of {requests:,} requests failed across {RELOADS} reloads")


@contextlib.contextmanager
def both_servers(program: str, texts: list[Path]) -> Iterator[tuple[Server, Server, Path]]:
    """Gives injguard, nginx, and a file of events to send them."""
    nginx_program = shutil.which("nginx", path=f"{os.environ['PATH']}:/usr/sbin")
    if not nginx_program or not shutil.which("wrk"):
        sys.exit("install wrk and nginx: ./run setup bench-serve")

    with tempfile.TemporaryDirectory() as name, contextlib.ExitStack() as servers:
        folder = Path(name)
        events = folder / "events.jsonl"
        write_events(texts or sorted(ROOT.glob("engine/cli/**/*.c")), events)
        port = free_port()
        command = [program, "serve", "--threads=1", f"--listen=127.0.0.1:{port}"]
        guard = servers.enter_context(running(command, port, folder / "injguard.log"))
        port = free_port()
        (folder / "nginx.conf").write_text(NGINX_CONFIG.replace("PORT", str(port)))
        command = [nginx_program, "-p", name, "-c", "nginx.conf", "-e", "stderr"]
        nginx = servers.enter_context(running(command, port, folder / "nginx.log"))
        yield guard, nginx, events


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("texts", nargs="*", type=Path, help="default: this project's C source")
    parser.add_argument("--program", default=str(ROOT / "build/bin/injguard"))
    parser.add_argument("--seconds", type=int, default=3, help="of each run")
    parser.add_argument("--rounds", type=int, default=5)
    options = parser.parse_args()
    with both_servers(options.program, options.texts) as (guard, nginx, events):
        rate, _ = report_rate(guard, nginx, events, options.seconds, options.rounds)
        report_latency(guard, events, options.seconds, rate)
        report_memory(guard, events)
        report_reloads(guard, events)


if __name__ == "__main__":
    main()
