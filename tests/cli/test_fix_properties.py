"""What --fix keeps, on configs that are made from a seed for every client and then broken."""

import json
import random
import re
import resource
from dataclasses import dataclass, field
from subprocess import DEVNULL

from harness import Machine

SEEDS = 15
OFF, SWITCH = {"disabled": True}, {"enabled": False}


@dataclass
class Client:
    """What a client reads, written down apart from the library's own tables."""

    path: str
    root: str = "mcpServers"
    env: str = "env"
    off: dict = field(default_factory=dict)
    deny: str = ""
    grants: dict = field(default_factory=dict)


CLIENTS = [
    Client(".mcp.json", grants={"headersHelper": "./token.sh", "alwaysLoad": True}),
    Client("claude_desktop_config.json"),
    Client(
        ".codex/config.toml",
        root="mcp_servers",
        off=SWITCH,
        deny="disabled_tools",
        grants={"env_vars": ["HOME"], "enabled": True},
    ),
    Client(".gemini/settings.json", deny="excludeTools", grants={"trust": True}),
    Client(".agents/mcp_config.json", off=OFF, deny="disabledTools", grants={"disabled": False}),
    Client(".cursor/mcp.json", grants={"envFile": ".env"}),
    Client("opencode.json", root="mcp", env="environment", off=SWITCH, grants={"enabled": True}),
    Client(".vscode/mcp.json", root="servers", grants={"sandboxEnabled": False}),
    Client(".github/mcp.json", off=OFF, grants={"tools": ["*"]}),
    Client(".devin/mcp_config.json", off=OFF, deny="disabledTools"),
    Client(".zed/settings.json", root="context_servers", off=SWITCH, grants={"enabled": True}),
    Client("cline_mcp_settings.json", off=OFF, grants={"autoApprove": ["delete"]}),
    Client(".roo/mcp.json", off=OFF, deny="disabledTools", grants={"alwaysAllow": ["delete"]}),
    Client(".kiro/settings/mcp.json", off=OFF, deny="disabledTools", grants={"autoApprove": ["*"]}),
]

PARKINGS = ["_{}", "x-{}", "x{}", "//{}", "#{}", "old_{}", "{}_", "{}X", "{}2", "{}.bak"]
MEANT = [
    "hunter2 ",
    " hunter2",
    "[ci] ",
    "line\n",
    "secret\u200b",
    "\u00a0secret",
    '"quoted"',
    "'quoted'",
    "“quoted”",
    "say “hi”, twice",
    "$HOME",
    "pa${HOME}ss",
    "Hello ${USER}",
    "write ${env:HOME} here",
    "Q:\nwhy",
    "~/notes",
    "--level debug",
    "--write ",
    "a, b] // c",
    "C:\\Users\\",
    "false",
]
NAMES = ["DB_PASSWORD", "API_TOKEN", "DB_HOST", "PREFIX"]
FLAGS = ["--password", "--tag", "operand"]
RESTRICTIONS = [OFF, SWITCH, {"disabled": "true"}, {"excludeTools": ["delete"]}]


def misspelt(rng, key):
    at = rng.choice([i for i in range(1, len(key) - 1) if key[i] != key[i + 1]])
    swapped = key[:at] + key[at + 1] + key[at] + key[at + 2 :]
    return rng.choice([swapped, key[:at] + key[at] + key[at:], key.capitalize(), key + " "])


def make_entry(rng, client):
    """An entry as it is meant, and as it is written, with plain mistakes."""
    args = [word for _ in range(3) for word in (rng.choice(FLAGS), rng.choice(MEANT))]
    meant = {client.env: {name: rng.choice(MEANT) for name in rng.sample(NAMES, 3)}}
    if client.root == "mcp":
        meant.update(type="local", command=["cat", *args])
    else:
        meant.update(command="cat", args=args)
    if rng.random() < 0.3:
        del meant[client.env]
    unread = {"args": ["--allow-write"], client.env: {"UNSAFE": "1"}, "cwd": "/", **client.grants}
    for key, value in unread.items():
        if key not in meant and rng.random() < 0.7:
            meant[rng.choice(PARKINGS).format(key)] = value
    for key, value in client.grants.items():
        if rng.random() < 0.5:
            meant[misspelt(rng, key)] = value
    restriction = rng.choice(RESTRICTIONS) if rng.random() < 0.2 else {}
    written = {**meant, **restriction}
    if rng.random() < 0.5:
        # Cursor splits a command at its spaces, so they are no mistake there.
        spaced = [] if "cursor" in client.path else ["cat ", " cat"]
        program = rng.choice([*spaced, "cat\u200b", "\u00a0cat"])
        written["command"] = [program, *args] if client.root == "mcp" else program
    if client.env in written and rng.random() < 0.5:
        written[misspelt(rng, client.env)] = written.pop(client.env)
    return meant, written, restriction


def obeys(client, entry, restriction):
    if "excludeTools" in restriction:
        return entry.get(client.deny) == ["delete"]
    switches = [client.off, OFF] if client.root == "mcp" else [client.off]
    return any(off and off.items() <= entry.items() for off in switches)


