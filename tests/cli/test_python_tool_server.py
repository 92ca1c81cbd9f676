"""ToolServer as its clients see it: async tools, cancellation, and what it keeps off stdout."""

import asyncio
import json
import os
import signal
import sys
import unittest

import mcpw
from harness import HERE
from session import Proxying, text_of

EXAMPLE = HERE.parents[1] / "examples/notes_server.py"

SERVER = """
import asyncio, contextvars, os, subprocess, sys, mcpw
server = mcpw.ToolServer("py")
barrier, arrived, log = asyncio.Event(), [], []
user = contextvars.ContextVar("user", default="nobody")

@server.tool()
async def meet(number: int, of: int):
    arrived.append(number)
    if len(arrived) == of:
        barrier.set()
    await barrier.wait()
    server.progress(number)
    return number

@server.tool()
async def hang():
    try:
        await asyncio.to_thread(server.progress, 1)
        await asyncio.Event().wait()
    finally:
        await asyncio.sleep(0)
        print("cleaned up")
        log.append("cancelled")

@server.tool()
async def history():
    while not log:
        await asyncio.sleep(0.01)
    return log

@server.tool()
def note(word: str):
    log.append(word)

@server.tool()
async def fail(by_cancelling: bool):
    raise asyncio.CancelledError("inner") if by_cancelling else KeyError("gone")

@server.tool()
async def greet():
    asked = [server.ask("elicitation/create", {"message": word}) for word in ("First?", "Last?")]
    return " ".join(answer["content"]["name"] for answer in await asyncio.gather(*asked))

@server.tool()
async def become(name: str):
    before = user.get()
    user.set(name)
    server.remove_tool("note")
    return before

@server.tool()
def chatter():
    print("from print")
    os.write(1, b"from C")
    subprocess.run([sys.executable, "-c", "import sys; print('from a child', sys.stdin.read())"])
    return "quiet"

print("from the start")
server.run()
"""

PLAIN = """
import asyncio, mcpw
server = mcpw.ToolServer("py")

@server.tool()
def own_loop():
    print("from print")
    return asyncio.run(asyncio.sleep(0, "ran"))

@server.tool()
def awaitable():
    return asyncio.sleep(0, "awaited")

server.run()
"""


