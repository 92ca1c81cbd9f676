"""An MCP server behind OAuth, and its issuer, on one loopback port."""

import base64
import hashlib
import json
import queue
import secrets
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

from harness import tool


class Protected(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.root = f"http://127.0.0.1:{self.server_port}"
        self.url = self.root + "/mcp"
        self.issuer = {
            "issuer": self.root,
            "code_challenge_methods_supported": ["S256"],
            "authorization_endpoint": self.root + "/authorize",
            "token_endpoint": self.root + "/token",
            "registration_endpoint": self.root + "/register",
            "revocation_endpoint": self.root + "/revoke",
        }
        self.about = {"resource": self.root, "authorization_servers": [self.root]}
        self.refuses_resource_in_refresh = False
        self.needs = {}  # a method's scope, where that is not "read"
        self.codes, self.access, self.refresh = {}, {}, {}
        self.secrets, self.log = [], []
        self.token_failure = None  # the status with which the token endpoint echoes its request
        self.before_refusal = lambda: None
        self.before_tokens = lambda: None  # runs once the old grant is spent
        self.token_type = "Bearer"
        self.failing = {}  # a path's status
        self.events = queue.Queue()
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def handle_error(self, request, address):
        if not isinstance(sys.exc_info()[1], ConnectionError):  # an interrupted client hangs up
            super().handle_error(request, address)

    def stop(self):
        self.events.put(None)
        self.shutdown()
        self.server_close()

    def issue(self, table, value):
        self.secrets.append(secrets.token_hex(6))
        table[self.secrets[-1]] = value
        return self.secrets[-1]

    def seen(self, path):
        return [fields for where, fields in self.log if where == path]


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *args):
        pass

    def answer(self, status, body=None, **headers):
        data = b"" if body is None else json.dumps(body).encode()
        self.send_response(status)
        for name, value in {"Content_Type": "application/json", **headers}.items():
            self.send_header(name.replace("_", "-"), value)
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)

    def do_GET(self):
        url = urlsplit(self.path)
        body = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        fields = json.loads(body) if body.startswith("{") else dict(parse_qsl(body or url.query))
        self.server.log.append((url.path, {**fields, "header": self.headers["Authorization"]}))
        if url.path in self.server.failing:
            return self.answer(self.server.failing[url.path])
        name = url.path.rpartition("/")[2].replace("-", "_")
        return getattr(self, "at_" + name, lambda _: self.answer(404))(fields)

    do_POST = do_GET

    def at_about(self, _):
        self.answer(200, self.server.about)

    def at_oauth_authorization_server(self, _):
        self.answer(200, self.server.issuer)

    def at_register(self, _):
        self.answer(201, {"client_id": "registered"})

    def at_authorize(self, asked):
        query = {"code": self.server.issue(self.server.codes, asked), "state": asked["state"]}
        self.answer(302, Location=asked["redirect_uri"] + "?" + urlencode(query))

    def at_token(self, form):
        server = self.server
        if server.token_failure:
            return self.answer(server.token_failure, {"error": "no " + " ".join(form.values())})
        if server.refuses_resource_in_refresh and {"refresh_token", "resource"} <= set(form):
            return self.answer(400, {"error": "invalid_target"})
        scope = server.refresh.pop(form.get("refresh_token"), None)
        if asked := server.codes.pop(form.get("code"), None):
            digest = hashlib.sha256(form["code_verifier"].encode()).digest()
            if base64.urlsafe_b64encode(digest).decode() == asked["code_challenge"] + "=":
                scope = asked["scope"]
        if not scope:
            return self.answer(400, {"error": "invalid_grant"})
        tokens = {
            "access_token": server.issue(server.access, scope),
            "refresh_token": server.issue(server.refresh, scope),
        }
        server.before_tokens()
        return self.answer(200, {"token_type": server.token_type, **tokens})

    def at_keyed(self, _):
        self.answer(401)

    def at_revoke(self, form):
        del self.server.refresh[form["token"]]
        self.answer(200)

    def admits(self, method):
        token = self.headers.get("Authorization", "").removeprefix("Bearer ")
        granted, needed = self.server.access.get(token), self.server.needs.get(method, "read")
        if granted and needed in granted.split():
            return True
        self.server.before_refusal()
        challenge = (
            'Basic realm="a, scope=\\"b\\"", scope=other, '
            f'bearer scope = {needed},resource_metadata="{self.server.root}/about"'
        )
        challenge += ', error="insufficient_scope"' if granted else ""
        self.answer(403 if granted else 401, {"error": f"not {token}"}, WWW_Authenticate=challenge)
        return False

    def reply_to(self, message):
        results = {
            "initialize": {
                "protocolVersion": "2025-11-25",
                "capabilities": {"tools": {}},
                "serverInfo": {"name": "protected", "version": "1"},
            },
            "tools/list": {"tools": [tool("ask")]},
        }
        return {"jsonrpc": "2.0", "id": message["id"], "result": results[message["method"]]}

    def at_mcp(self, message):
        if self.admits(message.get("method")):
            self.answer(*((200, self.reply_to(message)) if "id" in message else (202,)))

    def at_sse(self, _):
        if self.command == "POST":
            self.answer(405)
        elif self.admits(None):
            self.send_response(200)
            self.send_header("Content-Type", "text/event-stream")
            self.end_headers()
            self.server.events = events = queue.Queue()
            self.wfile.write(b"event: endpoint\ndata: /messages\n\n")
            for event in iter(events.get, None):
                self.wfile.write(f"data: {json.dumps(event)}\n\n".encode())

    def at_messages(self, message):
        if self.admits(message.get("method")):
            self.answer(202)
            if "id" in message:
                self.server.events.put(self.reply_to(message))
