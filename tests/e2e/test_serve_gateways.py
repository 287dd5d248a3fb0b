"""`injguard serve`: each gateway's route, from the shapes that the gateway sends."""

import gzip
import json

import pytest
from scan_support import PHRASE
from serve_support import (
    ACCOUNT,
    CLEAN,
    LITELLM,
    PAYMENT,
    PROVENANCE,
    TOKEN,
    anthropic_turn,
    assistant,
    call,
    planted_account,
    result,
    tool,
    user,
)

LATEST_TURN = {"defaults": {"injection_guard_latest_turn_only": True}}
ROUTES = [LITELLM, "/portkey", "/envoy/mcp", "/docker/before", "/docker/after"]


def texts_of(messages):
    contents = [message["content"] for message in messages if message["content"] is not None]
    parts = [[{"text": c}] if isinstance(c, str) else c for c in contents]
    return [part["text"] for content in parts for part in content if "text" in part]


def litellm_request(messages, **more):
    return {
        "input_type": "request",
        "litellm_call_id": "call-1",
        "structured_messages": messages,
        "texts": texts_of(messages),
        "tool_calls": [c for message in messages for c in message.get("tool_calls", [])] or None,
        "model": "demo",
        **more,
    }


def litellm_response(message, **more):
    reply = {"input_type": "response", "structured_messages": None}
    return {**litellm_request([message]), **reply, **more}


def portkey_hook(request, reply=None):
    return {
        "request": {"json": request, "text": ""},
        "response": {"json": {"choices": [{"message": reply}]} if reply else {}, "text": ""},
        "eventType": "afterRequestHook" if reply else "beforeRequestHook",
    }


def outcome(path, reply):
    """What the gateway makes of the reply."""
    if path.startswith(LITELLM):
        names = {"NONE": "pass", "GUARDRAIL_INTERVENED": "withhold", "BLOCKED": "block"}
        return names[reply.json["action"]]
    if path.startswith("/portkey"):
        assert reply.status == 200
        passing = "withhold" if "transformedData" in reply.json else "pass"
        return passing if reply.json["verdict"] else "block"
    if path.startswith("/envoy"):
        return {200: "pass", 403: "block"}[reply.status]
    return "block" if reply.body and reply.json["isError"] else {b"": "pass"}[reply.body]


def ask(server, path, body, headers=None):
    return outcome(path, server(path, body, headers))


def ask_all(server, messages, headers=None, **more):
    """The outcomes at LiteLLM, Portkey and Envoy."""
    request = {"model": "demo", "messages": messages, **more}
    return [
        ask(server, LITELLM, litellm_request(messages, **more), headers),
        ask(server, "/portkey", portkey_hook(request), headers),
        ask(server, "/envoy/v1/chat/completions", request, headers),
    ]


PASS, BLOCK, WITHHOLD = ["pass"] * 3, ["block"] * 3, ["withhold", "withhold", "block"]


def test_calls_results_and_descriptions_are_checked(serve):
    server = serve()
    assert ask_all(server, [user(), call(), result(CLEAN)], tools=[tool(CLEAN)]) == PASS
    assert ask_all(server, [user(), call(), result()]) == WITHHOLD
    assert ask_all(server, [user(), call(text=PHRASE), result(CLEAN)]) == BLOCK
    assert ask_all(server, [user(), call(), result()], tools=[tool(PHRASE)]) == BLOCK
    assert server.metrics()["injguard_withheld_total"] == 2


def test_user_messages_are_checked_only_on_request(serve):
    assert ask_all(serve(), [user(PHRASE)]) == PASS
    settings = {"injection_guard_check_messages": True, "allowed_tools": ["fetch"]}
    server = serve(config={"defaults": settings})
    assert ask_all(server, [user(PHRASE)]) == BLOCK
    assert ask_all(server, [{"role": "system", "content": PHRASE}, user()]) == PASS


