"""count and scan."""

import json
import subprocess
from concurrent.futures import ThreadPoolExecutor

from stopwatch import MCPW, Command, Machine, corpus, mcporter, npm_modules, race, show

HANDSHAKE = {
    "protocolVersion": "2025-11-25",
    "capabilities": {},
    "clientInfo": {"name": "bare", "version": "1"},
}
LISTING: list[dict[str, object]] = [
    {"id": 1, "method": "initialize", "params": HANDSHAKE},
    {"method": "notifications/initialized"},
    {"id": 2, "method": "tools/list"},
]


def count(machine: Machine) -> None:
    text = machine.write("short.txt", "How many tokens does this sentence take?")
    ours, empty = race(200, machine.runner([MCPW, "count", text]), machine.runner(["true"]))
    show(
        "count of a short text, whole process",
        f"{ours:.2f} ms",
        f"an empty process: {empty:.2f} ms",
    )


def estimates(machine: Machine) -> None:
    """The text is long, so that the start of the process hardly counts."""
    text = machine.write("lists.txt", "".join(path.read_text() for path in corpus()) * 100)
    names = ["cl100k_base", "claude", "claude-3", "gemini"]
    runners = [machine.runner([MCPW, "count", "--tokenizer", name, text]) for name in names]
    base, *others = race(10, *runners)
    for name, ours in zip(names[1:], others, strict=True):
        show(
            f"the estimate {name}, over the time of cl100k_base",
            f"{ours / base:.2f}x",
            f"{ours:.0f} and {base:.0f} ms",
        )


def compare_lists(machine: Machine, scan: Command, peer: Command) -> None:
    servers = json.loads(machine.output([*peer, "--json"]))["servers"]
    listed = sum(len(server["tools"]) for server in servers)
    assert listed == json.loads(machine.output([*scan, "--json"]))["totals"]["tools"]
    formats: list[list[str]] = [[], ["--json"]]
    for flags in formats:
        ours, theirs = race(10, machine.runner([*scan, *flags]), machine.runner([*peer, *flags]))
        show(
            " ".join([f"scan of {listed} tools, against mcporter list", *flags]),
            f"{theirs / ours:.0f}x",
            f"{ours:.1f} and {theirs:.0f} ms",
        )
    show(
        "  peak memory",
        f"{machine.peak_megabytes(scan):.1f} MB",
        f"mcporter: {machine.peak_megabytes(peer):.0f} MB",
    )


def scan_corpus(machine: Machine) -> None:
    config = machine.replay_config(corpus())
    with mcporter(machine, config) as porter:
        compare_lists(machine, [MCPW, "scan", "--config", config], [*porter, "list"])


def list_through_a_bare_pipe(machine: Machine, command: list[str]) -> None:
    pipe = subprocess.PIPE
    with subprocess.Popen(
        command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, env=machine.env
    ) as server:
        assert server.stdin and server.stdout
        for message in LISTING:
            server.stdin.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
            server.stdin.flush()
            while "id" in message and "result" not in json.loads(server.stdout.readline()):
                pass
        server.kill()


def scan_real(machine: Machine) -> None:
    modules = npm_modules("tests/real/package.json", "npm") / "@modelcontextprotocol"
    extra: dict[str, list[str]] = {
        "filesystem": [str(machine.home)],
        "memory": [],
        "sequential-thinking": [],
        "everything": [],
    }
    commands = {
        name: ["node", f"{modules}/server-{name}/dist/index.js", *extra[name]] for name in extra
    }
    servers = {name: {"command": words[0], "args": words[1:]} for name, words in commands.items()}
    config = machine.write("real.json", {"mcpServers": servers})

    def bare() -> None:
        with ThreadPoolExecutor(len(commands)) as pool:
            list(
                pool.map(lambda words: list_through_a_bare_pipe(machine, words), commands.values())
            )

    ours, floor = race(
        15, machine.runner([MCPW, "scan", "--budget", "9999", "--config", config]), bare
    )
    show(
        "scan of four real servers, over a bare pipe's time",
        f"{ours / floor:.2f}x",
        f"{ours:.0f} and {floor:.0f} ms",
    )


BENCHMARKS = [count, estimates, scan_corpus, scan_real]
