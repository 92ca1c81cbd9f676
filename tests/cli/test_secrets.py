"""No report shows a private value or the home folder. Every secret here is made up."""

import base64
import html
import json
import random
import shlex
import shutil
import string
import urllib.parse

from harness import HERE, Machine, tool

KEY = "9f86d081884c7d659a2feaa0c55ad015a3bf4f1b"
SHARED = [("scan", "markdown"), ("scan", "html"), ("lint", "sarif"), ("lint", "github")]
OTHERS = [("scan", "text"), ("scan", "json"), ("lint", "text"), ("lint", "json"), ("tools", "text")]


def encoded(text):
    return base64.b64encode(text.encode()).decode()


class Reports(Machine):
    def output(self, *args):
        process = self.start(*args, stdout=-1, stderr=-2, encoding="utf-8", errors="replace")
        return process.communicate()[0]

    def reports(self, config, kinds):
        for command, form in kinds:
            yield self.output(command, "--config", config, "--format", form)
        self.output("scan", "--config", config, "--out", "snapshot.json")
        yield self.path("snapshot.json").read_text()

    def crash(self, text, **env):
        """What a scan shows of this stderr."""
        entry = self.server(crash=text.replace("{", "{{").replace("}", "}}"))
        return self.scan("--config", self.config(a={**entry, "env": env}))["a"]["stderr"]


class Echoes(Reports):
    def test_a_value_is_hidden_wherever_it_comes_from_and_whatever_its_name(self):
        self.env["OUTER"] = "narwhal"
        self.write("private.env", "FILED=pelican\n")
        said = "refused {ROLE} {TEAM} {FILED} {INNER}"
        env = {"ROLE": KEY, "TEAM": "walrus", "INNER": "x-${env:OUTER}"}
        servers = {"a": self.server(crash=said), "b": self.server(tool("t"), version=said)}
        for entry in servers.values():
            entry.update(env=env, envFile=str(self.path("private.env")))
        config = self.write(".vscode/mcp.json", {"servers": servers})
        self.assertEqual(self.scan("--config", config)["a"]["stderr"], "refused *** *** *** ***")
        for report in self.reports(config, SHARED + OTHERS):
            self.assertNotRegex(report, "9f86d081|walrus|pelican|narwhal")

    def test_harmless_values_leave_messages_readable(self):
        env = {"A": "1", "B": "debug", "C": "8080", "D": "/srv/notes", "E": "http://localhost:80"}
        said = "debug: 1 try of http://localhost:80 from /srv/notes on 8080"
        self.assertEqual(self.crash(said, **env), said)

    def test_every_spelling_is_masked(self):
        secret = "Zq\"p'a/s\\s &<é>+%41😀"
        spellers = [
            json.dumps,
            lambda text: json.dumps(text).replace("/", "\\/"),
            lambda text: json.dumps(json.dumps(text)),
            lambda text: "".join(f"&#x{ord(c):x};" for c in text),
            lambda text: html.escape(json.dumps(text)),
            lambda text: repr(text.encode()),
            lambda text: encoded("user:" + text),
            lambda text: urllib.parse.quote(encoded("u" + text), safe=""),
            html.escape,
            repr,
            shlex.quote,
            urllib.parse.quote,
            urllib.parse.quote_plus,
        ]
        for spelling in [spell(secret) for spell in spellers]:
            with self.subTest(spelling):
                shown = self.crash(f"with {spelling} no", ROLE=secret)
                self.assertRegex(
                    shown, r"""^with (b|&quot;)?["'\\]*\*\*\*(&quot;|%3D|["'\\=])* no$"""
                )

    def test_a_key_that_was_cut_or_wrapped_is_masked(self):
        said = f"{KEY[:15]}... ...{KEY[-13:]}\n{KEY[:20]}\n{KEY[20:]}"
        self.assertEqual(self.crash(said, ROLE=KEY), "***... ...***\n***\n***")

    def test_a_key_in_an_argument_needs_no_name(self):
        for argument in KEY, f"--as=admin:{KEY}", f"http://localhost/mcp?code={KEY}":
            entry = self.server(crash=f"refused {KEY}")
            entry["args"].append(argument)
            self.assertHas(self.scan("--config", self.config(a=entry))["a"], stderr="refused ***")

    def test_the_proxy_masks_the_log_of_a_server_that_it_wraps(self):
        self.env.update(TEAM="walrus", ROLE=KEY)
        entry = self.server(crash="refused {TEAM} {ROLE}")
        hello = {"protocolVersion": "2025-06-18", "capabilities": {}}
        request = {"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": hello}
        command = [entry["command"], *entry["args"]]
        proxy = self.start("serve", "--", *command, stdin=-1, stdout=-1, stderr=-1, text=True)
        print(json.dumps(request), file=proxy.stdin, flush=True)
        output = proxy.stdout.readline() + "".join(proxy.communicate())
        self.assertIn("refused *** ***", output)
        self.assertNotRegex(output, "walrus|9f86d081")

    def test_masking_changes_no_count_and_no_word_of_a_definition(self):
        entry = self.server(tool("find", f"Searches postgres as {KEY}."))
        plain = self.scan("--config", self.config(a=entry))["a"]["tools"]
        config = self.config(a={**entry, "env": {"KIND": "postgres", "ROLE": KEY}})
        self.assertEqual(self.scan("--config", config)["a"]["tools"], plain)
        self.assertIn("Searches postgres as ***.", self.output("tools", "--config", config))


