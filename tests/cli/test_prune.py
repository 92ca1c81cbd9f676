"""mcpw slim --prune."""

import hashlib
import json
import os
import subprocess
import time
from datetime import datetime, timezone

from harness import Machine, tool
from test_usage import claude, jsonl
from test_usage_clients import OpenCodeHistory, cline, opencode, use

DAY = 86400
TOOLS = [tool(f"get_{n}", f"Reads record {n}. " + "It is long. " * 20) for n in range(4)]
UNUSED = ["get_1", "get_2", "get_3"]
FILES = {
    "claude-code": "~/.claude.json",
    "codex": "~/.codex/config.toml",
    "gemini-cli": "~/.gemini/settings.json",
    "copilot-cli": "~/.copilot/mcp-config.json",
}


def transcript(client, number, at, folder, calls=(), offered=()):
    """The path and the text of a conversation in `folder`. A call is a server and a tool."""
    session = f"s{number}"
    calls = [(f"{session}-{n}", *call) for n, call in enumerate(calls)]
    if client == "claude-code":
        path = f"~/.claude/projects/p/{session}.jsonl"
        blocks = [
            {"type": "tool_use", "id": id, "name": f"mcp__{server}__{name}", "input": {}}
            for id, server, name in calls
        ]
        delta = {"type": "deferred_tools_delta", "addedNames": list(offered)}
        lines = [
            {"type": "assistant", "message": {"role": "assistant", "content": blocks}},
            {"type": "attachment", "attachment": delta},
        ]
        lines = [{**line, "sessionId": session, "cwd": folder} for line in lines]
    elif client == "codex":
        path = f"~/.codex/sessions/rollout-{session}.jsonl"
        lines = [{"type": "session_meta", "payload": {"id": session, "cwd": folder}}]
        for id, server, name in calls:
            item = {"type": "McpToolCall", "id": id, "server": server, "tool": name}
            lines.append({"type": "event_msg", "payload": {"item": item}})
    elif client == "gemini-cli":
        path = f"~/.gemini/tmp/p/chats/session-{session}.jsonl"
        made = [{"id": id, "name": f"mcp_{server}_{name}"} for id, server, name in calls]
        header = {"sessionId": session, "projectHash": hashlib.sha256(folder.encode()).hexdigest()}
        lines = [header, {"id": session, "type": "gemini", "toolCalls": made}]
    else:
        path = f"~/.copilot/session-state/{session}/events.jsonl"
        start = {"sessionId": session, "context": {"cwd": folder}}
        lines = [{"type": "session.start", "data": start}]
        for id, server, name in calls:
            data = {"toolCallId": id, "mcpServerName": server, "mcpToolName": name}
            lines.append({"type": "tool.execution_start", "data": data})
    stamp = datetime.fromtimestamp(at, timezone.utc).strftime("%Y-%m-%dT%H:%M:%SZ")
    return path, jsonl(*({**line, "timestamp": stamp} for line in lines))


class Pruning(Machine):
    def talk(self, client, count=20, days=10, calls=(("busy", "get_0"),), folder=None, **more):
        for n in range(count):
            at = time.time() - DAY - days * DAY * n / (count - 1)
            place = str(folder or self.project)
            if client == "opencode":
                parts = [opencode(f"{server}_{name}") for server, name in calls]
                with OpenCodeHistory(self) as history:
                    history.add(f"s{n}", *parts, at=at, folder=place)
            elif client == "cline":
                blocks = [use(f"{server}__{name}") for server, name in calls]
                path = f"~/.cline/data/sessions/s{n}/s{n}.messages.json"
                self.write(path, cline(*blocks, session=f"s{n}", at=at))
            else:
                self.write(*transcript(client, n, at, place, calls, **more))

    def old(self, name, content):
        path = self.write(name, content)
        os.utime(path, (time.time() - 60 * DAY,) * 2)
        return path

    def stack(self, client="gemini-cli", name=None, **servers):
        """A config that is older than the transcripts, with a busy and an idle server."""
        servers = {"busy": self.server(*TOOLS), "idle": self.server(*TOOLS), **servers}
        content = {"mcpServers": servers}
        if client == "codex":
            content = 'model = "qwen3-coder"\n' + "".join(
                f"\n[mcp_servers.{server}] # mine\n"
                + "".join(f"{key} = {json.dumps(value)}\n" for key, value in entry.items())
                for server, entry in servers.items()
            )
        return self.old(name or FILES[client], content)

    def plan(self, *args, **options):
        report = self.json("slim", "--prune", *args, **options)
        return {row["name"]: row for row in report["servers"]}

    def apply(self, *args):
        return self.plan("--apply", "--yes", *args)

    def settings(self):
        files = (path for path in self.root.rglob("*") if path.is_file())
        ours = self.home / ".local"
        return {p: p.read_bytes() for p in files if p.suffix != ".pids" and ours not in p.parents}

    def assertLeft(self, row, reason):
        self.assertEqual(row["action"], "leave", row)
        self.assertIn(reason, row["reason"])


