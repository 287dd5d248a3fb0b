"""What `cmake --install` and the Debian package deliver, used outside the checkout."""

import os
import subprocess
from pathlib import Path

import pytest
from cli_support import PHRASE, ROOT, RULE

pytestmark = pytest.mark.unsanitized


def output(*command, **options):
    return subprocess.check_output(list(map(str, command)), text=True, **options)


def find(prefix, name):
    (path,) = prefix.rglob(name)
    return path


@pytest.fixture(scope="module")
def build(program):
    return Path(program).resolve().parents[1]


@pytest.fixture(scope="module")
def prefix(build, tmp_path_factory):
    """An installation that was moved afterwards."""
    folder = tmp_path_factory.mktemp("install")
    output("cmake", "--install", build, "--prefix", folder / "first")
    return (folder / "first").rename(folder / "moved")


def assert_blocks(*command, env=None):
    done = subprocess.run(command, capture_output=True, text=True, env=env, cwd="/")
    assert done.returncode == 1, done.stderr
    assert RULE in done.stdout


def test_the_installed_program_finds_its_helpers_through_a_link(prefix, tmp_path):
    (tmp_path / "guard").symlink_to(prefix / "bin/injguard")
    assert_blocks(tmp_path / "guard", "scan", find(prefix, "agent.jsonl"))


def test_the_example_builds_through_pkg_config(prefix, tmp_path):
    folder = find(prefix, "injguard.pc").parent
    env = {**os.environ, "PKG_CONFIG_PATH": str(folder), "LD_LIBRARY_PATH": str(folder.parent)}
    flags = output("pkg-config", "--cflags", "--libs", "injguard", env=env).split()
    output("cc", ROOT / "examples/check_text.c", *flags, "-o", tmp_path / "example")
    assert_blocks(tmp_path / "example", PHRASE, env=env)


def test_the_example_builds_through_find_package(prefix, tmp_path):
    output("cmake", "-GNinja", ROOT / "examples", f"-DCMAKE_PREFIX_PATH={prefix}", cwd=tmp_path)
    output("cmake", "--build", tmp_path)
    assert_blocks(tmp_path / "check_text", PHRASE)
    assert_blocks(tmp_path / "check_text_static", PHRASE)


@pytest.mark.parametrize(("library", "table"), [("libinjguard.so", "-D"), ("libinjguard.a", "-g")])
def test_a_library_exports_the_functions_of_its_header_and_no_others(prefix, library, table):
    lines = find(prefix, "injguard.h").read_text().splitlines()
    declared = {x.split("(")[0].split()[-1].lstrip("*") for x in lines if x.startswith("IG_API")}
    symbols = output("nm", table, "--defined-only", find(prefix, library)).splitlines()
    assert {line.split()[2] for line in symbols if len(line.split()) == 3} == declared


@pytest.mark.parametrize(
    ("words", "expected"),
    [("c", "check config"), ("eval --mi", "--misses"), ("config un", "unset")],
)
def test_completion(prefix, words, expected):
    script = 'source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _injguard "$1"; '
    completion = prefix / "share/bash-completion/completions/injguard"
    command = ["bash", "-c", script + 'echo "${COMPREPLY[@]}"', completion, prefix / "bin/injguard"]
    assert output(*command, *words.split()).strip() == expected


def test_the_debian_package_is_complete(build, tmp_path):
    output("cpack", "-B", tmp_path, cwd=build)
    (package,) = tmp_path.glob("*.deb")
    output("dpkg-deb", "--extract", package, tmp_path / "root")
    usr = tmp_path / "root/usr"
    assert_blocks(usr / "bin/injguard", "scan", find(usr, "agent.jsonl"))
    assert "libarchive" in output("dpkg-deb", "--field", package, "Depends")
    assert ".SH NAME\ninjguard-check " in find(usr, "injguard-check.1").read_text()
    names = {path.name for path in (tmp_path / "root").rglob("*")}
    assert names >= {"injguard.h", "libinjguard.a", "libinjguard.so.0", "third-party.md"}
    assert names >= {"injguard-rulegen", "injguard-rulegen.1", "injguard.1", "injguard.service"}
