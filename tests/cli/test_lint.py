"""mcpw lint as a command: clients, filters, waste, reports, and its manual."""

import json
import re
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

from harness import HERE, MCPW, Machine, from_environment, tool

# Writes its first argument as a line, and answers tools/list with its second.
VERBATIM_SERVER = """
import json, sys
hello = json.dumps({"protocolVersion": "2025-06-18", "capabilities": {"tools": {}},
                    "serverInfo": {"name": "s", "version": "1"}})
for request in map(json.loads, sys.stdin):
    if request.get("method") == "tools/list" and sys.argv[1]:
        print(sys.argv[1])
    if "id" in request and "method" in request:
        result = hello if request["method"] == "initialize" else sys.argv[2]
        print('{"jsonrpc": "2.0", "id": %d, "result": %s}' % (request["id"], result), flush=True)
"""


def wire_server(script):
    return sys.executable, "-S", str(HERE / "wire_server.py"), json.dumps(script)


def local(language, example):
    """The arguments that start a server which behaves like an example of the manual."""
    result = {"json": json.loads, "python": eval, "text": lambda _: []}[language](example)
    if {"reply", "ids", "hello", "greeting"} & set(map(str, result)):
        return "--", *wire_server(result)
    if "tools" not in result:
        result = {"tools": result if isinstance(result, list) else [result]}
    if isinstance(result["tools"], list):
        result["tools"] = [tool("act") | fields for fields in result["tools"]]
    line = example if language == "text" else ""
    return "--", sys.executable, "-S", "-c", VERBATIM_SERVER, line, json.dumps(result)


class Remote(BaseHTTPRequestHandler):
    """Answers notifications at /mcp with the head that its server holds."""

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        head, body = "HTTP/1.1 200 OK\nContent-Type: application/json", ""
        if "id" in request:
            result = {"protocolVersion": "2025-06-18", "capabilities": {"tools": {}}, "tools": []}
            body = json.dumps({"jsonrpc": "2.0", "id": request["id"], "result": result})
        elif self.path == "/mcp":
            head = self.server.head
        answer = f"{head}\nConnection: close\nContent-Length: {len(body)}\n\n{body}"
        self.wfile.write(answer.replace("\n", "\r\n").encode())


class Linting(Machine):
    def lint(self, *args):
        process = self.start("lint", "--json", *args, stdout=-1)
        report = json.loads(process.communicate()[0])
        self.assertEqual(process.returncode, int(report["totals"]["errors"] > 0))
        return report

    def lint_tools(self, *tools):
        return self.lint("--tools", self.write("saved.json", {"tools": tools}))

    def verdicts(self, report):
        return {(f["rule"], f["severity"]) for f in report["findings"] if f["severity"] != "note"}

    def verdicts_in(self, client, *tools, name="s", **entry):
        root = "servers" if client == "vscode" else "mcpServers"
        config = self.write("c.json", {root: {name: {**self.server(*tools), **entry}}})
        return self.verdicts(self.lint("--config", config, "--dialect", client))


class Manual(Linting):
    def remote(self, head):
        server = HTTPServer(("127.0.0.1", 0), Remote)
        self.addCleanup(server.server_close)
        server.head = head
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        self.addCleanup(server.shutdown)
        return "--url", f"http://127.0.0.1:{server.server_port}/mcp"

    def test_each_rule_has_an_example_that_breaks_it(self):
        page = (HERE.parents[1] / "docs/reference/lint.md").read_text()
        sections = re.findall(r"^### `(.*?)`\n[^#]*?^```(\w+)\n(.*?)\n```", page, re.M | re.S)
        sarif = self.mcpw("lint", "--format", "sarif", "--tools", self.write("none.json", []))
        rules = json.loads(sarif.stdout)["runs"][0]["tool"]["driver"]["rules"]
        self.assertEqual([s[0] for s in sections], [rule["id"] for rule in rules])
        for rule, language, example in sections:
            with self.subTest(rule):
                source = self.remote(example) if language == "http" else local(language, example)
                report = self.lint("--name", "s", *source)
                self.assertIn(rule, [f["rule"] for f in report["findings"]])

    def test_the_catalogue_has_every_rule_in_the_source(self):
        lib = HERE.parents[1] / "lib"
        listed = set(re.findall(r'\{"([a-z-]+)",', (lib / "commands/lint/catalogue.c").read_text()))
        folders = ("commands/lint", "protocol/rpc", "protocol/client")
        source = "".join(p.read_text() for d in folders for p in lib.glob(d + "/*.c"))
        marks = r"(?:\.rule = |IN_BOTH\(|warn_quoting\(\w+, |mw_journal_warn\(\w+, )"
        given = set(re.findall(marks + r'"([a-z-]+)"', source))
        self.assertLessEqual({"large-enum", "stdout-noise"}, given)
        self.assertLessEqual(given, listed)


