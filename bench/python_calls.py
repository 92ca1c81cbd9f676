"""The Python module. Run with a Python that has tiktoken."""

# The project's checks run without tiktoken.
# mypy: disable-error-code="import"

import importlib.util
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

from stopwatch import MCPW, REPLAY, ROOT, Machine, Unavailable, corpus, race, show

os.environ["MCPW_LIBRARY"] = str(ROOT / "build/lib/libmcpw.so")
sys.path.insert(0, str(ROOT / "bindings/python"))

SDK_PACKAGES = ["mcp=1.28.1", "python=3.12"]
LEAST_GAIN_OVER_SDK = 3


def sdk_python() -> Path:
    """A Python with the official SDK, installed into .tools from conda-forge."""
    prefix = ROOT / ".tools/python-sdk"
    installed, wanted = prefix / "installed.txt", " ".join(SDK_PACKAGES)
    if not installed.exists() or installed.read_text() != wanted:
        if not shutil.which("micromamba"):
            raise Unavailable("micromamba is not installed")
        shutil.rmtree(prefix, ignore_errors=True)
        flags = ["-q", "-y", "--override-channels", "-c", "conda-forge"]
        subprocess.run(["micromamba", "create", "-p", prefix, *flags, *SDK_PACKAGES], check=True)
        installed.write_text(wanted)
    return prefix / "bin/python"


def python_count(_: Machine) -> None:
    if not importlib.util.find_spec("tiktoken"):
        raise Unavailable("tiktoken is not installed")
    import mcpw
    from tokenizer import reference

    peer = reference("cl100k_base", "cl100k_base")
    for text in ("hello world", "How many tokens does this short sentence take?"):
        calls = [text] * 1000
        ours, theirs = race(
            30,
            lambda: [mcpw.count(text) for text in calls],  # noqa: B023
            lambda: [len(peer.encode_ordinary(text)) for text in calls],  # noqa: B023
        )
        show(
            f"mcpw.count of {len(text)} bytes, against tiktoken",
            f"{theirs / ours:.1f}x",
            f"{ours:.2f} and {theirs:.2f} µs",
        )


def python_scan(machine: Machine) -> None:
    import mcpw

    config = machine.replay_config(corpus())
    command = machine.runner([MCPW, "scan", "--json", "--config", config])
    ours, theirs = race(20, lambda: mcpw.scan(config, env=machine.env), command)
    show(
        "mcpw.scan of the corpus, over the command's time",
        f"{ours / theirs:.2f}x",
        f"{ours:.1f} and {theirs:.1f} ms",
    )


def python_overlapping_calls(machine: Machine) -> None:
    tool = {"name": "work", "inputSchema": {"type": "object"}}
    tools = machine.write("tools.json", json.dumps({"tools": [tool]}))
    program = ROOT / "bench/overlapping_calls.py"
    library = [f"MCPW_LIBRARY={os.environ['MCPW_LIBRARY']}", f"PYTHONPATH={ROOT}/bindings/python"]
    output = machine.output(["env", *library, sdk_python(), "-B", program, REPLAY, tools])
    ours, theirs = json.loads(output)
    show(
        "1,000 overlapping calls, against the Python SDK",
        f"{theirs / ours:.1f}x",
        f"{ours:.1f} and {theirs:.1f} ms",
    )
    if theirs / ours < LEAST_GAIN_OVER_SDK:
        sys.exit(f"mcpw.aio must be at least {LEAST_GAIN_OVER_SDK}x faster than the SDK")


BENCHMARKS = [python_count, python_scan, python_overlapping_calls]
