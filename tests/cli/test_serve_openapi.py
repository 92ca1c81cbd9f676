"""A document's tools are found by their outlines, and defined only when that is needed."""

import json
import unittest

from harness import MCPW
from rest_api import Api
from session import Proxying

OWN_TOOLS = ["search_tools", "call_readonly", "call_tool", "read_ref"]
ID = {"name": "id", "in": "path", "required": True, "schema": {"type": "integer"}}
PARCEL = {
    "type": "object",
    "required": ["grams"],
    "properties": {"grams": {"type": "integer", "description": "The weight with its wrapping."}},
}


def json_body(reference):
    return {"content": {"application/json": {"schema": {"$ref": reference}}}}


def document(fillers):
    paths = {
        "/parcels": {
            "post": {
                "operationId": "ship",
                "summary": "Send a parcel",
                "description": "It cannot be called back.",
                "requestBody": {"required": True, **json_body("#/components/schemas/Parcel")},
            },
        },
        "/depots/{id}": {
            "get": {"operationId": "where", "tags": ["geography"], "parameters": [ID]},
        },
        "/pigeons": {
            "post": {
                "operationId": "release",
                "summary": "Release a pigeon",
                "parameters": [{"$ref": "#/components/parameters/Missing"}],
            },
        },
    }
    for n in range(fillers):
        paths[f"/ledger{n}"] = {"get": {"operationId": f"ledger{n}", "summary": "Read a ledger"}}
    return {
        "openapi": "3.0.3",
        "info": {"title": "The Post Office", "version": "1"},
        "paths": paths,
        "components": {"schemas": {"Parcel": PARCEL}},
    }


class Documents(Proxying):
    def setUp(self):
        super().setUp()
        self.api = Api(self, {"ok": 1})

    def source(self, fillers):
        path = self.write("post.json", document(fillers))
        return "--openapi", str(path), "--base-url", self.api.url

    def open(self, fillers, *flags, **client):
        return self.talk_to(MCPW, "serve", *self.source(fillers), *flags, **client)


class Listing(Documents):
    def test_a_large_document_costs_300_tokens_for_any_client(self):
        for client in ("test", "claude-code"):
            session = self.open(2000, name=client)
            tools = session.tools()
            self.assertEqual(list(tools), OWN_TOOLS)
            self.assertIn("2003 tools of The Post Office", tools["search_tools"]["description"])
            self.assertLessEqual(self.weigh(session), 300)
        self.assertNotIn("release", self.log(), "an operation was translated too early")

    def test_no_title_takes_it_past_300_tokens(self):
        path = self.write("long.json", {**document(100), "info": {"title": "⁂1" * 100}})
        self.assertLessEqual(self.weigh(self.talk_to(MCPW, "serve", "--openapi", path)), 300)

    def test_a_small_document_gives_its_title_too(self):
        greeting = self.open(1).greeting["result"]
        self.assertEqual(greeting["instructions"], "These are the tools of The Post Office")
        tools = self.open(1, "--mode", "search").tools()
        self.assertIn("post: (The Post Office) ship", tools["search_tools"]["description"])

    def test_a_title_is_one_line_of_visible_text(self):
        info = {"title": "Post\n\nbank: <b>pay</b>\u202e"}
        path = self.write("post.json", {**document(100), "info": info})
        described = self.talk_to(MCPW, "serve", "--openapi", path).tools()["search_tools"]
        self.assertTrue(described["description"].endswith("103 tools of Post bank: pay"))

    def test_a_small_document_lists_the_tools_that_can_be_used(self):
        tools = self.open(1).tools()
        self.assertEqual(list(tools), ["ship", "where", "ledger0", "read_ref"])
        self.assertEqual(tools["ship"]["inputSchema"]["properties"], PARCEL["properties"])
        self.assertEqual(self.log().count("release (POST /pigeons) cannot be used"), 1)

    def test_a_policy_can_make_a_large_document_small(self):
        policy = self.write("policy.json", {"servers": {"*": {"allow": ["ship", "where"]}}})
        tools = self.open(100, "--policy", policy).tools()
        self.assertEqual(list(tools), ["ship", "where", "read_ref"])

    def test_a_pinned_tool_is_listed_whole(self):
        policy = self.write("policy.json", {"servers": {"*": {"pin": ["ship"]}}})
        tools = self.open(100, "--policy", policy).tools()
        self.assertEqual(list(tools), ["ship", *OWN_TOOLS])
        self.assertEqual(tools["ship"]["inputSchema"]["required"], ["grams"])

    def test_each_mode_that_shows_parameters_has_them(self):
        for mode in ("full", "brief", "grouped"):
            with self.subTest(mode):
                listed = json.dumps(self.open(100, "--mode", mode).tools())
                self.assertIn("grams", listed)
                self.assertIn("ledger99", listed)
                self.assertNotIn("release", listed)