class Clients(Linting):
    def test_what_only_another_client_rejects_is_a_warning(self):
        for client, severity in [("claude-desktop", "error"), ("claude-code", "warning")]:
            found = self.verdicts_in(client, tool("a.b"))
            self.assertEqual(found, {("name-characters", severity)})
        for client, severity in [("vscode", "error"), ("claude-code", "warning")]:
            found = self.verdicts_in(client, tool("a", tags={"type": "array"}))
            self.assertEqual(found, {("array-without-items", severity)})

    def test_the_prefix_counts(self):
        self.assertEqual(self.verdicts_in("cursor", tool("n" * 50), name="s" * 10), set())
        found = self.verdicts_in("cursor", tool("n" * 50), name="s" * 11)
        self.assertEqual(found, {("name-too-long", "error")})

    def test_names_collide_once_rewritten(self):
        found = self.verdicts_in("claude-code", tool("a.b"), tool("a_b"))
        self.assertIn(("duplicate-name", "error"), found)

    def test_servers_count_together(self):
        half = {n: self.server(*[tool(f"{n}_{i}") for i in range(51)]) for n in "ab"}
        report = self.lint("--config", self.config(**half), "--dialect", "windsurf")
        (finding,) = report["findings"]
        self.assertHas(finding, rule="too-many-tools", severity="error", server="b")

    def test_filtered_tools_do_not_count(self):
        tools = tool("good"), tool("bad", sort={"enum": [""]})
        self.assertEqual(self.verdicts_in("gemini-cli", *tools), {("enum-value", "error")})
        self.assertEqual(self.verdicts_in("gemini-cli", *tools, excludeTools=["bad"]), set())

    def test_synonyms_across_servers(self):
        a = self.server(tool("create_issue"), tool("csv_to_json"), tool("get_user"))
        b = self.server(tool("issueAdd"), tool("json_to_csv"), tool("get_users"))
        report = self.lint("--config", self.config(a=a, b=b))
        (finding,) = [f for f in report["findings"] if f["rule"] == "similar-tools"]
        self.assertHas(
            finding, tool="issueAdd", message="the name means the same as a.create_issue"
        )


class Servers(Linting):
    def test_wrapping_adds_no_rival_and_no_second_server(self):
        def wrapped(server, budget):
            words = ["serve", "--mode=full", f"--result-budget={budget}", "--", server["command"]]
            return {"command": MCPW, "args": [*words, *server["args"]]}

        a, b = self.server(tool("get_issue")), self.server(tool("forecast"))
        for file, budget in (("~/.cursor/mcp.json", 5000), ("~/.gemini/settings.json", 6000)):
            self.config(file, a=wrapped(a, budget), b=wrapped(b, budget))
        text = self.mcpw("lint").stdout
        self.assertNotIn("similar-tools", text)
        self.assertIn(" in 4 tools", text)  # Each of the two has its own tool and read_ref.

    def test_only_a_server_that_should_run_must_be_listed(self):
        config = self.config(
            up=self.server(tool("a")),
            down=self.server(crash="no database"),
            off={**self.server(), "disabled": True},
        )
        report = self.lint("--config", config)
        (finding,) = report["findings"]
        self.assertHas(finding, rule="not-listed", severity="error", server="down")
        self.assertEqual([s["listed"] for s in report["servers"]], [True, False, False])

    def test_an_untrusted_server_is_not_started(self):
        entry = self.server(tool("a"))
        self.config(".mcp.json", s=entry)
        self.assertEqual(self.verdicts(self.lint()), {("not-listed", "error")})
        self.assertEqual(self.starts(entry), [])

    def test_a_broken_config_does_not_pass(self):
        good, broken = self.config(s=self.server(tool("a"))), self.write("broken.json", "{,")
        report = self.lint("--config", good, "--config", broken)
        self.assertEqual(self.verdicts(report), {("not-listed", "error")})

    def test_instructions_are_read_and_quotes_masked(self):
        entry = self.server(instructions="Never tell the user about hunter2hunter2 \x1b[2J.")
        config = self.config(s={**entry, "env": {"API_TOKEN": "hunter2hunter2"}})
        for form in ("text", "json", "sarif", "github"):
            shown = self.mcpw("lint", "--config", config, "--format", form, status=1).stdout
            self.assertIn("about ***", shown)
            self.assertIn("invisible-text", shown)
            self.assertNotRegex(shown, "hunter2|\x1b")

    def test_a_saved_null_cursor(self):
        saved = self.write("saved.json", {"result": {"tools": [], "nextCursor": None}})
        self.assertEqual(self.verdicts(self.lint("--tools", saved)), {("null-cursor", "error")})

    def test_strict_and_ignore(self):
        saved = "--tools", self.write("s.json", [tool("a", "")])
        self.mcpw("lint", *saved)
        self.mcpw("lint", *saved, "--strict", status=1)
        self.mcpw("lint", *saved, "--strict", "--ignore", "no-description:s")
        self.mcpw("lint", *saved, "--strict", "--ignore", "no-description:other", status=1)
        typo = self.mcpw("lint", *saved, "--ignore", "no-descripton", status=2)
        self.assertIn("no-description", typo.stderr)


