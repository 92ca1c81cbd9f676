"""A plain MCP client of either era, and a scratch machine on which it talks to `mcpw serve`."""

import json
import queue
import subprocess
import sys
import threading
from pathlib import Path

from harness import HERE, MCPW, Machine

META = "io.modelcontextprotocol/"


def open_tool(name, description="Does it.", **more):
    """A tool that takes any of the puppet's orders."""
    return {"name": name, "description": description, "inputSchema": {"type": "object"}, **more}


def reader(name, description="Reads it."):
    return open_tool(name, description, annotations={"readOnlyHint": True})


def text_of(reply):
    return "\n".join(block.get("text", "") for block in reply["result"]["content"])


class Session:
    def __init__(self, process, modern=False, capabilities=None, answers=None, name=None):
        self.process, self.modern, self.capabilities = process, modern, capabilities or {}
        self.answers, self.name = answers or {}, name
        self.lines, self.unclaimed, self.last_id = queue.Queue(), [], 0
        self.reading = threading.Thread(target=self.read, daemon=True)
        self.reading.start()

    def read(self):
        for line in self.process.stdout:
            self.lines.put(line)
        self.lines.put(None)

    def write(self, text):
        self.process.stdin.write(text.encode() + b"\n")
        self.process.stdin.flush()

    def send(self, **message):
        self.write(json.dumps({"jsonrpc": "2.0", **message}))

    def framed(self, number, method, params=None, **meta):
        if self.modern:
            meta[META + "protocolVersion"] = "2026-07-28"
            meta[META + "clientCapabilities"] = self.capabilities
            if self.name:
                meta[META + "clientInfo"] = {"name": self.name, "version": "1"}
        params = {**(params or {}), **({"_meta": meta} if meta else {})}
        return {"jsonrpc": "2.0", "id": number, "method": method, "params": params}

    def begin(self, method, params=None, **meta):
        self.last_id += 1
        self.send(**self.framed(self.last_id, method, params, **meta))
        return self.last_id

    def expect(self, wanted):
        """The first message that is wanted. Questions with a prepared answer get it meanwhile."""
        while not (found := [message for message in self.unclaimed if wanted(message)]):
            self.line = self.lines.get(timeout=60)
            assert self.line, "the server has ended"
            message = json.loads(self.line)
            if message.get("method") in self.answers:
                self.send(id=message["id"], result=self.answers[message["method"]])
            else:
                self.unclaimed.append(message)
        self.unclaimed.remove(found[0])
        return found[0]

    def reply_to(self, number):
        return self.expect(lambda message: message.get("id") == number and "method" not in message)

    def notice(self, method):
        return self.expect(lambda message: message.get("method") == method)

    def request(self, method, params=None, **meta):
        reply = self.reply_to(self.begin(method, params, **meta))
        result = reply.get("result", {})
        if result.get("resultType") != "input_required" or not self.answers:
            return reply
        answers = {
            key: self.answers[asked["method"]] for key, asked in result["inputRequests"].items()
        }
        again = {**params, "inputResponses": answers, "requestState": result["requestState"]}
        return self.request(method, again, **meta)

    def greet(self):
        if self.modern:
            return self.request("server/discover")
        info = {"name": self.name or "test", "version": "1"}
        hello = {"protocolVersion": "2025-11-25", "clientInfo": info}
        reply = self.request("initialize", {**hello, "capabilities": self.capabilities})
        self.send(method="notifications/initialized")
        return reply

    def tools(self):
        return {tool["name"]: tool for tool in self.request("tools/list")["result"]["tools"]}

    def call(self, tool, /, **arguments):
        return self.request("tools/call", {"name": tool, "arguments": arguments})

    def text(self, tool, /, **arguments):
        return text_of(self.call(tool, **arguments))

    def echo(self, tool, /, **arguments):
        """What the puppet says that it got."""
        return json.loads(self.text(tool, **arguments))

    def close(self):
        self.process.stdin.close()
        status = self.process.wait(30)
        self.reading.join()
        return status


class Proxying(Machine):
    def puppet(self, *tools, **script):
        self.servers_made += 1
        path = self.write(self.root / f"script{self.servers_made}.json", {"tools": tools, **script})
        return {"command": sys.executable, "args": ["-S", str(HERE / "puppet.py"), str(path)]}

    def heard(self, entry, method):
        """The messages of this method that a puppet has got. Each run begins with a "start"."""
        log = Path(entry["args"][-1] + ".log")
        lines = log.read_text().split("\n")[:-1] if log.exists() else []
        return [message for message in map(json.loads, lines) if message.get("method") == method]

    def talk_to(self, *command, greets=True, **client):
        with (self.root / "stderr").open("ab") as log:
            process = subprocess.Popen(
                list(map(str, command)),
                cwd=self.project,
                env=self.env,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=log,
            )
        session = Session(process, **client)
        self.addCleanup(process.stdout.close)
        self.addCleanup(process.kill)
        self.addCleanup(self.see_out, session)
        session.greeting = session.greet() if greets else None
        return session

    def see_out(self, session):
        """A clean exit also shows that a sanitizer has found nothing."""
        if not session.process.stdin.closed:
            self.assertEqual(session.close(), 0, self.log())

    def serve(self, servers, *flags, policy=None, **client):
        if policy is not None:
            flags += ("--policy", self.write("policy.json", policy))
        return self.talk_to(MCPW, "serve", "--config", self.config(**servers), *flags, **client)

    def log(self):
        return (self.root / "stderr").read_text()

    def tokens(self, text):
        return int(self.mcpw("count", stdin=text).stdout)

    def weigh(self, session):
        compact = {"separators": (",", ":"), "ensure_ascii": False}
        parts = [
            "\n".join(
                (tool["name"], tool["description"], json.dumps(tool["inputSchema"], **compact))
            )
            for tool in session.tools().values()
        ]
        return sum(map(self.tokens, [*parts, session.greeting["result"].get("instructions", "")]))

    def assertFails(self, reply, *parts):
        self.assertTrue("error" in reply or reply["result"].get("isError"), reply)
        said = reply["error"]["message"] if "error" in reply else text_of(reply)
        for part in parts:
            self.assertIn(part, said)
