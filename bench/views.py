"""The first view of each shape of result, at two sizes, to show that the work is linear."""

import base64
import itertools
import json
import os
import sys
from collections.abc import Callable
from ctypes import byref, c_void_p

from stopwatch import MCPW, ROOT, Machine, race, show

MEGABYTE = 1_000_000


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
    "source": text_of(function, "import os\n\n"),
    "Markdown": text_of(lambda n: f"## Part {n}\n\n{SENTENCE * 6}\n\n", "# Manual\n\n"),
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


def views(machine: Machine) -> None:
    """Times mcpw_result_trim(), which also reads the result and stores it."""
    os.environ.setdefault("MCPW_LIBRARY", str(ROOT / "build/lib/libmcpw.so"))
    sys.path.append(str(ROOT / "bindings/python"))
    from mcpw._calling import Context, call
    from mcpw._native import lib

    context = Context(env=machine.env)

    def trimming(text: str) -> Callable[[], None]:
        result = json.dumps({"content": [{"type": "text", "text": text}]}).encode()

        def trim() -> None:
            out = c_void_p()
            call(lib.mcpw_result_trim, byref(out), context, result, None)
            lib.mcpw_free(out)

        return trim

    for name, make in SHAPES.items():
        small, large = race(3, trimming(make(MEGABYTE)), trimming(make(10 * MEGABYTE)))
        show(f"view of 1 MB of {name}", f"{small:.0f} ms", f"10 MB takes {large:.0f} ms")


def queries(machine: Machine) -> None:
    """Times the whole command, from reading the file to printing the answer."""
    sql = "select state, count(*), max(id) from t group by 1"
    for name in ("CSV", "JSON"):
        refs = [machine.write(f"{size}.ref", SHAPES[name](size * MEGABYTE)) for size in (1, 10)]
        small, large = race(3, *(machine.runner([MCPW, "ref", ref, "--sql", sql]) for ref in refs))
        show(f"SQL over 10 MB of {name}", f"{large:.0f} ms", f"1 MB takes {small:.0f} ms")


BENCHMARKS: list[Callable[[Machine], None]] = [views, queries]
