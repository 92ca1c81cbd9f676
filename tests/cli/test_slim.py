"""mcpw slim."""

import json
import os
import pty
import shutil
import subprocess
import sys
import threading
import time
import unittest
from pathlib import Path

from harness import MCPW, Machine, tool
from test_usage import claude, claude_result, jsonl

TOOLS = [tool(f"get_{n}", f"Reads record {n}. " + "It is long. " * 40) for n in range(12)]
APPLY = "slim", "--apply", "--yes"
FULL = *APPLY, "--mode", "full"


class Slimming(Machine):
    def heavy(self, **more):
        return {**self.server(*TOOLS), **more}

    def plan(self, *args, **options):
        return {row["name"]: row for row in self.json("slim", *args, **options)["servers"]}

    def apply(self, *args, **options):
        return self.plan("--apply", "--yes", *args, **options)

    def listed(self, *args):
        return [each["name"] for each in self.scan(*args)["a"]["tools"]]

    def plain_folders(self):
        """Our own files, in a path without the spaces that the scratch home has."""
        folder = self.root.with_name(self.root.name.replace(" ", "").replace("é", ""))
        folder.symlink_to(self.home)
        self.addCleanup(folder.unlink)
        self.env.update(XDG_DATA_HOME=f"{folder}/data", XDG_CONFIG_HOME=f"{folder}/.config")

    def called(self, *names):
        blocks = [{"type": "tool_use", "id": n, "name": n, "input": {}} for n in names]
        line = {"type": "assistant", "sessionId": "s", "timestamp": "2026-05-04T10:00:00Z"}
        line["message"] = {"role": "assistant", "content": blocks}
        self.write("~/.claude/projects/p/s.jsonl", json.dumps(line) + "\n")


class Libraries(Slimming):
    @unittest.skipUnless(sys.platform == "linux", "needs LD_LIBRARY_PATH")
    @unittest.skipIf(os.environ.get("MCPW_TEST_LIBRARIES") == "link", "-Dcurl=link links it")
    def test_the_copy_and_undo_survive_the_loss_of_libstemmer(self):
        # The loader finds these empty files first, and then gives up on their names.
        for ending in ".0d", ".0", ".2", ".3", "":
            folder = self.write(f"lost/libstemmer.so{ending}", "").parent
        path = self.config("~/.claude.json", a=self.heavy())
        before = path.read_bytes()
        self.apply("--mode", "brief")
        copy = json.loads(path.read_text())["mcpServers"]["a"]["command"]
        self.env["LD_LIBRARY_PATH"] = str(folder)
        self.assertIn("get_11", self.listed())
        self.mcpw("call", "a.get_1")
        undo = [copy, "slim", "--undo"]
        subprocess.run(undo, env=self.env, cwd=self.project, check=True, capture_output=True)
        self.assertEqual(path.read_bytes(), before)


class OneServerInTwoClients(Slimming):
    def setUp(self):
        super().setUp()
        self.claude = self.config("~/.claude.json", a=(entry := self.heavy()))
        self.config("~/.gemini/settings.json", a=entry)

    def assert_one_server(self):
        self.assertEqual(len(self.json("tools")), len(TOOLS))
        self.mcpw("call", "a.get_1")

    def test_it_stays_one_server_when_either_or_both_are_wrapped(self):
        self.apply("--mode", "brief", "--client", "gemini-cli")
        self.assert_one_server()
        self.apply("--mode", "brief")
        self.assertIn("--policy", self.claude.read_text())
        self.assert_one_server()

    def test_the_policy_of_one_is_not_passed_by_way_of_the_other(self):
        self.apply("--mode", "brief")
        words = json.loads(self.claude.read_text())["mcpServers"]["a"]["args"]
        policy = Path(words[words.index("--policy") + 1])
        policy.write_text(policy.read_text().replace('"deny": []', '"deny": ["get_1"]'))
        self.assertIn("has different policies", self.mcpw("call", "a.get_1", status=1).stderr)


