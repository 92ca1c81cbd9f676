"""The rules of mcpw check: the manual's examples, their variants, and what must stay silent."""

import json
import re
import subprocess
from pathlib import Path

from harness import HERE, MCPW, Machine

ROOT = HERE.parent.parent
MANUAL = (ROOT / "docs/reference/check.md").read_text()
SECTIONS = re.findall(r"^### `([^`]+)`\n(.*?)^```(\w+)\n(.*?)^```", MANUAL, re.M | re.S)

CLAUDE, CURSOR, VSCODE = ".mcp.json", ".cursor/mcp.json", ".vscode/mcp.json"
DESKTOP, GEMINI, OPENCODE = "claude_desktop_config.json", ".gemini/settings.json", "opencode.json"
CODEX, ZED = ".codex/config.toml", ".zed/settings.json"
ROOT_KEYS = {VSCODE: "servers", OPENCODE: "mcp", ZED: "context_servers"}
FILES = "@modelcontextprotocol/server-filesystem@1.0.0"
URL = "http://localhost:8080/mcp"


def run(*words, **more):
    return {"command": words[0], "args": list(words[1:]), **more}


def env(**variables):
    return run("cat", env=variables)


SILENT = [
    (CLAUDE, run("npx", "notes@1.0.0", "--port", "1", "--separator", "|")),
    (CLAUDE, run("npx", "-y", "gateway@1.0.0", "--yes", "--", "npx", "--package", "x")),
    (CLAUDE, run("uvx", "--isolated", "proxy==1.0", "uvx", "--with", "x", "y")),
    (CLAUDE, run("uvx", "--from", "git+ssh://git@git.example/a/b@v1#subdirectory=c", "b")),
    (CLAUDE, run("npx", "-y", "github:acme/notes#4b825dc")),
    (CLAUDE, run("uv", "run", "fastmcp", "run", "moved.py", "--with", "x")),
    (CLAUDE, run("uv", "--directory", "app", "run", "notes", "--directory", "/data")),
    (CLAUDE, run("docker", "run", "-i", "x", "--network", "mainnet", "-e", "prod")),
    (CLAUDE, run("cmd", "/d", "/C", "cd app && notes")),
    (CLAUDE, run("wsl", "--cd", "C:/a", "notes", env={"A": "1", "WSLENV": "B:A/p"})),
    (CLAUDE, run("cat", "--match", "a\\ b|c$(d)")),
    (CLAUDE, run("node", "--max-old-space-size=512", "-r", "dotenv/config", "app/server")),
    (CLAUDE, run("node", "-e", "require('./x.js') && go('a b')")),
    (CLAUDE, run("node", "my app/server.js", "--title", "my notes", "--out", "new.js")),
    (CLAUDE, run("./my app/start")),
    (CLAUDE, run("python3", "-u", "-m", "notes.server", "new.py")),
    (CLAUDE, run("uv", "--directory", "app", "run", "server.js")),
    (CLAUDE, run("uv", "run", "--with", "mcp[cli]", "notes", "--hook", "new.py")),
    (CLAUDE, run("npx", "-y", "chart.js@4.0.0", "--stdio", "npx -y other --flag")),
    (CLAUDE, run("npx", "-y", FILES, "~/notes", "app")),
    (CLAUDE, run("sh", "-c", 'cd ~/app && exec node gone.js "$NAME" ${OTHER} 2>/dev/null')),
    (CLAUDE, run("sh", "-lc", "only-in-a-login-shell")),
    (CLAUDE, run("sh", "-c", 'exec cat "$@"', "sh", "-u")),
    (CLAUDE, run("cmd", "/c", "node", '"app/server.js"', "%USERPROFILE%")),
    (CLAUDE, run("env", "PATH=/opt/bin", "elsewhere")),
    (
        CLAUDE,
        run("docker", "run", "-e", "A", "-v", "/a:/b", "-i", "x", "-t", env={"A": "1"}),
    ),
    (CLAUDE, run("docker", "run", "-i", "-e", "NO_TOKEN", "--env-file", "app/server.js", "x")),
    (CLAUDE, run("docker", "run", "-i", "--env-file=app/server.js", "-e", "NO_TOKEN", "x")),
    (CLAUDE, env(DB_CONNECTION_STRING="mongodb://localhost:27017/notes")),
    (CLAUDE, run("mcpw", "serve", "--name", "bash", "--url", URL)),
    (VSCODE, run("node", "${workspaceFolder:other}/gone.js", cwd="${workspaceFolder:other}")),
    (CLAUDE, run("npx", "-y", "mcp-remote@1.0.0", "http://notes.example", "--allow-http")),
    (CLAUDE, run("uv", "run", "--project", "inner", "--directory", "app", "notes")),
    (CLAUDE, run("docker", "run", "-i", "x", "--env-file", "/in/the/box")),
    (CLAUDE, run("uv", "run", "fastmcp", "run", "moved.py:mcp")),
    (CLAUDE, run("docker", "run", "-i", "--mount", "type=bind,src=/usr,dst=/gone", "x")),
    (CLAUDE, run("docker", "compose", "run", "--rm", "notes")),
    (CLAUDE, run("docker", "mcp", "gateway", "run")),
    (CLAUDE, run("docker", "exec", "-i", "box", "node", "/in/the/box.js")),
    (CLAUDE, run("cat", description="Notes", disabled=False, autoApprove=[])),
    (
        CLAUDE,
        env(FROM="Ann <ann@example.com>", RE="(?<id>a)$", ASK="Check your work", TOKEN="a$B1"),
    ),
    (CLAUDE, env(KEY_FILE="/etc/keys/notes.pem", API_KEY="${HOME}", DIR="C:\\temp\\new", SEP=" ")),
    (CLAUDE, {"type": "http", "url": "http://[::1]:80/a%2Fb%C3%A9?c=d"}),
    (DESKTOP, run("npx", "-y", "mcp-remote@1.0.0", URL, "--header", "A:${A}", env={"A": "1"})),
    (CURSOR, {"command": "node app/server.js", "env": {"A": "${env:HOME}/${workspaceFolder}"}}),
    (VSCODE, run("node", "${workspaceFolder}/app/server.js", "~/notes", env={"A": 1, "B": None})),
    (VSCODE, {"type": "http", "url": "unix:///run/notes.sock"}),
    (VSCODE, run("${command:python.interpreterPath}", "-m", "notes")),
    (GEMINI, run("node", "server.js", cwd="app", timeout=5000, env={"A": "$HOME"})),
    (OPENCODE, {"type": "local", "command": ["cat"], "environment": {"A": "{env:HOME}"}}),
    (ZED, {"source": "extension", "settings": {}}),
    (ZED, {"command": {"path": "cat", "args": [], "env": None}}),
]

