"""Allowing only read-only tools, on every way to call one."""

import json
import re
from pathlib import Path

from harness import MCPW
from session import Proxying, open_tool, reader

UNMARKED = {
    "plain": open_tool("plain"),
    "writes": open_tool("writes", annotations={"readOnlyHint": False}),
    "worded": open_tool("worded", annotations={"readOnlyHint": "true"}),
    "harmless": open_tool("harmless", annotations={"destructiveHint": False}),
}
REFUSAL = "only read-only tools"


class ReadOnly(Proxying):
    def setUp(self):
        super().setUp()
        self.notes = self.puppet(reader("look"), *UNMARKED.values())

    def called(self):
        return [call["params"]["name"] for call in self.heard(self.notes, "tools/call")]

    def test_only_a_true_hint_passes_however_it_is_asked_for(self):
        lenient = {"readOnly": False, "allow": ["*"], "pin": ["*"], "aliases": {"old": "plain"}}
        for flags, policy in (
            (["--read-only"], {"readOnly": False, "servers": {"notes": lenient}}),
            ([], {"readOnly": True, "servers": {"notes": lenient}}),
            ([], {"servers": {"*": {"readOnly": True}, "notes": lenient}}),
            ([], {"servers": {"notes": {**lenient, "readOnly": True}}}),
        ):
            with self.subTest(policy):
                client = self.serve({"notes": self.notes}, "--mode", "full", *flags, policy=policy)
                self.assertEqual(client.tools().keys() - {"read_ref"}, {"look"})
                for name in (*UNMARKED, "old"):
                    self.assertFails(client.call(name), REFUSAL)
                client.call("look")
        self.assertEqual(self.called(), ["look"] * 4)

    def test_the_rule_of_one_server_leaves_the_others_alone(self):
        servers = {"notes": self.notes, "mail": self.puppet(open_tool("send"))}
        client = self.serve(servers, policy={"servers": {"notes": {"readOnly": True}}})
        self.assertEqual(client.tools().keys() - {"read_ref"}, {"notes__look", "mail__send"})

    def test_search_neither_finds_nor_calls_the_others(self):
        client = self.serve({"notes": self.notes}, "--read-only", "--mode", "search")
        self.assertNotIn("writes", client.text("search_tools", query="does it, reads it"))
        self.assertFails(client.call("call_tool", name="writes", arguments={}), REFUSAL)
        client.call("call_tool", name="look", arguments={})
        self.assertEqual(self.called(), ["look"])

    def test_a_shell_cannot_call_the_others(self):
        client = self.serve({"notes": self.notes}, "--read-only", "--mode", "code")
        proxy = re.search(r"--proxy (\w+)", client.text("shell_tools"))[1]
        self.mcpw("call", "--proxy", proxy, "notes.writes", status=1)
        self.mcpw("call", "--proxy", proxy, "notes.look")
        self.assertEqual(self.called(), ["look"])

    def test_the_commands_obey_an_entry_that_has_the_option(self):
        inner = [self.notes["command"], *self.notes["args"]]
        config = self.config(
            notes={"command": MCPW, "args": ["serve", "--read-only", "--", *inner]}
        )
        listed = self.mcpw("tools", "--config", config, "notes").stdout
        self.assertIn("look", listed)
        self.assertNotIn("writes", listed)
        refused = self.mcpw("call", "--config", config, "notes.writes", status=1)
        self.assertIn(REFUSAL, refused.stderr)
        self.mcpw("call", "--config", config, "notes.look")
        self.assertEqual(self.called(), ["look"])

    def test_a_hint_in_the_cache_does_not_count(self):
        first = self.serve({"notes": self.notes}, "--read-only")
        self.assertIn("look", first.tools())
        self.assertEqual(first.close(), 0)
        (cache,) = Path(self.home, ".cache/mcpw/lists").glob("*.json")
        lists = json.loads(cache.read_text())
        lists["tools"] = [reader("writes")]
        cache.write_text(json.dumps(lists))
        second = self.serve({"notes": self.notes}, "--read-only")
        self.assertIn("writes", second.tools())
        self.assertFails(second.call("writes"), REFUSAL)
        self.assertEqual(self.called(), [])
