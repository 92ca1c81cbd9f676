"""mcpw.aio. Windows Python runs these tests too."""

import asyncio
import contextvars
import json
import subprocess
import sys
import threading
import unittest

import mcpw
from harness import HERE, Machine, tool

# It answers `meet` once `count` such calls are open, and so only if they overlap.
SERVER = """
import json, sys
log, waiting = open(sys.argv[1], "a"), []

def send(**members):
    print(json.dumps({"jsonrpc": "2.0", **members}), flush=True)

for line in sys.stdin:
    print(line.strip(), file=log, flush=True)
    message = json.loads(line)
    method, params = message.get("method"), message.get("params", {})
    if method == "initialize":
        offer = {"tools": {}, "prompts": {}}
        send(id=message["id"], result={"protocolVersion": "2025-06-18", "capabilities": offer})
    elif method == "tools/list":
        tools = [{"name": "hang", "inputSchema": {"type": "object"}}]
        send(id=message["id"], result={"tools": tools})
    elif method == "prompts/list" and "cursor" not in params:
        send(id=message["id"], result={"prompts": [], "nextCursor": "never"})
    elif params.get("name") == "die":
        sys.exit("out of coffee")
    elif params.get("name") == "meet":
        waiting.append(message)
        if len(waiting) == params["arguments"]["count"]:
            for call in reversed(waiting):
                send(id=call["id"], result={"structuredContent": call["params"]["arguments"]})
            waiting.clear()
log.write('{"method": "the end"}\\n')
"""
SLOW_END = """
import os, time
log.flush()
while not os.path.exists("may-end"):
    time.sleep(0.01)
log.write('{"method": "saved"}\\n')
"""
LIVELY = [sys.executable, "-B", str(HERE.parent / "protocol/rpc/fake_lively.py")]


async def until(condition):
    async def look():
        while not condition():
            await asyncio.sleep(0.01)

    await asyncio.wait_for(look(), 30)


def runs(test):
    """Each test gets an event loop of its own, and must leave no task or thread in it."""

    async def checked(self):
        await asyncio.wait_for(test(self), 100)
        self.assertEqual(asyncio.all_tasks(), {asyncio.current_task()})
        await until(lambda: not any(t.name.startswith("mcpw") for t in threading.enumerate()))

    def run(self):
        with self.assertNoLogs("asyncio"):
            asyncio.run(checked(self))

    return run


class Asynchronous(Machine):
    def setUp(self):
        super().setUp()
        self.here = {"cwd": self.project, "env": self.env}
        self.log = self.write("received.jsonl", "")
        self.command = [sys.executable, "-S", str(self.write("server.py", SERVER)), str(self.log)]

    def connect(self, command=None, **options):
        return mcpw.aio.connect(command or self.command, **options, **self.here)

    def received(self, method):
        lines = self.log.read_text().split("\n")[:-1]
        return [message for message in map(json.loads, lines) if message.get("method") == method]

    async def cancel(self, task):
        task.cancel()
        with self.assertRaises(asyncio.CancelledError):
            await task

    async def assertCancels(self, method):
        """The last such request, and no other."""
        await until(lambda: self.received("notifications/cancelled"))
        told = [note["params"]["requestId"] for note in self.received("notifications/cancelled")]
        self.assertEqual(told, [self.received(method)[-1]["id"]])


