"""Each command on Windows, against the real filesystem server. This runs in Windows Python."""

import json
import re
import shutil
import subprocess
import unittest
from pathlib import Path

import mcpw
from harness import MCPW, tool
from windows import JOB, Profile

HEAVY = [tool(f"get_{n}", f"Reads record {n}. " + "It is long. " * 40) for n in range(12)]
# Under Wine, npx alone may need the 15 seconds that a server has by default.
PATIENT = "--timeout", "90000"
APPLY = "slim", "--apply", "--yes", "--mode", "search", *PATIENT


class Commands(Profile):
    def test_check_and_scan(self):
        self.config("~/.cursor/mcp.json", files=self.filesystem())
        found = self.json("check")
        self.assertEqual([each for each in found["findings"] if each["severity"] == "error"], [])
        row = self.scan("--out", "weight.json", *PATIENT)["files"]
        self.assertHas(row, status="ok")
        self.assertIn("read_text_file", [each["name"] for each in row["tools"]])
        saved = self.path("weight.json").read_bytes()
        self.assertNotIn(b"\r", saved)
        self.assertNotIn(self.home.name, json.dumps(json.loads(saved), ensure_ascii=False))

    def test_tools_call_and_ref(self):
        self.config("~/.cursor/mcp.json", files=self.filesystem())
        self.assertIn("move_file", self.mcpw("tools", *PATIENT, "--search", "moving files").stdout)
        lines = [f"Zeile {n} für 世界" for n in range(5000)]
        large = self.write("~/My files/large.txt", "\n".join(lines))
        call = "files.read_text_file", f"--path={large}"
        said = self.mcpw("call", *PATIENT, "--result-budget", 300, *call)
        self.assertIn(lines[0], said.stdout)
        self.assertNotIn(lines[2500], said.stdout)
        (stored,) = self.path("~/.cache/mcpw/refs").iterdir()
        self.assertIn(stored.name, said.stdout)
        self.assertIn(lines[2500], self.mcpw("ref", stored, "--match", "e 2500 ").stdout)

    def test_usage(self):
        self.config("~/.claude.json", a=self.server(tool("used"), tool("idle")))
        block = {"type": "tool_use", "id": "1", "name": "mcp__a__used", "input": {}}
        line = {"type": "assistant", "sessionId": "s", "timestamp": "2026-05-04T10:00:00Z"}
        line.update(cwd=str(self.project), message={"role": "assistant", "content": [block]})
        folder = re.sub(r"[^a-zA-Z0-9]", "-", str(self.project))
        self.write(f"~/.claude/projects/{folder}/s.jsonl", json.dumps(line) + "\r\n")
        (server,) = self.json("usage")["servers"]
        self.assertHas(server, server="a", calls=1)


class Proxy(Profile):
    def test_bytes_arrive_intact(self):
        client = self.serve({"files": self.filesystem()}, "--mode", "full")
        self.assertIn("read_text_file", client.tools())
        text = client.text("read_text_file", path=str(self.note))
        self.assertEqual(text, self.note.read_bytes().decode())
        self.assertFalse(client.line.endswith(b"\r\n"))
        # The proxy, cmd and node at least. So the count that ends each test does see servers.
        self.assertGreaterEqual(JOB.descendants(), 3)

    def test_code_mode_and_a_client_that_kills_the_proxy(self):
        client = self.serve({"files": self.filesystem()}, "--mode", "code")
        start = re.search(r"^(.* call --proxy \w+) ", client.text("shell_tools"), re.M)[1]
        line = f'{start} files.read_text_file "--path={self.note}"'
        done = subprocess.run(line, shell=True, env=self.env, capture_output=True, timeout=100)
        self.assertEqual(done.stdout, self.note.read_bytes(), done.stderr)
        client.process.kill()
        client.close()


