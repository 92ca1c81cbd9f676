"""Calling the library: arguments, errors, ownership, callbacks and Ctrl-C."""

import ctypes
import logging
import os
import threading
import weakref
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor, wait
from contextvars import ContextVar
from ctypes import POINTER, byref, c_char_p, c_void_p
from typing import Any, TypeVar

from ._native import lib, mcpw_context_log_fn, mcpw_context_options, mcpw_error
from .errors import ArgumentError, Error, exception_for

StrPath = str | os.PathLike[str]
Result = TypeVar("Result")

_SIGNAL_CHECK_SECONDS = 0.25
_LOG_LEVELS = {
    -1: logging.WARNING,
    1: logging.ERROR,
    2: logging.WARNING,
    3: logging.INFO,
    4: logging.DEBUG,
}
_logger = logging.getLogger("mcpw")
_logger.addHandler(logging.NullHandler())
_on_log = mcpw_context_log_fn(
    lambda _, level, message: _logger.log(_LOG_LEVELS[level], message.decode(errors="replace"))
)


def text(value: StrPath | None) -> bytes | None:
    if value is None:
        return None
    encoded = os.fsencode(value)
    if b"\0" in encoded:
        raise ArgumentError("a NUL character cannot be passed on")
    return encoded


def texts(values: StrPath | Iterable[StrPath] | None) -> Any:
    """An array that ends in NULL. A lone string is one item, not its letters."""
    if values is None:
        return None
    items = [values] if isinstance(values, str | os.PathLike) else list(values)
    return (c_char_p * (len(items) + 1))(*map(text, items), None)


def pairs(mapping: Mapping[str, str] | None, separator: str) -> Any:
    return None if mapping is None else texts(separator.join(pair) for pair in mapping.items())


def choice(value: str, names: tuple[str, ...]) -> int:
    """The value of an enum, given its names in order."""
    if value not in names:
        raise ArgumentError(f"{value!r} is not one of {', '.join(names)}")
    return names.index(value)


def milliseconds(seconds: float | None) -> int:
    if seconds is not None and seconds <= 0:
        raise ArgumentError("a timeout must be above 0")
    return 0 if seconds is None else max(round(min(seconds * 1000, 2**32 - 1)), 1)


def token_budget(tokens: int | None) -> int:
    """In the library's options 0 stands for the default, and -1 for a budget of 0."""
    if tokens is not None and not 0 <= tokens < 2**63:
        raise ArgumentError("a budget is a number of tokens from 0")
    return 0 if tokens is None else tokens or -1


def call(function: Any, *arguments: object) -> None:
    """Call a function whose last parameter is the error, and raise that."""
    error = POINTER(mcpw_error)()
    if function(*arguments, byref(error)):
        try:
            raise exception_for(error.contents)
        finally:
            lib.mcpw_error_free(error)


def call_for_text(function: Callable[[Any], object]) -> str:
    """The string that `function` puts into its out parameter."""
    out = c_void_p()
    try:
        function(byref(out))
        return ctypes.string_at(out).decode(errors="replace")
    finally:
        lib.mcpw_free(out)


def _release(free: Any, pointer: c_void_p, _borrowed: object) -> None:
    free(pointer)


class Handle:
    """An object of the library. The handles among its arguments outlive it."""

    def __init__(self, make: Any, free: Any, *arguments: object, borrows: bool = True) -> None:
        self._as_parameter_ = c_void_p()
        borrowed = arguments if borrows else None
        self._finalizer = weakref.finalize(self, _release, free, self._as_parameter_, borrowed)
        call(make, byref(self._as_parameter_), *arguments)

    @property
    def closed(self) -> bool:
        return not self._finalizer.alive

    def close(self) -> None:
        self._finalizer()


class Cancellation:
    """Cancels the contexts of a call in another thread, also those that it makes later."""

    def __init__(self) -> None:
        self._contexts: list[Handle] = []
        self._is_cancelled = False

    def include(self, context: Handle) -> None:
        self._contexts.append(context)
        if self._is_cancelled:
            lib.mcpw_context_cancel(context)

    def cancel(self) -> None:
        self._is_cancelled = True
        for context in self._contexts:
            lib.mcpw_context_cancel(context)


current_cancellation: ContextVar[Cancellation | None] = ContextVar("cancellation", default=None)


class Context(Handle):
    def __init__(
        self, cwd: StrPath | None = None, env: Mapping[str, str] | None = None, platform: int = 0
    ) -> None:
        options = mcpw_context_options(
            directory=text(cwd), environment=pairs(env, "="), platform=platform
        )
        wanted = [ours for ours, level in _LOG_LEVELS.items() if _logger.isEnabledFor(level)]
        if wanted:
            options.on_log, options.log_level = _on_log, max(wanted)
        super().__init__(lib.mcpw_context_new, lib.mcpw_context_free, options, borrows=False)
        self._raised: list[BaseException] = []

    def guard(self, callback: Callable[..., Result], fallback: Result) -> Callable[..., Result]:
        """No exception can pass through C, so it cancels the work, and `run` raises it."""

        def guarded(*arguments: object) -> Result:
            try:
                return callback(*arguments)
            except BaseException as error:
                self._raised.append(error)
                lib.mcpw_context_cancel(self)
                return fallback

        return guarded

    def run(self, work: Callable[[], Result]) -> Result:
        """Do work that may call guarded callbacks."""
        if cancellation := current_cancellation.get():
            cancellation.include(self)
        try:
            result = work()
        except Error:
            if not self._raised:
                raise
        if self._raised:
            del self._raised[1:]  # they follow from the first
            raise self._raised.pop()
        return result

    def wait(self, work: Callable[[], Result]) -> Result:
        """The same for work that blocks. Ctrl-C cancels it, which ends its child processes."""
        # Only the main thread runs signal handlers, and only while it is not in C.
        if threading.current_thread() is not threading.main_thread():
            return self.run(work)
        with ThreadPoolExecutor(1, "mcpw") as worker:
            try:
                outcome = worker.submit(lambda: self.run(work))
                # A signal that comes just before a wait, or to another thread, does not end it.
                while not wait([outcome], _SIGNAL_CHECK_SECONDS).done:
                    pass
                return outcome.result()
            except Error:
                raise
            except BaseException:
                lib.mcpw_context_cancel(self)
                raise
