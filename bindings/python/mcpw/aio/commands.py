"""The calls that work on whole configs.

Each runs the library's loop in one thread for all its servers, because it also reads files and
counts tokens, which would hold up the event loop.
"""

import asyncio
import functools
import inspect
from collections.abc import Awaitable, Callable, Coroutine
from typing import Any, ParamSpec, TypeVar, cast

from .. import oauth, preflight, serving, slimming, toolbox, transcripts, weighing
from .._bridge import in_thread
from .._calling import Cancellation, current_cancellation

__all__ = [
    "apply",
    "audit",
    "call",
    "lint",
    "login",
    "logout",
    "scan",
    "serve",
    "slim",
    "tools",
    "usage",
]

Parameters = ParamSpec("Parameters")
Result = TypeVar("Result")

# A tokenizer is not among them: it only computes, so it stays in the thread.
_CALLBACKS = ("consent", "on_log", "open_url", "progress")


async def outcome_of(value: Result | Awaitable[Result]) -> Result:
    """What a callback returned, whether or not it is `async def`."""
    return cast(Result, await value if inspect.isawaitable(value) else value)


class _Call:
    """Brings the callbacks of a call to the event loop, and its cancellation to the thread."""

    def __init__(self) -> None:
        self._host = asyncio.get_running_loop()
        self._cancellation = Cancellation()
        self._is_cancelled = False
        self._callback: asyncio.Task[Any] | None = None

    def on_event_loop(self, callback: Callable[..., object]) -> Callable[..., object]:
        async def run(arguments: tuple[object, ...]) -> object:
            current_cancellation.set(None)  # what the callback calls is no part of this call
            if self._is_cancelled:
                return None
            self._callback = asyncio.current_task()
            return await outcome_of(callback(*arguments))

        return lambda *arguments: asyncio.run_coroutine_threadsafe(
            run(arguments), self._host
        ).result()

    def run(self, work: Callable[[], Result]) -> Result:
        current_cancellation.set(self._cancellation)
        return work()

    def cancel(self) -> None:
        self._is_cancelled = True
        self._cancellation.cancel()
        if self._callback:
            self._callback.cancel()


def _asynchronous(
    function: Callable[Parameters, Result],
) -> Callable[Parameters, Coroutine[Any, Any, Result]]:
    @functools.wraps(function, assigned=("__name__", "__doc__", "__annotations__"))
    async def run(*args: Parameters.args, **kwargs: Parameters.kwargs) -> Result:
        this = _Call()
        for name in _CALLBACKS:
            if callable(callback := kwargs.get(name)):
                kwargs[name] = this.on_event_loop(callback)
        return await in_thread(lambda: this.run(lambda: function(*args, **kwargs)), this.cancel)

    return run


scan = _asynchronous(weighing.scan)
lint = _asynchronous(preflight.lint)
audit = _asynchronous(preflight.audit)
tools = _asynchronous(toolbox.tools)
call = _asynchronous(toolbox.call)
usage = _asynchronous(transcripts.usage)
slim = _asynchronous(slimming.slim)
apply = _asynchronous(slimming.Slim.apply)
serve = _asynchronous(serving.serve)
login = _asynchronous(oauth.login)
logout = _asynchronous(oauth.logout)
