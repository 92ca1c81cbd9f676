"""Parsing the command line, and mcpw count."""

import re

from harness import Machine
from headers import ROOT


class CommandLine(Machine):
    def test_wrong_usage_exits_2_with_a_suggestion(self):
        for args, expected in (
            (["scna"], "did you mean 'scan'"),
            (["scan", "--confg=hunter2"], "unknown option --confg; did you mean --config"),
            (["count", "--budget", "1"], "an option of `scan`"),
            (["scan", "--timeout", "0"], "above 0"),
            (["scan", "--timeout"], "needs a value"),
            (["scan", "--format", "xml"], "text, json"),
            (["scan", "--client", "curser"], "cursor"),
            (["scan", "--tokenizer", "gpt"], "o200k_base"),
            (["scan", "--url", "http://localhost", "--", "cat"], "only one of"),
            (["diff", "one.json"], "BEFORE AFTER"),
        ):
            with self.subTest(args):
                self.assertIn(expected, self.mcpw(*args, status=2).stderr)

    def test_mcp_weights_flags_go_anywhere(self):
        self.mcpw("--config", self.config(a=self.server()), "--out", "a.json", "--fail-over", 1)
        done = self.mcpw("--timeout", 5, "--json", "diff", "a.json", "-v", "a.json")
        self.assertIn('"deltaTokens": 0', done.stdout)

    def test_help_and_version(self):
        self.assertRegex(self.mcpw("--version").stdout, r"^mcpw \d+\.\d+\.\d+\n$")
        self.assertIn("  count ", self.mcpw("help").stdout)
        self.assertEqual(self.mcpw("help", "diff").stdout, self.mcpw("diff", "-h").stdout)

    def test_the_library_knows_the_options_of_serve_and_call(self):
        header = (ROOT / "lib/clients/launch/serve.h").read_text()
        known = set(re.findall(r'#define MW_OPTION_\w+ "(.+)"', header))
        switches = set(re.search(r'#define MW_SWITCHES "(.+)"', header)[1].split())
        rows = {
            command: re.findall(
                r"(?m)^  (?:-\w,|   ) (--[\w-]+)( \S)?", self.mcpw(command, "-h").stdout
            )
            for command in ("serve", "call")
        }
        self.assertGreaterEqual(len(known), 8)
        self.assertLessEqual(known, {name for name, value in rows["serve"] if value})
        for name, value in rows["serve"] + rows["call"]:
            self.assertEqual(name in switches, not value, name)


class Count(Machine):
    def test_one_input_prints_the_bare_number(self):
        self.assertEqual(self.mcpw("count", stdin="hello world").stdout, "2\n")
        self.assertEqual(self.mcpw("count", stdin="").stdout, "0\n")
        self.assertEqual(self.mcpw("count", "--ids", stdin="hello world").stdout, "15339 1917\n")

    def test_several_inputs_get_a_total(self):
        self.write("a", "hello world")
        self.assertEqual(self.mcpw("count", "a", "-", stdin="hi").stdout, "2 a\n1 -\n3 total\n")
        self.assertEqual(
            self.json("count", "a")["files"], [{"path": "a", "bytes": 11, "tokens": 2}]
        )

    def test_an_unreadable_file_exits_1(self):
        self.assertIn("No such file", self.mcpw("count", "missing", status=1).stderr)
