"""What ToolServer derives from a function, and how it reads the arguments of a call."""

from __future__ import annotations

import enum
import functools
import json
import sys
import threading
import typing
import unittest
import uuid
from collections.abc import Callable, Mapping, Sequence
from dataclasses import InitVar, dataclass, field
from datetime import date, datetime, time, timezone
from pathlib import Path
from typing import Annotated, Any, ClassVar, Literal, NamedTuple, NewType, TypedDict

import mcpw
from harness import Machine
from mcpw._hints.docstrings import read_docstring
from mcpw._hints.signature import Signature


class Colour(enum.Enum):
    RED = "red"
    BLUE = "blue"


class Size(enum.IntEnum):
    SMALL = 1
    LARGE = 2


class Named(TypedDict):
    name: str


class Person(Named, total=False):
    """Attributes:
    born: The birthday.
    """

    born: date


class Pair(NamedTuple):
    left: int
    right: int = 0


@dataclass
class Tree:
    """A node."""

    value: int
    children: list[Tree] = field(default_factory=list)


@dataclass
class Span:
    date: date | None = None
    days: int = 1
    kind: ClassVar[str] = "span"
    weeks: float = field(init=False, default=0)

    def __post_init__(self):
        if self.days < 0:
            raise ValueError("days are never negative")


@dataclass
class Sum:
    of: Sum | Product | int
    plus: int = 0


@dataclass
class Product:
    of: Sum | Product | int
    times: int = 1


@dataclass
class Job:
    run: Callable[[], None]


UserId = NewType("UserId", int)
TEXT, WHOLE, NULL = {"type": "string"}, {"type": "integer"}, {"type": "null"}
ID = uuid.UUID(int=1)


def array(items, **more):
    return {"type": "array", "items": items, **more}


def record(required, **properties):
    closed = {"type": "object", "properties": properties, "additionalProperties": False}
    return closed | ({"required": required} if required else {})


def taking(hint):
    def tool(x):
        """Takes one."""
        return x

    tool.__annotations__ = {"x": hint}
    return tool


def call(function, **arguments):
    return Signature(function, "tool").bind(arguments)()


