"""Wrapping and unwrapping cost the user nothing: no attribute, no tool and no project."""

import hashlib
import json
import os
import shutil
import struct
import subprocess
import unittest
from pathlib import Path

from harness import APP_SETTINGS, MCPW
from test_slim import APPLY, Slimming

UNDO = "slim", "--undo"
STORED = Path(__file__).parent / "stored/v1/slim"


def acl(user):
    """In the kernel's format: the owner and `user` may write, and nobody else may read."""
    rows = (1, 6, -1), (2, 6, user), (4, 0, -1), (16, 6, -1), (32, 0, -1)
    return struct.pack("<I", 2) + b"".join(struct.pack("<HHi", *row) for row in rows)


def attributes(path):
    info, names = path.stat(), os.listxattr(path) if hasattr(os, "listxattr") else []
    extended = {name: os.getxattr(path, name) for name in names}
    return info.st_uid, info.st_gid, info.st_mode, extended


class Files(Slimming):
    def set_attribute(self, path, name, value):
        try:
            os.setxattr(path, name, value)
        except (AttributeError, OSError):
            self.skipTest("needs Linux's extended attributes")

    def test_attributes_stay_and_none_is_inherited(self):
        shared = self.config("~/.claude.json", a=self.heavy())
        plain = self.config("~/.gemini/settings.json", b=self.heavy())
        self.set_attribute(shared, "system.posix_acl_access", acl(os.getuid()))
        self.set_attribute(shared, "user.note", b"mine")
        self.set_attribute(plain.parent, "system.posix_acl_default", acl(os.getuid()))
        if os.getuid() == 0:
            os.chown(plain, 0, 12345)
        before = attributes(shared), attributes(plain)
        for command, count in (APPLY, 1), (UNDO, 0):
            self.mcpw(*command)
            self.assertEqual([p.read_text().count('"serve"') for p in (shared, plain)], [count] * 2)
            self.assertEqual((attributes(shared), attributes(plain)), before)

    def test_hard_links_stay_one_file(self):
        path, twin = self.config("~/.claude.json", a=self.heavy()), self.path("~/twin.json")
        os.link(path, twin)
        before = path.read_bytes()
        self.assertIn("hard link", self.apply()["a"]["reason"])
        self.apply("--tracked")
        self.assertIn('"serve"', twin.read_text())
        self.mcpw(*UNDO)
        self.assertEqual(twin.read_bytes(), before)
        path.write_text('{"mcpServers": {"a": {"command": "cat",}}}')
        self.mcpw("check", "--fix", path)
        self.assertEqual(json.loads(twin.read_text()), {"mcpServers": {"a": {"command": "cat"}}})
        self.assertTrue(path.samefile(twin))

    @unittest.skipUnless(os.getuid() == 0, "only root can make files of two users")
    def test_a_file_of_another_user_stays_theirs(self):
        path = self.write("~/.claude.json", '{"mcpServers": {"a": {"command": "cat",}}}')
        program = shutil.copy(MCPW, self.root / "mcpw")
        for each in self.root, self.home, path:
            each.chmod(0o777)
        before = attributes(path)
        command = program, "check", "--fix", path
        subprocess.run(
            command, env=self.env, cwd=self.home, user=12345, check=True, stdout=subprocess.DEVNULL
        )
        self.assertEqual(json.loads(path.read_text()), {"mcpServers": {"a": {"command": "cat"}}})
        self.assertEqual(attributes(path), before)

    @unittest.skipUnless(shutil.which("git"), "needs git")
    def test_a_bare_repository_of_dotfiles(self):
        path = self.config("~/.claude.json", a=self.heavy())
        self.config("~/.gemini/settings.json", b=self.heavy())
        for words in "init -q --bare .dots", f"--git-dir=.dots --work-tree=. add {path.name}":
            subprocess.run(["git", *words.split()], cwd=self.home, env=self.env, check=True)
        rows = self.plan()
        self.assertIn("tracked by git", rows["a"]["reason"])
        self.assertHas(rows["b"], action="wrap")


