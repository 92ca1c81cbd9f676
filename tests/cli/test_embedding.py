"""A host brings its own transport, and reads the library's log."""

import subprocess
import sys
import threading
import unittest
from pathlib import Path

import mcpw
from harness import MCPW


class Channels(unittest.TestCase):
    def test_the_c_example(self):
        example = Path(MCPW).parents[1] / "examples/own_transport"
        done = subprocess.run([example], capture_output=True, text=True, env={}, check=True)
        self.assertIn('"text":"hello"', done.stdout)
        self.assertRegex(done.stderr, r"\[4\] sent request \d+, tools/call\n")

    def test_a_client_and_a_server_on_two_threads(self):
        server = mcpw.ToolServer("echo")
        server.tool(name="echo")(lambda text: text)
        server_end = mcpw.Channel(lambda message: client_end.receive(message))
        client_end = mcpw.Channel(server_end.receive, server_end.end)
        thread = threading.Thread(target=server.run, kwargs={"channel": server_end}, daemon=True)
        thread.start()
        with mcpw.connect(client_end, env={}) as client:
            self.assertEqual(client.call("echo", text="é\n" * 100_000).text, "é\n" * 100_000)
        thread.join(30)
        self.assertFalse(thread.is_alive())
        with self.assertRaisesRegex(mcpw.ArgumentError, "a channel of its own"):
            mcpw.connect(client_end, env={})
        with self.assertRaisesRegex(mcpw.Error, "has ended"):
            client_end.receive(b"{}")

    def test_the_end_of_a_channel_fails_the_open_request(self):
        channel = mcpw.Channel(lambda _: channel.end())
        failure = self.assertRaisesRegex(mcpw.Error, "closed the connection")
        with failure, mcpw.connect(channel, env={}) as client:
            client.tools()

    def test_a_send_that_raises_fails_the_request(self):
        channel = mcpw.Channel(lambda _: 1 / 0)
        failure = self.assertRaisesRegex(mcpw.Error, "could not send")
        with self.assertLogs("mcpw") as log, failure, mcpw.connect(channel, env={}) as client:
            client.tools()
        self.assertIn("ZeroDivisionError", "".join(log.output))


class Fork(unittest.TestCase):
    def test_children_can_each_run_a_server_that_was_made_before_the_fork(self):
        program = """if True:
            import mcpw, os
            server = mcpw.ToolServer("forked")
            ends = []
            for _ in range(3):
                questions, answers = os.pipe(), os.pipe()
                if os.fork() == 0:
                    os.close(questions[1])
                    server.run(questions[0], answers[1])
                    os._exit(0)
                ends.append((questions[1], answers[0]))
            for ask, hear in ends * 20:
                os.write(ask, b'{"jsonrpc":"2.0","id":1,"method":"ping"}\\n')
                assert b'"result"' in os.read(hear, 1000)"""
        subprocess.run([sys.executable, "-Bc", program], check=True, timeout=60)


class Log(unittest.TestCase):
    def test_secrets_are_masked(self):
        server = """if True:
            import json, os, sys
            for line in sys.stdin:
                error = {"code": 1, "message": "bad key " + os.environ["API_KEY"]}
                reply = {"jsonrpc": "2.0", "id": json.loads(line).get("id"), "error": error}
                print(json.dumps(reply), flush=True)"""
        command, env = [sys.executable, "-Sc", server], {"API_KEY": "sw0rdfish-sw0rdfish"}
        with (
            self.assertLogs("mcpw", "DEBUG") as logs,
            self.assertRaises(mcpw.Error),
            mcpw.connect(command, env=env) as client,
        ):
            client.tools()
        log = "\n".join(logs.output)
        self.assertIn("INFO:mcpw:connecting to ", log)
        self.assertIn("DEBUG:mcpw:sent request 1, initialize", log)
        self.assertRegex(log, "WARNING:mcpw:initialize failed: .*bad key")
        self.assertNotIn("sw0rdfish", log)
