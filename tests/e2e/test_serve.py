"""`injguard serve`: /v1/check, the routes for operators, and limits."""

import contextlib
import json
import re
import resource
import select
import socket
from pathlib import Path

import jsonschema
import pytest
from scan_support import PHRASE, RULE
from serve_support import ADMIN, ATTACK, HARMLESS, bearer, exchange, wait_for

POST = b"POST /v1/check HTTP/1.1\r\nHost: test\r\n"


def test_verdicts_are_those_of_the_check_command(serve, injguard):
    server = serve()
    for event in (ATTACK, HARMLESS, {"id": 2**70, "tool": "bash", "arguments": {"a": [PHRASE]}}):
        reply = server("/v1/check", event)
        assert (reply.status, reply.headers["Content-Type"]) == (200, "application/json")
        assert reply.body.decode() == injguard("check", stdin=json.dumps(event)).stdout


def test_a_batch_gets_a_verdict_for_each_event_in_order(serve):
    server = serve(config={"agents": {"writer": {"injection_guard_mode": "log"}}})
    batch = [{**ATTACK, "agent": "writer"}, ATTACK, 7, HARMLESS]
    assert [v["action"] for v in server.check(batch)] == ["log", "block", "error", "allow"]
    assert server.check([]) == []
    assert len(server.check([HARMLESS] * 10_000)) == 10_000
    assert server("/v1/check", [HARMLESS] * 10_001).status == 413


@pytest.mark.parametrize("body", [b"", b"{", b"7", b'{"tool":"a","result":"b"} {}', b"\xff\x00"])
def test_what_is_no_event_is_an_error(serve, body):
    reply = serve()("/v1/check", body)
    assert (reply.status, reply.json["action"], reply.json["allowed"]) == (400, "error", False)


def test_a_file_saved_with_a_bom_and_crlf_can_be_posted(serve):
    body = json.dumps(ATTACK, indent=2).replace("\n", "\r\n").encode("utf-8-sig")
    assert serve().check(body)["action"] == "block"