class Home(Reports):
    def test_no_shared_report_holds_the_home_folder(self):
        path = str(self.home / "notes.db")
        said = f"no {path} {json.dumps(path)} file://{urllib.parse.quote(path)} [{path}]"
        servers = {"a": self.server(crash=said), "b": {"command": path}}
        config = self.config("~/stack.json", **servers)
        kinds = [*SHARED, ("check", "sarif"), ("check", "github")]
        for report in self.reports(config, kinds):
            self.assertIn("~/notes.db", report)
            self.assertNotIn("/home", report)

    def test_a_snapshot_of_version_1_equals_a_new_one(self):
        stored = HERE / "stored/v1/portable"
        shutil.copy(stored / "stack.json", self.home)
        shutil.copy(stored / "script.json", self.project)
        shutil.copy(HERE / "server.py", self.project)
        self.output("scan", "--config", self.home / "stack.json", "--out", "new.json")
        report = self.json("diff", stored / "snapshot.json", "new.json")
        self.assertEqual({row["change"] for row in report["servers"]}, {"same"})
        old, new = (
            [row["sourcePath"] for row in json.loads(path.read_text())["servers"]]
            for path in (stored / "snapshot.json", self.path("new.json"))
        )
        self.assertEqual(new, old)


class Excerpts(Reports):
    def test_a_diff_shows_no_argument_and_no_other_part_of_a_long_line(self):
        entry = self.server(*(tool(f"t{n}", "Does it. " * 99) for n in range(30)))
        entry["args"] += ["walrus", "--user", "admin:walrus", "http://localhost/mcp?code=walrus"]
        content = {"unrelated": {"/srv/unrelated": 1}, "mcpServers": {"a": entry}, "z": "walrus"}
        for indent in None, 2:
            self.write("~/.claude.json", json.dumps(content, indent=indent))
            (diff,) = [
                file["diff"]
                for file in self.json("slim", "--mode", "search")["files"]
                if ".claude.json" in file["path"]
            ]
            self.assertIn('"serve"', diff)
            self.assertNotRegex(diff, "walrus|unrelated")

    def test_no_finding_shows_the_value_that_it_is_about(self):
        values = [" walrus", "${env:X:-walrus}", "${Y} ${env:Z:-walrus}", "walrus-mcp-x "]
        values += ["/bin/cat walrus ", "https://example.com/walrus ", "--walrus "]
        for value in values:
            entry = {"command": "cat", "args": [1, "serve", "walrus"], "env": {"type": value}}
            for name in "stack.json", ".mcp.json":
                self.write(name, json.dumps({"mcpServers": {"env": entry}}))
                output = self.output("check", name)
                self.assertIn('"type": "', output)
                self.assertNotIn("walrus", output)

    def test_no_mistake_in_a_config_bares_a_value(self):
        dice = random.Random(12)
        damage = [*"\"'“”‘{}[],:=\\\n #", "//", "/*", '"""', "\u00a0", "", "", ""]

        def value():
            letters = dice.choice([string.ascii_lowercase, string.ascii_letters + string.digits])
            words = ["zq" + "".join(dice.choices(letters, k=dice.randint(5, 14))) for _ in "ab"]
            planted.extend(words)
            shapes = ["{}{}", "{} {}", "{}:{}", "{}={}==", "{},{}", "{}'{}", "Bearer {}.{}"]
            return dice.choice(shapes).format(*words)

        def as_json():
            local = {"command": "cat", "args": ["-u", value()], "env": {"A": value(), "b": value()}}
            remote = {"url": "http://localhost:1", "headers": {"X-Id": value(), "Id": value()}}
            servers = {"mcpServers": {"a": local, "b": remote}}
            return json.dumps(servers, indent=dice.choice([None, 2]))

        def as_toml():
            return (
                f'[mcp_servers.a]\ncommand = "cat"\nenv = {{ A = "{value()}", b = "{value()}" }}\n'
                f'[mcp_servers.b]\nurl = "http://localhost:1"\n[mcp_servers.b.http_headers]\n'
                f'X-Id = "{value()}"\nId = """\n{value()}"""\n'
            )

        for _ in range(20):
            planted, files = [], []
            for n in range(50):
                name, text = dice.choice([(".mcp.json", as_json), (".codex/config.toml", as_toml)])
                text = text()
                for _ in range(dice.randint(1, 3)):
                    marks = [i for i, c in enumerate(text) if not c.isalnum() and c != " "]
                    at = dice.choice([dice.choice(marks), dice.randrange(len(text))])
                    text = text[:at] + dice.choice(damage) + text[at + dice.randint(0, 1) :]
                files.append(self.write(f"{n}/{name}", text))
            forms = [["--format", form] for form in ("text", "json", "sarif", "github")]
            for options in [*forms, ["--fix", "--dry-run"]]:
                output = self.output("check", *files, *options)
                self.assertIn("config.toml", output)
                leaks = [word for word in planted if word[:6] in output or word[-6:] in output]
                lines = [
                    line
                    for line in output.splitlines()
                    if any(w[:6] in line or w[-6:] in line for w in leaks)
                ]
                self.assertEqual(leaks, [], "\n".join(lines))
