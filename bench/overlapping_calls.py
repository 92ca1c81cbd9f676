"""Print the milliseconds that 1,000 overlapping calls take through mcpw.aio and through the SDK.

The arguments are a server's command. python_calls.py runs this in a Python that has the SDK.
"""

# The project's checks run without the SDK.
# mypy: disable-error-code="import"

import asyncio
import json
import statistics
import sys
import time
from collections.abc import Awaitable, Callable
from typing import Any

import mcpw
from mcp import ClientSession, StdioServerParameters, stdio_client

CALLS = 1000
ROUNDS = 10


async def timed(call: Callable[[str, dict[str, int]], Awaitable[Any]]) -> float:
    start = time.perf_counter()
    results = await asyncio.gather(*(call("work", {"n": n}) for n in range(CALLS)))
    elapsed = time.perf_counter() - start
    assert all(result.content[0].text == "done" for result in results)
    return elapsed * 1000


async def main(command: list[str]) -> None:
    """The two take turns on open connections, and the first round only warms them up."""
    async with (
        mcpw.aio.connect(command) as ours,
        stdio_client(StdioServerParameters(command=command[0], args=command[1:])) as streams,
        ClientSession(*streams) as theirs,
    ):
        await theirs.initialize()
        await theirs.list_tools()  # or each of its first calls would ask for the list
        rounds = [
            (await timed(ours.call), await timed(theirs.call_tool)) for _ in range(ROUNDS + 1)
        ]
    print(json.dumps([statistics.median(times) for times in zip(*rounds[1:], strict=True)]))


if __name__ == "__main__":
    asyncio.run(main(sys.argv[1:]))
