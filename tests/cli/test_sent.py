"""What each client sends for its servers: its model, its framing and its deferral."""

import json

from harness import Machine, tool

FILES = {
    "claude-code": "~/.claude.json",
    "copilot-cli": "~/.copilot/mcp-config.json",
    "gemini-cli": "~/.gemini/settings.json",
    "cursor": "~/.cursor/mcp.json",
}
SIZE = {"type": "integer", "minimum": 1, "default": 2, "description": "Size"}
GET = tool("get.it", "Gets $NAME.", n=SIZE)
WORDY = tool("wordy", "word " * 500)
APP_ONLY = {**tool("widget"), "_meta": {"ui": {"visibility": ["app"]}}}


def compact(value):
    return json.dumps(value, separators=(",", ":"))


def chat_tool(name, schema):
    function = {"name": name, "description": GET["description"], "parameters": schema}
    return compact({"type": "function", "function": function}) + ","


class Clients(Machine):
    def install(self, client, entry, **settings):
        """Make `entry` the client's only server, with the name my-hub."""
        if client == "codex":
            lines = [f"{key} = {json.dumps(value)}" for key, value in settings.items()]
            lines += ["[mcp_servers.my-hub]"]
            lines += [f"{key} = {json.dumps(value)}" for key, value in entry.items()]
            self.write("~/.codex/config.toml", "\n".join(lines))
        elif client == "opencode":
            local = {"type": "local", "command": [entry["command"], *entry["args"]]}
            self.write("~/.config/opencode/opencode.json", {"mcp": {"my-hub": local}, **settings})
        else:
            self.write(FILES[client], {"mcpServers": {"my-hub": entry}, **settings})

    def weigh(self, client, entry, *args, **settings):
        """The server's row and the client's window."""
        self.install(client, entry, **settings)
        report = self.json("scan", "--client", client, *args)
        return report["servers"][0], report["clients"][0]

    def window(self, client, *args, **settings):
        return self.weigh(client, self.server(WORDY), *args, **settings)[1]

    def count(self, *texts, tokenizer="cl100k_base"):
        return sum(
            int(self.mcpw("count", "--tokenizer", tokenizer, stdin=text).stdout) for text in texts
        )

    def assertSends(self, row, *texts):
        self.assertEqual(row["upfrontTokens"], self.count(*texts))


