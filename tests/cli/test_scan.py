"""mcpw scan: weights, rows and reports."""

import json
import os
import resource
import signal
import subprocess
import sys
from pathlib import Path

from harness import Machine, is_running, tool, wait_until

SECRET = "correct-horse-5150"


class Weights(Machine):
    def test_figures_are_those_of_mcp_weight(self):
        schema = (
            '{"$schema":"x","required":["z"],"additionalProperties":false,"properties":'
            '{"z":{"minimum":1.0,"type":"number"},"10":{},"2":{}},"type":"object"}'
        )
        awkward = {"name": "a", "description": "é 😀", "inputSchema": json.loads(schema)}
        config = self.config(one=self.server(tool("a", "a tool")), two=self.server(awkward))
        rows = self.scan("--config", config)
        self.assertHas(rows["one"]["tools"][0], tokens=14, chars=42, estimate=11)
        self.assertHas(
            rows["two"]["tools"][0], tokens=45, chars=148, descriptionChars=4, schemaChars=141
        )

    def test_a_row_describes_its_server(self):
        entry = self.server(tool("a"), instructions="Be brief.", prompts=[{"name": "p"}])
        row = self.scan("--config", self.config(one=entry))["one"]
        self.assertHas(row, status="ok", transport="stdio", serverVersion="scripted@1")
        self.assertHas(
            row, protocolVersion="2025-06-18", instructionTokens=3, prompts=1, resources=0
        )
        wire = json.dumps([tool("a")], separators=(",", ":"))
        self.assertEqual(row["wireTokens"], int(self.mcpw("count", stdin=wire).stdout))

    def test_a_text_report_keeps_what_its_options_need(self):
        config = self.config(one=self.server(tool("a")))
        row = self.scan("--config", config)["one"]
        self.assertRegex(row["tools"][0]["hash"], "^[0-9a-f]{16}$")
        verbose = " ".join(self.mcpw("scan", "--verbose", "--config", config).stdout.split())
        self.assertIn(f"tools/list reply: {row['wireTokens']}.", verbose)
        path = Path(config).with_name("saved.json")
        self.mcpw("scan", "--out", path, "--config", config)
        self.assertHas(json.loads(path.read_text())["servers"][0], tools=row["tools"])

    def test_odd_tools_are_weighed(self):
        odd = [
            {"name": "bare"},
            tool("odd", "<|endoftext|> \ud83d \0"),
            {"name": "n", "description": None},
        ]
        row = self.scan("--config", self.config(one=self.server(*odd)))["one"]
        self.assertEqual([t["name"] for t in row["tools"] if t["tokens"] > 0], ["bare", "odd", "n"])

    def test_a_saved_list_weighs_the_same_as_its_server(self):
        live = self.scan("--config", self.config(one=self.server(tool("a"))))["one"]
        for content in ({"tools": [tool("a")]}, {"result": {"tools": [tool("a")]}}, [tool("a")]):
            saved = self.write(
                "list.json", "\ufeff" + json.dumps(content, indent=1).replace("\n", "\r\n")
            )
            self.assertEqual(
                self.scan("--tools", saved, "--name", "one")["one"]["tools"], live["tools"]
            )

    def test_each_client_has_its_own_window_but_a_server_starts_once(self):
        entry = self.server(tool("a", "word " * 500))
        self.config("~/.cursor/mcp.json", one=entry)
        self.config("~/.gemini/settings.json", one=entry)
        report = self.json("scan", "--context-window", 1000)
        cursor, gemini = sorted(report["clients"], key=lambda window: window["client"])
        self.assertEqual(len(self.starts(entry)), 1)
        self.assertEqual(report["totals"]["tokens"], 2 * cursor["tokens"])
        self.assertEqual(cursor["windowPercent"], cursor["tokens"] / 10)
        self.assertLess(cursor["upfrontTokens"], 10)
        self.assertGreater(gemini["upfrontTokens"], gemini["tokens"])

    def test_each_project_has_its_own_window(self):
        light, heavy = self.server(tool("a")), self.server(tool("a"), tool("b"))
        projects = {"/p1": {"mcpServers": {"own": heavy}}, "/p2": {"mcpServers": {"shared": heavy}}}
        config = self.write(".claude.json", {"mcpServers": {"shared": light}, "projects": projects})
        windows = self.json("scan", "--config", config)["clients"]
        self.assertEqual({w["project"]: w["tools"] for w in windows}, {"/p1": 3, "/p2": 2})

    def test_deferral_and_filters_change_only_what_goes_up_front(self):
        entry = self.server(tool("a", "word " * 200), tool("b", "word " * 200))
        deferred = self.scan("--config", self.config(".mcp.json", one=entry))["one"]
        eager = self.scan("--config", self.config(".mcp.json", one={**entry, "alwaysLoad": True}))[
            "one"
        ]
        config = self.config(".kiro/settings/mcp.json", one={**entry, "disabledTools": ["b"]})
        filtered = self.scan("--config", config)["one"]
        self.assertEqual(
            [row["upfrontTokens"] // 200 for row in (deferred, eager, filtered)], [0, 2, 1]
        )
        self.assertEqual(filtered["totalTokens"], eager["totalTokens"])
        self.assertTrue(filtered["tools"][1]["filtered"])


class Precedence(Machine):
    def test_opencode_2_replaces_an_entry_that_opencode_1_merges(self):
        entry = self.server(tool("a"))
        local = {"type": "local", "command": [entry["command"], *entry["args"]]}
        user = {"mcp": {"s": {**local, "environment": {"MODE": "user"}}}}
        self.write("~/.config/opencode/opencode.json", user)
        for servers, keys in (({"s": local}, ["MODE"]), ({"servers": {"s": local}}, None)):
            self.write("opencode.json", {"mcp": servers})
            rows = {row["status"]: row for row in self.json("scan", "--trust-project")["servers"]}
            self.assertEqual((set(rows), rows["ok"].get("envKeys")), ({"ok", "shadowed"}, keys))

    def test_an_administrators_allow_list_switches_the_rest_off(self):
        self.config("~/.claude.json", listed=self.server(), other=self.server())
        settings = {"allowedMcpServers": [{"serverName": "listed"}]}
        self.write(self.root / "etc/claude-code/managed-settings.json", settings)
        statuses = {name: row["status"] for name, row in self.scan().items()}
        self.assertEqual(statuses, {"listed": "ok", "other": "disabled"})


class Failures(Machine):
    def test_each_failure_costs_only_its_row(self):
        hanging = self.server(hang=True)
        config = self.config(
            crash={**self.server(crash="locked by {API_TOKEN}"), "env": {"API_TOKEN": SECRET}},
            echo={**self.server(version="{API_TOKEN}"), "env": {"API_TOKEN": SECRET}},
            hang=hanging,
            missing={"command": "mcpw-no-such-command"},
            url={"url": "not a url"},
            args={"command": "cat", "args": "-u"},
            off={**self.server(), "disabled": True},
            mute=self.server(tool("a"), resources=None),
        )
        rows = self.scan(
            "--config", config, "--config", self.write("bad.json", "{"), "--timeout", 1500
        )
        failed = dict.fromkeys(("crash", "missing", "url", "args"), "error")
        self.assertEqual(
            {name: row["status"] for name, row in rows.items()},
            {**failed, "hang": "timeout", "off": "disabled", "mute": "ok", "echo": "ok"},
        )
        self.assertTrue(
            all(rows[name]["error"] and rows[name]["hint"] for name in [*failed, "hang"])
        )
        self.assertHas(rows["crash"], stderr="locked by ***", envKeys=["API_TOKEN"])
        self.assertNotIn(SECRET, json.dumps(rows))
        self.assertFalse(any(map(is_running, self.starts(hanging))))

    def test_starved_servers_do_not_time_out(self):
        if not hasattr(os, "sched_setaffinity"):
            self.skipTest("the test cannot confine itself to one CPU")
        cpus = os.sched_getaffinity(0)
        self.addCleanup(os.sched_setaffinity, 0, cpus)
        os.sched_setaffinity(0, {min(cpus)})
        config = self.config(**{f"s{i}": self.server(work=0.15) for i in range(24)})
        self.assertEqual(
            self.json("scan", "--config", config, "--timeout", 2000)["totals"]["ok"], 24
        )

    def test_servers_that_are_slow_to_end_fit_in_a_macs_descriptors(self):
        limits = resource.getrlimit(resource.RLIMIT_NOFILE)
        self.addCleanup(resource.setrlimit, resource.RLIMIT_NOFILE, limits)
        resource.setrlimit(resource.RLIMIT_NOFILE, (256, limits[1]))
        lingering = ["-c", 'trap "" TERM; "$@"; sleep 60', "-", sys.executable]
        servers = {
            f"s{i}": {"command": "sh", "args": lingering + self.server()["args"]} for i in range(96)
        }
        self.assertEqual(self.json("scan", "--config", self.config(**servers))["totals"]["ok"], 96)

    def test_more_servers_than_run_at_once(self):
        config = self.config(
            **{f"s{i}": {"command": "sh", "args": ["-c", f"exit {i}"]} for i in range(120)}
        )
        self.assertEqual(self.json("scan", "--config", config)["totals"]["failed"], 120)

    def test_a_signal_ends_the_children_first(self):
        for number in (signal.SIGINT, signal.SIGTERM):
            entry = self.server(hang=True)
            scan = self.start(
                "scan",
                "--config",
                self.config(one=entry),
                preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
            )
            wait_until(lambda entry=entry: self.starts(entry))
            scan.send_signal(number)
            self.assertEqual(scan.wait(30), -number)
            self.assertFalse(is_running(self.starts(entry)[0]))

    def test_a_misspelt_command_key_is_named(self):
        text = self.mcpw("--config", self.config(git={"comand": "uvx"})).stdout
        self.assertIn('next: rename "comand" to "command"', text)

    def test_no_servers_is_a_failure_that_says_why(self):
        self.assertIn("no MCP servers", self.mcpw("scan", status=1).stderr)
        chosen = self.mcpw("scan", "--client", "cursor", status=1)
        self.assertIn("in the clients that you chose", chosen.stderr)
        broken = self.write("bad.json", '{"mcpServers": {\n  "a": “b”}}')
        self.assertIn(
            "bad.json:2:8: error: a curly", self.mcpw("--config", broken, status=1).stderr
        )

    def test_a_budget_needs_every_server_weighed(self):
        entry = self.server(tool("a", "a tool"), instructions="Be brief.")
        command = ("--", entry["command"], *entry["args"])
        self.mcpw("scan", "--budget", 17, *command)
        self.assertIn(
            "1 over the budget", self.mcpw("scan", "--budget", 16, *command, status=2).stderr
        )
        self.mcpw("scan", "--budget", 17, "--", sys.executable, "-c", "", status=1)
        broken = self.write("bad.json", "{")
        self.mcpw(
            "scan", "--budget", 17, "--config", self.config(a=entry), "--config", broken, status=1
        )


class Reports(Machine):
    def test_the_snapshot_is_fit_to_commit(self):
        missing = {"command": str(self.project / "bin/server")}
        self.config(
            ".mcp.json",
            one=self.server(tool("a")),
            crash=self.server(crash="noise"),
            missing=missing,
        )
        self.config("~/.cursor/mcp.json", two=self.server(tool("a")))
        self.mcpw("scan", "--trust-project", "--out", "weights.json")
        first = self.path("weights.json").read_text()
        for unwanted in ("startupMs", "noise", str(self.root)):
            self.assertNotIn(unwanted, first)
        paths = {row["sourcePath"] for row in json.loads(first)["servers"]}
        self.assertEqual(paths, {".mcp.json", "~/.cursor/mcp.json"})

        checked_out = self.write("weights.json", first.replace("\n", "\r\n")).read_bytes()
        self.mcpw("scan", "--trust-project", "--out", "weights.json")
        self.assertEqual(self.path("weights.json").read_bytes(), checked_out)

    def test_the_table_fits_the_width(self):
        config = self.config(**{"日本語" * 20: self.server(tool("t" * 90))})
        for columns in (50, 80, 120):
            self.env["COLUMNS"] = str(columns)
            table = self.mcpw("scan", "--config", config).stdout
            widths = [len(line) + sum(c in "日本語" for c in line) for line in table.splitlines()]
            self.assertLessEqual(max(widths), columns, table)

    def test_a_servers_text_stays_text(self):
        hostile = "\x1b]0;x\x07<img src=x>|[a](http://b)\n# @all"
        config = self.config(
            **{hostile: self.server(tool(hostile)), "c": self.server(crash=hostile)}
        )
        self.assertNotRegex(self.mcpw("scan", "-v", "--config", config).stdout, "[\x1b\x07]|\n#")
        markdown = self.mcpw("scan", "-v", "--config", config, "--format", "markdown").stdout
        self.assertNotRegex(markdown, r"<img|[^\\]\]\(|\n#|@all|http://|&gt;\|")

    def test_a_report_that_cannot_be_written_is_a_failure(self):
        if not self.path("/dev/full").exists():
            self.skipTest("no /dev/full")
        with self.path("/dev/full").open("w") as full:
            scan = self.start(
                "--config", self.config(a=self.server()), stdout=full, stderr=subprocess.PIPE
            )
            self.assertIn(b"No space left", scan.communicate()[1])
        self.assertEqual(scan.returncode, 1)