def test_one_connection_serves_many_requests_of_any_size(serve):
    with contextlib.closing(serve().connect()) as connection:
        exchange(connection, "/healthz")
        first = connection.sock
        for size in (0, 3_000_000, 10, 70_000):
            text = "word " * (size // 5)
            for tail, allowed in ((PHRASE, False), ("", True)):
                event = {"tool": "fetch", "result": text + tail}
                assert exchange(connection, "/v1/check", event).json["allowed"] is allowed
        assert connection.sock is first


def test_pipelined_requests_are_answered_in_order(serve):
    bodies = [json.dumps({**HARMLESS, "id": n}).encode() for n in range(50)]
    requests = [POST + b"Content-Length: %d\r\n\r\n%s" % (len(body), body) for body in bodies]
    with serve().socket() as client:
        client.sendall(b"".join(requests) + b"GET /healthz HTTP/1.0\r\n\r\n")
        replies = client.makefile("rb").read()
    assert [int(n) for n in re.findall(rb'"id":(\d+)', replies)] == list(range(50))


def test_unknown_paths_and_methods(serve):
    server = serve()
    assert server("/v1/check/more", ATTACK).status == 404
    assert server("/envoyage", b" " * 500_000).status == 404
    wrong = server("/v1/check")
    assert (wrong.status, wrong.headers["Allow"], wrong.json["allowed"]) == (405, "POST", False)
    assert server("/healthz").json == {"status": "ok"}
    assert server("/healthz", method="HEAD").status == 200


def test_the_audit_log_has_detections_and_errors(serve):
    server = serve()
    for body in (HARMLESS, {**ATTACK, "agent": "web"}, b"{"):
        server.check(body)
    detection, error = server.audited()
    assert detection["agent"] == "web"
    assert RULE in [finding["rule"] for finding in detection["findings"]]
    assert error["action"] == "error"


def test_metrics_add_up_over_threads(serve):
    server = serve(config={"agents": {"off": {"injection_guard_enabled": 0}}})
    for body in (HARMLESS, HARMLESS, ATTACK, {**ATTACK, "agent": "off"}, b"{"):
        server.check(body)
    metrics = server.metrics()
    assert metrics['injguard_requests_total{route="check",code="2xx"}'] == 4
    assert metrics['injguard_requests_total{route="check",code="4xx"}'] == 1
    assert metrics['injguard_verdicts_total{action="allow"}'] == 3
    assert metrics['injguard_verdicts_total{action="block"}'] == 1
    assert metrics['injguard_verdicts_total{action="error"}'] == 1
    assert metrics['injguard_findings_total{severity="CRITICAL"}'] >= 1
    assert metrics["injguard_bypasses_total"] == 1
    buckets = [value for name, value in metrics.items() if "_bucket" in name]
    assert buckets == sorted(buckets)
    assert buckets[-1] == metrics["injguard_check_seconds_count"] == 5


def test_every_operation_in_the_openapi_file_answers_as_it_says(serve):
    server = serve(config={}, env={"INJGUARD_ADMIN_TOKEN": ADMIN})
    document = server("/openapi.json").json
    change = {"agent": "a", "setting": "injection_guard_mode", "value": "log"}
    samples = [None, ATTACK, [HARMLESS], {"text": PHRASE}, change]
    for path, operations in document["paths"].items():
        for method, operation in operations.items():
            for body in samples[1:] if method == "post" else samples[:1]:
                reply = server(path.replace("{path}", "mcp"), body, bearer(ADMIN))
                assert reply.status not in (404, 405), path
                responses = operation["responses"]
                described = responses.get(str(reply.status)) or responses["default"]
                if reply.body and path != "/metrics":
                    schema = described["content"]["application/json"]["schema"]
                    jsonschema.validate(
                        reply.json, {**schema, "components": document["components"]}
                    )


# ---- Limits ----


def test_a_body_may_reach_the_limit_but_not_pass_it(serve):
    server = serve("--max-body", 1000)
    body = json.dumps(HARMLESS).encode()
    assert server("/v1/check", body.ljust(1000)).status == 200
    for size in (1001, 8_000_000):
        reply = server("/v1/check", body.ljust(size))
        assert (reply.status, reply.json["allowed"]) == (413, False)
        assert "--max-body" in reply.json["error"]


def test_a_body_past_the_limit_may_hide_a_task_so_log_mode_refuses_it(serve):
    server = serve("--max-body", 1000, config={"defaults": {"injection_guard_mode": "log"}})
    event = {"tool": "pay", "arguments": "a" * 1000, "task": {"allowed_tools": ["read"]}}
    assert server("/v1/check", event).json["allowed"] is False


@pytest.mark.parametrize(("pieces", "status"), [(5, 200), (50, 413)])
def test_a_chunked_body_has_the_same_limit(serve, pieces, status):
    with contextlib.closing(serve("--max-body", 1000).connect()) as connection:
        chunks = [json.dumps(HARMLESS).encode()] + [b" " * 100] * pieces
        connection.request("POST", "/v1/check", iter(chunks))
        assert connection.getresponse().status == status


@pytest.mark.parametrize(
    "headers", [b"Content-Length: 99999999999", b"Content-Length: 2000\r\nExpect: 100-continue"]
)
def test_some_bodies_are_refused_before_they_are_sent(serve, headers):
    with serve("--max-body", 1000).socket() as client:
        client.sendall(POST + headers + b"\r\n\r\n")
        assert client.recv(12) == b"HTTP/1.1 413"


def test_headers_are_bounded(serve):
    server = serve("--timeout", 600)
    assert server("/v1/check", HARMLESS, {"X-A": "c" * 15_000}).json["allowed"]
    with server.socket() as client:
        client.sendall((POST + b"X-A: ").ljust(16_384, b"c"))
        assert client.recv(12) in (b"", b"HTTP/1.1 431")


@pytest.mark.unsanitized
@pytest.mark.parametrize("spare_megabytes", [1, 30, 90])
def test_running_out_of_memory_is_an_error_that_passes(serve, spare_megabytes):
    server = serve(env={"MALLOC_ARENA_MAX": "1"})
    assert server.check(HARMLESS)["allowed"]
    pages = int(Path(f"/proc/{server.process.pid}/statm").read_text().split()[0])
    cap = pages * resource.getpagesize() + (spare_megabytes << 20)
    resource.prlimit(server.process.pid, resource.RLIMIT_AS, (cap, cap))
    reply = server("/v1/check", {"tool": "fetch", "result": [0] * 3_900_000})
    assert reply.status in (500, 503)
    assert (reply.json["action"], reply.json["allowed"]) == ("error", False)
    assert server.check(ATTACK)["action"] == "block"


def test_large_bodies_share_a_budget_that_comes_back(serve):
    server = serve("--max-body", 100_000, "--timeout", 120)
    large = json.dumps(HARMLESS).encode().ljust(100_000)
    with contextlib.ExitStack() as uploads:
        for _ in range(16):
            client = uploads.enter_context(server.socket())
            client.sendall(POST + b"Content-Length: 100000\r\n\r\n" + large[:-1])
        # A probe that overlaps an upload can take that one's place, so keep adding uploads.
        while server("/v1/check", large).status != 503:
            client = uploads.enter_context(server.socket())
            client.sendall(POST + b"Content-Length: 100000\r\n\r\n" + large[:-1])
        assert server.check(HARMLESS)["allowed"]
    wait_for(lambda: server("/v1/check", large).status == 200)


@pytest.mark.parametrize(
    "opening", [b"POST /", POST + b"X-Slow: ", POST + b"Content-Length: 9999\r\n\r\n"]
)
def test_a_client_that_drips_is_cut_off(serve, opening):
    server = serve("--timeout", 1)
    with server.socket() as client, contextlib.suppress(ConnectionError):
        client.sendall(opening)
        for _ in range(600):
            if select.select([client], [], [], 0.1)[0]:
                assert client.recv(1) == b""
                return
            client.sendall(b"a")
        pytest.fail("the connection is still open")


def test_connections_are_bounded_and_silent_ones_make_way(serve):
    server = serve("--max-connections", 3, "--timeout", 120)
    with contextlib.ExitStack() as held:
        silent = [held.enter_context(server.socket()) for _ in range(5)]
        assert server.metrics()["injguard_connections"] <= 3
        assert silent[0].recv(1) == b""


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--listen", "8788"], "HOST:PORT"),
        (["--listen", "127.0.0.1:65537"], "HOST:PORT"),
        (["--threads", "0"], "--threads"),
        (["--max-body", "1MB"], "--max-body"),
        (["--tokens", "absent.json"], "absent.json"),
        (["extra"], "extra"),
    ],
)
def test_bad_options_are_named(injguard, arguments, message):
    done = injguard("serve", *arguments)
    assert done.returncode == 2
    assert message in done.stderr


def test_a_port_in_use_is_reported(injguard):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = injguard("serve", "--listen", f"127.0.0.1:{taken.getsockname()[1]}")
    assert done.returncode == 2
    assert "in use" in done.stderr


def test_an_unreadable_event_keeps_its_id_and_its_agents_mode(serve):
    logs = {"injection_guard_mode": "log"}
    server = serve(config={"agents": {"writer": logs, "ops": {"super": True, **logs}}})
    verdict = server.check(b'{"id":7,"agent":"writer","result":')
    assert (verdict["id"], verdict["action"], verdict["allowed"]) == (7, "error", True)
    assert server("/v1/check", b'{"id":7,"agent":"ops","result":').status == 403
