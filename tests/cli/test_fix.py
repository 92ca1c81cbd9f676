"""mcpw check --fix."""

import json
from subprocess import DEVNULL, PIPE

from harness import Machine

DESKTOP = "claude_desktop_config.json"


def servers(entry):
    return '{"mcpServers": {"a": {' + entry + "}}}"


class Fix(Machine):
    def fixed(self, name, text):
        path = self.write(name, text)
        self.start("check", "--fix", "--portable", path, stdout=DEVNULL, stderr=DEVNULL).wait(60)
        return path.read_bytes().decode()

    def test_repairs_change_no_other_byte(self):
        clean = servers('"command": "cat"')
        windows = r'"command": "cat", "args": ["C:\\new\\Users\\"]'
        for name, broken, mended in (
            (
                DESKTOP,
                "\ufeff" + servers('"command":\u00a0"cat",\r\n'),
                servers('"command": "cat"\r\n'),
            ),
            (DESKTOP, servers("“command”: “cat”"), clean),
            (DESKTOP, servers("“command”: “/bin/cat”"), servers('"command": "/bin/cat"')),
            (DESKTOP, servers('"command”: "cat"'), clean),
            (
                DESKTOP,
                servers('"command": "cat" "args": []'),
                servers('"command": "cat", "args": []'),
            ),
            (DESKTOP, servers(windows.replace("\\\\", "\\")), servers(windows)),
            (DESKTOP, clean[1:-1] + "\n", "{\n" + clean[1:-1] + "\n}\n"),
            (
                DESKTOP,
                servers('"command": "cat", "env": {"V": 1.10}'),
                servers('"command": "cat", "env": {"V": "1.10"}'),
            ),
            (
                ".vscode/mcp.json",
                "// mine\n" + clean,
                "// mine\n" + clean.replace("mcpServers", "servers"),
            ),
            (
                ".codex/config.toml",
                "[mcp_servers.a]\ncommand = “cat” # mine\n",
                '[mcp_servers.a]\ncommand = "cat" # mine\n',
            ),
        ):
            with self.subTest(broken):
                self.assertEqual(self.fixed(name, broken), mended)

    def test_a_repair_suits_its_client_and_loses_nothing(self):
        local = '{"mcp": {"a": {"type": "local", "command": %s}}}'
        self.assertEqual(self.fixed("opencode.json", local % '"cat -u"'), local % '["cat", "-u"]')
        two = servers('"command": "cat", "arg": ["x"], "argz": ["y"]')
        self.assertEqual(self.fixed(".mcp.json", two), two.replace('"arg"', '"args"'))
        password = servers('"command": "cat", "env": {"DB_PASSWORD": "$UPER5ECRET"}')
        self.assertEqual(self.fixed(".mcp.json", password), password)
        self.assertNotIn("UPER5", self.mcpw("check", ".mcp.json").stdout)

    def test_what_is_ambiguous_is_left_alone(self):
        for broken in (
            servers('"command": "cat -u", "args": ["-u"]'),
            servers('"command": "cat", "args": ["--extra-args", "--log-level debug"]'),
            servers('"command": "cat"')[:-1],
            servers('"command": "cat", "args": ["a\\.b\\n"]'),
            servers('"command": "cat",') + "{}",
        ):
            self.assertEqual(self.fixed(DESKTOP, broken), broken)

    def test_what_might_be_meant_or_would_widen_is_reported_and_stays(self):
        self.write("notes.js ", "")
        url = '"type": "http", "url": "http://localhost/mcp"'
        for rule, entry in (
            ("misspelt-key", '"command": "cat", "_args": ["--write"]'),
            ("misspelt-key", '"command": "cat", "orgs": ["a"]'),
            ("misspelt-key", '"command": "cat", "headersHelpr": "./token.sh"'),
            ("misspelt-key", url + ', "comand": "cat"'),
            ("ignored-key", '"command": "cat", "environment": "production"'),
            ("stray-space", '"command": "cat", "env": {"DB_PASSWORD": "open "}'),
            ("stray-space", '"command": "cat", "env": {"ALLOW_WRITE ": "true"}'),
            ("stray-space", '"command": "node", "args": ["notes.js "]'),
            ("stray-space", '"command": "cat ", "disabled": true'),
            ("stray-space", url + ', "headers": {"X-Team": "a", "x-team ": "b"}'),
            ("command-with-arguments", '"command": "cat /home/me/My Notes"'),
            ("command-with-arguments", '"command": "cat ${DIR:-my notes}"'),
            ("unexpanded-variable", '"command": "pwsh", "args": ["-c", "${env:HOME}"]'),
        ):
            with self.subTest(entry):
                self.assertEqual(self.fixed(".mcp.json", servers(entry)), servers(entry))
                output = self.start("check", "--json", ".mcp.json", stdout=PIPE).communicate()[0]
                found = {finding["rule"]: finding for finding in json.loads(output)["findings"]}
                self.assertIn("hint", found[rule])
                self.assertNotIn("fixable", found[rule])

    def test_a_map_is_renamed_only_if_that_widens_nothing(self):
        for key, entry, is_renamed in (
            ("mcp_servers", '"command": "cat"', True),
            ("mcpSevers", '"command": "cat", "excludeTools": ["a"]', True),
            ("mcpServers2", '"command": "cat"', False),
            ("disabled_mcpServers", '"command": "cat"', False),
            ("servers", '"command": "cat", "trust": true', False),
            ("servers", '"command": "cat", "disabled": true', False),
        ):
            with self.subTest(key=key, entry=entry):
                text = servers(entry).replace("mcpServers", key)
                fixed = self.fixed(".gemini/settings.json", text)
                self.assertEqual(fixed, servers(entry) if is_renamed else text)

    def test_what_is_parked_breaks_nothing(self):
        self.write("~/.claude.json", {"_mcpServers": {"a": {"command": "cat"}}})
        self.config("~/.cursor/mcp.json", a={"command": "cat"})
        self.config("~/.gemini/settings.json", b={"command": "cat", "_args": ["-u"]})
        self.assertHas(self.json("check")["summary"], entries=2, errors=0, warnings=2)
        self.assertEqual(self.json("check", self.path("~/.claude.json"), status=2)["verdicts"], [])

    def test_a_restriction_comes_back_before_the_server_does(self):
        broken = servers('"command": "cat -u", "agrs": ["--read-only"], "exludeTools": ["rm"]')
        mended = servers('"command": "cat", "args": ["-u", "--read-only"], "excludeTools": ["rm"]')
        self.assertEqual(self.fixed(".gemini/settings.json", broken), mended)
        layer = '[mcp_servers.a]\ncommand = "cat"\ndisabledTools = ["rm"]\n'
        self.assertEqual(self.fixed(".codex/config.toml", layer), layer)
        self.assertIn("disabled_tools", self.fixed("~/.codex/config.toml", layer))

    def test_settings_that_are_not_judged_are_not_mended(self):
        text = '{"permissions": {"allow": ["Bash" "Write"]}}'
        path = self.write("~/.claude/settings.json", text)
        self.config("~/.claude.json", a={"command": "cat"})
        self.mcpw("check", "--fix")
        self.assertEqual(path.read_text(), text)

    def test_a_dry_run_shows_a_masked_diff_and_a_fix_keeps_a_private_backup(self):
        text = servers('"command": "cat", "env": {"API_TOKEN": "hunter2-5150"},')
        path = self.write(DESKTOP, text)
        shown = self.mcpw("check", "--fix", "--dry-run", path, status=2).stdout
        self.assertIn(
            '+{"mcpServers": {"a": {"command": "cat", "env": {"API_TOKEN": "************"}}}}',
            shown,
        )
        self.assertNotIn("hunter2", shown)
        self.assertEqual(path.read_text(), text)

        self.assertIn("1 of 1", self.mcpw("check", "--fix", path).stdout)
        (backup,) = self.path("~/.local/state/mcpw/backups").iterdir()
        self.assertEqual((backup.read_text(), backup.stat().st_mode & 0o777), (text, 0o600))

    def test_without_a_backup_nothing_is_written(self):
        self.write("~/.local", "a file in the way")
        broken = servers('"command": "cat",')
        self.assertEqual(self.fixed(DESKTOP, broken), broken)
