"""usage, on a made-up transcript in Claude Code's format whose text is this repository's."""

import json
import random
import shutil
from collections.abc import Iterator
from pathlib import Path

from stopwatch import MCPW, ROOT, Command, Machine, Unavailable, race, show

MEGABYTE = 1_000_000
TURNS_IN_SESSION = 400
MCP_SHARE = 0.1  # of the calls

# The usual way, and it does nothing with what it has parsed.
PARSE_EACH_LINE = """
const input = require("fs").createReadStream(process.argv[1]);
require("readline").createInterface({ input, crlfDelay: Infinity }).on("line", JSON.parse);
"""


class Session:
    """Each id holds an @@, which `write_transcript` replaces to make the next session."""

    def __init__(self) -> None:
        self.random = random.Random(1)
        self.code = "".join(path.read_text() for path in sorted(ROOT.glob("lib/*/*.c")))
        self.prose = "".join(path.read_text() for path in sorted(ROOT.glob("docs/**/*.md")))
        self.prose = self.prose.replace("@@", "")
        self.code = self.code.replace("@@", "")
        self.mcp_calls = 0

    def excerpt(self, source: str, median: int) -> str:
        length = min(int(median * self.random.lognormvariate(0, 1)), 50_000)
        start = self.random.randrange(len(source) - length)
        return source[start : start + length]

    def id(self) -> str:
        return f"{self.random.getrandbits(104):026x}-@@"

    def line(self, role: str, block: dict[str, object], **more: object) -> str:
        message: dict[str, object] = {"role": role, "content": [block]}
        if role == "assistant":
            counts = {"input_tokens": 4, "cache_read_input_tokens": 81_234, "output_tokens": 212}
            message |= {"id": self.id(), "model": "model", "stop_reason": None, "usage": counts}
        record = {
            "parentUuid": self.id(),
            "isSidechain": False,
            "userType": "external",
            "cwd": "/home/me/project",
            "sessionId": "00000000-0000-0000-0000-@@",
            "version": "2.1.0",
            "gitBranch": "main",
            "type": role,
            "message": message,
            "uuid": self.id(),
            "timestamp": "2027-01-01T10:00:00.000Z",
            **more,
        }
        return json.dumps(record, separators=(",", ":"), ensure_ascii=False) + "\n"

    def turn(self) -> Iterator[str]:
        yield self.line("assistant", {"type": "text", "text": self.excerpt(self.prose, 300)})
        name, result = self.random.choice(["Read", "Bash", "Grep"]), self.excerpt(self.code, 2500)
        if self.random.random() < MCP_SHARE:
            self.mcp_calls += 1
            name = f"mcp__server{self.random.randrange(5)}__tool{self.random.randrange(20)}"
            pages = [{"id": n, "body": self.excerpt(self.prose, 300)} for n in range(8)]
            result = json.dumps(pages, ensure_ascii=False)
        call = self.id()
        given = {"command": self.excerpt(self.code, 100)}
        yield self.line("assistant", {"type": "tool_use", "id": call, "name": name, "input": given})
        answer: dict[str, object] = {"tool_use_id": call, "type": "tool_result", "content": result}
        yield self.line("user", answer, toolUseResult={"stdout": result, "interrupted": False})


def write_transcript(path: Path, size: int) -> int:
    """Returns the number of MCP calls in it."""
    session = Session()
    text = "".join(line for _ in range(TURNS_IN_SESSION) for line in session.turn()).encode()
    sessions = 0
    with path.open("wb") as file:
        while file.tell() < size:
            sessions += 1
            file.write(text.replace(b"@@", b"%08d" % sessions))
    return sessions * session.mcp_calls


def usage_of(machine: Machine, name: str, size: int) -> Command:
    calls = write_transcript(machine.home / name, size)
    command: Command = [MCPW, "usage", "--json", name]
    if json.loads(machine.output(command))["totalCalls"] != calls:
        raise AssertionError(f"usage did not find the {calls} calls of {name}")
    return command


def usage_against_node(machine: Machine) -> None:
    if not shutil.which("node"):
        raise Unavailable("node is not installed")
    command = usage_of(machine, "small.jsonl", 200 * MEGABYTE)
    peer = ["node", "-e", PARSE_EACH_LINE, "small.jsonl"]
    ours, theirs = race(5, machine.runner(command), machine.runner(peer))
    show("usage of 200 MB", f"{ours:.0f} ms", f"{theirs / ours:.1f}x Node, which only parses")
    show("usage of 200 MB, peak memory", f"{machine.peak_megabytes(command):.1f} MB")


def usage_growth(machine: Machine) -> None:
    small = usage_of(machine, "small.jsonl", 200 * MEGABYTE)
    large = usage_of(machine, "large.jsonl", 2000 * MEGABYTE)
    small_ms, large_ms = race(3, machine.runner(small), machine.runner(large))
    show("usage of 2 GB", f"{large_ms:.0f} ms", f"{large_ms / small_ms:.1f}x that of 200 MB")
    show("usage of 2 GB, peak memory", f"{machine.peak_megabytes(large):.1f} MB")
    (machine.home / "large.jsonl").unlink()


BENCHMARKS = [usage_against_node, usage_growth]
