"""serve."""

import json
import os
import shlex
import statistics
import subprocess
import sys
import time
from collections import Counter
from functools import partial
from pathlib import Path
from typing import Any

from stopwatch import MCPW, REPLAY, ROOT, Command, Machine, corpus, race, show

HELLO = {"protocolVersion": "2025-11-25", "capabilities": {}}


# It has its one answer ready, so that nearly all of a call's time is the proxy's.
LARGE_SERVER = """
import json, sys
rows = [{"id": n, "title": f"Issue {n}", "body": "Some words. " * 7} for n in range(104_000)]
results = {
    "initialize": {"protocolVersion": "2025-11-25", "capabilities": {"tools": {}}},
    "tools/list": {"tools": [{"name": "rows", "inputSchema": {"type": "object"}}]},
    "tools/call": {"content": [{"type": "text", "text": json.dumps(rows)}]},
}
ready = {method: b'"result":' + json.dumps(result).encode() for method, result in results.items()}
for request in map(json.loads, sys.stdin):
    if "id" in request:
        answer = ready.get(request["method"], b'"error":{"code":-32601,"message":"No"}')
        start = b'{"jsonrpc":"2.0","id":%d,' % request["id"]
        sys.stdout.buffer.writelines([start, answer, b"}\\n"])
        sys.stdout.flush()
"""


class Session:
    def __init__(self, machine: Machine, command: Command) -> None:
        pipe, quiet = subprocess.PIPE, subprocess.DEVNULL
        self.process = subprocess.Popen(
            command, env=machine.env, cwd=machine.home, stdin=pipe, stdout=pipe, stderr=quiet
        )
        assert self.process.stdin and self.process.stdout
        self.input, self.output, self.last_id = self.process.stdin, self.process.stdout, 0
        self.request("initialize", HELLO)

    def send(self, method: str, params: object) -> None:
        self.last_id += 1
        message = {"jsonrpc": "2.0", "id": self.last_id, "method": method, "params": params}
        self.input.write(json.dumps(message).encode() + b"\n")
        self.input.flush()

    def receive(self) -> Any:
        while "id" not in (message := json.loads(self.output.readline())):
            pass
        return message

    def request(self, method: str, params: object) -> Any:
        self.send(method, params)
        return self.receive()["result"]

    def text(self, tool: str, **arguments: object) -> str:
        return str(
            self.request("tools/call", {"name": tool, "arguments": arguments})["content"][0]["text"]
        )

    def status(self, key: str) -> int:
        lines = Path(f"/proc/{self.process.pid}/status").read_text().splitlines()
        return next(int(line.split()[1]) for line in lines if line.startswith(key))

    def close(self) -> None:
        self.process.communicate()


def filesystem() -> Command:
    return [REPLAY, next(path for path in corpus() if path.stem == "filesystem")]


def serve_delay(machine: Machine) -> None:
    server = shlex.join(map(str, filesystem()))
    proxy = f"exec {shlex.quote(str(MCPW))} serve -- {server}"
    timer: Command = [ROOT / "build/bench/round_trips", "20000", "read_text_file"]
    direct, relayed, proxied = map(
        float, machine.output([*timer, f"exec {server}", f"cat | {server} | cat", proxy]).split()
    )
    show(
        "serve: delay of a call, against cat | server | cat",
        f"{(proxied - direct) / (relayed - direct):.2f}x",
        f"{proxied - direct:.1f} and {relayed - direct:.1f} us added to {direct:.1f}",
    )


def serve_large_result(machine: Machine) -> None:
    """Pings follow each other for as long as a call with a 14 MB result is open."""
    server = machine.write("large.py", LARGE_SERVER)
    session = Session(machine, [MCPW, "serve", "--", sys.executable, server])
    session.text("rows")
    calls, longest_waits = [], []
    for _ in range(9):
        start, waits = time.perf_counter(), []
        session.send("tools/call", {"name": "rows"})
        call, is_open = session.last_id, True
        while is_open:
            time.sleep(0.001)
            sent = time.perf_counter()
            session.send("ping", {})
            while session.receive()["id"] == call:
                is_open = False
            waits.append(time.perf_counter() - sent)
        calls.append((time.perf_counter() - start) * 1000)
        longest_waits.append(max(waits) * 1000)
    time.sleep(2)
    wait, whole = statistics.median(longest_waits), statistics.median(calls)
    show(
        "serve: longest wait of a ping, of a 14 MB call",
        f"{wait / whole:.0%}",
        f"{wait:.0f} of {whole:.0f} ms; then {session.status('RssAnon') / 1024:.1f} MB its own",
    )
    session.close()