# The file, the entry, and all its findings; ! marks an error and + a repair.
FAULTY = [
    (CLAUDE, run("docker", "run", "-i", "x", "-v", "/a:/b"), "misplaced-option"),
    (CLAUDE, run("docker", "run", "-i", "--transport", "stdio", "x"), "misplaced-option"),
    (CLAUDE, run("npx", "notes@1.0.0", "--registry=https://a.example"), "misplaced-option"),
    (CLAUDE, run("npx", "-y", "--port=1", "notes@1.0.0"), "misplaced-option"),
    (CLAUDE, run("uvx", "notes==1.0", "--python", "3.12"), "misplaced-option"),
    (CLAUDE, run("uv", "run", "notes", "--directory", "app"), "misplaced-option"),
    (CLAUDE, run("node", "app/server.js", "--max-old-space-size=9"), "misplaced-option"),
    (CLAUDE, run("uvx", "run", "notes"), "unpinned-package wrong-argument!"),
    (CLAUDE, run("uvx", "--from", "git+ssh://git@git.example/a/b", "b"), "unpinned-package"),
    (CLAUDE, run("npx", "-y", "github:acme/notes#main"), "unpinned-package"),
    (CLAUDE, run("cmd", "C:/", "cat"), "cmd-switch!+"),
    (CLAUDE, run("cmd", "-c", "cat"), "cmd-switch!"),
    (CLAUDE, run("wsl", "bash", "-ic", "npx", "notes"), "shell-syntax!"),
    (CLAUDE, run("sh", "npx -y notes"), "shell-syntax!"),
    (CLAUDE, run("cat", "--stdio", "2>/tmp/log"), "shell-syntax"),
    (CLAUDE, env(A_DIR="/my\\ notes", B="$(date)"), "shell-syntax shell-syntax"),
    (CLAUDE, env(A="${env.A}", B="${HOME}/${{ b }}"), "unexpanded-variable unexpanded-variable"),
    (CLAUDE, run("sh", "-c", "exec node gone.js"), "missing-path!"),
    (CLAUDE, run("env", "A=1", "no-such-program"), "command-not-found!"),
    (CLAUDE, run("cmd", "/c", "docker", "run", "x"), "docker-stdin!+"),
    (CLAUDE, run("sh", "-c", "docker run --rm x"), "docker-stdin!"),
    (CLAUDE, run("docker", "run", "x", "-i"), "docker-stdin!+"),
    (CLAUDE, run("docker", "run", "-di", "x"), "docker-stdin!"),
    (CLAUDE, run("docker", "run -i --rm x"), "joined-arguments!"),
    (CLAUDE, run("docker", "run", "-it", "x"), "docker-tty!+"),
    (CLAUDE, run("uv", "--directory", "gone", "run", "a.py"), "missing-path!"),
    (CLAUDE, run("uv", "run", "--directory", "app", "gone.py"), "missing-path!"),
    (CLAUDE, run("npx", "-y", "tsx@4.0.0", "gone.ts"), "missing-path!"),
    (CLAUDE, run("npx", "-y", FILES, "gone", "~/gone"), "missing-path! missing-path!"),
    (CLAUDE, run("npx", "-y", FILES, "app", "/no/such/folder"), "missing-path"),
    (CLAUDE, run("uvx", "mcp-server-git==1.0", "--repository", "gone"), "missing-path!"),
    (VSCODE, run("node", "${workspaceFolder:project}/gone.js"), "missing-path!"),
    (CLAUDE, run("./crlf.sh"), "not-executable!"),
    (CLAUDE, run("uv", "run", "fastmcp", "run", "gone.py:mcp"), "missing-path!"),
    (
        CLAUDE,
        run("docker", "run", "-i", "--mount", "type=bind,src=/gone,dst=/a", "x"),
        "missing-path",
    ),
    (CLAUDE, run("./moved.py"), "not-executable!"),
    (CLAUDE, run("docker", "run", "-i", "--env-file", "gone", "x"), "missing-path!"),
    (CLAUDE, run("docker", "run", "-i", "-v", "$(pwd):/data", "x"), "shell-syntax"),
    (CLAUDE, run("docker", "run", "-i", "-e", "AWS_SESSION_TOKEN", "x"), "docker-unset-variable"),
    (CLAUDE, run("docker", "docker", "run", "-i", "x"), "wrong-argument!"),
    (CLAUDE, run("node", "--env-file", "gone", "app/server.js"), "missing-path!"),
    (CLAUDE, run("python3", "app/server.js"), "wrong-argument!"),
    (CLAUDE, run("uv", "run", "--project", "gone", "notes"), "missing-path!"),
    (CLAUDE, run("uvx", "@scope/notes"), "wrong-argument!"),
    (CLAUDE, run("npx", "-y"), "nothing-to-run"),
    (CLAUDE, run("npx", "-y", "mcp-remote@1.0.0", "http://notes.example"), "wrong-argument!"),
    (CLAUDE, env(DB_HOST="localhost", DB_PASS="", A_PASS=""), "empty-value empty-value!"),
    (CLAUDE, run("mcpw", "serve", "--mode", "full"), "nothing-to-run!"),
    (CLAUDE, run("mcpw", "serve", "--policy=gone.json", "--", "cat"), "missing-path!"),
    (CLAUDE, run("mcpw", "serve", "--policy", "app", "--", "cat"), "missing-path!"),
    (CLAUDE, run("mcpw", "serve", "--policy=~/a.json", "--", "cat"), "literal-tilde!+"),
    (CLAUDE, run("mcpw", "serve", "--config", "a", "--config=b"), "missing-path! missing-path!"),
    (CLAUDE, run("mcpw", "-v", "serve", "--manifest", "gone.json"), "missing-path!"),
    (CLAUDE, run("env", "A=1", "mcpw", "serve", "--tools", "gone.json"), "missing-path!"),
    (DESKTOP, run("mcpw", "serve", "--policy", "app/server.js", "--", "cat"), "relative-path!"),
    (CLAUDE, run("npx", "-y notes@1.0.0"), "joined-arguments!+"),
    (CLAUDE, run("npx", "-y", "notes@latest"), "unpinned-package"),
    (CLAUDE, run("node", "server.js", cwd="app"), "missing-path! ignored-key"),
    (CLAUDE, run("node app/server.js", "-v"), "command-with-arguments!+"),
    (CLAUDE, run("node", " app/server.js"), "stray-space!+"),
    (CLAUDE, run("node", "'app/server.js'"), "literal-quotes!+"),
    (CLAUDE, run("node", "~/server.js"), "literal-tilde!+"),
    (CLAUDE, run("node", "${workspaceFolder}/a.js"), "unexpanded-variable!"),
    (CLAUDE, run("node", "$HOME/a.js"), "unexpanded-variable!+"),
    (CLAUDE, run("cat", "--dir=C:\temp\new"), "path-escape!+"),
    (CLAUDE, run("cat", "<project-ref>"), "placeholder!"),
    (CLAUDE, run("cat", "/ABSOLUTE/PATH/TO/notes"), "placeholder!"),
    (CLAUDE, run("cat", "--api-key", "your-api-key"), "placeholder!"),
    (CLAUDE, run("cat", "--token=abcd1234efgh"), "literal-secret"),
    (CLAUDE, run("cat", environment={"A": "1"}), "ignored-key!+"),
    (CLAUDE, run("cat", inner=run("cat")), "stray-entry!"),
    (CLAUDE, run("cat", API_URL=URL), "ignored-key"),
    (CLAUDE, {"Command": "cat"}, "no-transport! misspelt-key+"),
    (CLAUDE, env(A_KEY="<your key>"), "placeholder!"),
    (CLAUDE, env(A_KEY="sk-xxxxxxxx", B_KEY="changeme"), "placeholder placeholder"),
    (CLAUDE, env(A_DIR="%APPDATA%\\a"), "unexpanded-variable"),
    (CLAUDE, env(A="${NO_A:-${NO_B}}"), "unexpanded-variable"),
    (CLAUDE, env(MODE="${NO_MODE}", HTTP_PROXY=""), "unset-variable empty-value"),
    (CLAUDE, env(**{"A_TOKEN ": "1"}), "stray-space!+"),
    (CLAUDE, {"type": "http", "url": "${NO_BASE}/mcp"}, "unset-variable!"),
    (CLAUDE, {"type": "http", "url": "${env:HOME}/mcp"}, "url-scheme! unexpanded-variable!+"),
    (CLAUDE, {"type": "http", "url": URL, "headers": {"Authorization": "Bearer "}}, "empty-value!"),
    (DESKTOP, run("cat -u"), "command-with-arguments+"),
    (DESKTOP, run("node", "~/gone.js"), "missing-path! literal-tilde"),
    (DESKTOP, env(PATH="$PATH:/opt/bin"), "unexpanded-variable"),
    (
        CODEX,
        'command = "cat"\nenv = { PATH = "$PATH:/x" }',
        "command-not-found! unexpanded-variable",
    ),
    (CURSOR, {"command": "no-such-program -u"}, "command-not-found!"),
    (VSCODE, env(A_TOKEN="${HOME}"), "unexpanded-variable!+"),
    (GEMINI, run("cat", cwd="gone"), "missing-path!"),
    (OPENCODE, {"type": "local", "command": ["cat -u"]}, "command-with-arguments!+"),
    (OPENCODE, {"type": "local", "command": ["cat"], "env": {"A": "1"}}, "ignored-key!+"),
    (CODEX, 'command = "cat"\ndisabled = true', "ignored-key+"),
    (CODEX, 'command = "cat"\nstartup_timeout_sec = "30"', "wrong-type!"),
    (CODEX, f'url = "{URL}"\nbearer_token_env_var = "NO_TOKEN"', "unset-variable!"),
    (CODEX, f'url = "{URL}"\nheaders = {{ A = "1" }}', "ignored-key+"),
    (
        CODEX,
        'command = "docker"\nargs = ["run", "-i", "-e", "A_KEY", "x"]',
        "docker-unset-variable!",
    ),
]