# A hint, its schema, a JSON value, what the tool gets for that, and values that are refused.
HINTS = [
    (str, TEXT, "a", "a", [1, None, ["a"]]),
    (int, WHOLE, 2.0, 2, [True, "2", 2.5, float("inf")]),
    (float, {"type": "number"}, 2, 2.0, [True, "2", 10**400, float("inf")]),
    (bool, {"type": "boolean"}, False, False, [0, "true"]),
    (None, NULL, None, None, [0]),
    (Any, {}, [{}], [{}], []),
    (UserId, WHOLE, 7, 7, ["7"]),
    (list, array({}), [1, "a"], [1, "a"], [{}]),
    (list[int], array(WHOLE), [1], [1], [1, ["1"], "12"]),
    (Sequence[str], array(TEXT), ["a"], ["a"], ["a"]),
    (set[int], array(WHOLE, uniqueItems=True), [1], {1}, [["a"]]),
    (frozenset, array({}, uniqueItems=True), [1], frozenset({1}), [[[]]]),
    (tuple, array({}), [1], (1,), [1]),
    (tuple[int, ...], array(WHOLE), [1, 2], (1, 2), [["a"]]),
    (tuple[()], array({}, minItems=0, maxItems=0), [], (), [[1]]),
    (tuple[int, int], array(WHOLE, minItems=2, maxItems=2), [1, 2], (1, 2), [[1], [1, 2, 3]]),
    (
        tuple[int, str],
        array({"anyOf": [WHOLE, TEXT]}, prefixItems=[WHOLE, TEXT], minItems=2, maxItems=2),
        [1, "a"],
        (1, "a"),
        [["a", 1]],
    ),
    (dict, {"type": "object"}, {"a": 1}, {"a": 1}, [[]]),
    (
        Mapping[str, Path],
        {"type": "object", "additionalProperties": TEXT},
        {"a": "b"},
        {"a": Path("b")},
        [{"a": 1}],
    ),
    (
        dict[int, Any],
        {"type": "object", "propertyNames": {**TEXT, "pattern": "^-?[0-9]+$"}},
        {"-1": 0},
        {-1: 0},
        [{"a": 0}],
    ),
    (
        dict[Colour, Any],
        {"type": "object", "propertyNames": {**TEXT, "enum": ["red", "blue"]}},
        {"red": 0},
        {Colour.RED: 0},
        [{"green": 0}],
    ),
    ("typing.Optional[int]", {"anyOf": [WHOLE, NULL]}, None, None, ["1"]),
    (float | int, {"anyOf": [{"type": "number"}, WHOLE]}, 2, 2, ["2"]),
    (int | float, {"anyOf": [WHOLE, {"type": "number"}]}, 2.0, 2.0, [True]),
    (str | Path, TEXT, "a", "a", [1]),
    (list[int] | list[str], {"anyOf": [array(WHOLE), array(TEXT)]}, ["a"], ["a"], [[1, "a"]]),
    (Literal["a", "b"], {**TEXT, "enum": ["a", "b"]}, "b", "b", ["c", ["a"]]),
    (Literal[1, None], {"anyOf": [{**WHOLE, "enum": [1]}, NULL]}, 1, 1, [True, 2]),
    (Literal["", "a"], {"anyOf": [{**TEXT, "enum": ["a"]}, {**TEXT, "maxLength": 0}]}, "", "", [0]),
    (Colour, {**TEXT, "enum": ["red", "blue"]}, "red", Colour.RED, ["RED"]),
    (Size, {**WHOLE, "enum": [1, 2]}, 2, Size.LARGE, [3, True]),
    (Annotated[int, "How many."], {**WHOLE, "description": "How many."}, 1, 1, ["1"]),
    (date, {**TEXT, "format": "date"}, "2030-01-31", date(2030, 1, 31), ["2030-02-31", 5]),
    (time, {**TEXT, "format": "time"}, "08:30:00", time(8, 30), ["noon"]),
    (
        datetime,
        {**TEXT, "format": "date-time"},
        "2030-01-31T08:00:00Z",
        datetime(2030, 1, 31, 8, tzinfo=timezone.utc),
        ["today"],
    ),
    (uuid.UUID, {**TEXT, "format": "uuid"}, str(ID), ID, ["1"]),
    (
        Person,
        record(
            ["name"], name=TEXT, born={**TEXT, "format": "date", "description": "The birthday."}
        ),
        {"name": "a", "born": "2000-01-01"},
        {"name": "a", "born": date(2000, 1, 1)},
        [{}, {"name": "a", "age": 1}],
    ),
    (
        Pair,
        record(["left"], left=WHOLE, right={**WHOLE, "default": 0}),
        {"left": 1},
        Pair(1),
        [[1]],
    ),
    (
        Span,
        record(
            [],
            date={"anyOf": [{**TEXT, "format": "date"}, NULL], "default": None},
            days={**WHOLE, "default": 1},
        ),
        {"date": "2030-01-01"},
        Span(date(2030, 1, 1)),
        [{"weeks": 1}, {"days": -1}],
    ),
    (
        Tree,
        {"$ref": "#/$defs/Tree"},
        {"value": 1, "children": [{"value": 2}]},
        Tree(1, [Tree(2)]),
        [{"value": 1, "children": [{}]}],
    ),
]


