"""How `injguard mcp` starts and ends: exit status, signals, and peers that go away."""

import contextlib
import json
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from cli_support import CLEAN, rows
from mcp_support import PATIENCE, PING, call, line, text_reply

READY = f"echo '{json.dumps(PING)}'"
IDLE = "exec sleep 600"


@pytest.fixture
def proxy(program):
    """Starts the proxy on a shell script, and waits for that to print READY."""
    with contextlib.ExitStack() as running:

        def start(script):
            pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
            process = subprocess.Popen([program, "mcp", "sh", "-c", script], bufsize=0, **pipes)
            running.enter_context(process)
            running.callback(process.kill)
            assert process.stdout.readline() == line(PING)
            return process

        yield start


def ending(process):
    return process.wait(PATIENCE), process.stderr.read().decode()


@pytest.mark.parametrize("code", [0, 1, 7])
def test_the_exit_status_and_stderr_are_the_servers(injguard, code):
    done = injguard("mcp", "--", "sh", "-c", f"cat; echo note >&2; exit {code}", stdin=line(PING))
    assert (done.returncode, done.stdout) == (code, line(PING).decode())
    assert done.stderr.startswith("note\n")


def test_the_proxy_sleeps_while_a_slow_server_works(proxy):
    process = proxy(f"{READY}; read -r request; {READY}; {IDLE}")
    process.stdin.write(line(call(1)))
    assert process.stdout.readline() == line(PING)
    deadline = time.monotonic() + PATIENCE
    while "State:\tS" not in Path(f"/proc/{process.pid}/status").read_text():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def test_answers_still_arrive_after_the_client_has_finished_writing(injguard):
    answer = text_reply(1, CLEAN)
    script = f"cat >/dev/null; printf %s '{json.dumps(answer)}'"
    done = injguard("mcp", "sh", "-c", script, stdin=line(call(1)))
    assert (done.returncode, rows(done.stdout), done.stderr) == (0, [answer], "")


def test_large_messages_flow_both_ways_at_once(injguard):
    stream = line({**PING, "params": {"text": (CLEAN + " ") * 100_000}}) * 8
    assert injguard("mcp", "cat", stdin=stream).stdout.encode() == stream


def test_a_client_that_reads_only_after_writing_does_not_deadlock(proxy):
    message = line({**PING, "params": {"text": CLEAN * 5000}})
    process = proxy(f"{READY}; exec cat")
    for _ in range(8):
        assert process.stdin.write(message) == len(message)
    assert process.communicate(timeout=PATIENCE)[0] == message * 8


@pytest.mark.parametrize(
    ("arguments", "code", "message"),
    [
        ([], 2, "name the server"),
        (["--", "./absent"], 127, "cannot run ./absent: No such file"),
        (["--", "/"], 126, "cannot run /"),
        (["--config", "absent.json", "--", "touch", "ran"], 2, "absent.json"),
        (["--prompt", "", "--", "touch", "ran"], 2, "--prompt is empty"),
    ],
)
def test_a_bad_start_names_its_cause(injguard, tmp_path, arguments, code, message):
    done = injguard("mcp", *arguments)
    assert (done.returncode, done.stdout) == (code, "")
    assert message in done.stderr
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize("name", ["TERM", "INT", "HUP", "USR1"])
def test_signals_reach_the_server(program, name):
    server = (
        f"import signal, sys; signal.signal(signal.SIG{name}, lambda *_: sys.exit(9));"
        "print('{}', flush=True); sys.stdin.read()"
    )
    command = [program, "mcp", sys.executable, "-c", server]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        process.send_signal(signal.Signals[f"SIG{name}"])
        assert process.wait(PATIENCE) == 9


def test_the_server_does_not_inherit_an_ignored_sigpipe(injguard):
    assert injguard("mcp", "sh", "-c", "kill -PIPE $$").returncode == 128 + signal.SIGPIPE


def test_the_server_dies_with_a_killed_proxy(proxy):
    process = proxy(f"{READY}; {IDLE}")
    process.kill()
    # The server shares this stderr, which therefore ends only once the server has.
    assert process.communicate(timeout=PATIENCE) == (b"", b"")


def test_a_killed_server_leaves_no_request_unanswered(proxy):
    process = proxy(f"{READY}; read a; read b; read c; kill -KILL $$")
    cancel = {"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"requestId": 1}}
    process.stdin.write(line(call(1)) + line(call("two")) + line(cancel))
    code, complaint = ending(process)
    (answer,) = rows(process.stdout.read().decode())
    assert (code, answer["id"]) == (128 + signal.SIGKILL, "two")
    assert "killed by signal 9" in answer["error"]["message"]
    assert "killed by signal 9" in complaint


def test_half_a_reply_is_not_passed_on(injguard):
    script = """read a; printf '{"id":1,"result":{"content":"par'; exit 3"""
    done = injguard("mcp", "sh", "-c", script, stdin=line(call(1)))
    (answer,) = rows(done.stdout)
    assert (done.returncode, answer["id"], answer["result"]["isError"]) == (3, 1, True)


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        (f"exec <&-; {READY}; {IDLE}", "takes no more input"),
        (f"{READY}; read a; exec >&-; {IDLE}", "closed its output"),
        (f"trap '' TERM; {READY}; read a; exec >&-; {IDLE}", "closed its output"),
    ],
)
def test_a_server_that_closes_a_pipe_is_stopped(proxy, script, cause):
    process = proxy(script)
    process.stdin.write(line(call(1)))
    assert cause in json.loads(process.stdout.readline())["error"]["message"]
    code, complaint = ending(process)
    assert code > 128
    assert cause in complaint


def test_the_proxy_ends_although_the_servers_child_keeps_the_pipe(proxy):
    process = proxy(f"exec 3<&0; (exec 2>&-; read a <&3) & {READY}; exit 4")
    assert ending(process) == (4, "injguard: the server exited with status 4\n")


def test_a_client_that_hangs_up_ends_the_server(proxy):
    process = proxy(f"{READY}; exec cat")
    process.stdout.close()
    code, complaint = ending(process)
    assert code == 2
    assert "the client hung up" in complaint


def test_a_failed_write_is_an_error(program):
    with open("/dev/full", "wb") as full:
        command = [program, "mcp", "sh", "-c", READY]
        done = subprocess.run(command, input=b"", stdout=full, stderr=subprocess.PIPE, check=False)
    assert done.returncode == 2
    assert b"No space left" in done.stderr
