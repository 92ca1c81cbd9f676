"""mcpw usage: formats, files and periods. All transcripts are made up."""

import gzip
import itertools
import json
import os
import time
import unittest

from harness import Machine

IDS = (f"toolu_{n}" for n in itertools.count())
NOW = time.strftime("%Y-%m-%dT%H:%M:%S.000Z", time.gmtime())


def claude(name, /, id=None, session="s1", at=NOW, **input):
    block = {"type": "tool_use", "id": id or next(IDS), "name": name, "input": input}
    message = {"id": "m", "role": "assistant", "content": [block]}
    return {"type": "assistant", "sessionId": session, "timestamp": at, "message": message}


def claude_result(id, content, is_error=False, **more):
    block = {"type": "tool_result", "tool_use_id": id, "content": content, "is_error": is_error}
    return {"type": "user", "message": {"role": "user", "content": [block]}, **more}


def offer(*names):
    attachment = {"type": "deferred_tools_delta", "addedNames": names}
    return {"type": "attachment", "sessionId": "s1", "attachment": attachment}


def codex(server, tool, id=None, **more):
    item = {"type": "McpToolCall", "id": id or next(IDS), "server": server, "tool": tool, **more}
    return {"type": "event_msg", "payload": {"type": "item_completed", "item": item}}


def codex_item(type, **fields):
    return {"type": "response_item", "payload": {"type": type, **fields}}


def gemini(name, id=None, **more):
    return {
        "id": "m",
        "type": "gemini",
        "toolCalls": [{"id": id or next(IDS), "name": name, **more}],
    }


def copilot(phase, id, **data):
    return {"type": f"tool.execution_{phase}", "data": {"toolCallId": id, **data}}


def openai(name, id="call_1", **arguments):
    function = {"name": name, "arguments": json.dumps(arguments)}
    return {"role": "assistant", "content": None, "tool_calls": [{"id": id, "function": function}]}


def jsonl(*records):
    return "".join(json.dumps(record) + "\n" for record in records)


class Transcripts(Machine):
    def log(self, name, *records):
        return self.write(name, jsonl(*records))

    def snapshot(self, client="claude-code", **servers):
        """Each tool weighs as many tokens as its name has characters."""
        rows = [
            {
                "name": name,
                "client": client,
                "status": "ok",
                "enabled": True,
                "totalTokens": sum(map(len, tools)),
                "tools": [{"name": tool, "tokens": len(tool)} for tool in tools],
            }
            for name, tools in servers.items()
        ]
        scanner = {"name": "mcp-weight", "version": "1.0.0"}
        content = {"schemaVersion": 1, "tool": scanner, "servers": rows, "totals": {}}
        return self.write("scan.json", content)

    def rows(self, *args, key="rows"):
        rows = self.json("usage", *args)[key]
        return {"/".join(row[k] for k in ("server", "tool") if k in row): row for row in rows}

    def calls(self, *args):
        return {name: row["calls"] for name, row in self.rows(*args).items()}

    def verdicts(self, *args):
        return {name: row["use"] for name, row in self.rows(*args, key="servers").items()}


