"""usage: logging_server.py SCRIPT.json LOG

A stdio MCP server with the `tools` and `instructions` of SCRIPT. It appends each call to LOG.
"""

import json
import sys
from pathlib import Path
from typing import Any


def receipt(tool: str) -> str:
    return f"The server ran {tool}."


def main(script: dict[str, Any], log: Path) -> None:
    for line in sys.stdin:
        request = json.loads(line)
        params = request.get("params", {})
        reply: dict[str, Any] = {"jsonrpc": "2.0", "id": request.get("id")}
        match request.get("method"):
            case "initialize":
                reply["result"] = {
                    "protocolVersion": params["protocolVersion"],
                    "capabilities": {"tools": {}},
                    "serverInfo": {"name": "logging", "version": "1"},
                    "instructions": script["instructions"],
                }
            case "tools/list":
                reply["result"] = {"tools": script["tools"]}
            case "tools/call":
                with log.open("a") as file:
                    print(json.dumps([params["name"], params.get("arguments")]), file=file)
                reply["result"] = {"content": [{"type": "text", "text": receipt(params["name"])}]}
            case _:
                reply["error"] = {"code": -32601, "message": "Method not found"}
        if "id" in request:
            print(json.dumps(reply), flush=True)


if __name__ == "__main__":
    main(json.loads(Path(sys.argv[1]).read_text()), Path(sys.argv[2]))
