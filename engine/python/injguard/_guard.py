"""The guard, and the state that can be carried from one check to the next."""

from __future__ import annotations

import json
import logging
import os
import threading
from collections.abc import Callable, Iterable, Mapping, Set
from typing import TYPE_CHECKING, Any, TypeVar, Union

from . import _native
from ._verdict import Action, LogEvent, Side, Verdict

Text = Union[str, bytes, bytearray, memoryview]
Json = Union[Text, Mapping[str, Any]]
if TYPE_CHECKING:
    FilePath = Union[str, os.PathLike[str]]
    Config = Union[FilePath, Mapping[str, Any]]

T = TypeVar("T")

_TEXT_TYPES = (str, bytes, bytearray, memoryview)
_IS_CALL = {"call": True, "result": False}


def _plain(value: object) -> object:
    """What to scan of a value that JSON has no form for."""
    if isinstance(value, (bytes, bytearray, memoryview)):
        return bytes(value).decode(errors="replace")
    if isinstance(value, Mapping):
        return dict(value)
    return list(value) if isinstance(value, Set) else str(value)


_encode = json.JSONEncoder(default=_plain).encode


def _as_json(value: object) -> Text:
    if type(value) is not dict and isinstance(value, _TEXT_TYPES):
        return value
    return _native.encode_plain(value) or _encode(value)


def _several(items: Iterable[T]) -> tuple[T, ...]:
    """One string is iterable too, and would pass as a batch of harmless characters."""
    if isinstance(items, (*_TEXT_TYPES, Mapping)):
        raise TypeError(f"expected a list, not one {type(items).__name__}")
    return tuple(items)


def configured_path() -> str | None:
    return os.environ.get("INJGUARD_CONFIG") or None


def log_detection(line: str) -> None:
    """The default audit sink: a warning on the logger `injguard`."""
    logging.getLogger("injguard").warning("%s", line)


class Task:
    """What the user asked for and what the agent has read since. See docs/task-guard.md."""

    def __init__(self, prompt: Text | None = None, allowed_tools: Iterable[str] | None = None):
        self._handle = _native.task_new()
        self._lock = threading.RLock()
        if prompt is not None:
            self.add_prompt(prompt)
        if allowed_tools is not None:
            self.allow_tools(allowed_tools)

    def add_prompt(self, prompt: Text) -> None:
        """Adds a message from the user."""
        with self._lock:
            _native.task_add_prompt(self._handle, prompt)

    def allow_tools(self, tools: Iterable[str]) -> None:
        """Narrows the task to these names or globs. Raises Error once the task has a result."""
        with self._lock:
            _native.task_allow_tools(self._handle, _several(tools))

    def add_result(self, tool: str, result: object) -> None:
        """Records a result without checking it. A check with `task=` records what it allows."""
        with self._lock:
            _native.task_add_result(self._handle, tool, _as_json(result))


class Log:
    """What one log has said so far: the names of its calls, and the history already reported."""

    def __init__(self) -> None:
        self._handle = _native.log_new()
        self._lock = threading.RLock()


class Guard:
    """Rules and a configuration. Make one and share it between threads.

    `config` is a file or a mapping; the default is $INJGUARD_CONFIG, else the built-in settings.
    `audit` receives one JSON line for each verdict with a finding or an error.
    """

    def __init__(
        self,
        config: Config | None = None,
        *,
        rules_db: FilePath | None = None,
        audit: Callable[[str], object] | None = log_detection,
    ) -> None:
        source = configured_path() if config is None else config
        self._audit = audit
        self._engine = _native.Engine(
            None if rules_db is None else os.fsencode(rules_db),
            None if source is None or isinstance(source, Mapping) else os.fsencode(source),
            _encode(source).encode() if isinstance(source, Mapping) else None,
        )

    def _run(
        self,
        check: _native._Check[T],
        data: T,
        agent: str | None,
        tool: str | None,
        side: Side,
        task: Task | None,
    ) -> list[tuple[str, Action, bool]]:
        if side not in _IS_CALL:
            raise ValueError(f'side must be "call" or "result", not {side!r}')
        if task is None:
            return check(data, agent, tool, _IS_CALL[side], None, None, self._audit)
        with task._lock:
            return check(data, agent, tool, _IS_CALL[side], task._handle, None, self._audit)

    def check_event(
        self, event: Json, *, agent: str | None = None, task: Task | None = None
    ) -> Verdict:
        """Checks one event, as JSON text or a mapping. `agent` overrides the one that it names."""
        batch = (_as_json(event),)
        if task is None:  # The usual case, where one more call would cost a tenth of the check.
            found = self._engine.events(batch, agent, None, True, None, None, self._audit)
        else:
            found = self._run(self._engine.events, batch, agent, None, "call", task)
        return Verdict(*found[0])

    def check_events(
        self, events: Iterable[Json], *, agent: str | None = None, task: Task | None = None
    ) -> list[Verdict]:
        """Checks a batch of events, in order."""
        batch = tuple(map(_as_json, _several(events)))
        found = self._run(self._engine.events, batch, agent, None, "call", task)
        return [Verdict(*verdict) for verdict in found]

    def check_call(
        self, tool: str, arguments: object, *, agent: str | None = None, task: Task | None = None
    ) -> Verdict:
        """Checks what an agent is about to pass to a tool."""
        return self.check_event({"tool": tool, "arguments": arguments}, agent=agent, task=task)

    def check_result(
        self, tool: str, result: object, *, agent: str | None = None, task: Task | None = None
    ) -> Verdict:
        """Checks what a tool handed back."""
        return self.check_event({"tool": tool, "result": result}, agent=agent, task=task)

    def check_text(
        self,
        text: Text,
        *,
        side: Side = "result",
        tool: str | None = None,
        agent: str | None = None,
        task: Task | None = None,
    ) -> Verdict:
        """Checks a text of any size."""
        return Verdict(*self._run(self._engine.texts, (text,), agent, tool, side, task)[0])

    def check_texts(
        self,
        texts: Iterable[Text],
        *,
        side: Side = "result",
        tool: str | None = None,
        agent: str | None = None,
        task: Task | None = None,
    ) -> list[Verdict]:
        """Checks a batch of separate texts, in order."""
        found = self._run(self._engine.texts, _several(texts), agent, tool, side, task)
        return [Verdict(*verdict) for verdict in found]

    def check_chunks(
        self,
        chunks: Iterable[Text],
        *,
        side: Side = "result",
        tool: str | None = None,
        agent: str | None = None,
        task: Task | None = None,
    ) -> Verdict:
        """Checks one text that arrives in pieces, such as an open file."""
        return Verdict(*self._run(self._engine.chunks, chunks, agent, tool, side, task)[0])

    def check_record(
        self, record: Json, *, log: Log | None = None, agent: str | None = None
    ) -> list[LogEvent]:
        """Checks each call and result in one record of any supported log format.

        Raises Error if the record cannot be read. An empty list does not mean that it is clean.
        """
        text = _as_json(record)
        if log is None:
            found = self._engine.record(text, agent, None, False, None, None, self._audit)
        else:
            with log._lock:
                found = self._engine.record(
                    text, agent, None, False, None, log._handle, self._audit
                )
        return [LogEvent(*event) for event in found]