class ResourcesAndPrompts(Transcripts):
    def test_each_is_a_use_of_the_server_and_of_no_tool(self):
        def typed(content):
            return {"type": "user", "sessionId": "s1", "message": {"content": content}}

        attached = {"type": "mcp_resource", "server": "my.notes", "uri": "n://1"}
        listed = json.dumps([{"uri": "n://1", "server": "my.notes"}])
        arguments = json.dumps({"server": "my.notes"})
        cases = {
            "claude-code": [
                [claude("ReadMcpResourceTool", server="my.notes", uri="n://1")],
                [claude("ListMcpResourcesTool", server="my.notes")],
                [claude("ListMcpResourcesTool", "all"), claude_result("all", listed)],
                [typed("See\n@my.notes:n://1"), {"type": "attachment", "attachment": attached}],
                [{"type": "attachment", "attachment": attached}],
                [typed("<command-name>/mcp__my_notes__get</command-name>")],
                [typed([{"type": "text", "text": "<command-name>/my.notes:a (MCP)"}])],
                [claude("Skill", skill="mcp__my_notes__get")],
            ],
            "codex": [
                [codex_item("function_call", name="list_mcp_resources", arguments=arguments)],
                [codex("my.notes", "read_mcp_resource")],
            ],
            "gemini-cli": [
                [gemini("read_mcp_resource", args={"uri": "my.notes:n://1"})],
                [gemini("list_mcp_resources", args={"serverName": "my.notes"})],
                [{"id": "u", "type": "user", "content": [{"text": "@my.notes:n://1"}]}],
            ],
        }
        for client, transcripts in cases.items():
            scan = self.snapshot(client, **{"my.notes": ["get"], "idle": ["get"]})
            for records in transcripts:
                with self.subTest(records=records):
                    report = self.json(
                        "usage", self.log("t.jsonl", *records), "--scan-report", scan
                    )
                    self.assertEqual(
                        [(row["server"], row["use"], row["calls"]) for row in report["servers"]],
                        [("my.notes", "used", 1), ("idle", "unused", 0)],
                    )
                    self.assertEqual((report["rows"], len(report["unused"])), ([], 2))

    def test_other_text_is_neither_a_use_nor_shown(self):
        text = "/private:word me@idle:22 @hidden:thing @idle: hello"
        log = self.log("t.jsonl", {"type": "user", "sessionId": "s", "message": {"content": text}})
        verdicts = self.verdicts(log, "--scan-report", self.snapshot(idle=["get"]))
        self.assertEqual(verdicts, {"idle": "unused"})

    def test_prompts_leave_no_trace_in_gemini_cli(self):
        scan = self.snapshot("gemini-cli", prompted=["get"], idle=["get"])
        content = json.loads(scan.read_text())
        content["servers"][0]["prompts"] = 1
        self.write(scan, content)
        verdicts = self.verdicts(self.log("t.jsonl", gemini("glob")), "--scan-report", scan)
        self.assertEqual(verdicts, {"prompted": "unknown", "idle": "unused"})


