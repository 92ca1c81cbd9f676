"""mcpw tools and mcpw call."""

import base64
import json
import subprocess
from pathlib import Path

from harness import HERE, MCPW, Machine, tool
from reference import RealServers

WRITE = tool(
    "write_note",
    "Writes a note. It replaces the old one.",
    title={"type": "string", "description": "The title."},
    size={"type": "integer"},
    ratio={"anyOf": [{"type": "number"}, {"type": "null"}]},
    draft={"type": "boolean"},
    order={"$ref": "#/$defs/Order"},
    tags={"type": "array", "items": {"type": "string"}},
    ids={"type": "array", "items": {"type": "integer"}},
    meta={"type": "object"},
)
WRITE["inputSchema"].update({"required": ["title"], "$defs": {"Order": {"enum": ["asc", "desc"]}}})


class Stack(Machine):
    def setUp(self):
        super().setUp()
        self.notes, self.other = self.server(WRITE, tool("erase")), self.server(tool("forecast"))
        self.config("~/.cursor/mcp.json", notes=self.notes, other=self.other)

    def names(self, *args):
        return [item["name"] for item in self.json("tools", *args)]


class Tools(Stack):
    def test_signatures_and_definitions(self):
        self.assertEqual(self.names(), ["notes.write_note", "notes.erase", "other.forecast"])
        self.assertIn(
            "notes.write_note(title: string, size?: integer, ratio?: number|null, draft?: boolean, "
            "order?: asc|desc, tags?: string[], ids?: integer[], meta?: object)\n"
            "  Writes a note.\n",
            self.mcpw("tools", "notes").stdout,
        )
        self.assertEqual(
            self.json("tools", "notes.write_note")[0]["inputSchema"], WRITE["inputSchema"]
        )
        self.assertIn(
            "--title=string (required)", self.mcpw("call", "notes.write_note", "--help").stdout
        )

    def test_a_secret_in_a_definition_is_masked(self):
        leaky = self.server(tool("a", "Uses hunter-5150.", key={"default": "hunter-5150"}))
        config = self.config(s={**leaky, "env": {"API_KEY": "hunter-5150"}})
        for args in (["--json"], ["s.a"], []):
            shown = self.mcpw("tools", "--config", config, *args).stdout
            self.assertIn("Uses ***.", shown)
            self.assertNotIn("hunter", shown)

    def test_search(self):
        self.assertEqual(
            self.names("--search", "writing notes", "--limit", 1), ["notes.write_note"]
        )
        self.assertEqual(self.names("--search", "zzzzzz"), [])

    def test_a_bad_server_costs_only_its_own_tools(self):
        self.config(
            "~/.gemini/settings.json", bad=self.server(crash="no database"), notes=self.notes
        )
        done = self.mcpw("tools", "--json")
        self.assertEqual(len(json.loads(done.stdout)), 3)
        self.assertIn("no database", done.stderr)
        self.assertIn("no database", self.mcpw("tools", "bad", status=1).stderr)
        self.assertIn("no database", self.mcpw("lint", "--server", "bad", status=1).stdout)

    def test_the_longest_server_name_wins_and_two_of_one_name_need_a_client(self):
        self.config("~/.gemini/settings.json", **{"notes.v2": self.other, "other": self.notes})
        self.assertEqual(self.json("tools", "notes.v2.forecast")[0]["server"], "notes.v2")
        self.assertIn(
            "choose one with --client", self.mcpw("call", "other.forecast", status=1).stderr
        )
        self.mcpw("call", "--client", "cursor", "other.forecast")

    def test_filters_and_consent_are_obeyed(self):
        config = self.config(
            ".kiro/settings/mcp.json", own={**self.notes, "disabledTools": ["erase"]}
        )
        self.assertIn("not agreed", self.mcpw("call", "own.erase", status=1).stderr)
        self.assertEqual(self.starts(self.notes), [])
        self.assertEqual(self.names("--config", config), ["own.write_note"])
        self.assertIn(
            "switched off", self.mcpw("call", "--config", config, "own.erase", status=1).stderr
        )


