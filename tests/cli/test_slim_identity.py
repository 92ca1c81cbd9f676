"""Wrapping and then unwrapping is the identity, over generated JSON, JSONC and TOML files."""

import json
import os
import random
import shutil
import unittest

from harness import Machine

SEED = int(os.environ.get("MCPW_TEST_SEED", "7"))
SERVER = """#!/bin/sh
while read -r line; do
    id=${line#*\\"id\\":}
    case $line in
    *'"initialize"'*) r='"protocolVersion":"2025-06-18","capabilities":{"tools":{}}' ;;
    *tools/list*) r='"tools":[{"name":"n'$#'","inputSchema":{"type":"object"}}]' ;;
    *) continue ;;
    esac
    echo '{"jsonrpc":"2.0","id":'"${id%%[,\\}]*}"',"result":{'"$r"'}}'
done
"""
WORDS = ["a", "--", "serve", "é ü", 'q"uo\\te', "#x", "// y", "/* z", "]", ",", "", "--name"]


class Writer:
    """Writes values in random layouts."""

    def __init__(self, rng, toml, comments):
        self.rng, self.toml, self.comments = rng, toml, comments
        self.eol = rng.choice(["\n", "\r\n"])

    def gap(self):
        gaps = ["", " ", "  ", self.eol, self.eol + "\t", self.eol * 2 + "    "]
        if self.comments:
            gaps += [(" # c, ]" if self.toml else " // c, ]") + self.eol + "  "]
            gaps += [] if self.toml else ["/* , */"]
        return self.rng.choice(gaps)

    def joined(self, items, opening, closing):
        body = ",".join(self.gap() + item + self.gap() for item in items)
        comma = "," if items and self.comments and self.rng.random() < 0.3 else ""
        return opening + body + comma + self.gap() + closing

    def key(self, name):
        bare = self.toml and name.replace("_", "").isalnum() and self.rng.random() < 0.7
        return name if bare else json.dumps(name)

    def value(self, value):
        if isinstance(value, list):
            return self.joined([self.value(item) for item in value], "[", "]")
        if isinstance(value, dict):
            return self.joined([self.member([k], v) for k, v in self.shuffled(value)], "{", "}")
        if self.toml and self.rng.random() < 0.4:
            return self.rng.choice(["'{}'", "'''{}'''"]).format(value)
        return json.dumps(value, ensure_ascii=self.rng.random() < 0.5)

    def shuffled(self, table):
        return self.rng.sample(list(table.items()), len(table))

    def member(self, keys, value):
        mark = self.rng.choice(["=", " = "] if self.toml else [":", ": ", " : "])
        return self.rng.choice([".", " . "]).join(map(self.key, keys)) + mark + self.value(value)

    def toml_file(self, servers):
        form = self.rng.choice(["tables", "tables", "inline", "dotted", "dotted inline"])
        dotted = [self.member([n, k], v) for n, e in servers.items() for k, v in e.items()]
        self.rng.shuffle(dotted)
        if form == "inline":
            lines = ["[mcp_servers]", *(self.member([n], e) for n, e in servers.items())]
        elif form == "dotted":
            lines = ["mcp_servers." + line for line in dotted]
        elif form == "dotted inline":
            lines = ["mcp_servers = " + self.joined(dotted, "{", "}")]
        else:
            lines = []
            for name, entry in servers.items():
                lines.append(f"[mcp_servers.{self.key(name)}]")
                lines += [self.member([k], v) for k, v in self.shuffled(entry)]
        lines = [line + self.rng.choice(["", " # note"]) for line in lines]
        return self.eol.join(lines) + self.rng.choice(["", self.eol])


class Identity(Machine):
    def entry(self, rng, shape):
        words = rng.choices(WORDS, k=rng.choice([0, 0, 1, 3]))
        args = {"args": words} if words or rng.random() < 0.5 else {}
        flat = {"command": self.program, **args, "env": {"A": "b"}}
        shapes = {
            "flat": flat,
            "array": {"type": "local", "command": [self.program, *words]},
            "path": {"command": {"path": self.program, **args}},
            "transport": {"transport": {"type": "stdio", **flat}},
        }
        return shapes[shape], len(words), shape == "array" or bool(args)

    def generate(self, rng, number):
        name, root, shape, comments = rng.choice(
            [
                (".mcp.json", "mcpServers", "flat", False),
                (".vscode/mcp.json", "servers", "flat", True),
                ("opencode.jsonc", "mcp", "array", True),
                ("nested.json", "context_servers", "path", True),
                ("cline_mcp_settings.json", "mcpServers", "transport", False),
                *[(".codex/config.toml", "mcp_servers", "flat", True)] * 3,
            ]
        )
        writer = Writer(rng, name.endswith(".toml"), comments)
        names = [f"{start}{number}" for start in rng.sample(["a", "-b", "c.d"], rng.randint(1, 3))]
        entries = {each: self.entry(rng, shape) for each in names}
        servers = {each: entry[0] for each, entry in entries.items()}
        text = writer.toml_file(servers) if writer.toml else writer.value({root: servers})
        bom = "\ufeff" if "mcp.json" in name and rng.random() < 0.3 else ""
        self.counts.update({each: entry[1] for each, entry in entries.items()})
        return self.write(f"{number}/{name}", bom + text), all(e[2] for e in entries.values())

    def assertAllRun(self, flags, *more):
        found = {n: [t["name"] for t in row["tools"]] for n, row in self.scan(*flags).items()}
        self.assertEqual(found, {n: [f"n{count}", *more] for n, count in self.counts.items()})

    def test_apply_then_undo(self):
        rng, self.counts = random.Random(SEED), {}
        self.program = str(self.write(self.root / "server", SERVER))
        self.path(self.program).chmod(0o700)
        files = [self.generate(rng, number) for number in range(60)]
        before = {path: path.read_bytes() for path, _ in files}
        flags = [word for path in before for word in ("--config", path)]
        for with_records in True, False:
            self.mcpw("slim", "--apply", "--yes", "--mode", "full", *flags)
            self.assertAllRun(flags, "read_ref")
            if not with_records:
                shutil.rmtree(self.path("~/.local/state"))
            self.mcpw("slim", "--undo", *([] if with_records else flags))
            # Only a record knows that an entry had no `args` at all.
            for path, has_args in files:
                if with_records or has_args:
                    self.assertEqual(path.read_bytes(), before[path])
        self.assertAllRun(flags)


if __name__ == "__main__":
    unittest.main()