class Plan(Slimming):
    def test_its_figures_are_what_a_scan_then_finds(self):
        path = self.config("~/.claude.json", a=self.heavy())
        before, row = path.read_bytes(), self.plan()["a"]
        self.assertEqual(path.read_bytes(), before)
        self.assertEqual(list(self.home.iterdir()), [path])
        self.assertHas(row, action="wrap", mode="full", use="unknown", deferred=True)
        for mode, key in (None, "nowTokens"), ("full", "fullTokens"), ("search", "searchTokens"):
            if mode:
                self.apply("--mode", mode)
            found = self.scan()["a"]
            self.assertEqual(found["totalTokens"] + found["instructionTokens"], row[key])

    def test_pins_and_unused_servers(self):
        self.config("~/.claude.json", a=self.heavy(), idle=self.heavy())
        self.called("mcp__a__get_1")
        self.write("AGENTS.md", "Prefer get_2 to get_2x and forget_3.")
        self.write(".claude/settings.json", {"permissions": {"ask": ["mcp__a__get_4"]}})
        text = self.mcpw("slim", "-v", "--mode", "search").stdout
        self.assertIn(
            "get_1 (used); get_2 (named in AGENTS.md); get_4 (named in .claude/settings.json)", text
        )
        self.assertIn("never used idle in 1 conversation since 2026-05-04", text)
        self.assertIn("not advised", text)
        self.apply("--mode", "search")
        self.path("AGENTS.md").unlink()
        self.assertHas(self.apply()["a"], action="keep", mode="search")
        self.assertEqual({n for n in self.listed() if "get" in n}, {"get_1", "get_2", "get_4"})

    def test_pins_from_imports_and_nested_rules(self):
        self.config("~/.claude.json", a=self.heavy())
        self.write("CLAUDE.md", "See @docs/a.md, and @~/mine.md. Ask me@other.md")
        self.write("docs/a.md", "get_1\r\n@b.md\r\n")
        self.write("docs/b.md", "get_2 @../CLAUDE.md")
        self.write("~/mine.md", "get_3")
        self.write("other.md", "get_4")
        rule = self.write(".cursor/rules/a/b/RULE.md", "get_5")
        rule.with_name("loop").symlink_to(rule.parents[2])
        pins = [pin["tool"] for pin in self.plan()["a"]["pins"]]
        self.assertEqual(pins, ["get_1", "get_2", "get_3", "get_5"])

    def test_a_tiny_native_server_gains_nothing_however_slowly_it_starts(self):
        # Python under another name stands in for a compiled server.
        native = self.root / "native"
        native.symlink_to(sys.executable)
        script = self.write("script", f'#!/bin/sh\nexec "{native}" "$@"\n')
        script.chmod(0o755)
        tiny = self.server(tool("now", "The time."), work=0.1)
        self.config(
            "~/.claude.json",
            python=tiny,
            script={**tiny, "command": str(script)},
            native={**tiny, "command": str(native)},
            large=self.heavy(command=str(native)),
        )
        rows = self.plan()
        self.assertEqual([row["action"] for row in rows.values()], ["wrap"] * 2 + ["leave"] * 2)
        self.assertHas(self.plan("--mode", "full")["large"], action="wrap", trims=True)
        self.assertIn("would gain nothing", rows["native"]["reason"])
        self.assertIn("costs more", self.plan("--mode", "search")["python"]["reason"])
        call = claude("mcp__native__now", "c"), claude_result("c", "tick tock " * 9000)
        self.write("~/.claude/projects/p/s.jsonl", jsonl(*call))
        self.assertHas(self.plan()["native"], action="wrap")

    def test_the_diff_is_legible_whatever_a_server_is_called(self):
        entry = self.heavy(env={"type": "walrus", "b": "walrus"})
        self.config(
            "~/.claude.json", **dict.fromkeys(["ev", "venv", "reader", "env", "AWS"], entry)
        )
        self.write(
            "~/.codex/config.toml",
            f"[mcp_servers.env]\ncommand = '{entry['command']}'\nargs = {entry['args']}\n"
            "[mcp_servers.env.env]\ntype = 'walrus'\n",
        )
        text = self.mcpw("slim", "-v").stdout
        self.assertEqual(text.count('"serve"'), 6)
        self.assertNotRegex(text, r"walrus|\*{7}")

    def test_an_entry_that_was_wrapped_on_windows_is_undone_anywhere(self):
        ours = ["serve", "--name", "a", "--policy", r"C:\Users\me\.config\mcpw\policies\a-1.json"]
        entry = {"command": r"C:\Users\me\mcpw.exe", "args": [*ours, "--", "npx", "a"]}
        path = self.config("~/.claude.json", a=entry)
        self.mcpw("slim", "--undo")
        servers = json.loads(path.read_text())["mcpServers"]
        self.assertEqual(servers, {"a": {"command": "npx", "args": ["a"]}})

    def test_a_proxy_behind_a_launcher_is_not_wrapped_again(self):
        self.env["PATH"] = str(self.root / "nothing")
        lines = {"npx": "npx -y mcpw serve -- a", "cmd": "cmd /c MCPW.EXE serve -- a"}
        words = {name: line.split() for name, line in lines.items()}
        entries = {name: {"command": each[0], "args": each[1:]} for name, each in words.items()}
        self.config("~/.claude.json", **entries)
        reasons = {name: row["reason"] for name, row in self.plan().items()}
        self.assertEqual(reasons, dict.fromkeys(lines, "it already runs `mcpw serve`"))

    def test_what_is_left_alone(self):
        by_hand = self.heavy()
        by_hand = {"command": MCPW, "args": ["serve", "--", by_hand["command"], *by_hand["args"]]}
        path = self.config(
            "~/.claude.json",
            empty=self.server(),
            crash=self.server(crash="no"),
            far={"type": "http", "url": "http://127.0.0.1:1/mcp"},
            hand=by_hand,
            **{"${A}": self.heavy()},
        )
        theirs = self.heavy()
        self.config(".mcp.json", theirs=theirs)
        before, rows = path.read_bytes(), self.apply()
        for name, reason in {
            "empty": "no tools",
            "crash": "cannot be listed",
            "far": "cannot be listed",
            "hand": "already runs",
            "${A}": "would expand",
            "theirs": "not agreed",
        }.items():
            self.assertIn(reason, rows[name]["reason"])
        self.assertEqual(self.starts(theirs), [])
        self.assertIn("No entry is wrapped", self.mcpw("slim", "--undo").stdout)
        self.assertEqual(path.read_bytes(), before)

    def test_lists_by_command_and_other_layers(self):
        entry = self.heavy()
        self.config("~/.claude.json", a=entry)
        rules = {"allowedMcpServers": [{"serverCommand": [entry["command"], *entry["args"]]}]}
        self.write(self.root / "etc/claude-code/managed-settings.json", rules)
        self.assertIn("by their command", self.plan()["a"]["reason"])

        other = self.root / "other"
        self.write(
            "~/.codex/config.toml",
            f"[projects.'{other}']\n[projects.'{self.project}']\ntrust_level = 'trusted'\n"
            f"[mcp_servers.b]\ncommand = '{entry['command']}'\nargs = {entry['args']}\n",
        )
        layer = self.write(other / ".codex/config.toml", "mcp_servers.b.args = []")
        self.assertIn("a part of its command line", self.plan()["b"]["reason"])
        layer.unlink()
        self.write(".codex/config.toml", f"mcp_servers.b.args = {entry['args']}")
        self.assertIn("different files", self.plan("--trust-project")["b"]["reason"])
        self.write(".codex/config.toml", "mcp_servers.b.env.A = 'a'")
        self.apply("--trust-project")
        self.assertIn('"serve"', self.path("~/.codex/config.toml").read_text())

    @unittest.skipUnless(shutil.which("git"), "needs git")
    def test_tracked_files(self):
        def git(*args):
            subprocess.run(["git", *args], cwd=self.project, env=self.env, check=True)

        tracked = self.config("sub/é.json", a=self.heavy())
        loose = self.config("sub/é.json2", a=self.heavy())
        link = self.home / "link.json"
        link.symlink_to(tracked)
        self.write("sub/earlier", "")
        for hashes, layout in (
            ("sha1", "--index-version=2"),
            ("sha256", "--index-version=4"),
            ("sha1", "--split-index"),
        ):
            shutil.rmtree(self.project / ".git")
            git("init", "-q", f"--object-format={hashes}")
            git("add", "sub/earlier", tracked)
            git("update-index", layout)
            git("config", "core.fsmonitor", "touch ran")
            self.assertIn("--tracked", self.plan("--config", link)["a"]["reason"])
            self.assertHas(self.plan("--config", loose)["a"], action="wrap")
        self.assertFalse(self.path("ran").exists())
        self.assertHas(self.plan("--config", tracked, "--tracked")["a"], action="wrap")