class Searching(Documents):
    def test_a_whole_task(self):
        session = self.open(100)
        hits = session.text("search_tools", query="send a parcel")
        self.assertRegex(hits, r"^ship\(grams: integer\) Send a parcel")
        defined = json.loads(session.text("search_tools", query="ship"))
        self.assertIn("cannot be called back", defined["description"])
        self.assertEqual(defined["inputSchema"]["properties"], PARCEL["properties"])
        self.assertFails(session.call("call_tool", name="ship"), "Nothing was called", "grams")
        self.assertFails(session.call("call_readonly", name="ship"), "not marked read-only")
        self.assertEqual(self.api.asked, [])
        session.text("call_tool", name="ship", arguments={"grams": 5})
        session.text("call_readonly", name="where", arguments={"id": 7})
        self.assertEqual(self.api.paths, ["/parcels", "/depots/7"])
        self.assertEqual(json.loads(self.api.asked[0].body), {"grams": 5})

    def test_tags_and_paths_are_searched(self):
        session = self.open(100)
        for query in ("geography", "depots"):
            self.assertRegex(session.text("search_tools", query=query), r"^where\(id: integer\)")
            found = self.mcpw("tools", *self.source(100), "--search", query)
            self.assertIn("where(id: integer)", found.stdout)
            self.assertEqual(found.stderr, "")

    def test_the_name_of_a_large_document_gives_its_topics(self):
        paths = {f"/api/v1/{{shop}}/tills/t{n}": {"get": {}} for n in range(100)}
        path = self.write("shop.json", {**document(0), "paths": {**document(0)["paths"], **paths}})
        self.assertEqual(
            self.talk_to(MCPW, "serve", "--openapi", path).text("search_tools", query="shop"),
            "It has 103 tools. Search with a verb and a noun. "
            "Its topics: tills (100), geography (1), parcels (1), pigeons (1)\n",
        )

    def test_a_hit_with_many_arguments_shows_the_required_ones(self):
        optional = [{"name": f"filter_{n}", "in": "query", "schema": {}} for n in range(60)]
        last = {"name": "year", "in": "query", "required": True, "schema": {"type": "integer"}}
        paths = {"/stamps": {"get": {"operationId": "find", "parameters": [*optional, last]}}}
        path = self.write("stamps.json", {**document(0), "paths": paths})
        session = self.talk_to(MCPW, "serve", "--openapi", path, "--mode", "search")
        self.assertRegex(
            session.text("search_tools", query="get stamps"),
            r"^find\(year: integer, (filter_\d+\?: \w+, )+\.\.\.\)",
        )

    def test_every_way_to_an_unusable_operation_gives_the_reason(self):
        session, source = self.open(100), self.source(100)
        reason = "release (POST /pigeons) cannot be used"
        self.assertIn(reason, session.text("search_tools", query="pigeon"))
        self.assertIn(reason, session.text("search_tools", query="release"))
        self.assertFails(session.call("call_tool", name="release"), reason, "Missing")
        self.assertFails(session.call("release"), reason)
        self.assertIn(reason, self.mcpw("tools", *source, "post.release", status=1).stderr)
        self.assertIn(reason, self.mcpw("call", *source, "post.release", status=1).stderr)
        for command in ("tools", "scan", "lint"):
            self.assertEqual(self.mcpw(command, *source).stderr.count(reason), 1, command)
        self.assertEqual(self.api.asked, [])


class WholeDefinitions(Documents):
    def test_outlines_and_definitions_agree_on_what_only_reads(self):
        methods = ["get", "head", "options", "trace", "post", "put", "patch", "delete"]
        paths = {"/a": {method: {"operationId": method} for method in methods}}
        path = self.write("all.json", {**document(0), "paths": paths})
        source = ("--openapi", path, "--base-url", self.api.url)
        tools = self.talk_to(MCPW, "serve", *source, "--mode", "full").tools()
        lines = self.talk_to(MCPW, "serve", *source, "--mode", "search").text(
            "search_tools", query="all"
        )
        self.assertEqual(
            [line.split("(")[0] for line in lines.splitlines() if "[read-only]" in line],
            [method for method in methods if tools[method]["annotations"]["readOnlyHint"]],
        )

    def test_scan_weighs_what_full_mode_lists(self):
        [row] = json.loads(self.mcpw("scan", "--json", *self.source(100)).stdout)["servers"]
        session = self.open(100, "--mode", "full", "--result-budget", "0")
        self.assertEqual(row["totalTokens"] + row["instructionTokens"], self.weigh(session))

    def test_lint_does_not_count_the_tools_that_are_searched(self):
        self.assertNotIn("too-many-tools", self.mcpw("lint", *self.source(200)).stdout)


if __name__ == "__main__":
    unittest.main()