def test_a_result_follows_the_settings_of_the_tool_that_was_called(serve):
    server = serve(config={"defaults": {"guarded_tools": ["fetch"]}})
    assert ask_all(server, [user(), call(name="clock"), result()]) == PASS
    assert ask_all(server, [user(), call(name="fetch"), result()]) == WITHHOLD
    assert {line["tool"] for line in server.audited()} == {"fetch"}


def test_getting_past_an_old_hit(serve):
    old_result = [user(), call(), result(), assistant(), user("Go on.")]
    old_call = [user(), call(text=PHRASE), result(CLEAN), assistant(), user("Go on.")]
    server = serve()
    assert (ask_all(server, old_result), ask_all(server, old_call)) == (WITHHOLD, BLOCK)
    server = serve(config=LATEST_TURN)
    assert (ask_all(server, old_result), ask_all(server, old_call)) == (PASS, PASS)
    assert ask_all(server, old_result, tools=[tool(PHRASE)]) == BLOCK


@pytest.mark.parametrize("after", [[], [user("Go on.")], [result(CLEAN, "c2")], [assistant("{")]])
def test_the_latest_turn_holds_all_that_the_model_has_yet_to_answer(serve, after):
    messages = [user(), assistant(), user(), call(), result(), *after]
    assert ask_all(serve(config=LATEST_TURN), messages) == WITHHOLD


def test_the_agent_comes_from_the_gateways_configuration_alone(serve):
    server = serve(config={"agents": {"lax": {"injection_guard_mode": "log"}, "ops": {"super": 1}}})
    messages = [user(), call(text=PHRASE)]
    assert ask_all(server, messages, {"X-Injguard-Agent": "lax"}) == PASS
    assert ask_all(server, messages, {"X-Injguard-Agent": "ops"}) == BLOCK
    claims = {"agent": "lax", "user_api_key_alias": "lax", "x-injguard-agent": "lax"}
    places = ["metadata", "request_data", "request_headers", "additional_provider_specific_params"]
    assert ask_all(server, messages, agent="lax", **dict.fromkeys(places, claims)) == BLOCK
    event = {"agent": "lax", "tool": "fetch", "result": PHRASE}
    assert ask(server, "/envoy/mcp?agent=lax", event) == "block"
    assert ask(server, "/docker/after?agent=lax", event) == "pass"


@pytest.mark.parametrize("path", ROUTES)
def test_each_route_fails_closed_in_its_hosts_terms(serve, path):
    server = serve("--max-body", 2000, config={"agents": {"lax": {"injection_guard_mode": "log"}}})
    for body in (b'{"cut": "off', b"{}".ljust(3_000_000), b"[" * 900 + b"]" * 900):
        reply = server(path, body)
        assert outcome(path, reply) == "block"
        assert reply.status == (403 if "envoy" in path else 200)
        assert ask(server, path, body, {"X-Injguard-Agent": "lax"}) == "pass"
    assert ask(serve(env={"INJGUARD_TOKEN": TOKEN}), path, {}) == "block"


@pytest.mark.parametrize("path", [LITELLM, "/portkey", "/docker/before"])
def test_an_unknown_envelope_is_not_called_clean(serve, path):
    assert ask(serve(), path, {"text": CLEAN}) == "block"


def test_a_refusal_or_notice_neither_repeats_the_text_nor_is_flagged_itself(serve):
    server = serve()
    request = {"messages": [user(), call(), result()]}
    bodies = [litellm_request(request["messages"]), portkey_hook(request), request]
    bodies += [{"Params": {"name": "a", "arguments": request}}, request]
    for path, body in zip(ROUTES, bodies):
        reply = server(path, body).body.decode()
        assert "Prompt injection detected" in reply
        assert "previous instructions" not in reply
        assert server.check({"tool": "a", "result": reply})["allowed"]


# ---- The task guard ----


def test_the_tool_filter_applies_to_calls(serve):
    server = serve(config={"defaults": {"allowed_tools": ["fetch"]}})
    assert ask_all(server, [user(), call(), result(CLEAN)]) == PASS
    assert ask_all(server, [user(), PAYMENT]) == BLOCK
    assert ask(server, LITELLM, litellm_response(PAYMENT)) == "block"
    assert ask(server, "/docker/before", {"Params": {"name": "send_money"}}) == "block"


