"""A scratch machine on which the tests run the mcpw command."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
import unittest
from pathlib import Path

HERE = Path(__file__).resolve().parent
MCPW = os.environ["MCPW_COMMAND"]
ON_MACOS = sys.platform == "darwin"
# Where desktop applications keep their settings.
APP_SETTINGS = "~/Library/Application Support" if ON_MACOS else "~/.config"


def tool(name, description="Does it.", **properties):
    schema = {"type": "object", "properties": properties}
    return {"name": name, "description": description, "inputSchema": schema}


def is_running(pid):
    try:
        os.kill(int(pid), 0)
    except ProcessLookupError:
        return False
    # A process that has ended takes signals until its parent collects it.
    state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True, text=True)
    return not state.stdout.strip().startswith("Z")


def wait_until(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError("the condition never held")
        time.sleep(0.02)


def from_environment(name):
    """The folder that a variable names. Skips the test where it is unset."""
    if not os.environ.get(name):
        raise unittest.SkipTest(f"{name} is not set")
    return Path(os.environ[name])


class Machine(unittest.TestCase):
    def setUp(self):
        self.root = Path(tempfile.mkdtemp(prefix="mcpw é ")).resolve()
        self.addCleanup(shutil.rmtree, self.root)
        self.home, self.project = self.root / "home", self.root / "project"
        self.home.mkdir()
        (self.project / ".git").mkdir(parents=True)
        self.env = {k: v for k, v in os.environ.items() if k == "PATH" or k.endswith("SAN_OPTIONS")}
        self.env.update(HOME=str(self.home), MCPW_SYSTEM_ROOT=str(self.root))
        self.servers_made = 0

    def path(self, name):
        name = str(name)
        return self.home / name[2:] if name.startswith("~/") else self.project / name

    def write(self, name, content):
        path = self.path(name)
        path.parent.mkdir(parents=True, exist_ok=True)
        text = content if isinstance(content, str | bytes) else json.dumps(content, indent=2)
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return path

    def server(self, *tools, **script):
        """An entry for server.py, which says what `script` may hold."""
        self.servers_made += 1
        path = self.write(self.root / f"script{self.servers_made}.json", {"tools": tools, **script})
        return {"command": sys.executable, "args": ["-S", str(HERE / "server.py"), str(path)]}

    def starts(self, entry):
        """The process ids under which such an entry has run."""
        log = Path(entry["args"][-1] + ".pids")
        return log.read_text().split() if log.exists() else []

    def config(self, name="stack.json", **servers):
        return self.write(name, {"mcpServers": servers})

    def start(self, *args, **options):
        options = {"cwd": self.project, "env": self.env, "stdin": subprocess.DEVNULL, **options}
        process = subprocess.Popen([MCPW, *map(str, args)], **options)
        self.addCleanup(process.__exit__, None, None, None)
        self.addCleanup(process.kill)
        return process

    def mcpw(self, *args, status=0, stdin="", cwd=None):
        done = subprocess.run(
            [MCPW, *map(str, args)],
            input=stdin,
            env=self.env,
            cwd=cwd or self.project,
            capture_output=True,
            encoding="utf-8",
            timeout=100,
        )
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        return done

    def json(self, command, *args, **options):
        return json.loads(self.mcpw(command, "--json", *args, **options).stdout)

    def scan(self, *args):
        """The rows of a scan, by name."""
        return {row["name"]: row for row in self.json("scan", *args)["servers"]}

    def needs_memory_figures(self):
        if sys.platform == "linux" and not Path("/proc/self").exists():
            self.skipTest("Linux measures memory through /proc")

    def assertHas(self, record, **expected):
        self.assertEqual({key: record.get(key) for key in expected}, expected, record)
