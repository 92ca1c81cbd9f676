"""What slim chooses for each client: the mode, trimming, and the lists that read_ref joins."""

import json
import unittest
from pathlib import Path

from harness import HERE, tool
from test_slim import APPLY, TOOLS, Slimming
from test_usage import claude, claude_result, jsonl

CLAUDE, GEMINI, SETTINGS = "~/.claude.json", "~/.gemini/settings.json", "~/.claude/settings.json"


class Choosing(Slimming):
    def by_client(self, *args):
        return {row["client"]: row for row in self.json("slim", *args)["servers"]}

    def got_results(self, *texts):
        lines = []
        for number, text in enumerate(texts):
            lines += claude("mcp__a__get_1", f"c{number}"), claude_result(f"c{number}", text)
        self.write("~/.claude/projects/p/s.jsonl", jsonl(*lines))


class Modes(Choosing):
    def test_each_client_gets_its_own_and_the_figures_come_true(self):
        for path in CLAUDE, GEMINI:
            self.config(path, a=self.heavy())
        before = {row["client"]: row["sentTokens"] for row in self.json("scan")["clients"]}
        plan = self.json(*APPLY)
        after = {row["client"]: row["sentTokens"] for row in self.json("scan")["clients"]}
        self.assertEqual([row["mode"] for row in plan["servers"]], ["full", "brief"])
        for row in plan["clients"]:
            name = row["client"]
            self.assertHas(row, nowUpfrontTokens=before[name], plannedUpfrontTokens=after[name])
        self.assertIn(after["claude-code"] - before["claude-code"], range(1, 20))
        self.assertLess(after["gemini-cli"], before["gemini-cli"] / 2)
        self.assertEqual({row["action"] for row in self.by_client().values()}, {"keep"})

    def test_each_client_is_promised_less_memory(self):
        self.needs_memory_figures()
        for path in CLAUDE, GEMINI:
            self.config(path, a=self.heavy())
        rows = self.json(*APPLY)["clients"]
        self.assertEqual([r["plannedMemoryBytes"] < r["nowMemoryBytes"] for r in rows], [True] * 2)

    def test_a_client_that_is_told_not_to_defer_gets_brief(self):
        self.config(CLAUDE, a=self.heavy())
        self.env["ENABLE_TOOL_SEARCH"] = "false"
        self.assertHas(self.plan()["a"], mode="brief", deferred=False)

    def test_a_client_is_not_taken_below_the_size_from_which_it_defers(self):
        unused = {"type": "object", "$defs": {"a": {"description": "Never used. " * 9000}}}
        large = self.server({**tool("b", "Does it."), "inputSchema": unused})
        self.config(CLAUDE, a=self.heavy(), large=large)
        self.assertHas(self.plan()["large"], action="wrap")
        self.env["ENABLE_TOOL_SEARCH"] = "auto:2"
        report = self.json("slim")
        self.assertIn("stop deferring", report["servers"][1]["reason"])
        client = report["clients"][0]
        self.assertIn(client["plannedUpfrontTokens"] - client["nowUpfrontTokens"], range(15))

    def test_the_full_of_the_first_release_is_updated_but_one_that_was_asked_for_stays(self):
        self.config(GEMINI, a=self.heavy(excludeTools=["get_1"]))
        policy = Path(self.apply("--mode", "full")["a"]["policy"])
        self.assertHas(self.plan()["a"], action="keep", mode="full")
        released = (HERE / "stored/v1/slim/policy.jsonc").read_text()
        policy.write_text(released + "// mine\n")
        self.assertHas(self.plan()["a"], action="keep", mode="full")
        policy.write_text(released)
        self.assertHas(self.apply()["a"], action="update", mode="brief")

    def test_named_tools_stay_whole(self):
        self.config(GEMINI, a=self.heavy())
        self.write("GEMINI.md", "Use get_2.")
        self.apply()
        tools = self.scan()["a"]["tools"]
        self.assertEqual([each["name"] for each in tools if each["tokens"] > 150], ["get_2"])

    def test_the_plan_fits_a_screen_and_names_the_risks_of_search(self):
        servers = {f"s{n}": self.heavy() for n in range(8)}
        for path in CLAUDE, GEMINI, "~/.kiro/settings/mcp.json", "~/.copilot/mcp-config.json":
            self.config(path, **servers)
        text = self.mcpw("slim").stdout
        self.assertLessEqual(len(text.splitlines()), 24)
        self.assertEqual(text.count("s7"), 1)
        self.assertIn("wrap 8 servers in 4 clients", text)
        self.assertNotIn("can see", text)
        text = " ".join(self.mcpw("slim", "--mode", "search", "--server", "s0").stdout.split())
        self.assertRegex(text, "rules that mcpw can see.*instructions only once")


