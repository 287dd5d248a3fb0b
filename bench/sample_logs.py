"""Logs for the benchmarks: the same traffic in each format that `injguard scan` reads."""

import itertools
import json
import random
import re
from collections.abc import Iterator
from pathlib import Path

from sample_text import source_text

SAMPLES = Path(__file__).resolve().parents[1] / "tests/samples"
# What the harmless exchange of each sample says.
ARGUMENTS = ("Tromso", "git branch --show-current")
RESULTS = ("Light snow, minus 4 degrees.", "main")
BLOCK_BYTES = 8 << 20
# Stands for a number that differs in each copy of the block, so that no copy repeats another.
COPY = "@@@@@@@@"

Exchange = tuple[str, str]  # An argument and a result.


def strings(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, (list, dict)):
        for item in value.values() if isinstance(value, dict) else value:
            yield from strings(item)


def generated_traffic() -> list[Exchange]:
    chance, corpus = random.Random(1), source_text()

    def piece(mean: int) -> str:
        start = chance.randrange(len(corpus))
        return corpus[start : start + 1 + int(chance.expovariate(1 / mean))]

    return [(piece(120), piece(2000)) for _ in range(4000)]


def read_traffic(paths: list[Path]) -> list[Exchange]:
    """Pairs the calls of native events with their results, in order. No paths: generated."""
    if not paths:
        return generated_traffic()
    lines = (line for path in paths for line in path.read_bytes().splitlines())
    events = [json.loads(line) for line in lines if line.strip()]
    calls, results = (
        ["\n".join(strings(event[key])) for event in events if key in event]
        for key in ("arguments", "result")
    )
    if not calls or not results:
        raise SystemExit('the files must hold events with "arguments" and with "result"')
    return list(zip(itertools.cycle(calls), results))


def filled(value: object, exchange: Exchange, number: int) -> object:
    if isinstance(value, dict):
        return {key: filled(item, exchange, number) for key, item in value.items()}
    if isinstance(value, list):
        return [filled(item, exchange, number) for item in value]
    if not isinstance(value, str):
        return value
    if value.startswith('{"'):
        return json.dumps(filled(json.loads(value), exchange, number), ensure_ascii=False)
    if re.fullmatch(r"(call|tool\w+)_\d+", value):
        return f"call_{COPY}_{number}"
    return exchange[0] if value in ARGUMENTS else exchange[1] if value in RESULTS else value


def templates() -> Iterator[tuple[str, list[object]]]:
    call: dict[str, object] = {"id": "call_1", "tool": "bash"}
    yield "native", [call | {"arguments": {"command": ARGUMENTS[0]}}, call | {"result": RESULTS[0]}]
    for path in sorted(SAMPLES.glob("*.jsonl")):
        lines = path.read_text().splitlines()
        last = next(at for at, line in enumerate(lines) if any(f'"{x}"' in line for x in RESULTS))
        yield path.stem, [json.loads(line) for line in lines[: last + 1]]


def make_block(template: list[object], traffic: list[Exchange]) -> bytes:
    order = random.Random(1).sample(traffic, len(traffic))
    block = bytearray()
    for number, exchange in enumerate(itertools.cycle(order)):
        for record in template:
            line = json.dumps(filled(record, exchange, number), ensure_ascii=False)
            block += line.encode(errors="replace") + b"\n"
        if len(block) >= BLOCK_BYTES:
            break
    return bytes(block)


def copies(block: bytes, megabytes: int) -> Iterator[bytes]:
    for number in range(max(1, megabytes * 1_000_000 // len(block))):
        yield block.replace(COPY.encode(), b"%08d" % number)


def write_file(path: Path, blocks: Iterator[bytes]) -> int:
    with path.open("wb") as file:
        return sum(map(file.write, blocks))
