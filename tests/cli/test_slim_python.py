"""slim() and unslim(), and which programs may be copied."""

import asyncio
import shutil
import subprocess
import sys
import unittest

import mcpw
import mcpw.aio
from harness import MCPW, Machine, tool
from test_prune import UNUSED, Pruning


class Slim(Machine):
    def plan(self, program=MCPW):
        self.file = self.config("~/.claude.json", a=self.server(tool("b", "Says much. " * 100)))
        self.before = self.file.read_bytes()
        return mcpw.slim(mode="search", program=program, cwd=self.project, env=self.env)

    def test_plan_apply_and_undo(self):
        plan = self.plan()
        self.assertEqual((plan.applied, plan.servers[0].action), (False, "wrap"))
        self.assertIn('"serve"', plan.files[0].diff)
        self.assertEqual(plan.apply().files[0].backup.read_bytes(), self.before)
        self.assertRaises(mcpw.ArgumentError, plan.apply)
        self.assertFalse(mcpw.unslim(dry_run=True, cwd=self.home, env=self.env).applied)
        self.assertNotEqual(self.file.read_bytes(), self.before)
        self.assertEqual(mcpw.unslim(cwd=self.home, env=self.env).servers[0].action, "unwrap")
        self.assertEqual(self.file.read_bytes(), self.before)

    def test_a_plan_is_made_and_applied_from_asyncio(self):
        async def wrap():
            here = {"cwd": self.project, "env": self.env}
            return await mcpw.aio.apply(await mcpw.aio.slim(mode="search", program=MCPW, **here))

        self.plan()
        self.assertEqual(asyncio.run(wrap()).files[0].backup.read_bytes(), self.before)
        self.assertIn('"serve"', self.file.read_text())

    def test_a_budget_and_the_figures_of_a_client(self):
        self.config("~/.gemini/settings.json", a=self.server(tool("b", "Says much. " * 300)))
        plan = mcpw.slim(result_budget=0, cwd=self.project, env=self.env)
        self.assertEqual((plan.servers[0].mode, plan.servers[0].trims), ("brief", False))
        self.assertLess(plan.clients[0].planned_upfront_tokens, plan.clients[0].now_upfront_tokens)

    def test_the_program_is_found_on_the_path(self):
        folder = self.write("tools/readme", "").parent
        self.env["PATH"] = f"{folder}:{self.env['PATH']}"
        shutil.copy(MCPW, folder / "mcpw")
        self.assertEqual(self.plan(program=None).apply().servers[0].action, "wrap")

    def test_another_program_is_refused(self):
        with self.assertRaisesRegex(mcpw.ArgumentError, "is not the mcpw program"):
            self.plan(shutil.which("true")).apply()
        self.assertEqual(self.file.read_bytes(), self.before)

    def test_a_script_is_refused(self):
        with self.assertRaisesRegex(mcpw.Error, "is a script"):
            self.plan(self.write("shim", f'#!/bin/sh\nexec "{MCPW}" "$@"')).apply()
        self.assertEqual(self.file.read_bytes(), self.before)

    def program_in_venv(self):
        """Runs mcpw, and needs a library inside the venv."""
        if sys.platform != "linux":
            self.skipTest("needs the GNU linker")
        library = self.write("venv/lib/mcpw.libs/libown.so", "")
        program = self.write("venv/bin/mcpw", "")
        main = f'int own(void); int main(int c, char **v) {{ return own() + execv("{MCPW}", v); }}'
        for source, flags in (
            ("int own(void) { return 0; }", ["-shared", "-fPIC", "-o", library]),
            (main, ["-o", program, "-L", library.parent, "-lown", f"-Wl,-rpath,{library.parent}"]),
        ):
            command = ["env", "-u", "LD_PRELOAD", "cc", "-include", "unistd.h", "-xc", "-", *flags]
            subprocess.run(command, input=source, text=True, check=True)
        return program

    def test_a_program_that_would_not_survive_is_refused(self):
        with self.assertRaisesRegex(mcpw.Error, "once .*libown.so is removed"):
            self.plan(self.program_in_venv()).apply()
        self.assertEqual(self.file.read_bytes(), self.before)


class Prune(Pruning):
    def test_plan_apply_and_undo(self):
        file = self.stack()
        before = file.read_bytes()
        self.talk("gemini-cli")
        where = {"cwd": self.project, "env": self.env}
        self.assertRaises(mcpw.ArgumentError, mcpw.slim, prune=True, mode="brief", **where)
        busy, idle = mcpw.slim(prune=True, **where).apply().servers
        self.assertEqual((list(busy.hidden), idle.action, idle.conversations), (UNUSED, "off", 20))
        self.assertEqual([each.action for each in mcpw.unslim(**where).servers], ["restore"] * 2)
        self.assertEqual(file.read_bytes(), before)


if __name__ == "__main__":
    unittest.main()
