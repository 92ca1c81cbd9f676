"""mcpw usage: OpenCode, Cline, Cursor and VS Code, and what the model got. All are made up."""

import json
import os
import sqlite3
import time

from harness import APP_SETTINGS
from test_usage import (
    IDS,
    Transcripts,
    claude,
    claude_result,
    codex,
    codex_item,
    gemini,
    jsonl,
    openai,
)

DATABASE = "~/.local/share/opencode/opencode.db"
CLINE = "~/.cline/data/sessions/s/s.messages.json"
CURSOR = "~/.cursor/projects/p/agent-transcripts/s/s.jsonl"
VSCODE = f"{APP_SETTINGS}/Code/User/workspaceStorage/w/chatSessions/s.jsonl"
THREE = "one two three"


class OpenCodeHistory:
    """The columns that mcpw reads, as OpenCode 1.x has them."""

    def __init__(self, machine):
        self.path = machine.path(DATABASE)
        self.path.parent.mkdir(parents=True, exist_ok=True)
        self.db = sqlite3.connect(self.path, isolation_level=None)
        self.db.executescript("""
            pragma journal_mode = wal;
            pragma synchronous = off;
            create table if not exists session (id text primary key, parent_id, directory);
            create table if not exists part (id text primary key, session_id, time_created, data);
            create table if not exists session_message (session_id, type);
        """)

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.db.close()

    def add(self, session, *parts, at=None, parent=None, folder="/p"):
        self.db.execute("insert into session values (?, ?, ?)", (session, parent, folder))
        for part in {"type": "text", "text": "go"}, *parts:
            row = next(IDS), session, int((at or time.time()) * 1000), json.dumps(part)
            self.db.execute("insert into part values (?, ?, ?, ?)", row)


def opencode(name, **state):
    state = {"status": "error" if "error" in state else "completed", "input": {}, **state}
    state["time"] = {"start": int(next(IDS).split("_")[1])}
    return {"type": "tool", "tool": name, "callID": "call_0", "state": state}


def use(name, id=None, **input):
    return {"type": "tool_use", "id": id or next(IDS), "name": name, "input": input}


def result(id, content, is_error=False):
    return {"type": "tool_result", "tool_use_id": id, "content": content, "is_error": is_error}


def cline(*blocks, session="s", at=None, version=1):
    reply = {"role": "assistant", "ts": int((at or time.time()) * 1000), "content": blocks}
    messages = [{"role": "user", "content": []}, reply]
    document = {"version": version, "updated_at": "", "sessionId": session, "messages": messages}
    return json.dumps(document, indent=2)


def cursor(name, **input):
    block = {"type": "tool_use", "name": name, "input": input}
    return {"role": "assistant", "message": {"content": [block]}}


def invocation(tool_id, id=None, reason=1, text=None, failed=False, label="wiki"):
    part = {"kind": "toolInvocationSerialized", "toolId": tool_id, "toolCallId": id or next(IDS)}
    part["source"] = {"type": "mcp", "label": label, "serverLabel": "The  Wiki MCP Server"}
    part["isConfirmed"] = {"type": reason}
    if text:
        output = [{"type": "embed", "isText": True, "value": text}, {"value": "aW1hZ2U="}]
        part["resultDetails"] = {"output": output, "isError": failed}
    return part


def vscode(*parts, version=3):
    request = {"requestId": "r", "timestamp": int(time.time() * 1000), "response": parts}
    return {"version": version, "sessionId": "s", "requests": [request]}


class Clients(Transcripts):
    def scan(self, client, **servers):
        servers = servers or {"wiki": ["find", "edit"], "idle": ["nap"]}
        return "--scan-report", self.snapshot(client, **servers)

    def assertUnknown(self, client, reason):
        report = self.json("usage", *self.scan(client))
        self.assertEqual(report["unused"], [])
        self.assertNotIn("unused", [row["use"] for row in report["servers"]])
        self.assertIn(reason, json.dumps(report["unread"] + report["periods"]))

    def unused(self, *args):
        return sorted(self.rows(*args, key="unused"))


