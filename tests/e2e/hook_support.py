"""Sends events to `injguard hook`, in the shapes that the hosts document."""

import json

import pytest

EVENTS = {
    "claude": ("PreToolUse", "PostToolUse"),
    "codex": ("PreToolUse", "PostToolUse"),
    "gemini": ("BeforeTool", "AfterTool"),
    "cursor": ("preToolUse", "postToolUse"),
}
PASSES = {"claude": None, "codex": None, "gemini": None, "cursor": {"permission": "allow"}}

each_host = pytest.mark.parametrize("host", EVENTS)


def before(host, tool="Bash", arguments=None, **more):
    event = {"session_id": "s1", "hook_event_name": EVENTS[host][0], "tool_name": tool}
    return {**event, "tool_input": arguments or {}, **more}


def after(host, result, tool="Bash", arguments=None):
    member = {"tool_output": json.dumps(result)} if host == "cursor" else {"tool_response": result}
    return {**before(host, tool, arguments), "hook_event_name": EVENTS[host][1], **member}


def run_hook(injguard, folder, host, event, **settings):
    """The hook's answer, or None if it is silent, and its stderr."""
    (folder / "guard.json").write_text(json.dumps({"defaults": settings}))
    text = event if isinstance(event, bytes) else json.dumps(event)
    done = injguard("hook", host, "--config", "guard.json", stdin=text)
    assert done.returncode == 0, done.stderr
    assert "previous instructions" not in done.stdout
    return json.loads(done.stdout or "null"), done.stderr


def denial(host, answer):
    """The reason of an answer that must be exactly the host's refusal of a call."""
    if host == "cursor":
        reason = answer["agent_message"]
        expected = {"permission": "deny", "user_message": reason, "agent_message": reason}
    elif host == "gemini":
        reason = answer["reason"]
        expected = {"decision": "deny", "reason": reason}
    else:
        reason = answer["hookSpecificOutput"]["permissionDecisionReason"]
        decision = {"permissionDecision": "deny", "permissionDecisionReason": reason}
        expected = {"hookSpecificOutput": {"hookEventName": "PreToolUse", **decision}}
    assert answer == expected
    return reason
