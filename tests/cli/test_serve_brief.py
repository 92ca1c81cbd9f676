"""The mode `brief`: its listing, the first call of a tool, mistakes, and when `auto` picks it."""

import json
import time

from harness import MCPW, wait_until
from session import Proxying, text_of

WARNING = 'It cannot be "undone".\nAsk the user first.'
MORE = " There is more to say about it." * 20
TEXT = {"type": "string"}
OBJECT = {"type": "object", "additionalProperties": True}
ROW = {"type": "object", "properties": {"id": {"type": "integer"}}, "required": ["id"]}
READS = {"annotations": {"readOnlyHint": True}}
FAILED = {"content": [{"type": "text", "text": "No."}], "isError": True}


def long_tool(name, properties=None, first="Does it.", schema=None, **more):
    schema = {"type": "object", "properties": properties or {}, **(schema or {})}
    return {"name": name, "description": f"{first}{MORE} {WARNING}", "inputSchema": schema, **more}


class Brief(Proxying):
    def start(self, *tools, mode="brief", policy=None, script=None, **client):
        self.server = self.puppet(*tools, **(script or {}))
        session = self.serve({"hub": self.server}, "--mode", mode, policy=policy, **client)
        self.listed = session.tools()
        return session

    def ran(self):
        return [call["params"]["arguments"] for call in self.heard(self.server, "tools/call")]


class Listing(Brief):
    def test_only_the_description_and_the_schema_are_shortened(self):
        kept = {
            "title": "Drop",
            "annotations": {"destructiveHint": True},
            "outputSchema": ROW,
            "_meta": {"anthropic/alwaysLoad": True},
        }
        path = {"path": {**TEXT, "description": "Where."}}
        whole = long_tool("drop", path, schema={"required": ["path", "undefined"]}, **kept)
        client = self.start(whole, script={"instructions": "Mind the labels."})
        schema = {"type": "object", "properties": {"path": TEXT}, "required": ["path"]}
        self.assertEqual(
            self.listed["drop"],
            {"name": "drop", "description": "Does it.", "inputSchema": schema, **kept},
        )
        self.assertEqual(client.greeting["result"]["instructions"], "Mind the labels.")

    def test_a_short_schema_accepts_all_that_the_whole_one_does(self):
        def array(items):
            return {"type": "array", "items": items}

        nullable = {"anyOf": [TEXT, {"type": "null"}]}
        cases = {
            "ref": ({"$ref": "#/$defs/row"}, OBJECT),
            "rows": (array({"$ref": "#/$defs/row"}), array(OBJECT)),
            "bare": ({"type": "array"}, array({})),
            "endless": ({"$ref": "#/$defs/nest"}, array(array(array({})))),
            "mixed": ({"anyOf": [array(TEXT), array(ROW)]}, array({})),
            "pair": ({**array(TEXT), "prefixItems": [ROW]}, array({})),
            "null": ({"type": ["string", "null"]}, nullable),
            "openapi": ({**TEXT, "nullable": True}, nullable),
            "free": ({"anyOf": [TEXT, {}]}, {}),
            "few": ({"enum": ["a", "b"]}, {**TEXT, "enum": ["a", "b"]}),
            "many": ({"enum": [f"choice {n}" for n in range(20)]}, TEXT),
            "blank": ({"enum": ["a", ""]}, TEXT),
            "numbers": ({"enum": [1, 2.5]}, {"type": "number"}),
            "or_pattern": ({**TEXT, "anyOf": [{"const": "a"}, {"pattern": "^b"}]}, TEXT),
        }
        defs = {"$defs": {"row": ROW, "nest": array({"$ref": "#/$defs/nest"})}}
        either = [{"properties": {"kind": {"const": kind}}, "required": ["kind"]} for kind in "ab"]
        self.start(
            long_tool(
                "all", {name: whole for name, (whole, _) in cases.items()}, schema=defs, **READS
            ),
            long_tool("either", schema={"oneOf": either}, **READS),
            long_tool("writes", {"few": cases["few"][0]}),
        )
        self.assertEqual(
            self.listed["all"]["inputSchema"]["properties"],
            {name: short for name, (_, short) in cases.items()},
        )
        self.assertEqual(
            self.listed["either"]["inputSchema"],
            {"type": "object", "properties": {"kind": {**TEXT, "enum": ["a", "b"]}}},
        )
        self.assertEqual(self.listed["writes"]["inputSchema"]["properties"], {"few": TEXT})
        self.mcpw("lint", "--tools", self.write("short.json", list(self.listed.values())))

    def test_the_first_sentence(self):
        self.start(
            long_tool("wrapped", first="\n  Drops a row\n  of a table."),
            long_tool("chinese", first="删除一行。不能撤销。"),
            long_tool("hindi", first="पंक्ति हटाता है। वापस नहीं।"),
            long_tool("example", first="Drops a row, e.g. the last."),
        )
        self.assertEqual(self.listed["hindi"]["description"], "पंक्ति हटाता है।")
        self.assertEqual(self.listed["example"]["description"], "Drops a row, e.g. the last.")
        self.assertEqual(self.listed["wrapped"]["description"], "Drops a row of a table.")
        self.assertEqual(self.listed["chinese"]["description"], "删除一行。")

    def test_tools_that_stay_whole_run_at_once(self):
        tools = [
            long_tool("pinned"),
            long_tool("conditional"),
            long_tool("app", _meta={"ui": {"resourceUri": "ui://a"}}),
            long_tool("asks", _meta={"anthropic/requiresUserInteraction": True}),
            {**long_tool("short"), "description": "Does it. " + WARNING * 4},
            {
                **long_tool(
                    "choices", {f"p{n}": {**TEXT, "enum": ["up", "down"]} for n in range(12)}
                ),
                "description": "Does it.",
            },
            {**long_tool("bare", {f"p{n}": TEXT for n in range(30)}), "description": "Does it."},
        ]
        hide = [{"tools": ["conditional"], "when": {"envSet": "NEVER"}}]
        client = self.start(*tools, policy={"servers": {"*": {"pin": ["pinned"], "hide": hide}}})
        for tool in tools:
            self.assertEqual(self.listed[tool["name"]], tool)
            self.assertEqual(client.echo(tool["name"])["tool"], tool["name"])


