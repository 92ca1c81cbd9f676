"""The Python module."""

import gc
import locale
import os
import pickle
import shutil
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from unittest import mock

import mcpw
from harness import HERE, Machine, is_running, tool, wait_until
from reference import free_port


class InProcess(Machine):
    def setUp(self):
        super().setUp()
        self.here = {"cwd": self.project, "env": self.env}


class Counting(InProcess):
    def test_count_and_encode(self):
        self.assertEqual(mcpw.count("hello world"), 2)
        self.assertEqual(mcpw.encode(b"hello world", "o200k_base"), [24912, 2375])
        self.assertEqual(mcpw.encode(""), [])
        self.assertEqual(mcpw.count("a\0b \ud83d"), mcpw.count("a\0b \ufffd"))
        self.assertEqual(mcpw.count("hello", tokenizer=len), 5)

    def test_wide_bytes_are_refused_by_name(self):
        for codec in ("utf-16", "utf-16-be", "utf-32-le"):
            for function in (mcpw.count, mcpw.encode, lambda text: mcpw.count(text, len)):
                with self.assertRaisesRegex(ValueError, codec[:6].upper()):
                    function("hello world".encode(codec))

    def test_errors_are_exceptions(self):
        with self.assertRaisesRegex(ValueError, "o200k_base"):
            mcpw.count("a", "gpt")
        with self.assertRaises(mcpw.NotFoundError):
            mcpw.Snapshot.load(self.path("missing.json"))
        with self.assertRaisesRegex(mcpw.NotFoundError, "nope.json"):
            mcpw.scan("nope.json", **self.here)
        with self.assertRaises(ValueError):
            mcpw.call(None, configs=self.config(a=self.server()), **self.here)
        with self.assertRaisesRegex(TypeError, "server"):
            mcpw.scan(server="a", **self.here)
        with self.assertRaises(ValueError):
            mcpw.scan([], **self.here)