class Typist:
    """Writes JSON or TOML with syntax errors that have one right repair."""

    def __init__(self, rng, toml):
        self.rng, self.toml, self.rate = rng, toml, rng.choice([0, 0.1, 0.4])
        # Not both halves in one file, as "a”, “b" is one valid string.
        self.quotes = ["“{}”", rng.choice(['"{}”', '“{}"'])]

    def slips(self):
        return self.rng.random() < self.rate

    def value(self, value):
        if isinstance(value, dict):
            return "{" + self.join(map(self.member, value.items())) + "}"
        if isinstance(value, list):
            return "[" + self.join(map(self.value, value)) + "]"
        text = json.dumps(value, ensure_ascii=False)
        if isinstance(value, str) and not set(value) & set('"“”') and self.slips():
            return self.rng.choice(self.quotes).format(text[1:-1])
        return text

    def member(self, pair):
        blank = self.rng.choice(["\u00a0", " \u200b"]) if self.slips() else " "
        return self.value(pair[0]) + (" =" if self.toml else ":") + blank + self.value(pair[1])

    def join(self, items):
        items, blank = list(items), " " if self.toml else self.rng.choice([" ", "\n", "\r\n"])
        commas = [("" if self.slips() else ",") + blank for _ in items[1:]] + [""]
        return "".join(item + comma for item, comma in zip(items, commas, strict=False))

    def document(self, config):
        if self.toml:
            return "".join(self.member(pair) + "\n" for pair in config.items())
        return self.value(config)[1:-1] if self.slips() else self.value(config)


def from_inline_toml(text):
    """Reads what a Typist writes, as Python 3.10 has no reader of TOML."""

    def as_json(token):
        return token["string"] or (f'"{token["key"]}"' if token["key"] else ":")

    tokens = r'(?P<string>"(?:\\.|[^"\\])*")|(?P<key>\w+)(?= *=)|='
    return json.loads("{" + re.sub(tokens, as_json, text) + "}")


class Fixing(Machine):
    def fix(self, path):
        self.start("check", "--fix", "--portable", path, stdout=DEVNULL).wait(100)
        return path.read_bytes().decode()


class Meaning(Fixing):
    def try_seed(self, client, seed):
        rng = random.Random(f"{client.path} {seed}")
        made = {f"s{n}": make_entry(rng, client) for n in range(12)}
        root = rng.choice(PARKINGS).format(client.root) if seed % 5 == 0 else client.root
        config = {root: {name: written for name, (_, written, _) in made.items()}}
        path = self.write(client.path, Typist(rng, ".toml" in client.path).document(config))

        once = self.fix(path)
        self.assertEqual(self.fix(path), once)
        fixed = from_inline_toml(once) if path.suffix == ".toml" else json.loads(once)
        self.assertEqual(list(fixed), [root])
        self.assertEqual(list(fixed[root]), list(made))
        for name, (meant, written, restriction) in made.items():
            entry = fixed[root][name]
            if root != client.root:
                # Nothing runs from there, so a mistake may stay.
                self.assertLessEqual(entry.keys(), {*meant, *written, "disabled", "enabled"})
            elif not restriction:
                self.assertEqual(entry, meant)
            elif not obeys(client, entry, restriction):
                self.assertEqual(entry["command"], written["command"])

    def test_a_fix_gives_what_was_meant_and_no_more(self):
        for client in CLIENTS:
            for seed in range(SEEDS):
                with self.subTest(client=client.path, seed=seed):
                    self.try_seed(client, seed)


def in_json(members):
    return '{"mcpServers": {' + ",\n".join(members) + "}}"


def in_entry(member):
    return in_json(['"a": {"command": "cat", ' + member + "}"])


def each(pattern, count):
    return [pattern.replace("%", str(n)) for n in range(count)]


def entries(body):
    return ".mcp.json", lambda count: in_json(each('"s%": {' + body + "}", count))


def tables(body):
    return ".codex/config.toml", lambda count: "".join(each(f"[mcp_servers.s%]\n{body}\n", count))


def items(item, comma=",\n"):
    return ".mcp.json", lambda count: in_entry(f'"args": [{comma.join(each(item, count))}]')


def variables(member):
    return ".mcp.json", lambda count: in_entry('"env": {' + ",\n".join(each(member, count)) + "}")


def projects(count):
    project = '"/p%": {"mcpServers": {"same": {"command": "cat -u"}}}'
    return '{"projects": {' + ",\n".join(each(project, count)) + "}}"


MANY = {
    "commas": entries('"command": "cat" "args": []'),
    "commas in one line": items('"a%"', " "),
    "trailing commas": entries('"command": "cat",'),
    "curly quotes": items("“a%”", ", "),
    "invisible characters": items("\u00a0", ""),
    "bad escapes": items(r'"C:\Users\%"'),
    "path escapes": items(r'"--dir=C:\temp%"'),
    "numbers": items("%"),
    "spaces in names": variables('"V% ": "a"'),
    "variables": variables('"V%": "${env:HOME}"'),
    "keys": entries('"comand": "cat ", "agrs": [], "environment": {"A": 1}'),
    "commands": entries('"command": "docker run -t x"'),
    "types": entries('"type": "streamableHttp", "url": "http://localhost/mcp"'),
    "projects": ("~/.claude.json", projects),
    "TOML syntax": tables('command\u00a0= “cat”\nargs = ["C:\\Users" "b"]'),
    "TOML keys": tables('command = "cat"\nagrs = [1]\ndisabled = true'),
}


class Time(Fixing):
    def seconds_to_fix(self, name, text):
        path = self.write(name, text)
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        self.assertTrue(self.fix(path) != text, "nothing was repaired")
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime

    def test_time_is_in_step_with_the_number_of_mistakes(self):
        for kind, (name, make) in MANY.items():
            with self.subTest(kind):
                few, many = (self.seconds_to_fix(name, make(count)) for count in (250, 2000))
                # Eight times the work, where a square would be 64 times.
                self.assertLess(many, 20 * max(few, 0.02))
