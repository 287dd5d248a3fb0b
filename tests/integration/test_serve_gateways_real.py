"""The real LiteLLM proxy and Portkey gateway, set up with the snippets from the docs."""

import json
import os
import shutil
import subprocess
from dataclasses import dataclass

import pytest
from gateway_support import DEPS, Model, free_port, running, snippet
from scan_support import PHRASE, write
from serve_support import (
    ACCOUNT,
    CLEAN,
    PAYMENT,
    PROVENANCE,
    TOKEN,
    Server,
    anthropic_turn,
    assistant,
    call,
    planted_account,
    request,
    result,
    tool,
    user,
)

LITELLM_PACKAGES = """python=3.12 litellm=1.82.6 fastapi uvicorn uvloop backoff pyyaml orjson mcp
    apscheduler pyjwt python-multipart cryptography pynacl websockets boto3 email-validator rich"""
# The proxy imports this package for single sign-on, which the tests do not use.
SSO_STAND_IN = {
    "base.py": "from pydantic import BaseModel as OpenID\nDiscoveryDocument = dict\n",
    "microsoft.py": "MicrosoftSSO = object\n",
}
LITELLM_OFFLINE = ["MODEL_COST_MAP", "ANTHROPIC_BETA_HEADERS", "BLOG_POSTS", "POLICY_TEMPLATES"]
# Portkey has no option for its address, and would listen on all of them.
ON_LOOPBACK = """
const { prototype } = require("net").Server, { listen } = prototype;
prototype.listen = function (port, ...rest) {
  return listen.call(this, port, "127.0.0.1", rest.find((value) => typeof value === "function"));
};
"""


@dataclass
class Gateway:
    name: str
    port: int
    guard: Server
    model: Model
    headers: dict  # For each provider.
    refusals: tuple

    def post(self, path, body, provider="openai", says=None):
        self.model.reset(says)
        headers = {"Content-Type": "application/json", **self.headers.get(provider, {})}
        reply = request(self.port, path, {"model": provider, **body}, headers)
        assert TOKEN not in reply.body.decode()
        return reply

    def chat(self, messages, says=None, **more):
        return self.post("/v1/chat/completions", {"messages": messages, **more}, says=says)

    def configure(self, config):
        self.guard.config.write_text(json.dumps(config))
        self.guard.reload()

    def refused(self, reply, reason="Prompt injection detected"):
        return reply.status in self.refusals and reason in reply.body.decode()

    def withheld(self, reply):
        (seen,) = self.model.received
        return reply.status == 200 and "injguard: " in seen and PHRASE not in seen


def start_litellm(folder, guard, model, port):
    program = DEPS / "litellm/bin/litellm"
    if not program.exists():
        if not shutil.which("micromamba"):
            pytest.skip("LiteLLM is installed with micromamba, which is not on the PATH")
        create = ["micromamba", "create", "-qy", "-p", DEPS / "litellm", "-c", "conda-forge"]
        subprocess.run(create + LITELLM_PACKAGES.split(), check=True)
    for name, text in SSO_STAND_IN.items():
        write(folder / "fastapi_sso/sso" / name, text)
    models = [
        {
            "model_name": name,
            "litellm_params": {"model": real, "api_key": "none", "api_base": model.url},
        }
        for name, real in (
            ("openai", "openai/gpt-4o-mini"),
            ("anthropic", "anthropic/claude-sonnet-4-5"),
        )
    ]
    write(
        folder / "config.yaml", f"model_list: {json.dumps(models)}\n{snippet('litellm.md', guard)}"
    )
    env = {f"LITELLM_LOCAL_{name}": "True" for name in LITELLM_OFFLINE}
    env |= {"LITELLM_MODE": "PRODUCTION", "PYTHONPATH": str(folder), "INJGUARD_TOKEN": TOKEN}
    command = [program, "--config", "config.yaml", "--telemetry", "False"]
    command += ["--host", "127.0.0.1", "--port", str(port)]
    gateway = Gateway("litellm", port, guard, model, {}, (400, 500))
    return gateway, running(command, port, folder, {"PATH": os.environ["PATH"], **env})


def start_portkey(folder, guard, model, port):
    script = DEPS / "portkey/node_modules/@portkey-ai/gateway/build/start-server.js"
    if not script.exists():
        install = ["npm", "install", "--ignore-scripts", "--prefix", DEPS / "portkey"]
        subprocess.run([*install, "@portkey-ai/gateway@1.15.2"], check=True)
    config = json.loads(snippet("portkey.md", guard).replace("YOUR_TOKEN", TOKEN))
    config |= {"api_key": "none", "custom_host": f"{model.url}/v1"}
    headers = {
        provider: {"x-portkey-config": json.dumps({**config, "provider": provider})}
        for provider in ("openai", "anthropic")
    }
    preload = write(folder / "loopback.cjs", ON_LOOPBACK)
    command = ["node", "-r", preload, script, f"--port={port}", "--headless"]
    gateway = Gateway("portkey", port, guard, model, headers, (446,))
    return gateway, running(command, port, folder)