def serve_footprint(machine: Machine) -> None:
    cases: tuple[tuple[str, Command, str], ...] = (
        ("one server", ["--", *filesystem()], "read_text_file"),
        ("the corpus", ["--config", machine.replay_config(corpus())], "filesystem__read_text_file"),
    )
    for what, source, tool in cases:
        command: Command = [MCPW, "serve", *source]
        Session(machine, command).close()
        lists = []
        for _ in range(30):
            start = time.perf_counter()
            session = Session(machine, command)
            session.request("tools/list", {})
            lists.append((time.perf_counter() - start) * 1000)
            session.close()
        show(f"serve: launch to first list, cached, {what}", f"{statistics.median(lists):.1f} ms")
        session = Session(machine, command)
        session.request("tools/list", {})
        for _ in range(2000):
            session.text(tool, path="a")
        time.sleep(0.2)
        wakeups = session.status("voluntary_ctxt_switches")
        time.sleep(10)
        wakeups = session.status("voluntary_ctxt_switches") - wakeups
        show(
            f"serve: resident, {what}",
            f"{session.status('VmRSS') / 1024:.1f} MB",
            f"{session.status('RssAnon') / 1024:.1f} MB its own; {wakeups} wake-ups in 10 s",
        )
        session.close()


def serve_task_cost(machine: Machine) -> None:
    def tokens(text: str) -> int:
        return int(machine.output([MCPW, "count", machine.write("text", text)]))

    def listing(*source: str | Path) -> int:
        rows = json.loads(machine.output([MCPW, "scan", "--json", *source]))["servers"]
        return sum(row["totalTokens"] + row.get("instructionTokens", 0) for row in rows)

    config = machine.replay_config(corpus())
    command: Command = [MCPW, "serve", "--config", config]
    direct, listed, costs = listing("--config", config), listing("--", *command), []
    for line in (corpus()[0].parents[1] / "queries.jsonl").read_text().splitlines():
        case, session = json.loads(line), Session(machine, command)
        queries = (case["query"], case["answers"][0])
        costs.append(listed + sum(tokens(session.text("search_tools", query=q)) for q in queries))
        session.close()
    median = statistics.median(costs)
    show(
        "serve: listing, search and definition, of direct",
        f"1/{direct / median:.0f}",
        f"{median:.0f} of {direct} tokens",
    )
    for mode in ("full", "grouped", "search", "code"):
        show(
            f"serve: tokens of the corpus in {mode} mode",
            str(listing("--", *command, "--mode", mode)),
        )


def serve_many_tools(machine: Machine) -> None:
    real = [tool for path in corpus() for tool in json.loads(path.read_text())["tools"]]
    for servers in (20, 200):
        lists = [
            machine.write(
                f"s{n}.json",
                json.dumps({"tools": [real[(n * 50 + i) % len(real)] for i in range(50)]}),
            )
            for n in range(servers)
        ]
        command: Command = [MCPW, "serve", "--config", machine.replay_config(lists)]
        Session(machine, command).close()
        start = time.perf_counter()
        session = Session(machine, command)
        session.request("tools/list", {})
        listed = (time.perf_counter() - start) * 1000
        (searched,) = race(5, partial(session.text, "search_tools", query="comment on an issue"))
        show(
            f"serve: first list of {servers} servers, {servers * 50} tools",
            f"{listed:.0f} ms",
            f"a search {searched:.0f} ms; at most {session.status('VmHWM') / 1024:.0f} MB",
        )
        session.close()


def serve_soak(machine: Machine) -> None:
    """100,000 calls, 64 at a time, while the server is killed every 5,000."""
    session = Session(machine, [MCPW, "serve", "--", *filesystem()])
    children = Path(f"/proc/{session.process.pid}/task/{session.process.pid}/children")
    answers: Counter[int] = Counter()
    failed, resident, total = 0, [], 100_000
    for sent in range(1, total + 64):
        if sent <= total:
            session.send("tools/call", {"name": "read_text_file", "arguments": {"path": "a"}})
        if sent % 5000 == 0:
            resident.append(session.status("RssAnon"))
            for child in children.read_text().split():
                os.kill(int(child), 9)
        if sent >= 64:
            reply = session.receive()
            answers[reply["id"]] += 1
            failed += reply["result"].get("isError", False)
    session.close()
    assert answers == Counter(range(2, total + 2))
    show(
        "serve: calls answered exactly once",
        str(len(answers)),
        f"{failed} failed in 20 kills; its own memory {resident[1]} kB, then {resident[-1]} kB",
    )


BENCHMARKS = [
    serve_delay,
    serve_large_result,
    serve_footprint,
    serve_task_cost,
    serve_many_tools,
    serve_soak,
]
