"""The Python module and the DLL, in Python for Windows."""

import ctypes
import json
import os
import shutil
import signal
import struct
import subprocess
import sys
import threading
from pathlib import Path
from unittest.mock import patch
from urllib.request import ProxyHandler, build_opener

import mcpw
from harness import MCPW, tool, wait_until
from headers import FUNCTIONS
from protected import Protected
from windows import Profile

LIBRARY = Path(os.environ["MCPW_LIBRARY"])

SERVER = """
import mcpw, os
server = mcpw.ToolServer("py")

@server.tool({"type": "object"})
def shout(word):
    "Shouts."
    return word.upper()

@server.tool()
async def double(number: int):
    "Doubles."
    os.write(1, b"no line end")
    return 2 * number

server.run()
"""


def exported_names(path):
    """Follows the offsets of the PE format, in the image that Windows has loaded."""
    base = ctypes.CDLL(str(path))._handle

    def number_at(offset):
        return struct.unpack("<I", ctypes.string_at(base + offset, 4))[0]

    exports = number_at(number_at(0x3C) + 136)
    count, names = number_at(exports + 24), number_at(exports + 32)
    return {ctypes.string_at(base + number_at(names + 4 * i)).decode() for i in range(count)}


class Module(Profile):
    def setUp(self):
        super().setUp()
        self.env.update({name: os.environ[name] for name in ("PYTHONPATH", "MCPW_LIBRARY")})
        self.env["PYTHONUTF8"] = "1"
        self.machine = {"cwd": self.project, "env": self.env}

    def python(self, program, *args):
        return [sys.executable, "-B", "-c", program, *map(str, args)]

    def test_the_dll_exports_just_what_the_headers_declare(self):
        self.assertEqual(exported_names(LIBRARY), set(FUNCTIONS))

    def test_tokens_are_those_of_other_systems(self):
        self.assertEqual(list(mcpw.encode("hello world")), [15339, 1917])
        self.assertEqual(mcpw.count("hello world", tokenizer="o200k_base"), 2)

    def test_the_library_is_found_on_path_but_not_in_the_working_folder(self):
        del self.env["MCPW_LIBRARY"]
        shutil.copy(LIBRARY, self.path("libmcpw-0.dll"))
        command = self.python("import mcpw")
        done = subprocess.run(command, capture_output=True, **self.machine)
        self.assertIn(b"libmcpw-0.dll is not installed", done.stderr)
        self.env["PATH"] += f";{self.project}"
        subprocess.run(command, check=True, **self.machine)

    def test_a_stack_is_checked_weighed_and_compared(self):
        config = self.config("~/配置.json", one=self.server(tool("a", "a tool")))
        (entry,) = mcpw.read_config(config, **self.machine).entries
        self.assertEqual(entry.name, "one")
        self.assertIn("one", str(mcpw.check(config, **self.machine)))
        self.assertIn("in 1 tool", str(mcpw.lint(config, **self.machine)))
        snapshot = mcpw.scan(config, **self.machine)
        self.assertEqual(snapshot.totals.tokens, 14)
        snapshot.save(self.path("~/größe.json"))
        stored = mcpw.Snapshot.load(self.path("~/größe.json"))
        self.assertEqual(stored.totals.tokens, 14)
        mcpw.diff(stored, snapshot).check_gate(tokens=0)

    def test_tools_are_found_and_called(self):
        config = self.config(one=self.server(tool("echo", word={"type": "string"}), tool("other")))
        found = mcpw.tools(configs=config, search="echoes", **self.machine)
        self.assertEqual(found[0].name, "one.echo")
        answer = mcpw.call("one.echo", {"word": "é"}, configs=config, **self.machine)
        self.assertEqual(json.loads(answer.text), {"word": "é"})

    def test_a_server_of_ones_own(self):
        with mcpw.connect(self.python(SERVER), env=self.env) as server:
            self.assertEqual(server.call("shout", word="é\r\n\x1a").text, "É\r\n\x1a")
            self.assertEqual(server.call("double", number=2).text, "4")

    def test_the_proxy(self):
        config = self.config(one=self.server(tool("echo", word={"type": "string"})))
        proxy = self.python("import sys, mcpw; mcpw.serve(sys.argv[1], mode='full')", config)
        with mcpw.connect(proxy, env=self.env) as server:
            self.assertEqual(json.loads(server.call("echo", word="é").text), {"word": "é"})

    def test_a_config_is_slimmed_and_restored(self):
        self.env["PATH"] += f";{self.project}"
        shutil.copy(MCPW, self.path("mcpw.exe"))
        heavy = self.server(*(tool(f"t{n}", "Does it well. " * 60) for n in range(9)))
        config = self.config("~/AppData/Roaming/Claude/claude_desktop_config.json", heavy=heavy)
        original = config.read_bytes()
        mcpw.slim(**self.machine).apply()
        self.assertIn(b"mcpw.exe", config.read_bytes())
        mcpw.unslim(**self.machine)
        self.assertEqual(config.read_bytes(), original)

    def test_a_large_result_is_stored_and_queried(self):
        rows = json.dumps([{"n": n, "name": "Zoë"} for n in range(3000)])
        entry = self.server(tool("rows"), result={"content": [{"type": "text", "text": rows}]})
        config = self.config(one=entry)
        answer = mcpw.call("one.rows", configs=config, result_budget=200, **self.machine)
        ref = answer.text.rpartition("\nref: ")[2].strip()
        with patch.dict(os.environ, self.env):
            self.assertIn("4498500", mcpw.read_ref(ref, sql="select sum(n) from t").text)

    def test_signing_in_and_out(self):
        remote = Protected()
        self.addCleanup(remote.stop)
        selection = {"url": remote.url, **self.machine}

        def visit(url):
            threading.Thread(target=build_opener(ProxyHandler({})).open, args=[url]).start()

        self.assertTrue(mcpw.login(open_url=visit, **selection).signed_in)
        self.assertEqual(mcpw.scan(**selection).servers[0].status, "ok")
        mcpw.logout(**selection)
        self.assertEqual(mcpw.scan(**selection).servers[0].status, "auth")

    def test_ctrl_c_ends_the_servers(self):
        entry = self.server(hang=True)

        def interrupt():
            wait_until(lambda: self.starts(entry))
            signal.raise_signal(signal.SIGINT)

        threading.Thread(target=interrupt).start()
        with self.assertRaises(KeyboardInterrupt):
            mcpw.scan(self.config(one=entry), timeout=100, **self.machine)

    def test_the_skill_is_installed_in_the_profile(self):
        for path in mcpw.install_skill(env=self.env):
            self.assertTrue(path.is_relative_to(self.home), path)
            self.assertEqual(path.read_bytes(), mcpw.skill().encode())
