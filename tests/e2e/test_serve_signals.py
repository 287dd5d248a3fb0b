"""`injguard serve`: reloading on SIGHUP, and draining on SIGTERM."""

import contextlib
import json
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from serve_support import ATTACK, HARMLESS, PATIENCE, TOKEN, bearer, exchange, wait_for


def mode(name):
    return {"defaults": {"injection_guard_mode": name}}


def test_a_reload_applies_good_settings_and_survives_bad_ones(serve):
    server = serve(config={})
    server.config.write_text(json.dumps(mode("warn")))
    server.reload()
    assert server.check(ATTACK)["action"] == "warn"

    server.config.write_text(json.dumps(mode("loud")))
    server.reload()
    assert server.check(ATTACK)["action"] == "warn"
    assert "loud" in server.log.read_text()
    assert server.metrics()["injguard_config_stale"] == 1


def test_a_reload_applies_good_rules_and_survives_bad_ones(serve, program, tmp_path):
    def compile_rule(words):
        rule = f"rule own.phrase\n  severity: HIGH\n  description: Ours.\n  match: {words}\n"
        examples = f"  hit: {words}\n  miss: something else\n"
        (tmp_path / "own.rules").write_text(f"category: Direct Override\n{rule}{examples}")
        rulegen = Path(program).with_name("injguard-rulegen")
        subprocess.run([rulegen, "-o", database, tmp_path / "own.rules"], check=True)

    def flagged():
        texts = ["purple walrus", "orange narwhal"]
        return [t for t in texts if not server.check({"tool": "a", "result": t})["allowed"]]

    database = tmp_path / "own.db"
    compile_rule("purple walrus")
    server = serve("--rules-db", database)
    assert flagged() == ["purple walrus"]
    compile_rule("orange narwhal")
    server.reload()
    assert flagged() == ["orange narwhal"]
    database.write_bytes(database.read_bytes()[:-9])
    server.reload()
    assert flagged() == ["orange narwhal"]


def test_a_reload_changes_tokens(serve):
    server = serve(tokens=[{"token": TOKEN}])
    server.tokens.write_text(json.dumps([{"token": TOKEN + "-2"}]))
    server.reload()
    assert server("/v1/check", HARMLESS, bearer(TOKEN)).status == 401
    assert server("/v1/check", HARMLESS, bearer(TOKEN + "-2")).status == 200


def test_revoking_the_last_token_lets_nobody_in(serve):
    server = serve(tokens=[{"token": TOKEN}])
    server.tokens.write_text("[]")
    server.reload()
    assert server("/v1/check", HARMLESS, bearer(TOKEN)).status == 401
    assert server("/v1/check", HARMLESS).status == 401


def test_a_reload_reopens_the_audit_log(serve):
    server = serve()
    server.check({**ATTACK, "tool": "before"})
    server.audit.rename(server.audit.with_suffix(".1"))
    server.reload()
    server.check({**ATTACK, "tool": "after"})
    assert [line["tool"] for line in server.audited()] == ["after"]


def test_no_request_is_lost_across_100_reloads(serve):
    server = serve(config={})
    done = threading.Event()

    def keep_asking():
        actions = []
        with contextlib.closing(server.connect()) as connection:
            while not done.is_set():
                actions.append(exchange(connection, "/v1/check", ATTACK).json["action"])
        return actions

    with ThreadPoolExecutor(3) as pool:
        clients = [pool.submit(keep_asking) for _ in range(3)]
        try:
            for number in range(100):
                server.config.write_text(json.dumps(mode("warn" if number % 2 else "block")))
                server.reload()
        finally:
            done.set()
    actions = [action for client in clients for action in client.result()]
    assert set(actions) == {"block", "warn"}
    assert len(server.audited()) == len(actions)
    assert server.metrics()['injguard_reloads_total{result="ok"}'] == 100


def test_sigterm_answers_the_request_under_way_and_takes_no_more(serve):
    server = serve("--timeout", 600)
    body = json.dumps(ATTACK).encode()
    with server.socket() as client, contextlib.closing(server.connect()) as idle:
        exchange(idle, "/healthz")
        client.sendall(b"POST /v1/check HTTP/1.1\r\nHost: test\r\nExpect: 100-continue\r\n")
        client.sendall(b"Content-Length: %d\r\n\r\n" % len(body))
        replies = client.makefile("rb")
        assert b"100" in replies.readline()
        server.process.terminate()
        wait_for(lambda: "stopping" in server.log.read_text())
        with pytest.raises(ConnectionRefusedError):
            server.socket()
        assert idle.sock.recv(1) == b""
        client.sendall(body)
        reply = replies.read()
        assert b"Connection: close" in reply
        assert b'"action":"block"' in reply
        assert server.process.wait(PATIENCE) == 0
