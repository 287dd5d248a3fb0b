"""Fixtures for tests of the real program, whose path is in $INJGUARD."""

import contextlib
import json
import os
import subprocess
from pathlib import Path

import pytest
from cli_support import rows
from serve_support import Server

ROOT = Path(__file__).resolve().parents[1]

os.environ.setdefault("INJGUARD", str(ROOT / "build/bin/injguard"))
# The settings of whoever runs the tests must not reach the program.
os.environ.pop("INJGUARD_CONFIG", None)
os.environ.pop("NO_COLOR", None)
os.environ.pop("INJGUARD_TOKEN", None)
os.environ.pop("INJGUARD_ADMIN_TOKEN", None)


@pytest.fixture(scope="session")
def program():
    return os.environ["INJGUARD"]


@pytest.fixture
def injguard(program, tmp_path):
    """Runs the program in the test's own folder. Output is text; input is text or bytes."""

    def run(*arguments, stdin=b"", env=None):
        done = subprocess.run(
            [program, *map(str, arguments)],
            input=stdin.encode() if isinstance(stdin, str) else stdin,
            capture_output=True,
            cwd=tmp_path,
            env={**os.environ, **(env or {})},
            timeout=300,
            check=False,
        )
        done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
        return done

    return run


def pytest_runtest_setup(item):
    if item.get_closest_marker("unsanitized") and os.environ.get("INJGUARD_SANITIZE"):
        pytest.skip("cannot run on a sanitizer build")


@pytest.fixture
def serve(tmp_path_factory):
    """Starts `injguard serve`, which must exit with 0 when the test ends."""
    with contextlib.ExitStack() as servers:
        yield lambda *arguments, **options: servers.enter_context(
            Server(tmp_path_factory.mktemp("serve"), *arguments, **options)
        )


@pytest.fixture
def tool(program, tmp_path):
    """Runs one of the programs beside it, such as `rulegen`."""

    def run(name, *arguments):
        command = [Path(program).with_name(f"injguard-{name}"), *arguments]
        return subprocess.run(command, capture_output=True, text=True, cwd=tmp_path, check=False)

    return run


@pytest.fixture
def excerpts(injguard):
    """What the rules in my.db find in a text."""

    def run(text, side="result"):
        done = injguard("check", "--rules-db", "my.db", stdin=json.dumps({side: text}))
        (verdict,) = rows(done.stdout)
        return [finding["excerpt"] for finding in verdict["findings"]]

    return run