class Switches(Pruning):
    def prune(self, client):
        """Returns the files that pruning left. It checks the figures, and that undo is exact."""
        self.talk(client)
        before = self.settings()
        (planned,) = self.json("slim", "--prune")["clients"]
        self.assertEqual(self.settings(), before)
        rows = self.apply()
        self.assertHas(rows["busy"], action="hide", hidden=UNUSED, conversations=20)
        self.assertHas(rows["idle"], action="off", plannedUpfrontTokens=0)
        (scanned,) = self.json("scan")["clients"]
        self.assertEqual(scanned["sentTokens"], planned["plannedUpfrontTokens"])
        self.assertLess(planned["plannedUpfrontTokens"], planned["nowUpfrontTokens"])
        after = self.settings()
        self.assertEqual(self.json("slim", "--prune")["files"], [])
        self.mcpw("slim", "--undo")
        self.assertEqual(self.settings(), before)
        return lambda name: after[self.path(name)].decode()

    def test_claude_code(self):
        self.stack("claude-code")
        text = self.prune("claude-code")
        projects = json.loads(text("~/.claude.json"))["projects"]
        self.assertEqual(projects, {str(self.project): {"disabledMcpServers": ["idle"]}})
        denied = {"permissions": {"deny": [f"mcp__busy__{name}" for name in UNUSED]}}
        self.assertEqual(json.loads(text("~/.claude/settings.json")), denied)

    def test_codex(self):
        self.stack("codex")
        text = self.prune("codex")(FILES["codex"])
        self.assertIn("[mcp_servers.idle] # mine\nenabled = false\n", text)
        self.assertIn(f"[mcp_servers.busy] # mine\ndisabled_tools = {json.dumps(UNUSED)}\n", text)

    def test_codex_with_inline_tables_and_a_switch_that_is_on(self):
        entry = self.server(*TOOLS)
        words = ", ".join(f"{key} = {json.dumps(value)}" for key, value in entry.items())
        tables = f"busy = {{ {words} }}\r\nidle = {{ enabled = true, {words} }}\r\n"
        self.old(FILES["codex"], f'model = "qwen3-coder"\r\n[mcp_servers]\r\n{tables}')
        text = self.prune("codex")(FILES["codex"])
        self.assertIn(f"busy = {{ {words}, disabled_tools = {json.dumps(UNUSED)} }}\r\n", text)
        self.assertIn(f"idle = {{ enabled = false, {words} }}\r\n", text)

    def test_gemini_cli_keeps_its_comments(self):
        entry = json.dumps(self.server(*TOOLS))[1:-1]
        self.old(
            FILES["gemini-cli"],
            f'{{\n\t"mcpServers": {{\n\t\t"idle": {{{entry}}},\n'
            f'\t\t"busy": {{\n\t\t\t{entry} // mine, ]\n\t\t}}\n\t}} /* last */\n}}',
        )
        text = self.prune("gemini-cli")(FILES["gemini-cli"])
        self.assertIn(f', // mine, ]\n\t\t\t"excludeTools": {json.dumps(UNUSED)}\n', text)
        self.assertRegex(text, r'}, /\* last \*/\n\t"mcp": {\s+"excluded": \["idle"\]\n\t}\n}$')

    def test_copilot_cli(self):
        self.stack("copilot-cli", busy={**self.server(*TOOLS), "tools": ["*"]})
        text = self.prune("copilot-cli")
        busy = json.loads(text(FILES["copilot-cli"]))["mcpServers"]["busy"]
        self.assertEqual(busy["tools"], ["get_0"])
        self.assertEqual(
            json.loads(text("~/.copilot/settings.json")), {"disabledMcpServers": ["idle"]}
        )

    def test_opencode(self):
        entry = self.server(*TOOLS)
        entry = {"type": "local", "command": [entry["command"], *entry["args"]]}
        name = "~/.config/opencode/opencode.json"
        self.old(name, {"mcp": {"busy": entry, "idle": entry}})
        written = json.loads(self.prune("opencode")(name))
        self.assertEqual(written["mcp"], {"busy": entry, "idle": {**entry, "enabled": False}})
        self.assertEqual(written["tools"], {f"busy_{tool}": False for tool in UNUSED})

    def test_cline_only_once_a_call_was_recognised(self):
        self.stack(name="~/.cline/data/settings/cline_mcp_settings.json")
        self.talk("cline", calls=())
        self.assertLeft(self.plan()["idle"], "no MCP call that mcpw recognises")
        self.talk("cline")
        self.assertEqual(self.plan()["idle"]["action"], "off")

    def test_a_wrapped_server_is_switched_off_but_keeps_its_tools(self):
        file = self.stack()
        before = file.read_bytes()
        self.mcpw("slim", "--mode", "search", "--apply", "--yes")
        self.old(FILES["gemini-cli"], file.read_text())
        self.talk("gemini-cli")
        rows = self.apply()
        self.assertEqual(rows["idle"]["action"], "off")
        self.assertLeft(rows["busy"], "behind the proxy")
        self.mcpw("slim", "--undo")
        self.assertEqual(file.read_bytes(), before)

    def test_a_tracked_file_stays(self):
        self.stack(name=".gemini/settings.json")
        self.talk("gemini-cli")
        for command in "init", "add .":
            subprocess.run(
                ["git", *command.split()],
                cwd=self.project,
                env=self.env,
                capture_output=True,
                check=True,
            )
        self.mcpw("trust")
        self.assertLeft(self.plan()["idle"], "tracked by git")
        self.assertEqual(self.plan("--tracked")["idle"]["action"], "off")

    def test_hiding_what_is_never_sent_is_not_proposed(self):
        path = self.stack("codex")
        self.old(FILES["codex"], path.read_text().partition("\n")[2])
        self.talk("codex")
        rows = self.plan()
        self.assertLeft(rows["busy"], "cost nothing")
        self.assertEqual(rows["idle"]["action"], "off")

    def test_a_client_does_not_stop_deferring(self):
        self.env["COPILOT_MODEL"] = "claude-sonnet-4.6"
        many = [tool(f"get_{n}", "It is long. " * 60) for n in range(12)]
        self.stack("copilot-cli", busy=self.server(*many))
        self.talk("copilot-cli", calls=[("busy", each["name"]) for each in many])
        self.assertLeft(self.plan()["idle"], "stop deferring")


