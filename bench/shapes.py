"""A text of each shape of result, of any size."""

import base64
import itertools
import json
from collections.abc import Callable

from stopwatch import ROOT


def repeated(piece: Callable[[int], str], size: int) -> list[str]:
    """As many numbered pieces as make `size` characters."""
    pieces = []
    for number in itertools.count():
        pieces.append(piece(number))
        size -= len(pieces[-1])
        if size <= 0:
            break
    return pieces


def text_of(piece: Callable[[int], str], head: str = "", tail: str = "") -> Callable[[int], str]:
    return lambda size: head + "".join(repeated(piece, size)) + tail


def of_files(pattern: str) -> Callable[[int], str]:
    """Files of this repository, one after another and then again."""

    def make(size: int) -> str:
        texts = [path.read_text() for path in sorted(ROOT.glob(pattern))]
        return text_of(lambda n: texts[n % len(texts)])(size)

    return make


def log_line(n: int) -> str:
    event = "ERROR the upstream timed out" if n % 997 == 0 else "INFO served /api/items"
    return f"2026-03-01T10:{n // 60 % 60:02}:{n % 60:02}Z {event} id={n * 7919:x} in {n % 90}ms\n"


def record(n: int) -> str:
    return json.dumps({"id": n, "title": f"Item number {n}", "state": "open", "size": n % 977})


def hunk(n: int) -> str:
    name = f"src/part_{n}.c"
    head = f"diff --git a/{name} b/{name}\n--- a/{name}\n+++ b/{name}\n@@ -1,30 +1,30 @@\n"
    return head + " int kept = 1;\n-int value = 2;\n+int value = 3;\n" * 15


def function(n: int) -> str:
    return (
        f"def step_{n}(value):\n" + "    value = combine(value, 1)\n" * 8 + "    return value\n\n"
    )


def control(n: int) -> str:
    return (
        f'- listitem [ref=e{2 * n}]:\n  - link "Page {n}" [ref=e{2 * n + 1}]:\n    - /url: /{n}\n'
    )


SENTENCE = "The quick brown fox jumps over the lazy dog, and then it rests. "
SHAPES: dict[str, Callable[[int], str]] = {
    "log": text_of(log_line),
    "JSON": lambda size: f"[{','.join(repeated(record, size))}]",
    "CSV": text_of(lambda n: f"{n},Item {n},open,{n % 977}.5\n", "id,title,state,size\n"),
    "diff": text_of(hunk),
    "source": of_files("lib/gateway/*/*.c"),
    "Markdown": of_files("docs/**/*.md"),
    "snapshot": text_of(control),
    "HTML": text_of(
        lambda n: f'<h2>Part {n}</h2>\n<p>{SENTENCE * 3}<a href="/{n}">More</a></p>\n',
        "<!DOCTYPE html>\n<html><head><title>Manual</title></head><body>\n",
        "</body></html>\n",
    ),
    "YAML": text_of(lambda n: f"service_{n}:\n  image: app:{n}\n  ports:\n    - {n}\n"),
    "XML": text_of(
        lambda n: f'  <item id="{n}">\n    <title>Item {n}</title>\n  </item>\n',
        '<?xml version="1.0"?>\n<items>\n',
        "</items>\n",
    ),
    "base64": lambda size: base64.b64encode(text_of(function)(size * 3 // 4).encode()).decode(),
    "log inside JSON": lambda size: json.dumps({"exit": 1, "stdout": text_of(log_line)(size)}),
    "plain text": text_of(lambda n: f"{SENTENCE[n % 30 :]}{SENTENCE[: n % 47]}\n"),
}
