"""Each feature through the command, C and Python, on a usual input and on ten times that."""

import json
import os
import statistics
import sys
from collections.abc import Callable
from pathlib import Path

from stopwatch import MCPW, ROOT, Command, Machine, corpus, race, show
from transcripts import write_transcript

ROUNDS = 5
QUERY = "comment on an issue"

# For each feature: its input, the command's words before that file, and the Python call.
FEATURES = {
    "count": ("rows", ["count"], "mcpw.count(open(file, 'rb').read())"),
    "check": ("history", ["check"], "mcpw.check(file)"),
    "scan": ("stack", ["scan", "--config"], "mcpw.scan(file)"),
    "diff": ("snapshot", ["diff", "snapshot.json"], "mcpw.diff(file, file)"),
    "lint": ("stack", ["lint", "--ignore", "too-many-tools", "--config"], "mcpw.lint(file)"),
    "search": (
        "stack",
        ["tools", "--search", QUERY, "--config"],
        f"mcpw.tools(search={QUERY!r}, configs=file)",
    ),
    "call": (
        "stack",
        ["call", "--config", "replay.json", "s0.ping"],
        "mcpw.call('s0.ping', configs=file)",
    ),
    "slim": ("stack", ["slim", "--config"], "mcpw.slim(file)"),
    "usage": ("transcript", ["usage"], "mcpw.usage(file)"),
    "ref": ("rows", ["ref", "--match", "Row 77"], "mcpw.read_ref(file, match='Row 77')"),
}

TIME_IN_PYTHON = """
import os, sys, time
os.environ["MCPW_LIBRARY"], sys.path[:0], file = sys.argv[1], sys.argv[2:3], sys.argv[3]
import mcpw
for _ in range({rounds}):
    start = time.perf_counter()
    {call}
    print((time.perf_counter() - start) * 1000)
"""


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


def write_log(machine: Machine, size: int) -> Path:
    """A transcript of 20 MB, `size` times."""
    write_transcript(machine.home / "log.jsonl", size * 20_000_000)
    return machine.home / "log.jsonl"


INPUTS: dict[str, Callable[[Machine, int], Path]] = {
    "stack": write_stack,
    "snapshot": write_snapshot,
    "history": write_history,
    "rows": write_rows,
    "transcript": write_log,
}


def measure(machine: Machine, feature: str, size: int) -> tuple[float, ...]:
    """Milliseconds through the command, C and Python, and the command's peak megabytes."""
    machine = Machine(machine.home / f"{feature}{size}")
    machine.home.mkdir()
    kind, words, call = FEATURES[feature]
    file = INPUTS[kind](machine, size)
    command: Command = [
        MCPW,
        words[0],
        "--json",
        *words[1:],
        *([] if feature == "call" else [file]),
    ]
    in_c: Command = [ROOT / "build/bench/in_process", str(ROUNDS), feature, file]
    program = TIME_IN_PYTHON.format(rounds=ROUNDS, call=call)
    places = [ROOT / "build/lib/libmcpw.so", ROOT / "bindings/python", file]
    in_python: Command = [sys.executable, "-B", "-c", program, *places]
    rounds = [
        statistics.median(map(float, machine.output(run).split())) for run in (in_c, in_python)
    ]
    return *race(ROUNDS, machine.runner(command)), *rounds, machine.peak_megabytes(command)


def interfaces(machine: Machine) -> None:
    show("ms through the command, C and Python; peak MB", "growth")
    for feature in os.environ.get("FEATURES", " ".join(FEATURES)).split():
        usual, large = (measure(machine, feature, size) for size in (1, 10))
        figures = (" / ".join(f"{figure:.1f}" for figure in row) for row in (usual, large))
        show(feature, f"{large[0] / usual[0]:.1f}x", ", ten times: ".join(figures))


BENCHMARKS = [interfaces]
