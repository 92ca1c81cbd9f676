"""A server behind the proxy gets the end, the signals and the pace that its client gives."""

import json
import os
import shlex
import signal
import subprocess
import sys
import threading
import time
import unittest
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from harness import MCPW, is_running, wait_until
from session import Proxying, Session, open_tool, text_of

# Longer than the waits of any shutdown of our own, for a server that uses no CPU.
PAST_OUR_WAITS = 4.7
FLOOD_LINES, FLOOD_LINE = 600, "x" * 100_000

# It notes each event in the file `events`, and waits at the named steps until `go` exists.
SERVER = """
import json, os, signal, sys, time
waits = sys.argv[1:]
def note(event):
    with open("events", "a") as events:
        print(event, file=events)
def step(name):
    note(name)
    while name in waits and not os.path.exists("go"):
        time.sleep(0.01)
def send(**message):
    line = json.dumps({"jsonrpc": "2.0", **message}).encode()
    sys.stdout.buffer.write(line.replace(b"BAD", b"\\xff\\xed\\xa0\\x80") + b"\\n")
    sys.stdout.buffer.flush()
def log(data):
    send(method="notifications/message", params={"level": "info", "data": data})
def on_signal(number, _):
    step(signal.Signals(number).name)
    note("saved")
    os._exit(0)
for number in (signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
    signal.signal(number, on_signal)
for line in sys.stdin:
    message = json.loads(line)
    method, result = message.get("method"), {}
    if method == "initialize":
        result = {"protocolVersion": "2025-11-25", "capabilities": {"tools": {}, "logging": {}},
                  "serverInfo": {"name": "saver", "version": "1"}}
    elif method == "tools/list":
        result = {"tools": [{"name": "do", "inputSchema": {"type": "object"}}]}
    elif method == "tools/call":
        orders = message["params"].get("arguments", {})
        with open("pid", "w") as file:
            print(os.getpid(), file=file)
        step("call")
        for _ in range(orders.get("flood", 0)):
            log("x" * 100_000)
        note("answer")
        result = {"content": [{"type": "text", "text": "é BAD end" * orders.get("times", 1)}]}
    elif method == "notifications/cancelled":
        note("cancelled")
    if "id" in message:
        send(id=message["id"], result=result)
if "chatty" in waits:
    log("saving")
step("eof")
time.sleep(1.5 * ("slow" in waits))
note("saved")
"""


class Case(Proxying):
    def use_module(self):
        if "MCPW_LIBRARY" not in os.environ:
            self.skipTest("needs the Python module")
        self.env |= {name: os.environ[name] for name in ("MCPW_LIBRARY", "PYTHONPATH")}

    def command(self, *waits, launcher=False):
        command = [sys.executable, "-S", str(self.write("saver.py", SERVER)), *waits]
        return ["sh", "-c", shlex.join(command) + "; true"] if launcher else command

    def start(self, *arguments, program=(MCPW, "serve", "--result-budget", "0")):
        """A proxy in a group of its own, after the handshake. Nothing reads its output yet."""
        for name in ("events", "go", "pid"):
            self.path(name).unlink(missing_ok=True)
        with (self.root / "stderr").open("ab") as log:
            process = subprocess.Popen(
                list(map(str, (*program, *arguments))),
                cwd=self.project,
                env=self.env,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=log,
                start_new_session=True,
            )
        for cleanup in (process.stdin.close, process.stdout.close, process.wait, process.kill):
            self.addCleanup(cleanup)
        hello = {"protocolVersion": "2025-11-25", "capabilities": {}}
        self.send(process, id="hello", method="initialize", params=hello)
        self.assertIn("result", json.loads(process.stdout.readline()))
        self.send(process, method="notifications/initialized")
        return process

    def send(self, process, **message):
        process.stdin.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
        process.stdin.flush()

    def call(self, process, number=1, **arguments):
        params = {"name": "do", "arguments": arguments}
        self.send(process, id=number, method="tools/call", params=params)

    def events(self):
        """Those from the first call on."""
        path = self.path("events")
        events = path.read_text().split() if path.exists() else []
        return events[events.index("call") :] if "call" in events else []

    def await_event(self, event):
        wait_until(lambda: event in self.events())

    def let_go(self):
        self.path("go").touch()