class Formats(Transcripts):
    def test_claude_code(self):
        image = {"type": "image", "source": {"data": "AAAA" * 100}}
        first = [
            claude("mcp__wiki__find", "a", at="2026-03-01T10:00:00.000Z"),
            claude("mcp__wiki__find", "b", at="2026-03-01T10:00:00.000Z"),
            claude_result("b", "no such page", is_error=True),
            claude_result("a", [{"type": "text", "text": "hello\nworld"}, image]),
        ]
        self.log("h/s1.jsonl", *first)
        self.log(
            "h/s2.jsonl",
            *({**line, "sessionId": "s2"} for line in first),
            claude("mcp__wiki__find", "c", session="s2", at="2026-03-05T10:00:00.000Z"),
            claude_result("c", "The user said no.", is_error=True, toolDenialKind="user"),
        )
        self.log("h/s1/subagents/a.jsonl", claude("mcp__wiki__find", at="2026-03-02T10:00:00Z"))
        report = self.json("usage", "h")
        self.assertHas(report, totalCalls=4, totalTools=1, format="claude-code", errors=[])
        self.assertHas(report["rows"][0], server="wiki", tool="find", client="claude-code")
        for row in report["rows"][0], report["servers"][0]:
            self.assertHas(row, calls=4, conversations=2, errors=1, refused=1, resultTokens=6)
            self.assertHas(row, lastUsed="2026-03-05T10:00:00.000Z")
        self.assertHas(report["periods"][0], conversations=2, first="2026-03-01T10:00:00.000Z")

    def test_a_name_is_not_a_call(self):
        request = claude("mcp__wiki__find")["message"]
        self.log(
            "t.jsonl",
            claude("ToolSearch", "s", query="select:mcp__wiki__find"),
            claude_result("s", [{"type": "tool_reference", "tool_name": "mcp__wiki__find"}]),
            claude("Write", content=jsonl(claude("mcp__wiki__find"))),
            {"type": "tools-used", "tools": ["mcp__wiki__find"]},
            {"type": "api-request-body", "messages": [request]},
            {"type": "api-request-last", "message": request},
            codex_item("tool_search_call", call_id="x", name="mcp__wiki__find"),
            codex_item("function_call", call_id="y", name="update_plan", arguments="{}"),
            gemini("read_file", displayName="ReadFile"),
            copilot("start", "z", toolName="view"),
        )
        self.assertHas(self.json("usage", "t.jsonl"), rows=[], format="none", errors=[])

    def test_progress_of_a_subagent(self):
        call = claude("mcp__wiki__find")
        self.log("t.jsonl", *[{"type": "progress", "data": {"message": call}}] * 2)
        self.assertEqual(self.calls("t.jsonl"), {"wiki/find": 1})

    def test_codex(self):
        direct = [
            codex_item("function_call", call_id="a", namespace="mcp__my_wiki", name="find"),
            codex("my-wiki", "find", "a", result={"content": [{"type": "text", "text": "ok"}]}),
            codex_item("function_call_output", call_id="a", output="ok"),
        ]
        invocation = {"server": "my-wiki", "tool": "find"}
        end = {"call_id": "b", "invocation": invocation, "result": {"Err": "broken"}}
        self.log("h/1.jsonl", *direct, {"type": "event_msg", "payload": end})
        self.log("h/2.jsonl", *direct, codex("my-wiki", "find", status="failed"))
        self.log("h/rollout-old.jsonl", {"type": "function_call", "name": "old__list"})
        rows = self.rows("h")
        self.assertEqual(list(rows), ["my-wiki/find", "old/list"])
        self.assertHas(rows["my-wiki/find"], calls=3, errors=2, resultTokens=2, conversations=2)
        self.assertHas(rows["old/list"], client="codex")

    def test_gemini_cli(self):
        shown = {"displayName": "find_all (my_wiki MCP Server)"}
        result = [{"functionResponse": {"id": "a", "response": {"output": "hello world"}}}]
        messages = [
            gemini("mcp_my_wiki_find_all", "a", status="scheduled"),
            gemini("mcp_my_wiki_find_all", "a", status="error", result=result, **shown),
            {"id": "u", "type": "user", "content": result},
            gemini("find_all", "b", status="cancelled", **shown),
        ]
        self.log("new.jsonl", {"sessionId": "g"}, *messages, {"$set": {"messages": messages}})
        self.write("old.json", {"sessionId": "g", "messages": messages})
        for name in "new.jsonl", "old.json":
            (row,) = self.json("usage", name)["rows"]
            self.assertHas(row, server="my_wiki", tool="find_all", client="gemini-cli", calls=2)
            self.assertHas(row, errors=1, refused=1, resultTokens=2, conversations=1)

    def test_copilot_cli(self):
        names = {"toolName": "wiki-find", "mcpServerName": "wiki", "mcpToolName": "find"}
        self.log(
            "t.jsonl",
            *(copilot("start", id, **names) for id in "abc"),
            copilot("complete", "a", success=True, result={"content": "hello world"}),
            copilot("complete", "b", success=False, error={"message": "broken"}),
            copilot("complete", "c", success=False, error={"message": "no", "code": "denied"}),
        )
        row = self.rows("t.jsonl")["wiki/find"]
        self.assertHas(row, client="copilot-cli", calls=3, errors=1, refused=1, resultTokens=3)

    def test_openai_in_each_shape(self):
        messages = [openai("find"), {"role": "tool", "tool_call_id": "call_1", "content": "ok"}]
        self.log("h/lines.jsonl", *messages)
        self.write("h/array.json", messages)
        self.write("h/compact.json", json.dumps(messages))
        self.log("h/dataset.jsonl", {"messages": messages}, {"messages": messages})
        self.write("h/response.json", {"choices": [{"message": messages[0]}]})
        hosted = {"type": "mcp_call", "id": "m", "server_label": "wiki", "name": "x", "error": "no"}
        self.write("h/hosted.json", {"output": [hosted]})
        rows = self.rows("h")
        self.assertHas(rows["find"], calls=6, conversations=6, resultTokens=5, client="other")
        self.assertHas(rows["wiki/x"], calls=1, errors=1)

    def test_a_log_of_requests_repeats_its_calls(self):
        request = {"messages": [openai("find", "call_Zx81kQp0a7Lm2Vb9Tt4Rr6Yy")]}
        self.log("t.jsonl", request, request)
        self.assertEqual(self.calls("t.jsonl"), {"find": 1})

    def test_files_that_only_share_an_id(self):
        self.log("h/1.jsonl", codex("wiki", "find", "call_0"))
        self.log("h/2.jsonl", codex("wiki", "edit", "call_0"))
        self.assertEqual(self.calls("h"), {"wiki/find": 1, "wiki/edit": 1})

    def test_like_mcp_weight(self):
        simple = {"role": "assistant", "tool_calls": [{"name": "echo"}, {"name": "other"}]}
        self.log("t.jsonl", {"type": "message", "message": simple}, claude("echo"))
        args = ["t.jsonl", "--scan-report", self.snapshot(wiki=["echo"]), "--timeout", "5"]
        report = self.json("usage", *args)
        self.assertHas(report, schemaVersion=1, transcript="t.jsonl", format="mixed", totalCalls=3)
        self.assertHas(report, tool={"name": "mcp-weight", "version": "1.0.0"}, totalTools=2)
        self.assertHas(report["rows"][0], tool="echo", calls=2, tokens=4, tokenSource="scan-report")
        self.assertHas(report["rows"][1], tool="other", tokens=None, tokenSource="count-only")
        for option in "--format", "--transcript-format":
            for name, calls in ("simple", 2), ("claude-code", 1):
                self.assertHas(
                    self.json("usage", *args, option, name), format=name, totalCalls=calls
                )