class Trimming(Choosing):
    def test_read_ref_is_added_only_where_it_pays(self):
        self.config(CLAUDE, a=self.heavy())
        self.config(GEMINI, a=self.heavy(), short=self.server(tool("now", "The time.")))
        self.config("~/.copilot/mcp-config.json", a=self.heavy())
        self.got_results(*["word " * 3000] * 4)
        rows = self.json("slim")["servers"]
        trimmed = [(row["client"], row["name"]) for row in rows if row["trims"]]
        self.assertEqual(trimmed, [("claude-code", "a"), ("gemini-cli", "a")])
        for row in rows:
            name = 15 if row["client"] == "claude-code" else 0
            self.assertLessEqual(row["plannedUpfrontTokens"], row["nowUpfrontTokens"] + name)
        self.assertIn("costs a few tokens", " ".join(self.mcpw("slim").stdout.split()))

    def test_a_budget_reaches_wrapped_entries_and_stays(self):
        self.config(CLAUDE, a=self.heavy(), b=self.heavy())
        edited = Path(self.apply()["b"]["policy"])
        edited.write_text('{"mode": "full"} // mine')
        for budget in "3000", "0", "8000":
            for row in self.apply("--result-budget", budget).values():
                self.assertHas(row, action="update", trims=budget != "0")
                self.assertIn(f'"resultBudget": {budget},', Path(row["policy"]).read_text())
            self.assertEqual("read_ref" in self.listed(), budget != "0")
            self.assertEqual([row["action"] for row in self.plan().values()], ["keep"] * 2)
        self.assertIn("// mine", edited.read_text())
        self.mcpw("slim", "--undo", "--result-budget", "1", status=2)


class AllowLists(Choosing):
    def test_settings_gain_one_item_and_lose_it_again(self):
        self.config(CLAUDE, a=self.heavy(), whole=self.heavy(), other=self.heavy())
        allowed = ["Bash(ls)", "mcp__a__get_1", "mcp__whole", "mcp__whole__get_1"]
        path = self.write(SETTINGS, {"permissions": {"allow": allowed}})
        before = path.read_text()
        self.env["ENABLE_TOOL_SEARCH"] = "false"
        self.assertHas(self.plan()["a"], trims=False)
        del self.env["ENABLE_TOOL_SEARCH"]
        self.assertIn('+ "mcp__a__read_ref" in allow of', self.mcpw(*APPLY).stdout)
        now = json.loads(path.read_text())["permissions"]["allow"]
        self.assertEqual(now, [*allowed, "mcp__a__read_ref"])
        self.assertHas(self.plan()["a"], action="keep", trims=True)
        self.mcpw("slim", "--undo")
        self.assertEqual(path.read_text(), before)

    def test_an_item_that_was_moved_is_removed_and_the_users_own_stays(self):
        self.config(CLAUDE, a=self.heavy(), b=self.heavy())
        allowed = ["mcp__a__get_1", "mcp__b__get_1", "mcp__b__read_ref"]
        path = self.write(SETTINGS, {"permissions": {"allow": allowed}})
        self.apply("--result-budget", "2000")
        self.write(path, {"permissions": {"allow": [*allowed, "mcp__a__read_ref"]}})
        self.mcpw("slim", "--undo")
        self.assertEqual(json.loads(path.read_text())["permissions"]["allow"], allowed)

    def test_lists_in_an_entry(self):
        entry = self.server(*TOOLS)
        paths = [
            self.config(GEMINI, a={**entry, "includeTools": ["get_1"]}),
            self.config("~/.kiro/settings/mcp.json", a={**entry, "autoApprove": ["get_1"]}),
            self.write(
                "~/.codex/config.toml",
                f"[mcp_servers.a]\ncommand = '{entry['command']}'\n"
                f"enabled_tools = ['get_1']\nargs = {entry['args']}\n",
            ),
        ]
        before = [path.read_text() for path in paths]
        self.apply("--result-budget", "2000")
        self.assertEqual([path.read_text().count('"read_ref"') for path in paths], [1] * 3)
        self.assertNotIn("read_ref", self.mcpw("check").stdout)
        self.mcpw("slim", "--undo")
        self.assertEqual([path.read_text() for path in paths], before)

    def test_results_stay_whole_where_no_list_can_be_extended(self):
        self.config(CLAUDE, a=self.heavy())
        self.config(GEMINI, a=self.heavy())
        managed = self.root / "etc/claude-code/managed-settings.json"
        self.write(managed, {"permissions": {"allow": ["mcp__a__get_1"]}})
        rule = '[[rule]]\nmcpName = "a"\ntoolName = "get_2"\ndecision = "allow"\npriority = 1\n'
        self.write("~/.gemini/policies/mine.toml", rule)
        for row in self.by_client("--result-budget", "2000").values():
            self.assertHas(row, trims=False)
            self.assertIn("results stay whole", row["note"])


if __name__ == "__main__":
    unittest.main()
