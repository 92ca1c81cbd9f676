"""A made-up history in the format of each client. Claude Code's is in transcripts.py."""

import json
import sqlite3
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from pathlib import Path

from stopwatch import Machine
from transcripts import Session, write_transcript

DAY = 86400
HISTORY_BYTES = 5_000_000

Call = tuple[str, str, str]  # a server, its tool and the result
Record = dict[str, object]


def calls_of(size: int) -> list[Call]:
    """As many as have results of about HISTORY_BYTES, `size` times."""
    session = Session()
    results = [session.excerpt(session.code, 2500) for _ in range(200)]
    count = size * HISTORY_BYTES * len(results) // sum(map(len, results))
    return [(f"server{n % 5}", f"tool{n % 19}", results[n % len(results)]) for n in range(count)]


def stamp(days_ago: int = 1) -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(time.time() - days_ago * DAY))


def write_lines(machine: Machine, name: str, records: Iterable[Record]) -> Path:
    return machine.write(name, "".join(json.dumps(record) + "\n" for record in records))


def gemini_lines(session: str, calls: list[Call], days_ago: int = 1) -> Iterator[Record]:
    when = stamp(days_ago)
    yield {"sessionId": session, "projectHash": "0" * 64, "timestamp": when}
    for n, (server, tool, text) in enumerate(calls):
        result = [{"functionResponse": {"response": {"output": text}}}]
        call = {"id": f"{session}-{n}", "name": f"mcp_{server}_{tool}", "result": result}
        yield {"id": f"{session}-m{n}", "type": "gemini", "timestamp": when, "toolCalls": [call]}


def codex_lines(calls: list[Call]) -> Iterator[Record]:
    when = stamp()
    yield {"type": "session_meta", "timestamp": when, "payload": {"id": "s", "cwd": "/p"}}
    for n, (server, tool, text) in enumerate(calls):
        item: Record = {"type": "McpToolCall", "id": f"c{n}", "server": server, "tool": tool}
        item["result"] = {"content": [{"type": "text", "text": text}]}
        payload = {"type": "item_completed", "item": item}
        yield {"type": "event_msg", "timestamp": when, "payload": payload}


def copilot_lines(calls: list[Call]) -> Iterator[Record]:
    yield {"type": "session.start", "timestamp": stamp(), "data": {"sessionId": "s"}}
    for n, (server, tool, text) in enumerate(calls):
        start = {"toolCallId": f"c{n}", "mcpServerName": server, "mcpToolName": tool}
        end = {"toolCallId": f"c{n}", "success": True, "result": {"content": text}}
        yield {"type": "tool.execution_start", "data": start}
        yield {"type": "tool.execution_complete", "data": end}


def cursor_lines(calls: list[Call]) -> Iterator[Record]:
    """Cursor stores no results, so the text stands for the model's own."""
    for server, tool, text in calls:
        given = {"server": server, "toolName": tool}
        use = {"type": "tool_use", "name": "CallMcpTool", "input": given}
        yield {"role": "assistant", "message": {"content": [{"type": "text", "text": text}, use]}}


def vscode_lines(calls: list[Call]) -> Iterator[Record]:
    request = {"requestId": "r", "timestamp": int(time.time() * 1000), "response": []}
    yield {"kind": 0, "v": {"version": 3, "sessionId": "s", "requests": [request]}}
    for n, (server, tool, text) in enumerate(calls):
        part = {
            "kind": "toolInvocationSerialized",
            "toolId": f"mcp_{server}_{tool}",
            "toolCallId": f"c{n}",
            "source": {"type": "mcp", "label": server, "serverLabel": server},
            "isConfirmed": {"type": 1},
            "resultDetails": {"output": [{"type": "embed", "isText": True, "value": text}]},
        }
        yield {"kind": 2, "k": ["requests", 0, "response"], "v": [part]}


def in_lines(lines: Callable[[list[Call]], Iterable[Record]]) -> Callable[[Machine, int], Path]:
    return lambda machine, size: write_lines(machine, "log.jsonl", lines(calls_of(size)))


def write_claude(machine: Machine, size: int) -> Path:
    write_transcript(machine.home / "log.jsonl", size * HISTORY_BYTES)
    return machine.home / "log.jsonl"


def write_cline(machine: Machine, size: int) -> Path:
    messages: list[Record] = []
    for n, (server, tool, text) in enumerate(calls_of(size)):
        use = {"type": "tool_use", "id": f"c{n}", "name": f"{server}__{tool}", "input": {}}
        result = {"type": "tool_result", "tool_use_id": f"c{n}", "content": text}
        messages += [{"role": "assistant", "content": [use]}, {"role": "user", "content": [result]}]
    document = {"version": 1, "updated_at": stamp(), "sessionId": "s", "messages": messages}
    return machine.write("s.messages.json", document)


def write_opencode(machine: Machine, size: int) -> Path:
    path, now = machine.home / "opencode.db", int(time.time() * 1000)
    with closing(sqlite3.connect(path)) as database, database:
        database.execute("create table session (id text primary key, parent_id, directory)")
        database.execute("create table part (id text primary key, session_id, time_created, data)")
        database.execute("insert into session values ('s', null, '/p')")
        for n, (server, tool, text) in enumerate(calls_of(size)):
            state = {"status": "completed", "input": {}, "output": text, "time": {"start": now + n}}
            part = {"type": "tool", "tool": f"{server}_{tool}", "callID": f"c{n}", "state": state}
            row = f"p{n}", now, json.dumps(part)
            database.execute("insert into part values (?, 's', ?, ?)", row)
    return path


HISTORIES: dict[str, Callable[[Machine, int], Path]] = {
    "Claude Code": write_claude,
    "Cline": write_cline,
    "Codex": in_lines(codex_lines),
    "Copilot CLI": in_lines(copilot_lines),
    "Cursor": in_lines(cursor_lines),
    "Gemini CLI": in_lines(lambda calls: gemini_lines("s", calls)),
    "OpenCode": write_opencode,
    "VS Code": in_lines(vscode_lines),
}
