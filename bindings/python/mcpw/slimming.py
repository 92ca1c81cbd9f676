"""Putting the proxy in front of the servers in clients' configs, and taking it away again."""

from __future__ import annotations

import typing
from collections.abc import Iterable, Mapping
from ctypes import pointer
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from ._calling import Context, Handle, StrPath, call, choice, text, texts, token_budget
from ._native import lib, mcpw_config_options, mcpw_slim_options
from ._records import Report, report_of
from .configs import Paths, Selection, load_servers
from .errors import ArgumentError
from .tokens import Tokenizer
from .weighing import Protocol, scan_options

if TYPE_CHECKING:
    from typing_extensions import Unpack

__all__ = ["Pin", "Slim", "SlimClient", "SlimFile", "SlimServer", "slim", "unslim"]

SlimMode = Literal["auto", "full", "grouped", "search", "code", "brief"]


@dataclass(frozen=True, kw_only=True)
class Pin:
    tool: str
    file: Path | None = None
    """The file that names the tool; None if it is pinned because it is used."""


@dataclass(frozen=True, kw_only=True)
class SlimServer:
    name: str
    client: str
    project: Path | None = None
    file: Path
    action: Literal["leave", "wrap", "keep", "update", "unwrap", "failed", "off", "hide", "restore"]
    reason: str | None = None
    note: str | None = None
    policy: Path | None = None
    mode: SlimMode | None = None
    tools: int | None = None
    now_tokens: int | None = None
    full_tokens: int | None = None
    search_tokens: int | None = None
    planned_tokens: int | None = None
    startup_ms: int | None = None
    use: Literal["unknown", "unused", "used"]
    calls: int | None = None
    deferred: bool
    pins: tuple[Pin, ...]
    brief_tokens: int | None = None
    now_upfront_tokens: int | None = None
    """What its client sends of it before the first prompt, in the tokens of that client's model."""
    planned_upfront_tokens: int | None = None
    memory_bytes: int | None = None
    trims: bool
    conversations: int | None = None
    """The evidence for pruning: the conversations that had the server, over `days` days."""
    days: int | None = None
    hidden: tuple[str, ...] = ()


@dataclass(frozen=True, kw_only=True)
class SlimClient:
    """What the servers cost one client, now and once the plan is carried out."""

    client: str
    model: str | None = None
    assumption: str | None = None
    tokenizer: str
    now_upfront_tokens: int
    planned_upfront_tokens: int
    now_memory_bytes: int | None = None
    planned_memory_bytes: int | None = None


@dataclass(frozen=True, kw_only=True)
class SlimFile:
    path: Path
    diff: str
    backup: Path | None = None


@dataclass(frozen=True, kw_only=True)
class Slim(Report):
    applied: bool
    clients: tuple[SlimClient, ...]
    servers: tuple[SlimServer, ...]
    files: tuple[SlimFile, ...]

    def apply(self) -> Slim:
        """Carry out this plan. If an entry fails, the rest is done and FileError is raised."""
        context: Context = vars(self)["_context"]
        context.wait(lambda: call(lib.mcpw_slim_apply, self._handle))
        return _report(context, self._handle)


def _report(context: Context, handle: Handle) -> Slim:
    report = report_of(Slim, lib.mcpw_slim_render, handle)
    vars(report)["_context"] = context
    return report


def slim(
    configs: Paths | None = None,
    *,
    mode: SlimMode | None = None,
    result_budget: int | None = None,
    prune: bool = False,
    tracked: bool = False,
    program: StrPath | None = None,
    tokenizer: Tokenizer | None = None,
    timeout: float | None = None,
    protocol: Protocol = "legacy",
    **selection: Unpack[Selection],
) -> Slim:
    """Weigh the servers and plan to wrap or prune them. Nothing changes until `apply()`."""
    context, config = load_servers(configs, selection)
    options = mcpw_slim_options(
        program=text(program),
        scan=pointer(scan_options(context, tokenizer, timeout, protocol)),
        mode=0 if mode is None else 1 + choice(mode, typing.get_args(SlimMode)),
        tracked=tracked,
        prune=prune,
        result_budget=token_budget(result_budget),
    )
    handle = context.wait(lambda: Handle(lib.mcpw_slim_plan, lib.mcpw_slim_free, config, options))
    return _report(context, handle)


def unslim(
    configs: Paths | None = None,
    *,
    clients: str | Iterable[str] | None = None,
    servers: str | Iterable[str] | None = None,
    dialect: str | None = None,
    dry_run: bool = False,
    cwd: StrPath | None = None,
    env: Mapping[str, str] | None = None,
) -> Slim:
    """Unwrap the entries of these files, or of all that were wrapped, and take back pruning."""
    context = Context(cwd, env)
    selection = mcpw_config_options(
        files=texts(configs), clients=texts(clients), servers=texts(servers), dialect=text(dialect)
    )
    if selection.files and not selection.files[0]:
        raise ArgumentError("`configs` is empty", "pass None to unwrap every file")
    plan = _report(context, Handle(lib.mcpw_slim_plan_undo, lib.mcpw_slim_free, context, selection))
    return plan if dry_run else plan.apply()