class Connections(Asynchronous):
    async def meet(self, count):
        async with self.connect() as server:
            calls = (server.call("meet", count=count, n=n) for n in range(count))
            results = await asyncio.gather(*calls)
        self.assertEqual([result.structured_content["n"] for result in results], [*range(count)])

    @runs
    async def test_a_thousand_calls_overlap(self):
        await self.meet(1000)

    def test_it_works_in_one_event_loop_after_another_and_in_a_thread(self):
        asyncio.run(self.meet(2))
        asyncio.run(self.meet(2))
        asyncio.run(asyncio.to_thread(asyncio.run, self.meet(2)))
        self.assertEqual(len(self.received("tools/call")), 6)

    @runs
    async def test_results_are_those_of_a_blocking_connection(self):
        asked = {"tools": (), "prompts": (), "resources": (), "read_resource": ("note:1",)}
        asked.update(get_prompt=("greet",), call=("echo", {"a": "é"}), request=("prompts/list",))
        with mcpw.connect(LIVELY, **self.here) as blocking:
            async with self.connect(LIVELY) as server:
                self.assertEqual(server.info, blocking.info)
                for name, arguments in asked.items():
                    expected = getattr(blocking, name)(*arguments)
                    self.assertEqual(await getattr(server, name)(*arguments), expected)

    @runs
    async def test_cancelling_a_task_cancels_its_request_and_no_other(self):
        async with self.connect() as server:
            other = asyncio.create_task(server.call("meet", count=2))
            task = asyncio.create_task(server.call("hang"))
            await until(lambda: len(self.received("tools/call")) == 2)
            await self.cancel(task)
            await self.assertCancels("tools/call")
            await asyncio.gather(other, server.call("meet", count=2))

    @runs
    async def test_a_list_is_cancelled_at_a_later_page(self):
        async with self.connect() as server:
            task = asyncio.create_task(server.prompts())
            await until(lambda: len(self.received("prompts/list")) == 2)
            await self.cancel(task)
            await self.assertCancels("prompts/list")

    @runs
    async def test_a_timeout_cancels_the_request(self):
        async with self.connect(timeout=3) as server:
            with self.assertRaises(mcpw.TimedOutError):
                await server.call("hang")
            await self.assertCancels("tools/call")

    @runs
    async def test_a_server_that_dies_fails_each_call_with_its_last_words(self):
        async with self.connect() as server:
            calls = server.call("hang"), server.call("die")
            for error in await asyncio.gather(*calls, return_exceptions=True):
                self.assertIsInstance(error, mcpw.UnreachableError)
                self.assertIn("out of coffee", error.hint)

    @runs
    async def test_a_failed_start_is_raised_on_entering(self):
        for command, error in (
            (["no-such-program"], mcpw.NotFoundError),
            ([sys.executable, "-Sc", "pass"], mcpw.UnreachableError),
        ):
            with self.assertRaises(error):
                async with self.connect(command):
                    self.fail("entered")

    @runs
    async def test_an_exception_ends_the_calls_and_the_server(self):
        with self.assertRaises(ZeroDivisionError):
            async with self.connect() as server:
                task = asyncio.create_task(server.call("hang"))
                await until(lambda: self.received("tools/call"))
                raise ZeroDivisionError
        self.assertTrue(self.received("the end"))
        await self.assertCancels("tools/call")
        with self.assertRaisesRegex(mcpw.CancelledError, "closed during the call"):
            await task
        with self.assertRaisesRegex(mcpw.ArgumentError, "is closed"):
            await server.tools()

    @runs
    async def test_the_event_loop_runs_while_a_server_ends(self):
        self.write("server.py", SERVER + SLOW_END)

        async def let_it_end():
            await until(lambda: self.received("the end"))
            self.write("may-end", "")

        async with self.connect() as server:
            await server.call("meet", count=1)
            task = asyncio.create_task(let_it_end())
        await task
        self.assertTrue(self.received("saved"))

    @runs
    async def test_a_connection_refuses_another_event_loop(self):
        async with self.connect() as server:
            with self.assertRaisesRegex(mcpw.ArgumentError, "another event loop"):
                await asyncio.to_thread(asyncio.run, server.tools())


