"""Views of the JSON that the library writes. It is parsed only when a detail is asked for."""

from __future__ import annotations

import json
from typing import Any, Generic, Literal, NamedTuple, NoReturn, TypeVar, cast

Action = Literal["allow", "log", "confirm", "warn", "block", "error"]
Severity = Literal["LOW", "WARNING", "MEDIUM", "HIGH", "CRITICAL"]
Side = Literal["call", "result"]

T = TypeVar("T")


class Finding(NamedTuple):
    """One rule's match. `start` and `end` count bytes of the field's UTF-8, not characters."""

    rule: str
    category: str
    severity: Severity
    field: str
    start: int
    end: int
    excerpt: str
    via: list[str]
    source: str | None = None


class _Member(Generic[T]):
    """The verdict's JSON member of the same name."""

    def __init__(self, default: T | None = None) -> None:
        self._default = default

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, verdict: Verdict | None, owner: type) -> T:
        if verdict is None:
            return cast(T, self)
        return cast(T, verdict.to_dict().get(self._name, self._default))


class Verdict:
    """The outcome of one check. Let the call run, or pass the result on, only if `allowed`."""

    __slots__ = ("_members", "action", "allowed", "json")

    def __init__(self, line: str, action: Action, allowed: bool) -> None:
        self.json = line
        self.action = action
        self.allowed = allowed
        self._members: dict[str, Any] | None = None

    id = _Member[Any]()
    scanned = _Member[bool]()
    severity = _Member["Severity | None"]()
    score = _Member[float]()
    message = _Member["str | None"]()
    error = _Member["str | None"]()
    findings_omitted = _Member[int](0)

    @property
    def findings(self) -> list[Finding]:
        """Most severe first."""
        return [Finding(**finding) for finding in self.to_dict()["findings"]]

    def to_dict(self) -> dict[str, Any]:
        """The verdict as `injguard check` prints it."""
        if self._members is None:
            self._members = json.loads(self.json)
        return self._members

    def __bool__(self) -> NoReturn:
        raise TypeError("a verdict is neither true nor false; test verdict.allowed")

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.json})"


class LogEvent(Verdict):
    """The verdict on a call or result in a log record, and what the log says about it."""

    __slots__ = ()

    format = _Member[str]()
    side = _Member[Side]()
    tool = _Member["str | None"]()
    agent = _Member["str | None"]()
    time = _Member["str | None"]()
    identity = _Member[str]()
