"""Each shape has a JSON Schema, and reads the values that fit it into a Python type.

The two stand together so that what a tool advertises is what it accepts.
"""

from __future__ import annotations

import json
import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

Schema = dict[str, Any]
# What each union has made of each list or object of one call, by their identities.
Outcomes = dict[tuple[int, int], Any]

_MOST_MISTAKES = 10
_LONGEST_NAME = 64


class Mistake(NamedTuple):
    """Its words name the place and quote no value, which may be large or secret."""

    words: str
    path: tuple[str | int, ...] = ()

    def __str__(self) -> str:
        steps = (
            f"[{step}]" if isinstance(step, int) else f".{step[:_LONGEST_NAME]}"
            for step in self.path
        )
        return f'"{"".join(steps).removeprefix(".")}" {self.words}'


class MisfitError(Exception):
    def __init__(self, *mistakes: Mistake) -> None:
        self.mistakes = mistakes[:_MOST_MISTAKES]

    def under(self, step: str | int) -> list[Mistake]:
        return [Mistake(words, (step, *path)) for words, path in self.mistakes]


def _either(words: Iterable[str]) -> str:
    *others, last = dict.fromkeys(words)
    return f"{', '.join(others)} or {last}" if others else last


def _any_of(schemas: Iterable[Schema]) -> Schema:
    different: list[Schema] = []
    for schema in schemas:
        for option in schema["anyOf"] if schema.keys() == {"anyOf"} else [schema]:
            if option not in different:
                different.append(option)
    return different[0] if len(different) == 1 else {"anyOf": different}


class Shape:
    """By itself, any JSON value. In a schema, a `$ref` holds the `Named` shape that it means."""

    def __init__(
        self, schema: Schema, expected: str = "any value", kinds: tuple[type, ...] = (object,)
    ) -> None:
        self.schema, self.expected, self.kinds = schema, expected, kinds

    def is_kind_of(self, value: object) -> bool:
        return object in self.kinds or type(value) in self.kinds

    def read(self, value: Any, outcomes: Outcomes) -> Any:
        if not self.is_kind_of(value):
            raise self.misfit()
        return self.convert(value, outcomes)

    def convert(self, value: Any, outcomes: Outcomes) -> Any:
        return value

    def misfit(self) -> MisfitError:
        return MisfitError(Mistake(f"must be {self.expected}"))


class Scalar(Shape):
    def __init__(
        self, schema: Schema, expected: str, kinds: tuple[type, ...], parse: Callable[[Any], object]
    ) -> None:
        super().__init__(schema, expected, kinds)
        self.parse = parse

    def convert(self, value: Any, outcomes: Outcomes) -> Any:
        try:
            return self.parse(value)
        except (ValueError, OverflowError):
            raise self.misfit() from None


def _whole(number: float) -> int:
    if number != int(number):
        raise ValueError
    return int(number)


def _finite(number: float) -> float:
    if not math.isfinite(number):
        raise ValueError
    return float(number)


PLAIN: dict[type, Shape] = {
    str: Shape({"type": "string"}, "a string", (str,)),
    int: Scalar({"type": "integer"}, "an integer", (int, float), _whole),
    float: Scalar({"type": "number"}, "a number", (float, int), _finite),
    bool: Shape({"type": "boolean"}, "true or false", (bool,)),
    type(None): Shape({"type": "null"}, "null", (type(None),)),
}


class Choice(Shape):
    def __init__(self, choices: Sequence[tuple[object, object]]) -> None:
        """Each choice is its JSON value and what the tool gets for it."""
        self.choices = {self._key(value): meant for value, meant in choices}
        values = [value for _, value in self.choices]
        options: list[Schema] = []
        for kind, plain in PLAIN.items():
            if listed := [value for value in values if type(value) is kind and value != ""]:
                options.append(plain.schema | ({} if listed == [None] else {"enum": listed}))
        if "" in values:
            # Gemini's API rejects an empty string in an enum.
            options.append({"type": "string", "maxLength": 0})
        expected = _either(json.dumps(value, ensure_ascii=False) for value in values)
        super().__init__(_any_of(options), expected)

    @staticmethod
    def _key(value: object) -> tuple[bool, object]:
        """In Python, true equals 1."""
        return isinstance(value, bool), value

    def is_kind_of(self, value: object) -> bool:
        return type(value) in PLAIN and self._key(value) in self.choices

    def convert(self, value: Any, outcomes: Outcomes) -> Any:
        return self.choices[self._key(value)]


