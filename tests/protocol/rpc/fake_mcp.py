"""The MCP side of the fake servers: correct answers, bent by the habits on the command line.

Every message that arrives is appended to received.log in the working folder.
"""

import json
import sys
from pathlib import Path

HABITS = set(sys.argv[1:])
MODERN = "2026-07-28"
META = "io.modelcontextprotocol/"


def log(text):
    with Path("received.log").open("a", encoding="utf-8", newline="") as file:
        file.write(text + "\n")


def tool(name, description="Does it."):
    return {"name": name, "description": description, "inputSchema": {"type": "object"}}


def error(code, message, **data):
    return {"error": {"code": code, "message": message, **({"data": data} if data else {})}}


def unsupported(*revisions):
    return error(-32022, "Unsupported protocol version", supported=revisions)


NOT_FOUND = error(-32601, "Method not found")
A, B, C = map(tool, "abc")
# For each habit, the page that each cursor gives: its tools and the next cursor.
PAGES = {
    "pages": {None: ([A], "1"), "1": ([], "2"), "2": ([B, C], None)},
    "same-page": {None: ([A, B], "again"), "again": ([tool("a", "Later."), B], "again")},
    "last-page-repeats-cursor": {None: ([A], "1"), "1": ([B], "1")},
    "circle": {None: ([A], "1"), "1": ([B], "2"), "2": ([C], "1")},
    "overlap": {None: ([A, B], "1"), "1": ([B], "2"), "2": ([C], None)},
    "twice-in-page": {None: ([A, A], "again"), "again": ([A, A], "again")},
    "twice-in-list": {None: ([A], "1"), "1": ([tool("a", "Another.")], None)},
    "empty-cursor": {None: ([A], ""), "": ([B], None)},
    "empty-cursor-forever": {None: ([A], ""), "": ([A], "")},
    "empty-cursor-refused": {None: ([A], "")},
    "broken-cursor": {None: ([A], "gone")},
}


def with_properties(name, **properties):
    return {"name": name, "inputSchema": {"type": "object", "properties": properties}}


ZONE = {"type": "object", "properties": {"zone": {"type": "string", "x-mcp-header": "Zone"}}}
ANNOTATED = [
    with_properties("a", at=ZONE, n={"type": "integer", "x-mcp-header": "N"}),
    with_properties("b", n={"type": "integer", "x-mcp-header": "Not a name"}),
    C,
]
TOOL_RESULTS = {
    "annotated": {"tools": ANNOTATED},
    "null-cursor": {"tools": [A], "nextCursor": None},
    "null-tools": {"tools": None},
    "no-tools-member": {},
}


def list_tools(cursor):
    for habit in HABITS & TOOL_RESULTS.keys():
        return {"result": TOOL_RESULTS[habit]}
    for habit in HABITS & PAGES.keys():
        if cursor not in PAGES[habit]:
            return error(-32602, "Invalid cursor")
        tools, following = PAGES[habit][cursor]
        more = {} if following is None else {"nextCursor": following}
        return {"result": {"tools": tools, **more}}
    if HABITS & {"fresh-cursors", "endless"}:
        number = int(cursor or 0) + 1
        tools = [tool(f"t{number}") if "endless" in HABITS else A]
        return {"result": {"tools": tools, "nextCursor": str(number)}}
    return NOT_FOUND if "no-tools-method" in HABITS else {"result": {"tools": [A, B, C]}}


def greeting():
    capabilities = {} if "no-capabilities" in HABITS else {"tools": {}, "prompts": {}}
    return {"capabilities": capabilities, "instructions": "Be\0brief."}


def initialize(params):
    if "modern-only" in HABITS:
        return NOT_FOUND if "own-code" in HABITS else unsupported(MODERN)
    if "from-the-future" in HABITS:
        return unsupported("2099-01-01")
    if "unlicensed" in HABITS:
        return error(-32000, "The licence has expired")
    if "picky" in HABITS and params["protocolVersion"] != "2025-03-26":
        return error(-32602, "Unsupported protocol version", supported=["2025-03-26"])
    revision = next((h[9:] for h in HABITS if h.startswith("revision=")), params["protocolVersion"])
    identity = {"name": "fake", "version": "1.0"}
    return {"result": {"protocolVersion": revision, "serverInfo": identity, **greeting()}}


def discover():
    if "from-the-future" in HABITS:
        return unsupported("2099-01-01")
    if "refuses-once" in HABITS:
        HABITS.remove("refuses-once")
        return unsupported(MODERN)
    if "empty-discovery" in HABITS:
        return {"result": {}}
    if not HABITS & {"modern-only", "both-eras"}:
        return NOT_FOUND
    meta = {META + "serverInfo": {"name": "fake", "version": "2.0"}}
    return {"result": {"supportedVersions": [MODERN], "_meta": meta, **greeting()}}


def outcome(method, params):
    if method == "initialize":
        return initialize(params)
    if method == "server/discover":
        return discover()
    if "modern-only" in HABITS and params.get("_meta", {}).get(META + "protocolVersion") != MODERN:
        return error(-32602, "No _meta")
    if method == "tools/list":
        return list_tools(params.get("cursor"))
    if method == "tools/call" and params.get("name") == "mismatch":
        return error(-32020, "Header mismatch")
    if method in ("echo", "tools/call"):
        return {"result": params}
    if method == "big":
        return {"result": "x" * params["bytes"]}
    if method == "fail":
        return error(-32000, params["message"])
    return None if method == "ignore" else NOT_FOUND


def answer(message):
    """The reply as JSON text, or None."""
    if "id" not in message or "method" not in message:
        return None
    body = outcome(message["method"], message.get("params", {}))
    return body and frame(id=message["id"], **body)


def frame(**members):
    return json.dumps({"jsonrpc": "2.0", **members}, separators=(",", ":"))