class Framing(Clients):
    def test_claude_code_sends_names_and_instructions_and_the_rest_later(self):
        entry = self.server(GET, APP_ONLY, instructions="Be brief.")
        row, _ = self.weigh("claude-code", entry)
        names = "mcp__my-hub__get_it\n## my-hub\nBe brief.\n\n"
        definition = {"name": "mcp__my-hub__get_it", "description": GET["description"]}
        later = compact({**definition, "input_schema": GET["inputSchema"]}) + ","
        self.assertSends(row, names)
        self.assertEqual(row["sentTokens"], self.count(names, tokenizer="claude"))
        self.assertEqual(row["laterTokens"], self.count(later, tokenizer="claude"))

    def test_claude_code_cuts_long_descriptions(self):
        entry = {**self.server(tool("a", "word " * 5000)), "alwaysLoad": True}
        row, _ = self.weigh("claude-code", entry)
        self.assertAlmostEqual(row["upfrontTokens"], 4096 / len("word "), delta=30)

    def test_codex_sends_one_line_for_a_deferred_server(self):
        row, window = self.weigh("codex", self.server(GET, instructions="First.\nSecond."))
        self.assertSends(row, "- mcp__my_hub: First.\n")
        self.assertEqual(window["upfrontTokens"], row["upfrontTokens"])
        row, _ = self.weigh("codex", self.server(GET, instructions="ab " * 200))
        self.assertSends(row, f"- mcp__my_hub: {('ab ' * 200)[:247]}...\n")

    def assertCodexSends(self, schema, sent, **keys):
        entry = {**self.server({"name": "get.it", "inputSchema": schema}), **keys}
        row, _ = self.weigh("codex", entry, model="qwen3-coder")
        function = {"type": "function", "name": "get_it", "description": "", "strict": False}
        about = "Tools in the mcp__my_hub namespace."
        namespace = {"type": "namespace", "name": "mcp__my_hub", "description": about, "tools": []}
        self.assertSends(
            row, compact({**function, "parameters": sent}) + ",", compact(namespace) + ","
        )

    def test_codex_keeps_few_keywords_and_completes_the_rest(self):
        properties = {
            "minimum": SIZE,
            "c": {"const": "x"},
            "l": {"type": "array"},
            "d": {"description": "Anything"},
            "r": {"$ref": "#/$defs/used"},
        }
        sent = {
            "minimum": {"type": "integer", "description": "Size"},
            "c": {"type": "string", "enum": ["x"]},
            "l": {"type": "array", "items": {"type": "string"}},
            "d": {},
            "r": {"$ref": "#/$defs/used"},
        }
        definitions = {"used": {"type": "object"}, "unused": SIZE}
        kept = {"used": {"type": "object", "properties": {}}}
        self.assertCodexSends(
            {"title": "T", "type": "object", "properties": properties, "$defs": definitions},
            {"type": "object", "properties": sent, "$defs": kept},
        )

    def test_codex_shortens_a_large_schema_step_by_step(self):
        def holding(**properties):
            return {"type": "object", "properties": properties}

        text, reference = {"type": "string"}, {"$ref": "#/$defs/d"}
        either = {"anyOf": [text, {"type": "null"}]}
        deep = holding(b=holding(c=holding(d=text)))
        definitions = {"$defs": {"d": text}}
        wordy = {**text, "description": "word " * 1000}
        schema = {**holding(t=wordy, r=reference, a=deep, e=either), **definitions}
        steps = [
            {**holding(t=text, r=reference, a=deep, e=either), **definitions},
            holding(t=text, r={}, a=deep, e=either),
            holding(t=text, r={}, a=holding(b=holding(c={})), e=either),
            holding(t=text, r={}, a=holding(b=holding(c={})), e={}),
        ]
        self.assertCodexSends(schema, steps[0])
        for sent in steps[1:]:
            self.assertCodexSends(schema, sent, tool_input_schema_max_bytes=len(compact(sent)))

    def test_gemini_cli_adds_a_property_to_every_tool(self):
        bare = {"name": "a", "inputSchema": {"type": "object"}}
        row, _ = self.weigh("gemini-cli", self.server(bare))
        # The real definition takes this much. Its added description is not ours to repeat.
        self.assertAlmostEqual(row["upfrontTokens"], 77, delta=2)

    def test_opencode_closes_the_root_and_wraps_instructions(self):
        row, _ = self.weigh("opencode", self.server(GET, instructions="Be brief."))
        self.assertSends(
            row,
            chat_tool("my-hub_get_it", {**GET["inputSchema"], "additionalProperties": False}),
            '  <server name="my-hub">\n    Be brief.\n  </server>\n',
        )

    def test_copilot_cli_moves_bounds_into_descriptions_and_drops_instructions(self):
        self.env["COPILOT_MODEL"] = "gpt-4.1"
        row, _ = self.weigh("copilot-cli", self.server(GET, instructions="Be brief."))
        size = {"default": 2, "description": "Size\n\n{minimum: 1}", "type": "integer"}
        self.assertSends(
            row, chat_tool("my-hub-get-it", {"properties": {"n": size}, "type": "object"})
        )

    def test_copilot_cli_lists_deferred_tools_under_their_server(self):
        names = [f"t{number}" for number in range(14)]
        row, window = self.weigh("copilot-cli", self.server(*map(tool, names), instructions="A\nB"))
        listed = "".join(f"- {name}\n" for name in names)
        self.assertSends(row, f"my-hub MCP server - A. Tools prefixed with `my-hub-`:\n{listed}\n")
        self.assertEqual(window["upfrontTokens"] - row["upfrontTokens"], 330)

    def test_tools_for_resources_count_for_the_client_and_not_the_server(self):
        some = [{"uri": "a://b", "name": "b"}]
        for client, script, added in [
            ("opencode", {}, 0),
            ("opencode", {"resources": []}, 275),
            ("gemini-cli", {"resources": []}, 0),
            ("gemini-cli", {"resources": some}, 220),
        ]:
            with self.subTest(client=client, script=script):
                row, window = self.weigh(client, self.server(GET, **script))
                self.assertEqual(window["upfrontTokens"] - row["upfrontTokens"], added)


class Deferral(Clients):
    def defers(self, client, count=1, keys=None, **settings):
        tools = [{**WORDY, "name": f"t{number}"} for number in range(count)]
        row, _ = self.weigh(client, {**self.server(*tools), **(keys or {})}, **settings)
        self.assertEqual(row["laterTokens"] > 0, row["upfrontTokens"] < 500)
        return row["laterTokens"] > 0

    def test_claude_code_follows_the_variables_of_its_settings(self):
        for variables, expected in [
            ({}, True),
            ({"ENABLE_TOOL_SEARCH": "0"}, False),
            ({"ENABLE_TOOL_SEARCH": "auto"}, False),
            ({"ENABLE_TOOL_SEARCH": "auto:0"}, True),
            ({"CLAUDE_CODE_DISABLE_EXPERIMENTAL_BETAS": "1"}, False),
            ({"ANTHROPIC_MODEL": "claude-3-5-haiku-20241022"}, False),
        ]:
            with self.subTest(variables):
                self.write("~/.claude/settings.json", {"env": variables})
                self.assertEqual(self.defers("claude-code"), expected)

    def test_codex_defers_with_its_own_models(self):
        self.assertTrue(self.defers("codex", model="openai/gpt-6-sol"))
        self.assertFalse(self.defers("codex", model="qwen3-coder"))
        self.assertFalse(self.defers("codex", keys={"omit_tools_from": ["deferred"]}))

    def test_copilot_cli_defers_by_count_model_and_setting(self):
        self.assertTrue(self.defers("copilot-cli", 14))
        self.assertFalse(self.defers("copilot-cli", 13))
        self.assertFalse(self.defers("copilot-cli", 14, {"deferTools": "never"}))
        self.write("~/.copilot/settings.json", {"toolSearch": False})
        self.assertFalse(self.defers("copilot-cli", 14))
        self.write("~/.copilot/settings.json", {"model": "gpt-5.4"})
        self.assertTrue(self.defers("copilot-cli", 14))
        self.env["COPILOT_PROVIDER_BASE_URL"] = "http://127.0.0.1:1/v1"
        self.assertFalse(self.defers("copilot-cli", 14))


