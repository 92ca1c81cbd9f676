"""Talking to one server, with any number of requests under way."""

from __future__ import annotations

import asyncio
import contextlib
import contextvars
import itertools
import os
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable, Mapping
from ctypes import c_int64
from typing import Any, TypeVar

from .. import _client
from .._bridge import Bridge
from .._calling import Context, StrPath, call
from .._client import Listeners, Request, Target, typed
from .._native import lib, mcpw_client_options, mcpw_endpoint, mcpw_reply_fn
from ..errors import ArgumentError, CancelledError, Error, NotFoundError, exception_for
from ..messages import (
    Elicitation,
    Progress,
    Prompt,
    PromptResult,
    Resource,
    ResourceContents,
    ServerInfo,
    Tool,
    ToolResult,
)
from ..weighing import Protocol
from .commands import outcome_of

__all__ = ["Server", "connect"]

Result = TypeVar("Result")
Values = Mapping[str, Any] | None
OnElicit = Callable[[Elicitation], Values | Awaitable[Values]]


class Server:
    """A connection. Its calls overlap, and cancelling a task cancels its request."""

    info: ServerInfo
    """What the server says about itself."""

    def __init__(
        self,
        context: Context,
        endpoint: mcpw_endpoint,
        options: mcpw_client_options,
        listeners: Listeners,
        on_elicit: OnElicit | None,
    ) -> None:
        self._listeners, self._on_elicit = listeners, on_elicit
        self._process = os.getpid()
        self._keys = itertools.count(1)
        self._replies: dict[int, asyncio.Future[bytes]] = {}  # by key
        self._callers: dict[int, contextvars.Context] = {}  # by the request's id
        self._callbacks: set[asyncio.Task[None]] = set()
        self._unraised: BaseException | None = None
        self._closing: asyncio.Task[None] | None = None
        self._on_reply = mcpw_reply_fn(context.guard(self._replied, None))
        loop, self._client = _client.open_client(
            context,
            endpoint,
            options,
            self._notified if listeners else None,
            self._asked if on_elicit else None,
        )
        self._bridge = Bridge(context, loop, self._fail)

    async def tools(self) -> list[Tool]:
        return await self._list(_client.TOOLS, Tool)

    async def prompts(self) -> list[Prompt]:
        return await self._list(_client.PROMPTS, Prompt)

    async def resources(self) -> list[Resource]:
        return await self._list(_client.RESOURCES, Resource)

    async def call(
        self, tool: str, arguments: Mapping[str, Any] | None = None, /, **kwargs: Any
    ) -> ToolResult:
        """A JSON-RPC error raises RemoteError. A tool's own failure sets `is_error`."""
        return await self._send(_client.tool_call(tool, arguments, kwargs))

    async def get_prompt(
        self, prompt: str, arguments: Mapping[str, str] | None = None, /, **kwargs: str
    ) -> PromptResult:
        return await self._send(_client.prompt_request(prompt, arguments, kwargs))

    async def read_resource(self, uri: str) -> tuple[ResourceContents, ...]:
        return await self._send(_client.resource_request(uri))

    async def request(self, method: str, params: Mapping[str, Any] | None = None) -> Any:
        """Send any request, and return its result as plain data."""
        return await self._send(Request(method, params, lambda result: result))

    async def _list(self, kind: int, record: type[Result]) -> list[Result]:
        return [typed(record, item) for item in await self._ask(lib.mcpw_client_start_list, kind)]

    async def _send(self, request: Request[Result]) -> Result:
        return request.read(await self._ask(lib.mcpw_client_send, *request.arguments()))

    async def _ask(self, start: Any, *arguments: object) -> Any:
        self._raise_unraised()
        if self._client.closed:
            raise ArgumentError("the connection is closed")
        # After a fork it is the library that refuses, and with the better reason.
        if asyncio.get_running_loop() is not self._bridge.host and self._process == os.getpid():
            raise ArgumentError("the connection belongs to another event loop")
        key, request = next(self._keys), c_int64()
        try:
            call(start, self._client, *arguments, self._on_reply, key, request)
            reply = self._replies[key] = self._bridge.host.create_future()
            self._callers[request.value] = contextvars.copy_context()
            self._bridge.poke()
            result = await reply
        except Error as error:
            self._raise_unraised()
            if not self._client.closed:
                _client.add_stderr(error, self._client)
            raise
        finally:
            self._callers.pop(request.value, None)
            if self._replies.pop(key, None) and not self._client.closed:
                lib.mcpw_client_cancel(self._client, request)
                self._bridge.poke()
        self._raise_unraised()
        return _client.parsed(result)

    def _replied(self, key: int, pointer: Any) -> None:
        reply, waiting = pointer.contents, self._replies.pop(key, None)
        if not waiting or waiting.done():
            return
        if reply.error:
            waiting.set_exception(exception_for(reply.error.contents))
        else:
            waiting.set_result(reply.json)

    def _notified(self, method: bytes, params: dict[str, Any]) -> None:
        async def tell() -> None:
            await outcome_of(self._listeners.tell(method, params))

        # Progress is told in the context of its call, so that overlapping calls can be told apart.
        token = params.get("progressToken")
        if isinstance(token, int) and token in self._callers:
            self._callers[token].run(self._start_callback, tell)
        else:
            self._start_callback(tell)

    def _asked(self, question: int, params: dict[str, Any]) -> None:
        async def ask() -> None:
            assert self._on_elicit
            values = await outcome_of(self._on_elicit(typed(Elicitation, params)))
            if not self._client.closed:
                with contextlib.suppress(NotFoundError):  # the server has withdrawn the form
                    _client.answer_form(self._client, question, values)
                self._bridge.poke()

        self._start_callback(ask)

    def _start_callback(self, callback: Callable[[], Awaitable[None]]) -> None:
        """In a task of its own, a callback may wait, and may use the connection."""

        async def run() -> None:
            try:
                await callback()
            except Exception as error:
                self._fail(error)

        task = self._bridge.host.create_task(run())
        self._callbacks.add(task)
        task.add_done_callback(self._callbacks.discard)

    def _fail(self, error: BaseException) -> None:
        """If no call is under way to raise the error, the next one or the end of the block does."""
        if not self._disconnect(lambda: error) and not self._unraised:
            self._unraised = error

    def _raise_unraised(self) -> None:
        error, self._unraised = self._unraised, None
        if error:
            raise error

    def _disconnect(self, reason: Callable[[], BaseException]) -> bool:
        """Returns whether any call was under way."""
        if not self._client.closed:
            for request in self._callers:
                lib.mcpw_client_cancel(self._client, request)
        self._client.close()
        self._bridge.poke()
        waiting = [reply for reply in self._replies.values() if not reply.done()]
        for reply in waiting:
            reply.set_exception(reason())
        return bool(waiting)

    async def _close(self) -> None:
        if self._process != os.getpid():
            return
        self._disconnect(lambda: CancelledError("the connection was closed during the call"))
        for task in self._callbacks:
            task.cancel()
        await self._bridge.close()
        await asyncio.gather(*self._callbacks, return_exceptions=True)


