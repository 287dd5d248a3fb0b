"""pip installs the package from a git URL, and from a wheel made from the source archive."""

import shutil
import subprocess
import sys

import pytest
from cli_support import PHRASE, ROOT

OFFLINE = ["--no-index", "--no-build-isolation", "--no-cache-dir"]
USE = f"""
import pathlib, injguard, injguard._rows as rows
assert injguard.injection_tool_guard("writer", "bash", {{"script": "{PHRASE}"}})["block"]
assert pathlib.Path(injguard.__file__).with_name("py.typed").exists()
event = b'{{"tool": "read", "result": "{PHRASE}"}}'
assert next(rows.scan_content(rows.Settings({{}}, None, None), "log", event))["action"] == "block"
print(injguard.__version__)
"""


def run(*command, cwd):
    return subprocess.run(command, cwd=cwd, check=True, stdout=subprocess.PIPE, text=True).stdout


@pytest.fixture
def source(tmp_path):
    ignored = shutil.ignore_patterns("build*", ".*", "*.egg-info", "__pycache__")

    def ignore(folder, names):
        return ignored(folder, names) if folder == str(ROOT) else []

    return shutil.copytree(ROOT, tmp_path / "source", ignore=ignore)


@pytest.fixture
def python(tmp_path):
    """A fresh environment that borrows pip, setuptools and wheel from the system."""
    run(
        sys.executable, "-m", "venv", "--system-site-packages", "--without-pip", "env", cwd=tmp_path
    )
    return tmp_path / "env/bin/python"


def assert_works(python, program, source):
    shutil.rmtree(source)
    version = run(python, "-I", "-c", USE, cwd=source.parent).strip()
    assert version in run(program, "--version", cwd=source.parent).split()


def test_from_a_git_url(python, source, program):
    run("git", "init", "-q", cwd=source)
    run("git", "add", ".", cwd=source)
    run("git", "-c", "user.name=test", "-c", "user.email=", "commit", "-qm", "All", cwd=source)
    run(python, "-m", "pip", "install", *OFFLINE, f"git+{source.as_uri()}", cwd=source.parent)
    assert_works(python, program, source)


def test_from_a_wheel(python, source, program, tmp_path):
    run(python, "-c", "import setuptools.build_meta as b; b.build_sdist('..')", cwd=source)
    run(python, "-m", "pip", "wheel", *OFFLINE, *tmp_path.glob("*.tar.gz"), cwd=tmp_path)
    run(python, "-m", "pip", "install", "--no-index", *tmp_path.glob("*.whl"), cwd=tmp_path)
    assert_works(python, program, source)
