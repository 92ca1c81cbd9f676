"""How configs are found, read and checked on Windows. This runs in Windows Python."""

import json
import sys
import threading
import unittest
from http.server import ThreadingHTTPServer
from urllib.parse import quote

from harness import tool
from test_audit import Handler, packument, simple
from windows import Profile

SHOW_VARIABLES = "import json, os, sys; json.dump(dict(os.environ), open(sys.argv[1], 'w'))"


class Checking(Profile):
    def findings(self, *args, status=0):
        found = self.json("check", *args, status=status)["findings"]
        return {(each["server"], each["rule"]) for each in found if each["severity"] == "error"}

    def names(self, *args):
        return sorted(self.scan(*args))


class Check(Checking):
    def test_commands_and_paths_are_looked_up(self):
        batch = self.write("~/my tools/run.cmd", "@exit")
        self.config(
            "~/.gemini/settings.json",
            bare={"command": "RUN", "env": {"PATH": str(batch.parent)}},
            full={"command": str(batch.with_suffix(""))},
            elsewhere={"command": "run"},
            gone={"command": str(batch.with_name("gone.exe"))},
            script={"command": "node", "args": [str(self.home / "gone.js")]},
        )
        expected = {"elsewhere": "command-not-found", "gone": "command-not-found"}
        self.assertEqual(self.findings(status=1), {*expected.items(), ("script", "missing-path")})

    def test_a_share_that_an_entry_names_is_not_visited(self):
        share = r"\\localhost\no-such-share"
        self.config(
            ".mcp.json",
            program={"command": rf"{share}\server.exe"},
            script={"command": "node", "args": [rf"{share}\server.js"]},
            search={"command": "server", "env": {"PATH": rf"C:\bin;{share}"}},
        )
        self.assertEqual(self.findings(), set())

    def test_a_project_cannot_have_a_file_read_from_a_share(self):
        entry = {**self.server(), "envFile": r"\\localhost\no-such-share\.env"}
        self.config(".cursor/mcp.json", a=entry)
        self.assertIn("network share", self.mcpw("scan", "-v").stdout)

    def test_sarif_has_a_uri_for_a_drive(self):
        path = self.config(self.root / "a b.json", a={"command": "no-such-program"})
        report = self.mcpw("check", path, "--format", "sarif", status=1).stdout
        self.assertIn(f'"file:///{quote(path.as_posix())}"', report)


class Projects(Checking):
    def test_claude_code_keys_projects_with_slashes(self):
        slashed = self.project.as_posix()
        keys = {"editor": slashed[0].lower() + slashed[1:], "never": str(self.project)}
        projects = {key: {"mcpServers": {name: self.server()}} for name, key in keys.items()}
        self.write("~/.claude.json", {"projects": projects})
        self.assertEqual(self.names(), ["editor"])

    def test_codex_knows_a_project_in_its_own_spelling(self):
        self.write(".codex/config.toml", "[mcp_servers.a]\ncommand = 'node'\n")
        key = "\\\\?\\" + str(self.project).lower()
        self.write("~/.codex/config.toml", f"[projects.'{key}']\ntrust_level = 'untrusted'\n")
        self.assertIn("trust_level", self.mcpw("scan", "-v").stdout)

    def test_vs_code_knows_a_project_by_its_uri(self):
        user = "~/AppData/Roaming/Code/User"
        self.write(f"{user}/mcp.json", {"servers": {"default": self.server()}})
        self.write(f"{user}/profiles/p1/mcp.json", {"servers": {"work": self.server()}})
        slashed = self.project.as_posix()
        uri = "file:///" + quote(slashed[0].lower() + slashed[1:])
        state = {"profileAssociations": {"workspaces": {uri: "p1"}}}
        self.write(f"{user}/globalStorage/storage.json", state)
        self.assertHas(self.scan()["work"], status="ok")


class Variables(Checking):
    def passed(self, file, **more):
        """The environment in which a client's server starts."""
        output = self.root / "variables.json"
        entry = {"command": sys.executable, "args": ["-c", SHOW_VARIABLES, str(output)], **more}
        self.config(file, a=entry)
        self.mcpw("scan")
        return json.loads(output.read_text())

    def test_claude_desktop_passes_only_a_few(self):
        self.env["OWN"] = "1"
        got = self.passed("~/AppData/Roaming/Claude/claude_desktop_config.json")
        self.assertHas(
            got, USERPROFILE=str(self.home), PROGRAMFILES=self.env["ProgramFiles"], OWN=None
        )

    def test_an_entry_replaces_a_variable_in_any_case(self):
        self.env["Own"] = "inherited"
        got = self.passed("~/.cursor/mcp.json", env={"OWN": "${userHome}"})
        self.assertHas(got, OWN=str(self.home))


class Rules(Checking):
    def test_the_script_of_a_hook_is_read_at_a_native_path(self):
        tools = [tool(f"get_{n}", "It is long. " * 40) for n in range(12)]
        self.config("~/.claude.json", a=self.server(*tools))
        self.write("~/hooks/guard.ps1", "if ($tool -eq 'mcp__a__get_3') { exit 2 }")
        hook = {"type": "command", "command": r"powershell -File %USERPROFILE%\hooks\guard.ps1"}
        self.write("~/.claude/settings.json", {"hooks": {"PreToolUse": [{"hooks": [hook]}]}})
        (row,) = self.json("slim", "--mode", "search")["servers"]
        self.assertEqual([pin["tool"] for pin in row["pins"]], ["get_3"])


class Audit(Checking):
    def registry(self, **pages):
        server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        server.pages, server.seen = pages, []
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        self.addCleanup(server.server_close)
        self.addCleanup(server.shutdown)
        return f"http://127.0.0.1:{server.server_port}/"

    def latest(self, **servers):
        self.config("~/.cursor/mcp.json", **servers)
        return [package.get("latest") for package in self.json("audit")["packages"]]

    def test_npm_is_asked_for_its_registry_outside_the_project(self):
        npm = self.write("~/my tools/npm.cmd", f"@echo {self.registry(a=packument('1.2.3'))}")
        self.write("npm.cmd", "@exit 1")
        self.env["PATH"] = f".;{npm.parent}"
        self.assertEqual(self.latest(a={"command": "npx", "args": ["a@1.2.3"]}), ["1.2.3"])

    def test_pip_and_uv_keep_their_settings_in_appdata(self):
        self.env["PATH"] = str(self.root / "nothing")
        pip, uv = (self.registry(**{"my-pkg": simple("1", newer)}) for newer in ("2", "3"))
        self.write("~/AppData/Roaming/pip/pip.ini", f"[global]\r\nindex-url = {pip}\r\n")
        self.write("~/AppData/Roaming/uv/uv.toml", f'index-url = "{uv}"\r\n')
        found = self.latest(
            a={"command": "pipx", "args": ["run", "my-pkg==1"]},
            b={"command": "uvx", "args": ["my-pkg==1"]},
        )
        self.assertEqual(found, ["2", "3"])


if __name__ == "__main__":
    unittest.main()