class Serving(Proxying):
    def setUp(self):
        super().setUp()
        self.env.update({name: os.environ[name] for name in ("PYTHONPATH", "MCPW_LIBRARY")})

    def python(self, program=SERVER, **client):
        return self.talk_to(sys.executable, "-BWerror", "-c", program, **client)

    def hang(self, client):
        number = client.begin("tools/call", {"name": "hang"}, progressToken=1)
        client.notice("notifications/progress")
        return number

    def test_calls_overlap_and_keep_their_own_progress(self):
        client = self.python()
        calls = [{"name": "meet", "arguments": {"number": n, "of": 50}} for n in range(50)]
        begun = [client.begin("tools/call", call, progressToken=n) for n, call in enumerate(calls)]
        self.assertEqual([int(text_of(client.reply_to(n))) for n in begun], list(range(50)))
        for _ in calls:
            told = client.notice("notifications/progress")["params"]
            self.assertEqual(told["progress"], told["progressToken"])

    def test_a_cancellation_cancels_the_task(self):
        client = self.python()
        client.send(method="notifications/cancelled", params={"requestId": self.hang(client)})
        self.assertEqual(client.echo("history"), ["cancelled"])
        self.assertEqual(client.unclaimed, [])

    def test_tasks_clean_up_when_the_client_leaves(self):
        client = self.python()
        self.hang(client)
        self.assertEqual((client.close(), self.log()), (0, "from the start\ncleaned up\n"))

    def test_ctrl_c(self):
        client = self.python()
        self.hang(client)
        client.process.send_signal(signal.SIGINT)
        self.assertEqual(client.process.wait(30), -signal.SIGINT)
        client.close()
        self.assertIn("cleaned up", self.log())

    def test_a_wrong_argument_runs_nothing(self):
        client = self.python()
        self.assertFails(client.call("note", word=1), 'arguments: "word" must be a string')
        client.call("note", word="ran")
        self.assertEqual(client.echo("history"), ["ran"])

    def test_an_exception_is_a_failed_result(self):
        client = self.python()
        self.assertFails(client.call("fail", by_cancelling=False), "KeyError: 'gone'")
        self.assertFails(client.call("fail", by_cancelling=True), "CancelledError")

    def test_asking(self):
        answers = {"elicitation/create": {"action": "accept", "content": {"name": "you"}}}
        for modern in (False, True):
            client = self.python(modern=modern, capabilities={"elicitation": {}}, answers=answers)
            self.assertEqual(client.text("greet"), "you you")
        self.assertFails(self.python().call("greet"), "has not declared elicitation")

    def test_a_call_changes_the_list_but_not_the_variables_of_later_calls(self):
        client = self.python()
        client.tools()
        self.assertEqual({client.text("become", name=str(n)) for n in range(50)}, {"nobody"})
        client.notice("notifications/tools/list_changed")

    def test_what_a_tool_prints_goes_to_stderr(self):
        self.assertEqual(self.python().text("chatter"), "quiet")
        self.assertEqual(self.log(), "from the start\nfrom print\nfrom Cfrom a child \n")

    def test_a_server_of_plain_tools_starts_asyncio_only_for_an_awaitable(self):
        client = self.python(PLAIN)
        self.assertEqual((client.text("own_loop"), client.text("awaitable")), ("ran", "awaited"))
        self.assertEqual((client.close(), self.log()), (0, "from print\n"))

    def test_the_example(self):
        report = self.mcpw("lint", "--strict", "--json", "--", sys.executable, "-B", EXAMPLE)
        self.assertEqual(json.loads(report.stdout)["findings"], [])
        client = self.talk_to(sys.executable, "-B", EXAMPLE)
        waiting = client.begin("tools/call", {"name": "wait_for_note"}, progressToken=1)
        client.notice("notifications/progress")
        note = {"text": "Buy tea", "priority": "high", "due": "2030-01-31", "tags": ["a", "b"]}
        self.assertEqual(client.text("add_note", note=note), "That is note 1.")
        self.assertEqual(client.reply_to(waiting)["result"]["structuredContent"], note)
        self.assertEqual(client.echo("find_notes", word="tea"), {"notes": [note]})


class InsideAnEventLoop(unittest.IsolatedAsyncioTestCase):
    async def test_serving_until_it_is_cancelled(self):
        server, started, ended = mcpw.ToolServer("inner"), asyncio.Event(), asyncio.Event()

        @server.tool()
        async def hang():
            started.set()
            try:
                await asyncio.Event().wait()
            finally:
                ended.set()

        channel = mcpw.Channel(lambda _: None)
        serving = asyncio.create_task(server.serve(channel=channel))
        channel.receive(b'{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"hang"}}')
        await asyncio.wait_for(started.wait(), 30)
        serving.cancel()
        await asyncio.wait([serving])
        self.assertTrue(serving.cancelled() and ended.is_set())
        self.assertEqual(asyncio.all_tasks(), {asyncio.current_task()})

    async def test_wrong_uses_say_what_to_do(self):
        async def streaming():
            yield

        server = mcpw.ToolServer("inner")
        with self.assertRaisesRegex(mcpw.ArgumentError, r"write @server.tool\(\)"):
            server.tool(streaming)
        with self.assertRaisesRegex(mcpw.ArgumentError, "await server.ask"):
            server.tool()(streaming)
        with self.assertRaisesRegex(mcpw.ArgumentError, "only an async tool"):
            await server.ask("roots/list")
        server.tool()(asyncio.sleep)
        with self.assertRaisesRegex(mcpw.ArgumentError, "await server.serve"):
            server.run(channel=mcpw.Channel(print))
