"""Real clients, each installed on a scratch machine with no network and a stub for its model."""

import json
import os
import shutil
import subprocess
import sys
from abc import ABC, abstractmethod
from dataclasses import dataclass
from pathlib import Path

from model_apis import Json
from stub_model import PORT, Task

HERE = Path(__file__).resolve().parent
URL = f"http://127.0.0.1:{PORT}"
UNSHARE = ["unshare", "--map-root-user", "--net", "--mount-proc", "--pid", "--kill-child"]
HANG_SECONDS = 180
# Copilot CLI needs root certificates even for plain HTTP.
FROM_REAL_ETC = ("ld.so.cache", "ssl/certs/ca-certificates.crt", "pki/tls/certs/ca-bundle.crt")


def obstacle() -> str | None:
    """Why the clients cannot run here, if they cannot."""
    if not os.environ.get("MCPW_TEST_CLIENTS"):
        return "MCPW_TEST_CLIENTS is not set"
    for program in ("node", "git", "unshare", "mount"):
        if not shutil.which(program):
            return f"{program} is not installed"
    probe = subprocess.run([*UNSHARE, "true"], capture_output=True, text=True)
    return f"namespaces are not available: {probe.stderr.strip()}" if probe.returncode else None


@dataclass
class Turn:
    first: str  # What the first request showed the model.
    answered: list[str]  # The tools whose results reached the model.
    calls: list[tuple[str, Json]]  # What reached the servers.


class Client(ABC):
    """Making one replaces the last machine in `scratch`.

    Prompts hold paths, so only requests from the same `scratch` can be compared.
    """

    name: str  # As mcpw has it.
    config_name: str  # The file that lists its servers, below the home folder.

    def __init__(self, scratch: Path, model: str = "") -> None:
        self.model = model
        self.root = scratch.resolve() / "machine"
        self.home, self.etc = self.root / "home", self.root / "etc"
        self.project, self.config = self.home / "project", self.home / self.config_name
        if self.root.exists():
            shutil.rmtree(self.root)
        self.project.mkdir(parents=True)
        (self.root / "tmp").mkdir()
        self.write(self.etc / "passwd", f"dev:x:0:0::{self.home}:/bin/bash\n")
        self.write(self.etc / "hosts", "127.0.0.1 localhost\n")
        for name in FROM_REAL_ETC:
            if Path("/etc", name).exists():
                self.write(self.etc / name, Path("/etc", name).read_bytes())
        programs = Path(os.environ["MCPW_TEST_CLIENTS"]).resolve() / ".bin"
        self.env = {
            "PATH": f"{programs}:{Path(str(shutil.which('node'))).parent}:/usr/bin:/bin",
            "HOME": str(self.home),
            "PWD": str(self.project),
            "TMPDIR": str(self.root / "tmp"),
            "LANG": "C.UTF-8",
            # The stub is no proxy, so a request for the internet fails without a wait for DNS.
            "HTTPS_PROXY": URL,
            "NO_PROXY": "127.0.0.1",
        }
        subprocess.run(["git", "init", "-q", self.project], env=self.env, check=True)
        self.command = self.set_up()

    @abstractmethod
    def set_up(self) -> list[str]:
        """Point the client at the stub. Returns the command of one turn."""

    @abstractmethod
    def register(self, server: str, entry: Json) -> None:
        """Add a server to the config, and allow all its tools."""

    def write(self, path: Path, content: str | bytes | Json) -> Path:
        text = json.dumps(content, indent=2) if isinstance(content, dict) else content
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode() if isinstance(text, str) else text)
        return path

    def put(self, key: str, server: str, entry: Json) -> None:
        config = json.loads(self.config.read_text())
        config.setdefault(key, {})[server] = entry
        self.write(self.config, config)

    def add_server(self, server: str, tools: list[Json], instructions: str = "") -> list[str]:
        """Returns its command line."""
        script = {"tools": tools, "instructions": instructions}
        files = [HERE / "logging_server.py", self.write(self.root / f"{server}.json", script)]
        args = [*map(str, files), str(self.root / "calls")]
        self.register(server, {"command": sys.executable, "args": args})
        return [sys.executable, *args]

    def run(self, *command: str | Path, tasks: tuple[Task, ...] = ()) -> str:
        job = {"command": command, "env": self.env, "tasks": tasks}
        job |= {"etc": str(self.etc), "record": str(self.root / "record.json")}
        job_file = self.write(self.root / "job.json", json.dumps(job, default=str))
        done = subprocess.run(
            [*UNSHARE, sys.executable, "-B", HERE / "stub_model.py", job_file],
            cwd=self.project,
            env={"PATH": os.defpath},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            timeout=HANG_SECONDS,
        )
        if done.returncode:
            raise RuntimeError(f"{command} exited {done.returncode}:\n{done.stdout}{done.stderr}")
        return done.stdout

    def turn(self, *tasks: Task) -> Turn:
        """Give the client one prompt, which the model answers by trying each task."""
        log, record = self.write(self.root / "calls", ""), self.root / "record.json"
        record.unlink(missing_ok=True)
        output = self.run(*self.command, tasks=tasks)
        if not record.exists():
            raise RuntimeError(f"{self.name} stopped before the model had finished:\n{output}")
        calls = [(name, given) for name, given in map(json.loads, log.read_text().splitlines())]
        return Turn(calls=calls, **json.loads(record.read_text()))


