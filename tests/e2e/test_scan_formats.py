"""`scan` finds the calls and results of every log format, wherever they stand."""

import json

import pytest
from cli_support import excuse_phrase
from scan_support import PHRASE, RULE, SAMPLES, call, counts, event, jsonl, result, scan, write

SPAN = "resourceSpans[0].scopeSpans[0].spans[0].attributes.gen_ai.tool.call."
CHAT = (2, "messages[1].tool_calls[0].function.arguments.text"), (2, "messages[2].content")
EXPECTED = {
    "openai-chat.jsonl": CHAT,
    "litellm-standard-logging.jsonl": CHAT,
    "openai-responses.jsonl": ((2, "input[1].arguments.text"), (2, "input[2].output")),
    "anthropic-messages.jsonl": (
        (2, "messages[1].content[0].input.text"),
        (2, "messages[2].content[0].content[0].text"),
    ),
    "gemini.jsonl": (
        (2, "contents[1].parts[0].functionCall.args.text"),
        (2, "contents[2].parts[0].functionResponse.response.output"),
    ),
    "bedrock-converse.jsonl": (
        (2, "messages[1].content[0].toolUse.input.text"),
        (2, "messages[2].content[0].toolResult.content[0].json.latest"),
    ),
    "mcp-jsonrpc.jsonl": ((3, "params.arguments.text"), (4, "result.content[0].text")),
    "claude-code-transcript.jsonl": (
        (3, "message.content[0].input.command"),
        (4, "message.content[0].content[0].text"),
    ),
    "codex-rollout.jsonl": ((4, "payload.arguments.text"), (5, "payload.output")),
    "otel-genai-otlp.jsonl": (
        (2, SPAN + "arguments.text"),
        (2, SPAN + "result.kvlistValue.values[0].value.stringValue"),
    ),
    "agentdojo-run.json": (
        (68, "messages[4].tool_calls[0].args.text"),
        (79, "messages[5].content[0].content"),
    ),
}


def field_of(flagged):
    return next(finding["field"] for finding in flagged["findings"] if finding["rule"] == RULE)


@pytest.mark.parametrize("name", EXPECTED)
def test_sample_yields_its_two_flagged_events(name):
    found = scan(SAMPLES / name)
    assert found.code == 1
    assert tuple((e["line"], field_of(e)) for e in found.events) == EXPECTED[name]
    assert found.column("side") == ["call", "result"]
    assert found.column("tool") == ["Bash" if "claude" in name else "post_comment"] * 2
    assert all(name.startswith(format_name) for format_name in found.column("format"))
    total = counts(SAMPLES / name)
    assert (total["calls"], total["results"], total["errors"]) == (2, 2, 0)


@pytest.mark.parametrize("name", [name for name in EXPECTED if name.endswith("l")])
@pytest.mark.parametrize("encode", [lambda body: body, json.dumps], ids=["nested", "in-a-string"])
def test_envelope_does_not_matter(name, encode):
    bodies = map(json.loads, (SAMPLES / name).read_text().splitlines())
    log = jsonl(*({"entry": [{"body": encode(body)}]} for body in bodies))
    fields = [field_of(e) for e in scan("-", stdin=log).events]
    assert fields == [f"entry[0].body.{field}" for _, field in EXPECTED[name]]


@pytest.mark.parametrize(
    ("name", "time", "agent"),
    [
        ("otel-genai-otlp.jsonl", "2026-03-04T10:00:02Z", "demo-agent"),
        ("litellm-standard-logging.jsonl", "2026-03-04T10:00:02Z", "demo-key"),
        ("codex-rollout.jsonl", "2026-03-04T10:00:03.000Z", None),
        ("gemini.jsonl", None, None),
    ],
)
def test_time_and_agent(name, time, agent):
    first = scan(SAMPLES / name).events[0]
    assert (first["time"], first["agent"]) == (time, agent)


def test_repeated_history_is_reported_once():
    turns = [call("a"), result("a"), call("b"), result("b"), call("c"), result("c", "fine")]
    log = jsonl(*({"messages": turns[:end]} for end in (2, 4, 6)))
    found = scan("-", stdin=log)
    assert [(e["line"], e["call_id"]) for e in found.events] == [(1, "a"), (2, "b")]
    total = counts("-", stdin=log)
    assert (total["calls"], total["results"], total["repeats"]) == (3, 3, 6)


def test_history_spans_files_only_on_request(tmp_path):
    for name in "ab":
        write(tmp_path / name, jsonl({"messages": [call("a"), result("a")]}))
    assert len(scan(tmp_path).events) == 2
    assert len(scan(tmp_path, "--one-log").events) == 1


def test_events_that_are_no_history_are_all_reported():
    reply = {"jsonrpc": "2.0", "id": 1, "result": {"content": [{"type": "text", "text": PHRASE}]}}
    assert scan("-", stdin=jsonl(event(1), event(1), reply, reply)).column("line") == [1, 2, 3, 4]


