"""The C interface: headers, symbols, layers, examples, and the manual's list of options."""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

from harness import MCPW, Machine, tool
from headers import FUNCTIONS, HEADERS, ROOT

BUILD = Path(MCPW).parent.parent


def output_of(*command, **options):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, **options).stdout


def symbols(*arguments):
    lines = [line.split() for line in output_of("nm", "--defined-only", *arguments).splitlines()]
    return {words[2] for words in lines if len(words) == 3 and "asan" not in words[2]}


class Interface(Machine):
    def test_each_header_compiles_alone_as_c_and_cpp(self):
        flags = ["-fsyntax-only", "-Wall", "-Wextra", "-pedantic", "-Werror", f"-I{ROOT}/include"]
        for header in HEADERS:
            source = f"#include <mcpw/{header.name}>\n" * 2
            self.assertEqual(output_of("cc", "-std=c99", *flags, "-xc", "-", input=source), "")
            self.assertEqual(output_of("c++", "-std=c++11", *flags, "-xc++", "-", input=source), "")

    def test_the_headers_need_no_extension_of_a_compiler(self):
        flags = [
            "-std=c99",
            "-pedantic-errors",
            "-U__GNUC__",
            "-ffreestanding",
            f"-I{ROOT}/include",
        ]
        source = "#include <mcpw/mcpw.h>\n"
        self.assertEqual(output_of("cc", *flags, "-fsyntax-only", "-xc", "-", input=source), "")
        # Each extension has a reserved name. Those of the compiler's own headers do not count.
        pieces = re.split(
            r'^# \d+ "(.*)".*$', output_of("cc", *flags, "-E", "-xc", "-", input=source), flags=re.M
        )
        ours = "".join(
            text
            for file, text in zip(pieces[1::2], pieces[2::2], strict=True)
            if "include/mcpw/" in file
        )
        self.assertIn("mcpw_version", ours)
        self.assertEqual(re.findall(r"\b__\w+", ours), [])

    def test_the_umbrella_has_every_header(self):
        included = re.findall(r"#include <mcpw/(.*)>", (ROOT / "include/mcpw/mcpw.h").read_text())
        self.assertEqual(included, [header.name for header in HEADERS if header.name != "mcpw.h"])

    def test_the_exported_symbols_are_those_of_the_headers(self):
        if sys.platform != "linux":
            self.skipTest("needs GNU nm")
        self.assertEqual(symbols("-D", BUILD / "lib/libmcpw.so"), set(FUNCTIONS))
        unprefixed = {
            s
            for s in symbols("-g", BUILD / "lib/libmcpw.a")
            if not s.lower().startswith(("mcpw_", "mw_"))
        }
        self.assertEqual(unprefixed, set())

    def example(self, name, *args):
        return output_of(BUILD / "examples" / name, *args, env=self.env, cwd=self.project)

    def test_the_examples(self):
        entry = self.server(tool("a", "a tool"))
        config = self.config(one=entry)
        self.assertEqual(self.example("list_servers", config), "one in custom, line 3: ready\n")
        self.assertRegex(self.example("preflight"), r"^line 2: .* \[missing-type\]\n$")
        self.assertEqual(self.example("own_tokenizer", config), "4 words\n")
        self.assertEqual(self.example("poll_scan", config), "one: 14 tokens\n")
        call = "a", json.dumps({"word": "hello"})
        self.assertIn("hello", self.example("call_tool", *call, entry["command"], *entry["args"]))

    def test_the_example_stack_is_weighed(self):
        rows = self.scan("--config", BUILD / "examples/stack.json")
        self.assertEqual({name: len(row["tools"]) for name, row in rows.items()}, {"notes": 2})

    def test_every_command_and_option_is_in_the_manual(self):
        manual = "".join(page.read_text() for page in (ROOT / "docs").rglob("*.md"))
        for command in re.findall(r"^  (\w+) ", self.mcpw("--help").stdout, re.M):
            self.assertIn(f"mcpw {command}", manual)
            page = (BUILD / f"cli/mcpw-{command}.1").read_text().replace("\\-", "-")
            for option in set(
                re.findall(r"^ .{5}(--[\w-]+)", self.mcpw(command, "--help").stdout, re.M)
            ):
                self.assertIn(option, page)
                self.assertTrue(option == "--help" or option in manual, f"{command} {option}")

    def test_completion(self):
        script = (
            'source "$1"; shift; COMP_WORDS=(mcpw "$@"); COMP_CWORD=$#; _mcpw; echo ${COMPREPLY[*]}'
        )
        for typed, offered in (
            ("sca", "scan"),
            ("scan --bu", "--budget"),
            ("scan --client cu", "cursor"),
        ):
            completed = output_of(
                "bash", "-c", script, "-", BUILD / "cli/mcpw.bash", *typed.split()
            )
            self.assertEqual(completed.strip(), offered)
        for shell, name in (("zsh", "_mcpw"), ("fish", "mcpw.fish")):
            if shutil.which(shell):
                self.assertEqual(output_of(shell, "-n", BUILD / "cli" / name, env=self.env), "")
