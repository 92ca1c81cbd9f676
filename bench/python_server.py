"""How soon a server written with ToolServer lists its tools, beside one on the official SDK."""

import json
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

from python_calls import LEAST_GAIN_OVER_SDK, sdk_python
from stopwatch import ROOT, Machine, race, show

PROGRAM = '''
import asyncio
from {module} import {server}

server = {server}("maths")

@server.tool()
def add(a: int, b: int = 1) -> int:
    """Add two numbers."""
    return a + b

@server.tool()
async def pause(seconds: float) -> str:
    """Wait for a while."""
    await asyncio.sleep(seconds)
    return "Done."

server.run()
'''
HELLO = {
    "protocolVersion": "2025-06-18",
    "capabilities": {},
    "clientInfo": {"name": "bench", "version": "1"},
}


def line(**message: object) -> bytes:
    return json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n"


def lister(machine: Machine, python: Path, module: str, server: str) -> Callable[[], None]:
    program = machine.write(f"{server}.py", PROGRAM.format(module=module, server=server))
    env = {
        **machine.env,
        "PYTHONPATH": str(ROOT / "bindings/python"),
        "MCPW_LIBRARY": str(ROOT / "build/lib/libmcpw.so"),
        # The first round, which does not count, compiles the modules of both as an install would.
        "PYTHONPYCACHEPREFIX": str(machine.home / "bytecode"),
    }

    def list_tools() -> None:
        pipe, quiet = subprocess.PIPE, subprocess.DEVNULL
        command = [python, program]
        with subprocess.Popen(command, env=env, stdin=pipe, stdout=pipe, stderr=quiet) as process:
            assert process.stdin and process.stdout
            try:
                process.stdin.write(line(id=1, method="initialize", params=HELLO))
                process.stdin.flush()
                process.stdout.readline()
                process.stdin.write(line(method="notifications/initialized"))
                process.stdin.write(line(id=2, method="tools/list"))
                process.stdin.flush()
                tools = json.loads(process.stdout.readline())["result"]["tools"]
            finally:
                # An orderly end would be timed too.
                process.kill()
        names = [list(tool["inputSchema"]["properties"]) for tool in tools]
        assert names == [["a", "b"], ["seconds"]], names

    return list_tools


def python_server(machine: Machine) -> None:
    python = sdk_python()
    ours, theirs = race(
        15,
        lister(machine, python, "mcpw", "ToolServer"),
        lister(machine, python, "mcp.server.fastmcp", "FastMCP"),
    )
    show(
        "ToolServer's first list, against the Python SDK",
        f"{theirs / ours:.1f}x",
        f"{ours:.0f} and {theirs:.0f} ms",
    )
    if theirs / ours < LEAST_GAIN_OVER_SDK:
        sys.exit(f"ToolServer must start at least {LEAST_GAIN_OVER_SDK}x sooner than the SDK")


BENCHMARKS = [python_server]
