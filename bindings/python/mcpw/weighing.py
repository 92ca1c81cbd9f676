"""Scans, snapshots and their differences."""

from __future__ import annotations

import typing
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from ._calling import Context, Handle, StrPath, call, choice, milliseconds, text
from ._native import lib, mcpw_gate, mcpw_progress_fn, mcpw_scan_options
from ._records import Format, Report, rendered, report_of
from .configs import Paths, Selection, load_servers
from .tokens import Tokenizer, open_tokenizer

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from .transcripts import Usage

__all__ = [
    "Diff",
    "DistinctTotals",
    "ServerChange",
    "ServerWeight",
    "Snapshot",
    "ToolChange",
    "ToolWeight",
    "TotalChange",
    "Totals",
    "diff",
    "scan",
]

Protocol = Literal["legacy", "modern"]
Status = Literal["ok", "error", "timeout", "disabled", "auth", "untrusted", "shadowed"]
Change = Literal["same", "added", "removed", "changed"]
Progress = Callable[[int, int], object]
"""Is told how many servers are done, and of how many."""


@dataclass(frozen=True, kw_only=True)
class ToolWeight:
    name: str
    tokens: int
    chars: int | None = None
    estimate: int | None = None
    description_chars: int | None = None
    schema_chars: int | None = None
    hash: str | None = None
    filtered: bool = False


@dataclass(frozen=True, kw_only=True)
class ServerWeight:
    name: str
    client: str
    project: Path | None = None
    plugin: str | None = None
    source_path: Path | None = None
    transport: str | None = None
    legacy_sse: bool = False
    enabled: bool
    status: Status
    error: str | None = None
    hint: str | None = None
    stderr: str | None = None
    warnings: tuple[str, ...] = ()
    env_keys: tuple[str, ...] = ()
    header_keys: tuple[str, ...] = ()
    server_version: str | None = None
    protocol_version: str | None = None
    tools: tuple[ToolWeight, ...]
    total_tokens: int
    total_chars: int
    wire_tokens: int | None = None
    instruction_tokens: int | None = None
    instructions_hash: str | None = None
    upfront_tokens: int | None = None
    sent_tokens: int | None = None
    later_tokens: int | None = None
    window_percent: float
    prompts: int | None = None
    resources: int | None = None
    startup_ms: int | None = None
    memory_bytes: int | None = None
    distinct_name: str
    """Equal in the rows of one server, whatever clients call it."""
    proxied: bool = False


@dataclass(frozen=True, kw_only=True)
class Totals:
    """Sums over one client's window, or over all servers."""

    client: str | None = None
    project: Path | None = None
    servers: int
    ok: int
    failed: int
    disabled: int
    tools: int
    tokens: int
    chars: int
    wire_tokens: int
    instruction_tokens: int
    upfront_tokens: int
    window_percent: float | None = None
    model: str | None = None
    assumption: str | None = None
    model_tokenizer: str | None = None
    model_window: int | None = None
    sent_tokens: int | None = None
    sent_percent: float | None = None
    later_tokens: int | None = None


@dataclass(frozen=True, kw_only=True)
class DistinctTotals:
    """Sums in which a server counts once, however many clients have it."""

    servers: int
    ok: int
    tools: int
    tokens: int
    memory_bytes: int | None = None


@dataclass(frozen=True, kw_only=True)
class Snapshot(Report):
    tokenizer: str
    scanned_at: str
    context_window: int
    servers: tuple[ServerWeight, ...]
    clients: tuple[Totals, ...]
    totals: Totals
    distinct_totals: DistinctTotals
    file_errors: tuple[str, ...] = ()

    @staticmethod
    def load(path: StrPath) -> Snapshot:
        """Read a file that this library or mcp-weight wrote."""
        handle = Handle(
            lib.mcpw_snapshot_load, lib.mcpw_snapshot_free, Context(), text(path), borrows=False
        )
        return _snapshot_of(handle)

    def render(
        self,
        format: Format = "text",
        *,
        width: int = 0,
        color: bool = False,
        verbose: bool = False,
        usage: Usage | None = None,
    ) -> str:
        """What the command prints. With `usage`, all but JSON show what was never used."""
        return rendered(
            self._render,
            self._handle,
            format=format,
            width=width,
            color=color,
            verbose=verbose,
            usage=usage._handle._as_parameter_ if usage else None,
        )

    def save(self, path: StrPath) -> None:
        """Write a file that is fit to commit."""
        call(lib.mcpw_snapshot_save, self._handle, Context(), text(path))

    def check_budget(self, tokens: int) -> None:
        """Raise LimitError if a client takes more, or IncompleteError if that is not known."""
        call(lib.mcpw_snapshot_check_budget, self._handle, tokens)