def _read_part(shape: Shape, value: object, step: str | int, outcomes: Outcomes) -> Any:
    try:
        return shape.read(value, outcomes)
    except MisfitError as misfit:
        raise MisfitError(*misfit.under(step)) from None


class Array(Shape):
    def __init__(self, item: Shape, make: type) -> None:
        unique = {"uniqueItems": True} if make in (set, frozenset) else {}
        super().__init__({"type": "array", "items": item.schema, **unique}, "an array", (list,))
        self.item, self.make = item, make

    def convert(self, value: Any, outcomes: Outcomes) -> Any:
        items = [_read_part(self.item, item, at, outcomes) for at, item in enumerate(value)]
        try:
            return self.make(items)
        except TypeError:
            raise MisfitError(Mistake("is a set, and cannot hold arrays or objects")) from None


class Tuple(Shape):
    def __init__(self, items: Sequence[Shape]) -> None:
        schemas = [item.schema for item in items]
        # Some clients reject an array without `items`, even if it has `prefixItems`.
        schema: Schema = {"type": "array", "items": _any_of(schemas or [{}])}
        if any(other != schemas[0] for other in schemas):
            schema["prefixItems"] = schemas
        sizes = {"minItems": len(items), "maxItems": len(items)}
        super().__init__(schema | sizes, f"an array of length {len(items)}", (list,))
        self.items = items

    def convert(self, value: Any, outcomes: Outcomes) -> Any:
        if len(value) != len(self.items):
            raise self.misfit()
        return tuple(
            _read_part(self.items[at], item, at, outcomes) for at, item in enumerate(value)
        )


class Dictionary(Shape):
    def __init__(self, key: Shape, item: Shape) -> None:
        schema: Schema = {"type": "object"}
        if item.schema:
            schema["additionalProperties"] = item.schema
        if key.schema.keys() - {"type", "description"}:
            schema["propertyNames"] = key.schema
        super().__init__(schema, "an object", (dict,))
        self.key, self.item = key, item

    def convert(self, value: Any, outcomes: Outcomes) -> Any:
        try:
            keys = [self.key.read(name, outcomes) for name in value]
        except MisfitError:
            raise MisfitError(Mistake(f"has a key that is not {self.key.expected}")) from None
        items = (_read_part(self.item, item, name, outcomes) for name, item in value.items())
        return dict(zip(keys, items, strict=True))


class Union(Shape):
    def __init__(self, options: Sequence[Shape]) -> None:
        schema = _any_of(option.schema for option in options)
        super().__init__(schema, _either(option.expected for option in options))
        self.options = options

    def is_kind_of(self, value: object) -> bool:
        return any(option.is_kind_of(value) for option in self.options)

    def convert(self, value: Any, outcomes: Outcomes) -> Any:
        if type(value) in PLAIN:
            outcome = self._try_each(value, outcomes)
        else:
            # Each option reads the same children, which would double the work at every level.
            key = id(self), id(value)
            if key not in outcomes:
                outcomes[key] = self._try_each(value, outcomes)
            outcome = outcomes[key]
        if isinstance(outcome, MisfitError):
            raise MisfitError(*outcome.mistakes)
        return outcome

    def _try_each(self, value: object, outcomes: Outcomes) -> object:
        """The first reading that works, or else the misfit of the option that came closest."""
        options = [option for option in self.options if option.is_kind_of(value)]
        # So `float | int` keeps 2 an integer.
        options.sort(key=lambda option: option in _NUMBERS and type(value) is not option.kinds[0])
        misfits = []
        for option in options:
            try:
                return option.convert(value, outcomes)
            except MisfitError as misfit:
                misfits.append(misfit)
        if type(value) in PLAIN:
            return self.misfit()
        return min(misfits, key=lambda misfit: len(misfit.mistakes))


