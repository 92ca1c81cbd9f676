"""A fake MCP server on loopback: fake_http.py [HABIT...]. It prints its port.

/mcp speaks Streamable HTTP and /sse the legacy transport. /canned gives the response that its query
describes. The second port is the same server under another origin.
"""

import contextlib
import gzip
import json
import os
import queue
import ssl
import sys
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

from fake_mcp import HABITS, answer, error, frame, log

sessions = []
legacy_streams = []
unfinished = []
client_replies = queue.Queue()


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def log_message(self, *_):
        pass

    def setup(self):
        log("connection")
        super().setup()

    def reply(self, status, body=b"", headers=None):
        body = body.encode() if isinstance(body, str) else body
        self.send_response(status)
        for name, value in {"Content-Length": len(body), **(headers or {})}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def open_stream(self, headers=None):
        self.send_response(200)
        self.send_header("Content-Type", "Text/Event-Stream; charset=utf-8")
        for name, value in {"Transfer-Encoding": "chunked", **(headers or {})}.items():
            self.send_header(name, value)
        self.end_headers()

    def stream(self, text):
        self.wfile.write(b"%x\r\n%s\r\n" % (len(text.encode()), text.encode()))

    def await_hang_up(self):
        self.rfile.read()
        log("hung up")
        self.close_connection = True

    def canned(self, query):
        status, body = int(query.pop("status", 200)), query.pop("body", "").encode()
        body *= int(query.pop("times", 1))
        if query.get("Content-Encoding"):
            body = gzip.compress(body)
        if query.get("Location") == "itself":
            query["Location"] = self.path
        if query.get("Location", "").startswith("elsewhere"):
            query["Location"] = f"http://127.0.0.1:{ports[1]}{query['Location'][9:]}"
        self.reply(status, body, query)

    def legacy_stream(self):
        replies = queue.Queue()
        legacy_streams.append(replies)
        self.open_stream()
        origin = f"http://127.0.0.1:{ports[1]}" if "foreign-endpoint" in HABITS else ""
        self.stream(f"event: endpoint\r\ndata: {origin}/messages?session=1\r\n\r\n")
        while reply := replies.get():
            self.stream(f": ping\r\n\r\nevent: message\r\ndata: {reply}\r\n\r\n")
        self.stream("")

    def legacy_message(self, message):
        if message.get("method") == "close-stream":
            legacy_streams[-1].put(None)
        elif reply := answer(message):
            legacy_streams[-1].put(reply)
        self.reply(202, "Accepted")

    def refusal(self, message):
        """The status and body with which a strict server turns this POST down, or None."""
        method, session = message.get("method"), self.headers["Mcp-Session-Id"]
        if self.headers["Accept"] != "application/json, text/event-stream":
            return 406, "Not Acceptable"
        if "modern-only" in HABITS and method == "initialize":
            return 400, "" if "terse" in HABITS else answer(message)
        if "modern-only" in HABITS and self.headers["Mcp-Method"] != method:
            return 400, frame(id=None, **error(-32020, "Header mismatch"))
        if "sessions" in HABITS and method != "initialize" and not session:
            return 400, frame(id=None, **error(-32000, "No session")), {"Mcp-Session-Id": "decoy"}
        if session and (session not in sessions or "forgetful" in HABITS):
            return 404, "No such session"
        if "id" not in message and "refuses-notifications" in HABITS:
            return 400, "No id"
        if method == "prompts/list":
            return 404, answer(message)
        return None

    def answer_on_stream(self, method, reply, headers):
        self.open_stream(headers)
        self.stream("id: 1\ndata: \n\n")
        if method == "tools/list" and "asks" in HABITS:
            self.stream(f"data: {frame(id=0, method='ping')}\n\n")
            client_replies.get()
        if method == "cut-short":
            unfinished.append(frame(id=json.loads(reply)["id"], result="resumed"))
            self.stream("retry: 1\n\nid: 2\ndata: half of an eve")
            return self.stream("")
        if reply:
            self.stream(f"event: message\ndata: {reply[:20]}")
            self.stream(f"{reply[20:]}\n\n")
        return self.stream("") if reply and "stays-open" not in HABITS else self.await_hang_up()

    def get_stream(self):
        last = self.headers["Last-Event-ID"]
        if "loses-streams" in HABITS or self.headers["Mcp-Session-Id"] not in sessions:
            return self.reply(404, "No such session")
        self.open_stream()
        if "forgets-listener" in HABITS and sessions == ["s1"]:
            sessions[0] = None
            self.stream("retry: 1\n\n")
            return self.stream("")
        if last == "news":
            return self.await_hang_up()
        news = frame(method="notifications/tools/list_changed")
        self.stream(f"retry: 1\nid: news\ndata: {unfinished.pop() if last else news}\n\n")
        return self.stream("")

    def streamable(self, message):
        method, headers = message.get("method"), {}
        if refusal := self.refusal(message):
            return self.reply(*refusal)
        if method == "initialize" and "sessions" in HABITS:
            sessions.append(f"s{len(sessions) + 1}")
            headers["Mcp-Session-Id"] = sessions[-1]
        if method == "forget-sessions":
            sessions[:] = [None] * len(sessions)
        if method == "drop-connection":
            self.close_connection = True
            return None
        if method is None:
            client_replies.put(message)
        if method == "notifications/initialized":
            time.sleep(0.05 * ("slow-to-initialize" in HABITS))
            log("ready")
        if method is None or "id" not in message:
            return self.reply(202)
        reply = answer(message)
        if "streams" in HABITS or not reply:
            return self.answer_on_stream(method, reply, headers)
        return self.reply(200, reply, {"Content-Type": "application/json", **headers})

    def route(self):
        url = urlsplit(self.path)
        body = self.rfile.read(int(self.headers["Content-Length"] or 0)).decode()
        headers = "".join(f" [{name}: {value}]" for name, value in self.headers.items())
        place = "elsewhere " if self.server.server_port == ports[1] else ""
        log(f"{place}{self.command} {self.path}{headers} {body[:2000]}")
        if url.path == "/canned":
            self.canned(dict(parse_qsl(url.query)))
        elif url.path == "/silent" or (self.command == "DELETE" and "slow-to-delete" in HABITS):
            self.await_hang_up()
        elif url.path == "/sse" and (self.command == "GET" or "any-method" in HABITS):
            self.legacy_stream()
        elif url.path == "/messages":
            self.legacy_message(json.loads(body))
        elif url.path == "/mcp" and self.command == "POST":
            self.streamable(json.loads(body))
        elif url.path == "/mcp" and self.command == "GET" and "resumes" in HABITS:
            self.get_stream()
        else:
            self.reply(405 if url.path in ("/sse", "/mcp") else 404, "<html>No.</html>")

    def handle(self):
        with contextlib.suppress(OSError):
            super().handle()

    do_GET = do_POST = do_DELETE = route


class Server(ThreadingHTTPServer):
    request_queue_size = 128


servers = [Server(("127.0.0.1", 0), Handler) for _ in range(2)]
ports = [server.server_port for server in servers]
if "tls" in HABITS:
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain("certificate.pem", "key.pem")
    servers[0].socket = context.wrap_socket(servers[0].socket, server_side=True)
for server in servers:
    threading.Thread(target=server.serve_forever, daemon=True).start()
print(ports[0], flush=True)
sys.stdin.read()
os._exit(0)