class Scanning(InProcess):
    def test_a_scan_is_data_and_a_report(self):
        config = self.config(one=self.server(tool("a", "a tool")), two=self.server(crash="no"))
        steps = []
        snapshot = mcpw.scan([config], progress=lambda *step: steps.append(step), **self.here)
        one, two = snapshot.servers
        self.assertEqual(
            (snapshot.totals.tokens, one.tools[0].name, one.source_path), (14, "a", config)
        )
        self.assertEqual((two.status, two.stderr), ("error", "no"))
        self.assertEqual(steps, [(0, 2), (1, 2), (2, 2)])
        self.assertIn("| **one** |", snapshot.render("markdown"))
        self.assertEqual(pickle.loads(pickle.dumps(snapshot)), snapshot)
        self.assertRaises(mcpw.LimitError, snapshot.check_budget, 13)
        self.assertRaises(mcpw.IncompleteError, snapshot.check_budget, 14)

    def test_diff(self):
        snapshot = mcpw.scan(tools_file=self.write("t.json", [tool("a")]), name="one", **self.here)
        snapshot.save(self.path("saved.json"))
        self.assertEqual(mcpw.diff(self.path("saved.json"), snapshot).servers[0].change, "same")
        grown = mcpw.diff(snapshot, HERE / "mcp-weight-snapshot.json")
        del snapshot
        self.assertEqual(grown.totals.after_tokens, 1538 + 805)
        self.assertRaises(mcpw.IncompleteError, grown.check_gate, tokens=9999)
        self.assertRaises(mcpw.LimitError, grown.check_gate, tokens=0)

    def test_any_callable_is_a_tokenizer_and_its_exception_arrives(self):
        hanging = self.server(hang=True)
        self.assertEqual(
            mcpw.scan(
                self.config(a=self.server(tool("a", "a tool"))), tokenizer=len, **self.here
            ).totals.tokens,
            42,
        )
        with self.assertRaises(ZeroDivisionError):
            mcpw.scan(
                self.config(a=self.server(tool("a")), b=hanging),
                tokenizer=lambda _: 1 // 0,
                **self.here,
            )
        self.assertFalse(any(map(is_running, self.starts(hanging))))

    def test_ctrl_c_interrupts_a_scan_and_leaves_no_child(self):
        hanging = self.server(hang=True)
        self.addCleanup(
            signal.signal, signal.SIGINT, signal.signal(signal.SIGINT, signal.default_int_handler)
        )

        def interrupt():
            wait_until(lambda: self.starts(hanging))
            os.kill(os.getpid(), signal.SIGINT)

        threading.Thread(target=interrupt).start()
        with self.assertRaises(KeyboardInterrupt):
            mcpw.scan(self.config(a=hanging), timeout=600, **self.here)
        self.assertFalse(is_running(self.starts(hanging)[0]))

    def test_a_snapshot_tells_how_it_was_made(self):
        saved = self.write("t.json", [tool("a")])
        made = mcpw.scan(tools_file=saved, tokenizer="o200k_base", context_window=999, **self.here)
        made.save(self.path("saved.json"))
        for snapshot in made, mcpw.Snapshot.load(self.path("saved.json")):
            self.assertEqual((snapshot.tokenizer, snapshot.context_window), ("o200k_base", 999))

    def test_a_stored_snapshot_keeps_what_each_client_sends(self):
        self.config("~/.gemini/settings.json", one=self.server(tool("a"), instructions="Hi."))
        made = mcpw.scan(**self.here)
        made.save(self.path("saved.json"))
        loaded = mcpw.Snapshot.load(self.path("saved.json"))
        self.assertEqual(made.clients[0].model_tokenizer, "gemini")
        self.assertGreater(made.clients[0].sent_tokens, made.servers[0].sent_tokens)
        self.assertEqual((loaded.clients, loaded.totals), (made.clients, made.totals))

    def test_the_hosts_locale_changes_nothing(self):
        made = shutil.which("localedef") and subprocess.run(
            ["localedef", "-i", "tr_TR", "-f", "UTF-8", self.root / "tr_TR.UTF-8"],
            capture_output=True,
        )
        if not made or made.returncode != 0:
            self.skipTest("cannot make a locale with a decimal comma and a dotless i")
        saved = self.write("t.json", [tool("Id", n={"default": 0.25, "maximum": 1.5e300})])
        plain = mcpw.scan(tools_file=saved, context_window=1001, **self.here)
        self.addCleanup(locale.setlocale, locale.LC_ALL, locale.setlocale(locale.LC_ALL))
        with mock.patch.dict(os.environ, LOCPATH=str(self.root)):
            locale.setlocale(locale.LC_ALL, "tr_TR.UTF-8")
        turkish = mcpw.scan(tools_file=saved, context_window=1001, **self.here)
        self.assertEqual(locale.str(0.5), "0,5")
        self.assertEqual(
            (turkish.servers[0].tools, turkish.clients), (plain.servers[0].tools, plain.clients)
        )

    def test_consent(self):
        self.config(".mcp.json", theirs=self.server(tool("a")))
        self.assertEqual([e.state for e in mcpw.read_config(**self.here).entries], ["untrusted"])
        self.assertEqual(
            mcpw.scan(consent=lambda entry: entry.name == "ours", **self.here).totals.ok, 0
        )
        self.assertEqual([entry.name for entry in mcpw.trust(**self.here)], ["theirs"])
        self.assertEqual(mcpw.scan(**self.here).totals.ok, 1)
        self.assertEqual(mcpw.revoke_trust(**self.here), 1)

    def test_threads_scan_side_by_side(self):
        configs = [
            self.config(f"{n}.json", a=self.server(*[tool(f"t{i}") for i in range(n)]))
            for n in range(8)
        ]
        with ThreadPoolExecutor(8) as pool:
            counts = pool.map(lambda config: mcpw.scan(config, **self.here).totals.tools, configs)
        self.assertEqual(list(counts), list(range(8)))

    def test_a_thousand_scans_leak_neither_memory_nor_descriptors(self):
        if not Path("/proc/self/statm").exists():
            self.skipTest("measures through /proc")
        answers = (
            'read l; echo \'{"jsonrpc":"2.0","id":1,"result":{"protocolVersion":"2025-11-25",'
            '"capabilities":{"tools":{}}}}\'; read l; read l; '
            'echo \'{"jsonrpc":"2.0","id":2,"result":{"tools":[{"name":"a"}]}}\'; read l'
        )
        config = self.config(
            good={"command": "sh", "args": ["-c", answers]}, bad={"command": "false"}
        )

        def after(scans):
            for _ in range(scans):
                self.assertEqual(mcpw.scan(config, **self.here).totals.tools, 1)
            gc.collect()
            pages = int(Path("/proc/self/statm").read_text().split()[1])
            return pages * os.sysconf("SC_PAGE_SIZE"), len(list(Path("/proc/self/fd").iterdir()))

        (memory, descriptors), (memory_later, descriptors_later) = after(100), after(1000)
        self.assertEqual(descriptors_later, descriptors)
        # The smallest object that a scan could leak is an arena of 4 KB.
        self.assertLess(memory_later - memory, 1000 * 1024)