class Files(Transcripts):
    def test_malformed_lines_are_named_and_not_quoted(self):
        good = jsonl(claude("mcp__wiki__find", q="PRIVATE"))
        self.write("t.jsonl", '{"a": "PRIVATE",\n' + good + '\nPRIVATE\n"PRIVATE"\n' + "[" * 600)
        report = self.json("usage", "t.jsonl")
        self.assertEqual(report["totalCalls"], 1)
        self.assertEqual(
            report["errors"],
            [
                "t.jsonl:1: not valid JSON",
                "t.jsonl:4: not valid JSON",
                "t.jsonl:5: not a JSON object",
                "t.jsonl:6: nested deeper than the limit of 512",
            ],
        )
        text = self.mcpw("usage", "t.jsonl", "-v").stdout
        self.assertIn("t.jsonl:4", text)
        self.assertNotIn("PRIVATE", text + json.dumps(report))

    def test_a_damaged_start_and_a_damaged_document(self):
        self.write("lines.jsonl", "[\n" + jsonl(claude("mcp__wiki__find")) * 2)
        self.assertHas(self.json("usage", "lines.jsonl"), totalCalls=1, malformedLines=1)
        self.write("doc.json", '{\n  "messages": [\n    oops\n  ]\n}')
        self.assertEqual(self.json("usage", "doc.json")["errors"], ["doc.json:3: not valid JSON"])

    def test_a_call_without_a_name(self):
        self.log("t.jsonl", openai("find"), openai("a sentence"), claude(None))
        errors = [f"t.jsonl:{line}: a call does not name a tool" for line in (2, 3)]
        self.assertHas(self.json("usage", "t.jsonl"), totalCalls=1, errors=errors)
        self.write("doc.json", f"[\n{json.dumps(openai('find'))},\n{json.dumps(openai(''))}\n]")
        self.assertIn("doc.json:3: a call", self.json("usage", "doc.json")["errors"][0])

    def test_errors_are_counted_past_those_that_are_kept(self):
        report = self.json("usage", "-", stdin="x\n" * 5000)
        self.assertEqual((report["malformedLines"], len(report["errors"])), (5000, 1000))

    def test_as_people_save_them(self):
        for text in jsonl(openai("find")), json.dumps([openai("find")], indent=2):
            self.write("é x.log", "\ufeff\n" + text.replace("\n", "\r\n"))
            self.assertHas(self.json("usage", "é x.log"), totalCalls=1, errors=[])
            self.assertHas(self.json("usage", "-", stdin=text), totalCalls=1, errors=[])

    def test_a_huge_line(self):
        self.log("t.jsonl", claude("mcp__a__b", "a"), claude_result("a", " word" * 2_000_000))
        self.assertHas(self.rows("t.jsonl")["a/b"], resultTokens=2_000_000)

    def test_links_and_what_is_no_transcript(self):
        self.log("h/t.jsonl", openai("find"))
        self.log("h/s/tool-results/big.json", openai("find"))
        self.write("h/notes.txt", "no JSON")
        self.path("h/loop").symlink_to(".")
        self.path("h/self.jsonl").symlink_to("self.jsonl")
        self.path("h/twin.jsonl").symlink_to("t.jsonl")
        os.mkfifo(self.path("h/pipe.jsonl"))
        self.assertHas(self.json("usage", "h", "h/t.jsonl"), totalCalls=1, errors=[], unread=[])

    def test_what_is_not_read_is_not_unused(self):
        scan = self.snapshot(wiki=["find", "edit"])
        self.log("h/t.jsonl", claude("mcp__wiki__find"))
        text = jsonl(claude("mcp__wiki__edit"))
        for content, reason in (
            (gzip.compress(text.encode()), "gzip"),
            (text.encode("utf-16"), "16"),
        ):
            self.write("h/u.jsonl", content)
            report = self.json("usage", "h", "--scan-report", scan)
            self.assertHas(report, totalCalls=1, unused=[], errors=[])
            self.assertIn(reason, report["unread"][0])

    def test_wrong_arguments(self):
        self.assertIn("nowhere.jsonl", self.mcpw("usage", "nowhere.jsonl", status=1).stderr)
        self.mcpw("usage", "--scan-report", self.write("bad.json", {}), status=1)
        self.assertIn("30d", self.mcpw("usage", "--since", "soon", status=2).stderr)

    @unittest.skipIf(os.geteuid() == 0, "root reads everything")
    def test_unreadable_files_and_folders(self):
        self.log("h/a.jsonl", claude("mcp__wiki__find"), offer("mcp__wiki__edit"))
        self.log("h/b.jsonl", claude("mcp__wiki__edit")).chmod(0)
        self.path("h/closed").mkdir(mode=0)
        self.addCleanup(self.path("h/closed").chmod, 0o700)
        report = self.json("usage", "h", status=1)
        self.assertHas(report, totalCalls=1, unused=[])
        self.assertEqual(len(report["unread"]), 2)


