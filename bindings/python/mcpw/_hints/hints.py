"""Finding the shape that a type hint stands for."""

from __future__ import annotations

import collections
import contextlib
import dataclasses
import datetime
import enum
import inspect
import json
import pathlib
import sys
import types
import typing
from collections import abc
from collections.abc import Callable, Iterable, Iterator, Mapping
from inspect import Parameter
from typing import Any, get_args, get_origin

from .._tool_results import as_data
from .docstrings import Docstring, read_docstring
from .shapes import (
    PLAIN,
    Alias,
    Array,
    Choice,
    Dictionary,
    Member,
    Named,
    Record,
    Scalar,
    Shape,
    Tuple,
    Union,
)


class HintError(Exception):
    """Says which hint has no shape, and where it stands."""


def _moment(parse: Callable[[str], object]) -> Callable[[str], object]:
    """Python 3.10 does not know that Z means UTC."""
    return lambda text: parse(text.upper().replace("Z", "+00:00"))


def _text(form: str, expected: str, parse: Callable[[str], object]) -> Shape:
    return Scalar({"type": "string", "format": form}, expected, (str,), parse)


_ANYTHING = Shape({})
_SCALARS: dict[object, Shape] = {
    Any: _ANYTHING,
    object: _ANYTHING,
    None: PLAIN[type(None)],
    datetime.date: _text("date", "a date such as 2030-12-31", datetime.date.fromisoformat),
    datetime.time: _text("time", "a time such as 23:59:00Z", _moment(datetime.time.fromisoformat)),
    datetime.datetime: _text(
        "date-time",
        "a date and time such as 2030-12-31T23:59:00Z",
        _moment(datetime.datetime.fromisoformat),
    ),
}
_SCALARS.update(PLAIN.items())
_INTEGER_KEY = Scalar({"type": "string", "pattern": "^-?[0-9]+$"}, "an integer", (str,), int)

# The type that a tool gets for each hint of an array.
_ARRAYS: dict[object, type] = {
    list: list,
    tuple: tuple,
    set: set,
    frozenset: frozenset,
    collections.deque: collections.deque,
    abc.Iterable: list,
    abc.Collection: list,
    abc.Sequence: list,
    abc.MutableSequence: list,
    abc.Set: set,
    abc.MutableSet: set,
}
_DICTIONARIES = (dict, abc.Mapping, abc.MutableMapping)
# By name, since each may come from typing_extensions as well as from typing.
_QUALIFIERS = ("Required", "NotRequired", "ReadOnly", "Final")


def _qualifier(hint: object) -> str | None:
    name = getattr(get_origin(hint), "_name", None)
    return name if name in _QUALIFIERS else None


def _is_required(hint: object, by_default: bool) -> bool:
    """A TypedDict does not see `NotRequired` inside a string annotation."""
    while _qualifier(hint) or get_origin(hint) is typing.Annotated:
        if _qualifier(hint) in ("Required", "NotRequired"):
            return _qualifier(hint) == "Required"
        hint = get_args(hint)[0]
    return by_default


def _names_around(definition: Any) -> dict[str, Any]:
    """The local names of the running functions and class bodies that enclose a definition."""
    *enclosing, _ = getattr(definition, "__qualname__", "").split(".")
    names: dict[str, Any] = {}
    frame = inspect.currentframe()
    while frame:
        is_of_module = frame.f_globals.get("__name__") == definition.__module__
        if is_of_module and frame.f_code.co_name in enclosing:
            names = {**frame.f_locals, **names}
        frame = frame.f_back
    return names


def evaluate(hint: object, definition: Any, local_names: Mapping[str, Any]) -> Any:
    """A hint with its strings evaluated, as seen from the function or class that has it."""
    if hint is Parameter.empty:
        return Any
    module = sys.modules.get(definition.__module__)
    global_names = getattr(definition, "__globals__", getattr(module, "__dict__", {}))
    names = {**_names_around(definition), **local_names}
    # A class may have any qualifier in its hints, and a function may not.
    holder = type("Holder", (), {"__annotations__": {"it": hint}})
    try:
        return typing.get_type_hints(holder, global_names, names, include_extras=True)["it"]
    except Exception as error:
        raise HintError(f"the hint {hint!r} cannot be evaluated: {error}") from None


def types_within(owner: type) -> dict[str, Any]:
    """The names that hints in a class's body may use. A field's default must not hide a type."""
    inner = {name: value for name, value in vars(owner).items() if isinstance(value, type)}
    return {owner.__name__: owner, **inner}


def _field_hint(record: type, name: str) -> Any:
    for owner in record.__mro__:
        if name in (hints := inspect.get_annotations(owner)):
            return evaluate(hints[name], owner, types_within(owner))
    return Any


def _description_in(metadata: Iterable[object]) -> str | None:
    """The last text, which may be inside an object such as `Doc(...)` or `Field(...)`."""
    texts = [
        getattr(item, "description", getattr(item, "documentation", item)) for item in metadata
    ]
    return next((text for text in reversed(texts) if isinstance(text, str)), None)


def _described(shape: Shape, description: str | None) -> Shape:
    return Alias(shape.schema | {"description": description}, shape) if description else shape


def _docstring_of(record: type) -> Docstring:
    """Python gives a dataclass or a NamedTuple that has no docstring its signature as one."""
    source = record.__doc__ or ""
    return read_docstring(None if source.startswith(f"{record.__name__}(") else source)


def _choice(hint: object, choices: Iterable[object]) -> Shape:
    pairs = [(item.value if isinstance(item, enum.Enum) else item, item) for item in choices]
    if not pairs or any(type(value) not in PLAIN for value, _ in pairs):
        raise HintError(f"the choices of {hint!r} must be strings, numbers, booleans or None")
    return Choice(pairs)


