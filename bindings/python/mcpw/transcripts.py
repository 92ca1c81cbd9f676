"""Which tools were really called, according to transcripts."""

from __future__ import annotations

import typing
from ctypes import c_int64
from dataclasses import dataclass
from datetime import date, datetime, timedelta, timezone
from typing import TYPE_CHECKING, Literal

from ._calling import Context, Handle, StrPath, choice, text, texts
from ._native import lib, mcpw_usage_options
from ._records import Report, report_of
from .configs import Paths, Selection, load
from .errors import ArgumentError
from .tokens import Tokenizer, open_tokenizer
from .weighing import Snapshot

if TYPE_CHECKING:
    from typing_extensions import Unpack

__all__ = ["Usage", "UsagePeriod", "UsageRow", "usage"]

TranscriptFormat = Literal[
    "auto",
    "simple",
    "claude-code",
    "codex",
    "gemini-cli",
    "copilot-cli",
    "opencode",
    "cline",
    "cursor",
    "vscode",
]
Use = Literal["unknown", "unused", "used"]


@dataclass(frozen=True, kw_only=True)
class UsageRow:
    """One tool, or one whole server, in one client."""

    client: str
    server: str | None = None
    tool: str | None = None
    use: Use
    calls: int
    conversations: int
    errors: int
    refused: int
    result_tokens: int
    calls_without_result: int = 0
    last_used: str | None = None
    tokens: int | None = None


@dataclass(frozen=True, kw_only=True)
class UsagePeriod:
    """What was read of one client."""

    client: str
    conversations: int
    first: str | None = None
    last: str | None = None
    complete: bool
    note: str | None = None


@dataclass(frozen=True, kw_only=True)
class Usage(Report):
    total_calls: int
    periods: tuple[UsagePeriod, ...]
    servers: tuple[UsageRow, ...]
    rows: tuple[UsageRow, ...]
    unused: tuple[UsageRow, ...]
    malformed_lines: int
    errors: tuple[str, ...]
    unread: tuple[str, ...]

    def calls(self, client: str, server: str, tool: str | None = None) -> int | None:
        """How often a tool, or any of a server, was called. None where that is not known."""
        count = c_int64()
        use = lib.mcpw_usage_of(self._handle, text(client), text(server), text(tool), count)
        return None if typing.get_args(Use)[use] == "unknown" else count.value


def _since_text(since: str | date | timedelta | None) -> str | None:
    if isinstance(since, timedelta):
        since = datetime.now(timezone.utc) - since
    if isinstance(since, datetime):
        since = since.astimezone(timezone.utc)
    return since.isoformat() if isinstance(since, date) else since


def usage(
    paths: Paths | None = None,
    *,
    since: str | date | timedelta | None = None,
    snapshot: Snapshot | StrPath | None = None,
    configs: Paths | None = None,
    transcript_format: TranscriptFormat = "auto",
    tokenizer: Tokenizer = "cl100k_base",
    **selection: Unpack[Selection],
) -> Usage:
    """Count the calls in these files and folders, or in those of all clients. Starts nothing."""
    options = mcpw_usage_options(
        paths=texts(paths),
        since=text(_since_text(since)),
        format=choice(transcript_format, typing.get_args(TranscriptFormat)),
        clients=texts(selection.pop("clients", None)),
        servers=texts(selection.pop("servers", None)),
    )
    if options.paths and not options.paths[0]:
        raise ArgumentError("`paths` is empty", "pass None to read the clients' own folders")
    if snapshot is None or configs is not None or selection.keys() - {"cwd", "env"}:
        context, config = load(configs, selection)
        options.config = config._as_parameter_
    else:
        context = Context(selection.get("cwd"), selection.get("env"))
    if snapshot is not None:
        snapshot = snapshot if isinstance(snapshot, Snapshot) else Snapshot.load(snapshot)
        options.snapshot = snapshot._handle._as_parameter_
    counter = open_tokenizer(tokenizer, context)
    options.tokenizer = counter._as_parameter_
    handle = context.wait(
        lambda: Handle(lib.mcpw_usage_run, lib.mcpw_usage_free, context, options, borrows=False)
    )
    return report_of(Usage, lib.mcpw_usage_render, handle)
