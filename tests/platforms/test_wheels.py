"""The wheels of scripts/release."""

import json
import re
import subprocess
import sys
import zipfile

from harness import Machine, tool
from imports import imports
from platforms import DIST, release_program

PART_OF_GLIBC = {"libc.so.6", "libdl.so.2", "libm.so.6", "libpthread.so.0", "ld-linux-x86-64.so.2"}
SCAN = "import mcpw; print(mcpw.scan(configs=['stack.json']).totals.tokens)"


def wheel(tag):
    (path,) = DIST.glob(f"wheels/mcpw-*-{tag}.whl")
    return path


def member(tag, ending):
    with zipfile.ZipFile(wheel(tag)) as archive:
        (name,) = (name for name in archive.namelist() if name.endswith(ending))
        return archive.read(name)


class Wheels(Machine):
    def sh(self, *command):
        done = subprocess.run(
            command, env=self.env, cwd=self.project, capture_output=True, text=True
        )
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        return done.stdout

    def test_the_linux_wheel_installs_and_works_with_no_compiler(self):
        self.sh(sys.executable, "-m", "venv", "venv")
        self.env["PATH"] = str(self.path("venv/bin"))
        self.sh("python", "-m", "pip", "install", "--no-index", wheel("manylinux*_x86_64"))
        self.config(a=self.server(tool("get")))
        tokens = self.scan("--config", "stack.json")["a"]["totalTokens"]
        self.assertEqual(self.sh("python", "-c", SCAN), f"{tokens}\n")
        report = json.loads(self.sh("mcpw", "scan", "--json", "--config", "stack.json"))
        self.assertHas(report["servers"][0], totalTokens=tokens)

    def test_the_linux_library_loads_only_glibc(self):
        names = imports(member("manylinux*_x86_64", "/libmcpw.so"))
        self.assertIn("libc.so.6", names)
        self.assertLessEqual(set(names), PART_OF_GLIBC)

    def test_the_libraries_export_only_our_names(self):
        linux = self.write("libmcpw.so", member("manylinux*_x86_64", "/libmcpw.so"))
        windows = self.write("libmcpw.dll", member("win_amd64", ".dll"))
        names = self.sh("nm", "--dynamic", "--defined-only", "--just-symbols", linux).split()
        self.assertIn("mcpw_version", names)
        self.assertEqual([name for name in names if not name.startswith("mcpw_")], [])
        table = self.sh("objdump", "-p", windows).split("[Ordinal/Name Pointer] Table\n")[1]
        self.assertCountEqual(re.findall(r"\w+$", table.split("\n\n")[0], re.MULTILINE), names)

    def test_each_wheel_has_the_program_and_its_licences(self):
        for tag, target, name in [
            ("manylinux*_x86_64", "linux-x64", "/mcpw"),
            ("win_amd64", "win32-x64", "/mcpw.exe"),
        ]:
            with self.subTest(target):
                self.assertTrue(member(tag, name) == release_program(target).read_bytes())
                notices = DIST / f"LICENSES-{target}.txt"
                self.assertEqual(member(tag, "THIRD-PARTY"), notices.read_bytes())
