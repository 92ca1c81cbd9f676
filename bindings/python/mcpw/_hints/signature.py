"""A function as a tool: its description, its input schema, and calling it with JSON arguments."""

from __future__ import annotations

import functools
import inspect
import re
import types
from collections.abc import Callable
from typing import Any

from ..errors import ArgumentError
from .docstrings import read_docstring
from .hints import HintError, Translator, evaluate, types_within
from .shapes import MisfitError, whole_schema

# Gemini CLI adds this argument to every tool, and passes it on.
_ADDED_ARGUMENT = "wait_for_previous"
# Anthropic's API rejects a whole request for any other name.
_PORTABLE_NAME = re.compile(r"\w{1,64}", re.ASCII)


def _layers(function: Any) -> list[Any]:
    """A callable and all that it wraps, down to the function that has the hints."""
    if isinstance(function, functools.partial):
        inner = function.func
    elif inspect.ismethod(function):
        inner = function.__func__
    elif hasattr(function, "__wrapped__"):
        inner = function.__wrapped__
    elif inspect.isroutine(function) or isinstance(function, types.MethodWrapperType):
        return [function]
    else:
        inner = getattr(function, "__init__" if inspect.isclass(function) else "__call__")
    return [function, *_layers(inner)]


def docstring_of(function: object) -> str | None:
    own = (layer for layer in _layers(function) if not isinstance(layer, functools.partial))
    return next(filter(None, map(inspect.getdoc, own)), None)


def _names_of_class(stack: list[Any]) -> dict[str, Any]:
    """The hints of a method may name the types that its class defines."""
    names: dict[str, Any] = {}
    for method in filter(inspect.ismethod, stack):
        owner = method.__self__
        for base in reversed((owner if isinstance(owner, type) else type(owner)).__mro__):
            names |= types_within(base)
    return names


class Signature:
    def __init__(self, function: Callable[..., Any], name: str) -> None:
        self._function = function
        stack, whole_text = _layers(function), docstring_of(function)
        text, described = read_docstring(whole_text)
        local_names = _names_of_class(stack)
        # What a partial has fixed, such as a connection or a token, is not the model's to see.
        fixed = {
            key for part in stack if isinstance(part, functools.partial) for key in part.keywords
        }
        try:
            self._parameters = inspect.signature(function).parameters
            self._record = Translator().of_parameters(
                (parameter for key, parameter in self._parameters.items() if key not in fixed),
                lambda parameter: evaluate(parameter.annotation, stack[-1], local_names),
                described,
                dict,
                'the parameter "{}"',
            )
            for key in self._record.members:
                if not _PORTABLE_NAME.fullmatch(key):
                    raise HintError(f'the parameter "{key}" needs 1 to 64 ASCII characters')
        except (HintError, NameError, ValueError) as error:
            raise ArgumentError(
                f'cannot derive a schema for the tool "{name}": {error}',
                "change it, or give tool() an input schema",
            ) from None
        self._fixed = fixed
        # The schema has no place for what the docstring says about the names in **keywords.
        describes_others = self._record.others and described.keys() - self._parameters.keys()
        self.description = whole_text if describes_others else text
        self.schema = whole_schema(self._record)

    def bind(self, arguments: dict[str, Any]) -> Callable[[], Any]:
        """The call, ready to run. An ArgumentError tells the model which arguments are wrong."""
        if _ADDED_ARGUMENT not in self._parameters:
            arguments.pop(_ADDED_ARGUMENT, None)
        try:
            keywords = self._record.read(arguments, {})
        except MisfitError as misfit:
            raise ArgumentError("; ".join(map(str, misfit.mistakes))) from None
        except RecursionError:
            raise ArgumentError("they are nested too deeply") from None
        if taken := self._fixed & keywords.keys():
            raise ArgumentError(f'"{min(taken)}" cannot be set')
        positional = [
            keywords.pop(key, parameter.default)
            for key, parameter in self._parameters.items()
            if parameter.kind is parameter.POSITIONAL_ONLY
        ]
        return functools.partial(self._function, *positional, **keywords)
