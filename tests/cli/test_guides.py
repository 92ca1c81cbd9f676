"""Follows the README and the guides as a reader would, and compares every output that they show.

transcript.py describes their blocks. After a change to the program's words, run this test with
MCPW_UPDATE_GUIDES=1 to write the new outputs into the pages, and then read the text around them.
"""

import os
import re
import subprocess
import sys
from pathlib import Path

from harness import HERE, MCPW, Machine, from_environment
from reference import no_network
from transcript import blocks, cut_like

ROOT = HERE.parents[1]
BUILD = Path(MCPW).parents[1]
PAGES = "README.md", "docs/guide.md", "docs/authors.md", "docs/embedding.md"
SHOWN_HOME = "/home/me"


class Reader(Machine):
    """Someone with a shell in an empty home folder, no network, and mcpw installed."""

    maxDiff = None

    def setUp(self):
        super().setUp()
        self.project = self.home
        programs = self.root / "bin"
        programs.mkdir()
        (programs / "mcpw").symlink_to(MCPW)
        (programs / "python3").symlink_to(sys.executable)
        self.env.update(
            {name: os.environ[name] for name in ("PYTHONPATH", "MCPW_LIBRARY")},
            PATH=f"{programs}:{self.env['PATH']}",
            COLUMNS="100",
            PYTHONDONTWRITEBYTECODE="1",
            PKG_CONFIG_PATH=str(BUILD / "meson-uninstalled"),
            LD_LIBRARY_PATH=str(BUILD / "lib"),
            DYLD_LIBRARY_PATH=str(BUILD / "lib"),
        )

    def install_real_servers(self):
        modules = from_environment("MCPW_TEST_NPM")
        self.needs_memory_figures()
        self.env["PATH"] += f":{modules / '.bin'}"
        (self.root / "node_modules").symlink_to(modules)

    def output_of(self, command, status):
        done = subprocess.run(
            [*no_network(), "sh", "-c", command],
            cwd=self.home,
            env=self.env,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            timeout=100,
        )
        self.assertEqual(done.returncode, status, f"$ {command}\n{done.stdout}")
        return done.stdout.replace(str(self.home), SHOWN_HOME)

    def corrected(self, page):
        """Follow a page, and return it with the real output wherever it shows another."""
        done, rest = "", page
        for block in blocks(page):
            if block.language == "diff":
                self.write(block.file, block.applied_to(self.path(block.file).read_text()))
            elif block.file:
                self.write(block.file, block.text)
            elif block.language != "sh":
                self.assertEqual(block.language, "console", f"nothing tests this:\n{block.text}")
                for command, shown, status in block.commands():
                    real = cut_like(shown, self.output_of(command, status))
                    before, rest = rest.split(f"$ {command}\n{shown}", 1)
                    is_right = block.steady(shown) == block.steady(real)
                    done += f"{before}$ {command}\n{shown if is_right else real}"
        return done + rest

    def follow(self, name):
        page = (ROOT / name).read_text()
        self.assertIn("```console", page)
        corrected = self.corrected(page)
        if os.environ.get("MCPW_UPDATE_GUIDES"):
            (ROOT / name).write_text(corrected)
        else:
            self.assertEqual(page, corrected, "MCPW_UPDATE_GUIDES=1 writes the real outputs")


class Pages(Reader):
    def test_the_readme(self):
        self.install_real_servers()
        servers = {
            "files": {"command": "mcp-server-filesystem", "args": ["."]},
            "memory": {"command": "mcp-server-memory"},
            "browser": {"command": "playwright-mcp"},
            "notion": {"command": "notion-mcp-server"},
            "docs": {"command": "context7-mcp"},
        }
        gemini = {"model": {"name": "gemini-2.5-pro"}, "mcpServers": servers}
        self.write("~/.gemini/settings.json", gemini)
        self.write("~/.claude.json", {"mcpServers": servers})
        self.write("~/.claude/settings.json", {"model": "claude-opus-5-6"})
        self.follow("README.md")

    def test_the_guide_for_users(self):
        self.install_real_servers()
        self.follow("docs/guide.md")

    def test_the_guide_for_authors(self):
        self.install_real_servers()
        self.follow("docs/authors.md")

    def test_the_guide_for_embedders(self):
        self.follow("docs/embedding.md")

    def test_commands_in_the_text_have_the_options_that_it_gives_them(self):
        text = "".join((ROOT / name).read_text() for name in PAGES)
        mentions = re.findall(r"`mcpw ([a-z]+)([^`]*)`", text)
        self.assertGreater(len(mentions), 20)
        for command, rest in mentions:
            known = re.findall(r"--[a-z-]+", self.mcpw(command, "--help").stdout)
            for option in re.findall(r"--[a-z-]+", rest):
                self.assertIn(option, known, f"mcpw {command}{rest}")


class Comparison(Reader):
    """The tests above are worth nothing unless a wrong page fails them."""

    def accepts(self, shown, settings=""):
        page = f"```console {settings}\n$ printf '7 tools  80 MB\\nend\\n'\n{shown}```\n"
        return self.corrected(page) == page

    def test_an_output_must_be_whole_and_exact(self):
        self.assertTrue(self.accepts("7 tools  80 MB\nend\n"))
        for wrong in "8 tools  80 MB\nend\n", "7 tools  81 MB\nend\n", "7 tools  80 MB\n", "":
            self.assertFalse(self.accepts(wrong), wrong)

    def test_dots_stand_for_at_least_one_line_at_the_end(self):
        self.assertTrue(self.accepts("7 tools  80 MB\n...\n"))
        for wrong in "8 tools  80 MB\n...\n", "7 tools  80 MB\nend\n...\n", "...\nend\n":
            self.assertFalse(self.accepts(wrong), wrong)

    def test_only_the_named_kind_of_figure_may_vary(self):
        self.assertTrue(self.accepts("7 tools   1.2 GB\nend\n", "varies=memory"))
        self.assertFalse(self.accepts("8 tools   1.2 GB\nend\n", "varies=memory"))
        self.assertFalse(self.accepts("7 tools   1.2 GB\nend\n", "varies=time"))

    def test_the_exit_code_counts(self):
        with self.assertRaisesRegex(AssertionError, "0 != 1"):
            self.accepts("7 tools  80 MB\nend\n", "status=1")

    def test_a_block_that_nothing_would_run_is_refused(self):
        with self.assertRaisesRegex(AssertionError, "nothing tests this"):
            self.corrected("```python\nprint(1)\n```\n")
