"""`mcpw check` agrees with what the real clients did with each mistake. No client is needed."""

import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

from mistakes import (
    FILE_MISTAKES,
    NEIGHBOUR,
    REFUSES_FILE,
    SKIPS,
    STARTS,
    cases_of,
    config_text,
)
from offline import HERE, ClaudeCode, Codex, CopilotCli, GeminiCli, OpenCode

MCPW = os.environ["MCPW_COMMAND"]
VERDICTS = json.loads((HERE / "verdicts.json").read_text())
# The rows in which our verdicts are not the client's.
DIFFERENCES = {
    # It drops an entry whose metadata URL is plain http. We warn, so that `login` can still use it.
    "claude-code": {"remote oauth.authServerMetadataUrl": ".sssssssssssssssssss.."},
    "codex": {
        # It lists these, but an empty value or a refused name cannot start.
        "local command": "FFFFFFF.s.FFFFFFF",
        "remote url": "FFFFFFF.s.FFFFFFF",
        "remote bearer_token_env_var": ".FFFFFF.s.FFFFFFF",
        "name": "s........ss.",
        # Its parser also takes an array for a table.
        "remote oauth": ".FFFFFFFFFFFF....",
        # We do not check that a helper with an absolute path stands beside these names.
        "local http_headers_helper_env_vars": ".FFFFFFFFF..FFFFF",
        "remote http_headers_helper_env_vars": ".FFFFFFFFF..FFFFF",
    },
    # It lists an entry with an empty command, and one that is marked as disabled.
    "copilot-cli": {
        "local command": "ssssssss.s.sssssssss",
        "local disabled": ".ss.ssssssssssssssss",
        "remote disabled": ".ss.ssssssssssssssss",
        "switch": ".ss.sssss",
    },
    "gemini-cli": {
        # The server starts, but a value that was meant for it is malformed, which is an error.
        "local args": "..sssssssss...ssssss",
        "local env": "..sssssssssssss..sss",
        "remote headers": "..sssssssssssss..sss",
        "remote url": "ssssssss.s.sssssssss",
        **dict.fromkeys(("local url", "local httpUrl", "remote httpUrl"), "..ssssss.s.sssssssss"),
        **dict.fromkeys(("local includeTools", "remote includeTools"), "..sssssssss....sssss"),
        **dict.fromkeys(("local excludeTools", "remote excludeTools"), "..sssssssss....sssss"),
        # It crashes on a null entry, while we blame that entry alone.
        "entry": "sssssssssssssssssss",
    },
    # The server starts without its arguments or variables, which is an error.
    "opencode": dict.fromkeys(("local args", "local env"), "..sssssssss.sss.ssss"),
}


class Agreement(unittest.TestCase):
    maxDiff = None

    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.home = Path(scratch.name)

    def text(self, client, cases):
        return config_text(client.name, cases, "/bin/sh", "http://127.0.0.1:8931/mcp")

    def launchable(self, client, text):
        config = self.home / client.config_name
        config.parent.mkdir(parents=True, exist_ok=True)
        config.write_text(text, encoding="utf-8")
        done = subprocess.run(
            [MCPW, "check", "--json", "--client", client.name],
            env={"HOME": str(self.home), "PATH": os.defpath, "word": "a", "5000": "a"},
            cwd=self.home,
            capture_output=True,
        )
        self.assertIn(done.returncode, (0, 1, 2), done.stderr)
        verdicts = json.loads(done.stdout)["verdicts"]
        return {verdict["name"] for verdict in verdicts if verdict["verdict"] == "launchable"}

    def judge(self, client, cases):
        names = self.launchable(client, self.text(client, cases))
        if NEIGHBOUR in names:
            return [STARTS if case.name in names else SKIPS for case in cases]
        if len(cases) == 1:
            return [REFUSES_FILE]
        return [verdict for case in cases for verdict in self.judge(client, [case])]

    def compare(self, client):
        groups = {}
        for case in cases_of(client.name):
            groups.setdefault(case.group, []).append(case)
        ours = {group: "".join(self.judge(client, cases)) for group, cases in groups.items()}
        texts = [spoil(self.text(client, [])) for spoil in FILE_MISTAKES.values()]
        ours["file"] = "".join(
            STARTS if self.launchable(client, text) else REFUSES_FILE for text in texts
        )
        self.assertEqual(ours, VERDICTS[client.name] | DIFFERENCES.get(client.name, {}))

    def test_claude_code(self):
        self.compare(ClaudeCode)

    def test_codex(self):
        self.compare(Codex)

    def test_gemini_cli(self):
        self.compare(GeminiCli)

    def test_opencode(self):
        self.compare(OpenCode)

    def test_copilot_cli(self):
        self.compare(CopilotCli)
