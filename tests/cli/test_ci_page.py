"""The commands of docs/reference/ci.md, as a runner would run them."""

import re
import subprocess
from pathlib import Path

from harness import MCPW, Machine, tool
from headers import ROOT

PAGE = (ROOT / "docs/reference/ci.md").read_text()
SNAPSHOT, CHECK, SCAN, DIFF = re.findall(r"^(?: +run: )?(mcpw .*)", PAGE, re.M)


class Workflow(Machine):
    def setUp(self):
        super().setUp()
        self.summary = self.root / "summary.md"
        self.env.update(RUNNER_TEMP=str(self.root), GITHUB_STEP_SUMMARY=str(self.summary))
        self.env["PATH"] = f"{Path(MCPW).parent}:{self.env['PATH']}"
        self.describe_in(100)
        self.assertEqual(self.statuses(SNAPSHOT), [0])

    def describe_in(self, words):
        self.config(".mcp.json", notes=self.server(tool("read", "word " * words)))

    def step(self, command):
        return subprocess.run(
            command, shell=True, cwd=self.project, env=self.env, capture_output=True, text=True
        )

    def statuses(self, *commands):
        return [self.step(command).returncode for command in commands]

    def test_a_small_change_passes(self):
        self.describe_in(105)
        self.assertEqual(self.statuses(CHECK, SCAN, DIFF), [0, 0, 0])

    def test_growth_fails_and_is_in_the_summary(self):
        self.describe_in(200)
        self.assertEqual(self.statuses(CHECK, SCAN, DIFF), [0, 0, 2])
        self.assertIn("+100", self.summary.read_text())

    def test_the_budget_holds(self):
        self.describe_in(10_000)
        self.assertEqual(self.statuses(CHECK, SCAN), [0, 2])

    def test_a_server_that_does_not_start_fails(self):
        self.config(".mcp.json", notes={"command": "false"})
        self.assertEqual(self.statuses(CHECK, SCAN), [0, 1])

    def test_a_mistake_is_marked_on_its_line(self):
        self.config(".mcp.json", notes={"url": "https://example.com/mcp"})
        done = self.step(CHECK)
        self.assertEqual(done.returncode, 1)
        self.assertRegex(done.stdout, r"::error file=\.mcp\.json,line=\d")
