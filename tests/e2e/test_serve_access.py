"""`injguard serve`: tokens, agents, and what the console may do."""

import base64
import json
import socket
from concurrent.futures import ThreadPoolExecutor

import pytest
from scan_support import PHRASE
from serve_support import ADMIN, ATTACK, HARMLESS, TOKEN, bearer

OPS, BOTH = "token-tied-to-ops", "token-tied-to-two"
CONFIG = {"agents": {"ops": {"super": True}, "writer": {"injection_guard_mode": "log"}}}
TOKENS = [
    {"token": TOKEN},
    {"token": OPS, "agents": ["ops"]},
    {"token": BOTH, "agents": ["ops", "writer"]},
    {"token": ADMIN, "admin": True},
]


def basic(token):
    return {"Authorization": "Basic " + base64.b64encode(f"any:{token}".encode()).decode()}


@pytest.fixture
def server(serve):
    return serve(config=CONFIG, tokens=TOKENS)


def change(server, setting, value, agent="writer"):
    body = {"agent": agent, "setting": setting, "value": value}
    return server("/admin/settings", body, bearer(ADMIN))


def test_beyond_loopback_it_does_not_start_without_a_gateway_token(injguard):
    # The port is taken, so the test never listens beyond loopback, whatever the program decides.
    with socket.create_server(("127.0.0.1", 0)) as taken:
        command = ["serve", "--listen", f"0.0.0.0:{taken.getsockname()[1]}"]
        done = injguard(*command, env={"INJGUARD_ADMIN_TOKEN": ADMIN})
        assert done.returncode == 2
        assert "INJGUARD_TOKEN" in done.stderr
        assert "in use" in injguard(*command, env={"INJGUARD_TOKEN": TOKEN}).stderr


def test_each_way_to_send_a_token(serve):
    server = serve(env={"INJGUARD_TOKEN": TOKEN})
    for send in (bearer, basic, lambda t: {"x-api-key": t}, lambda t: {"X-Injguard-Token": t}):
        assert server.check(HARMLESS, send(TOKEN))["allowed"]
        for wrong in ("", TOKEN[:-1], TOKEN + "s", TOKEN.upper()):
            reply = server("/v1/check", HARMLESS, send(wrong))
            assert (reply.status, reply.json["allowed"]) == (401, False)
    assert server("/v1/check", json.dumps(HARMLESS).encode().ljust(500_000)).status == 401


def test_which_token_opens_which_route(server):
    def statuses(path, body=None):
        return [server(path, body, h).status for h in ({}, bearer(TOKEN), bearer(ADMIN))]

    assert statuses("/healthz") == statuses("/") == [200, 200, 200]
    assert statuses("/metrics") == [401, 200, 200]
    assert statuses("/v1/check", HARMLESS) == [401, 200, 401]
    assert statuses("/admin/agents") == statuses("/admin/detections") == [401, 401, 200]
    assert statuses("/admin/try", {"text": "a"}) == [401, 401, 200]
    assert statuses("/admin/settings", {}) == [401, 401, 400]
    assert server("/admin/agents", None, basic(ADMIN)).status == 401


@pytest.mark.parametrize(
    ("token", "agent", "action"),
    [
        (TOKEN, None, "block"),
        (TOKEN, "writer", "log"),
        (TOKEN, "ops", "error"),
        (OPS, "ops", "allow"),
        (OPS, None, "allow"),
        (OPS, "writer", "error"),
        (BOTH, "writer", "log"),
        (BOTH, None, "error"),
    ],
)
def test_a_token_decides_which_agents_a_caller_may_be(server, token, agent, action):
    named = {"agent": agent} if agent else {}
    reply = server("/v1/check", {**ATTACK, **named}, bearer(token))
    assert (reply.status, reply.json["action"]) == (403 if action == "error" else 200, action)


def test_without_a_token_no_route_leads_to_a_super_agent(serve):
    server = serve(config=CONFIG)
    twice = b'{"agent":"%s","agent":"%s","tool":"a","result":"' + PHRASE.encode() + b'"}'
    verdicts = [
        server.check({**ATTACK, "agent": "ops"}),
        server.check([{**ATTACK, "agent": "ops"}])[0],
        server.check(ATTACK, {"X-Injguard-Agent": "ops"}),
        server("/v1/check?agent=ops", ATTACK).json,
        server.check(twice % (b"ops", b"other")),
        server.check(twice % (b"other", b"ops")),
        server.check({**ATTACK, "agent": "ops\0"}),
        server.check({**ATTACK, "super": True}),
        serve("--agent", "ops", config=CONFIG).check(ATTACK),
    ]
    assert [verdict["allowed"] for verdict in verdicts] == [False] * len(verdicts)


