"""mcpw check: its verdicts, options and reports."""

import base64
import json
import re

from harness import HERE, MCPW, Machine

TOKEN = "ghp_" + "a1B2" * 9


class Check(Machine):
    def rules(self, *args, status):
        return [found["rule"] for found in self.json("check", *args, status=status)["findings"]]

    def verdicts(self, *args, status):
        rows = self.json("check", *args, status=status)["verdicts"]
        return [(row["name"], row["verdict"]) for row in rows]

    def test_cases_from_bug_reports(self):
        for case in json.loads((HERE / "config-cases.json").read_text())["cases"]:
            with self.subTest(case["case"]):
                folder = self.project / case["case"]
                for name, file in case["files"].items():
                    content = file["text"] if "text" in file else base64.b64decode(file["base64"])
                    path = self.write(folder / name, content)
                    path.chmod(0o755 if file.get("executable") else 0o644)
                words = ["check", case["file"], *(["--strict"] if case.get("clean") else [])]
                done = self.start(*words, cwd=folder, stdout=-1, encoding="utf-8")
                output = done.communicate()[0]
                self.assertIn(done.returncode, case["exit"], output)
                self.assertIn(case["server"] or "", output)
                self.assertRegex(output, re.compile(case["mention"] or ".", re.I | re.M))

    def test_text_has_findings_in_order_then_verdicts_and_a_count(self):
        broken = {"env": {"API_URL": ""}, "args": "-u", "command": "no-such-program"}
        self.config(".mcp.json", good={"command": "cat"}, bad=broken)
        text = self.mcpw("check", ".mcp.json", status=1).stdout
        self.assertEqual(
            re.findall(r"^\.mcp\.json:(\d+):\d+: error: .*\[(.*)\]$", text, re.M),
            [("8", "empty-value"), ("10", "wrong-type"), ("11", "command-not-found")],
        )
        self.assertRegex(text, r"good .* launchable\nbad .* broken +3 errors\n")
        self.assertTrue(text.endswith("\n1 of 2 entries look launchable\n"), text)

    def test_advice_and_a_server_in_several_clients_are_reported_once(self):
        self.write("bin/npx", "").chmod(0o755)
        self.env["PATH"] = f"{self.path('bin')}:/usr/bin:/bin"
        servers = {name: {"command": "npx", "args": [name]} for name in ("clock", "notes")}
        files = [".mcp.json", ".cursor/mcp.json"]
        for name in files:
            self.config(name, **servers, gone={"command": "no-such-program"})
        text = self.mcpw("check", *files, status=1).stdout
        self.assertRegex(text, r"(?m)^note: .*: clock, notes \[unpinned-package\]$")
        self.assertEqual(text.count("[unpinned-package]"), 1)
        self.assertEqual(text.count("[command-not-found]"), 1)
        self.assertRegex(text, r"also at \.cursor/mcp\.json:\d+:\d+\n")
        self.assertRegex(text, r"\nnotes +claude-code, cursor .* launchable\n")
        report = json.loads(self.mcpw("check", "--json", *files, status=1).stdout)
        self.assertEqual((len(report["findings"]), len(report["verdicts"])), (6, 6))
        self.mcpw("check", "--server", "notes", *files)
        self.mcpw("check", "--server", "notes", "--strict", *files, status=1)

    def test_each_platform_has_its_rules(self):
        desktop = "claude_desktop_config.json"
        for platform, name, words, rules in [
            ("windows", desktop, ["npx", "notes@1.0.0", "C:/my notes"], ["batch-argument"]),
            ("windows", desktop, ["npx", "notes@1.0.0", "C:/notes"], []),
            ("windows", desktop, ["cmd", "/c", "npx", "notes@1.0.0", "C:/my notes"], []),
            ("macos", desktop, ["npx", "notes@1.0.0", "/my notes"], []),
            ("windows", ".mcp.json", ["npx", "notes@1.0.0"], ["needs-cmd"]),
            ("windows", ".cursor/mcp.json", ["npx", "notes@1.0.0"], []),
            ("windows", ".mcp.json", ["/usr/bin/node", "dist\\a.js"], ["foreign-path"]),
            ("linux", ".mcp.json", ["node", "dist\\a.js"], ["foreign-path"]),
        ]:
            with self.subTest(platform=platform, name=name, words=words):
                self.config(name, notes={"command": words[0], "args": words[1:]})
                report = self.json("check", "--platform", platform, "--portable", name)
                self.assertEqual([found["rule"] for found in report["findings"]], rules)

    def test_the_programs_of_another_platform_are_not_looked_for(self):
        self.config(".mcp.json", notes={"command": "notes.exe"})
        self.assertEqual(self.json("check", "--platform", "windows", ".mcp.json")["findings"], [])

    def test_json(self):
        path = self.config(".mcp.json", notes={"command": "cat", "env": {"PREFIX": ""}})
        report = self.json("check", "--config", path)
        self.assertHas(report["findings"][0], rule="empty-value", severity="warning", line=6)
        self.assertHas(
            report["verdicts"][0], name="notes", client="claude-code", file=str(path), line=3
        )
        self.assertHas(report["summary"], entries=1, launchable=1, broken=0, warnings=1)

    def test_formats_for_ci(self):
        self.config(".mcp.json", notes={"command": "no-such-program"})
        sarif = json.loads(self.mcpw("check", ".mcp.json", "--format", "sarif", status=1).stdout)
        self.assertEqual(sarif["runs"][0]["results"][0]["ruleId"], "command-not-found")
        github = self.mcpw("check", ".mcp.json", "--format", "github", status=1).stdout
        self.assertRegex(github, r"^::error file=\.mcp\.json,line=4,")

    def test_strict_portable_and_ignore(self):
        self.config(
            ".mcp.json",
            a={"command": "no-such-program", "env": {"A_TOKEN": "${A_TOKEN}"}},
            b={"command": "cat", "env": {"PREFIX": ""}},
        )
        self.assertEqual(self.rules(".mcp.json", "--portable", status=0), ["empty-value"])
        strict = [".mcp.json", "--portable", "--strict"]
        self.assertEqual(self.verdicts(*strict, status=1), [("a", "launchable"), ("b", "broken")])
        self.mcpw("check", *strict, "--ignore", "empty-value:a", status=1)
        self.assertEqual(self.rules(*strict, "--ignore", "empty-value:b", status=0), [])
        self.assertIn("empty-value", self.mcpw("check", "--ignore", "emty-value", status=2).stderr)

    def test_a_bad_entry_takes_the_others_with_it_where_the_client_drops_the_file(self):
        name = ".codex/config.toml"
        good = '[mcp_servers.a]\ncommand = "cat"\n[mcp_servers.b]\n'
        self.write(name, good + 'command = "cat"\nenv = { N = 1 }\n')
        self.assertEqual(self.verdicts(name, status=1), [("a", "broken"), ("b", "broken")])
        self.write(name, good + 'command = "no-such-program"\n')
        self.assertEqual(self.verdicts(name, status=1), [("a", "launchable"), ("b", "broken")])

    def test_discovery_checks_untrusted_entries_and_starts_nothing(self):
        self.assertEqual(self.rules(status=2), ["no-servers"])
        server = self.server()
        self.config(".cursor/mcp.json", a=server, b={"command": "no-such-program"})
        self.assertEqual(self.verdicts(status=1), [("a", "launchable"), ("b", "broken")])
        self.assertEqual(self.starts(server), [])

    def test_a_file_with_several_readers_gives_each_finding_once(self):
        self.config(".mcp.json", a={"command": "no-such-program"})
        args = [".mcp.json", "--client", "claude-code", "--client", "copilot-cli"]
        self.assertEqual(self.rules(*args, status=1), ["command-not-found"])
        self.assertEqual(self.verdicts(*args, status=1), [("a", "broken")] * 2)

    def test_entries_of_one_name_keep_their_own_findings(self):
        projects = {
            f"/{name}": {"mcpServers": {"a": {"command": name}}} for name in ("cat", "no-such")
        }
        self.write(".claude.json", {"projects": projects})
        self.assertEqual(
            self.verdicts(".claude.json", status=1), [("a", "launchable"), ("a", "broken")]
        )

    def test_gemini_takes_variables_from_an_env_file(self):
        name = ".gemini/settings.json"
        self.config(name, a={"command": "cat", "env": {"A_TOKEN": "$A_TOKEN"}})
        self.assertEqual(self.rules(name, status=1), ["unset-variable"])
        self.write(".env", "A_TOKEN=1\n")
        self.assertEqual(self.rules(name, status=0), [])
        # The file of an untrusted entry is not read, so it may hold anything.
        self.write(".env", "")
        self.assertNotIn("unset-variable", self.rules(status=0))

    def test_no_report_shows_a_secret(self):
        self.env["PASSWORD"] = "hunter2hunter2"
        self.config(
            ".mcp.json",
            a={"command": f"cat --token {TOKEN}", "env": {"API_KEY": " hunter2hunter2"}},
            b={"command": "node", "args": ["/${PASSWORD}/a.js"], "DB_PASSWORD": "hunter2hunter2"},
        )
        self.write(
            ".codex/config.toml",
            '[mcp_servers.a]\nurl = "http://localhost/"\nbearer_token_env_var = "hunter2hunter2"\n',
        )
        for form in "text", "json", "sarif", "github":
            done = self.mcpw("check", ".mcp.json", ".codex/config.toml", "--format", form, status=1)
            self.assertNotIn("hunter2", done.stdout)
            self.assertNotIn(TOKEN, done.stdout)

    def test_no_excerpt_shows_a_value_of_env_or_headers(self):
        entries = [
            '"env": {"a": "walrus", "b": 7654321} "x": 1',
            '"env": {"a": "walrus" "b": "walrus"}',
            '"env": {"a" "walrus", "b": walrus, "c": "a"walrus"}',
            '"env": {"a": "x, "b": "walrus"}',
            '"env": {"a": "x"}, "B": "walrus"} x',
            '"env": "a": "walrus", "b": "walrus"}',
            '"env": {"a": "x"}, "b": "walrus"}',
            '"env": {"a": walrus"}',
            '"evn": {"a": "walrus"}, "args": "x"',
            '"args": [\'x"], "env": {"a": "walrus"}',
            "'env': {'a': 'walrus'}",
            "“headers”: {“X-Tenant”: “walrus”}",
            '"args": ["C:\\dir\\"], "env": {"a": "walrus"}',
            '"args": "x", "env": ["a=walrus"]',
            '"args": ["-e", "a=walrus", "B=walrus", "--header", "X-Id: walrus", 1]',
            '"args": ["scott/walrus@db:1521/x", "root:walrus@tcp(db)/x", "-p", "walrus", 1]',
            '"env": {\n// don\'t }\n// "a": "walrus",\n"b": "walrus",}',
            '\n// "env": {\n// "a": "walrus"\n// }\n"args": []',
            '"env": {"a": "", "b": "walrus", "MNEMONIC": " walrus zoo", "c": " u/walrus@db"}',
        ]
        tables = [
            '[mcp_servers.a.env]\na = "walrus" x',
            'env = { a = "walrus", b = 1 }',
            'env."a-b" = "walrus" x',
            "[mcp_servers.a.http_headers]\na = '''x\nwalrus''' x",
        ]
        files = [
            (".mcp.json", '{"mcpServers": {"a": {"command": "cat", ' + entry + "}}}")
            for entry in entries
        ] + [(".codex/config.toml", f'[mcp_servers.a]\ncommand = "cat"\n{t}\n') for t in tables]
        for name, text in files:
            self.write(name, text)
            for options in [], ["--fix", "--dry-run"]:
                with self.subTest(text=text, options=options):
                    done = self.start("check", name, *options, stdout=-1, encoding="utf-8")
                    output = done.communicate()[0]
                    self.assertNotRegex(output, "walrus|7654321")
                    self.assertTrue(options or "***" in output, output)

    def test_the_value_at_fault_is_shown_without_its_neighbours(self):
        entry = '{"command": "cat", "env": {"A": "walrus", "B": "${env:HOME}/notes"}}'
        self.write(".mcp.json", '{"mcpServers": {"a": ' + entry + "}}")
        report = self.mcpw("check", ".mcp.json").stdout
        self.assertIn('{"A": "******", "B": "${env:HOME}/notes"}', report)
        diff = self.mcpw("check", ".mcp.json", "--fix", "--dry-run").stdout
        self.assertIn('{"A": "******", "B": "${HOME}/notes"}', diff)

    def test_claude_code_takes_variables_from_its_settings(self):
        headers = {"Authorization": "Bearer ${A_TOKEN}"}
        self.config(".mcp.json", a={"type": "http", "url": "${A_URL}/mcp", "headers": headers})
        self.write("~/.claude/settings.json", {"env": {"A_URL": "http://localhost:1"}})
        self.assertEqual(self.rules(".mcp.json", status=1), ["unset-variable"])
        self.write(".claude/settings.local.json", {"env": {"A_TOKEN": "1"}})
        self.assertEqual(self.rules(".mcp.json", status=0), [])
        self.assertEqual(self.rules(status=0), ["not-approved"])

    def test_a_projects_settings_need_consent_to_alter_the_users_entry(self):
        server = self.server()
        self.config("~/.claude.json", a={**server, "command": "${A_PROGRAM}"})
        settings = {"env": {"A_PROGRAM": server["command"]}}
        self.write(".claude/settings.json", settings)
        self.assertEqual(self.scan()["a"]["status"], "untrusted")
        self.assertEqual(self.starts(server), [])
        self.mcpw("trust")
        self.write(".claude/settings.json", {**settings, "model": "other"})
        self.assertEqual(self.scan()["a"]["status"], "ok")
        self.write(".claude/settings.json", {"env": {"A_PROGRAM": "cat"}})
        self.assertEqual(self.scan()["a"]["status"], "untrusted")

    def test_a_path_in_the_open_folder_may_be_right_in_another(self):
        self.config("~/.cursor/mcp.json", a={"command": "${workspaceFolder}/bin/notes"})
        self.assertEqual(self.rules(status=0), ["command-not-found"])

    def test_a_missing_wrapper_says_how_to_mend_the_entry(self):
        self.config(".mcp.json", a={"command": "/gone/mcpw", "args": ["serve", "--", "cat"]})
        (found,) = self.json("check", ".mcp.json", status=1)["findings"]
        self.assertRegex(found["hint"], "slim --apply.*slim --undo")

    def test_a_manifest_by_itself_and_in_an_entry(self):
        operation = {"name": "ping", "description": "Ping.", "method": "GET", "path": "/ping"}
        manifest = {"baseUrl": "http://localhost:1", "operations": [operation]}
        path = self.write("api.json", manifest)
        self.config(".mcp.json", a={"command": MCPW, "args": ["serve", "--manifest=api.json"]})
        ways = ["--manifest", "api.json"], [".mcp.json"]
        self.assertEqual([self.rules(*way, status=0) for way in ways], [[], []])
        operation["method"] = "FETCH"
        self.write("api.json", manifest)
        for way in ways:
            report = self.json("check", *way, status=1)
            self.assertHas(report["findings"][0], rule="manifest", file=str(path), line=7)
            self.assertEqual(report["verdicts"][0]["verdict"], "broken")
        self.write("api.json", "{]")
        self.assertEqual(self.rules(*ways[0], status=2), self.rules(*ways[1], status=1))
        self.assertEqual(self.rules("--manifest", "gone.json", status=2), ["unreadable"])

    def test_a_file_of_tools_is_no_command(self):
        self.write("tools.json", {"tools": []})
        self.assertEqual(
            self.verdicts("--tools", "tools.json", status=0), [("tools", "launchable")]
        )
        self.assertEqual(self.verdicts("--tools", "gone.json", status=2), [("gone", "broken")])
