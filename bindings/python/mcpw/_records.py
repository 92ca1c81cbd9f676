"""Turning the library's JSON reports into dataclasses."""

import dataclasses
import functools
import json
import re
import types
import typing
from collections.abc import Callable
from pathlib import Path
from typing import Any, Literal, TypeVar

from ._calling import Context, Handle, call, call_for_text, choice
from ._native import mcpw_render_options

Record = TypeVar("Record")
Format = Literal["text", "json", "markdown", "sarif", "github", "html"]


def _camel_case(name: str) -> str:
    return re.sub("_(.)", lambda match: match[1].upper(), name)


def _record_converter(kind: Any) -> Callable[[Any], Any]:
    hints = typing.get_type_hints(kind)
    names = [field.name for field in dataclasses.fields(kind) if field.init]
    fields = {_camel_case(name): (name, _converter(hints[name])) for name in names}
    return lambda value: kind(
        **{name: read(value[key]) for key, (name, read) in fields.items() if key in value}
    )


@functools.cache
def _converter(kind: Any) -> Callable[[Any], Any]:
    if typing.get_origin(kind) in (typing.Union, types.UnionType):
        return _converter(typing.get_args(kind)[0])
    if typing.get_origin(kind) is tuple:
        read_item = _converter(typing.get_args(kind)[0])
        return lambda items: tuple(map(read_item, items))
    if dataclasses.is_dataclass(kind):
        return _record_converter(kind)
    if kind is Path:
        return lambda path: Path(path) if path else None
    return lambda value: value


def from_json(kind: type[Record], value: object) -> Record:
    record: Record = _converter(typing.cast(Any, kind))(value)
    return record


def rendered(render: Any, *subject: object, format: Format = "json", **style: object) -> str:
    # The other formats are passed on, so they must not spell out the home folder.
    context = None if format in ("text", "json") else Context()
    options = mcpw_render_options(
        format=choice(format, typing.get_args(Format)),
        ctx=context._as_parameter_ if context else None,
        **style,
    )
    return call_for_text(lambda out: call(render, out, *subject, options))


class Report:
    """A result that the library can also write in its own formats."""

    _handle: Handle
    _render: Any

    def render(
        self, format: Format = "text", *, width: int = 0, color: bool = False, verbose: bool = False
    ) -> str:
        """What the command prints."""
        return rendered(
            self._render, self._handle, format=format, width=width, color=color, verbose=verbose
        )

    def __str__(self) -> str:
        return self.render()

    def __getstate__(self) -> dict[str, object]:
        """A copy or a pickle is data only."""
        return {name: value for name, value in vars(self).items() if not name.startswith("_")}


SomeReport = TypeVar("SomeReport", bound=Report)


def report_of(kind: type[SomeReport], render: Any, handle: Handle, **more: object) -> SomeReport:
    report = from_json(kind, {**json.loads(rendered(render, handle)), **more})
    vars(report).update(_handle=handle, _render=render)
    return report