class Denials(Slimming):
    def test_a_denial_is_the_clients_alone_in_every_mode(self):
        for mode in "full", "search", "auto", "grouped", "code":
            with self.subTest(mode=mode):
                path = self.config("~/.gemini/settings.json", a=self.heavy(excludeTools=["get_3"]))
                self.assertHas(self.apply("--mode", mode)["a"], action="wrap", mode=mode)
                entry = json.loads(path.read_text())["mcpServers"]["a"]
                # This client filters nothing, so it sees what the proxy lists for the real one.
                bare = self.config(a={"command": "env", "args": [entry["command"], *entry["args"]]})
                self.assertIn("get_3", self.listed("--config", bare))
                if mode == "search":
                    self.mcpw("call", "--config", bare, "a.call_tool", "--name", "get_3", status=1)
                self.config(path, a={**entry, "excludeTools": []})
                if mode == "search":
                    self.mcpw("call", "--config", bare, "a.call_tool", "--name", "get_3")
                if mode == "full":
                    self.mcpw("call", "a.get_3")

    def test_only_full_where_the_proxy_would_not_find_the_denial(self):
        path = self.config("~/elsewhere.json", a=self.heavy(disabledTools=["get_3"]))
        row = self.plan("--config", path, "--mode", "search")["a"]
        self.assertHas(row, mode="full")
        self.assertIn("denied tools", row["note"])

    def test_results_stay_whole_for_an_agent_without_read_ref(self):
        self.config("~/.claude.json", a=self.heavy())
        for tools, whole in (
            (" Read, mcp__a__get_1", True),
            ("\n  - Read\n  - mcp__a__get_1", True),
            (" mcp__a__get_1, mcp__a__read_ref", False),
            (" mcp__a__get_1, mcp__a", False),
            (" mcp__a__*", False),
            (" Read, mcp__b__get_1\ndescription: mcp__a__get_1", False),
        ):
            self.write(".claude/agents/one.md", f"---\nname: one\ntools:{tools}\n---\n")
            self.assertEqual("results stay whole" in self.plan()["a"].get("note", ""), whole, tools)

    def test_and_for_such_an_agent_of_opencode(self):
        entry = self.heavy()
        servers = {"a": {"type": "local", "command": [entry["command"], *entry["args"]]}}
        self.write("~/.config/opencode/opencode.json", {"mcp": servers})
        for tools, whole in ({"a_*": False, "a_get_1": True}, True), ({"a_*": False}, False):
            path = self.write("opencode.json", {"agent": {"one": {"tools": tools}}})
            self.assertEqual("results stay whole" in self.plan()["a"].get("note", ""), whole)
        path.unlink()
        self.write(".opencode/agents/b.md", '---\npermission:\n  "*": deny\n  a_get_1: ask\n---\n')
        self.assertIn("results stay whole", self.plan()["a"]["note"])

    def test_a_list_of_copilot_cli_that_knows_servers_by_their_command(self):
        entry = self.heavy()
        self.config("~/.copilot/mcp-config.json", a=entry)
        rules = {"allowedMcpServers": [{"serverCommand": [entry["command"], *entry["args"]]}]}
        self.write(self.root / "etc/github-copilot/managed-settings.json", rules)
        self.assertIn("by their command", self.plan()["a"]["reason"])

    def test_each_file_with_a_list_of_commands(self):
        entry = self.heavy()
        rules = {"deniedMcpServers": [{"serverCommand": [entry["command"], *entry["args"]]}]}
        for config, path in (
            ("~/.claude.json", "~/.claude/remote-settings.json"),
            ("~/.copilot/mcp-config.json", "~/.cache/copilot/managed-settings/a.json"),
            ("~/.claude.json", self.root / "etc/claude-code/managed-settings.d/a.json"),
            ("~/.copilot/mcp-config.json", self.root / "etc/github-copilot/policy.d/a.json"),
            (
                "~/.copilot/mcp-config.json",
                self.root / "Library/Application Support/GitHubCopilot/managed-settings.json",
            ),
        ):
            with self.subTest(path=path):
                self.config(config, a=entry)
                written = self.write(path, rules)
                self.assertIn(f"{written.name} allows or denies", self.plan()["a"]["reason"])
                written.unlink()
                self.path(config).unlink()

    def test_vscode_obeys_the_managed_list_of_copilot(self):
        self.write(f"{APP_SETTINGS}/Code/User/mcp.json", {"servers": {"a": self.heavy()}})
        rules = {"allowedMcpServers": [{"serverCommand": ["other"]}]}
        self.write(self.root / "etc/github-copilot/managed-settings.json", rules)
        self.assertIn("by their command", self.plan()["a"]["reason"])

    def test_an_entry_of_codex_that_runs_elsewhere(self):
        entry = self.heavy()
        launch = f"command = '{entry['command']}'\nargs = {entry['args']}\n"
        self.write(
            "~/.codex/config.toml",
            f"[mcp_servers.far]\n{launch}environment_id = 'remote'\n"
            f"[mcp_servers.near]\n{launch}environment_id = 'local'\n",
        )
        plan = self.plan("--mode", "search")
        self.assertIn("another machine", plan["far"]["reason"])
        self.assertIsNone(plan["near"].get("reason"))