class Rules(Machine):
    def findings(self, name, entry):
        if name == CODEX:
            self.write(name, f"[mcp_servers.notes]\n{entry}\n")
        else:
            self.write(name, {ROOT_KEYS.get(name, "mcpServers"): {"notes": entry}})
        output = self.start("check", "--json", name, stdout=subprocess.PIPE).communicate()[0]
        return " ".join(
            found["rule"] + "!" * (found["severity"] == "error") + "+" * ("fixable" in found)
            for found in json.loads(output)["findings"]
        )

    def install_programs(self):
        for name in (
            "node",
            "python3",
            "uv",
            "npx",
            "uvx",
            "docker",
            "cmd",
            "wsl",
            "mcpw",
            "../my app/start",
        ):
            self.write(f"bin/{name}", "").chmod(0o755)
        self.write("crlf.sh", "#!/bin/sh\r\n").chmod(0o755)
        self.write("moved.py", "#!/gone/bin/python\n").chmod(0o755)
        self.write("~/notes/a.md", "")
        self.write("app/server.js", "")
        self.write("my app/server.js", "")
        self.env.update(PATH=f"{self.path('bin')}:/usr/bin:/bin", A_KEY="set")

    def test_valid_entries_are_silent(self):
        self.install_programs()
        for name, entry in SILENT:
            with self.subTest(name=name, entry=entry):
                self.assertEqual(self.findings(name, entry), "")

    def test_variants_of_faults(self):
        self.install_programs()
        for name, entry, expected in FAULTY:
            with self.subTest(name=name, entry=entry):
                self.assertEqual(self.findings(name, entry), expected)

    def test_a_wrapped_entry_has_the_findings_of_the_original(self):
        self.install_programs()
        policy = str(self.write("policy.json", {"mode": "full"}))
        wrapper = [str(self.path("bin/mcpw")), "serve", "--name", "notes", "--policy", policy, "--"]
        for name, entry, *expected in SILENT + FAULTY:
            if name == CLAUDE and "args" in entry and "serve" not in entry["args"]:
                wrapped = {**entry, **run(*wrapper, entry["command"], *entry["args"])}
                with self.subTest(entry=entry):
                    self.assertEqual(self.findings(name, wrapped), "".join(expected))

    def run_example(self, prose, language, example, *options):
        self.setUp()
        self.env["PATH"] = f"{Path(MCPW).parent}:/usr/bin:/bin"
        if language != "sh":
            named = re.search(r"In\s`([^`]+)`:", prose)
            name = named[1] if named else CLAUDE
            key = ROOT_KEYS.get(name, "mcpServers")
            self.write(name, f'{{"{key}": {{{example}}}}}' if example[0] == '"' else example)
            example = f"mcpw check {name}"
        script = " ".join([example.strip(), *options])
        done = subprocess.run(
            ["sh", "-c", script], cwd=self.project, env=self.env, capture_output=True
        )
        return done.stdout.decode()

    def test_each_example_gives_its_rule(self):
        for rule, prose, language, example in SECTIONS:
            with self.subTest(rule):
                self.assertIn(f"[{rule}]\n", self.run_example(prose, language, example))
                portable = self.run_example(prose, language, example, "--portable")
                self.assertEqual(f"[{rule}]\n" not in portable, "*(machine)*" in prose)

    def test_manual_catalogue_and_sources_agree(self):
        sarif = json.loads(self.mcpw("check", "--format", "sarif", status=2).stdout)
        catalogue = [rule["id"] for rule in sarif["runs"][0]["tool"]["driver"]["rules"]]
        self.assertEqual([section[0] for section in SECTIONS], catalogue)
        source = "".join(path.read_text() for path in (ROOT / "lib").rglob("*.c"))
        used = {name.lower().replace("_", "-") for name in re.findall(r"\bMW_RULE_(\w+)", source)}
        self.assertEqual(used, set(catalogue))
        for path in (ROOT / "lib/commands/check").glob("*.c"):
            self.assertNotRegex(path.read_text(), r'\.rule = "', "use the rule's constant")
