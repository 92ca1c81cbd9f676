"""The calls that a server has yet to answer: running their tools, and asking the client."""

from __future__ import annotations

import contextlib
import contextvars
import functools
import itertools
import json
import threading
from collections.abc import Awaitable, Callable, Generator, Iterator, Mapping
from types import GeneratorType
from typing import TYPE_CHECKING, Any

from ._calling import Context, call, text
from ._native import lib, mcpw_reply_fn, mcpw_request_fn
from ._tool_results import failure, result_of
from .errors import ArgumentError, Error, exception_for

if TYPE_CHECKING:
    import asyncio

    from ._bridge import Bridge

# Checks a call's arguments, and gives the tool with those filled in.
Binder = Callable[[dict[str, Any]], Callable[[], Any]]
Conversation = Generator[tuple[str, Mapping[str, Any]], Any, Any]


def encoded(value: Mapping[str, Any] | None) -> bytes | None:
    return None if value is None else json.dumps(dict(value), allow_nan=False).encode()


def _converse(tool: Callable[[], Any]) -> Conversation:
    value = tool()
    return (yield from value) if isinstance(value, GeneratorType) else value


def _outcome_of(ending: Callable[[], object]) -> bytes:
    try:
        return result_of(ending())
    except Exception as error:
        return _failure_for(error)


def _failure_for(error: BaseException) -> bytes:
    return failure(f"{type(error).__name__}: {error}")


class _Call:
    def __init__(self, request: int, conversation: Conversation) -> None:
        self.request: int | None = request  # None once the library has freed it
        self.conversation = conversation
        self.task: asyncio.Future[Any] | None = None
        self.on_end = contextlib.ExitStack()


class Calls:
    """Plain tools run inside the library's callbacks, and each async one in a task of its own."""

    def __init__(self, context: Context) -> None:
        self._open: dict[int, _Call] = {}
        self._current = contextvars.ContextVar[_Call | None]("call", default=None)
        self._running: _Call | None = None  # for the threads of a plain tool
        self._tickets = itertools.count(1)
        self._askers: dict[int, Callable[[object], object]] = {}
        self._on_answer = mcpw_reply_fn(context.guard(self._answered, None))
        self._on_cancel = mcpw_request_fn(context.guard(self._cancelled, None))
        self._bridge: Bridge | None = None
        self.tasks: set[asyncio.Future[Any]] = set()
        self.awaiting_asyncio: list[tuple[_Call, Awaitable[Any]]] = []

    def attach(self, bridge: Bridge) -> None:
        self._bridge, self._thread = bridge, threading.get_ident()
        self._outer_variables = contextvars.copy_context()
        while self.awaiting_asyncio:
            self._spawn(*self.awaiting_asyncio.pop(0))

    def poke(self) -> None:
        if self._bridge:
            # Later calls must not inherit the context variables of the one that pokes.
            self._outer_variables.copy().run(self._bridge.poke)

    def start(self, bind: Binder, _data: object, request: int) -> None:
        try:
            tool = bind(json.loads(lib.mcpw_request_arguments(request).decode(errors="replace")))
        except Exception as error:
            refusal = failure(f"The tool did not run, because of its arguments: {error}")
            call(lib.mcpw_request_reply, request, refusal, False)
            return
        self._open[request] = started = _Call(request, _converse(tool))
        lib.mcpw_request_on_cancel(request, self._on_cancel, None)
        self._advance(started, None)

    def progress(self, done: float, total: float, message: str | None) -> None:
        current = self._current.get() or (None if self._bridge else self._running)
        words = text(message)

        def report() -> None:
            if current and current.request:
                lib.mcpw_request_progress(current.request, done, total, words)
                self.poke()

        if self._bridge and threading.get_ident() != self._thread:
            self._bridge.host.call_soon_threadsafe(report)
        else:
            report()

    async def ask(self, method: str, params: Mapping[str, Any] | None) -> Any:
        current = self._current.get()
        if not (current and current.request and current.task):
            raise ArgumentError("only an async tool that is running can await a question")
        waiting = current.task.get_loop().create_future()

        def deliver(answer: object) -> None:
            if not waiting.cancelled():
                waiting.set_result(answer)

        self._ask(current, method, params, deliver)
        current.on_end.callback(waiting.cancel)
        answer = await waiting
        if isinstance(answer, Exception):
            raise answer
        return answer

    def _ask(
        self,
        asking: _Call,
        method: str,
        params: Mapping[str, Any] | None,
        on_answer: Callable[[object], object],
    ) -> None:
        ticket, question = next(self._tickets), (text(method), encoded(params))
        call(lib.mcpw_request_ask, asking.request, *question, self._on_answer, ticket)
        self._askers[ticket] = on_answer
        asking.on_end.callback(lambda: self._askers.pop(ticket, None))
        self.poke()

    def _answered(self, ticket: int, pointer: Any) -> None:
        reply = pointer.contents
        answer = exception_for(reply.error.contents) if reply.error else json.loads(reply.json)
        self._askers.pop(ticket)(answer)

    @contextlib.contextmanager
    def _inside(self, current: _Call) -> Iterator[None]:
        token, self._running = self._current.set(current), current
        try:
            yield
        finally:
            self._current.reset(token)
            self._running = None

    def _advance(self, current: _Call, answer: object) -> None:
        """Run a tool until it asks, ends, or gives something to await."""
        conversation, resume = current.conversation, functools.partial(self._advance, current)
        try:
            with self._inside(current):
                while True:
                    method, params = (
                        conversation.throw(answer)
                        if isinstance(answer, Error)
                        else conversation.send(answer)
                    )
                    try:
                        self._ask(current, method, params, resume)
                        return
                    except Error as refusal:
                        answer = refusal
        except StopIteration as end:
            value = end.value
        except Exception as error:
            self._reply(current, _failure_for(error))
            return
        if not isinstance(value, Awaitable):
            self._reply(current, _outcome_of(lambda: value))
        elif self._bridge:
            self._spawn(current, value)
        else:
            self.awaiting_asyncio.append((current, value))

    def _spawn(self, current: _Call, work: Awaitable[Any]) -> None:
        import asyncio

        def finish(task: asyncio.Future[Any]) -> None:
            self.tasks.discard(task)
            try:
                self._reply(current, _outcome_of(task.result))
            except (SystemExit, KeyboardInterrupt):
                pass  # asyncio has already raised it from its loop
            except BaseException as error:
                self._reply(current, _failure_for(error))

        with self._inside(current):
            current.task = asyncio.ensure_future(work)
        self.tasks.add(current.task)
        current.task.add_done_callback(finish)
        if not current.request:
            current.task.cancel()

    def _end(self, request: int) -> _Call:
        ended = self._open.pop(request)
        ended.request = None
        ended.on_end.close()
        return ended

    def _reply(self, current: _Call, result: bytes) -> None:
        if request := current.request:
            self._end(request)
            call(lib.mcpw_request_reply, request, result, False)
            self.poke()

    def _cancelled(self, _data: object, request: int) -> None:
        ended = self._end(request)
        ended.conversation.close()
        if ended.task:
            ended.task.cancel()