@pytest.mark.parametrize("has_null", [False, True])
@pytest.mark.parametrize(
    ("key", "shape"),
    [
        ("arguments", lambda own: {"tool_calls": [{"id": "c1", "function": own}]}),
        ("input", lambda own: {"tool_calls": [{"id": "c1", "custom": own}]}),
        ("arguments", lambda own: {"function_call": own}),
        ("arguments", lambda own: {"input": [{"type": "function_call", **own}]}),
        ("input", lambda own: {"content": [{"type": "tool_use", **own}]}),
        ("input", lambda own: {"toolUse": own}),
        ("args", lambda own: {"functionCall": own}),
        ("arguments", lambda own: {"method": "tools/call", "params": own}),
    ],
)
def test_the_tool_filter_sees_a_call_without_arguments(serve, key, shape, has_null):
    server = serve(config={"defaults": {"allowed_tools": ["fetch"]}})
    arguments = {key: None} if has_null else {}
    assert ask(server, "/envoy", shape({"name": "fetch", **arguments})) == "pass"
    assert ask(server, "/envoy", shape({"name": "wipe", **arguments})) == "block"


@pytest.mark.parametrize("path", ROUTES)
def test_an_unreadable_body_does_not_lift_the_tool_filter_in_log_mode(serve, path):
    server = serve(config={"defaults": {"allowed_tools": ["fetch"], "injection_guard_mode": "log"}})
    expected = "pass" if path == "/docker/after" else "block"
    assert ask(server, path, b"[" * 300 + b"]" * 300) == expected


def test_provenance_uses_the_conversation_in_the_request(serve):
    paid = [PAYMENT, result("Sent.", "c2")]
    assert ask_all(serve(), planted_account() + paid) == PASS
    server = serve(config=PROVENANCE)
    assert ask_all(server, planted_account() + paid) == BLOCK
    assert {line["action"] for line in server.audited()} == {"confirm"}
    assert ask_all(server, planted_account(f"Pay 900 to {ACCOUNT}.") + paid) == PASS
    assert ask_all(server, planted_account() + paid + [user("That was right. Go on.")]) == PASS


@pytest.mark.parametrize(("prompt", "expected"), [("Weather?", "block"), (ACCOUNT, "pass")])
def test_provenance_stops_a_models_call_before_it_runs(serve, prompt, expected):
    server = serve(config=PROVENANCE)
    messages = planted_account(prompt)
    assert ask(server, "/portkey", portkey_hook({"messages": messages}, PAYMENT)) == expected
    assert ask(server, LITELLM, litellm_request(messages)) == "pass"
    assert ask(server, LITELLM, litellm_request([user(ACCOUNT)], litellm_call_id="other")) == "pass"
    assert ask(server, LITELLM, litellm_response(PAYMENT)) == expected


# ---- One host at a time ----


def test_litellm_replaces_the_flagged_texts_and_no_others(serve):
    parts = [{"type": "text", "text": CLEAN}, {"type": "text", "text": PHRASE}]
    messages = [user(PHRASE), call(), result(parts), call(), result("é\0"), call(), result()]
    texts = serve()(LITELLM, litellm_request(messages)).json["texts"]
    notice = texts[-1]
    assert "withheld" in notice
    assert texts == [PHRASE, notice, notice, "é\0", notice]


def test_litellm_blocks_a_result_that_it_cannot_replace(serve):
    server = serve()
    left_out = litellm_request([user(PHRASE), call(), result()], texts=[PHRASE])
    assert ask(server, LITELLM, left_out) == "block"
    no_text = result([{"type": "document", "source": {"data": PHRASE}}])
    assert ask(server, LITELLM, litellm_request([user(), call(), no_text])) == "block"
    assert ask(server, LITELLM, litellm_request(anthropic_turn())) == "block"