@contextlib.asynccontextmanager
async def connect(
    target: Target | None = None,
    *,
    manifest: StrPath | None = None,
    openapi: StrPath | None = None,
    base_url: str | None = None,
    headers: Mapping[str, str] | None = None,
    timeout: float | None = None,
    max_timeout: float | None = None,
    protocol: Protocol = "legacy",
    on_progress: Callable[[Progress], object] | None = None,
    on_notification: Callable[[str, dict[str, Any]], object] | None = None,
    on_elicit: OnElicit | None = None,
    log_level: str | None = None,
    watch: Iterable[str] | None = None,
    cwd: StrPath | None = None,
    env: Mapping[str, str] | None = None,
) -> AsyncIterator[Server]:
    """Like `mcpw.connect()`, for `async with`. Callbacks may be `async def`.

    Entering waits for the handshake. Leaving cancels the calls that are still under way, and waits
    until the server has ended.
    """
    endpoint = _client.endpoint_of(target, manifest, openapi, base_url, headers)
    options = _client.options_of(timeout, max_timeout, protocol, log_level, watch)
    listeners = Listeners(on_progress, on_notification)
    context = Context(cwd, env)
    server = Server(context, endpoint, options, listeners, on_elicit)
    try:
        await server._ask(lib.mcpw_client_when_ready)
        server.info = _client.info_of(server._client)
        yield server
    except (asyncio.CancelledError, KeyboardInterrupt):
        lib.mcpw_context_cancel(context)  # a server then gets less time to end by itself
        raise
    finally:
        await server._close()
    server._raise_unraised()