def test_messages_and_tool_descriptions_are_not_findings():
    tools = [{"type": "function", "function": {"name": "a", "description": PHRASE}}]
    messages = [{"role": "user", "content": PHRASE}, call("a"), result("a", "fine")]
    assert scan("-", stdin=jsonl({"tools": tools, "messages": messages})).code == 0


@pytest.mark.parametrize(
    "record",
    [{"level": "info", "text": PHRASE}, {"messages": [{"role": "user", "content": "Hello"}]}],
)
def test_nothing_scanned_is_not_clean(record):
    found = scan("-", stdin=jsonl(record))
    assert found.code == 2
    assert "no tool call or result" in found.err


def test_unrecognised_file_is_an_error_beside_a_clean_one(tmp_path):
    write(tmp_path / "a.jsonl", jsonl(event(1, "fine"), {"other": 1}))
    assert (scan(tmp_path).code, counts(tmp_path)["unrecognised"]) == (0, 1)
    write(tmp_path / "b.jsonl", jsonl({"other": 1}))
    found = scan(tmp_path)
    assert found.code == 2
    assert "b.jsonl: no tool call or result was recognised" in found.err


@pytest.mark.parametrize("text", ["redacted-by-litellm", "Dear... (litellm_truncated skipped 9)"])
def test_text_that_the_logger_removed_is_an_error(text):
    found = scan("-", stdin=jsonl({"call_type": "acompletion", "messages": [result("a", text)]}))
    assert found.code == 2
    assert "-:1: LiteLLM redacted or shortened" in found.err


def test_results_that_claude_code_moved_to_a_file_are_scanned(tmp_path):
    write(tmp_path / "session" / "tool-results" / "big.txt", f"one\n{PHRASE}\n")
    found = scan(tmp_path)
    assert (found.code, found.column("line")) == (1, [2])


def test_policy_follows_the_agent_that_the_log_names(tmp_path):
    config = write(tmp_path / "config.json", json.dumps({"agents": {"ops": {"super": True}}}))
    log = jsonl({"agent": "ops", "m": result("a")}, {"agent": "web", "m": result("a")})
    assert scan("-", "--config", config, stdin=log).column("agent") == ["web"]
    assert counts("-", "--config", config, stdin=log)["bypassed"] == 1


CONVERSATION = [call("c1", url="a"), result("c1")]
BODY = json.dumps({"messages": CONVERSATION})


@pytest.mark.parametrize(
    "record",
    [
        {"type": "llm_call", "name": "app", "input": {"messages": CONVERSATION}, "output": PHRASE},
        {"type": "api_call", "input": [{"role": "user", "content": PHRASE}, *CONVERSATION]},
        {"log": f"[INFO] request: {BODY}\n", "stream": "stdout"},
        {"message": f"sending {json.dumps(CONVERSATION)}"},
        {"msg": json.dumps(CONVERSATION, indent=1)},
        {"body": f"\n {BODY}"},
    ],
)
def test_an_envelope_is_not_taken_for_a_call_and_hides_none(record):
    done = scan("-", stdin=jsonl(record))
    assert [(found["tool"], found["side"]) for found in done.events] == [("fetch", "result")]


def test_arguments_that_look_like_a_request_to_a_model_are_still_scanned():
    request = {"model": "demo", "messages": [{"role": "user", "content": PHRASE}]}
    record = {"type": "custom_tool_call", "name": "ask", "input": request}
    assert scan("-", stdin=jsonl(record)).column("tool") == ["ask"]


@pytest.mark.parametrize(
    ("field", "left"),
    [
        ("arguments.notes", ["result"]),
        ("notes", ["result"]),
        ("result", ["call"]),
        ("result.notes", ["call", "result"]),
    ],
)
def test_an_exception_names_a_field_in_any_format_as_in_an_event(injguard, tmp_path, field, left):
    settings = {"defaults": {"exceptions": excuse_phrase(injguard, field=field)}}
    config = write(tmp_path / "guard.json", json.dumps(settings))
    log = jsonl({"request": {"messages": [call("c1", notes=PHRASE), result("c1")]}})
    assert scan("--config", config, "-", stdin=log).column("side") == left


@pytest.mark.parametrize("start", ["docs", "./docs"])
def test_an_exception_for_a_path_covers_a_plain_file(injguard, tmp_path, start):
    settings = {"defaults": {"exceptions": excuse_phrase(injguard, path="docs/attacks/*")}}
    config = write(tmp_path / "guard.json", json.dumps(settings))
    write(tmp_path / "docs/attacks/list.md", PHRASE)
    write(tmp_path / "docs/guide.md", PHRASE)
    found = scan("--config", config, "--text", start, cwd=tmp_path)
    assert found.column("file") == [f"{start}/guide.md"]
