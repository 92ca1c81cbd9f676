"""Trimming a tool's result to a budget of tokens, and reading the rest from its ref."""

import json
import warnings
from collections.abc import Iterable, Mapping
from ctypes import c_void_p, pointer, string_at
from dataclasses import dataclass
from typing import Any

from ._calling import Context, StrPath, call, call_for_text, text, texts, token_budget
from ._native import lib
from ._native.results import mcpw_ref_options, mcpw_trim_options
from .tokens import Tokenizer, open_tokenizer

__all__ = ["Excerpt", "prune_caches", "read_ref", "trim"]


@dataclass(frozen=True, kw_only=True)
class Excerpt:
    text: str
    note: str | None = None
    """Such as "lines 1-40 of 900"; None if `text` is all of the result or of the path."""
    next: dict[str, str] | None = None
    """The arguments of `read_ref` that read on."""


def _json(value: Mapping[str, Any]) -> bytes:
    written = json.dumps(dict(value), ensure_ascii=False, separators=(",", ":"))
    return written.encode(errors="backslashreplace")  # which is JSON for a lone surrogate


def trim(
    result: Mapping[str, Any],
    *,
    budget: int | None = None,
    keep: str | Iterable[str] | None = None,
    output_schema: Mapping[str, Any] | None = None,
    previous: Mapping[str, Any] | None = None,
    reader: str | None = None,
    tokenizer: Tokenizer = "cl100k_base",
    env: Mapping[str, str] | None = None,
) -> dict[str, Any]:
    """Store the result of a tools/call, and trim it to `budget` tokens; 0 is off.

    Without a budget, a result of over 8000 tokens is trimmed to 2000.
    """
    context = Context(env=env)
    counter = open_tokenizer(tokenizer, context)
    note = c_void_p()
    options = mcpw_trim_options(
        note=pointer(note),
        tokenizer=counter._as_parameter_,
        budget=token_budget(budget),
        keep=texts(keep),
        output_schema=None if output_schema is None else _json(output_schema),
        previous=None if previous is None else _json(previous),
        reader=text(reader),
    )

    def work(out: object) -> None:
        context.run(lambda: call(lib.mcpw_result_trim, out, context, _json(result), options))

    trimmed: dict[str, Any] = json.loads(call_for_text(work))
    if note:
        problem = string_at(note).decode(errors="replace")
        lib.mcpw_free(note)
        warnings.warn(problem, RuntimeWarning, stacklevel=2)
    return trimmed


def read_ref(
    ref: StrPath,
    *,
    path: str | None = None,
    range: str | None = None,
    match: str | None = None,
    sql: str | None = None,
    budget: int | None = None,
    tokenizer: Tokenizer = "cl100k_base",
) -> Excerpt:
    """Read a stored result, or part of it. The text is exact, unless a `budget` cuts it."""
    context = Context()
    counter = open_tokenizer(tokenizer, context)
    options = mcpw_ref_options(
        tokenizer=counter._as_parameter_,
        budget=token_budget(budget),
        path=text(path),
        range=text(range),
        match=text(match),
        sql=text(sql),
        reader=b"read_ref",
        json=True,
    )

    def work(out: object) -> None:
        context.run(lambda: call(lib.mcpw_ref_read, out, None, context, text(ref), options))

    return Excerpt(**json.loads(call_for_text(work)))


def prune_caches(*, env: Mapping[str, str] | None = None) -> None:
    """Remove the refs and other cached files that are past their age or size."""
    lib.mcpw_caches_prune(Context(env=env))
