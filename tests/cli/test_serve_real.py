"""The official TypeScript clients, through the proxy, in front of the reference servers."""

import json
import subprocess

from harness import MCPW
from reference import RealServers
from session import Proxying, text_of


def through(mode, server, tool, kind, arguments):
    if mode == "search":
        via = "call_readonly" if kind == "read" else "call_tool"
        return {"name": via, "arguments": {"name": f"{server}__{tool}", "arguments": arguments}}
    if mode == "grouped":
        return {"name": f"{server}_{kind}", "arguments": {"action": tool, "arguments": arguments}}
    return {"name": f"{server}__{tool}", "arguments": arguments}


class Official(RealServers, Proxying):
    def drive(self, kind, calls, *flags):
        command = [
            "node",
            self.beside_modules("clients.mjs"),
            kind,
            json.dumps(calls),
            MCPW,
            "serve",
        ]
        done = subprocess.run(
            [*command, *map(str, flags)],
            cwd=self.project,
            env=self.env,
            capture_output=True,
            text=True,
        )
        self.assertEqual(done.returncode, 0, done.stderr)
        report = json.loads(done.stdout)
        return report, [text_of({"result": result}) for result in report["results"]]

    def test_every_client_through_every_mode(self):
        long = self.write("long.txt", "".join(f"line {n}\n" for n in range(9000)))
        config = self.config(
            fs=self.reference("filesystem"),  # it gets its folder from the client's roots
            all=self.reference("everything"),
            new=self.node(self.beside_modules("modern_only.mjs")),
        )
        calls = [
            ("fs", "read_text_file", "read", {"path": str(long)}),
            ("all", "get-structured-content", "read", {"location": "Chicago"}),
            ("all", "trigger-elicitation-request", "write", {}),
            ("new", "greet", "write", {"name": "you"}),
        ]
        for kind in ("v1", "legacy", "modern"):
            for mode in ("full", "grouped", "search", "code", "auto"):
                with self.subTest(kind=kind, mode=mode):
                    planned = [through(mode, *call) for call in calls]
                    report, texts = self.drive(kind, planned, "--config", config, "--mode", mode)
                    self.assertRegex(texts[0], r"(?s)line 0\n.*\nref: /[^\n]*$")
                    self.assertIn("temperature", texts[1])
                    self.assertIn("declined", texts[2])
                    self.assertEqual(texts[3], "Hello, you")
                    self.assertEqual("all__echo" in report["tools"], mode == "full")
                    self.assertTrue(report["prompts"] and report["resources"])

    def test_a_nested_edit_in_brief_mode(self):
        config = self.config(fs=self.reference("filesystem"), all=self.reference("everything"))
        for kind in ("v1", "modern"):
            note = self.write("note.txt", "old\n")
            edits = [{"oldText": "old", "newText": "older"}]
            call = {"name": "fs__edit_file", "arguments": {"path": str(note), "edits": edits}}
            _, texts = self.drive(kind, [call, call], "--config", config, "--mode", "brief")
            self.assertRegex(texts[0], r"(?s)^NOTHING RAN.*oldText")
            self.assertEqual(note.read_text(), "older\n")

    def test_a_client_falls_back_in_front_of_one_legacy_server(self):
        server = self.reference("everything")
        calls = [{"name": "trigger-elicitation-request", "arguments": {}}]
        _, texts = self.drive("auto", calls, "--", server["command"], *server["args"])
        self.assertIn("declined", texts[0])

    def test_remote_servers(self):
        for transport, path in (("streamableHttp", "/mcp"), ("sse", "/sse")):
            calls = [
                {"name": "echo", "arguments": {"message": "far"}},
                {"name": "trigger-elicitation-request", "arguments": {}},
            ]
            url = self.everything_over(transport) + path
            for _ in ("asked", "cached"):
                _, texts = self.drive("v1", calls, "--url", url)
                self.assertEqual(texts[0], "Echo: far")
                self.assertIn("declined", texts[1])
