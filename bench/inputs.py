"""The inputs of interfaces.py. Each is written at its usual size, or `size` times that."""

import json
import os
import time
from collections.abc import Callable
from pathlib import Path

from histories import DAY, gemini_lines, write_lines
from shapes import SHAPES
from stopwatch import MCPW, REPLAY, ROOT, Machine, corpus

Input = Callable[[Machine, int], Path]
MEGABYTE = 1_000_000


def write_stack(machine: Machine, size: int) -> Path:
    """20 servers with 1,000 tools, `size` times."""
    real = [tool for path in corpus() for tool in json.loads(path.read_text())["tools"]]
    ping = {
        "name": "ping",
        "description": "Answers.",
        "inputSchema": {"type": "object", "properties": {}},
    }
    lists = [
        machine.write(
            f"s{n}.json",
            json.dumps({"tools": [ping, *(real[(n * 49 + i) % len(real)] for i in range(49))]}),
        )
        for n in range(20 * size)
    ]
    return machine.replay_config(lists)


def write_snapshot(machine: Machine, size: int) -> Path:
    machine.output([MCPW, "scan", "--config", write_stack(machine, size), "--out", "snapshot.json"])
    return machine.home / "snapshot.json"


def write_history(machine: Machine, size: int) -> Path:
    """A .claude.json of 5 MB with 20 servers, `size` times."""
    prompts = [
        {"display": f"Please mend test {n}, and say why it failed. " * 3, "pasted": {}}
        for n in range(1130)
    ]
    projects = {
        f"/work/p{n}": {
            "history": prompts,
            "mcpServers": {f"s{n}": {"command": "sleep", "args": ["1"]}},
        }
        for n in range(20 * size)
    }
    return machine.write(".claude.json", {"projects": projects})


def write_rows(machine: Machine, size: int) -> Path:
    """A result of 5 MB, `size` times."""
    text = (ROOT / "docs/reference/proxy.md").read_text()
    rows = [
        {"id": n, "title": f"Row {n}", "body": text[n % 5000 :][:450]} for n in range(10_000 * size)
    ]
    return machine.write("rows.json", json.dumps(rows))


def write_clients(machine: Machine, size: int) -> Path:
    """The same servers in three clients, each of which frames and counts them in its own way."""
    servers = json.loads(write_stack(machine, size).read_text())["mcpServers"]
    machine.write(".claude.json", {"mcpServers": servers})
    machine.write(".gemini/settings.json", {"mcpServers": servers})
    tables = (
        f"[mcp_servers.{name}]\ncommand = {json.dumps(entry['command'])}\n"
        f"args = {json.dumps(entry['args'])}\n"
        for name, entry in servers.items()
    )
    return machine.write(".codex/config.toml", "".join(tables))


def write_little_use(machine: Machine, size: int) -> Path:
    """The servers in Gemini CLI, and 30 conversations of the last month that call two of them."""
    config = machine.write(".gemini/settings.json", write_stack(machine, size).read_text())
    os.utime(config, (time.time() - 60 * DAY,) * 2)
    for day in range(30):
        lines = gemini_lines(f"s{day}", [("s0", "ping", "ok"), ("s1", "ping", "ok")], day + 1)
        write_lines(machine, f".gemini/tmp/p/chats/session-s{day}.jsonl", lines)
    return config


def write_plugins(machine: Machine, size: int) -> Path:
    """20 plugins of Claude Code, with a server each."""
    names = [f"p{n}" for n in range(20 * size)]
    installed = {}
    for name in names:
        folder = f".claude/plugins/cache/shop/{name}/1.0.0"
        machine.write(f"{folder}/.claude-plugin/plugin.json", {"name": name})
        entry = {"command": "cat", "args": ["${CLAUDE_PLUGIN_ROOT}"]}
        machine.write(f"{folder}/.mcp.json", {"mcpServers": {name: entry}})
        installed[f"{name}@shop"] = [{"scope": "user", "installPath": str(machine.home / folder)}]
    machine.write(".claude/plugins/installed_plugins.json", {"plugins": installed})
    enabled = {"enabledPlugins": dict.fromkeys(installed, True)}
    return machine.write(".claude/settings.json", enabled)


def write_mistakes(machine: Machine, size: int) -> Path:
    """20 entries that have `arguments` for `args`, and no commas between them."""
    entry = json.dumps({"command": "sleep", "arguments": ["1"]}, indent=2)
    entries = "\n".join(f'"s{n}": {entry}' for n in range(20 * size))
    return machine.write(".mcp.json", '{"mcpServers": {\n' + entries + "\n}}\n")


def text_of_shape(shape: str) -> Input:
    """A text of 1 MB."""
    return lambda machine, size: machine.write("text.ref", SHAPES[shape](size * MEGABYTE))


def result_of_shape(shape: str) -> Input:
    """A result with such a text, and replay.json with a server whose tool returns it."""

    def write(machine: Machine, size: int) -> Path:
        result = json.dumps({"content": [{"type": "text", "text": SHAPES[shape](size * MEGABYTE)}]})
        tools = json.dumps({"tools": [{"name": "get", "inputSchema": {"type": "object"}}]})
        script = machine.write("script", f"{tools}\n{result}\n")
        server = {"command": str(REPLAY), "args": [str(script)]}
        machine.write("replay.json", {"mcpServers": {"s": server}})
        return machine.write("result.json", result)

    return write


def as_yaml(value: object, indent: str = "") -> str:
    if isinstance(value, dict) and value:
        heads = [(f"{json.dumps(key)}:", member) for key, member in value.items()]
    elif isinstance(value, list) and value:
        heads = [("-", item) for item in value]
    else:
        return f" {json.dumps(value, ensure_ascii=False)}"
    return "".join(f"\n{indent}{head}{as_yaml(inner, indent + '  ')}" for head, inner in heads)


def api_document(size: int) -> dict[str, object]:
    """300 operations, whose bodies are the input schemas of the corpus."""
    real = [tool for path in corpus() for tool in json.loads(path.read_text())["tools"]]
    real = [tool for tool in real if "$ref" not in json.dumps(tool)]
    paths, schemas = {}, {}
    for n in range(300 * size):
        tool = real[n % len(real)]
        schemas[f"Body{n}"] = tool["inputSchema"]
        body = {"application/json": {"schema": {"$ref": f"#/components/schemas/Body{n}"}}}
        operation = {
            "operationId": f"{tool['name']}_{n}",
            "description": tool.get("description", ""),
            "requestBody": {"content": body},
            "responses": {"200": {"description": "Done."}},
        }
        paths[f"/things{n}"] = {"post": operation}
    return {
        "openapi": "3.1.0",
        "info": {"title": "Things", "version": "1"},
        "servers": [{"url": "http://127.0.0.1:9"}],
        "paths": paths,
        "components": {"schemas": schemas},
    }


def write_api(machine: Machine, size: int) -> Path:
    return machine.write("api.json", api_document(size))


def write_yaml_api(machine: Machine, size: int) -> Path:
    return machine.write("api.yaml", as_yaml(api_document(size)))
