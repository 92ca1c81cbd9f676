"""A stdio MCP server whose messages differ from sound ones as the JSON in its argument says.

reply      members to add to each reply
hello      members to add to the result of `initialize`
list       members to add to the result of `tools/list`
result     members to add to the result of `tools/call`
ids        "string" writes each id in quotes
batch      true puts each reply into an array
greeting   a message to send when the handshake has ended

A member whose value is "ABSENT" is left out.
"""

import json
import sys

script = json.loads(sys.argv[1])


def changed(sound, part):
    return {k: v for k, v in (sound | script.get(part, {})).items() if v != "ABSENT"}


hello = {
    "protocolVersion": "2025-06-18",
    "capabilities": {"tools": {}},
    "serverInfo": {"name": "wire", "version": "1"},
}
act = {"name": "act", "description": "Acts.", "inputSchema": {"type": "object", "properties": {}}}
results = {
    "initialize": changed(hello, "hello"),
    "tools/list": changed({"tools": [act]}, "list"),
    "tools/call": changed({"content": [{"type": "text", "text": "done"}]}, "result"),
}
for request in map(json.loads, sys.stdin):
    method = request.get("method")
    if method == "notifications/initialized" and "greeting" in script:
        print(json.dumps(script["greeting"]), flush=True)
    if not method or "id" not in request:
        continue
    reply = {"jsonrpc": "2.0", "id": str(request["id"]) if "ids" in script else request["id"]}
    if method in results:
        reply = changed(reply | {"result": results[method]}, "reply")
    else:
        reply["error"] = {"code": -32601, "message": "Method not found"}
    print(json.dumps([reply] if "batch" in script else reply), flush=True)
