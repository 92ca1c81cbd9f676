#!/usr/bin/env python3
"""Time mcpw beside its peers, in one run. usage: bench/run.py [NAME...]

A NAME selects the benchmarks that start with it. Build first, with scripts/test.
"""

import subprocess
import sys
import tempfile
from pathlib import Path

import calling
import checking
import clients
import interfaces
import linting
import manifests
import openapi
import proxying
import python_calls
import python_server
import slimming
import starting
import transcripts
import trimming
import weighing
from stopwatch import ROOT, Machine, Unavailable, show

BENCHMARKS = [
    *starting.BENCHMARKS,
    *checking.BENCHMARKS,
    *weighing.BENCHMARKS,
    *linting.BENCHMARKS,
    *calling.BENCHMARKS,
    *proxying.BENCHMARKS,
    *trimming.BENCHMARKS,
    *manifests.BENCHMARKS,
    *openapi.BENCHMARKS,
    *transcripts.BENCHMARKS,
    *slimming.BENCHMARKS,
    *clients.BENCHMARKS,
    *python_calls.BENCHMARKS,
    *python_server.BENCHMARKS,
    *interfaces.BENCHMARKS,
]


def main() -> None:
    subprocess.run(
        [
            "ninja",
            "-C",
            ROOT / "build",
            "all",
            "bench/replay",
            "bench/round_trips",
            "bench/in_process",
        ],
        check=True,
        stdout=subprocess.DEVNULL,
    )
    for benchmark in BENCHMARKS:
        if not benchmark.__name__.startswith(tuple(sys.argv[1:]) or ""):
            continue
        print(f"\n# {benchmark.__name__}", flush=True)
        try:
            with tempfile.TemporaryDirectory() as home:
                benchmark(Machine(Path(home)))
        except Unavailable as reason:
            show(benchmark.__name__, "skipped", str(reason))


if __name__ == "__main__":
    main()