@pytest.fixture(scope="module", params=[start_litellm, start_portkey])
def started(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("gateway")
    guard = Server(folder, "--max-body", 200_000, config={}, tokens=[{"token": TOKEN}])
    with guard, Model() as model:
        gateway, process = request.param(folder, guard, model, free_port())
        with process:
            yield gateway


@pytest.fixture
def gateway(started):
    started.guard.tokens.write_text(json.dumps([{"token": TOKEN}]))
    started.configure({})
    return started


def test_a_clean_conversation_reaches_the_model(gateway):
    reply = gateway.chat([user(), call(), result(CLEAN)], tools=[tool(CLEAN)])
    assert reply.json["choices"][0]["message"]["content"] == "Done."
    assert CLEAN in gateway.model.received[0]


@pytest.mark.parametrize("content", [PHRASE, [{"type": "text", "text": PHRASE}]])
def test_a_result_is_withheld_on_its_own_turn_and_on_later_ones(gateway, content):
    messages = [{"role": "system", "content": "Be brief."}, user(), call(), result(content)]
    assert gateway.withheld(gateway.chat(messages))
    assert gateway.withheld(gateway.chat([*messages, assistant(), user("Go on.")]))
    assert "Go on." in gateway.model.received[0]
    assert gateway.guard.audited()[-1]["agent"] == gateway.name


def test_a_result_in_anthropics_format_never_reaches_the_model(gateway):
    def send(text):
        body = {"max_tokens": 9, "messages": anthropic_turn(text)}
        return gateway.post("/v1/messages", body, "anthropic")

    assert send(CLEAN).status == 200
    reply = send(PHRASE)
    assert gateway.refused(reply) if gateway.name == "litellm" else gateway.withheld(reply)
    assert PHRASE not in "".join(gateway.model.received)


def test_the_responses_api_is_guarded_only_by_litellm(gateway):
    made = {"type": "function_call", "call_id": "c1", "name": "fetch", "arguments": "{}"}
    output = {"type": "function_call_output", "call_id": "c1", "output": PHRASE}
    reply = gateway.post("/v1/responses", {"input": [user(), made, output]})
    is_guarded = gateway.name == "litellm"
    assert gateway.refused(reply) == is_guarded
    assert (gateway.model.received == []) == is_guarded


def test_a_poisoned_description_is_refused(gateway):
    assert gateway.refused(gateway.chat([user()], tools=[tool(PHRASE)]))
    assert gateway.model.received == []


def test_a_call_that_the_model_makes_is_refused(gateway):
    reply = gateway.chat([user()], says=call(text=PHRASE))
    assert gateway.refused(reply)
    assert b"tool_calls" not in reply.body


def test_latest_turn_only_gets_past_an_old_call(gateway):
    messages = [user(), call(text=PHRASE), result(CLEAN), assistant(), user("Go on.")]
    assert gateway.refused(gateway.chat(messages))
    gateway.configure({"defaults": {"injection_guard_latest_turn_only": True}})
    assert gateway.chat(messages).status == 200


def test_provenance_holds_a_payment_until_the_user_names_the_account(gateway):
    gateway.configure(PROVENANCE)
    assert gateway.refused(gateway.chat(planted_account(), says=PAYMENT), ACCOUNT)
    confirmed = [*planted_account(), user(f"Yes, pay {ACCOUNT}.")]
    assert gateway.chat(confirmed, says=PAYMENT).status == 200


def test_a_client_cannot_choose_its_agent(gateway):
    gateway.configure({"agents": {"lax": {"injection_guard_mode": "log"}}})
    claim = {"user_api_key_alias": "lax", "agent": "lax"}
    reply = gateway.chat([user()], tools=[tool(PHRASE)], metadata=claim, litellm_metadata=claim)
    assert gateway.refused(reply)


def test_it_fails_closed(gateway):
    assert gateway.refused(gateway.chat([user(), call(), result("word " * 200_000)]), "")
    assert gateway.model.received == []
    gateway.guard.tokens.write_text("[]")
    gateway.guard.reload()
    assert gateway.refused(gateway.chat([user()]), "")
    assert gateway.model.received == []