class Ending(Case):
    def test_a_call_and_the_saving_after_it_take_their_time(self):
        proxy = self.start("--", *self.command("eof"))
        self.call(proxy)
        proxy.stdin.close()
        self.assertIn("end", text_of(Session(proxy).reply_to(1)))
        self.await_event("eof")
        time.sleep(PAST_OUR_WAITS)
        self.assertIsNone(proxy.poll())
        self.let_go()
        self.assertEqual(proxy.wait(30), 0)
        self.assertEqual(self.events(), ["call", "answer", "eof", "saved"])
        self.assertEqual(self.log(), "")

    def test_the_input_ends_while_a_call_is_open(self):
        server = self.puppet(open_tool("do"))
        client = self.serve({"a": server})
        number = client.begin("tools/call", {"name": "do", "arguments": {"sleep": 600}})
        self.assertEqual(client.close(), 0)
        self.assertFails(client.reply_to(number), "exited with status 0")
        self.assertEqual(len(self.heard(server, "tools/call")), 1)

    def test_a_client_that_has_died_cancels_nothing(self):
        proxy = self.start("--", *self.command("call", "chatty"))
        self.call(proxy)
        self.await_event("call")
        proxy.stdout.close()
        proxy.stdin.close()
        self.let_go()
        self.assertEqual(proxy.wait(30), 0)
        self.assertEqual(self.events(), ["call", "answer", "eof", "saved"])

    def test_the_last_answer_waits_for_its_reader(self):
        proxy = self.start("--", *self.command())
        self.call(proxy, times=50_000)
        proxy.stdin.close()
        self.await_event("saved")
        time.sleep(1.5)
        self.assertEqual(text_of(Session(proxy).reply_to(1)).count("end"), 50_000)
        self.assertEqual(proxy.wait(30), 0)

    def check_signal(self, proxy, number, send):
        self.call(proxy)
        self.await_event("call")
        send(proxy.pid, number)
        self.await_event(number.name)
        time.sleep(0.2)
        self.assertIsNone(proxy.poll())
        self.let_go()
        self.assertEqual(proxy.wait(30), -number)
        self.assertEqual(self.events(), ["call", number.name, "saved"])

    def test_a_signal_goes_on_once(self):
        for number in (signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
            for send, launcher in ((os.kill, False), (os.killpg, False), (os.kill, True)):
                with self.subTest(number=number, send=send, launcher=launcher):
                    command = self.command("call", number.name, launcher=launcher)
                    self.check_signal(self.start("--", *command), number, send)

    def test_python_passes_signals_on(self):
        self.use_module()
        program = (sys.executable, "-Bc", "import mcpw, sys; mcpw.serve(sys.argv[1])")
        for number in (signal.SIGTERM, signal.SIGINT):
            command, *args = self.command("call", number.name)
            proxy = self.start(self.config(a={"command": command, "args": args}), program=program)
            self.check_signal(proxy, number, os.kill)

    def test_a_host_that_cancels_does_not_wait_for_ever(self):
        self.use_module()
        program = (sys.executable, "-Bc", "import mcpw, sys; mcpw.serve(sys.argv[1])")
        command, *args = self.command("call", "SIGINT", "SIGTERM")
        proxy = self.start(self.config(a={"command": command, "args": args}), program=program)
        self.call(proxy)
        for event in ("call", "SIGINT"):
            self.await_event(event)
            proxy.send_signal(signal.SIGINT)
        self.assertEqual(proxy.wait(30), -signal.SIGINT)
        self.assertFalse(is_running(int(self.path("pid").read_text())))

    @unittest.skipUnless(sys.platform == "linux", "needs F_SETSIG")
    def test_killing_the_proxy_kills_a_launchers_server(self):
        for send in (os.kill, os.killpg):
            proxy = self.start("--", *self.command("call", launcher=True))
            self.addCleanup(self.let_go)
            self.call(proxy)
            self.await_event("call")
            send(proxy.pid, signal.SIGKILL)
            wait_until(lambda: not is_running(int(self.path("pid").read_text())))
            self.assertEqual(self.events(), ["call"])

    def test_call_lets_its_server_save(self):
        command, *args = self.command("slow")
        self.mcpw("call", "--config", self.config(a={"command": command, "args": args}), "a.do")
        self.assertEqual(self.events(), ["call", "answer", "eof", "saved"])


class Remote(BaseHTTPRequestHandler):
    """It refuses a session that it does not know with 400, and so a call with `refuse`."""

    def log_message(self, *_):
        pass

    def reply(self, status, body, **headers):
        self.send_response(status)
        for name, value in {"Content-Type": "application/json", **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def do_POST(self):
        state = self.server
        message = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        orders = message.get("params", {}).get("arguments", {})

        def frame(**members):
            return json.dumps({"jsonrpc": "2.0", "id": message.get("id"), **members}).encode()

        if message["method"] == "initialize":
            state.session = os.urandom(4).hex()
            result = {"protocolVersion": "2025-11-25", "capabilities": {"tools": {}, "logging": {}}}
            return self.reply(200, frame(result=result), **{"Mcp-Session-Id": state.session})
        if self.headers["Mcp-Session-Id"] != state.session:
            return self.reply(400, frame(error={"code": -32000, "message": "Bad Request"}))
        if "id" not in message:
            return self.reply(202, b"")
        if message["method"] != "tools/call":
            return self.reply(200, frame(result={"tools": [open_tool("do")]}))
        state.calls += 1
        if "refuse" in orders:
            return self.reply(400, frame(error={"code": -32000, "message": "Invalid session ID"}))
        self.reply(200, b"", **{"Content-Type": "text/event-stream"})
        params = {"level": "info", "data": FLOOD_LINE}
        notice = json.dumps({"jsonrpc": "2.0", "method": "notifications/message", "params": params})
        for _ in range(orders.get("flood", 0)):
            self.wfile.write(f"data: {notice}\n\n".encode())
        state.answers += 1
        result = {"content": [{"type": "text", "text": "done"}]}
        return self.wfile.write(b"data: " + frame(result=result) + b"\n\n")


class Wire(Case):
    def remote(self):
        site = ThreadingHTTPServer(("127.0.0.1", 0), Remote)
        site.calls = site.answers = 0
        threading.Thread(target=site.serve_forever, daemon=True).start()
        self.addCleanup(site.server_close)
        self.addCleanup(site.shutdown)
        return site, self.start("--url", f"http://127.0.0.1:{site.server_port}/mcp")

    def check_flood(self, proxy, has_begun, has_answered):
        self.call(proxy, flood=FLOOD_LINES)
        wait_until(has_begun)
        time.sleep(2)
        self.assertFalse(has_answered())
        proxy.stdin.close()
        messages = [json.loads(line) for line in proxy.stdout]
        methods = [message.get("method") for message in messages]
        self.assertEqual(methods.count("notifications/message"), FLOOD_LINES)
        self.assertNotIn("isError", messages[-1]["result"])
        self.assertEqual(proxy.wait(30), 0)

    def test_a_slow_client_slows_a_local_server(self):
        proxy = self.start("--", *self.command())
        self.check_flood(proxy, self.events, lambda: "answer" in self.events())

    def test_a_slow_client_slows_a_remote_server(self):
        site, proxy = self.remote()
        self.check_flood(proxy, lambda: site.calls, lambda: site.answers)

    def test_a_slow_server_slows_the_client(self):
        proxy = self.start("--", *self.command("call"))
        client = Session(proxy)
        self.call(proxy, 0)
        self.await_event("call")
        numbers = range(1, 200)
        writer = threading.Thread(
            target=lambda: [self.call(proxy, number, load=FLOOD_LINE) for number in numbers]
        )
        writer.start()
        writer.join(2)
        was_held = writer.is_alive()
        self.let_go()
        for number in numbers:
            self.assertIn("end", text_of(client.reply_to(number)))
        self.assertTrue(was_held)

    def test_what_goes_out_is_utf8(self):
        proxy = self.start("--", *self.command())
        client = Session(proxy)
        self.call(proxy)
        self.assertRegex(text_of(client.reply_to(1)), "^é \ufffd+ end$")
        self.assertIn("\ufffd", client.line.decode())

    def test_a_lost_session_is_renewed_and_no_call_runs_twice(self):
        site, proxy = self.remote()
        client = Session(proxy)
        self.assertIn("done", client.text("do"))
        site.session = "forgotten"
        self.assertIn("done", client.text("do"))
        self.assertEqual(site.calls, 2)
        self.assertFails(client.call("do", refuse=True), "Invalid session ID")
        self.assertEqual(site.calls, 3)

    def test_reports_hold_no_descriptors(self):
        self.use_module()
        program = """if True:
            import mcpw, os, sys
            mcpw.scan(sys.argv[1])  # libuv keeps one pipe for the process from its first loop on
            def descriptors():
                return [fd for fd in range(256) if os.path.exists(fd)]
            before = descriptors()
            kept = [make(sys.argv[1]) for make in (mcpw.check, mcpw.scan, mcpw.lint)]
            assert descriptors() == before
        """
        config = self.config(a=self.puppet(open_tool("do")))
        subprocess.run([sys.executable, "-Bc", program, config], env=self.env, check=True)
