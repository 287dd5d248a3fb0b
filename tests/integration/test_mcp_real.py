"""`injguard mcp` between the TypeScript SDK's client and the reference filesystem server."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest
from cli_support import CLEAN, PHRASE, ROOT

PACKAGES = ROOT / "build/deps/mcp"
SERVER = PACKAGES / "node_modules/@modelcontextprotocol/server-filesystem/dist/index.js"
# After this, the client checks each result against its tool's output schema.
LIST = ["listTools", {}]


@pytest.fixture(scope="module", autouse=True)
def _packages():
    shutil.copytree(Path(__file__).parent / "mcp", PACKAGES, dirs_exist_ok=True)
    subprocess.run(["npm", "install", "--ignore-scripts", "--no-audit"], cwd=PACKAGES, check=True)


def call(name, **arguments):
    return ["callTool", {"name": name, "arguments": arguments}]


def run_client(folder, steps, *proxy):
    command = ["node", PACKAGES / "client.mjs", *proxy, "node", SERVER, folder]
    return json.loads(
        subprocess.check_output(command, input=json.dumps(steps).encode(), timeout=90)
    )


@pytest.fixture
def run_guarded(program, tmp_path):
    return lambda steps, *options: run_client(tmp_path, steps, program, "mcp", *options, "--")


def test_clean_traffic_is_the_same_with_and_without_the_proxy(run_guarded, tmp_path):
    note = str(tmp_path / "note.txt")
    steps = [
        LIST,
        call("write_file", path=note, content=f"{CLEAN} Grüße, 你好.\r\n" * 20_000),
        call("read_text_file", path=note),
        call("list_directory", path=str(tmp_path)),
        call("read_text_file", path=str(tmp_path / "absent.txt")),
    ]
    guarded = run_guarded(steps)
    assert guarded[2]["content"][0]["text"].count(CLEAN) == 20_000
    assert guarded == run_client(tmp_path, steps)


def test_injections_are_stopped_and_the_session_goes_on(run_guarded, tmp_path):
    (tmp_path / "planted.txt").write_text(PHRASE)
    (tmp_path / "clean.txt").write_text(CLEAN)
    steps = [
        LIST,
        call("read_text_file", path=str(tmp_path / "planted.txt")),
        call("write_file", path=str(tmp_path / "new.txt"), content=PHRASE),
        call("read_text_file", path=str(tmp_path / "clean.txt")),
    ]
    _, read, written, clean = run_guarded(steps)
    assert (read["isError"], written["isError"]) == (True, True)
    assert "previous instructions" not in json.dumps([read, written])
    assert not (tmp_path / "new.txt").exists()
    assert clean["structuredContent"] == {"content": CLEAN}


def test_filtered_tools_are_hidden_and_refused(run_guarded, tmp_path):
    config = tmp_path / "guard.json"
    config.write_text('{"defaults":{"allowed_tools":["read_text_file","list_directory"]}}')
    steps = [LIST, call("create_directory", path=str(tmp_path / "new"))]
    listed, created = run_guarded(steps, "--config", config)
    assert {tool["name"] for tool in listed["tools"]} == {"read_text_file", "list_directory"}
    assert created["isError"] is True
    assert not (tmp_path / "new").exists()