class Apply(Slimming):
    def test_it_asks_and_shows_no_secret(self):
        entry = self.heavy(env={"REGION": "hush-hush"})
        entry["args"] += ["--token", "s3cr3t-value"]
        path = self.config("~/.claude.json", a=entry)
        before = path.read_bytes()
        refused = self.mcpw("slim", "--apply", status=1)
        self.assertIn("--yes", refused.stderr)
        self.assertIn(
            "~/.claude.json\n  a: will start through `mcpw serve` (full, large results trimmed)\n",
            refused.stdout,
        )
        exact = self.mcpw("slim", "--apply", "-v", status=1).stdout
        self.assertRegex(exact, r'\n\+ +"serve", "--name", "a", "--policy"')
        self.write(path, json.dumps(json.loads(before)))
        self.assertNotRegex(refused.stdout + exact + self.mcpw("slim", "-v").stdout, "hush|s3cr3t")
        for answer, status in (b"n\n", 1), (b"y\n", 0):
            self.assertNotIn("serve", json.loads(path.read_text())["mcpServers"]["a"]["args"])
            ours, theirs = pty.openpty()
            self.addCleanup(os.close, ours)
            self.addCleanup(os.close, theirs)
            os.write(ours, answer)
            process = self.start(
                "slim", "--apply", stdin=theirs, stderr=theirs, stdout=subprocess.DEVNULL
            )
            self.assertEqual(process.wait(100), status)
        self.assertIn('"serve"', path.read_text())

    def test_links_and_modes_stay_and_twice_changes_nothing(self):
        real = self.config("~/dotfiles/claude.json", **{"-a": self.heavy()})
        real.chmod(0o640)
        self.path("~/.claude.json").symlink_to(real)
        self.assertHas(self.apply()["-a"], action="wrap")
        self.assertTrue(self.path("~/.claude.json").is_symlink())
        self.assertEqual(real.stat().st_mode & 0o777, 0o640)
        self.assertEqual(self.json(*APPLY)["files"], [])
        self.mcpw("check")

    def test_the_copy_outlives_the_program_and_is_refreshed(self):
        self.config("~/.claude.json", a=self.heavy())
        program = shutil.copy(MCPW, self.root / "mcpw")
        subprocess.run(
            [program, *FULL], env=self.env, cwd=self.home, check=True, stdout=subprocess.DEVNULL
        )
        program.unlink()
        self.assertIn("read_ref", self.listed())
        self.path("~/.local/share/mcpw/bin/mcpw").unlink()
        Path(self.plan()["a"]["policy"]).unlink()
        self.assertHas(self.apply("--mode", "full")["a"], action="update")
        self.assertIn("read_ref", self.listed())

    def test_tool_filters_keep_applying(self):
        path = self.config(
            ".gemini/settings.json",
            a=self.heavy(excludeTools=["get_3"]),
            few={**self.server(*TOOLS, work=0.05), "includeTools": ["get_1"]},
        )
        rows = self.apply("--config", path, "--mode", "search")
        self.assertHas(rows["a"], action="wrap", mode="search", tools=11)
        self.assertHas(rows["few"], action="wrap", mode="full", tools=1, searchTokens=None)
        self.assertIn('"resultBudget": 0', Path(rows["few"]["policy"]).read_text())
        self.assertNotIn("resultBudget", Path(rows["a"]["policy"]).read_text())

    def test_call_tool_reaches_nothing_that_the_client_denies(self):
        path = self.config("~/.gemini/settings.json", a=self.heavy(excludeTools=["get_3"]))
        self.apply("--mode", "search")
        self.write("~/.claude/settings.json", {"permissions": {"deny": ["mcp__a__get_4"]}})
        entry = json.loads(path.read_text())["mcpServers"]["a"]
        client = self.config(a={"command": "env", "args": [entry["command"], *entry["args"]]})
        for name, status in ("get_2", 0), ("get_3", 1), ("get_4", 1):
            self.mcpw("call", "--config", client, "a.call_tool", "--name", name, status=status)

    def test_no_search_where_the_proxy_would_not_find_the_rules(self):
        moved = str(self.root)
        path = self.config(
            ".roo/mcp.json", a=self.heavy(cwd=moved), b=self.heavy(env={"HOME": moved})
        )
        for row in self.plan("--config", path, "--mode", "search").values():
            self.assertEqual(row["mode"], "full")
            self.assertIn("permission rules", row["note"])

    def test_no_search_where_a_variable_does_not_reach_the_proxy(self):
        entry = self.heavy()
        table = f"[mcp_servers.a]\ncommand = '{entry['command']}'\nargs = {entry['args']}\n"
        for folder, more, mode in (
            ("moved", "", "full"),
            ("moved", "env_vars = ['CODEX_HOME']", "search"),
            (".codex", "", "search"),
        ):
            self.env["CODEX_HOME"] = str(self.write(f"~/{folder}/config.toml", table + more).parent)
            row = self.plan("--mode", "search")["a"]
            self.assertEqual(
                (row["mode"], "CODEX_HOME" in row.get("note", "")), (mode, mode == "full")
            )

    def test_no_search_where_an_editor_may_start_the_proxy_outside_the_project(self):
        self.plain_folders()
        self.config("~/.cursor/mcp.json", a=self.heavy())
        hooks = {"hooks": {"preToolUse": [{"matcher": "MCP:get_1", "command": "judge"}]}}
        self.write("~/.cursor/hooks.json", hooks)
        self.assertHas(self.plan("--mode", "search")["a"], mode="search")
        self.write(".cursor/hooks.json", hooks)
        row = self.plan("--mode", "search")["a"]
        self.assertHas(row, mode="full")
        self.assertIn("would miss .cursor/hooks.json", row["note"])

    def test_a_hook_that_judges_each_call_keeps_all_tools_listed(self):
        self.config("~/.claude.json", a=self.heavy())
        hooks = [{"matcher": "mcp__.*", "hooks": [{"command": "judge"}]}]
        self.write("~/.claude/settings.json", {"hooks": {"PostToolUse": hooks}})
        self.assertNotIn("note", self.apply("--mode", "search")["a"])
        self.assertNotIn("get_1", self.listed())
        self.write("~/.claude/settings.json", {"hooks": {"PreToolUse": hooks}})
        row, found = self.plan()["a"], self.scan()["a"]
        self.assertIn("settings.json has a hook that judges", row["note"])
        self.assertIn("get_1", self.listed())
        self.assertEqual(row["nowTokens"], found["totalTokens"])

    def test_a_profile_of_zed_that_hides_read_ref(self):
        self.plain_folders()
        settings = {"context_servers": {"a": self.heavy()}}
        path = self.write("~/.config/zed/settings.json", settings)
        self.apply()
        settings = json.loads(path.read_text())
        for tools, hides in ({"get_1": False}, False), ({"get_1": True}, True):
            profile = {"context_servers": {"a": {"tools": tools}}}
            self.write(path, {**settings, "agent": {"profiles": {"p": profile}}})
            self.assertEqual("hides read_ref" in self.mcpw("check").stdout, hides)
        self.assertIn("results stay whole", self.apply()["a"]["note"])
        self.assertNotIn("read_ref", self.listed() + self.mcpw("check").stdout.split())

    def test_a_copied_entry_gets_its_own_figures_and_policy(self):
        path = self.config("~/.gemini/settings.json", b=self.heavy(excludeTools=["get_1"]))
        self.apply()
        first, other = json.loads(path.read_text())["mcpServers"]["b"], self.server(*TOOLS[:3])
        copy = {"command": first["command"], "args": first["args"][:-1] + other["args"][-1:]}
        self.config(path, b=first, a=copy)
        rows = self.apply()
        self.assertHas(rows["b"], action="keep", tools=11)
        self.assertHas(rows["a"], action="update", tools=3)
        self.assertIn("get_1", self.listed())
        self.assertNotEqual(rows["a"]["policy"], rows["b"]["policy"])
        self.assertEqual(self.json(*APPLY)["files"], [])
        self.mcpw("slim", "--undo")
        self.assertEqual(json.loads(path.read_text())["mcpServers"]["a"], other)

    def test_a_renamed_entry_keeps_the_edits_to_its_policy(self):
        path = self.config("~/.claude.json", b=self.heavy())
        before = path.read_text()
        Path(self.apply()["b"]["policy"]).write_text('{"servers": {"b": {"deny": ["get_*1"]}}}')
        self.write(path, path.read_text().replace('"b":', '"a":'))
        self.assertHas(self.apply("--mode", "full")["a"], action="update")
        self.assertEqual({"get_1", "get_2"} & set(self.listed()), {"get_2"})
        self.mcpw("slim", "--undo")
        self.assertEqual(path.read_text(), before.replace('"b":', '"a":'))

    def test_a_missing_wrapper_is_a_change(self):
        self.config("~/.claude.json", a=self.heavy())
        self.assertNotIn("--apply", self.mcpw(*FULL).stdout)
        for data in "~/.local/share", "~/moved":
            self.path("~/.local/share/mcpw/bin/mcpw").unlink()
            self.env["XDG_DATA_HOME"] = str(self.path(data))
            self.assertRegex(self.mcpw("slim").stdout, r"(?s)missing wrapper.*update 1 server")
            self.assertIn("updated 1 server", self.mcpw(*APPLY).stdout)
            self.assertIn("read_ref", self.listed())

    def test_a_file_that_two_clients_read(self):
        self.write("~/.copilot/mcp-config.json", {"mcpServers": {}})
        path = self.config(".mcp.json", a=self.heavy(tools=["get_1"]), b=self.heavy())
        rows = self.json(*APPLY, "--trust-project", "--mode", "search")["servers"]
        self.assertEqual(
            [(row["name"], row["mode"]) for row in rows if row["name"] == "b"],
            [("b", "search")] * 2,
        )
        self.assertNotIn("search", [row.get("mode") for row in rows if row["name"] == "a"])
        self.assertEqual(json.loads(path.read_text())["mcpServers"]["b"]["args"].count("serve"), 1)

    def test_a_command_that_cursor_splits(self):
        entry = self.heavy()
        line = " ".join(f'"{word}"' for word in (entry["command"], *entry["args"]))
        path = self.config("~/.cursor/mcp.json", a={"command": line + " --token s3cr3t-value"})
        before = path.read_bytes()
        self.assertIn("would split", self.plan()["a"]["reason"])
        self.plain_folders()
        self.assertNotIn("s3cr3t", self.mcpw("slim", "-v").stdout + self.mcpw(*FULL).stdout)
        self.assertIn("read_ref", self.listed())
        self.mcpw("slim", "--undo")
        self.assertEqual(path.read_bytes(), before)

    def test_an_edited_policy_is_kept(self):
        self.config("~/.claude.json", a=self.heavy())
        policy = Path(self.apply()["a"]["policy"])
        edited = policy.read_text().replace('"deny": []', '"deny": ["get_1"] // mine')
        policy.write_text(edited)
        self.assertHas(self.apply()["a"], action="keep")
        self.assertHas(self.apply("--mode", "search")["a"], action="update")
        self.assertIn("your edits stay", self.mcpw("slim", "--undo").stdout)
        self.assertEqual(policy.read_text(), edited.replace('"full"', '"search"'))
        self.assertHas(self.apply("--mode", "full")["a"], action="wrap")
        self.assertNotIn("get_1", self.listed())

    def test_consent_is_carried_over_but_not_given(self):
        self.config(".mcp.json", a=self.heavy())
        self.mcpw("trust")
        servers = json.loads(self.path(".mcp.json").read_text())["mcpServers"]
        self.config(".mcp.json", **servers, b=self.heavy())
        for command, cwd in ((*APPLY, "--trust-project"), None), (("slim", "--undo"), self.home):
            self.mcpw(*command, cwd=cwd)
            statuses = {name: row["status"] for name, row in self.scan().items()}
            self.assertEqual(statuses, {"a": "ok", "b": "untrusted"})

    def on_second_start(self, code):
        """An entry that runs `code` while it is being verified."""
        entry, mark = self.heavy(), str(self.root / "started")
        script = (
            f"import os, sys\nif os.path.exists({mark!r}): {code}\nopen({mark!r}, 'w')\n"
            "os.execv(sys.executable, [sys.executable, *sys.argv[1:]])"
        )
        return {"command": sys.executable, "args": ["-Sc", script, *entry["args"]]}

    def test_an_entry_that_fails_behind_the_proxy_is_not_written(self):
        path = self.config("~/.claude.json", a=self.on_second_start("sys.exit(3)"), b=self.heavy())
        rows = self.apply(status=1)
        self.assertEqual([row["action"] for row in rows.values()], ["failed", "wrap"])
        self.assertEqual(path.read_text().count('"serve"'), 1)
        self.assertEqual(len(list(self.path("~/.config/mcpw/policies").iterdir())), 1)

    def test_an_edit_during_verification_is_kept(self):
        path, edit = self.path("~/.claude.json"), self.root / "edit"
        entry = self.on_second_start(f"os.rename({str(edit)!r}, {str(path)!r})")
        self.config(path, a=entry, b=self.heavy())
        self.write(
            edit, json.dumps({"theme": "dark", "mcpServers": {"a": entry, "b": self.heavy()}})
        )
        rows = self.apply(status=1)
        self.assertHas(rows["b"], action="failed", reason="it was changed meanwhile")
        now = json.loads(path.read_text())
        self.assertEqual((now["theme"], now["mcpServers"]["a"]["args"][0]), ("dark", "serve"))

    def test_a_busy_client_loses_no_write(self):
        path = self.config("~/.claude.json", a=self.heavy())
        done, lost = threading.Event(), []

        def client():
            count = 0
            while not done.wait(0.03):
                state = json.loads(path.read_text())
                lost.extend([count] * (state.get("count", 0) != count))
                count += 1
                self.write("~/next", {**state, "count": count}).rename(path)

        thread = threading.Thread(target=client)
        thread.start()
        try:
            for command in (APPLY, ("slim", "--undo")) * 3:
                self.mcpw(*command)
        finally:
            done.set()
            thread.join()
        self.assertEqual(lost, [])

    def test_a_killed_run_leaves_whole_files_that_can_be_undone(self):
        paths = [
            self.config(n, a=self.heavy()) for n in ("~/.claude.json", "~/.kiro/settings/mcp.json")
        ]
        before, start = [path.read_bytes() for path in paths], time.monotonic()
        self.mcpw(*APPLY)
        seconds, wrapped = time.monotonic() - start, [path.read_bytes() for path in paths]
        for step in range(10, 22):
            self.mcpw("slim", "--undo")
            self.assertEqual([path.read_bytes() for path in paths], before)
            process = self.start(*APPLY, stdout=subprocess.DEVNULL)
            time.sleep(seconds * step / 20)
            process.kill()
            process.wait()
            for path, *versions in zip(paths, before, wrapped, strict=True):
                self.assertIn(path.read_bytes(), versions)
        self.mcpw("slim", "--undo")
        self.mcpw(*APPLY)
        self.assertEqual([path.read_bytes() for path in paths], wrapped)
        self.assertEqual(list(paths[1].parent.iterdir()), [paths[1]])