class ClaudeCode(Client):
    name, config_name = "claude-code", ".claude.json"

    def set_up(self) -> list[str]:
        projects = {str(self.project): {"hasTrustDialogAccepted": True}}
        self.write(self.config, {"hasCompletedOnboarding": True, "projects": projects})
        self.env |= {
            "ANTHROPIC_BASE_URL": URL,
            "ANTHROPIC_API_KEY": "stub",
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
            "CLAUDE_CODE_TMPDIR": self.env["TMPDIR"],
            # Otherwise the first request does not wait for the servers.
            "MCP_CONNECTION_NONBLOCKING": "0",
            "MCP_CONNECT_TIMEOUT_MS": "60000",
        }
        return ["claude", "-p", "go"]

    def register(self, server: str, entry: Json) -> None:
        self.put("mcpServers", server, entry)
        rules = [f"mcp__{name}" for name in json.loads(self.config.read_text())["mcpServers"]]
        self.write(self.home / ".claude/settings.json", {"permissions": {"allow": rules}})


class Codex(Client):
    name, config_name = "codex", ".codex/config.toml"

    def set_up(self) -> list[str]:
        lines = [
            f'model = "{self.model}"' if self.model else "",
            'model_provider = "stub"',
            f'model_providers.stub = {{ name = "stub", base_url = "{URL}/v1" }}',
            f'[projects."{self.project}"]',
            'trust_level = "trusted"\n',
        ]
        self.write(self.config, "\n".join(lines))
        return ["codex", "exec", "go"]

    def register(self, server: str, entry: Json) -> None:
        # The first request waits only for required servers.
        entry |= {"required": True, "default_tools_approval_mode": "approve"}
        with self.config.open("a") as file:
            print(f"[mcp_servers.{server}]", file=file)
            file.writelines(f"{key} = {json.dumps(value)}\n" for key, value in entry.items())


class GeminiCli(Client):
    name, config_name = "gemini-cli", ".gemini/settings.json"

    def set_up(self) -> list[str]:
        settings = {
            "model": {"name": self.model},
            "privacy": {"usageStatisticsEnabled": False},
            "security": {"auth": {"selectedType": "gemini-api-key"}},
        }
        self.write(self.config, settings)
        self.write(self.home / ".gemini/trustedFolders.json", {str(self.project): "TRUST_FOLDER"})
        self.env |= {
            "GOOGLE_GEMINI_BASE_URL": URL,
            "GEMINI_API_KEY": "stub",
            "GEMINI_CLI_NO_RELAUNCH": "true",
        }
        return ["gemini", "-p", "go"]

    def register(self, server: str, entry: Json) -> None:
        self.put("mcpServers", server, {**entry, "trust": True})


class OpenCode(Client):
    name, config_name = "opencode", ".config/opencode/opencode.json"

    def set_up(self) -> list[str]:
        provider = {
            "npm": "@ai-sdk/openai-compatible",
            "options": {"baseURL": f"{URL}/v1", "apiKey": "stub"},
            "models": {"stub": {}},
        }
        self.write(self.config, {"model": "stub/stub", "provider": {"stub": provider}})
        for feature in ("AUTOUPDATE", "DEFAULT_PLUGINS", "MODELS_FETCH"):
            self.env[f"OPENCODE_DISABLE_{feature}"] = "1"
        self.env |= {"npm_config_offline": "true", "npm_config_fetch_retries": "0"}
        return ["opencode", "run", "--title", "test", "go"]

    def register(self, server: str, entry: Json) -> None:
        self.put("mcp", server, {"type": "local", "command": [entry["command"], *entry["args"]]})


class CopilotCli(Client):
    name, config_name = "copilot-cli", ".copilot/mcp-config.json"

    def set_up(self) -> list[str]:
        self.write(self.config, {"mcpServers": {}})
        is_claude = self.model.startswith("claude")
        self.env |= {
            "COPILOT_OFFLINE": "true",
            "COPILOT_AUTO_UPDATE": "false",
            "COPILOT_MODEL": self.model,
            "COPILOT_PROVIDER_TYPE": "anthropic" if is_claude else "openai",
            "COPILOT_PROVIDER_BASE_URL": URL if is_claude else f"{URL}/v1",
            "COPILOT_PROVIDER_API_KEY": "stub",
        }
        # Its first start unpacks 200 MB, which outlives the machine. The rest of its cache must
        # not, as it holds the servers' lists of tools.
        unpacked, cache = self.root.parent / "copilot-unpacked", self.home / ".cache/copilot"
        unpacked.mkdir(exist_ok=True)
        cache.mkdir(parents=True)
        (cache / "pkg").symlink_to(unpacked)
        return ["copilot", "-p", "go"]

    def register(self, server: str, entry: Json) -> None:
        self.put("mcpServers", server, {"type": "local", **entry, "tools": ["*"]})
        self.command += ["--allow-tool", server]