class Call(Stack):
    def sent(self, *words, before=(), stdin=""):
        return json.loads(
            self.mcpw("call", *before, "notes.write_note", *words, stdin=stdin).stdout
        )

    def test_an_option_after_the_name_is_explained(self):
        late = self.mcpw("call", "notes.write_note", "--title=a", "--json", status=1)
        self.assertIn("--json was taken as an argument of the tool", late.stderr)
        wrong = self.mcpw("call", "notes.write_note", "--colour=red", status=1)
        self.assertNotIn("was taken as", wrong.stderr)

    def test_values_are_typed_by_the_schema(self):
        sent = self.sent(
            "--title", "007", "--size=18446744073709551616", "--ratio", "-0.1", "--draft",
            "--order=asc", "--tags=true", "--ids=1", "--ids=2", '--meta={"a": 1}',
        )  # fmt: skip
        self.assertHas(sent, title="007", size=2**64, ratio=-0.1, draft=True, order="asc")
        self.assertHas(sent, tags=["true"], ids=[1, 2], meta={"a": 1})
        self.assertEqual(self.starts(self.other), [])

    def test_values_are_literal_unless_a_file_is_asked_for(self):
        self.write("note.txt", "é\r\n")
        self.assertEqual(self.sent("--title=@note.txt"), {"title": "@note.txt"})
        self.assertEqual(self.sent("--title@=note.txt"), {"title": "é\r\n"})
        self.assertEqual(self.sent("--title@=-", stdin='"x"'), {"title": '"x"'})

    def test_words_go_on_top_of_json(self):
        before = ("--args", '{"title": "a", "size": 1}')
        self.assertEqual(self.sent("--size=2", before=before), {"title": "a", "size": 2})

    def test_a_mistake_gets_a_suggestion_and_runs_nothing(self):
        for words, expected in (
            (["note.erase"], "notes.erase"),
            (["notes.write_not"], "notes.write_note"),
            (["notes"], "mcpw tools notes"),
            (["notes.write_note"], '"title" is missing'),
            (["notes.write_note", "--titel=a"], 'did you mean "title"'),
            (["notes.write_note", "--title", "--draft"], "needs a value"),
            (["notes.write_note", "--title=a", "--title=b"], "more than once"),
            (["notes.write_note", "--title=a", "--size=1.5"], "must be integer"),
            (["notes.write_note", "--title=a", "--ids=x"], "must be integer[]"),
            (["notes.write_note", "--title=a", "--order=dsec"], 'did you mean "desc"'),
            (["--args", "[]", "notes.write_note"], "not a JSON object"),
        ):
            with self.subTest(words):
                done = self.mcpw("call", *words, status=1)
                self.assertIn(expected, done.stderr)
                self.assertEqual(done.stdout, "")

    def test_binary_content_goes_to_files_and_an_error_exits_1(self):
        image = {
            "type": "image",
            "mimeType": "image/png",
            "data": base64.b64encode(b"\x89\0\xff").decode(),
        }
        result = {"content": [{"type": "text", "text": "a\x1b\0b"}, image], "isError": True}
        entry = self.server(tool("draw"), result=result)
        done = self.mcpw(
            "call", "--name", "s", "s.draw", "--", entry["command"], *entry["args"], status=1
        )
        text, line = done.stdout.splitlines()
        saved = Path(line.removeprefix("file: "))
        self.assertEqual(
            (text, saved.suffix, saved.read_bytes()), ("a\x1b\0b", ".png", b"\x89\0\xff")
        )
        self.assertEqual(saved.stat().st_mode & 0o777, 0o600)

    def test_the_example(self):
        example = Path(MCPW).parent.parent / "examples/find_tool"
        command = [example, self.path("~/.cursor/mcp.json"), "write a note", "--title=a"]
        done = subprocess.run(command, env=self.env, capture_output=True, text=True)
        self.assertEqual(done.stdout, 'notes.write_note: {"title": "a"}\n')