class Hints(Machine):
    def test_each_hint(self):
        for hint, schema, given, wanted, refused in HINTS:
            with self.subTest(hint=hint):
                tool = taking(hint)
                self.assertEqual(Signature(tool, "tool").schema["properties"]["x"], schema)
                self.assertEqual(repr(call(tool, x=given)), repr(wanted))
                for value in refused:
                    with self.assertRaisesRegex(mcpw.ArgumentError, '^"x'):
                        call(tool, x=value)

    def test_lint_has_nothing_but_notes_on_them(self):
        tools = [
            {"name": f"t{n}", "description": "Does.", "inputSchema": Signature(tool, "t").schema}
            for n, tool in enumerate(taking(row[0]) for row in HINTS)
        ]
        listed = self.write("tools.json", {"tools": tools})
        report = json.loads(self.mcpw("lint", "--strict", "--json", "--tools", listed).stdout)
        self.assertEqual({finding["severity"] for finding in report["findings"]}, {"note"})

    def test_a_class_is_defined_apart_only_if_it_is_used_twice(self):
        tree = record(["value"], value=WHOLE, children=array({"$ref": "#/$defs/Tree"}))
        tree["description"] = "A node."
        self.assertEqual(Signature(taking(Tree), "tool").schema["$defs"], {"Tree": tree})
        self.assertNotIn("$defs", Signature(taking(list[Pair]), "tool").schema)
        other = NamedTuple("Pair", [("only", str)])  # noqa: UP014
        schema = Signature(taking(tuple[Pair, Pair, other, other]), "tool").schema
        required = [definition["required"] for definition in schema["$defs"].values()]
        self.assertEqual(required, [["left"], ["only"]])

    def test_unions_of_recursive_classes_take_linear_time(self):
        value = "wrong"
        for _ in range(60):
            value = {"of": value}
        with self.assertRaisesRegex(mcpw.ArgumentError, "must be an object or an integer"):
            call(taking(Sum), x=value)
        for _ in range(5000):
            value = {"of": value}
        with self.assertRaisesRegex(mcpw.ArgumentError, "nested too deeply"):
            call(taking(Sum), x=value)

    def test_mistakes_are_named_together(self):
        def tool(a: int, b: Colour, c: list[Pair | Span], d: date | None = None): ...

        with self.assertRaises(mcpw.ArgumentError) as caught:
            call(tool, b="green", c=[{"left": 1}, {"days": "1"}], d="soon", e=1)
        self.assertEqual(
            str(caught.exception).split("; "),
            [
                '"a" is missing',
                '"b" must be "red" or "blue"',
                '"c[1].days" must be an integer',
                '"d" must be a date such as 2030-12-31 or null',
                '"e" is unknown (use a, b, c or d)',
            ],
        )

    def test_what_clients_add_or_leave_null(self):
        def tool(limit: int = 5, cursor: str | None = "start"):
            return limit, cursor

        self.assertEqual(call(tool, limit=None, cursor=None, wait_for_previous=True), (5, None))

    def test_defaults(self):
        def tool(
            a: Colour = Colour.RED, b: Path = Path("x"), c: float = float("inf"), d: int = "all"
        ):
            return a, b, c, d

        schema = Signature(tool, "tool").schema
        self.assertNotIn("required", schema)
        defaults = [member.get("default", "unsaid") for member in schema["properties"].values()]
        self.assertEqual(defaults, ["red", "x", "unsaid", "unsaid"])
        self.assertEqual(call(tool), (Colour.RED, Path("x"), float("inf"), "all"))

    def test_a_hint_without_a_schema_is_named(self):
        server = mcpw.ToolServer("s")
        for hint, words in [
            (bytes, "cannot express bytes"),
            (list[threading.Thread], "cannot express threading.Thread"),
            (Job, 'the field "run" of Job: JSON Schema cannot express collections.abc.Callable'),
            (dict[float, int], "key of a JSON object cannot be float"),
            (Literal[b"a"], "choices of .*Literal"),
            ("Missing", "name 'Missing' is not defined"),
        ]:
            with self.assertRaisesRegex(mcpw.ArgumentError, f'"tool": the parameter "x".*{words}'):
                server.tool()(taking(hint))
        with self.assertRaisesRegex(mcpw.ArgumentError, '"größe" needs 1 to 64 ASCII'):
            server.tool(name="size")(lambda größe: größe)
        server.tool({"type": "object"})(taking("Missing"))
        self.assertTrue(server.remove_tool("tool"))

    @unittest.skipIf(sys.version_info < (3, 11), "these hints need Python 3.11")
    def test_qualifiers_in_strings(self):
        class Query(TypedDict):
            word: str
            page: Annotated[typing.NotRequired[int], "From 1."]

        @dataclass
        class Seeded:
            seed: InitVar[int]

        def tool(query: Query, seeded: Seeded): ...

        page = {**WHOLE, "description": "From 1."}
        self.assertEqual(
            Signature(tool, "tool").schema["properties"],
            {
                "query": record(["word"], word=TEXT, page=page),
                "seeded": record(["seed"], seed=WHOLE),
            },
        )

    @unittest.skipIf(sys.version_info < (3, 12), "the type statement needs Python 3.12")
    def test_a_recursive_alias(self):
        names = {"__name__": __name__, "Colour": Colour}
        exec("type Nest = Colour | list[Nest]", names)
        self.assertEqual(call(taking(names["Nest"]), x=[["red"]]), [[Colour.RED]])