class OpenCode(Clients):
    def files(self):
        return {path.name: path.read_bytes() for path in self.path(DATABASE).parent.iterdir()}

    def test_calls_and_their_outcomes(self):
        found = opencode("my_wiki_find", output=THREE)
        denied = "The user rejected permission to use this specific tool call."
        with OpenCodeHistory(self) as history:
            history.add("s", found, opencode("bash"), opencode("apply_patch"))
            history.add("fork", found)
            history.add("child", opencode("my_wiki_find", error="no"), parent="s")
            history.add("t", opencode("my_wiki_find", error=denied))
        before = self.files()
        scan = self.scan("opencode", **{"my.wiki": ["find", "edit"]})
        (row,) = self.rows(*scan).values()
        self.assertHas(row, server="my.wiki", calls=3, errors=1, refused=1, resultTokens=4)
        self.assertHas(row, client="opencode", conversations=2)
        self.assertEqual(self.unused(*scan), ["my.wiki/edit"])
        self.assertEqual(self.files(), before)

    def test_rows_that_are_only_in_the_log_of_a_running_client(self):
        with OpenCodeHistory(self) as history:
            history.add("s", *(opencode("wiki_find") for _ in range(600)))
            history.db.execute("begin immediate")
            history.add("uncommitted", opencode("wiki_edit"))
            os.utime(history.path, (0, 0))
            self.assertEqual(self.calls("--since", "1d"), {"wiki/find": 600})
            history.db.execute("commit")
        self.assertEqual(list(self.files()), ["opencode.db"])

    def test_a_named_copy(self):
        with OpenCodeHistory(self) as history:
            history.add("s", opencode("wiki_find"))
        copy = self.write("a?b#c%20.sqlite", history.path.read_bytes())
        self.assertEqual(self.calls(copy), {"wiki/find": 1})

    def test_what_is_not_understood(self):
        for change, reason in [
            ("insert into session_message values ('new', 'assistant')", "a later format"),
            ("update part set data = '{'", "a row that"),
            ("update part set data = replace(data, 'wiki_find', 'execute')", "cannot trace"),
            ("alter table part rename to piece", "not as OpenCode writes it"),
        ]:
            with self.subTest(change):
                with OpenCodeHistory(self) as history:
                    history.add("s", opencode("wiki_find"))
                    history.db.execute(change)
                self.assertUnknown("opencode", reason)
                history.path.unlink()


class Cline(Clients):
    def test_calls_and_their_outcomes(self):
        blocks = [use("wiki__find", id) for id in "abc"] + [use("read_files")]
        blocks += [
            result("a", {"content": [{"type": "text", "text": THREE}]}),
            result("b", {"content": [], "isError": True}),
            result("c", {"error": 'Tool "wiki__find" is disabled by policy'}, True),
            use("run_commands", commands=["ls", "mcpw call wiki.edit"]),
        ]
        self.write(CLINE, cline(*blocks))
        rows = self.rows(*self.scan("cline"))
        self.assertHas(rows["wiki/find"], calls=3, errors=1, refused=1, resultTokens=3)
        self.assertEqual(self.unused(*self.scan("cline")), ["idle/nap"])

    def test_a_name_with_a_hash(self):
        self.write(CLINE, cline(use("my-hub__get_it_b25509cc")))
        scan = self.scan("cline", **{"my-hub": ["get.it", "put.it"]})
        self.assertEqual(self.calls(*scan), {"my-hub/get.it": 1})
        self.assertEqual(self.unused(*scan), ["my-hub/put.it"])

    def test_what_is_not_understood(self):
        self.write(CLINE, cline(use("run_commands", commands=["mcpw call wiki.edit"])))
        self.assertUnknown("cline", "no MCP call")
        self.write(CLINE, cline(use("wiki__find"), version=2))
        self.assertUnknown("cline", "a version")
        self.write(CLINE, cline(use("wiki__find")))
        self.write("~/.cline/data/tasks/1/api_conversation_history.json", "[]")
        self.assertUnknown("cline", "api_conversation_history.json")


class Cursor(Clients):
    def test_calls_have_no_sizes(self):
        self.log(
            CURSOR,
            cursor("CallMcpTool", server="user-wiki", toolName="find"),
            cursor("CallDynamicTool", namespace="project-0-my-app-wiki", toolName="find"),
            cursor("CallDynamicTool", namespace="cursor", toolName="WebSearch"),
            cursor("GetMcpTools", server="user-idle"),
            {"type": "turn_ended"},
        )
        scan = self.scan("cursor")
        (row,) = self.rows(*scan).values()
        self.assertHas(row, server="wiki", calls=2, callsWithoutResult=2)
        self.assertEqual(self.unused(*scan), ["idle/nap", "wiki/edit"])
        text = self.mcpw("usage", *scan).stdout
        self.assertRegex(text, r"wiki +find +2 +1 +unknown")
        self.assertRegex(text, r"idle +nap +cursor +unused")
        self.assertIn("they hold no results", text)

    def test_what_is_not_understood(self):
        known = cursor("CallMcpTool", server="wiki", toolName="find")
        self.log(CURSOR, cursor("Read"))
        self.assertUnknown("cursor", "no MCP call")
        for strange in cursor("nap"), cursor("CallMcpTool"):
            self.log(CURSOR, known, strange)
            self.assertUnknown("cursor", "cannot trace")
        self.log(CURSOR, known)
        self.write("~/.cursor/projects/p/agent-transcripts/old.txt", "user:\n")
        self.assertUnknown("cursor", "old.txt")