class Slim(Profile):
    def entry(self, path, name):
        return json.loads(path.read_bytes())["mcpServers"][name]

    def test_apply_and_undo(self):
        plain = self.filesystem()
        # This is the form that Claude Code asks for on Windows.
        entry = {"command": "cmd", "args": ["/c", plain["command"], *plain["args"]]}
        text = json.dumps({"mcpServers": {"files": entry}}, indent=2, ensure_ascii=False)
        path = self.write("~/.claude.json", text.replace("\n", "\r\n"))
        before = path.read_bytes()
        self.assertHas(self.json(*APPLY)["servers"][0], action="wrap")
        wrapped = self.entry(path, "files")
        self.assertEqual(wrapped["command"], str(self.path("~/.local/share/mcpw/bin/mcpw.exe")))
        self.assertEqual(wrapped["args"][5:], ["--", "cmd", *entry["args"]])
        self.assertNotIn(b"\n", path.read_bytes().replace(b"\r\n", b""))
        self.assertEqual(
            [f for f in self.json("check")["findings"] if f["severity"] == "error"], []
        )

        client = self.talk_to(wrapped["command"], *wrapped["args"])
        self.assertIn("search_tools", client.tools())
        self.assertIn("世界", client.text("read_text_file", path=str(self.note)))
        undo = [wrapped["command"], "slim", "--undo"]
        subprocess.run(undo, env=self.env, cwd=self.project, check=True, capture_output=True)
        self.assertEqual(path.read_bytes(), before)

    def test_the_copy_is_upgraded_while_it_runs(self):
        path = self.config("~/.claude.json", a=self.server(*HEAVY))
        self.mcpw(*APPLY)
        wrapped, after = self.entry(path, "a"), path.read_bytes()
        client = self.talk_to(wrapped["command"], *wrapped["args"])
        newer = self.write("~/Downloads/mcpw-win32-x64.exe", Path(MCPW).read_bytes() + b"newer")
        subprocess.run(
            [newer, *APPLY], env=self.env, cwd=self.project, check=True, capture_output=True
        )
        copy = Path(wrapped["command"])
        self.assertTrue(copy.read_bytes().endswith(b"newer"))
        self.assertEqual(path.read_bytes(), after)
        self.assertIn("7", client.text("get_1", n=7))
        self.assertEqual(client.close(), 0)
        subprocess.run(
            [newer, *APPLY], env=self.env, cwd=self.project, check=True, capture_output=True
        )
        self.assertEqual(list(copy.parent.iterdir()), [copy])

    def test_names_that_no_file_could_have(self):
        names = "CON", "con", 'a:b*?"<>|\\.', "Größe"
        entry = self.server(*HEAVY)
        table = f"[mcp_servers.toml]\ncommand = '{entry['command']}'\n"
        table += f"args = {json.dumps(entry['args'])}\n"
        paths = (
            self.config("~/.claude.json", **dict.fromkeys(names, entry)),
            self.write("~/.codex/config.toml", table),
        )
        before = [path.read_bytes() for path in paths]
        rows = self.json(*APPLY)["servers"]
        self.assertEqual([row["action"] for row in rows], ["wrap"] * 5, rows)
        self.assertEqual(len(list(self.path("~/.config/mcpw/policies").iterdir())), 5)
        self.assertEqual([row["status"] for row in self.scan().values()], ["ok"] * 5)
        # Undo needs only the entries.
        shutil.rmtree(self.path("~/.local/state"))
        self.mcpw("slim", "--undo")
        self.assertEqual([path.read_bytes() for path in paths], before)

    def test_a_client_that_could_not_start_the_copy_is_left_alone(self):
        self.config("~/.cursor/mcp.json", split=self.server(*HEAVY))
        self.config(".roo/mcp.json", cmd=self.server(*HEAVY))
        rows = self.json("slim", "--mode", "search", "--trust-project")["servers"]
        reasons = {row["name"]: row["reason"] for row in rows}
        self.assertIn("would split", reasons["split"])
        self.assertIn("would let cmd read", reasons["cmd"])


class Module(Profile):
    def test_a_call_of_the_real_server(self):
        entry = self.filesystem()
        command = [entry["command"], *entry["args"]]
        with mcpw.connect(command, timeout=90, cwd=self.project, env=self.env) as server:
            answer = server.call("read_text_file", path=str(self.note))
        self.assertEqual(answer.text, self.note.read_bytes().decode())

    def test_slim_finds_the_program_and_never_a_batch_file(self):
        path = self.config("~/.claude.json", a=self.server(*HEAVY))
        before = path.read_bytes()
        shim = self.write("~/npm/mcpw.cmd", "@node mcpw.js %*")
        program = self.write("~/tools/mcpw.exe", Path(MCPW).read_bytes())
        self.env["PATH"] = f"{shim.parent};{program.parent};{self.env['PATH']}"
        where = {"cwd": self.project, "env": self.env}
        self.assertEqual(mcpw.slim(mode="search", **where).apply().servers[0].action, "wrap")
        mcpw.unslim(**where)
        self.assertEqual(path.read_bytes(), before)


if __name__ == "__main__":
    unittest.main()
