"""mcpw usage: from the names in transcripts back to servers and tools."""

import json
import re

import harness
import test_usage as made_up
from test_usage import claude, claude_result, codex, codex_item, copilot, gemini, openai


class Names(made_up.Transcripts):
    def mapped(self, *records, **servers):
        """The calls by tool, given a snapshot of `servers` if there are any."""
        self.args = [self.log("t.jsonl", *records)]
        self.args += ["--scan-report", self.snapshot(**servers)] if servers else []
        return self.calls(*self.args)

    def unused(self):
        return list(self.rows(*self.args, key="unused"))

    def test_each_clients_rule(self):
        calls = self.mapped(
            claude("mcp__my_srv-a__dot_name-x"),
            codex_item("function_call", call_id="c", namespace="mcp__my_srv_a", name="dot_name_x"),
            gemini("mcp_my.srv-a_dot.name-x"),
            openai("my_srv-a_dot_name-x", "1"),
            openai("my-srv-a-dot-name-x", "2"),
            openai("dot.name-x", "3"),
            **{"my.srv-a": ["dot.name-x", "idle"]},
        )
        self.assertEqual(calls, {"my.srv-a/dot.name-x": 6})
        self.assertEqual(self.unused(), ["my.srv-a/idle"])

    def test_a_separator_inside_a_name(self):
        records = claude("mcp__a__b__c"), gemini("mcp_git_hub_log")
        calls = self.mapped(*records, a=["x"], a__b=["c"], git=["log"], git_hub=["log"])
        self.assertEqual(calls, {"a__b/c": 1, "git_hub/log": 1})
        self.assertEqual(self.unused(), ["git/log", "a/x"])
        self.assertHas(self.verdicts(*self.args), a="unused", git="unused")

    def test_a_config_settles_the_split(self):
        self.config("~/.gemini/settings.json", my_wiki={"command": "true"})
        self.assertEqual(self.mapped(gemini("mcp_my_wiki_find_all")), {"my_wiki/find_all": 1})

    def test_an_elided_name(self):
        for server, tool in ("wiki", "x" * 70), ("s" * 40, "t" * 40):
            name = f"mcp_{server}_{tool}"
            calls = self.mapped(gemini(f"{name[:30]}...{name[-30:]}"), **{server: [tool]})
            self.assertEqual((calls, self.unused()), ({f"{server}/{tool}": 1}, []))

    def test_through_a_proxy_of_one_server(self):
        records = [
            claude("mcp__wiki__find"),
            claude("mcp__wiki__call_tool", name="find", arguments={}, full=True),
            claude("mcp__wiki__call_readonly", name="mcp__wiki__find"),
            claude("mcp__wiki__mcpw_call_tool", name="find"),
            claude("mcp__wiki__wiki_read", action="find", arguments={}, help=False),
            claude("mcp__wiki__wiki_write", action="edit", help=True),
            claude("mcp__wiki__wiki_write", action="help"),
            claude("mcp__wiki__mcpw_wiki_write2", action="find"),
            claude("mcp__wiki__search_tools", query="edit"),
            claude("mcp__wiki__mcpw_shell_tools"),
        ]
        self.assertEqual(self.mapped(*records), {"wiki/find": 6})
        self.assertEqual(self.mapped(*records, wiki=["find", "edit"]), {"wiki/find": 6})
        self.assertEqual(self.unused(), ["wiki/edit"])

    def test_a_client_may_add_parameters_to_a_routed_call(self):
        calls = self.mapped(
            gemini("mcp_wiki_call_tool", args={"name": "find", "wait_for_previous": True}),
            gemini("mcp_wiki_call_tool", args={"name": "find", "arguments": {}, "why": "x"}),
            gemini("mcp_mail_call_tool", args={"tool": "send"}),
        )
        self.assertEqual(calls, {"wiki/find": 2, "mail/call_tool": 1})

    def test_the_proxys_own_tools_cost_tokens_and_are_never_unused(self):
        calls = self.mapped(
            claude("mcp__wiki__read_ref", "a"),
            claude_result("a", "hello world"),
            claude("mcp__mail__search_tools", "b"),
            claude_result("b", "hello"),
            wiki=["search_tools", "call_tool", "call_readonly", "read_ref", "pinned"],
            mail=["send"],
            own=["search_tools"],
        )
        self.assertEqual(calls, {"wiki/read_ref": 1})
        self.assertEqual(self.unused(), ["own/search_tools", "wiki/pinned", "mail/send"])
        servers = self.rows(*self.args, key="servers")
        self.assertHas(servers["wiki"], use="used", resultTokens=2)
        self.assertHas(servers["mail"], use="unused", calls=0, resultTokens=1)

    def test_a_call_counts_under_one_client_and_the_report_can_be_narrowed(self):
        snapshot = json.loads(self.snapshot(wiki=["find", "edit"], mail=["send"]).read_text())
        snapshot["servers"] += [{**row, "client": "cursor"} for row in snapshot["servers"]]
        log = self.log("t.jsonl", claude("mcp__wiki__find"), claude("mcp__gone__x"))
        args = "usage", log, "--scan-report", self.write("scan.json", snapshot)
        report = self.json(*args)
        self.assertEqual(sum(row["calls"] for row in report["servers"]), report["totalCalls"])
        report = self.json(*args, "--client", "cursor", "--server", "wiki")
        self.assertEqual([(row["use"], row["calls"]) for row in report["servers"]], [("used", 0)])
        self.assertEqual([row["tool"] for row in report["unused"]], ["edit"])
        self.assertEqual(self.calls(log, "--server", "gone"), {"gone/x": 1})
        self.assertEqual(self.json("usage", log, "--client", "codex")["periods"], [])
        self.assertIn("unknown client", self.mcpw(*args, "--client", "x", status=2).stderr)

    def test_through_a_proxy_of_several(self):
        routed = {"name": "wiki__find", "arguments": {}}
        calls = self.mapped(
            claude("mcp__hub__wiki__find"),
            claude("mcp__hub__call_tool", name="mcp__hub__wiki__find"),
            claude("mcp__hub__wiki_read", action="find"),
            codex("hub", "call_tool", arguments=routed),
            gemini("mcp_hub_call_readonly", args=routed),
            copilot("start", "1", mcpServerName="hub", mcpToolName="call_tool", arguments=routed),
            wiki=["find"],
            mail=["find"],
            hub=["call_tool", "wiki_read"],
        )
        self.assertEqual(calls, {"wiki/find": 6})
        self.assertEqual(self.unused(), ["mail/find"])
        self.assertEqual(
            self.verdicts(*self.args), {"wiki": "used", "hub": "used", "mail": "unused"}
        )

    def test_the_proxy_rewrites_a_servers_name_too(self):
        for server, label in ("my.wiki", "my_wiki"), ("café", "caf__"):
            records = [
                gemini(f"mcp_hub_{label}__find"),
                claude(f"mcp__hub__{label}_read", action="find"),
                copilot("start", "1", mcpServerName="hub", mcpToolName=f"{label}__find"),
            ]
            self.assertEqual(self.mapped(*records, **{server: ["find"]}), {f"{server}/find": 3})
            self.assertEqual(self.unused(), [])

    def test_names_that_the_proxy_cut_or_hashed(self):
        stack = {"wiki": ["x" * 70, "a/b"], "s" * 40: ["t" * 40], "a.b": ["one"], "a_b": ["two"]}
        servers = {name: self.server(*map(harness.tool, tools)) for name, tools in stack.items()}
        config = self.config(**servers)
        serve = harness.MCPW, "serve", "--mode", "full", "--config", config
        listed = [row["name"] for row in self.json("scan", "--", *serve)["servers"][0]["tools"]]
        listed.remove("read_ref")
        self.assertGreaterEqual(sum(bool(re.search("[0-9a-f]{8}", name)) for name in listed), 4)
        calls = self.mapped(*(claude(f"mcp__hub__{name}") for name in listed), **stack)
        self.assertEqual(calls, {f"{name}/{own}": 1 for name in stack for own in stack[name]})
        self.assertEqual(self.unused(), [])
        self.assertEqual({self.verdicts(*self.args)[name] for name in stack}, {"used"})

    def test_a_servers_own_tools_of_such_names(self):
        calls = self.mapped(
            claude("mcp__files__file_read", action="open", path="x"),
            claude("mcp__files__issue_write", action="close"),
            claude("mcp__files__search_tools"),
            files=["file_read", "issue_write", "search_tools"],
        )
        self.assertEqual(
            calls, {"files/file_read": 1, "files/issue_write": 1, "files/search_tools": 1}
        )

    def test_code_mode(self):
        command = "mcpw call --proxy 1f my.wiki.find --q=x"
        calls = self.mapped(
            *[claude("Bash", "b", command=f"{command} && {command}")] * 2,
            claude_result("b", "hello world"),
            claude("Bash", command="echo mcpw call my.wiki.edit"),
            codex_item(
                "function_call", name="exec_command", arguments=json.dumps({"cmd": command})
            ),
            codex_item("local_shell_call", action={"command": ["bash", "-lc", command]}),
            codex_item("custom_tool_call", name="exec", input=f"tools.shell({{cmd: {command!r}}})"),
            gemini("run_shell_command", args={"command": command}),
            copilot("start", "1", toolName="bash", arguments={"command": command}),
            openai("bash", command=command),
            **{"my.wiki": ["find", "edit"]},
        )
        self.assertEqual((calls, self.unused()), ({"my.wiki/find": 8}, ["my.wiki/edit"]))
        self.assertHas(self.rows(*self.args)["my.wiki/find"], resultTokens=2)

    def test_code_mode_knows_every_option_of_call(self):
        shown = re.findall(r"(?m)^ +(--[a-z-]+)( \S)?", self.mcpw("call", "--help").stdout)
        options = [f"{name} x.y" if value else name for name, value in shown if name != "--help"]
        self.assertGreater(len(options), 10)
        records = [claude("Bash", command=f"mcpw call {option} wiki.find") for option in options]
        self.assertEqual(self.mapped(*records), {"wiki/find": len(options)})

    def test_only_names_come_out_of_an_input(self):
        calls = self.mapped(
            claude("mcp__wiki__wiki_read", action="tell nobody"),
            claude("mcp__wiki__wiki_read", action="ghp_" + "a1B2c3" * 6),
            claude("mcp__wiki__call_tool", name="tell nobody"),
            claude("Bash", command="mcpw call 'wiki.tell nobody'"),
            openai("tell nobody"),
        )
        self.assertEqual(calls, {"wiki/wiki_read": 2, "wiki/call_tool": 1})