def _snapshot_of(handle: Handle) -> Snapshot:
    tokenizer = lib.mcpw_snapshot_tokenizer(handle).decode()
    return report_of(Snapshot, lib.mcpw_snapshot_render, handle, tokenizer=tokenizer)


@dataclass(frozen=True, kw_only=True)
class ToolChange:
    name: str
    change: Change
    before_tokens: int
    after_tokens: int
    delta_tokens: int


@dataclass(frozen=True, kw_only=True)
class ServerChange:
    key: str
    name: str
    client: str
    change: Change
    comparable: bool
    before_status: Status | Literal["-"]
    after_status: Status | Literal["-"]
    before_tokens: int
    after_tokens: int
    delta_tokens: int
    delta_instruction_tokens: int
    instructions_changed: bool
    before_tools: int
    after_tools: int
    tools: tuple[ToolChange, ...]


@dataclass(frozen=True, kw_only=True)
class TotalChange:
    before_tokens: int
    after_tokens: int
    delta_tokens: int
    delta_percent: float
    before_tools: int
    after_tools: int
    delta_tools: int
    growth_tokens: int
    growth_percent: float


@dataclass(frozen=True, kw_only=True)
class Diff(Report):
    servers: tuple[ServerChange, ...]
    totals: TotalChange

    def check_gate(self, *, tokens: float | None = None, percent: float | None = None) -> None:
        """Raise LimitError if the stack grew by more, or IncompleteError if that is not known."""
        gate = mcpw_gate(
            tokens=tokens or 0,
            percent=percent or 0,
            has_tokens=tokens is not None,
            has_percent=percent is not None,
        )
        call(lib.mcpw_diff_check_gate, self._handle, gate)


def scan_options(
    context: Context,
    tokenizer: Tokenizer | None,
    timeout: float | None,
    protocol: Protocol,
    progress: Progress | None = None,
) -> mcpw_scan_options:
    handle = None if tokenizer is None else open_tokenizer(tokenizer, context)
    options = mcpw_scan_options(
        tokenizer=handle._as_parameter_ if handle else None,
        timeout_ms=milliseconds(timeout),
        protocol=choice(protocol, typing.get_args(Protocol)),
    )
    options.keep_alive = handle
    if progress:
        tell = progress
        options.progress = mcpw_progress_fn(
            context.guard(lambda _, done, total, _name: tell(done, total), None)
        )
    return options


def scan(
    configs: Paths | None = None,
    *,
    tokenizer: Tokenizer | None = None,
    timeout: float | None = None,
    context_window: int | None = None,
    protocol: Protocol = "legacy",
    progress: Progress | None = None,
    **selection: Unpack[Selection],
) -> Snapshot:
    """Connect to the servers and weigh them. One that fails is a row, not an exception.

    Without `tokenizer` and `context_window`, what a client sends is weighed for its own model.
    """
    context, config = load_servers(configs, selection)
    options = scan_options(context, tokenizer, timeout, protocol, progress)
    options.context_window = context_window or 0
    handle = context.wait(
        lambda: Handle(
            lib.mcpw_scan_run, lib.mcpw_snapshot_free, context, config, options, borrows=False
        )
    )
    return _snapshot_of(handle)


def diff(before: Snapshot | StrPath, after: Snapshot | StrPath) -> Diff:
    """Compare two snapshots, or the files that hold them."""
    sides = [
        side if isinstance(side, Snapshot) else Snapshot.load(side) for side in (before, after)
    ]
    handle = Handle(lib.mcpw_diff_new, lib.mcpw_diff_free, *(side._handle for side in sides))
    return report_of(Diff, lib.mcpw_diff_render, handle)