_NUMBERS = (PLAIN[int], PLAIN[float])


class Member(NamedTuple):
    shape: Shape
    is_required: bool
    notes: Schema  # its description and its default


class Record(Shape):
    """An object with known members. `others` is the shape of any further ones."""

    def __init__(
        self, members: Mapping[str, Member], make: Callable[..., object], others: Shape | None
    ) -> None:
        properties = {name: member.shape.schema | member.notes for name, member in members.items()}
        schema: Schema = {"type": "object", "properties": properties}
        if required := [name for name, member in members.items() if member.is_required]:
            schema["required"] = required
        schema["additionalProperties"] = (others.schema or True) if others else False
        super().__init__(schema, "an object", (dict,))
        self.members, self.make, self.others = members, make, others

    def convert(self, value: Any, outcomes: Outcomes) -> Any:
        given = {}
        mistakes = [
            Mistake("is missing", (name,))
            for name, member in self.members.items()
            if member.is_required and name not in value
        ]
        for name, item in value.items():
            member = self.members.get(name)
            shape = member.shape if member else self.others
            if not shape:
                mistakes.append(Mistake(f"is unknown ({self._names()})", (name,)))
            # Models send null for what they leave out.
            elif item is not None or not member or member.is_required or shape.is_kind_of(None):
                try:
                    given[name] = shape.read(item, outcomes)
                except MisfitError as misfit:
                    mistakes += misfit.under(name)
            if len(mistakes) >= _MOST_MISTAKES:
                break
        if mistakes:
            raise MisfitError(*mistakes)
        try:
            return self.make(**given)
        except (ValueError, TypeError) as refusal:
            raise MisfitError(Mistake(f"is not valid: {refusal}")) from None

    def _names(self) -> str:
        return f"use {_either(self.members)}" if self.members else "none is expected"


class Alias(Shape):
    """Reads as its `target` does, under another schema."""

    def __init__(self, schema: Schema, target: Shape) -> None:
        super().__init__(schema, target.expected)
        self.target = target

    def is_kind_of(self, value: object) -> bool:
        return self.target.is_kind_of(value)

    def convert(self, value: Any, outcomes: Outcomes) -> Any:
        return self.target.convert(value, outcomes)


class Named(Alias):
    """Stands for a class or a type alias. It is made before its target, which may contain it."""

    def __init__(self, name: str) -> None:
        super().__init__({"$ref": self}, Shape({}, "an object"))
        self.name, self.uses = name, 0

    def define(self, target: Shape) -> None:
        self.target, self.expected = target, target.expected


def whole_schema(root: Shape) -> Schema:
    """What is used once stands in its place, because some clients cannot follow a reference."""
    names: dict[Named, str] = {}
    definitions: Schema = {}

    def reference_to(named: Named) -> str:
        if named not in names:
            name = named.name if named.name.isascii() else "Type"
            names[named] = name = f"{name}_{len(names)}" if name in names.values() else name
            definitions[name] = written(named.target.schema)
        return f"#/$defs/{names[named]}"

    def written(part: Any) -> Any:
        if isinstance(part, list):
            return list(map(written, part))
        if not isinstance(part, dict):
            return part
        named = part.get("$ref")
        rest = {key: written(item) for key, item in part.items() if not isinstance(item, Named)}
        if not isinstance(named, Named):
            return rest
        is_shared = named.uses > 1
        return ({"$ref": reference_to(named)} if is_shared else written(named.target.schema)) | rest

    schema: Schema = written(root.schema)
    return schema | ({"$defs": definitions} if definitions else {})
