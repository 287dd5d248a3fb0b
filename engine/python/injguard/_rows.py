"""What runs on Spark's executors: scans, and their verdicts as rows. It needs no Spark itself."""

from __future__ import annotations

import json
import subprocess
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from ._guard import Guard, Log
from ._native import Error
from ._verdict import Verdict

Row = dict[str, Any]

SCAN_PROGRAM = Path(__file__).with_name("injguard-scan")


class Settings(NamedTuple):
    config: Mapping[str, Any]
    rules_db: str | None
    agent: str | None


def error_row(cause: str) -> Row:
    return {"action": "error", "error": cause}


def rows_of(verdict: Mapping[str, Any]) -> Iterator[Row]:
    """One row for each finding, or one for a verdict that has only an error."""
    for index, finding in enumerate(verdict["findings"] or [{}]):
        row = {**verdict, **finding}
        if finding and "lines" in verdict:
            row.update(line=verdict["lines"][index], fingerprint=verdict["fingerprints"][index])
        yield row


class ValueScanner:
    """Scans the values of one partition, batch by batch."""

    def __init__(self, settings: Settings, kind: str) -> None:
        self._guard = Guard(settings.config, rules_db=settings.rules_db, audit=None)
        self._agent = settings.agent
        self._is_text = kind == "text"
        self._log: Log | None = None
        self._log_name: str | None = None
        self._has_values = self._has_verdicts = False

    def _check(self, value: bytes, log_name: str | None) -> Iterable[Verdict]:
        if self._is_text:
            return [self._guard.check_text(value, agent=self._agent)]
        if log_name != self._log_name:
            self._log_name, self._log = log_name, None if log_name is None else Log()
        return self._guard.check_record(value, log=self._log, agent=self._agent)

    def rows(self, values: Iterable[tuple[bytes | None, str | None]]) -> Iterator[tuple[int, Row]]:
        """Takes values with the names of their logs, and yields rows with their value's index."""
        for index, (value, log_name) in enumerate(values):
            if not value or value.isspace():
                continue
            self._has_values = True
            try:
                verdicts = self._check(value, log_name)
            except Error as cause:
                self._has_verdicts = True
                yield index, error_row(str(cause))
                continue
            for verdict in verdicts:
                self._has_verdicts = True
                if verdict.action != "allow":
                    yield from ((index, row) for row in rows_of(verdict.to_dict()))

    def recognised_nothing(self) -> bool:
        return self._has_values and not self._has_verdicts


def scan_files(settings: Settings, paths: list[str], content: bytes = b"") -> Iterator[Row]:
    """Runs `injguard scan` on absolute paths. The path `-` stands for `content`."""
    with tempfile.NamedTemporaryFile("w") as config, tempfile.TemporaryFile() as report:
        json.dump(settings.config, config)
        config.flush()
        command = [str(SCAN_PROGRAM), "--format=jsonl", "--threads=1", f"--config={config.name}"]
        if settings.rules_db is not None:
            command.append(f"--rules-db={settings.rules_db}")
        if settings.agent is not None:
            command.append(f"--agent={settings.agent}")
        done = subprocess.run(
            [*command, "--", *paths], input=content, stdout=report, stderr=subprocess.PIPE
        )
        messages = done.stderr.decode(errors="replace")
        if done.returncode not in (0, 1, 2):
            raise Error(f"{SCAN_PROGRAM} ended with status {done.returncode}: {messages}")
        report.seek(0)
        for line in report:
            yield from rows_of(json.loads(line))
    if done.returncode == 2:
        # An error starts with its file's name, and the summary does not.
        errors = [line for line in messages.split("\n") if line.startswith(("/", "-"))]
        yield from map(error_row, errors or [messages])


def scan_content(settings: Settings, name: str, content: bytes) -> Iterator[Row]:
    """The same for a file that Spark has read."""
    for row in scan_files(settings, ["-"], content):
        yield {**row, "file": name + row.get("file", "-").removeprefix("-")}