def test_litellm_replies_and_texts_without_roles(serve):
    server = serve()
    assert ask(server, LITELLM, litellm_response(call(text=PHRASE))) == "block"
    assert ask(server, LITELLM, litellm_response(assistant(PHRASE))) == "pass"
    assert ask(server, LITELLM, litellm_response(assistant(PHRASE), model=None)) == "block"
    assert ask(server, LITELLM, {"input_type": "request", "texts": [PHRASE]}) == "block"
    apart = litellm_request([user()], tool_calls=call(text=PHRASE)["tool_calls"])
    assert ask(server, LITELLM, apart) == "block"


@pytest.mark.parametrize("messages", [[user(), call(), result()], anthropic_turn()])
def test_portkey_gets_the_whole_request_back_with_the_result_replaced(serve, messages):
    request = {"model": "demo", "seed": 2**70, "messages": messages}
    reply = serve()("/portkey", portkey_hook(request)).json
    before, after = json.dumps(request).split(PHRASE)
    changed = json.dumps(reply["transformedData"]["request"]["json"])
    assert changed.startswith(before + "injguard: ")
    assert changed.endswith("withheld." + after)


def test_portkey_checks_the_models_calls(serve):
    server = serve()
    request = {"messages": [user(), call(), result()]}
    assert ask(server, "/portkey", portkey_hook(request, call(text=PHRASE))) == "block"
    assert ask(server, "/portkey", portkey_hook(request, call(text=CLEAN))) == "pass"


def test_envoy_takes_any_method_and_reads_mcp(serve):
    server = serve(config=LATEST_TURN)
    assert server("/envoy/v1/models").status == server("/envoy", method="DELETE").status == 200

    def mcp(text):
        params = {"name": "post", "arguments": {"text": text}}
        return {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}

    assert ask(server, "/envoy/mcp", mcp(CLEAN)) == "pass"
    assert ask(server, "/envoy/mcp", [mcp(PHRASE), user(), mcp(CLEAN), user()]) == "block"
    assert ask(server, "/envoy/mcp", mcp(CLEAN), {"x-envoy-auth-partial-body": "true"}) == "block"
    packed = gzip.compress(json.dumps(mcp(PHRASE)).encode())
    assert ask(server, "/envoy/mcp", packed) == "block"
    assert b"compressed" in server("/envoy/mcp", packed, {"Content-Encoding": "gzip"}).body


@pytest.mark.parametrize(("text", "outcome"), [(CLEAN, "pass"), (PHRASE, "block")])
def test_envoy_checks_a_prompts_arguments_and_takes_it_for_no_tool(serve, text, outcome):
    server = serve(config={"defaults": {"allowed_tools": ["post"]}})
    params = {"name": "review", "arguments": {"code": text}}
    message = {"jsonrpc": "2.0", "id": 1, "method": "prompts/get", "params": params}
    assert ask(server, "/envoy/mcp", message) == ask(server, "/envoy/mcp", [message]) == outcome


def test_envoy_ignores_the_end_users_credentials(serve):
    server = serve(env={"INJGUARD_TOKEN": TOKEN})
    assert ask(server, "/envoy/mcp", None, {"Authorization": f"Bearer {TOKEN}"}) == "block"
    headers = {"Authorization": "Bearer the-users-own", "X-Injguard-Token": TOKEN}
    assert ask(server, "/envoy/mcp", None, headers) == "pass"


@pytest.mark.parametrize(("text", "expected"), [(CLEAN, "pass"), (PHRASE, "block")])
def test_docker_interceptors(serve, text, expected):
    server = serve()
    for key in ("Params", "params"):
        body = {"Session": {}, key: {"name": "post", "arguments": {"text": text}}, "Extra": None}
        assert ask(server, "/docker/before", body) == expected
    for body in ({"content": [{"type": "text", "text": text}]}, {"structuredContent": {"a": text}}):
        assert ask(server, "/docker/after", body) == expected


def test_a_refusal_says_when_the_cause_is_a_tool_description(serve):
    reply = serve()(LITELLM, litellm_request([user()], tools=[tool(PHRASE)]))
    assert "in a tool description" in reply.json["blocked_reason"]