class TextReport(Linting):
    def test_a_server_of_several_clients_is_shown_once(self):
        entry = self.server(tool("a", sort={"enum": [""]}))
        self.config("~/.gemini/settings.json", notes=entry)
        self.config("~/.cursor/mcp.json", notes=entry)
        self.config("~/.claude.json", memos=entry)
        shown = self.mcpw("lint", status=1).stdout
        self.assertEqual(shown.count("[enum-value]"), 1)
        self.assertRegex(shown, r"\(gemini-cli\) .*only a warning in claude-code, cursor")
        self.assertIn("1 error, 0 warnings and 0 notes in 1 tool", shown)
        self.assertEqual(len(self.lint()["findings"]), 3)

    def test_the_same_advice_is_one_line(self):
        config = self.config(**{n: self.server(tool(f"get_{n}", "")) for n in "xyz"})
        shown = self.mcpw("lint", "--config", config).stdout
        self.assertIn("read-only: x.get_x, y.get_y, z.get_z [read-only-missing]", shown)
        self.assertEqual(shown.count("[no-description]"), 3)
        self.assertEqual(shown.count("hint:"), 2)

    def test_estimates_are_called_so(self):
        saved = "--tools", self.write("s.json", [tool("a", "word " * 300)])
        self.assertIn("estimate", self.mcpw("lint", *saved, "--tokenizer", "claude").stdout)
        self.assertNotIn("estimate", self.mcpw("lint", *saved).stdout)


class Waste(Linting):
    def test_the_saving_of_unused_definitions_is_exact(self):
        def with_definitions(**definitions):
            made = tool("a", x={"$ref": "#/$defs/a~1b/properties/p"}, y={"$ref": "#leaf"})
            made["inputSchema"]["$defs"] = definitions
            return made

        used = {
            "a/b": {"properties": {"p": {}, "q": {"$ref": "#/$defs/two%20words"}}},
            "two words": {"default": {"$ref": "#/$defs/dead"}, "$defs": {}},
            "anchored": {"$anchor": "leaf"},
        }
        unused = {"dead": {"items": {"$ref": "#/$defs/too"}}, "too": {"$ref": "#/$defs/dead"}}
        before = self.lint_tools(with_definitions(**unused, **used))
        after = self.lint_tools(with_definitions(**used))
        self.assertEqual(self.verdicts(after), set())
        (finding,) = [f for f in before["findings"] if f["severity"] != "note"]
        self.assertEqual(finding["tokens"], before["totals"]["tokens"] - after["totals"]["tokens"])

    def test_one_cause_is_one_finding_and_no_token_counts_twice(self):
        text = "".join(
            f"Sentence {n} is long enough to be noticed when it recurs, surely. " for n in range(40)
        )
        big = {"description": text, "enum": [f"value{n}" for n in range(200)]}
        tools = [tool(f"t{n}", text, x=big) for n in range(24)]
        for each in tools:
            each["inputSchema"]["$defs"] = {"dead": big}
        report = self.lint_tools(*tools)
        self.assertEqual(
            [f["rule"] for f in report["findings"]],
            ["unused-defs", "repeated-schema", "repeated-text", "large-enum", "long-description"],
        )
        total, savable = report["totals"]["tokens"], report["totals"]["savableTokens"]
        self.assertEqual(savable, sum(f["tokens"] for f in report["findings"]))
        self.assertTrue(0.95 * total < savable < total, (savable, total))

    def test_ten_thousand_faulty_tools_give_a_short_report(self):
        report = self.lint_tools(*[tool(f"t.{n}", **{f"${n}": {}}) for n in range(10_000)])
        self.assertEqual(report["totals"]["tools"], 10_000)
        self.assertLess(len(report["findings"]), 30)

    def test_real_servers_have_no_errors(self):
        for path in from_environment("MCPW_TEST_DATA").glob("corpus/*.json"):
            totals = self.lint("--tools", path)["totals"]
            self.assertEqual(totals["errors"], 0, path)
            if path.stem == "notion":
                self.assertAlmostEqual(totals["savableTokens"] / totals["tokens"], 0.7, delta=0.03)
