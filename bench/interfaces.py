"""Each feature through the command, C and Python, on a usual input and on ten times that.

It prints the table of docs/performance.md. FEATURES may hold a regular expression that picks rows.
"""

import os
import re
import shlex
import shutil
import statistics
import sys
from dataclasses import dataclass

import inputs
from histories import HISTORIES
from shapes import SHAPES
from stopwatch import BUILD, MCPW, ROOT, Command, Machine, milliseconds

ROUNDS_BY_SIZE = {1: 5, 10: 2}
QUERY = "comment on an issue"
SQL = "select state, count(*), max(id) from t group by 1"
PATTERN = "ERROR.*id=[0-9a-f]+7 "


@dataclass
class Feature:
    title: str
    input: inputs.Input
    command: str  # FILE stands for the input
    in_c: str  # a name in in_process.c
    in_python: str
    proof: str  # The command's output matches this only if the feature did its work.


# fmt: off
FEATURES = [
    Feature("`count` of 5 MB", inputs.write_rows,
            "count FILE", "count", "count(open(file, 'rb').read())", r'"tokens": *\d{7}'),
    Feature("The estimate `claude` of 5 MB", inputs.write_rows,
            "count --tokenizer claude FILE", "estimate",
            "count(open(file, 'rb').read(), 'claude')", r'"tokens": *\d{7}'),
    Feature("`check` of a `.claude.json` of 5 MB", inputs.write_history,
            "check FILE", "check", "check(file)", '"s19"'),
    Feature("`check` of 20 plugins", inputs.write_plugins,
            "check", "check_all", "check()", "p19"),
    Feature("`check --fix --dry-run` of 20 entries", inputs.write_mistakes,
            "check --fix --dry-run FILE", "fix", "fix(file, dry_run=True)", "missing-comma"),
    Feature("`scan` of the stack", inputs.write_stack,
            "scan --config FILE", "scan", "scan(file)", '"ping"'),
    Feature("`scan` of the stack in three clients", inputs.write_clients,
            "scan", "scan_all", "scan()", '"gemini-cli"'),
    Feature("`diff` of its snapshot", inputs.write_snapshot,
            "diff FILE FILE", "diff", "diff(file, file)", r'"[a-zA-Z]+": *\d{6}'),
    Feature("`lint` of the stack", inputs.write_stack,
            "lint --ignore too-many-tools --config FILE", "lint", "lint(file)", '"s19"'),
    Feature("`tools --search` of the stack", inputs.write_stack,
            f"tools --search '{QUERY}' --config FILE", "search",
            f"tools(search={QUERY!r}, configs=file)", "comment"),
    Feature("`call` in the stack", inputs.write_stack,
            "call --config FILE s0.ping", "call", "call('s0.ping', configs=file)", "done"),
    Feature("`slim --mode brief` of the stack", inputs.write_stack,
            "slim --mode brief --config FILE", "slim", "slim(file, mode='brief')", '"wrap"'),
    Feature("`slim --prune` of the stack", inputs.write_little_use,
            "slim --prune", "prune", "slim(prune=True)", '"hide"'),
    *(Feature(f"`usage` of 5 MB from {client}", write,
              "usage FILE", "usage", "usage(file)", r'"totalCalls": *[1-9]\d')
      for client, write in HISTORIES.items()),
    *(Feature(f"The view of 1 MB: {shape}", inputs.result_of_shape(shape),
              "call --config replay.json --result-budget 2000 s.get", "view",
              "trim(json.load(open(file)), budget=2000)", "ref: ")
      for shape in SHAPES),
    Feature("`ref --match` of a text in 5 MB of JSON", inputs.write_rows,
            "ref --match 'Row 77' FILE", "match", "read_ref(file, match='Row 77')", "Row 779"),
    Feature("`ref --match` of a pattern in 1 MB of log", inputs.text_of_shape("log"),
            f"ref --match '{PATTERN}' FILE", "pattern", f"read_ref(file, match={PATTERN!r})",
            "timed out"),
    *(Feature(f"`ref --sql` of 1 MB of {shape}", inputs.text_of_shape(shape),
              f"ref --sql '{SQL}' FILE", "sql", f"read_ref(file, sql={SQL!r})", "open")
      for shape in ("JSON", "CSV")),
    *(Feature(f"`tools --search` of 300 operations in {form}", write,
              f"tools --search '{QUERY}' --openapi FILE", "search_api",
              f"tools(search={QUERY!r}, openapi=file)", "comment")
      for form, write in (("JSON", inputs.write_api), ("YAML", inputs.write_yaml_api))),
    Feature("`scan` of 300 operations", inputs.write_api,
            "scan --openapi FILE", "scan_api", "scan(openapi=file)", "_299"),
]
# fmt: on

TIME_IN_PYTHON = """
import json, os, sys, time
os.environ["MCPW_LIBRARY"], sys.path[:0], file = sys.argv[1], sys.argv[2:3], sys.argv[3]
import mcpw
for _ in range({rounds}):
    start = time.perf_counter()
    mcpw.{call}
    print((time.perf_counter() - start) * 1000)
"""


@dataclass
class Cost:
    milliseconds: float
    megabytes: float


def measure(machine: Machine, feature: Feature, size: int) -> list[Cost]:
    """Through the command, C and Python."""
    machine = Machine(machine.home / "feature")
    machine.home.mkdir()
    rounds, file = ROUNDS_BY_SIZE[size], feature.input(machine, size)
    name, *words = (str(file) if word == "FILE" else word for word in shlex.split(feature.command))
    command: Command = [MCPW, name, "--json", *words]
    # A dry run of `check --fix` fails, so the proof stands in for the exit status.
    lenient = Machine(machine.home, checks_status=False)
    output, peak = lenient.measured(command)
    if not re.search(feature.proof.encode(), output):
        raise AssertionError(f"{feature.title} did not do its work: {output[:500]!r}")
    times = [milliseconds(lenient.runner(command)) for _ in range(rounds)]
    costs = [Cost(statistics.median(times), peak)]

    program = TIME_IN_PYTHON.format(rounds=rounds, call=feature.in_python)
    places = [BUILD / "lib/libmcpw.so", ROOT / "bindings/python", file]
    in_c: Command = [BUILD / "bench/in_process", str(rounds), feature.in_c, file]
    in_python: Command = [sys.executable, "-B", "-S", "-c", program, *places]
    for host in (in_c, in_python):
        output, peak = machine.measured(host)
        costs.append(Cost(statistics.median(map(float, output.split())), peak))
    shutil.rmtree(machine.home)
    return costs


def interfaces(machine: Machine) -> None:
    print("| Feature | ms | Ten times: ms | Ratio | MB | Ten times: MB |\n" + "| --- " * 6 + "|")
    for feature in FEATURES:
        if not re.search(os.environ.get("FEATURES", ""), feature.title):
            continue
        usual, large = (measure(machine, feature, size) for size in ROUNDS_BY_SIZE)
        columns = [
            *([cost.milliseconds for cost in costs] for costs in (usual, large)),
            [
                big.milliseconds / small.milliseconds
                for small, big in zip(usual, large, strict=True)
            ],
            *([cost.megabytes for cost in costs] for costs in (usual, large)),
        ]
        cells = (", ".join(f"{figure:.0f}" for figure in column) for column in columns)
        print(f"| {feature.title} | {' | '.join(cells)} |", flush=True)


BENCHMARKS = [interfaces]