class Toolbox(InProcess):
    def test_tools_and_call(self):
        config = self.config(
            s=self.server(tool("add_note", n={"type": "integer"})), bad=self.server(crash="no")
        )
        with self.assertWarnsRegex(RuntimeWarning, "bad"):
            (found,) = mcpw.tools(search="add a note", configs=config, **self.here)
        self.assertEqual((found.name, found.signature), ("s.add_note", "(n?: integer)"))
        answer = mcpw.call(found.name, {"n": 1}, configs=config, **self.here)
        self.assertEqual((answer.text, answer.result["structuredContent"]), ('{"n": 1}', {"n": 1}))
        self.assertRaises(
            ValueError, mcpw.call, found.name, {"n": "1"}, configs=config, **self.here
        )


class Preflight(InProcess):
    def test_check_and_fix(self):
        path = self.write(".mcp.json", '{"mcpServers": {"a": {"command": "cat",}}}')
        report = mcpw.check(".mcp.json", **self.here)
        (finding,) = report.findings
        self.assertEqual((report.outcome, finding.rule), ("bad_file", "trailing-comma"))
        self.assertEqual((finding.file, finding.line, finding.column), (path, 1, 39))
        self.assertIsNone(mcpw.fix(path, dry_run=True, **self.here).files[0].backup)
        self.assertTrue(mcpw.fix(path, **self.here).files[0].backup.exists())
        self.assertEqual(mcpw.check(path, **self.here).verdicts[0].verdict, "launchable")

    def test_check_for_another_platform(self):
        path = self.config(".mcp.json", a={"command": "npx", "args": ["notes@1.0.0"]})
        report = mcpw.check(path, platform="windows", portable=True, **self.here)
        self.assertEqual([finding.rule for finding in report.findings], ["needs-cmd"])

    def test_lint(self):
        saved = self.write("t.json", [tool("a", tags={"type": "array"})])
        report = mcpw.lint(tools_file=saved, tokenizer=len, **self.here)
        self.assertEqual((report.outcome, report.findings[0].tool), ("faulty", "a"))

    def test_audit(self):
        config = self.config(a={"command": "npx", "args": ["-y", "notes@1.0.0"]})
        report = mcpw.audit(config, registry=f"http://127.0.0.1:{free_port()}", **self.here)
        self.assertEqual((report.outcome, report.packages[0].name), ("unknown", "notes"))


class Connecting(InProcess):
    def test_call(self):
        entry = self.server(tool("echo"))
        with mcpw.connect([entry["command"], *entry["args"]], **self.here) as server:
            self.assertEqual(
                server.call("echo", {"a": 1}, tool="b").structured_content, {"a": 1, "tool": "b"}
            )
        self.assertFalse(is_running(self.starts(entry)[0]))
        self.assertRaises(ValueError, server.call, "echo")

    def test_a_crash_brings_the_servers_last_words(self):
        entry = self.server(crash="no database")
        with mcpw.connect([entry["command"], *entry["args"]], **self.here) as server:
            self.assertRaisesRegex(ConnectionError, "no database", server.tools)

    def lively(self, era, **options):
        command = [sys.executable, "-BS", HERE.parent / "protocol/rpc/fake_lively.py", era]
        server = mcpw.connect(command, **options, **self.here)
        self.addCleanup(server.close)
        return server

    def test_typed_results(self):
        server = self.lively("legacy")
        self.assertHas(vars(server.info), name="fake", instructions="Be\0brief.", transport="stdio")
        self.assertEqual(server.tools()[0].input_schema, {"type": "object"})
        self.assertEqual(server.resources()[0].mime_type, "text/plain")
        self.assertEqual(server.prompts()[0].arguments, (mcpw.PromptArgument("who"),))
        self.assertEqual(bytes(server.read_resource("note:1")[0]), b"\0\xff")
        self.assertEqual(server.get_prompt("greet", who="you").messages[0].content.text, "Hello")
        self.assertEqual(server.call("echo").text, "done")
        self.assertRaises(mcpw.RemoteError, server.request, "fail", {"message": "No"})

    def test_callbacks(self):
        for era in ("legacy", "modern-only"):
            steps, notices = [], {}
            server = self.lively(
                era,
                on_progress=steps.append,
                on_notification=notices.__setitem__,
                on_elicit=lambda form: {"asked": form.message},
            )
            server.call("work", steps=2)
            server.call("change")
            server.poll(0.001)
            self.assertEqual(steps, [mcpw.Progress(0), mcpw.Progress(1)])
            self.assertIn("notifications/tools/list_changed", notices)
            self.assertEqual(
                server.call("ask").structured_content,
                {"form": {"action": "accept", "content": {"asked": "Who?"}}},
            )

    def test_what_a_callback_raises_reaches_the_caller(self):
        server = self.lively("legacy", on_elicit=lambda _: server.tools())
        self.assertRaisesRegex(mcpw.ArgumentError, "a callback cannot", server.call, "ask")
