from collections.abc import Callable, Iterable
from typing import Protocol, TypeVar

from ._verdict import Action

_Text = str | bytes | bytearray | memoryview
_Input = TypeVar("_Input", contravariant=True)

VERSION: str

class Error(Exception): ...

class _Check(Protocol[_Input]):
    def __call__(
        self,
        __input: _Input,
        __agent: str | None,
        __tool: str | None,
        __is_call: bool,
        __task: object,
        __log: object,
        __audit: Callable[[str], object] | None,
    ) -> list[tuple[str, Action, bool]]: ...

class Engine:
    def __init__(
        self, __rules_db: bytes | None, __config_path: bytes | None, __config_json: bytes | None
    ) -> None: ...
    texts: _Check[tuple[_Text, ...]]
    events: _Check[tuple[_Text, ...]]
    chunks: _Check[Iterable[_Text]]
    record: _Check[_Text]

def encode_plain(__value: object) -> bytes | None: ...
def task_new() -> object: ...
def task_add_prompt(__task: object, __prompt: _Text) -> None: ...
def task_add_result(__task: object, __tool: str, __result: _Text) -> None: ...
def task_allow_tools(__task: object, __tools: tuple[str, ...]) -> None: ...
def log_new() -> object: ...
