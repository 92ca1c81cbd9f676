"""The command as a Windows program: its arguments, its streams, its console and Ctrl-C."""

import json
import subprocess
import sys
from pathlib import Path

from harness import MCPW, tool, wait_until
from windows import Profile

STATUS_CONTROL_C_EXIT = 0xC000013A
AWKWARD = 'é 日本 😀 "quoted" *.json back\\ %PATH%'

# Presses Ctrl-C on its own console, once a line comes, and prints the command's status.
INTERRUPTER = """
import ctypes, signal, subprocess, sys
ctypes.windll.kernel32.SetConsoleCtrlHandler(None, False)
signal.signal(signal.SIGINT, lambda *_: None)
command = subprocess.Popen(sys.argv[1:], stdin=subprocess.PIPE, stdout=subprocess.DEVNULL)
input()
ctypes.windll.kernel32.GenerateConsoleCtrlEvent(signal.CTRL_C_EVENT, 0)
print(command.wait())
"""


class Streams(Profile):
    def test_arguments_arrive_as_utf8(self):
        self.env["PYTHONUTF8"] = "1"
        config = self.config(one=self.server(tool("echo", word={"type": "string"})))
        said = self.mcpw("call", "--config", config, "one.echo", f"--word={AWKWARD}").stdout
        self.assertEqual(json.loads(said), {"word": AWKWARD})

    def test_a_variable_is_read_as_utf8(self):
        self.env["ADRESSE_É"] = "http://127.0.0.1:9/mcp"
        done = self.mcpw("tools", "--url-env", "adresse_É", status=1)
        self.assertIn("127.0.0.1", done.stdout + done.stderr)

    def test_wildcards_are_expanded_in_the_names_of_files(self):
        for name in "ä.md", "b.md", "c.txt", "folder.md/d.md":
            self.write(f"my docs/{name}", "word")
        counted = self.mcpw("count", "my docs\\*.md", "my docs/?.txt").stdout.splitlines()
        names = ["my docs\\ä.md", "my docs\\b.md", "my docs/c.txt"]
        self.assertCountEqual(counted, [*(f"1 {name}" for name in names), "3 total"])
        self.assertIn("*.none", self.mcpw("count", "*.none", status=1).stderr)

    def test_no_byte_of_the_streams_is_translated(self):
        content = b"one\r\ntwo\n\x1athree\r\n"
        counted = [
            subprocess.run(
                [MCPW, "count", "--tokenizer", "chars4", "--json", *names],
                input=content * 100,
                env=self.env,
                capture_output=True,
                check=True,
            ).stdout
            for names in ([], [self.write("日本.txt", content * 100)])
        ]
        for report in counted:
            self.assertNotIn(b"\r", report)
            self.assertIn(b"425", report)


class Console(Profile):
    def on_own_console(self, *python_args):
        """Windows makes the console, but no window for it."""
        process = subprocess.Popen(
            [sys.executable, *map(str, python_args)],
            env=self.env,
            cwd=self.project,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
            creationflags=subprocess.CREATE_NO_WINDOW,
        )
        self.addCleanup(process.__exit__, None, None, None)
        self.addCleanup(process.kill)
        return process

    def watch(self, *args, keys=""):
        watcher = self.on_own_console(Path(__file__).with_name("console.py"), keys, MCPW, *args)
        return json.loads(watcher.communicate(timeout=100)[0])

    def test_it_shows_utf8_and_is_left_as_it_was(self):
        self.env["NO_COLOR"] = "1"
        seen = self.watch("count", self.write("żółć.txt", "one two").name, "żółć.txt")
        self.assertIn("żółć.txt", seen["lines"][0])
        self.assertIn("żółć.txt", seen["lines"][1])
        self.assertEqual(seen["after"], seen["before"])

    def test_a_question_takes_its_answer(self):
        entry = self.server(tool("a"))
        self.config(".mcp.json", one=entry)
        for keys, starts in ("n\r", 0), ("yes please\r", 0), ("Yes\r", 1):
            seen = self.watch("scan", keys=keys)
            self.assertIn("[y/N]", "".join(seen["lines"]))
            self.assertEqual(len(self.starts(entry)), starts, seen)

    def test_ctrl_c_ends_the_command_and_its_servers(self):
        entry = self.server(hang=True)
        scan = MCPW, "scan", "--timeout", 100000, "--config", self.config(one=entry)
        interrupter = self.on_own_console("-c", INTERRUPTER, *scan)
        wait_until(lambda: self.starts(entry))
        self.assertEqual(int(interrupter.communicate("\n", timeout=50)[0]), STATUS_CONTROL_C_EXIT)