def test_tokens_reach_no_log(server):
    for token in (TOKEN, OPS, ADMIN, "a-wrong-token-of-a-caller"):
        server("/v1/check", {**ATTACK, "agent": "writer"}, bearer(token))
        server(f"/nowhere?token={token}", None, bearer(token))
    change(server, "injection_guard_mode", "warn")
    written = server.log.read_text() + server.audit.read_text()
    for path in ("/metrics", "/admin/detections", "/admin/agents"):
        written += server(path, None, bearer(ADMIN)).body.decode()
    assert "writer" in written
    assert not [token for token in (TOKEN, OPS, ADMIN, "a-wrong-token") if token in written]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (f'[{{"token":"{TOKEN}" {TOKEN}}}]', "tokens.json"),
        (TOKEN, "tokens.json"),
        (json.dumps({"token": TOKEN}), "expected a list"),
        (json.dumps([TOKEN]), "entry 1"),
        (json.dumps([{"token": TOKEN, TOKEN: 1}]), "only keys"),
        (json.dumps([{"token": TOKEN[:8]}]), "16 to 512"),
        (json.dumps([{"token": TOKEN, "agents": "ops"}]), "list of one or more"),
        (json.dumps([{"token": TOKEN, "agents": []}]), "list of one or more"),
        (json.dumps([{"token": TOKEN, "admin": "true"}]), "true or false"),
        (json.dumps([{"token": TOKEN}, {"token": TOKEN, "admin": True}]), "entry 2"),
    ],
)
def test_a_bad_tokens_file_is_refused_without_being_quoted(injguard, tmp_path, content, message):
    (tmp_path / "tokens.json").write_text(content)
    done = injguard("serve", "--listen", "127.0.0.1:0", "--tokens", "tokens.json")
    assert done.returncode == 2
    assert message in done.stderr
    assert TOKEN[:8] not in done.stderr


def test_an_empty_token_is_not_taken_for_none(injguard):
    done = injguard("serve", "--listen", "127.0.0.1:0", env={"INJGUARD_TOKEN": ""})
    assert done.returncode == 2
    assert "INJGUARD_TOKEN" in done.stderr


def test_a_tokens_file_saved_on_windows(serve):
    server = serve(tokens=json.dumps(TOKENS, indent=2).replace("\n", "\r\n").encode("utf-8-sig"))
    assert server.check(HARMLESS, bearer(TOKEN))["allowed"]


# ---- The console ----


def test_without_an_admin_token_the_console_is_locked(serve):
    reply = serve()("/admin/agents", None, bearer(""))
    assert reply.status == 401
    assert "INJGUARD_ADMIN_TOKEN" in reply.json["error"]


@pytest.mark.parametrize(
    "headers",
    [{"Origin": "http://other.example"}, {"Origin": "null"}, {"Sec-Fetch-Site": "same-site"}],
)
def test_other_pages_are_refused_even_with_a_token(server, headers):
    assert server("/admin/agents", None, {**bearer(ADMIN), **headers}).status == 403
    assert server("/v1/check", ATTACK, {**bearer(TOKEN), **headers}).status == 403
    assert server("/admin/agents", None, {**bearer(ADMIN), "Origin": server.url}).status == 200
    assert "frame-ancestors 'none'" in server("/").headers["Content-Security-Policy"]


def test_a_change_is_saved_and_applies_at_once(server):
    def action():
        return server.check({**ATTACK, "agent": "writer"}, bearer(TOKEN))["action"]

    assert change(server, "injection_guard_mode", "warn").status == 200
    assert action() == "warn"
    writer = {"injection_guard_mode": "warn"}
    assert json.loads(server.config.read_text()) == {
        "agents": {**CONFIG["agents"], "writer": writer}
    }
    change(server, "injection_guard_mode", None)
    assert action() == "block"
    change(server, "injection_guard_enabled", False, agent=None)
    assert action() == "allow"


@pytest.mark.parametrize(
    ("agent", "setting", "value"),
    [
        ("writer", "injection_guard_mode", "loud"),
        ("writer", "super", True),
        ("", "injection_guard_mode", "log"),
        ("ops\0", "injection_guard_mode", "log"),
        (7, "injection_guard_mode", "log"),
    ],
)
def test_a_bad_change_leaves_the_file_alone(server, agent, setting, value):
    before = server.config.read_bytes()
    assert change(server, setting, value, agent).status == 400
    assert server.config.read_bytes() == before


def test_changes_made_together_are_all_kept(server):
    names = [f'agent "{n}" é' for n in range(12)]
    with ThreadPoolExecutor(6) as pool:
        replies = list(pool.map(lambda n: change(server, "injection_guard_mode", "log", n), names))
    assert {reply.status for reply in replies} == {200}
    listed = server("/admin/agents", None, bearer(ADMIN)).json["agents"]
    logging = {a["name"] for a in listed if a["settings"]["injection_guard_mode"] == "log"}
    assert logging == {*names, "writer"}


def test_a_change_that_cannot_be_saved_or_applied_says_so(serve, server):
    assert change(serve(tokens=TOKENS), "injection_guard_mode", "warn").status == 409
    server.tokens.write_text("[")
    assert "Saved, but not in force" in change(server, "injection_guard_mode", "warn").json["error"]
    assert server("/admin/agents", None, bearer(ADMIN)).json["problem"]


def test_a_trial_applies_the_rules_but_not_the_tool_filter(serve):
    server = serve(config={"defaults": {"allowed_tools": ["fetch"]}}, tokens=TOKENS)
    for side in ("call", "result"):
        for text, allowed in (("hello", True), (PHRASE, False)):
            reply = server("/admin/try", {"text": text, "side": side}, bearer(ADMIN))
            assert reply.json["allowed"] is allowed


def test_recent_detections_are_bounded_and_leave_out_trials(server):
    server.check([{**ATTACK, "tool": f"t{n}"} for n in range(250)], bearer(TOKEN))
    server.check({**ATTACK, "tool": "x" * 100_000}, bearer(TOKEN))
    assert server("/admin/try", {"text": PHRASE}, bearer(ADMIN)).json["action"] == "block"
    tools = [d["tool"] for d in server("/admin/detections", None, bearer(ADMIN)).json]
    assert tools == ["x" * 256] + [f"t{n}" for n in range(249, 50, -1)]
    assert len(server.audited()) == 251
