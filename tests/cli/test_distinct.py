"""mcpw scan as it is read: what each client sends, and each server once, with its memory."""

import json
import re
import shlex
import shutil
import sys

from harness import MCPW, Machine, tool

CONFIGS = (
    "~/.claude.json",
    "~/.cursor/mcp.json",
    "~/.gemini/settings.json",
    "~/.copilot/mcp-config.json",
    "~/.kiro/settings/mcp.json",
)


def command_line(entry):
    return [entry["command"], *entry["args"]]


def cells(text, first):
    """The row of a text table that starts with `first`."""
    rows = [re.split(r"  +", line) for line in text.splitlines()]
    (row,) = (row for row in rows if row[0] == first)
    return row


class Distinct(Machine):
    def names(self, **servers):
        rows = self.scan("--config", self.config(**servers))
        return [row["distinctName"] for row in rows.values()]

    def test_eight_servers_in_five_clients_fit_on_a_screen(self):
        self.needs_memory_figures()  # or a further line says why the memory is unknown
        servers = {f"s{i}": self.server(tool("a"), tool("b")) for i in range(8)}
        for path in CONFIGS:
            self.config(path, **servers)
        self.env["COLUMNS"] = "80"
        text = self.mcpw().stdout
        self.assertLessEqual(len(text.splitlines()), 23, text)
        self.assertLessEqual(max(map(len, text.splitlines())), 80, text)
        self.assertEqual(cells(text, "s3")[:3], ["s3", "all 5", "2"])
        self.assertIn("8 of 8 servers: 16 tools", text)
        report = self.json("scan")
        self.assertHas(report["totals"], servers=40, tools=80)
        self.assertHas(report["distinctTotals"], servers=8, ok=8, tools=16)
        self.assertEqual(report["distinctTotals"]["tokens"] * 5, report["totals"]["tokens"])

    def test_a_long_list_of_clients_costs_no_column(self):
        servers = {name: self.server(tool("a")) for name in ("sequential-thinking", "most", "few")}
        for number, path in enumerate(CONFIGS):
            kept = list(servers.items())[: (1, 2, 3, 3, 3)[number]]
            self.config(path, **dict(kept), broken={"command": "mcpw-no-such-command"})
        self.env["COLUMNS"] = "80"
        text = self.mcpw("scan").stdout
        self.assertEqual(cells(text, "most")[1], "all but claude-code")
        self.assertEqual(cells(text, "SERVER")[-2:], ["STARTUP", "MEMORY"])

    def test_a_proxy_a_name_or_a_filter_makes_no_second_server(self):
        entry = self.server(tool("a"), tool("b"))
        serve = ["serve", "--mode", "search", "--", *command_line(entry)]
        self.config(CONFIGS[0], notes={"command": MCPW, "args": serve})
        self.config(CONFIGS[1], memo=entry)
        self.config(CONFIGS[2], notes={**entry, "excludeTools": ["b"]})
        self.config(CONFIGS[4], notes={**entry, "disabled": True})
        report = self.json("scan")
        direct = next(row for row in report["servers"] if row["name"] == "memo")
        self.assertHas(report["distinctTotals"], servers=1, tools=2, tokens=direct["totalTokens"])
        proxied = [row["client"] for row in report["servers"] if row.get("proxied")]
        self.assertEqual(proxied, ["claude-code"])
        self.env["COLUMNS"] = "200"
        markdown = self.mcpw("scan", "--format", "markdown").stdout
        self.assertRegex(markdown, r"\*\*(notes, memo|memo, notes)\*\* \| all 4; ")
        for difference in ("claude-code (wrapped)", "kiro (disabled)"):
            self.assertIn(difference, markdown)

    def test_other_spellings_of_a_command_are_the_same_server(self):
        def off(*words):
            return {"command": words[0], "args": words[1:], "disabled": True}

        names = self.names(
            a=off("npx", "-y", "notes"),
            b=off("npx", "notes@latest"),
            c=off("cmd", "/c", "npx", "notes"),
            d=off("npx", "notes@1.0.0"),
            e=off("npx", "notes", "--read-only"),
            f=off("cat"),
            g=off(shutil.which("cat", path=self.env["PATH"])),
        )
        self.assertEqual(names, ["a", "a", "a", "d", "e", "f", "f"])

    def test_other_variables_or_files_make_another_server(self):
        entry = self.server(tool("a"))
        names = self.names(a={**entry, "env": {"DB": "1"}}, b={**entry, "env": {"DB": "2"}})
        self.assertEqual(names, ["a", "b"])
        relative = {"mcpServers": {"app": {"command": "cat", "args": ["x"], "disabled": True}}}
        projects = {str(self.write(f"{name}/x", "").parent): relative for name in ("p", "q")}
        report = self.json("scan", "--config", self.write(".claude.json", {"projects": projects}))
        self.assertEqual([row["distinctName"] for row in report["servers"]], ["app", "app (2)"])

    def test_the_entry_that_runs_keeps_the_plain_name(self):
        self.config(CONFIGS[0], one=self.server(tool("a")))
        self.config(CONFIGS[4], one=self.server(tool("b")))
        for off in (CONFIGS[1], CONFIGS[2]):
            self.config(off, one={"command": "cat", "args": 1})
        rows = self.json("scan")["servers"]
        running = [row["distinctName"] for row in rows if row["status"] == "ok"]
        self.assertEqual(running, ["one", "one (2)"])

    def test_a_failure_in_many_clients_is_told_once(self):
        broken = self.server(crash="no database")
        for path in CONFIGS:
            self.config(path, db=broken)
        for form in ("text", "markdown", "html"):
            report = self.mcpw("scan", "--format", form).stdout
            self.assertEqual(len(re.findall("(stderr: |<pre>)no database", report)), 1, form)


