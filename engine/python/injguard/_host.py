"""The function that Injection Guard hosts register."""

from __future__ import annotations

import functools
import os
from typing import TypedDict

from ._guard import Guard, configured_path
from ._native import Error


class Refusal(TypedDict):
    block: bool
    error: str


@functools.lru_cache(maxsize=1)
def _guard_for(path: str | None, version: object) -> Guard:
    return Guard(path)


def _current_guard() -> Guard:
    """A change to the configuration file applies from the next call."""
    path = configured_path()
    if path is None:
        return _guard_for(None, None)
    file = os.stat(path)
    return _guard_for(path, (file.st_ino, file.st_size, file.st_mtime_ns))


def injection_tool_guard(agent_id: object, tool_name: str, args: object) -> Refusal | None:
    """Returns None if the call may run, else {"block": True, "error": message}.

    The settings are those of $INJGUARD_CONFIG. A call that cannot be checked is refused, since a
    host may take an exception in a guard for consent.
    """
    try:
        agent = None if agent_id is None else str(agent_id)
        verdict = _current_guard().check_call(tool_name, args, agent=agent)
    except (Error, OSError, TypeError, ValueError, RecursionError, MemoryError) as cause:
        return {"block": True, "error": f"The injection guard could not check this call: {cause}"}
    return None if verdict.allowed else {"block": True, "error": verdict.message or verdict.action}
