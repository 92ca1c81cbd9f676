"""Asks the real clients, offline, what they do with each case of mistakes.py.

Usage: MCPW_TEST_CLIENTS=.../node_modules python3 ask_clients.py [CLIENT...]
It asks for the rows that verdicts.json lacks, or has too few verdicts in. To ask for all again, as
after a client's update, first remove that client's part.
"""

import json
import os
import re
import subprocess
import sys
import tempfile
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

import offline
from mistakes import (
    FILE_MISTAKES,
    NEIGHBOUR,
    REFUSES_FILE,
    SKIPS,
    STARTS,
    Case,
    cases_of,
    config_text,
    mark_of,
)

VERDICTS = offline.HERE / "verdicts.json"
CLIENTS: dict[str, Any] = {client.name: client for client in offline.Client.__subclasses__()}
# These only list what they loaded. The others start each server, which then leaves a mark.
LISTERS = ("codex", "copilot-cli")
COMMANDS = {
    "claude-code": ["claude", "mcp", "list"],
    "codex": ["codex", "mcp", "list", "--json"],
    "copilot-cli": ["copilot", "mcp", "list", "--json"],
    # Its `mcp list` crashes on entries that a conversation puts up with.
    "gemini-cli": ["gemini", "-p", "go"],
    "opencode": ["opencode", "mcp", "list"],
}


class Marker(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        Path("marks", Path(self.path).name).touch()
        self.send_error(400)

    do_GET = do_POST

    def log_message(self, *args: object) -> None:
        pass


class Questioner:
    """Runs inside the client's namespaces, in its project folder."""

    def __init__(self, client: str) -> None:
        self.client, self.cases = client, cases_of(client)
        self.config = Path.home() / CLIENTS[client].config_name
        self.command = list(COMMANDS[client])
        # These two start servers only with the settings that they were set up with.
        self.settings = self.config.read_text() if client in ("claude-code", "gemini-cli") else ""
        if client == "codex":
            # It is run hundreds of times, and its launcher costs more than it does.
            packages = Path(os.environ["PATH"].split(":")[0]).parent
            self.command[0] = str(next(packages.glob("@openai/codex-*/vendor/*/*/codex")))
        server = ThreadingHTTPServer(("127.0.0.1", 0), Marker, bind_and_activate=False)
        server.request_queue_size = len(self.cases)
        server.server_bind()
        server.server_activate()
        threading.Thread(target=server.serve_forever, daemon=True).start()
        self.address = f"http://127.0.0.1:{server.server_port}/{{}}"
        self.marks = Path("marks").resolve()
        self.marks.mkdir()
        program = Path("program").resolve()
        program.write_text(f'#!/bin/sh\n: > "{self.marks}/${{0##*/}}"\n')
        program.chmod(0o755)
        for name in [NEIGHBOUR, *(case.name for case in self.cases)]:
            Path(mark_of(name)).symlink_to(program)

    def text(self, cases: list[Case]) -> str:
        text = config_text(self.client, cases, f"{Path.cwd()}/{{}}", self.address)
        return f"{text.rstrip()[:-1]}, {self.settings[1:]}" if self.settings else text

    def load(self, text: str) -> tuple[set[str], str]:
        """Returns the marks of the servers that were loaded, and the client's complaints."""
        for mark in self.marks.iterdir():
            mark.unlink()
        self.config.write_text(text)
        with tempfile.TemporaryFile("w+") as out:
            done = subprocess.run(self.command, stdout=out, stderr=subprocess.PIPE, text=True)
            out.seek(0)
            output = out.read()
        if self.client not in LISTERS or done.returncode:
            return {mark.name for mark in self.marks.iterdir()}, output + done.stderr
        listed = json.loads(output)
        if self.client == "codex":
            return {mark_of(row["name"]) for row in listed if row["enabled"]}, done.stderr
        rows = listed["mcpServers"].items()
        return {mark_of(name) for name, row in rows if row.get("enabled", True)}, done.stderr

    def judge(self, cases: list[Case]) -> dict[str, str]:
        """Tries all at once. Where the file is refused, it drops those blamed, or else bisects."""
        verdicts: dict[str, str] = {}
        while cases:
            loaded, complaints = self.load(self.text(cases))
            if mark_of(NEIGHBOUR) in loaded:
                return verdicts | {
                    case.name: STARTS if mark_of(case.name) in loaded else SKIPS for case in cases
                }
            blamed = set(re.findall(r"\bmcp(?:_servers)?\.(case\d+)", complaints))
            if len(cases) > 1 and not blamed:
                half = len(cases) // 2
                return verdicts | self.judge(cases[:half]) | self.judge(cases[half:])
            verdicts |= dict.fromkeys(blamed or [cases[0].name], REFUSES_FILE)
            cases = [case for case in cases if case.name not in verdicts]
        return verdicts

    def verdicts(self, known: dict[str, str]) -> dict[str, str]:
        if mark_of(NEIGHBOUR) not in (result := self.load(self.text([])))[0]:
            raise RuntimeError(f"{self.client} does not load a sound config:\n{result[1]}")
        groups: dict[str, list[Case]] = {}
        for case in self.cases:
            groups.setdefault(case.group, []).append(case)
        asked = [cases for row, cases in groups.items() if len(known.get(row, "")) != len(cases)]
        # Codex starts quickly and blames one entry at a time, so small files suit it.
        if self.client != "codex":
            # Gemini CLI crashes on a null entry without naming it, which would cost a bisection.
            every = [case for cases in asked for case in cases]
            asked = [[c for c in every if (c.entry is None) == null] for null in (True, False)]
        judged = {name: verdict for batch in asked for name, verdict in self.judge(batch).items()}
        rows = {
            row: "".join(judged[c.name] for c in cases) if cases[0].name in judged else known[row]
            for row, cases in groups.items()
        }
        if len(known.get("file", "")) == len(FILE_MISTAKES):
            return rows | {"file": known["file"]}
        texts = [spoil(self.text([])) for spoil in FILE_MISTAKES.values()]
        return rows | {"file": "".join(STARTS if self.load(t)[0] else REFUSES_FILE for t in texts)}


def stored() -> dict[str, dict[str, str]]:
    return dict(json.loads(VERDICTS.read_text()))


def main(names: list[str]) -> None:
    if names[:1] == ["--inside"]:
        print(json.dumps(Questioner(names[1]).verdicts(stored().get(names[1], {}))))
        return
    if reason := offline.obstacle():
        sys.exit(reason)
    for name in names or CLIENTS:
        with tempfile.TemporaryDirectory() as scratch:
            client = CLIENTS[name](Path(scratch), "gpt-4.1")
            rows = client.run(sys.executable, "-B", Path(__file__).resolve(), "--inside", name)
        known = stored() | {name: json.loads(rows)}
        VERDICTS.write_text(json.dumps(dict(sorted(known.items())), indent=1) + "\n")


if __name__ == "__main__":
    main(sys.argv[1:])