class VSCode(Clients):
    FIND = "mcp_the_wiki_mcp__find"

    def test_a_log_of_changes(self):
        def push(*parts):
            return {"kind": 2, "k": ["requests", 0, "response"], "v": parts, "i": 0}

        self.log(
            VSCODE,
            {"kind": 0, "v": {**vscode(), "requests": []}},
            {"kind": 2, "k": ["requests"], "v": vscode(invocation(self.FIND, "a", 5))["requests"]},
            push(invocation(self.FIND, "a", text=THREE), invocation(self.FIND, reason=0)),
            push(invocation("mcp_the_wiki_mcp_2_find", text="no", failed=True)),
            {"kind": 3, "k": ["inputState"]},
        )
        (row,) = self.rows(*self.scan("vscode")).values()
        self.assertHas(row, server="wiki", tool="find", calls=3, errors=1, refused=1)
        self.assertHas(row, resultTokens=4, conversations=1)
        self.assertEqual(self.unused(*self.scan("vscode")), ["idle/nap", "wiki/edit"])

    def test_a_document_with_a_name_that_was_cut(self):
        long = "find_" + "x" * 55
        self.write(VSCODE[:-1], vscode(invocation(f"mcp_the_wiki_mcp__{long}"[:64])))
        scan = self.scan("vscode", wiki=[long, "edit"])
        self.assertEqual(self.calls(*scan), {f"wiki/{long}": 1})
        self.assertEqual(self.unused(*scan), ["wiki/edit"])

    def test_what_is_not_understood(self):
        self.log(VSCODE, vscode())
        self.assertUnknown("vscode", "no MCP call")
        self.log(VSCODE, vscode(invocation(self.FIND), invocation("mcp_other_nap")))
        self.assertUnknown("vscode", "cannot trace")
        self.log(VSCODE, vscode(invocation(self.FIND), version=4))
        self.assertUnknown("vscode", "a version")


class AnyClient(Clients):
    def test_a_file_without_a_record_of_its_client(self):
        self.log("~/.claude/projects/p/s.jsonl", claude("mcp__wiki__find"))
        other = "~/.claude/projects/p/t.jsonl"
        self.log(other, {"type": "summary", "summary": "A title"})
        self.assertEqual(self.unused(*self.scan("claude-code")), ["idle/nap", "wiki/edit"])
        for text in jsonl({"type": "step", "sessionId": "t"}), jsonl(openai("nap")), "idle.nap\n":
            self.write(other, text)
            self.assertUnknown("claude-code", "t.jsonl: it has a format")

    def test_a_named_file_of_no_known_format(self):
        known = self.log("a.jsonl", claude("mcp__wiki__find"))
        strange = self.log("b.jsonl", {"invoked": "idle.nap"})
        self.assertEqual(self.unused(known, strange, *self.scan("claude-code")), [])

    def test_codex_counts_what_the_model_got(self):
        long = {"content": [{"type": "text", "text": " word" * 9000}]}
        log = self.log(
            "t.jsonl",
            codex_item("function_call", call_id="a", namespace="mcp__wiki", name="direct"),
            codex("wiki", "direct", "a", result=long),
            codex_item("function_call_output", call_id="a", output=THREE),
            codex("wiki", "scripted", result=long),
            codex("wiki", "structured", result={**long, "structuredContent": {}}),
        )
        tokens = {name: row["resultTokens"] for name, row in self.rows(log).items()}
        self.assertEqual(tokens, {"wiki/direct": 3, "wiki/scripted": 2400, "wiki/structured": 1})

    def test_refusals_that_look_like_errors(self):
        blocked = [{"functionResponse": {"response": {"error": "Tool execution blocked: no"}}}]
        cancelled = {"message": "MCP tool call cancelled: interactive approval is unavailable"}
        brief = "NOTHING RAN. edit was listed in short."
        for records, tokens in [
            ([gemini("mcp_wiki_edit", status="error", result=blocked)], 0),
            ([codex("wiki", "edit", status="failed", error=cancelled)], 0),
            ([claude("mcp__wiki__edit", "a"), claude_result("a", brief, True)], 11),
        ]:
            row = self.rows(self.log("t.jsonl", *records))["wiki/edit"]
            self.assertHas(row, refused=1, errors=0, resultTokens=tokens)
        quoted = claude_result("a", "The log says NOTHING RAN.")
        row = self.rows(self.log("t.jsonl", claude("mcp__wiki__edit", "a"), quoted))["wiki/edit"]
        self.assertHas(row, refused=0)
