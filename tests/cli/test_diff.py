"""mcpw diff."""

import json

from harness import HERE, Machine, tool


class Diff(Machine):
    def snapshot(self, name, *args, **servers):
        self.mcpw("scan", "--config", self.config(**servers), "--out", name, *args)
        return name

    def setUp(self):
        super().setUp()
        self.notes = self.server(tool("read", "Reads a note."), tool("write"))
        self.before = self.snapshot("before.json", notes=self.notes)

    def test_tools_are_compared_one_by_one(self):
        changed = self.server(
            tool("read", "Reads a file."), tool("erase", "Erases a note for good.")
        )
        after = self.snapshot("after.json", notes=changed)
        (row,) = self.json("diff", self.before, after)["servers"]
        self.assertHas(row, key="custom/notes", change="changed", beforeTools=2, afterStatus="ok")
        changes = [(t["name"], t["change"]) for t in row["tools"]]
        self.assertEqual(changes, [("erase", "added"), ("read", "changed"), ("write", "removed")])
        self.assertEqual(row["tools"][1]["deltaTokens"], 0)
        self.assertRegex(self.mcpw("diff", self.before, after).stdout, r"read .* rewritten")
        markdown = self.mcpw("diff", self.before, after, "--format", "markdown").stdout
        self.assertIn("| **custom/notes** |", markdown)

    def test_a_gate_trips_only_above_its_threshold(self):
        after = self.snapshot("after.json", notes=self.notes, copy=self.notes)
        growth = self.json("diff", self.before, after)["totals"]["deltaTokens"]
        self.mcpw("diff", self.before, after, "--fail-over", growth, "--fail-percent", 100)
        self.mcpw("diff", self.before, after, "--fail-over", growth - 1, status=2)
        self.mcpw("diff", self.before, after, "--fail-percent", 99.9, status=2)

    def test_a_crash_is_no_saving_and_a_recovery_no_growth(self):
        crashed = self.snapshot("crashed.json", notes=self.server(crash="no"))
        self.mcpw("diff", self.before, crashed)
        tripped = self.mcpw("diff", self.before, crashed, "--fail-over", 9999, status=2)
        self.assertIn("custom/notes was not weighed", tripped.stderr)
        self.mcpw("diff", crashed, self.before, "--fail-over", 0)
        self.mcpw("diff", crashed, crashed, "--fail-over", 0, status=2)

    def test_a_config_that_broke_is_no_saving(self):
        other = self.config("other.json", more=self.notes)
        whole = self.snapshot("whole.json", "--config", other, notes=self.notes)
        self.write("other.json", "{")
        broken = self.snapshot("broken.json", "--config", other, notes=self.notes)
        self.assertIn(
            "other.json", self.mcpw("diff", whole, broken, "--fail-over", 0, status=2).stderr
        )

    def test_a_saving_in_one_client_hides_no_growth_in_another(self):
        light = self.server(tool("read"))
        for name, stacks in (("a.json", (light, self.notes)), ("b.json", (self.notes, light))):
            self.config("~/.cursor/mcp.json", s=stacks[0])
            self.config("~/.gemini/settings.json", s=stacks[1])
            self.mcpw("scan", "--out", name)
        self.assertIn(
            "cursor", self.mcpw("diff", "a.json", "b.json", "--fail-percent", 5, status=2).stderr
        )

    def test_another_config_that_broke_is_no_saving(self):
        files = (
            "--config",
            self.write("a.json", "{"),
            "--config",
            self.config("b.json", b=self.notes),
        )
        first = self.snapshot("first.json", *files, notes=self.notes)
        self.config("a.json", a=self.server())
        self.write("b.json", "{")
        second = self.snapshot("second.json", *files, notes=self.notes)
        self.mcpw("diff", first, first, "--fail-over", 0, status=2)
        self.assertIn("b.json", self.mcpw("diff", first, second, "--fail-over", 0, status=2).stderr)

    def test_rewritten_instructions_are_a_change(self):
        names = [
            self.snapshot(f"{word}.json", s=self.server(instructions=f"Be {word}."))
            for word in ("nice", "evil")
        ]
        self.assertHas(
            self.json("diff", *names)["servers"][0], change="changed", deltaInstructionTokens=0
        )

    def test_different_tokenizers_are_refused(self):
        after = self.snapshot("after.json", "--tokenizer", "chars4", notes=self.notes)
        self.assertIn("tokenizers", self.mcpw("diff", self.before, after, status=1).stderr)

    def test_an_estimate_is_called_one(self):
        name = self.snapshot("gemini.json", "--tokenizer", "gemini", notes=self.notes)
        for command in (["diff", name, name], ["count", "--tokenizer", "gemini", name, name]):
            self.assertIn("an estimate for Gemini", self.mcpw(*command).stdout)
            self.assertHas(self.json(*command), tokenizerNote="an estimate for Gemini")
        self.assertNotIn("estimate", self.mcpw("diff", self.before, self.before).stdout)

    def test_mcp_weights_files_are_read_however_they_were_saved(self):
        baseline = HERE / "mcp-weight-snapshot.json"
        resaved = self.write("resaved.json", "\ufeff" + baseline.read_text().replace("\n", "\r\n"))
        report = self.json("diff", baseline, resaved)
        self.assertHas(report["totals"], beforeTokens=1538 + 805, deltaTokens=0, beforeTools=23)
        self.assertEqual({row["change"] for row in report["servers"]}, {"same"})

    def test_what_is_no_snapshot_is_named(self):
        valid = json.loads(self.path(self.before).read_text())
        for content, cause in (
            ("{", "bad.json:1:1"),
            ({"mcpServers": {}}, "not a snapshot"),
            ({**valid, "schemaVersion": 2}, "newer"),
            ({**valid, "servers": [{**valid["servers"][0], "totalTokens": "9"}]}, "totalTokens"),
        ):
            self.write("bad.json", content)
            self.assertIn(cause, self.mcpw("diff", self.before, "bad.json", status=1).stderr)