class Evidence(Pruning):
    def test_too_few_conversations_or_days(self):
        self.stack()
        self.assertLeft(self.plan()["idle"], "no transcripts")
        self.talk("gemini-cli", count=19)
        self.assertLeft(self.plan()["idle"], "19 of the 20 conversations")
        self.talk("gemini-cli", days=6.5)
        self.assertLeft(self.apply()["idle"], "6 of the 7 days")

    def test_a_client_whose_transcripts_are_unknown(self):
        self.stack(name="~/.kiro/settings/mcp.json")
        self.talk("gemini-cli")
        self.assertLeft(self.plan()["idle"], "cannot read")

    def test_transcripts_that_were_read_in_part(self):
        self.stack()
        self.talk("gemini-cli")
        self.write("~/.gemini/tmp/p/chats/open.jsonl", '{"sessionId": "x"}\n{"id": "y", "toolCa')
        self.assertEqual(self.plan()["idle"]["action"], "off")
        self.write(
            "~/.gemini/tmp/p/chats/open.jsonl", '{"sessionId": "x"}\n{"toolCa\n{"id": "z"}\n'
        )
        self.assertLeft(self.plan()["idle"], "open.jsonl could not be read")

    def test_a_config_that_changed_since(self):
        self.stack().touch()
        self.talk("gemini-cli")
        rows = self.plan()
        self.assertLeft(rows["idle"], "may be new")
        self.assertEqual(rows["busy"]["hidden"], UNUSED)

    def test_offers_show_what_was_there(self):
        self.stack("claude-code", new=self.server(*TOOLS)).touch()
        offered = [f"mcp__idle__get_{n}" for n in range(4)] + [
            "mcp__busy__get_0",
            "mcp__busy__get_1",
        ]
        self.talk("claude-code", offered=offered)
        rows = self.plan()
        self.assertEqual(rows["idle"]["action"], "off")
        self.assertEqual(rows["busy"]["hidden"], ["get_1"])
        self.assertLeft(rows["new"], "may be new")

    def test_a_project_needs_conversations_of_its_own(self):
        local = {"mcpServers": {"idle": self.server(*TOOLS)}}
        self.old("~/.claude.json", {"projects": {str(self.project): local}})
        self.talk("claude-code", folder=self.home)
        self.assertLeft(self.plan()["idle"], "its project has 0 of the 20")
        self.talk("claude-code", folder=self.project / "src")
        self.assertEqual(self.plan()["idle"]["action"], "off")

    def test_it_is_stated(self):
        self.stack()
        self.talk("gemini-cli")
        text = self.mcpw("slim", "--prune", status=0).stdout
        self.assertRegex(text, r"20 conversations from \S+ to \S+, in ~/.gemini/tmp")


