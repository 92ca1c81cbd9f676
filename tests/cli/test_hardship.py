"""Each command on a machine in a bad way: it works, or says why not, and never crashes or harms."""

import json
import os
import resource
import signal
import subprocess
from pathlib import Path

from harness import MCPW, ON_MACOS, is_running, wait_until
from session import Proxying, open_tool, text_of

NOTES = Path(MCPW).parents[1] / "examples/notes_server"
LONG = {"content": [{"type": "text", "text": "word\n" * 5000}]}
USE = {"type": "tool_use", "id": "1", "name": "mcp__a__do", "input": {}}


def fill_the_disk():
    signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))


def cap_memory():
    resource.setrlimit(resource.RLIMIT_AS, (600 << 20, 600 << 20))


class Hardship(Proxying):
    def setUp(self):
        super().setUp()
        notes = self.write("notes.sh", f'#!/bin/sh\nexec "{NOTES}"\n')
        notes.chmod(0o755)
        self.stack = self.config(".mcp.json", a={"command": str(notes)})
        self.before = self.stack.read_bytes()
        self.write(
            "log.jsonl",
            json.dumps({"type": "assistant", "message": {"role": "assistant", "content": [USE]}}),
        )
        self.mcpw("scan", "--config", self.stack, "--out", "old.json")
        named = ["--config", self.stack]
        self.readers = [
            ["check", self.stack],
            ["audit", self.stack],
            ["lint", *named],
            ["scan", *named],
            ["scan", *named, "--format", "html"],
            ["diff", "old.json", "old.json"],
            ["usage", "log.jsonl"],
            ["slim", *named],
            ["tools", *named],
            ["call", *named, "a.read_notes"],
            ["ref", "log.jsonl"],
            ["count", "log.jsonl"],
            ["skill"],
        ]
        self.writers = [["slim", *named, "--apply", "--yes"], ["trust"], ["skill", "--install"]]

    def attempt(self, command, **options):
        options = {"stdout": subprocess.PIPE, "stdin": subprocess.DEVNULL, **options}
        return subprocess.run(
            [MCPW, *command],
            cwd=self.project,
            env=self.env,
            stderr=subprocess.PIPE,
            text=True,
            timeout=100,
            **options,
        )

    def check_without_storage(self, **options):
        for command in self.readers:
            done = self.attempt(command, **options)
            self.assertEqual(
                (done.returncode, bool(done.stdout)), (0, True), (command, done.stderr)
            )
        for command in self.writers:
            done = self.attempt(command, **options)
            self.assertEqual(done.returncode, 1, command)
            self.assertRegex(done.stderr, "cannot|HOME", command)
        self.assertEqual(self.stack.read_bytes(), self.before)

    def test_a_full_disk(self):
        self.check_without_storage(preexec_fn=fill_the_disk)
        old = self.path("old.json").read_bytes()
        scan = ["scan", "--out", "old.json", "--name", "other", "--", "false"]
        self.assertEqual(self.attempt(scan, preexec_fn=fill_the_disk).returncode, 1)
        self.assertEqual(self.path("old.json").read_bytes(), old)
        self.assertEqual(
            [path for path in self.home.rglob("*") if path.is_file() and path.stat().st_size], []
        )

    def test_a_home_that_is_missing_or_takes_no_files(self):
        for home in (str(self.stack), None):
            self.env["HOME"] = home
            if not home:
                del self.env["HOME"]
                self.readers = [command for command in self.readers if command[0] != "slim"]
            self.check_without_storage()
            client = self.serve(
                {"a": self.puppet(open_tool("do"))}, "--mode", "code", "--result-budget", 500
            )
            self.assertEqual(text_of(client.call("do", result=LONG)), LONG["content"][0]["text"])
            self.assertFails(client.call("shell_tools"))

    def test_a_stdout_that_is_closed_or_broken(self):
        for command in self.readers:
            done = self.attempt(command, preexec_fn=lambda: os.close(1))
            self.assertEqual(
                done.returncode in (1, 2) and "cannot write" in done.stderr,
                True,
                (command, done.stderr),
            )
            reading, writing = os.pipe()
            os.close(reading)
            self.assertEqual(
                self.attempt(command, stdout=writing).returncode, -signal.SIGPIPE, command
            )
            os.close(writing)
        done = self.attempt(["serve", "--config", self.stack], preexec_fn=lambda: os.close(1))
        self.assertEqual((done.returncode, "output is closed" in done.stderr), (1, True))

    def test_signals_end_the_servers_too(self):
        for command in ("scan", "lint", "tools", "slim", "call"):
            for number in (signal.SIGINT, signal.SIGTERM):
                entry = self.server(hang=True)
                process = self.start(
                    command,
                    "--config",
                    self.config(a=entry),
                    *(["a.do"] if command == "call" else []),
                    stderr=subprocess.DEVNULL,
                )
                wait_until(lambda entry=entry: self.starts(entry))
                process.send_signal(number)
                self.assertEqual(process.wait(30), -number, command)
                self.assertFalse(is_running(self.starts(entry)[0]), command)

    def test_input_past_a_limit_is_refused_under_a_memory_cap(self):
        if os.environ["MCPW_TEST_SANITIZERS"] != "none":
            self.skipTest("a sanitizer reserves more than the cap")
        if ON_MACOS:
            self.skipTest("macOS reserves more than the cap, and refuses to set it")
        with self.path("huge.json").open("wb") as file:
            file.truncate(2 << 30)
        self.write("deep.json", "[" * 100_000)
        for name in ("huge.json", "deep.json"):
            for command in (
                ["check", name],
                ["diff", name, name],
                ["scan", "--budget", "1", "--tools", name],
                ["tools", "--manifest", name],
                ["serve", "--policy", name, "--", "true"],
                ["usage", name],
            ):
                done = self.attempt(command, preexec_fn=cap_memory)
                self.assertIn("the limit of", done.stdout + done.stderr, command)
        endless = ["scan", "--", "sh", "-c", "tr '\\0' x </dev/zero"]
        self.assertIn("the limit of", self.attempt(endless, preexec_fn=cap_memory).stdout)
        with self.path("huge.json").open("rb") as file:
            done = self.attempt(["serve", "--", "true"], stdin=file, preexec_fn=cap_memory)
        self.assertEqual((done.returncode, "the limit of" in done.stderr), (1, True))

    def test_too_many_open_requests(self):
        client = self.talk_to(MCPW, "serve", "--", "sleep", "60", greets=False)
        for _ in range(10_001):
            last = client.begin("tools/list")
        self.assertFails(client.reply_to(last), "the limit of 10000")
        client.process.terminate()  # the end of its input would not end this server
        self.assertEqual(client.close(), -signal.SIGTERM)
