"""What the module's objects hold on to, and what a fork or a cancellation leaves of them."""

import asyncio
import subprocess
import sys
import textwrap

import mcpw
from harness import MCPW, Machine, is_running, tool
from test_python_aio import runs, until


class Programs(Machine):
    def setUp(self):
        super().setUp()
        self.entry = self.server(tool("echo"))

    def run_program(self, *parts):
        start = (
            "import asyncio, gc, os, resource, sys, threading, mcpw\n"
            f"command = {[self.entry['command'], *self.entry['args']]!a}\n"
            f"here = dict(cwd={str(self.project)!a}, env={self.env!a})\n"
        )
        program = start + "".join(map(textwrap.dedent, parts))
        done = subprocess.run(
            [sys.executable, "-Bc", program], capture_output=True, text=True, timeout=250
        )
        self.assertEqual((done.returncode, done.stderr), (0, ""))


class Descriptors(Programs):
    def test_two_thousand_reports_of_each_kind_hold_none(self):
        self.write("tools.json", {"tools": [tool("echo")]})
        self.write("empty.jsonl", "")
        self.config(one={"url": "http://127.0.0.1:1/mcp", "type": "http"})
        self.run_program(f"""
            resource.setrlimit(resource.RLIMIT_NOFILE, (64, 64))
            saved = dict(tools_file="tools.json", **here)
            snapshot = mcpw.scan(**saved)
            makers = [
                lambda: mcpw.scan(**saved),
                lambda: mcpw.lint(**saved),
                lambda: mcpw.diff(snapshot, snapshot),
                lambda: mcpw.check("stack.json", **here),
                lambda: mcpw.fix("stack.json", dry_run=True, **here),
                lambda: mcpw.audit("stack.json", **here),
                lambda: mcpw.usage("empty.jsonl", **here),
                lambda: mcpw.logout("one", "stack.json", **here),
                lambda: mcpw.slim("stack.json", program={MCPW!a}, **here),
                lambda: mcpw.unslim(dry_run=True, **here),
            ]
            kept = [make() for make in makers for _ in range(2000)]
            kinds = {{type(report) for report in kept}}
            assert kinds == set(mcpw._records.Report.__subclasses__()), kinds
            assert all(report.render("json") for report in kept[::2000])
        """)

    def test_nor_do_closed_connections_and_the_errors_of_failed_ones(self):
        self.run_program("""
            resource.setrlimit(resource.RLIMIT_NOFILE, (64, 64))
            kept = []

            async def main():
                for _ in range(30):
                    async with mcpw.aio.connect(command, **here) as server:
                        kept.append(server)
                    try:
                        mcpw.connect(["no-such-program"], **here)
                    except mcpw.NotFoundError as error:
                        kept.append(error)

            asyncio.run(main())
        """)


class Forks(Programs):
    HELPERS = """
        import warnings
        warnings.simplefilter("ignore", DeprecationWarning)

        def is_refused(work):
            try:
                work()
            except mcpw.ArgumentError as error:
                return "before a fork" in str(error)

        def in_child(work):
            if os.fork() == 0:
                work()
                sys.exit()
            assert os.wait()[1] == 0
    """

    def test_a_child_is_refused_and_leaves_the_server_running(self):
        self.run_program(
            self.HELPERS,
            """
            def use():
                for work in (server.tools, server.poll, lambda: server.info):
                    assert is_refused(work)
                assert is_refused(lambda: server.call("echo"))
                with mcpw.connect(command, **here) as own:
                    assert own.tools()

            def collect():
                del globals()["server"]
                gc.collect()

            server = mcpw.connect(command, **here)
            for work in (use, use, collect, lambda: server.close(), lambda: None):
                in_child(work)
                assert server.call("echo", a=1).structured_content == {"a": 1}
            """,
        )

    def test_also_while_another_thread_is_in_a_call(self):
        self.run_program(
            self.HELPERS,
            """
            sent = threading.Event()
            channel = mcpw.Channel(lambda _: sent.set())
            server = mcpw.connect(channel, **here)

            def wait():
                try:
                    server.tools()
                except mcpw.UnreachableError:
                    pass

            threading.Thread(target=wait).start()
            while not server._turn.locked():
                sent.wait()
            in_child(lambda: sys.exit(not is_refused(server.tools)))
            channel.end()
            """,
        )

    def test_also_a_server_that_is_running(self):
        self.run_program(
            self.HELPERS,
            """
            (questions, ask), (hear, answers) = os.pipe(), os.pipe()
            server = mcpw.ToolServer("parent")
            threading.Thread(target=server.run, args=(questions, answers)).start()

            def ping():
                os.write(ask, b'{"jsonrpc":"2.0","id":1,"method":"ping"}\\n')
                assert b'"result"' in os.read(hear, 1000)

            ping()
            in_child(lambda: sys.exit(not is_refused(lambda: server.run(questions, answers))))
            ping()
            os.close(ask)
            """,
        )

    def test_also_an_asynchronous_connection(self):
        self.run_program(
            self.HELPERS,
            """
            async def main():
                async with mcpw.aio.connect(command, **here) as server:
                    if (child := os.fork()) == 0:
                        refused = is_refused(lambda: asyncio.run(server.tools()))
                    else:
                        assert os.waitpid(child, 0)[1] == 0
                        assert await asyncio.wait_for(server.tools(), 30)
                if child == 0:
                    os._exit(not refused)

            asyncio.run(main())
            """,
        )


class Cancelling(Machine):
    async def assertEndsItsServer(self, work):
        entry = self.server(hang=True)
        task = asyncio.create_task(work([entry["command"], *entry["args"]]))
        await until(lambda: self.starts(entry))
        while not task.done():
            task.cancel()
            await asyncio.sleep(0.01)
        self.assertTrue(task.cancelled())
        self.assertFalse(is_running(self.starts(entry)[0]))

    @runs
    async def test_a_scan_has_ended_its_servers_however_often_it_is_cancelled(self):
        await self.assertEndsItsServer(
            lambda command: mcpw.aio.scan(command=command, timeout=100, env=self.env)
        )

    @runs
    async def test_so_has_a_connection_in_its_handshake(self):
        async def connect(command):
            async with mcpw.aio.connect(command, env=self.env):
                self.fail("entered")

        await self.assertEndsItsServer(connect)
