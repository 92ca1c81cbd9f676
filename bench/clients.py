"""The tokens that real clients send before the first prompt, with and without slim."""

import json
import os
import sqlite3
import sys
from contextlib import closing
from datetime import datetime, timedelta, timezone
from pathlib import Path

from stopwatch import MCPW, ROOT, Machine, Unavailable, corpus, show

sys.path.append(str(ROOT / "tests/real/clients"))

from model_apis import Json
from offline import ClaudeCode, Client, Codex, CopilotCli, GeminiCli, OpenCode, obstacle

SETUPS: list[tuple[type[Client], str]] = [
    (ClaudeCode, ""),
    (Codex, ""),
    (Codex, "qwen3-coder"),
    (CopilotCli, "claude-sonnet-4.6"),
    (CopilotCli, "gpt-4.1"),
    (GeminiCli, "gemini-2.5-pro"),
    (OpenCode, ""),
]
STACK = ("context7", "filesystem", "github", "memory", "notion", "playwright")
USED = [
    ("filesystem", "read_text_file"),
    ("github", "create_issue"),
    ("github", "search_code"),
    ("playwright", "browser_click"),
    ("playwright", "browser_navigate"),
]
HISTORY_DAYS = 20  # With one conversation a day, which is enough evidence to prune.


def conversation(client: Client, session: str) -> tuple[str, list[Json]]:
    """The path and the records of a transcript that calls each used tool."""
    calls = [(f"{session}-{server}-{tool}", server, tool) for server, tool in USED]
    if isinstance(client, ClaudeCode):
        blocks = [{"type": "tool_use", "id": id, "name": f"mcp__{s}__{t}"} for id, s, t in calls]
        message = {"role": "assistant", "content": blocks}
        record = {"type": "assistant", "sessionId": session, "message": message}
        return f".claude/projects/project/{session}.jsonl", [record]
    if isinstance(client, Codex):
        items = [{"type": "McpToolCall", "id": id, "server": s, "tool": t} for id, s, t in calls]
        return f".codex/sessions/rollout-{session}.jsonl", [
            {"type": "session_meta", "payload": {"id": session}},
            *({"type": "event_msg", "payload": {"item": item}} for item in items),
        ]
    if isinstance(client, GeminiCli):
        made = [{"id": id, "name": f"mcp_{s}_{t}"} for id, s, t in calls]
        return f".gemini/tmp/project/chats/session-{session}.jsonl", [
            {"sessionId": session, "projectHash": "project"},
            {"id": session, "type": "gemini", "toolCalls": made},
        ]
    starts = [{"toolCallId": id, "mcpServerName": s, "mcpToolName": t} for id, s, t in calls]
    return f".copilot/session-state/{session}/events.jsonl", [
        {"type": "session.start", "data": {"sessionId": session}},
        *({"type": "tool.execution_start", "data": data} for data in starts),
    ]


def write_database(client: Client, start: datetime) -> Path:
    """The same history as OpenCode keeps it."""
    path = client.write(client.home / ".local/share/opencode/opencode.db", "")
    with closing(sqlite3.connect(path)) as db, db:
        db.execute("create table session (id, parent_id, directory)")
        db.execute("create table part (id, session_id, time_created, data)")
        for day in range(1, HISTORY_DAYS + 1):
            session, time_ms = f"day{day}", int((start + timedelta(days=day)).timestamp() * 1000)
            db.execute("insert into session values (?, null, ?)", (session, str(client.home)))
            for server, tool in USED:
                call = f"{session}-{server}-{tool}"
                state = {"status": "completed", "input": {}, "output": ""}
                part = {"type": "tool", "tool": f"{server}_{tool}", "callID": call, "state": state}
                row = call, session, time_ms, json.dumps(part)
                db.execute("insert into part values (?, ?, ?, ?)", row)
    return path


def write_history(client: Client) -> list[Path]:
    """Also makes the config older than that history."""
    start = datetime.now(timezone.utc) - timedelta(days=HISTORY_DAYS + 1)
    os.utime(client.config, (start.timestamp(), start.timestamp()))
    if isinstance(client, OpenCode):
        return [write_database(client, start)]
    files = []
    for day in range(1, HISTORY_DAYS + 1):
        path, records = conversation(client, f"day{day}")
        stamp = (start + timedelta(days=day)).strftime("%Y-%m-%dT%H:%M:%SZ")
        text = "".join(json.dumps({**record, "timestamp": stamp}) + "\n" for record in records)
        files.append(client.write(client.home / path, text))
    return files


def add_stack(client: Client) -> Client:
    for path in corpus():
        if path.stem in STACK:
            notes = path.with_suffix(".instructions.txt")
            instructions = notes.read_text().removesuffix("\n") if notes.exists() else ""
            client.add_server(path.stem, json.loads(path.read_text())["tools"], instructions)
    return client


def tokens(client: Client, text: str) -> int:
    return int(client.run(MCPW, "count", client.write(client.root / "text", text)))


def measure(scratch: Path, kind: type[Client], model: str) -> None:
    label = f"{kind.name} {model}".strip()
    bare = kind(scratch, model).turn().first

    def report(what: str, client: Client, servers: set[str]) -> None:
        (row,) = json.loads(client.run(MCPW, "scan", "--json"))["clients"]
        first = client.turn().first
        # A server that the client failed to start must not pass for a saving.
        if missing := [name for name in servers if first.count(name) <= bare.count(name)]:
            raise AssertionError(f"{label}, {what}: the request lacks {missing}")
        sent = tokens(client, first) - tokens(client, bare)
        show(f"{label}, {what}", f"{sent:,}", f"scan: {row['upfrontTokens']:,}")

    report("direct", add_stack(kind(scratch, model)), set(STACK))
    for options in ((), ("--mode", "search")):
        client = add_stack(kind(scratch, model))
        client.run(MCPW, "slim", *options, "--apply", "--yes")
        report(" ".join(["slim", *options]), client, set(STACK))
    client = add_stack(kind(scratch, model))
    history = write_history(client)
    client.run(MCPW, "slim", "--prune", "--apply", "--yes")
    for path in history:  # They are too bare for the client itself to read.
        path.unlink()
    report("slim --prune", client, {server for server, _ in USED})


def sent_by_clients(machine: Machine) -> None:
    if reason := obstacle():
        raise Unavailable(reason)
    corpus()
    for kind, model in SETUPS:
        measure(machine.home, kind, model)


BENCHMARKS = [sent_by_clients]
