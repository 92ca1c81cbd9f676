"""A scripted REST API on loopback, and a machine that calls it through a manifest."""

import contextlib
import json
import subprocess
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace
from urllib.parse import parse_qsl, urlsplit

from harness import Machine

HANG_UP = object()


def reply(body=b"", status=200, **headers):
    """A body may be JSON, bytes, or an iterator of bytes. Header names have _ for -."""
    return status, {name.replace("_", "-"): value for name, value in headers.items()}, body


def param(place, kind="string", **more):
    return {"in": place, "type": kind, **more}


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def answer(self):
        request = SimpleNamespace(
            method=self.command,
            path=self.path,
            query=dict(parse_qsl(urlsplit(self.path).query)),
            headers=self.headers,
            body=self.rfile.read(int(self.headers.get("Content-Length", 0))),
            connection=self.client_address,
            time=time.monotonic(),
        )
        self.server.asked.append(request)
        script = self.server.script
        step = script.pop(0) if len(script) > 1 else script[0]
        step = step(request) if callable(step) else step
        if step is HANG_UP:
            self.close_connection = True
            return
        status, headers, body = step if isinstance(step, tuple) else reply(step)
        body = json.dumps(body).encode() if isinstance(body, dict | list) else body
        self.close_connection = not isinstance(body, bytes)
        self.send_response_only(status)
        length = {} if self.close_connection else {"Content-Length": len(body)}
        for name, value in {**length, **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        for part in body if self.close_connection else [body]:
            self.wfile.write(part)

    do_GET = do_HEAD = do_POST = do_PUT = do_PATCH = do_DELETE = do_OPTIONS = do_TRACE = answer

    def handle(self):
        with contextlib.suppress(ConnectionError):
            super().handle()


class Api(ThreadingHTTPServer):
    """Answers with each step of `script` in turn, and repeats the last."""

    def __init__(self, test, *script):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.play(*script or [{}])
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()
        test.addCleanup(self.server_close)
        test.addCleanup(self.shutdown)

    def play(self, *script):
        self.script, self.asked = list(script), []

    @property
    def paths(self):
        return [request.path for request in self.asked]


class Session:
    """A client of `mcpw serve`."""

    def __init__(self, machine, *args):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "encoding": "utf-8"}
        self.process = machine.start("serve", *args, **pipes)
        self.last_id = 0
        client = {"name": "test", "version": "1"}
        self.hello = self.ask(
            "initialize", protocolVersion="2025-06-18", capabilities={}, clientInfo=client
        )
        self.send("notifications/initialized")

    def send(self, method, params=None, **more):
        message = {"jsonrpc": "2.0", "method": method, "params": params or {}, **more}
        print(json.dumps(message), file=self.process.stdin, flush=True)

    def ask(self, method, /, **params):
        self.last_id += 1
        self.send(method, params, id=self.last_id)
        messages = map(json.loads, self.process.stdout)
        return next(each for each in messages if each.get("id") == self.last_id)["result"]

    def call(self, tool, /, **arguments):
        return self.ask("tools/call", name=tool, arguments=arguments)


class Calling(Machine):
    """Has a manifest for `self.api`, whose first operation is `op`."""

    def setUp(self):
        super().setUp()
        self.api = Api(self)

    def declare(self, root=None, others=(), **operation):
        operations = [{"name": "op", "path": "/things", **operation}, *others]
        self.write("api.json", {"baseUrl": self.api.url, "operations": operations, **(root or {})})

    def call(self, *words, status=0):
        done = self.mcpw("call", "--manifest", "api.json", "api.op", *words, status=status)
        return (done.stdout + done.stderr).removesuffix("\n")

    def send(self, session, **arguments):
        """Call `op`, and return the request that the API got."""
        self.api.play({})
        result = session.call("op", **arguments)
        self.assertNotIn("isError", result, result)
        [request] = self.api.asked
        return request

    def assertRefused(self, session, expected, /, **arguments):
        self.api.play({})
        result = session.call("op", **arguments)
        self.assertEqual((result.get("isError"), self.api.asked), (True, []), arguments)
        self.assertIn(expected, result["content"][0]["text"])

    def serve(self, *args):
        return Session(self, "--manifest", "api.json", *args)
