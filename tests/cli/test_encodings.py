"""Every reader of a user's file refuses UTF-16 and UTF-32 by name."""

import json
from subprocess import PIPE, STDOUT

from harness import Machine

WIDE = [
    (f"utf-{bits}{order}", f"is UTF-{bits}") for bits in (16, 32) for order in ("", "-le", "-be")
]


class Count(Machine):
    def test_wide_text_gets_no_number(self):
        texts = [
            "hi",
            "A fox 🦊.\r\n" * 900,
            "Привет, мир",
            "こんにちは世界",
            "你好，世界。\n",
            "한국어 문장",
        ]
        for text in texts:
            for codec, name in WIDE:
                with self.subTest(text=text[:9], codec=codec):
                    path = self.write("wide.txt", text.encode(codec))
                    done = self.mcpw("count", path, status=1)
                    self.assertIn(name, done.stderr)
                    self.assertEqual(done.stdout, "")

    def test_the_standard_input(self):
        done = self.mcpw("count", "--ids", stdin="h\0e\0l\0l\0o\0\n\0\n", status=1)
        self.assertIn("the standard input is UTF-16", done.stderr)

    def test_other_bytes_are_counted(self):
        texts = [
            b"a\0b",
            b"./one\0./two\0",
            b"one line \0 and more",
            b"caf\xe9 au lait\n",
            b"\0" * 9,
        ]
        for text in texts:
            counted = self.mcpw("count", "--tokenizer", "chars4", self.write("odd.txt", text))
            self.assertEqual(int(counted.stdout), (len(text) + 3) // 4)


class OtherReaders(Machine):
    def assertRefused(self, name, content, *command):
        text = content if isinstance(content, str) else json.dumps(content)
        for codec, said in WIDE:
            with self.subTest(file=name, codec=codec):
                self.write(name, text.encode(codec))
                process = self.start(*command, stdout=PIPE, stderr=STDOUT, text=True)
                self.assertIn(said, process.communicate()[0])
                self.assertNotEqual(process.returncode, 0)

    def test_documents(self):
        self.write("good.json", {"tools": []})
        for command in [
            ["check", "f.json"],
            ["check", "--manifest", "f.json"],
            ["tools", "--tools", "f.json"],
            ["diff", "f.json", "f.json"],
            ["serve", "--policy", "f.json", "--tools", "good.json"],
        ]:
            self.assertRefused("f.json", {"version": 1}, *command)

    def test_a_transcript_is_reported_as_unread(self):
        for codec, said in WIDE:
            done = self.mcpw("usage", self.write("t.jsonl", '{"type":"user"}\n'.encode(codec)))
            self.assertIn(said, done.stdout + done.stderr)

    def test_a_rank_file(self):
        self.assertRefused("ranks", "IQ== 0\n", "count", "--tokenizer", "ranks:cl100k_base")

    def test_an_env_file(self):
        entry = {"type": "stdio", **self.server(), "envFile": str(self.path(".env"))}
        config = self.write(".vscode/mcp.json", {"servers": {"s": entry}})
        self.assertRefused(".env", "MODE=dry\n", "scan", "--config", config, "--budget", "9999")

    def test_an_npmrc(self):
        config = self.config(s={"command": "npx", "args": ["notes"]})
        self.env["PATH"] = ""
        self.assertRefused("~/.npmrc", "fund=false\n", "audit", config)