class Pipes(Stack):
    LOG = "".join(f"line {n} of the log\n" for n in range(9000))

    def setUp(self):
        super().setUp()
        result = {"content": [{"type": "text", "text": self.LOG}]}
        self.config("~/.gemini/settings.json", logs=self.server(tool("read"), result=result))

    def write_note(self, text, status):
        return self.mcpw("call", "notes.write_note", "--title@=-", stdin=text, status=status)

    def test_stderr_says_when_a_result_is_trimmed_or_cannot_be(self):
        done = self.mcpw("call", "logs.read")
        self.assertEqual((done.stdout, done.stderr), (self.LOG, ""))
        blocker = self.write("~/.cache", "not a folder")
        done = self.mcpw("call", "--result-budget=300", "logs.read")
        self.assertEqual(done.stdout, self.LOG)
        self.assertIn("could not be stored", done.stderr)
        blocker.unlink()
        self.assertIn("partial", self.mcpw("call", "--result-budget=300", "logs.read").stderr)

    def test_a_cut_answer_with_no_next_page_is_refused(self):
        for content, query in (
            ("a,b\n" + f"1,{'word ' * 900}\n" * 9, "--sql=select b from t"),
            (base64.b64encode(b"word " * 900).decode(), "--range=1"),
            ("word " * 900 + "needle", "--match=needle"),
            (("word " * 900 + "needle\n") * 2, "--match=needle"),
        ):
            cut = self.mcpw("ref", self.write("ref", content), query, "--result-budget=300").stdout
            self.assertIn("partial", self.write_note(cut, status=1).stderr)
        self.write_note("Rules\n[all matches]\n", status=0)

    def test_what_is_left_of_a_partial_result_is_refused(self):
        cut = self.mcpw("call", "--result-budget=300", "logs.read").stdout
        as_json = self.mcpw("call", "--result-budget=300", "--json", "logs.read").stdout
        lines = cut.splitlines(keepends=True)
        ref = lines[-1].removeprefix("ref: ").strip()
        table = self.write("table.csv", "a,b\n" + "".join(f"{n},x\n" for n in range(900)))
        for name, text in {
            "as it is": cut,
            "top line": "".join(lines[:5]),
            "note": "".join(lines[1:-1]),
            "ref line": "".join(lines[1:-2] + lines[-1:]),
            "quoted": "".join(f"> {line}" for line in lines[:5]),
            "embedded": f"Header\n{cut}Footer\n",
            "JSON": as_json,
            "a JSON string": json.dumps(cut[:300]),
            "page": self.mcpw("ref", ref, "--result-budget=99").stdout,
            "matches": self.mcpw("ref", ref, "--result-budget=99", "--match=log").stdout,
            "rows": self.mcpw("ref", table, "--result-budget=99", "--sql=select * from t").stdout,
            "list": "[1]\n[Incomplete list: stopped after 1 items in 1 page, because of x.]\n",
        }.items():
            with self.subTest(name):
                self.assertIn("partial result", self.write_note(text, 1).stderr)

    def test_a_file_that_speaks_of_marks_is_sent(self):
        lines = self.mcpw("call", "--result-budget=300", "logs.read").stdout.splitlines()
        for text in (
            (HERE.parents[1] / "docs/reference/results.md").read_text(),
            f"It prints {lines[0]} first.\nSee the line {lines[-1]} too.\n",
            f"To do:\n{lines[-1]}\nRead it.\n",
            "ref: /home/me/.cache/mcpw/refs/5d41402abc4b2a76\n",
        ):
            self.assertEqual(json.loads(self.write_note(text, 0).stdout), {"title": text})

    def test_utf16_is_refused(self):
        self.path("wide").write_bytes("some text".encode("utf-16-le"))
        done = self.mcpw("call", "notes.write_note", "--title@=wide", status=1)
        self.assertIn("UTF-16", done.stderr)


class Real(RealServers):
    def test_calls_reach_the_reference_servers(self):
        config = self.config(
            fs=self.reference("filesystem", self.project), all=self.reference("everything")
        )
        note = self.write("note.txt", "one\ntwo\n")
        read = self.mcpw(
            "call", "--config", config, "fs.read_text_file", f"--path={note}", "--head", 1
        )
        self.assertEqual(read.stdout, "one\n")
        self.mcpw("call", "--config", config, "--out-dir", "out", "all.get-tiny-image")
        self.assertEqual(next(self.path("out").iterdir()).read_bytes()[:4], b"\x89PNG")