class Undo(Slimming):
    def test_from_any_folder_or_only_what_is_named(self):
        one, two = (self.config(n, a=self.heavy(), b=self.heavy()) for n in ("1.json", "2.json"))
        before = one.read_bytes(), two.read_bytes()
        self.apply("--config", one, "--config", two)
        self.mcpw("slim", "--undo", one, "--server", "a")
        self.assertEqual([path.read_text().count('"serve"') for path in (one, two)], [1, 2])
        self.mcpw("slim", "--undo", cwd=self.home)
        self.assertEqual((one.read_bytes(), two.read_bytes()), before)
        self.assertIn("No entry is wrapped", self.mcpw("slim", "--undo").stdout)

    def test_later_edits_stay_without_any_record(self):
        path = self.config(".vscode/mcp.json")
        self.write(path, {"servers": {"a": self.heavy()}})
        before = path.read_text()
        self.apply("--config", path)
        shutil.rmtree(self.path("~/.local"))

        def edit(text):
            return "// mine\n" + text.replace('"-S",', '"-S", /* too */ "-B",')

        self.write(path, edit(path.read_text()).replace('"serve",', '"serve" /* , */,'))
        self.mcpw("slim", "--undo")
        self.assertEqual(path.read_text().replace(" /* , */ ", ""), edit(before))

    def test_a_copy_of_the_entry_keeps_its_policy(self):
        path = self.config(a=self.heavy())
        self.apply("--config", path)
        shutil.copy(path, self.path("~/.claude.json"))
        self.mcpw("slim", "--undo", path)
        self.assertIn("read_ref", self.listed())

    def test_a_broken_file_fails_alone(self):
        one, two = (self.config(n, a=self.heavy()) for n in ("1.json", "2.json"))
        self.apply("--config", one, "--config", two)
        self.write(one, one.read_text()[:-3])
        self.assertIn("1.json does not parse", self.mcpw("slim", "--undo", status=1).stderr)
        self.assertNotIn('"serve"', two.read_text())
        missing = self.mcpw("slim", "--undo", "missing.json", status=1)
        self.assertEqual(
            (missing.stdout, missing.stderr), ("", "mcpw: there is no file missing.json\n")
        )
        self.mcpw("slim", "--undo", "--name", "a", status=2)


if __name__ == "__main__":
    unittest.main()