class Sparing(Pruning):
    def test_what_a_file_names(self):
        self.stack()
        self.talk("gemini-cli", calls=[("busy", "get_0")])
        for name, text in {
            "GEMINI.md": "Call get_1 first.",
            "~/.gemini/skills/x/SKILL.md": "Call get_1 first.",
            ".gemini/agents/x.md": "---\ntools: [mcp_busy_get_1, mcp_idle_get_1]\n---\n",
            "~/.gemini/policies/x.toml": '[[rule]]\ntoolName = "get_1"\n',
        }.items():
            with self.subTest(name):
                path = self.write(name, text)
                rows = self.plan()
                path.unlink()
                self.assertEqual(rows["busy"]["hidden"], ["get_2", "get_3"])
                self.assertEqual(rows["idle"]["hidden"], ["get_0", "get_2", "get_3"])

    def test_a_server_that_another_project_names(self):
        self.stack("codex")
        self.talk("codex", folder=self.write("~/other/AGENTS.md", "Ask Idle for records.").parent)
        self.assertLeft(self.plan()["idle"], "other/AGENTS.md names it")

    def test_a_tool_of_an_app(self):
        shown = {**TOOLS[1], "_meta": {"ui": {"resourceUri": "ui://x"}}}
        self.stack(idle=self.server(TOOLS[0], shown))
        self.talk("gemini-cli")
        self.assertHas(self.plan()["idle"], action="hide", hidden=["get_0"])

    def test_a_resource_that_was_read(self):
        self.stack("claude-code")
        self.talk("claude-code")
        read = claude("ReadMcpResourceTool", server="idle", uri="file:///a")
        self.write("~/.claude/projects/p/read.jsonl", jsonl(read))
        self.assertHas(self.plan()["idle"], action="hide", use="used")

    def test_prompts_that_may_be_in_use(self):
        self.stack(idle=self.server(*TOOLS, prompts=[{"name": "review"}]))
        self.talk("gemini-cli")
        self.assertEqual(self.plan()["idle"]["action"], "hide")
        self.assertRegex(self.mcpw("scan", "--usage").stdout, r"idle: (\d+) of \1 tools")


class Undo(Pruning):
    def setUp(self):
        super().setUp()
        self.file = self.stack()
        self.original = json.loads(self.file.read_text())
        self.talk("gemini-cli")
        self.apply()

    def test_it_keeps_later_edits(self):
        edited = json.loads(self.file.read_text())
        edited["mcp"]["excluded"] = ["other"]
        edited["mcpServers"]["busy"]["excludeTools"] = ["get_1", "mine", "get_3"]
        self.old(FILES["gemini-cli"], edited)
        rows = self.plan()
        self.assertLeft(rows["idle"], "switched it on again")
        self.assertLeft(rows["busy"], "no tool to hide")
        self.mcpw("slim", "--undo")
        self.original["mcpServers"]["busy"]["excludeTools"] = ["mine"]
        expected = {**self.original, "mcp": {"excluded": ["other"]}}
        self.assertEqual(json.loads(self.file.read_text()), expected)

    def test_one_server(self):
        self.mcpw("slim", "--undo", "--client", "codex")
        self.mcpw("slim", "--undo", "--server", "idle")
        self.original["mcpServers"]["busy"]["excludeTools"] = UNUSED
        self.assertEqual(json.loads(self.file.read_text()), self.original)

    def test_wrapping_on_top(self):
        self.mcpw("slim", "--mode", "full", "--apply", "--yes")
        self.mcpw("slim", "--undo")
        self.assertEqual(json.loads(self.file.read_text()), self.original)

    def test_a_record_of_a_later_version_is_not_overwritten(self):
        record = self.write("~/.local/state/mcpw/changes.json", {"version": 2})
        self.assertIn("version", self.mcpw("slim", "--undo", status=1).stdout)
        self.assertEqual(json.loads(record.read_text()), {"version": 2})
