"""Picking servers from the clients' configs, and agreeing to a project's."""

from __future__ import annotations

import json
import typing
from collections.abc import Awaitable, Callable, Coroutine, Iterable, Mapping, Sequence
from ctypes import c_size_t, c_void_p, pointer
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Literal, TypedDict

from ._calling import Context, Handle, StrPath, call, choice, pairs, text, texts
from ._native import lib, mcpw_config_options, mcpw_consent_fn, mcpw_endpoint
from ._records import from_json, rendered
from .errors import ArgumentError, FileError

if TYPE_CHECKING:
    from typing_extensions import Unpack

__all__ = [
    "Config",
    "Entry",
    "Finding",
    "Related",
    "Selection",
    "read_config",
    "revoke_trust",
    "trust",
]

Paths = StrPath | Iterable[StrPath]
Platform = Literal["native", "linux", "macos", "windows"]
Transport = Literal["auto", "stdio", "http", "sse"]


@dataclass(frozen=True, kw_only=True)
class Related:
    """A second place that explains a finding."""

    message: str | None = None
    file: Path
    line: int | None = None
    column: int | None = None


@dataclass(frozen=True, kw_only=True)
class Finding:
    rule: str
    severity: Literal["note", "warning", "error"]
    message: str
    hint: str | None = None
    client: str | None = None
    server: str | None = None
    tool: str | None = None
    file: Path | None = None
    line: int | None = None
    column: int | None = None
    excerpt: str | None = None
    related: Related | None = None
    tokens: int = 0
    fixable: bool = False


@dataclass(frozen=True, kw_only=True)
class Entry:
    """One server in one client."""

    name: str
    client: str
    project: Path | None = None
    plugin: str | None = None
    """The plugin or extension that brings it."""
    scope: Literal["user", "project", "local", "system", "direct"]
    state: Literal["ready", "disabled", "shadowed", "untrusted", "invalid"]
    reason: str | None = None
    hint: str | None = None
    remote: bool
    summary: str = ""
    env_keys: tuple[str, ...] = ()
    header_keys: tuple[str, ...] = ()
    file: Path | None = None
    line: int | None = None
    column: int | None = None


@dataclass(frozen=True, kw_only=True)
class Config:
    entries: tuple[Entry, ...]
    findings: tuple[Finding, ...]


class Selection(TypedDict, total=False):
    """The keywords by which every call picks its servers. With none, it discovers them."""

    clients: str | Iterable[str]
    servers: str | Iterable[str]
    dialect: str
    trust_project: bool
    # Only the calls of mcpw.aio take an `async def`.
    consent: Callable[[Entry], bool | Awaitable[bool]]
    # The servers of a running proxy, by its id.
    proxy: str
    # One server without a config.
    command: Sequence[StrPath]
    url: str
    headers: Mapping[str, str]
    transport: Transport
    tools_file: StrPath
    manifest: StrPath
    openapi: StrPath
    base_url: str
    name: str
    # The machine, where it is not that of this process.
    cwd: StrPath
    env: Mapping[str, str]
    platform: Platform


def _entries(pointers: Sequence[int]) -> tuple[Entry, ...]:
    report = rendered(lib.mcpw_entries_render, (c_void_p * len(pointers))(*pointers), len(pointers))
    return tuple(from_json(Entry, entry) for entry in json.loads(report))


def _direct_endpoint(selection: Selection) -> mcpw_endpoint | None:
    if not selection.keys() & {"command", "url", "tools_file", "manifest", "openapi", "base_url"}:
        return None
    return mcpw_endpoint(
        argv=texts(selection.get("command")),
        url=text(selection.get("url")),
        headers=pairs(selection.get("headers"), ": "),
        tools_file=text(selection.get("tools_file")),
        manifest=text(selection.get("manifest")),
        openapi=text(selection.get("openapi")),
        base_url=text(selection.get("base_url")),
        transport=choice(selection.get("transport", "auto"), typing.get_args(Transport)),
    )


def _agrees(answer: object) -> bool:
    """An unawaited coroutine is true, and would agree to everything."""
    if isinstance(answer, Awaitable):
        if isinstance(answer, Coroutine):
            answer.close()
        raise ArgumentError("`consent` is asynchronous", "use the call of mcpw.aio")
    return bool(answer)


def load(configs: Paths | None, selection: Selection) -> tuple[Context, Handle]:
    for keyword in selection.keys() - Selection.__annotations__.keys():
        raise TypeError(f"unexpected keyword argument {keyword!r}")
    platform = choice(selection.get("platform", "native"), typing.get_args(Platform))
    context = Context(selection.get("cwd"), selection.get("env"), platform)
    direct = _direct_endpoint(selection)
    options = mcpw_config_options(
        files=texts(configs),
        dialect=text(selection.get("dialect")),
        clients=texts(selection.get("clients")),
        servers=texts(selection.get("servers")),
        direct=pointer(direct) if direct else None,
        direct_name=text(selection.get("name")),
        trust_project=selection.get("trust_project", False),
        proxy=text(selection.get("proxy")),
    )
    if options.files and not options.files[0]:
        raise ArgumentError("`configs` is empty", "pass None to discover the machine's configs")
    if "consent" in selection:
        consent = selection["consent"]
        options.consent = mcpw_consent_fn(
            context.guard(lambda _, entry: _agrees(consent(_entries([entry])[0])), False)
        )
    return context, context.run(
        lambda: Handle(lib.mcpw_config_load, lib.mcpw_config_free, context, options)
    )


def load_servers(configs: Paths | None, selection: Selection) -> tuple[Context, Handle]:
    """For a call that connects, to which a mistyped path must not look like a light stack."""
    context, config = load(configs, selection)
    call(lib.mcpw_config_require_entries, config)
    return context, config


def read_config(configs: Paths | None = None, **selection: Unpack[Selection]) -> Config:
    """The servers in these files, or in all clients' files. Starts nothing."""
    _, config = load(configs, selection)
    entries = [
        lib.mcpw_config_entry_at(config, i) for i in range(lib.mcpw_config_entry_count(config))
    ]
    findings = [
        lib.mcpw_config_finding_at(config, i) for i in range(lib.mcpw_config_finding_count(config))
    ]
    return Config(
        entries=_entries(entries),
        findings=tuple(
            from_json(Finding, json.loads(rendered(lib.mcpw_finding_render, f))) for f in findings
        ),
    )


def trust(**selection: Unpack[Selection]) -> tuple[Entry, ...]:
    """Agree to this project's entries until they change, and return those that were waiting."""
    agreed: list[Entry] = []

    def agree(entry: Entry) -> bool:
        agreed.append(entry)
        return True

    selection["consent"] = agree
    for finding in read_config(**selection).findings:
        if finding.rule == "trust-store":
            raise FileError(finding.message, finding.hint)
    return tuple(agreed)


def revoke_trust(*, cwd: StrPath | None = None, env: Mapping[str, str] | None = None) -> int:
    """Forget the consent to this project's entries, and return how many there were."""
    revoked = c_size_t()
    call(lib.mcpw_trust_revoke, Context(cwd, env), revoked)
    return revoked.value
