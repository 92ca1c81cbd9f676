"""Descriptions of arguments in docstrings of the Google, NumPy and Sphinx styles."""

import inspect
import re
from collections.abc import Iterator
from typing import NamedTuple

_TITLE = r"(args|arguments|attributes|params|(other |keyword )?parameters|keyword (args|arguments))"
_GOOGLE_TITLE = re.compile(_TITLE + ":", re.IGNORECASE)
_NUMPY_TITLE = re.compile(_TITLE, re.IGNORECASE)
_UNDERLINE = re.compile(r"-{3,}")

_GOOGLE_ITEM = re.compile(r"(- )?[*\\]*(?P<names>\w+) ?(\(.*?\))? ?:(?P<text>.*)")
_NUMPY_ITEM = re.compile(r"[*\\]*(?P<names>\w+(, ?[*\\]*\w+)*)( ?:.*)?(?P<text>)")
_SPHINX_ITEM = re.compile(
    r":(param|parameter|arg|argument|key|keyword|ivar|var) ([^:]* )?[*\\]*(?P<names>\w+) ?:"
    r"(?P<text>.*)"
)
_SPHINX_TYPE = re.compile(r":((var|kw)?type \w+|rtype):.*")


class Docstring(NamedTuple):
    """`text` lacks the arguments, so that the model is not sent their descriptions twice."""

    text: str
    arguments: dict[str, str]


class _Block(NamedTuple):
    """A line, and the blank or more deeply indented lines after it."""

    head: str
    body: list[str]


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _blocks(lines: list[str]) -> list[_Block]:
    blocks: list[_Block] = []
    for line in lines:
        if blocks and (not line or _indent(line) > _indent(blocks[-1].head)):
            blocks[-1].body.append(line)
        elif line:
            blocks.append(_Block(line, []))
    return blocks


def _described(item: re.Pattern[str], block: _Block) -> Iterator[tuple[str, str]]:
    if match := item.fullmatch(block.head.strip()):
        text = " ".join(" ".join([match["text"], *block.body]).split())
        for name in re.findall(r"\w+", match["names"]):
            yield name, text


def _items_at(blocks: list[_Block], at: int) -> tuple[re.Pattern[str], list[_Block], int]:
    """The style and the items of a section of arguments that starts `at`, and where it ends."""

    def is_underlined(index: int) -> bool:
        return index + 1 < len(blocks) and bool(_UNDERLINE.fullmatch(blocks[index + 1].head))

    def end_of(item: re.Pattern[str], index: int) -> int:
        while (
            index < len(blocks)
            and item.fullmatch(blocks[index].head)
            and not is_underlined(index)
            and not (item is _GOOGLE_ITEM and blocks[index].head.istitle())
        ):
            index += 1
        return index

    head, body = blocks[at]
    if _NUMPY_TITLE.fullmatch(head) and is_underlined(at):
        end = end_of(_NUMPY_ITEM, at + 2)
        return _NUMPY_ITEM, blocks[at + 2 : end], end
    if _GOOGLE_TITLE.fullmatch(head):
        # The items are not indented if the title was on the line of the opening quotes.
        end = at + 1 if any(body) else end_of(_GOOGLE_ITEM, at + 1)
        return _GOOGLE_ITEM, _blocks(body) + blocks[at + 1 : end], end
    if _SPHINX_ITEM.fullmatch(head) or _SPHINX_TYPE.fullmatch(head):
        return _SPHINX_ITEM, [blocks[at]], at + 1
    return _SPHINX_ITEM, [], at


def read_docstring(source: str | None) -> Docstring:
    blocks = _blocks([line.rstrip() for line in inspect.cleandoc(source or "").splitlines()])
    kept: list[str] = []
    arguments: dict[str, str] = {}
    at = 0
    while at < len(blocks):
        style, items, end = _items_at(blocks, at)
        for item in items:
            described = dict(_described(style, item))
            arguments |= described
            if not described and style is not _SPHINX_ITEM:
                kept += [item.head.strip(), *item.body]
        if end == at:
            kept += [blocks[at].head, *blocks[at].body]
        at = max(end, at + 1)
    return Docstring("\n".join(kept).strip(), arguments)
