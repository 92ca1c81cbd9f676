"""How soon the static program of scripts/release starts, beside the one that loads libraries."""

import os
from collections.abc import Callable
from pathlib import Path

from stopwatch import MCPW, ROOT, Machine, Unavailable, race, show

STATIC = ROOT / "dist/mcpw-linux-x64"


def starter(machine: Machine, program: Path) -> Callable[[], object]:
    """The subprocess module would add more time than the program takes."""
    env, command = machine.env, [str(program), "--version"]
    quiet = [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]
    return lambda: os.waitpid(os.posix_spawn(program, command, env, file_actions=quiet), 0)


def static_start(machine: Machine) -> None:
    if not STATIC.exists():
        raise Unavailable("run scripts/release linux-x64")
    static, dynamic = race(1000, starter(machine, STATIC), starter(machine, MCPW))
    detail = f"{static / dynamic:.2f}x the dynamic program's {dynamic:.2f} ms"
    show("--version of the static program", f"{static:.2f} ms", detail)


BENCHMARKS: list[Callable[[Machine], None]] = [static_start]
