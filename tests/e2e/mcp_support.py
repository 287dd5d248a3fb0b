"""Runs `injguard mcp` between a client and a mock server, both of which the test plays."""

import contextlib
import json
import os
import socket
import subprocess

PATIENCE = 60
PING = {"jsonrpc": "2.0", "method": "notifications/ping"}


def request(number, method, **params):
    return {"jsonrpc": "2.0", "id": number, "method": method, "params": params}


def call(number, tool="fetch", **arguments):
    return request(number, "tools/call", name=tool, arguments=arguments)


def reply(number, **result):
    return {"result": result, "jsonrpc": "2.0", "id": number}


def text_reply(number, text):
    return reply(number, content=[{"type": "text", "text": text}])


def line(message):
    return message if isinstance(message, bytes) else json.dumps(message).encode() + b"\n"


def tool_error(message):
    """The text of a refusal that the model gets to read."""
    assert message["result"]["isError"] is True
    (block,) = message["result"]["content"]
    return block["text"]


class Peer:
    """One end of a connection, whose other end is `far`."""

    def __init__(self):
        self.socket, self.far = socket.socketpair()
        self.socket.settimeout(PATIENCE)
        self.lines = self.socket.makefile("rb")

    def send(self, message):
        self.socket.sendall(line(message))

    def read(self):
        return json.loads(self.lines.readline())

    def close(self):
        self.lines.close()
        self.socket.close()


class Session:
    def __init__(self, folder, options):
        self.client, self.server = Peer(), Peer()
        self.log = folder / "stderr"
        far = self.server.far.fileno()
        bridge = ["bash", "-c", f"cat <&{far} & exec cat >&{far}"]
        with self.log.open("wb") as log, self.client.far, self.server.far:
            self.process = subprocess.Popen(
                [os.environ["INJGUARD"], "mcp", *options, "--", *bridge],
                stdin=self.client.far,
                stdout=self.client.far,
                stderr=log,
                pass_fds=[far],
                cwd=folder,
            )

    def other(self, peer):
        return self.server if peer is self.client else self.client

    def passes(self, sender, message):
        sender.send(message)
        assert self.other(sender).lines.readline() == line(message)

    def stops(self, sender, message):
        """Lines keep their order, so the message was dropped if the ping after it comes first."""
        sender.send(message)
        self.passes(sender, PING)

    def refusal(self, message):
        self.stops(self.client, message)
        return self.client.read()

    def answer(self, question, answer):
        """What the client gets when the server answers its question like this."""
        self.passes(self.client, question)
        self.server.send(answer)
        return self.client.read()

    def audit(self):
        return [json.loads(row) for row in self.log.read_text().splitlines() if row[0] == "{"]


@contextlib.contextmanager
def session(folder, *options, **settings):
    (folder / "guard.json").write_text(json.dumps({"defaults": settings}))
    running = Session(folder, ["--config", "guard.json", *options])
    try:
        yield running
        running.client.socket.shutdown(socket.SHUT_WR)
        assert running.process.wait(PATIENCE) == 0, running.log.read_text()
    finally:
        running.process.kill()
        running.process.wait()
        running.client.close()
        running.server.close()