class Callables(unittest.TestCase):
    def test_kinds_of_parameters(self):
        def tool(a: int, b: int = 2, /, *rest: bytes, c: Colour, **more: Path) -> Unknown:  # noqa: F821
            return a, b, rest, c, more

        self.assertEqual(Signature(tool, "tool").schema["additionalProperties"], TEXT)
        self.assertEqual(call(tool, a=1, c="red", d="x"), (1, 2, (), Colour.RED, {"d": Path("x")}))

    def test_wrappers_and_methods(self):
        class Shop:
            class Item(enum.Enum):
                TEA = "tea"

            def buy(self, item: Item, count: int = 1):
                """Buys.

                :param count: How many.
                """
                return item.name * count

            __call__ = buy

        def plain(item: Shop.Item, count: int = 1):
            """Buys.

            :param count: How many.
            """
            return item.name * count

        wrapper = functools.wraps(plain)(lambda *args, **keywords: plain(*args, **keywords))
        count = {**WHOLE, "description": "How many.", "default": 1}
        for tool in (Shop().buy, Shop(), wrapper, functools.cache(plain), functools.partial(plain)):
            with self.subTest(tool=tool):
                signature = Signature(tool, "tool")
                self.assertEqual(signature.description, "Buys.")
                self.assertEqual(
                    signature.schema, record(["item"], item={**TEXT, "enum": ["tea"]}, count=count)
                )
                self.assertEqual(call(tool, item="tea", count=2), "TEATEA")

    def test_what_a_partial_has_fixed_stays_hidden_and_fixed(self):
        tool = functools.partial(lambda word, token, **more: token, token="secret")
        self.assertNotIn("secret", json.dumps(Signature(tool, "tool").schema))
        self.assertEqual(call(tool, word="a"), "secret")
        with self.assertRaisesRegex(mcpw.ArgumentError, '"token" cannot be set'):
            call(tool, word="a", token="other")


GOOGLE = """Finds.

    Note: it is slow.

    Args:
        word (dict(str, int), optional): What to find,
            such as: tea.
        limit:
            The most.

    Returns:
        limit: No argument.
    """
NUMPY = """Finds.

    Note: it is slow.

    Parameters
    ----------
    word : str, optional
        What to find,
        such as: tea.

    limit
        The most.

    Returns
    -------
    limit : int
        No argument.
    """
SPHINX = """Finds.

    Note: it is slow.

    :param dict[str, int] word: What to find,
        such as: tea.
    :param limit: The most.
    :type limit: int
    :returns: No argument.
    """


class Docstrings(unittest.TestCase):
    def test_each_style(self):
        for source, rest in [
            (GOOGLE, "Returns:\n    limit: No argument."),
            (NUMPY, "Returns\n-------\nlimit : int\n    No argument."),
            (SPHINX, ":returns: No argument."),
        ]:
            text, arguments = read_docstring(source)
            self.assertEqual(text, f"Finds.\n\nNote: it is slow.\n\n{rest}")
            self.assertEqual(
                arguments, {"word": "What to find, such as: tea.", "limit": "The most."}
            )

    def test_what_describes_no_parameter_stays_in_the_text(self):
        def tool(a: int):
            """Adds.

            Args:
                a: The first.
                Numbers are rounded down.
            """

        def open_tool(**more: int):
            """Args:
            b: The second.
            """

        self.assertIn("Numbers are rounded down.", Signature(tool, "tool").description)
        self.assertIn("b: The second.", Signature(open_tool, "tool").description)
