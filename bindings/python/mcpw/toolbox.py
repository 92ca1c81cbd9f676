"""Listing, searching and calling the tools of configured servers."""

from __future__ import annotations

import json
import os
import typing
import warnings
from collections.abc import Mapping
from ctypes import POINTER, cast, pointer, string_at
from dataclasses import dataclass, field
from itertools import takewhile
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ._calling import Handle, StrPath, choice, milliseconds, text, token_budget
from ._native import lib, mcpw_answer, mcpw_call_options, mcpw_catalog_options
from ._records import from_json, rendered
from .configs import Paths, Selection, load_servers
from .errors import exception_for
from .tokens import Tokenizer, open_tokenizer
from .weighing import Protocol, scan_options

if TYPE_CHECKING:
    from typing_extensions import Unpack

__all__ = ["Answer", "ListedTool", "call", "tools"]


@dataclass(frozen=True, kw_only=True)
class ListedTool:
    name: str
    server: str
    client: str
    signature: str
    summary: str
    description: str | None = None
    input_schema: Any = None
    output_schema: Any = None
    annotations: Any = None


@dataclass(frozen=True, kw_only=True)
class Answer:
    is_error: bool
    text: str
    files: tuple[Path, ...]
    """Where its images and other binary parts were saved."""
    result: Any = field(repr=False)
    note: str | None = None
    """Says that the result was trimmed, or why it could not be."""


def tools(
    target: str | None = None,
    *,
    search: str | None = None,
    limit: int = 0,
    configs: Paths | None = None,
    timeout: float | None = None,
    protocol: Protocol = "legacy",
    **selection: Unpack[Selection],
) -> list[ListedTool]:
    """The tools of all servers, of "SERVER", or "SERVER.TOOL". A server left out is a warning."""
    context, config = load_servers(configs, selection)
    scan = pointer(scan_options(context, "cl100k_base", timeout, protocol))
    options = mcpw_catalog_options(name=text(target), query=text(search), scan=scan, limit=limit)
    catalog = context.wait(
        lambda: Handle(lib.mcpw_catalog_load, lib.mcpw_catalog_free, context, config, options)
    )
    index = 0
    while problem := lib.mcpw_catalog_problem_at(catalog, index):
        warnings.warn(str(exception_for(problem.contents)), RuntimeWarning, stacklevel=2)
        index += 1
    return [
        from_json(ListedTool, tool)
        for tool in json.loads(rendered(lib.mcpw_catalog_render, catalog))
    ]


def call(
    target: str,
    arguments: Mapping[str, Any] | None = None,
    *,
    configs: Paths | None = None,
    out_dir: StrPath | None = None,
    result_budget: int | None = None,
    tokenizer: Tokenizer = "cl100k_base",
    timeout: float | None = None,
    protocol: Protocol = "legacy",
    **selection: Unpack[Selection],
) -> Answer:
    """Start the server of "SERVER.TOOL", check the arguments, call the tool, and stop it."""
    context, config = load_servers(configs, selection)
    counter = open_tokenizer(tokenizer, context)
    options = mcpw_call_options(
        result_budget=token_budget(result_budget),
        tokenizer=counter._as_parameter_,
        arguments=json.dumps(dict(arguments or {})).encode(),
        folder=text(out_dir),
        timeout_ms=milliseconds(timeout),
        protocol=choice(protocol, typing.get_args(Protocol)),
    )
    handle = context.wait(
        lambda: Handle(
            lib.mcpw_call_tool, lib.mcpw_answer_free, context, config, text(target), options
        )
    )
    answer = cast(handle._as_parameter_, POINTER(mcpw_answer)).contents
    return Answer(
        is_error=answer.is_error,
        text=string_at(answer.text, answer.text_len).decode(),
        files=tuple(Path(os.fsdecode(path)) for path in takewhile(bool, answer.files)),
        result=json.loads(answer.json.decode(errors="replace")),
        note=answer.note.decode(errors="replace") if answer.note else None,
    )
