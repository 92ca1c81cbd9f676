"""What the benchmarks share: a scratch machine, fair timing, and the table of results."""

import json
import os
import shutil
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
MCPW = ROOT / "build/cli/mcpw"
REPLAY = ROOT / "build/bench/replay"

Command = Sequence[str | Path]


class Unavailable(Exception):
    """Something that a benchmark needs is not here."""


@dataclass
class Machine:
    """A scratch home folder, which is also the working folder."""

    home: Path

    @property
    def env(self) -> dict[str, str]:
        return {
            "PATH": os.environ["PATH"],
            "HOME": str(self.home),
            "MCPW_SYSTEM_ROOT": str(self.home),
        }

    def write(self, name: str, content: object) -> Path:
        path = self.home / name
        path.write_text(content if isinstance(content, str) else json.dumps(content, indent=2))
        return path

    def run(self, command: Command, stdout: int) -> None:
        quiet = subprocess.DEVNULL
        subprocess.run(
            command,
            env=self.env,
            cwd=self.home,
            check=True,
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

    def peak_megabytes(self, command: Command) -> float:
        """Through GNU time: a direct child would start with this process's peak."""
        report = self.home / "peak"
        self.output(["time", "-f", "%M", "-o", report, *command])
        return int(report.read_text()) / 1024

    def replay_config(self, lists: Sequence[Path]) -> Path:
        servers = {}
        for path in lists:
            line = json.dumps(
                json.loads(path.read_text()), separators=(",", ":"), ensure_ascii=False
            )
            compact = self.write(f"replayed-{path.name}", line)
            servers[path.stem] = {"command": str(REPLAY), "args": [str(compact)]}
        return self.write("replay.json", {"mcpServers": servers, "imports": []})


def race(rounds: int, *entrants: Callable[[], object]) -> list[float]:
    """Median milliseconds. Entrants take turns, so that a busy spell slows them alike."""
    times: list[list[float]] = [[] for _ in entrants]
    for _ in range(rounds + 1):
        for samples, entrant in zip(times, entrants, strict=True):
            start = time.perf_counter()
            entrant()
            samples.append((time.perf_counter() - start) * 1000)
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


def mcporter() -> Path:
    return npm_modules("bench/package.json", "peers") / ".bin/mcporter"
