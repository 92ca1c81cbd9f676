"""What the benchmarks share: a scratch machine, fair timing, and the table of results."""

import json
import os
import shutil
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / "build"
MCPW = BUILD / "cli/mcpw"
REPLAY = BUILD / "bench/replay"

Command = Sequence[str | Path]


class Unavailable(Exception):
    """Something that a benchmark needs is not here."""


@dataclass
class Machine:
    """A scratch home folder, which is also the working folder."""

    home: Path
    checks_status: bool = True

    @property
    def env(self) -> dict[str, str]:
        return {
            "PATH": os.environ["PATH"],
            "HOME": str(self.home),
            "MCPW_SYSTEM_ROOT": str(self.home),
        }

    def write(self, name: str, content: object) -> Path:
        path = self.home / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(content if isinstance(content, str) else json.dumps(content, indent=2))
        return path

    def run(self, command: Command, stdout: int) -> None:
        quiet = subprocess.DEVNULL
        subprocess.run(
            command,
            env=self.env,
            cwd=self.home,
            check=self.checks_status,
            stdin=quiet,
            stdout=stdout,
            stderr=quiet,
        )

    def output(self, command: Command) -> bytes:
        """Through a file: a Node program that exits loses what a pipe has not yet taken."""
        with tempfile.TemporaryFile() as file:
            self.run(command, file.fileno())
            file.seek(0)
            return file.read()

    def runner(self, command: Command) -> Callable[[], object]:
        """Without that file, whose making is no part of what is timed."""
        return lambda: self.run(command, subprocess.DEVNULL)

    def measured(self, command: Command) -> tuple[bytes, float]:
        """Its output and peak megabytes. Without GNU time, a child would start with our peak."""
        report = self.home / "peak"
        output = self.output(["time", "-f", "%M", "-o", report, *command])
        return output, int(report.read_text().split()[-1]) / 1024

    def peak_megabytes(self, command: Command) -> float:
        return self.measured(command)[1]

    def replay_config(self, lists: Sequence[Path]) -> Path:
        servers = {}
        for path in lists:
            line = json.dumps(
                json.loads(path.read_text()), separators=(",", ":"), ensure_ascii=False
            )
            compact = self.write(f"replayed-{path.name}", line)
            servers[path.stem] = {"command": str(REPLAY), "args": [str(compact)]}
        return self.write("replay.json", {"mcpServers": servers, "imports": []})


def milliseconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return (time.perf_counter() - start) * 1000


def race(rounds: int, *entrants: Callable[[], object]) -> list[float]:
    """Median milliseconds. Entrants take turns, so that a busy spell slows them alike."""
    times: list[list[float]] = [[] for _ in entrants]
    for _ in range(rounds + 1):
        for samples, entrant in zip(times, entrants, strict=True):
            samples.append(milliseconds(entrant))
    return [statistics.median(samples[1:]) for samples in times]


def show(what: str, figure: str, detail: str = "") -> None:
    print(f"{what:<52} {figure:>9}  {detail}", flush=True)


def corpus() -> list[Path]:
    """Recorded tools/list results of real servers."""
    if not os.environ.get("MCPW_TEST_DATA"):
        raise Unavailable("MCPW_TEST_DATA is not set")
    return sorted(Path(os.environ["MCPW_TEST_DATA"]).resolve().glob("corpus/*.json"))


def npm_modules(manifest: str, name: str) -> Path:
    """The packages of a package.json, installed into .tools as scripts/test does."""
    folder = ROOT / ".tools" / name
    wanted, installed = ROOT / manifest, folder / "installed.json"
    if not installed.exists() or installed.read_bytes() != wanted.read_bytes():
        folder.mkdir(parents=True, exist_ok=True)
        shutil.copy(wanted, folder / "package.json")
        flags = ["--no-package-lock", "--ignore-scripts", "--no-audit", "--no-fund", "--silent"]
        subprocess.run(["npm", "install", "--prefix", folder, *flags], check=True)
        shutil.copy(wanted, installed)
    return folder / "node_modules"


@contextmanager
def mcporter(machine: Machine, config: Path) -> Iterator[Command]:
    """It keeps some servers alive in a daemon, which must not outlive the benchmark."""
    program = npm_modules("bench/package.json", "peers") / ".bin/mcporter"
    command: Command = [program, "--config", config]
    try:
        yield command
    finally:
        machine.output([*command, "daemon", "stop"])