class Projects(Slimming):
    def setUp(self):
        super().setUp()
        self.first = self.root / "work/first"
        # Without `args`, only a record gives the same bytes back.
        entry = self.heavy()
        words = " ".join(f'"{word}"' for word in (entry["command"], *entry["args"]))
        script = self.write("~/server", f"#!/bin/sh\nexec {words}\n")
        script.chmod(0o700)
        path = self.config(self.first / ".mcp.json", a={"command": str(script)})
        self.before = path.read_bytes()
        self.apply("--trust-project", "--mode", "full", cwd=self.first)

    def assertUnwrapped(self, project):
        self.assertEqual((project / ".mcp.json").read_bytes(), self.before)
        self.assertEqual(
            self.mcpw(*UNDO).stdout, "No entry is wrapped or pruned, so there is nothing to undo.\n"
        )

    def test_a_copy_works_until_it_is_undone_itself(self):
        copy = shutil.copytree(self.first, self.root / "work/copy")
        self.mcpw(*UNDO)
        self.assertUnwrapped(self.first)
        self.assertIn("read_ref", self.listed("--config", copy / ".mcp.json"))
        self.mcpw(*UNDO, cwd=copy)
        self.assertUnwrapped(copy)

    def test_one_that_was_moved_nearby_is_found(self):
        (self.root / "work/old").mkdir()
        moved = self.first.rename(self.root / "work/old/second")
        self.mcpw(*UNDO)
        self.assertUnwrapped(moved)

    def test_one_that_was_moved_out_of_sight_is_named(self):
        moved = self.first.rename(self.root / ".hidden")
        self.assertRegex(self.mcpw(*UNDO).stdout, r"first/.mcp.json.*mcpw slim --undo FILE")
        self.assertNotIn("not found", self.mcpw(*UNDO, "--server", "other").stdout)
        self.assertNotIn("not found", self.mcpw(*UNDO, cwd=moved).stdout)
        self.assertUnwrapped(moved)

    def test_one_that_was_moved_and_wrapped_again_is_not_missed(self):
        moved = self.first.rename(self.root / ".hidden")
        self.assertHas(self.apply("--trust-project", cwd=moved)["a"], action="update")
        self.mcpw(*UNDO)
        self.assertUnwrapped(moved)

    def test_a_renamed_entry_answers_to_its_former_name(self):
        path = self.first / ".mcp.json"
        path.write_text(path.read_text().replace('"a":', '"b":'))
        self.mcpw(*UNDO, "--server", "a")
        self.assertEqual(path.read_bytes(), self.before.replace(b'"a":', b'"b":'))


class Stored(Slimming):
    """Files that version 0.1.0 wrote, with placeholders for what depends on their paths."""

    def setUp(self):
        super().setUp()
        self.file = self.path("~/.kiro/settings/mcp.json")
        identity = hashlib.sha256(f"{self.file.resolve()}\n\na".encode()).hexdigest()
        name = f"a-{identity[:10]}.json"
        self.values = {"@HOME@": str(self.home), "@POLICY@": name}
        wrapped = self.stored("wrapped.json")
        span = wrapped[wrapped.index(f'"{self.home}') : wrapped.index("]") + 1]
        self.values["@DIGEST@"] = hashlib.sha256(span.encode()).hexdigest()
        self.write(self.file, wrapped)
        self.write(f"~/.config/mcpw/policies/{name}", self.stored("policy.jsonc"))
        self.write(f"~/.local/state/mcpw/wrapped/{name}", self.stored("record.json"))
        entry = self.heavy()
        words = " ".join(f'"{word}"' for word in (entry["command"], *entry["args"]))
        self.write("~/server", f"#!/bin/sh\nexec {words}\n").chmod(0o700)
        self.write("~/.local/share/mcpw/bin/mcpw", "").unlink()
        shutil.copy(MCPW, self.path("~/.local/share/mcpw/bin/mcpw"))

    def stored(self, name):
        text = (STORED / name).read_text()
        for placeholder, value in self.values.items():
            text = text.replace(placeholder, value)
        return text

    def test_the_record_gives_the_former_bytes(self):
        self.mcpw(*UNDO)
        self.assertEqual(self.file.read_text(), self.stored("backup.json"))

    def test_the_policy_opens_and_its_stale_denial_is_named_and_lifted(self):
        self.assertNotIn("get_1", self.mcpw("check").stdout)
        self.write(self.file, self.file.read_text().replace('["get_1"]', "[]"))
        self.assertEqual({"get_1", "get_2"} & set(self.listed()), {"get_2"})
        self.assertIn("still denies get_1", self.mcpw("check").stdout)
        self.assertIn("denies get_1", self.apply()["a"]["note"])
        self.assertIn("get_1", self.listed())
        self.assertNotIn("get_1", self.mcpw("check").stdout)


if __name__ == "__main__":
    unittest.main()