class Headline(Machine):
    def test_each_client_has_its_own_share_of_its_own_window(self):
        entry = self.server(tool("a", "word " * 20000))
        self.config(CONFIGS[0], one=entry)
        self.write(CONFIGS[2], {"mcpServers": {"one": entry}, "model": {"name": "gemini-2.5-pro"}})
        windows = {window["client"]: window for window in self.json("scan")["clients"]}
        claude, gemini = windows["claude-code"], windows["gemini-cli"]
        share = round(gemini["sentTokens"] / 1048576, 4) + 1e-9  # Halves round up.
        text = self.mcpw("scan").stdout
        self.assertIn("Estimated", text.splitlines()[0])
        self.assertEqual(
            cells(text, "gemini-cli")[1:5],
            ["gemini-2.5-pro", f"{gemini['sentTokens']:,}", f"{share:.1%}", "1,048,576"],
        )
        row = cells(text, "claude-code")
        self.assertEqual(row[1:3], [claude["model"] + "*", f"{claude['sentTokens']:,}"])
        self.assertRegex(row[3], r"^<?0\.0\d%$")
        self.assertEqual(row[5], f"{claude['laterTokens']:,}")
        self.assertIn(claude["assumption"], " ".join(text.split()))


class Memory(Machine):
    def launched_by(self, name, prelude=""):
        """An entry whose launcher stays, and starts the server in a session of its own."""
        python = self.root / name
        python.symlink_to(sys.executable)
        server = command_line(self.server(tool("a")))
        holder = f"import subprocess; {prelude}subprocess.run({server})"
        launcher = [sys.executable, "-S", "-c", holder]
        script = f"import subprocess; subprocess.run({launcher}, start_new_session=True)"
        return {"command": str(python), "args": ["-S", "-c", script]}

    def test_the_whole_tree_counts_and_no_other(self):
        self.needs_memory_figures()
        heavy = self.launched_by("heavy", "held = b'x' * 100_000_000; ")
        config = self.config(heavy=heavy, light=self.launched_by("light"))
        report = self.json("scan", "--config", config)
        heavy, light = (row["memoryBytes"] for row in report["servers"])
        self.assertAlmostEqual(heavy - light, 100_000_000, delta=10_000_000)
        self.assertEqual(report["distinctTotals"]["memoryBytes"], heavy + light)
        for form in ("text", "markdown", "html"):
            text = self.mcpw("scan", "--config", config, "--format", form).stdout
            self.assertRegex(text, r"\d m?s\b.* 1\d\d MB|\d m?s</td><td[^>]*>1\d\d MB")

    def test_a_container_is_unknown(self):
        server = shlex.join(command_line(self.server(tool("a"))))
        docker = self.write("bin/docker", f"#!/bin/sh\n{server}\nexit\n")
        docker.chmod(0o755)
        config = self.config(boxed={"command": str(docker), "args": ["run", "-i", "image"]})
        self.assertNotIn("memoryBytes", self.scan("--config", config)["boxed"])
        text = self.mcpw("scan", "--config", config).stdout
        self.assertEqual(cells(text, "boxed")[-1], "unknown")
        self.assertIn("a container is unknown", " ".join(text.split()))

    def test_memory_is_neither_committed_nor_compared(self):
        self.needs_memory_figures()
        config = self.config(one=self.server(tool("a")))
        self.mcpw("scan", "--config", config, "--out", "saved.json")
        self.assertNotIn("memoryBytes", self.path("saved.json").read_text())
        report = self.json("scan", "--config", config)
        before = self.write("before.json", json.dumps(report))
        report["servers"][0]["memoryBytes"] *= 10
        after = self.write("after.json", json.dumps(report))
        changes = self.json("diff", before, after, "--fail-over", 0)["servers"]
        self.assertEqual([row for row in changes if row["change"] != "same"], [])