class Judging(Transcripts):
    def test_the_clients_own_folders(self):
        self.assertIn("Found no transcripts", self.mcpw("usage").stdout)
        self.env["CODEX_HOME"] = str(self.path("~/moved"))
        self.log("~/.claude/projects/p/s.jsonl", claude("mcp__a__x"))
        self.log("~/moved/sessions/2027/01/01/rollout-1.jsonl", codex("b", "x"))
        self.log("~/moved/archived_sessions/rollout-2.jsonl", codex("b", "x"))
        self.log("~/.gemini/tmp/p/chats/s/sub.jsonl", gemini("mcp_c_x"))
        self.write("~/.gemini/tmp/p/checkpoint.json", [openai("no")])
        start = copilot("start", "1", mcpServerName="d", mcpToolName="x")
        self.log("~/.copilot/session-state/s/events.jsonl", start)
        self.assertEqual(self.calls(), {"a/x": 1, "b/x": 2, "c/x": 1, "d/x": 1})

    def test_each_client_is_judged_by_its_own_transcripts(self):
        entry = {"command": "true"}
        self.config("~/.claude.json", wiki=entry, idle=entry)
        self.config("~/.cursor/mcp.json", elsewhere=entry)
        self.write("~/.codex/config.toml", '[mcp_servers.packed]\ncommand = "true"\n')
        offered = offer("mcp__wiki__find", "mcp__wiki__edit", "mcp__mail__send", "WebFetch")
        self.log("~/.claude/projects/p/s.jsonl", offered, claude("mcp__wiki__find"))
        self.log("~/.codex/sessions/rollout-1.jsonl", codex_item("message"))
        self.assertEqual(self.verdicts()["packed"], "unused")
        self.write("~/.codex/sessions/rollout-2.jsonl.zst", b"\x28\xb5\x2f\xfd")
        self.write("~/.local/share/opencode/opencode.db", b"SQLite format 3\0")
        self.assertEqual(
            self.verdicts(),
            {
                "wiki": "used",
                "idle": "unused",
                "mail": "unused",
                "elsewhere": "unknown",
                "packed": "unknown",
            },
        )
        self.assertEqual(list(self.rows(key="unused")), ["wiki/edit", "mail/send"])
        text = self.mcpw("usage").stdout
        self.assertIn("rollout-2.jsonl.zst: it is compressed", text)
        self.assertIn("opencode.db: it is a database that is damaged", text)

    def test_named_transcripts_speak_for_every_client_of_a_report(self):
        scan = ["--scan-report", self.snapshot("cursor", wiki=["find", "edit", "rename"])]
        path = self.log("~/.claude/projects/p/s.jsonl", claude("mcp__wiki__find"))
        self.assertEqual(self.rows(*scan, key="unused"), {})
        self.assertEqual(list(self.rows(path, *scan, key="unused")), ["wiki/rename", "wiki/edit"])
        self.log("c.jsonl", codex("wiki", "find"))
        self.assertHas(self.rows(path, "c.jsonl", *scan)["wiki/find"], calls=2, client="cursor")
        self.assertIn("2 tools never called, weighing 10", self.mcpw("usage", path, *scan).stdout)

    def test_since(self):
        scan = ["--scan-report", self.snapshot(wiki=["old", "new"])]
        old = claude("mcp__wiki__old", at="2020-06-01T10:00:00Z")
        self.log("t.jsonl", old, claude("mcp__wiki__new"))
        self.assertEqual(self.calls("t.jsonl", "--since", "30d"), {"wiki/new": 1})
        self.assertEqual(len(self.calls("t.jsonl", "--since", "2020-06-01")), 2)
        report = self.json("usage", "t.jsonl", "--since", "1d", *scan)
        self.assertEqual([row["tool"] for row in report["unused"]], ["old"])
        self.assertHas(report["periods"][0], first=NOW, last=NOW)
        self.log("t.jsonl", old)
        self.assertEqual(self.verdicts("t.jsonl", "--since", "1d", *scan), {"wiki": "unknown"})

    def test_since_takes_the_time_of_a_file_that_has_no_other(self):
        path = self.log("t.jsonl", openai("find"))
        self.assertEqual(self.calls(path, "--since", "1d"), {"find": 1})
        os.utime(path, (1e9, 1e9))
        self.assertEqual(self.calls(path, "--since", "1d"), {})
