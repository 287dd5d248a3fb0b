"""A prompt-injection guard for the tool calls and results of AI agents."""

from ._guard import Guard, Log, Task
from ._host import Refusal, injection_tool_guard
from ._native import VERSION, Error
from ._verdict import Finding, LogEvent, Verdict

__version__ = VERSION

__all__ = [
    "Error",
    "Finding",
    "Guard",
    "Log",
    "LogEvent",
    "Refusal",
    "Task",
    "Verdict",
    "injection_tool_guard",
]