class Models(Clients):
    def test_a_default_is_named_as_an_assumption(self):
        window = self.window("claude-code")
        self.assertHas(window, model="claude-opus-5-6", modelTokenizer="claude", modelWindow=10**6)
        self.assertIn("ANTHROPIC_MODEL", window["assumption"])
        window = self.window("cursor")
        self.assertHas(window, model=None, modelTokenizer="cl100k_base", modelWindow=200000)
        self.assertIn("--context-window", window["assumption"])

    def test_the_strongest_setting_chooses_the_model(self):
        self.write("~/.claude/settings.json", {"model": "claude-sonnet-4-6"})
        self.assertHas(
            self.window("claude-code"),
            assumption=None,
            modelTokenizer="claude-3",
            modelWindow=200000,
        )
        self.write(".claude/settings.json", {"model": "claude-sonnet-4-6[1m]"})
        self.assertHas(self.window("claude-code"), modelTokenizer="claude-3", modelWindow=10**6)
        self.env.update(ANTHROPIC_MODEL="opus", CLAUDE_CODE_DISABLE_1M_CONTEXT="1")
        self.assertHas(
            self.window("claude-code"), model="opus", modelTokenizer="claude", modelWindow=200000
        )

    def test_the_first_file_chooses_the_model_whichever_server_answers_first(self):
        entry = self.server(GET)
        command = [entry["command"], *entry["args"]]
        gate = str(self.write("gate", ""))
        late = ["sh", "-c", 'until [ -s "$0" ]; do sleep 0.05; done; exec "$@"', gate, *command]
        early = ["sh", "-c", """trap 'echo >"$0"' EXIT TERM; "$@" """, gate, *command]
        options = []
        for name, model, argv in (("a", "claude-opus-5", late), ("b", "gpt-5", early)):
            servers = {name: {"type": "local", "command": argv}}
            path = self.write(f"{name}/opencode.json", {"model": model, "mcp": servers})
            options += ["--config", str(path)]
        report = self.json("scan", *options)
        self.assertEqual([window["model"] for window in report["clients"]], ["claude-opus-5"])
        schema = {**GET["inputSchema"], "additionalProperties": False}
        sent = {"name": "b_get_it", "description": GET["description"], "input_schema": schema}
        self.assertSends(report["servers"][1], compact(sent) + ",")

    def test_each_client_has_its_own_key(self):
        window = self.window("gemini-cli", model={"name": "gemini-3-flash"})
        self.assertHas(window, model="gemini-3-flash", modelTokenizer="gemini")
        window = self.window("opencode", model="account-5150/gpt-4o")
        self.assertHas(window, model="gpt-4o", modelTokenizer="o200k_base", modelWindow=128000)
        window = self.window("codex", model="mine", model_context_window=10000)
        self.assertHas(window, modelWindow=10000, sentPercent=window["sentTokens"] / 100)
        self.assertIn('"mine" is not one that mcpw knows', window["assumption"])

    def test_options_replace_the_models_tokenizer_and_window(self):
        own = self.window("gemini-cli")
        self.assertEqual(
            own["tokens"], self.window("gemini-cli", "--tokenizer=cl100k_base")["tokens"]
        )
        given = self.window("gemini-cli", "--tokenizer=chars4", "--context-window=5000")
        self.assertHas(
            given, modelTokenizer="chars4", modelWindow=5000, sentTokens=given["upfrontTokens"]
        )

    def test_a_snapshot_keeps_its_headline_and_another_model_is_no_growth(self):
        self.install("codex", self.server(WORDY))
        self.mcpw("scan", "--out", "before.json", "--budget", 600)
        self.install("codex", self.server(WORDY), model="qwen3-coder")
        self.mcpw("scan", "--out", "after.json", "--budget", 600)
        self.mcpw("diff", "before.json", "after.json", "--fail-over", 0)
        stored = json.loads(self.path("after.json").read_text())
        self.assertEqual(stored["clients"], self.json("scan")["clients"])
        self.assertGreater(stored["clients"][0]["sentTokens"], 600)