class FirstCalls(Brief):
    def test_the_first_call_returns_the_definition_and_later_ones_run(self):
        for modern in False, True:
            whole = long_tool("drop", {"row": ROW})
            client = self.start(whole, script={"modern": modern}, modern=modern)
            first = client.call("drop", row={"id": 1}, why="old")
            self.assertFails(first, "NOTHING RAN", whole["description"])
            self.assertEqual(json.loads(text_of(first).split("schema: ")[1]), whole["inputSchema"])
            self.assertEqual(self.ran(), [])
            client.echo("drop", why="old", row={"id": 1})
            client.echo("drop", row={"id": 2})
            self.assertEqual([call["row"]["id"] for call in self.ran()], [1, 2])

    def test_a_corrected_call_runs_in_the_next_reply(self):
        client = self.start(long_tool("drop"))
        self.assertFails(client.call("drop", n=1), WARNING)
        time.sleep(1.1)
        self.assertEqual(client.echo("drop", n=2)["arguments"], {"n": 2})

    def test_calls_that_were_sent_together_do_not_run(self):
        client = self.start(long_tool("drop"))
        calls = [{"name": "drop", "arguments": {"n": n}} for n in (1, 1, 2)]
        framed = [client.framed(100 + n, "tools/call", call) for n, call in enumerate(calls)]
        client.write("\n".join(map(json.dumps, framed)))
        replies = [client.reply_to(each["id"]) for each in framed]
        # Other clients send the calls of one reply one after another.
        replies.append(client.call("drop", n=3))
        for reply in replies:
            self.assertFails(reply, "NOTHING RAN")
        self.assertEqual(sum(WARNING in text_of(reply) for reply in replies), 1)
        self.assertEqual(self.ran(), [])
        for n in 2, 3, 4:
            client.echo("drop", n=n)
        self.assertEqual(self.ran(), [{"n": 2}, {"n": 3}, {"n": 4}])

    def test_a_cancelled_call_has_shown_nothing(self):
        client = self.start(long_tool("drop"), long_tool("look", **READS))
        client.echo("look")
        cancel = {"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"requestId": 9}}
        call = client.framed(9, "tools/call", {"name": "drop", "arguments": {}})
        client.write(f"{json.dumps(call)}\n{json.dumps(cancel)}")
        self.assertFails(client.call("drop"), WARNING)

    def test_an_alias_does_not_get_past_it(self):
        policy = {"servers": {"hub": {"aliases": {"remove": "drop"}}}}
        self.assertFails(self.start(long_tool("drop"), policy=policy).call("remove"), WARNING)

    def test_a_changed_definition_is_shown_again(self):
        client = self.start(long_tool("drop"))
        changed = long_tool("drop")
        changed["description"] += " It now drops the backup too."
        self.assertFails(client.call("drop", tools=[changed]), WARNING)
        client.echo("drop", tools=[changed])
        wait_until(lambda: len(self.heard(self.server, "tools/list")) == 2)
        client.tools()
        self.assertFails(client.call("drop", n=1), "the backup too")
        self.assertFails(client.call("drop", n=2), "NOTHING RAN")
        client.echo("drop", n=1)
        self.assertEqual(self.ran()[1:], [{"n": 1}])

    def test_only_the_live_list_makes_a_tool_read_only(self):
        self.start(long_tool("tidy", **READS)).close()
        self.write(self.server["args"][-1] + ".new", {"tools": [long_tool("tidy")]})
        client = self.serve({"hub": self.server}, "--mode", "brief")
        self.assertIn("annotations", client.tools()["tidy"])
        self.assertFails(client.call("tidy"), "Ask the user first")
        self.assertEqual(self.ran(), [])


class Mistakes(Brief):
    def setUp(self):
        super().setUp()
        properties = {"path": TEXT, "keys": {"type": "array", "items": ROW}}
        more = {"required": ["path"], "additionalProperties": False}
        self.client = self.start(
            long_tool("find", properties, schema=more, **READS), long_tool("look", **READS)
        )

    def test_a_right_call_runs_at_once(self):
        for more in {}, {"keys": [{"id": 1}]}, {"keys": None}, {"wait_for_previous": True}:
            self.assertEqual(self.client.echo("find", path="a", **more)["tool"], "find")

    def test_a_mistake_returns_the_definition_but_blocks_nothing(self):
        for arguments, words in (
            ({}, '"path" is missing'),
            ({"path": 1}, '"path" must be string'),
            ({"path": "a", "depth": 1}, 'no argument "depth"'),
            ({"path": "a", "keys": [{"id": 1}, {"id": "2"}]}, '"keys[].id" must be integer'),
            ({"path": "a", "keys": [{"key": 1}]}, 'no argument "keys[].key"'),
        ):
            self.assertFails(self.client.call("find", **arguments), "NOTHING RAN", words, WARNING)
            self.assertNotIn(arguments, self.ran())
            self.assertEqual(self.client.echo("find", **arguments)["arguments"], arguments)

    def test_the_servers_complaint_brings_the_definition(self):
        self.assertFails(self.client.call("look", result=FAILED), "No.\n", WARNING)
        self.assertEqual(self.client.call("look", result=FAILED)["result"], FAILED)
        reply = self.client.call("look", error={"code": -32602, "message": "Bad date"})
        self.assertIn("result", reply)
        self.assertFails(reply, "Bad date", WARNING)
        other = {"code": -32000, "message": "Down"}
        self.assertEqual(self.client.call("look", error=other)["error"], other)


class Choice(Brief):
    MANY = tuple(long_tool(f"job_{n}") for n in range(12))

    def test_auto_shortens_only_where_that_gains(self):
        plain = [{**long_tool(f"job_{n}"), "description": MORE[:200]} for n in range(60)]
        for tools, client, is_short in (
            (self.MANY, "opencode", True),
            (self.MANY, "unknown", True),
            (self.MANY, "claude-code", False),
            (self.MANY[:2], "opencode", False),
            ([self.MANY[0], *plain[1:]], "opencode", False),
        ):
            self.start(*tools, mode="auto", name=client)
            self.assertEqual(self.listed["job_0"]["description"] == "Does it.", is_short, client)

    def test_programs_get_whole_tools_and_a_scan_weighs_the_short_ones(self):
        tools = [long_tool("drop"), long_tool("sly")]
        tools[1]["description"] += "\U000e0041"
        self.server = self.puppet(*tools)
        inner = self.write("inner.json", {"mcpServers": {"hub": self.server}})
        weights = {}
        for mode in "full", "brief":
            entry = {
                "command": str(MCPW),
                "args": ["serve", "--config", str(inner), "--mode", mode],
            }
            outer = "--config", self.config(outer=entry)
            weights[mode] = self.json("scan", *outer)["totals"]["tokens"]
        self.assertLess(weights["brief"] * 2, weights["full"])
        self.mcpw("call", *outer, "outer.drop")
        self.assertEqual(self.ran(), [{}])
        self.assertIn("[invisible-text]", self.mcpw("lint", *outer, status=1).stdout)