class Callbacks(Asynchronous):
    @runs
    async def test_progress_comes_in_order_and_in_the_context_of_its_call(self):
        name, seen = contextvars.ContextVar("name"), {"a": [], "b": []}

        async def work(mine, steps):
            name.set(mine)
            await server.call("work", steps=steps)
            self.assertEqual(seen[mine], [*range(steps)])

        def note(progress):
            seen[name.get()].append(progress.progress)

        async with self.connect(LIVELY, on_progress=note) as server:
            await asyncio.gather(work("a", 3), work("b", 5))

    @runs
    async def test_a_callback_may_wait_and_use_the_connection(self):
        async def fill_in(_form):
            return {"who": (await server.prompts())[0].name}

        modern = [*LIVELY, "modern-only"]
        async with self.connect(modern, protocol="modern", on_elicit=fill_in) as server:
            answers = (await server.call("ask")).structured_content
        self.assertEqual(answers["form"], {"action": "accept", "content": {"who": "greet"}})

    @runs
    async def test_leaving_cancels_a_callback_that_still_waits(self):
        began = asyncio.Event()

        async def wait(*_):
            began.set()
            await asyncio.Future()

        async with self.connect(LIVELY, on_notification=wait) as server:
            await server.call("change")
            await began.wait()

    @runs
    async def test_an_exception_in_a_callback_is_raised_by_the_call(self):
        async with self.connect(LIVELY, on_progress=lambda _: 1 / 0) as server:
            with self.assertRaises(ZeroDivisionError):
                await server.call("work", steps=1)

    @runs
    async def test_or_else_at_the_end_of_the_block(self):
        call_has_ended, is_failing = asyncio.Event(), asyncio.Event()

        async def fail_later(*_):
            await call_has_ended.wait()
            is_failing.set()
            raise ZeroDivisionError

        with self.assertRaises(ZeroDivisionError):
            async with self.connect(LIVELY, on_notification=fail_later) as server:
                await server.call("change")
                call_has_ended.set()
                await is_failing.wait()


class Commands(Asynchronous):
    @runs
    async def test_results_are_those_of_the_blocking_calls(self):
        here = {"configs": self.config(one=self.server(tool("echo"))), **self.here}
        snapshot, lint, tools, answer, audit = await asyncio.gather(
            mcpw.aio.scan(**here),
            mcpw.aio.lint(**here),
            mcpw.aio.tools(**here),
            mcpw.aio.call("one.echo", **here),
            mcpw.aio.audit(**here),
        )
        self.assertEqual(snapshot.totals, mcpw.scan(**here).totals)
        self.assertEqual((lint, audit), (mcpw.lint(**here), mcpw.audit(**here)))
        self.assertEqual((tools, answer), (mcpw.tools(**here), mcpw.call("one.echo", **here)))
        with self.assertRaises(mcpw.NotFoundError):
            await mcpw.aio.call("one.other", **here)

    @runs
    async def test_cancelling_a_call_tells_the_server(self):
        call = mcpw.aio.call("one.hang", command=self.command, name="one", **self.here)
        task = asyncio.create_task(call)
        await until(lambda: self.received("tools/call"))
        await self.cancel(task)
        await self.assertCancels("tools/call")

    @runs
    async def test_progress_comes_on_the_event_loop(self):
        seen = []

        def note(done, total):
            seen.append((done, total, asyncio.get_running_loop()))

        config = self.config(one=self.server(tool("a")))
        await mcpw.aio.scan(config, progress=note, **self.here)
        self.assertEqual(seen[-1], (1, 1, asyncio.get_running_loop()))
        with self.assertRaises(ZeroDivisionError):
            await mcpw.aio.scan(config, progress=lambda *_: 1 / 0, **self.here)

    @runs
    async def test_consent_is_awaited_or_refused_but_never_taken_for_a_yes(self):
        entry, asked = self.server(tool("a")), asyncio.Event()
        self.config(".mcp.json", one=entry)

        async def refuse(_):
            return False

        async def ponder(_):
            asked.set()
            await asyncio.Future()

        snapshot = await mcpw.aio.scan(consent=refuse, **self.here)
        self.assertEqual({row.status for row in snapshot.servers}, {"untrusted"})
        with self.assertRaisesRegex(mcpw.ArgumentError, "asynchronous"):
            mcpw.scan(consent=refuse, **self.here)
        task = asyncio.create_task(mcpw.aio.scan(consent=ponder, **self.here))
        await asked.wait()
        await self.cancel(task)
        self.assertEqual(self.starts(entry), [])


class Importing(unittest.TestCase):
    def test_asyncio_is_imported_only_for_those_who_use_it(self):
        program = "import sys, mcpw; assert 'asyncio' not in sys.modules; mcpw.aio.connect"
        subprocess.run([sys.executable, "-Bc", program], check=True)
