"""Ordinary text for the benchmarks: Python's own source files."""

import os
from pathlib import Path


def source_text() -> str:
    files = sorted(Path(os.__file__).parent.glob("*.py"))
    return "".join(path.read_text(errors="replace") for path in files)
