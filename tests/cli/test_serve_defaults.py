"""What the proxy trims when nobody has given a budget, for each client that it knows."""

import json
import re

from harness import HERE
from session import Proxying, open_tool, text_of

CLAUDE, CODEX, COPILOT = "claude-code", "codex-mcp-client", "copilot-cli"
GEMINI, OPENCODE, UNKNOWN = "gemini-cli-mcp-client", "opencode", "another-client"
KNOWN = (CLAUDE, CODEX, COPILOT, GEMINI, OPENCODE)
WRAPPER = {
    "type": "object",
    "properties": {"content": {"type": "string"}},
    "required": ["content"],
    "additionalProperties": False,
}
TABLE = {"type": "object", "properties": {"rows": {"type": "array"}}, "required": ["rows"]}
TOOLS = [
    *map(open_tool, ("get", "read_file", "list_directory", "search_files", "run_tests")),
    open_tool("wrapped", outputSchema=WRAPPER),
    open_tool("table", outputSchema=TABLE),
]


def prose(count):
    """Lines that do not repeat each other, of about 55 bytes and 12 tokens each."""
    words = [
        "apple",
        "river",
        "stone",
        "cloud",
        "green",
        "horse",
        "table",
        "night",
        "music",
        "paper",
        "glass",
    ]
    return "".join(
        " ".join(words[n * 7919 // 11**place % 11] for place in range(9)) + f" {n % 10}.\n"
        for n in range(count)
    )


# Under 8,000 tokens; over that, but within 50,000 bytes; and over 25,000 tokens.
MEDIUM, LARGE, HUGE = prose(600), prose(800), prose(3000)
ROWS = {"rows": [{"id": n, "title": f"Row {n} of many"} for n in range(1000)]}


def plain(text):
    return {"content": [{"type": "text", "text": text}]}


def wrapped(text):
    return {**plain(text), "structuredContent": {"content": text}}


def compact(value):
    return json.dumps(value, separators=(",", ":"), ensure_ascii=False)


class Defaults(Proxying):
    def client(self, name, *flags, **more):
        return self.serve({"a": self.puppet(*TOOLS)}, "--mode", "full", *flags, name=name, **more)

    def assertWhole(self, client, tool, result, **arguments):
        got = client.call(tool, result=result, **arguments)["result"]
        self.assertTrue(all(got[key] == result[key] for key in result), (client.name, arguments))

    def assertView(self, text, most, least=0):
        self.assertIn("[Partial result", text[:100])
        self.assertRegex(text, r"(\n|\\n)ref: /")
        self.assertTrue(least <= self.tokens(text) <= most, self.tokens(text))


class Sizes(Defaults):
    def test_a_large_result_gets_a_short_view(self):
        for name in (UNKNOWN, CLAUDE, CODEX, GEMINI, OPENCODE):
            client = self.client(name)
            self.assertWhole(client, "get", plain(MEDIUM))
            self.assertView(client.text("get", result=plain(LARGE)), 2000, least=1000)

    def test_so_does_a_large_error(self):
        reply = self.client(UNKNOWN).call("get", error={"code": -32000, "message": LARGE})
        self.assertView(reply["error"]["message"], 2000)

    def test_a_view_is_no_larger_than_the_notice_of_the_client(self):
        for modern in (False, True):
            client = self.client(CLAUDE, modern=modern)
            self.assertView(client.text("get", result=plain(HUGE)), 360)

    def test_a_result_is_left_to_a_client_whose_notice_is_too_short_for_a_view(self):
        self.assertWhole(self.client(COPILOT), "get", plain(LARGE))
        client = self.client(OPENCODE)
        self.assertWhole(client, "get", plain(HUGE.replace("\n", " ")))
        self.assertView(client.text("get", result=plain(HUGE)), 2000, least=1000)

    def test_the_variables_of_a_client_change_its_limit(self):
        self.env.update(COPILOT_LARGE_OUTPUT_THRESHOLD_BYTES="99000", MAX_MCP_OUTPUT_TOKENS="5000")
        self.assertView(self.client(COPILOT).text("get", result=plain(LARGE)), 2000, least=1000)
        self.assertView(self.client(CLAUDE).text("get", result=plain(LARGE)), 360)

    def test_a_given_budget_holds_for_every_client_and_file(self):
        for name in (UNKNOWN, *KNOWN):
            client = self.client(name, "--result-budget", 3000)
            self.assertView(client.text("get", path="a.txt", result=plain(HUGE)), 3000, least=2001)
        client = self.client(UNKNOWN, policy={"resultBudget": 8000})
        self.assertView(client.text("get", path="a.txt", result=plain(LARGE)), 8000, least=2001)

    def test_the_budget_that_the_first_slim_wrote_counts_only_once_the_policy_is_edited(self):
        released = (HERE / "stored/v1/slim/policy.jsonc").read_text()
        self.assertIn('"resultBudget": 8000', released)
        self.assertWhole(self.client(UNKNOWN, policy=released), "get", plain(LARGE), path="a.txt")
        client = self.client(UNKNOWN, policy=released.replace("get_1", "get_2"))
        self.assertView(client.text("get", path="a.txt", result=plain(LARGE)), 8000, least=2001)


class Pages(Defaults):
    def test_read_ref_gives_no_more_than_the_client_shows_whole(self):
        view = self.client(UNKNOWN).text("get", result=plain(HUGE))
        part = {"ref": re.findall(r"^ref: (.*)", view, re.MULTILINE)[-1], "range": "1-550"}
        self.assertIn(prose(550), self.client(CLAUDE).text("read_ref", **part))
        for name, most in (CODEX, 12000), (COPILOT, 20480):
            for flags in (), ("--result-budget", 20000):
                page = self.client(name, *flags).text("read_ref", **part)
                self.assertTrue(most / 4 < len(page) <= most, len(page))
                self.assertIn("next: range=", page)


class Files(Defaults):
    def test_a_known_client_applies_its_own_limit_to_a_file(self):
        for name in KNOWN:
            self.assertWhole(self.client(name), "wrapped", wrapped(HUGE), path="notes.txt")

    def test_an_unknown_client_gets_a_file_of_up_to_25000_tokens(self):
        client = self.client(UNKNOWN)
        self.assertWhole(client, "wrapped", wrapped(prose(1900)), path="notes.txt")
        self.assertView(client.text("get", path="notes.txt", result=plain(HUGE)), 2000)

    def test_what_names_a_file(self):
        client = self.client(UNKNOWN)
        for tool, arguments in (
            ("get", {"owner": "a", "path": "src/main.c"}),
            ("get", {"filePath": "C:\\work\\notes"}),
            ("get", {"filename": "notes"}),
            ("get", {"uri": "file:///work/a.md"}),
            ("get", {"paths": ["a.c", "b.c"]}),
            ("get", {"files": [{"path": "a.c"}]}),
            ("get", {"path": "src/Makefile"}),
            ("get", {"path": "LICENSE", "pattern": ""}),
            ("read_file", {"path": "/etc/hosts"}),
            ("read_file", {"target": "src/a.c"}),
        ):
            self.assertWhole(client, tool, plain(LARGE), **arguments)
        for tool, arguments in (
            ("get", {"name": "a.c"}),
            ("get", {"path": "/v1/users"}),
            ("get", {"uri": "https://example.com/a.html"}),
            ("get", {"path": "a.c", "pattern": "main"}),
            ("get", {"db_path": "shop.db", "sql": "select 1"}),
            ("get", {"dir_path": "site.example"}),
            ("read_file", {"path": "src/"}),
            ("get", {"library": "vercel/next.js"}),
            ("read_file", {"path": "."}),
            ("read_file", {"path": "*.c"}),
            ("list_directory", {"path": "site.example"}),
            ("search_files", {"path": "a.c"}),
            ("run_tests", {"file": "test_a.py"}),
        ):
            with self.subTest(tool=tool, arguments=arguments):
                self.assertView(client.text(tool, result=plain(LARGE), **arguments), 2000)

    def test_a_file_passes_through_call_tool_too(self):
        client = self.serve({"a": self.puppet(*TOOLS)}, "--mode", "search")
        arguments = {"path": "a.txt", "result": plain(LARGE)}
        self.assertEqual(client.text("call_tool", name="get", arguments=arguments), LARGE)


class Structured(Defaults):
    def test_the_view_is_in_structured_content_where_only_that_is_shown(self):
        table = {**plain(json.dumps(ROWS)), "structuredContent": ROWS}
        for name in (CLAUDE, CODEX):
            client = self.client(name)
            for tool, result, key in (
                ("wrapped", wrapped(LARGE), "content"),
                ("table", table, "_partial"),
            ):
                reply = client.call(tool, result=result)
                structured = reply["result"]["structuredContent"]
                self.assertEqual(structured[key], text_of(reply))
                self.assertEqual(set(structured), {key, *result["structuredContent"]})
                self.assertView(compact(structured), 2000, least=1200)
            self.assertNotIn("structuredContent", client.call("get", result=table)["result"])

    def test_a_part_that_the_client_does_not_show_is_no_reason_to_trim(self):
        self.assertWhole(self.client(CLAUDE), "get", {**plain(HUGE), "structuredContent": {"n": 1}})
        self.assertWhole(self.client(GEMINI), "get", {**plain("Done."), "structuredContent": ROWS})

    def test_the_view_is_not_doubled_where_both_parts_are_shown(self):
        client = self.client(COPILOT, "--result-budget", 2000)
        reply = client.call("wrapped", result=wrapped(LARGE))
        structured = compact(reply["result"]["structuredContent"])
        self.assertView(text_of(reply) + structured, 2000, least=1500)
        self.assertLess(self.tokens(structured), 200)
        self.assertIn(re.search(r"\nref: (.*)", text_of(reply))[1], structured)


class Changes(Defaults):
    CHANGE = "Saved your order"

    def page(self, count, changed=False):
        lines = [f'- link "{line}" [ref=e{n}]' for n, line in enumerate(prose(count).splitlines())]
        if changed:
            lines.insert(count * 2 // 3, f"- text: {self.CHANGE}")
        return plain("\n".join(lines))

    def test_a_view_shows_what_changed_since_the_last_result_of_the_same_tool(self):
        # The larger page is trimmed on a worker.
        for count in (600, 2000):
            client = self.client(UNKNOWN)
            client.call("get", result=self.page(count))
            client.call("get", result=plain("Done."))
            self.assertNotIn(self.CHANGE, client.text("run_tests", result=self.page(count, True)))
            self.assertIn(self.CHANGE, client.text("get", result=self.page(count, True)))

    def test_a_result_that_passed_whole_counts_as_the_last(self):
        client = self.client(UNKNOWN)
        self.assertWhole(client, "get", self.page(600), path="page.yml")
        self.assertIn(self.CHANGE, client.text("get", result=self.page(600, True)))