def _member(shape: Shape, is_required: bool, description: str | None) -> Member:
    """A description in the hint wins over the one in the docstring."""
    is_wanted = description and "description" not in shape.schema
    return Member(shape, is_required, {"description": description} if is_wanted else {})


def _default_note(default: object, shape: Shape) -> dict[str, Any]:
    """A default that a client could not send still applies, but is not advertised."""
    try:
        value = json.loads(json.dumps(as_data(default), allow_nan=False))
    except (TypeError, ValueError):
        return {}
    return {"default": value} if shape.is_kind_of(value) else {}


@contextlib.contextmanager
def _blaming(place: str) -> Iterator[None]:
    try:
        yield
    except HintError as error:
        raise HintError(f"{place}: {error}") from None


class Translator:
    """Makes the shapes of one tool, in which each class has one shape."""

    def __init__(self) -> None:
        self._named: dict[object, Named] = {}

    def shape_of(self, hint: Any) -> Shape:
        origin, arguments = get_origin(hint) or hint, get_args(hint)
        if origin is typing.Annotated:
            return _described(self.shape_of(arguments[0]), _description_in(arguments[1:]))
        if origin is typing.Literal:
            return _choice(hint, arguments)
        if origin in (typing.Union, types.UnionType):
            return Union([self.shape_of(option) for option in arguments])
        if _qualifier(hint):
            return self.shape_of(arguments[0])
        if isinstance(hint, dataclasses.InitVar):
            return self.shape_of(hint.type)
        if isinstance(hint, typing.NewType):
            return self.shape_of(hint.__supertype__)
        if type(hint).__name__ == "TypeAliasType":
            return self._once(hint, lambda _: self.shape_of(evaluate(hint.__value__, hint, {})))
        if isinstance(origin, abc.Hashable) and origin in _SCALARS:
            return _SCALARS[origin]
        if isinstance(origin, type) and (known := self._of_class(hint, origin, arguments)):
            return known
        raise HintError(f"JSON Schema cannot express {inspect.formatannotation(hint)}")

    def _of_class(self, hint: Any, origin: type, arguments: tuple[Any, ...]) -> Shape | None:
        is_bare = hint in (tuple, typing.Tuple)  # noqa: UP006
        if origin is tuple and not is_bare and ... not in arguments:
            return Tuple([self.shape_of(item) for item in arguments if item != ()])
        if origin in _ARRAYS:
            return Array(self.shape_of(arguments[0] if arguments else Any), _ARRAYS[origin])
        if origin in _DICTIONARIES and len(arguments) in (0, 2):
            key, item = arguments or (str, Any)
            return Dictionary(self._of_key(key), self.shape_of(item))
        if issubclass(origin, enum.Enum):
            return _choice(origin, origin)
        if issubclass(origin, pathlib.PurePath):
            return Scalar({"type": "string"}, "a path", (str,), origin)
        if (origin.__module__, origin.__name__) == ("uuid", "UUID"):
            return _text("uuid", "a UUID", origin)
        if hasattr(origin, "__required_keys__"):
            return self._once(origin, self._of_typed_dict)
        is_named_tuple = issubclass(origin, tuple) and hasattr(origin, "_fields")
        if dataclasses.is_dataclass(origin) or is_named_tuple:
            return self._once(origin, self._of_constructor)
        return None

    def _of_key(self, hint: Any) -> Shape:
        shape = self.shape_of(hint)
        if shape.schema.get("type") == "integer" and "enum" not in shape.schema:
            return _INTEGER_KEY
        if shape.schema and shape.schema.get("type") != "string":
            raise HintError(f"the key of a JSON object cannot be {inspect.formatannotation(hint)}")
        return shape

    def _once(self, definition: Any, translate: Callable[[Any], Shape]) -> Shape:
        named = self._named.get(definition)
        if not named:
            named = self._named[definition] = Named(definition.__name__)
            named.define(translate(definition))
        named.uses += 1
        return named

    def _of_typed_dict(self, record: Any) -> Shape:
        text, described = _docstring_of(record)
        members = {}
        for name in record.__annotations__:
            with _blaming(f'the key "{name}" of {record.__name__}'):
                hint = _field_hint(record, name)
                is_required = _is_required(hint, name in record.__required_keys__)
                members[name] = _member(self.shape_of(hint), is_required, described.get(name))
        return _described(Record(members, dict, None), text)

    def _of_constructor(self, record: type) -> Shape:
        text, described = _docstring_of(record)
        shape = self.of_parameters(
            inspect.signature(record).parameters.values(),
            lambda parameter: _field_hint(record, parameter.name),
            described,
            record,
            f'the field "{{}}" of {record.__name__}',
        )
        return _described(shape, text)

    def of_parameters(
        self,
        parameters: Iterable[Parameter],
        hint_of: Callable[[Parameter], Any],
        described: Mapping[str, str],
        make: Callable[..., object],
        place: str,
    ) -> Record:
        """`place` is how an error speaks of a parameter, with {} for its name."""
        members, others = {}, None
        for parameter in parameters:
            name, default = parameter.name, parameter.default
            if parameter.kind is Parameter.VAR_POSITIONAL:
                continue
            with _blaming(place.format(name)):
                shape = self.shape_of(hint_of(parameter))
            if parameter.kind is Parameter.VAR_KEYWORD:
                others = shape
                continue
            members[name] = _member(shape, default is Parameter.empty, described.get(name))
            members[name].notes.update(_default_note(default, shape))
        return Record(members, make, others)
