"""A scratch Windows profile, with the real filesystem server installed as npm would install it."""

import ctypes
import os
import shutil
import subprocess
from ctypes import wintypes
from pathlib import Path

from harness import wait_until
from session import Proxying

PACKAGE = "@modelcontextprotocol/server-filesystem"
SYSTEM_VARIABLES = "PATH", "PATHEXT", "COMSPEC", "SYSTEMROOT", "SYSTEMDRIVE", "WINDIR", "TEMP"


class Job:
    """Holds this process, and so all that it starts, however their parents end."""

    class Accounts(ctypes.Structure):
        _fields_ = (
            ("times", ctypes.c_int64 * 4),
            ("page_faults", wintypes.DWORD),
            ("started", wintypes.DWORD),
            ("running", wintypes.DWORD),
            ("terminated", wintypes.DWORD),
        )

    BASIC_ACCOUNTING = 1
    THIS_PROCESS = wintypes.HANDLE(-1)

    def __init__(self):
        self.kernel = ctypes.WinDLL("kernel32", use_last_error=True)
        self.kernel.CreateJobObjectW.restype = wintypes.HANDLE
        self.handle = wintypes.HANDLE(self.kernel.CreateJobObjectW(None, None))
        if not self.kernel.AssignProcessToJobObject(self.handle, self.THIS_PROCESS):
            raise ctypes.WinError(ctypes.get_last_error())

    def descendants(self):
        accounts = self.Accounts()
        if not self.kernel.QueryInformationJobObject(
            self.handle,
            self.BASIC_ACCOUNTING,
            ctypes.byref(accounts),
            ctypes.sizeof(accounts),
            None,
        ):
            raise ctypes.WinError(ctypes.get_last_error())
        return accounts.running - 1


JOB = Job()


class Profile(Proxying):
    def setUp(self):
        super().setUp()
        self.home = self.home.rename(self.root / "Zoë 山田")
        self.env = {name: os.environ[name] for name in SYSTEM_VARIABLES if name in os.environ}
        self.env.update(
            USERPROFILE=str(self.home),
            APPDATA=str(self.path("~/AppData/Roaming")),
            LOCALAPPDATA=str(self.path("~/AppData/Local")),
            ProgramData=str(self.root / "ProgramData"),
            ProgramFiles=str(self.root / "Program Files"),
        )
        self.path("~/AppData/Roaming/npm").mkdir(parents=True)
        self.write("~/.npmrc", "offline=true\nupdate-notifier=false\n")
        self.addCleanup(self.assertNoProcessLeft)

    def assertNoProcessLeft(self):
        try:
            wait_until(lambda: JOB.descendants() == 0, seconds=10)
        except TimeoutError:
            self.fail(f"{JOB.descendants()} processes are still running")

    def shim(self, script, name):
        """Have npm write the batch file with which it installs a script as a command."""
        node = Path(shutil.which("node"))
        writer = node.parent / "node_modules/npm/node_modules/cmd-shim"
        code = "require(process.argv[1])(process.argv[2], process.argv[3])"
        target = self.path(f"node_modules/.bin/{name}")
        subprocess.run([node, "-e", code, writer, script, target], check=True, capture_output=True)

    def filesystem(self):
        """An entry that serves ~/My files through npx, and so through two batch files."""
        real = Path(os.environ["MCPW_TEST_NPM"], PACKAGE)
        self.write("package.json", {"dependencies": {PACKAGE: "*"}})
        self.write(f"node_modules/{PACKAGE}/package.json", (real / "package.json").read_bytes())
        # The package stays beside its dependencies, which may be on another drive.
        source = f'#!/usr/bin/env node\nimport "{(real / "dist/index.js").as_uri()}";\n'
        script = self.write(f"node_modules/{PACKAGE}/dist/index.js", source)
        self.shim(script, "mcp-server-filesystem")
        self.note = self.write("~/My files/grüße.txt", "Grüße, 世界\r\n\x1a and more\n")
        return {"command": "npx", "args": ["-y", PACKAGE, str(self.note.parent)]}
