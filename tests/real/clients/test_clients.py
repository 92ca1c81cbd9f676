"""What real clients send and run after `mcpw slim --apply`."""

import json
import os
import tempfile
import unittest
from pathlib import Path

from offline import ClaudeCode, Codex, CopilotCli, GeminiCli, OpenCode, obstacle

MCPW = os.environ["MCPW_COMMAND"]
SLACK = 25  # Tokens for the name of read_ref, and for the ids and times in a request.
SCHEMA = {
    "type": "object",
    "properties": {
        "id": {"type": "string", "description": "The id of the record. " * 5},
        "lines": {"type": "array", "items": {"type": "string"}},
        "force": {"type": "boolean"},
    },
}
TOOLS = [
    {"name": name, "description": "Changes a record. " + "Mind this. " * 60, "inputSchema": SCHEMA}
    for name in ["edit", "erase", *(f"job_{number}" for number in range(18))]
]
ARGUMENTS = {"id": "007", "lines": ['say("a")\n', "naïve → 1", ""], "force": False}


class RealClients(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        if reason := obstacle():
            raise unittest.SkipTest(reason)
        folder = tempfile.TemporaryDirectory(prefix="mcpw")
        cls.addClassCleanup(folder.cleanup)
        cls.scratch = Path(folder.name)

    def slim(self, client, *options):
        """Returns the servers that it wrapped."""
        report = json.loads(client.run(MCPW, "slim", "--apply", "--yes", "--json", *options))
        return [row["name"] for row in report["servers"] if row["action"] == "wrap"]

    def tokens(self, client, text):
        return int(client.run(MCPW, "count", client.write(client.root / "text", text)))

    def try_default(self, kind, model=""):
        """Checks a call through the proxy. Returns the tokens that the first request lost."""
        client = kind(self.scratch, model)
        client.add_server("db", TOOLS)
        before = self.tokens(client, client.turn().first)

        # A new machine, as slim reads the transcripts of earlier turns.
        client = kind(self.scratch, model)
        client.add_server("db", TOOLS)
        self.assertEqual(self.slim(client), ["db"])
        turn = client.turn(("db", "edit", ARGUMENTS))
        # As text, since False equals 0.
        self.assertEqual(
            json.dumps(turn.calls, sort_keys=True),
            json.dumps([("edit", ARGUMENTS)], sort_keys=True),
        )
        self.assertEqual(turn.answered, ["edit"])
        return before - self.tokens(client, turn.first)

    def test_claude_code_defers_tools_and_sends_about_the_same(self):
        self.assertGreater(self.try_default(ClaudeCode), -SLACK)

    def test_codex_sends_less(self):
        self.assertGreater(self.try_default(Codex, "qwen3-coder"), 3000)

    def test_gemini_cli_sends_less(self):
        self.assertGreater(self.try_default(GeminiCli, "gemini-2.5-pro"), 3000)

    def test_opencode_sends_less(self):
        self.assertGreater(self.try_default(OpenCode), 3000)

    def test_copilot_cli_sends_less(self):
        self.assertGreater(self.try_default(CopilotCli, "gpt-4.1"), 3000)

    def test_a_command_that_an_administrator_allowed_still_starts(self):
        client = CopilotCli(self.scratch, "gpt-4.1")
        allowed = [{"serverCommand": client.add_server("db", TOOLS)}]
        client.add_server("unlisted", TOOLS)
        managed = client.etc / "github-copilot/managed-settings.json"
        client.write(managed, {"allowedMcpServers": allowed})
        self.assertNotIn("db", self.slim(client))
        # The second task shows that the list is in force.
        turn = client.turn(("db", "edit", ARGUMENTS), ("unlisted", "erase", ARGUMENTS))
        self.assertEqual(turn.calls, [("edit", ARGUMENTS)])

    def test_search_does_not_bypass_an_administrators_hook(self):
        client = CopilotCli(self.scratch, "gpt-4.1")
        client.add_server("db", TOOLS)
        refusal = json.dumps({"permissionDecision": "deny", "permissionDecisionReason": "No."})
        hook = {"type": "command", "matcher": "db-erase", "bash": f"echo '{refusal}'"}
        policy = client.etc / "github-copilot/policy.d/guard.json"
        client.write(policy, {"version": 1, "hooks": {"preToolUse": [hook]}})
        self.assertEqual(self.slim(client, "--mode", "search"), ["db"])
        turn = client.turn(("db", "edit", ARGUMENTS), ("db", "erase", ARGUMENTS))
        self.assertIn("db-call_tool", turn.first)
        self.assertEqual(turn.calls, [("edit", ARGUMENTS)])
