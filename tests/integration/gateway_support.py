"""A stand-in model, and what it takes to run a real gateway between it and a test."""

import contextlib
import json
import re
import socket
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from cli_support import ROOT
from serve_support import assistant, wait_for

DEPS = ROOT / "build/deps"


def snippet(page, server):
    """The first code block of the integration's page, aimed at the test's server."""
    text = (ROOT / "docs/integrations" / page).read_text()
    return re.search(r"```\w+\n(.*?)```", text, re.S)[1].replace(
        "http://127.0.0.1:8788", server.url
    )


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@contextlib.contextmanager
def running(command, port, folder, env=None):
    log = folder / "gateway.log"
    with log.open("wb") as output:
        process = subprocess.Popen(command, cwd=folder, env=env, stdout=output, stderr=output)

    def is_listening():
        assert process.poll() is None, log.read_text()
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    try:
        wait_for(is_listening)
        yield
    finally:
        process.kill()
        process.wait()


class ModelHandler(BaseHTTPRequestHandler):
    def do_POST(self):
        self.server.received.append(self.rfile.read(int(self.headers["Content-Length"])).decode())
        reply = {"id": "reply-1", "model": "demo"}
        if self.path.endswith("/messages"):
            reply |= {"type": "message", **assistant([{"type": "text", "text": "Done."}])}
            reply |= {"stop_reason": "end_turn", "usage": {"input_tokens": 1, "output_tokens": 1}}
        else:
            choice = {"index": 0, "message": self.server.says, "finish_reason": "stop"}
            reply |= {"object": "chat.completion", "created": 1, "choices": [choice]}
        body = json.dumps(reply).encode()
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)


class Model(ThreadingHTTPServer):
    """Answers with `says`, and keeps the requests that reached it."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), ModelHandler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.reset()
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def reset(self, says=None):
        self.received, self.says = [], says or assistant()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()
