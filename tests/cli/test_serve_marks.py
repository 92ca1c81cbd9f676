"""The marks on tools and results that clients act on."""

import json
import re

from session import Proxying, open_tool, reader, text_of

MODES = ("auto", "search", "grouped", "code")
ROWS = [{"id": n, "title": f"Row {n}", "body": "words " * 50} for n in range(30)]
LONG = {"content": [{"type": "text", "text": json.dumps(ROWS)}]}
SIZE = "anthropic/maxResultSizeChars"


def marked(name, meta):
    return {**reader(name, "Handles widgets."), "_meta": meta}


CONFIRM = marked("confirm", {"anthropic/requiresUserInteraction": True})
REFRESH = marked("refresh", {"ui": {"visibility": ["app"]}})
CHART = marked("chart", {"ui": {"resourceUri": "ui://notes/chart"}})
EXPORT = open_tool("export", execution={"taskSupport": "required"})
PLAIN = reader("plain", "Handles widgets.")
TASKS = {"tasks": {"requests": {"tools": {"call": {}}}}}


class Listing(Proxying):
    def test_marked_tools_stay_listed_whatever_the_budget(self):
        kept = [
            CONFIRM,
            REFRESH,
            CHART,
            EXPORT,
            marked("flat", {"ui/resourceUri": "ui://notes/chart"}),
            marked("always", {"anthropic/alwaysLoad": True}),
            marked("roomy", {SIZE: 100_000}),
        ]
        unmarked = [
            marked("off", {"anthropic/alwaysLoad": False, "ui": {"visibility": ["model"]}}),
            open_tool("never", execution={"taskSupport": "forbidden"}),
        ]
        server = {"a": self.puppet(*kept, *unmarked, capabilities=TASKS)}
        for mode in MODES[1:]:
            listed = self.serve(server, "--mode", mode, "--list-budget", 0).tools()
            self.assertEqual([tool for tool in listed.values() if tool in kept + unmarked], kept)

    def test_a_task_mark_means_nothing_unless_the_server_runs_calls_as_tasks(self):
        for declared in ({}, {"tasks": {"list": {}}}):
            client = self.serve(
                {"a": self.puppet(EXPORT, capabilities=declared)}, "--mode", "search"
            )
            self.assertNotIn("export", client.tools())
            self.assertEqual(client.echo("call_tool", name="export")["tool"], "export")

    def test_deny_beats_a_mark(self):
        policy = {"servers": {"a": {"deny": ["chart"]}}}
        client = self.serve({"a": self.puppet(CHART)}, "--mode", "search", policy=policy)
        self.assertNotIn("chart", client.tools())

    def test_restricted_tools_answer_only_to_their_own_names(self):
        server = self.puppet(CONFIRM, REFRESH, EXPORT, PLAIN, capabilities=TASKS)
        policy = {"servers": {"a": {"aliases": {"old": "confirm"}}}}
        search, grouped, code = (
            self.serve({"a": server}, "--mode", mode, policy=policy) for mode in MODES[1:]
        )
        through = ("--proxy", re.search(r"--proxy (\w+)", code.text("shell_tools"))[1])
        names = ("confirm", "refresh", "export")
        self.assertFails(search.call("old"), "directly")
        for name in names:
            self.assertFails(search.call("call_tool", name=name), "directly")
            self.assertFails(search.call("call_readonly", name=name), "directly")
            self.assertFails(grouped.call("a_read", action=name), "directly")
            self.mcpw("call", *through, f"a.{name}", status=1)
        self.assertEqual(self.heard(server, "tools/call"), [])
        for name in names:
            self.assertEqual(search.echo(name)["tool"], name)

        shown = [search.text("search_tools", query=query) for query in ("widgets", "a")]
        shown += [grouped.text("a_read", action="help"), self.mcpw("tools", *through).stdout]
        for text in shown:
            self.assertIn("plain", text)
            self.assertNotRegex(text, "confirm|refresh")
        self.assertNotIn("widgets", search.text("search_tools", query="refresh"))

    def test_our_tools_are_open_world_if_one_behind_them_is(self):
        servers = {
            "web": self.puppet(PLAIN, open_tool("post", annotations={"openWorldHint": True})),
            "disk": self.puppet(open_tool("save", annotations={"openWorldHint": False})),
        }
        for mode, names in (("search", "call_tool read_ref"), ("grouped", "web_write read_ref")):
            tools = self.serve(servers, "--mode", mode).tools().values()
            found = [t["name"] for t in tools if t.get("annotations", {}).get("openWorldHint")]
            self.assertEqual(found, names.split())


class Results(Proxying):
    def test_results_for_an_app_are_never_cut(self):
        server = {"a": self.puppet(CHART, REFRESH, PLAIN)}
        policy = {"resultBudget": 300, "servers": {"a": {"keep": {"*": ["title"]}}}}
        link = {"type": "resource_link", "name": "chart", "uri": "ui://notes/chart"}
        page = {"type": "resource", "resource": {"uri": "ui://notes/chart", "text": "<p>"}}
        cases = [
            ("chart", {**LONG, "structuredContent": {"rows": ROWS}}),
            ("refresh", LONG),
            ("plain", {**LONG, "_meta": CHART["_meta"]}),
            ("plain", {"content": [*LONG["content"], link]}),
            ("plain", {"content": [*LONG["content"], page]}),
        ]
        for mode in MODES:
            client = self.serve(server, "--mode", mode, policy=policy)
            for name, result in cases:
                self.assertEqual(client.call(name, result=result)["result"], result, mode)
            self.assertIn("\nref: ", client.text("plain", result=LONG))

    def test_a_result_within_its_declared_size_passes_whole(self):
        text = "café " * 2000
        result = {"content": [{"type": "text", "text": text}]}
        server = self.puppet(marked("exact", {SIZE: len(text)}), marked("tight", {SIZE: 9999}))
        client = self.serve({"a": server}, "--mode", "search", "--result-budget", 300)
        self.assertEqual(client.text("exact", result=result), text)
        reply = client.call("call_tool", name="exact", arguments={"result": result})
        self.assertEqual(text_of(reply), text)
        self.assertIn("\nref: ", client.text("tight", result=result))
