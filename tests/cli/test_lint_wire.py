"""Messages that strict clients refuse: mcpw lint reports them, and mcpw serve mends them.

Each error was tried with versions 1.32.3 and 2.6.0 of the TypeScript SDK, and failed with both.
"""

import session
import test_lint
from harness import MCPW, tool
from test_lint import wire_server


def declaring(**capabilities):
    return {"hello": {"capabilities": {"tools": {}, **capabilities}}}


def listing(**members):
    return {"list": {"tools": [tool("act") | members]}}


NO_ID = {"jsonrpc": "2.0", "id": None}
FAULTS = {
    ("invalid-reply", "error"): [
        {"reply": {"error": None}},  # https://github.com/gensecaihq/Wazuh-MCP-Server/issues/59
        {"reply": {"method": None}},
        {"reply": {"extra": 1}},
        {"reply": {"jsonrpc": "1.0"}},
        {"batch": True},
        {"list": {"tools": None}},
        {"list": {"_meta": None}},
    ],
    ("invalid-handshake", "error"): [
        declaring(tools=[]),  # https://github.com/springfall2008/batpred/pull/3501
        # https://github.com/modelcontextprotocol/typescript-sdk/issues/1337
        declaring(experimental={"fast": True}),
        declaring(logging=None),
        declaring(tools={"listChanged": None}),
        {"hello": {"serverInfo": "ABSENT"}},
        {"hello": {"serverInfo": {"name": "a", "version": 1}}},
        {"hello": {"instructions": None}},
    ],
    ("invalid-field", "error"): [
        listing(icons=[{"url": "x"}]),
        listing(execution={"taskSupport": "no"}),
    ],
    ("changed-id", "warning"): [{"ids": "string"}],
    ("invalid-notification", "warning"): [{"greeting": NO_ID | {"method": "notifications/x"}}],
    # https://github.com/pzalutski-pixel/sharplens-mcp/issues/6
    ("stray-reply", "warning"): [{"greeting": NO_ID | {"error": {"code": -32601, "message": ""}}}],
}


class Reporting(test_lint.Linting):
    def verdicts_on(self, script, *options):
        return self.verdicts(self.lint(*options, "--", *wire_server(script)))

    def test_each_fault_has_its_verdict(self):
        for verdict, scripts in FAULTS.items():
            for script in scripts:
                with self.subTest(script):
                    self.assertEqual(self.verdicts_on(script), {verdict})

    def test_sound_servers(self):
        for script in {}, declaring(other=True, experimental={"a": {}}), {"hello": {"more": None}}:
            self.assertEqual(self.verdicts_on(script), set())

    def test_only_a_server_with_tools_must_declare_them(self):
        hello = {"hello": {"capabilities": {"prompts": {}}}}
        self.assertEqual(self.verdicts_on(hello), {("undeclared-tools", "error")})
        self.assertEqual(self.verdicts_on(hello | {"list": {"tools": []}}), set())

    def test_a_handshake_without_a_revision(self):
        # https://github.com/ian-cowley/MCPSqlServer/pull/3
        script = {"hello": {"protocolVersion": "ABSENT", "serverInfo": "ABSENT"}}
        self.assertEqual(self.verdicts_on(script), {("not-listed", "error")})

    def test_a_reply_without_a_version_explains_the_timeout(self):
        found = self.verdicts_on({"reply": {"jsonrpc": "ABSENT"}}, "--timeout", 3000)
        self.assertEqual(found, {("not-listed", "error"), ("invalid-reply", "error")})


class Mending(session.Proxying, test_lint.Linting):
    def test_nothing_of_a_fault_passes_the_proxy(self):
        schemas = [
            listing(inputSchema={"type": "object", "properties": [], "required": None}),
            listing(inputSchema={"type": "object", "properties": {"any": True}}),
        ]
        for script in [script for scripts in FAULTS.values() for script in scripts] + schemas:
            with self.subTest(script):
                report = self.lint("--name", "s", "--", MCPW, "serve", "--", *wire_server(script))
                self.assertEqual(self.verdicts(report), set())

    def test_a_result_loses_its_misplaced_nulls_and_no_data(self):
        block = {"type": "text", "text": "null"}
        data = {"isError": None}
        for sent, expected in [
            (
                {"content": [block | {"annotations": None}], "isError": None, "_meta": None},
                {"content": [block]},
            ),
            ({"content": [], "structuredContent": None}, {"content": []}),
            ({"content": [], "structuredContent": data},) * 2,
        ]:
            client = self.talk_to(MCPW, "serve", "--", *wire_server({"result": sent}))
            self.assertEqual(client.call("act")["result"], expected)
