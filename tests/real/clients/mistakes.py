"""Configs with one mistake each, for every key of an entry and for the file, in five clients."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

# What a client does with a case. verdicts.json has one of these for each.
STARTS, SKIPS, REFUSES_FILE = ".", "s", "F"
NEIGHBOUR = "neighbour"  # A sound entry that every config has.
MISSING = object()
VALUES = [MISSING, None, True, False, 5000, 0, -1, 1.5, "word", "", "5000"]
VALUES += [[], ["word"], [1], [None], {}, {"A": "word"}, {"A": 1}, {"A": None}, {"A": {}}]
SHARED_KEYS = "type command args env cwd url headers enabled disabled timeout oauth unheard_of"
TYPES = ["stdio", "local", "http", "remote", "sse", "streamable-http", "streamableHttp", "HTTP"]
NAMES = ["a b", "a.b", "a/b", "a_b", "a__b", "a:b", "a@b", "-a", "1", "é", "", "workspace"]


@dataclass
class Dialect:
    root: str
    own_keys: str
    local: dict[str, Any]
    remote: dict[str, Any]
    # Values that are worth trying for one key only, such as the words of an enumeration.
    own_values: dict[str, list[Any]]


DIALECTS = {
    "claude-code": Dialect(
        "mcpServers",
        "headersHelper alwaysLoad oauth.clientId oauth.callbackPort oauth.scopes"
        " oauth.authServerMetadataUrl",
        {"command": "PROGRAM"},
        {"type": "http", "url": "ADDRESS"},
        {"oauth.authServerMetadataUrl": ["https://127.0.0.1/a", "http://127.0.0.1/a"]},
    ),
    "codex": Dialect(
        "mcp_servers",
        "env_vars http_headers env_http_headers bearer_token bearer_token_env_var enabled_tools"
        " disabled_tools http_headers_helper http_headers_helper_env_vars scopes required tools"
        " startup_timeout_sec startup_timeout_ms tool_timeout_sec auth environment_id name"
        " default_tools_approval_mode oauth_resource omit_tools_from startup_readiness"
        " supports_parallel_tool_calls tool_input_schema_max_bytes oauth.client_id",
        {"command": "PROGRAM"},
        {"url": "ADDRESS"},
        {
            "default_tools_approval_mode": ["auto", "prompt", "writes", "approve"],
            "auth": ["oauth", "chatgpt"],
            "startup_readiness": ["connection", "catalog"],
            "omit_tools_from": [["code_mode", "deferred", "direct"]],
            "env_vars": [[{"name": "A"}]],
            "tools": [{"A": {"approval_mode": mode}} for mode in ("approve", "always")],
        },
    ),
    "gemini-cli": Dialect(
        "mcpServers",
        "httpUrl trust description includeTools excludeTools authProviderType targetAudience"
        " targetServiceAccount",
        {"command": "PROGRAM"},
        {"url": "ADDRESS"},
        {"authProviderType": ["dynamic_discovery"]},
    ),
    "opencode": Dialect(
        "mcp",
        "environment codemode oauth.clientId oauth.clientSecret oauth.scope oauth.callbackPort",
        {"type": "local", "command": ["PROGRAM"]},
        {"type": "remote", "url": "ADDRESS"},
        {"command": [["PROGRAM", 1]]},
    ),
    "copilot-cli": Dialect(
        "mcpServers",
        "tools deferTools oauthClientId oauthPublicClient oauthGrantType oidc filterMapping",
        {"command": "PROGRAM"},
        {"type": "http", "url": "ADDRESS"},
        {
            "deferTools": ["auto", "never"],
            "oauthGrantType": ["authorization_code", "client_credentials"],
            "filterMapping": ["none", "markdown", "hidden_characters", {"A": "none"}],
        },
    ),
}
# Each turns the text of a sound config into that of a case.
FILE_MISTAKES: dict[str, Callable[[str], str]] = {
    "comment": lambda text: "// a comment\n" + text,
    "block comment": lambda text: "/* a comment */\n" + text,
    "trailing comma": lambda text: text.replace("}}", "},}", 1),
    "byte order mark": lambda text: "\ufeff" + text,
    "key twice": lambda text: text.replace('"command"', '"command": "x", "command"', 1).replace(
        '"command": "x", "command" =', '"command" = "x", "command" ='
    ),
    "wrong root": lambda text: text.replace("mcp", "my", 1),
    "cut short": lambda text: text.rstrip()[:-1],
}


@dataclass
class Case:
    group: str  # The row of verdicts.json.
    name: str
    entry: Any


def changed(entry: dict[str, Any], path: str, value: Any) -> dict[str, Any]:
    key, _, inner = path.partition(".")
    rest = {name: old for name, old in entry.items() if name != key}
    return rest if value is MISSING else rest | {key: {inner: value} if inner else value}


def values_for(client: str, key: str) -> list[Any]:
    """Text for a program, folder or URL is a real one, as the question is about its type."""
    real = {"command": "PROGRAM", "cwd": "/", "url": "ADDRESS", "httpUrl": "ADDRESS"}.get(key)
    values = [real if real and value in ("word", "5000") else value for value in VALUES]
    values = [[real] if real and value == ["word"] else value for value in values]
    values += TYPES if key == "type" else DIALECTS[client].own_values.get(key, [])
    lacks_null = client == "codex"
    return [v for v in values if not (lacks_null and v in (None, [None], {"A": None}))]


def cases_of(client: str) -> list[Case]:
    dialect = DIALECTS[client]
    rows = [
        (f"{side} {key}", changed(sound, key, value))
        for side, sound in (("local", dialect.local), ("remote", dialect.remote))
        for key in f"{SHARED_KEYS} {dialect.own_keys}".split()
        for value in values_for(client, key)
    ]
    for switch in ({"enabled": True}, {"enabled": False}, {"disabled": True}):
        entries: list[dict[str, Any]] = [dialect.local, changed(dialect.local, "command", 1), {}]
        rows += [("switch", entry | switch) for entry in entries]
    rows += [("entry", value) for value in values_for(client, "") if value is not MISSING]
    cases = [Case(group, f"case{n}", entry) for n, (group, entry) in enumerate(rows)]
    return cases + [Case("name", name, dialect.local) for name in NAMES]


def toml(value: Any) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{toml(key)} = {toml(item)}" for key, item in value.items()) + "}"
    return f"[{', '.join(map(toml, value))}]" if isinstance(value, list) else json.dumps(value)


def config_text(client: str, cases: list[Case], program: str, address: str) -> str:
    """`program` and `address` may hold {}, which stands for a word that tells the cases apart."""
    dialect, members = DIALECTS[client], []
    for case in [Case("", NEIGHBOUR, dialect.local), *cases]:
        entry = toml(case.entry) if client == "codex" else json.dumps(case.entry)
        entry = entry.replace("PROGRAM", program.format(mark_of(case.name)))
        entry = entry.replace("ADDRESS", address.format(mark_of(case.name)))
        members.append(json.dumps(case.name) + (" = " if client == "codex" else ": ") + entry)
    if client == "codex":
        return "\n".join([f"[{dialect.root}]", *members, ""])
    return f'{{"{dialect.root}": {{' + ",\n".join(members) + "}}\n"


def mark_of(name: str) -> str:
    return "m" + name.encode().hex()
