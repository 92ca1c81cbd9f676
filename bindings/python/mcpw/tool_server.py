"""Writing an MCP server."""

from __future__ import annotations

import contextlib
import functools
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, TypeVar

from ._calling import Context, Handle, call, text, texts
from ._native import lib, mcpw_request_fn, mcpw_server_options, mcpw_tool_spec, mcpw_visibility_fn
from ._stdio import reserving
from ._tool_calls import Binder, Calls, encoded
from .channel import Channel
from .errors import ArgumentError

__all__ = ["ToolServer"]

Function = TypeVar("Function", bound=Callable[..., Any])
_VISIBILITIES = (None, True, False)


def _unchecked(function: Callable[..., Any]) -> Binder:
    return lambda arguments: functools.partial(function, **arguments)


class ToolServer:
    """An MCP server whose tools are Python functions.

    A tool returns text or JSON data, and an exception becomes a failed result. Calls of async
    tools overlap. While a plain tool runs, nothing else does.
    """

    def __init__(self, name: str, version: str = "0", instructions: str | None = None) -> None:
        self._context = Context()
        self._loop = Handle(lib.mcpw_loop_new, lib.mcpw_loop_free, self._context)
        options = mcpw_server_options(
            name=text(name), version=text(version), instructions=text(instructions)
        )
        self._server = Handle(lib.mcpw_server_new, lib.mcpw_server_free, self._loop, options)
        self._specs: list[mcpw_tool_spec] = []  # they keep their callbacks alive
        self._calls = Calls(self._context)
        self._has_async_tools = False

    def tool(
        self,
        input_schema: Mapping[str, Any] | None = None,
        *,
        name: str | None = None,
        description: str | None = None,
        output_schema: Mapping[str, Any] | None = None,
        annotations: Mapping[str, Any] | None = None,
        aliases: Iterable[str] = (),
        visible: Callable[[], bool | None] | None = None,
    ) -> Callable[[Function], Function]:
        """A decorator that adds a tool, by default under the function's name and docstring.

        Without `input_schema`, the schema comes from the type hints, and the arguments are checked
        and converted to those types. With it, they arrive as the client sent them.
        """
        import inspect

        from ._hints.signature import Signature, docstring_of

        if callable(input_schema):
            raise ArgumentError("tool() makes the decorator", "write @server.tool()")

        def add(function: Function) -> Function:
            label = name or getattr(function, "__name__", None)
            if not label:
                raise ArgumentError(f"this {type(function).__name__} has no name", "pass name=")
            if inspect.isasyncgenfunction(function):
                raise ArgumentError(
                    f'the async tool "{label}" yields, so it cannot return a result',
                    "to ask the client, await server.ask()",
                )
            bind: Binder
            if input_schema is None:
                signature = Signature(function, label)
                schema, about, bind = signature.schema, signature.description, signature.bind
            else:
                schema, about, bind = (
                    dict(input_schema),
                    docstring_of(function),
                    _unchecked(function),
                )
            start = functools.partial(self._calls.start, bind)
            spec = mcpw_tool_spec(
                name=text(label),
                description=text(description or about or None),
                input_schema=encoded(schema),
                output_schema=encoded(output_schema),
                annotations=encoded(annotations),
                aliases=texts(aliases),
                on_call=mcpw_request_fn(self._context.guard(start, None)),
            )
            if visible:
                is_visible = visible
                spec.visibility = mcpw_visibility_fn(
                    self._context.guard(lambda _: _VISIBILITIES.index(is_visible()), 0)
                )
            call(lib.mcpw_server_add_tool, self._live_server(), spec)
            self._specs.append(spec)
            self._has_async_tools |= inspect.iscoroutinefunction(function)
            self._calls.poke()
            return function

        return add

    def remove_tool(self, name: str) -> bool:
        was_there = bool(lib.mcpw_server_remove_tool(self._live_server(), text(name)))
        self._calls.poke()
        return was_there

    def progress(self, done: float, total: float = 0, message: str | None = None) -> None:
        """Report the progress of the call from which this is called."""
        self._calls.progress(done, total, message)

    async def ask(self, method: str, params: Mapping[str, Any] | None = None) -> Any:
        """Ask the client from an async tool. A plain tool yields the method and params instead."""
        return await self._calls.ask(method, params)

    def run(self, input: int = 0, output: int = 1, *, channel: Channel | None = None) -> None:
        """Serve one client, on two file descriptors or a channel, until it leaves."""
        with self._started(input, output, channel):
            # A plain tool may call asyncio.run() itself, so we start no loop until one is needed.
            if not self._has_async_tools:
                self._context.wait(self._serve_plain_tools)
            if self._has_async_tools or self._calls.awaiting_asyncio:
                self._run_asyncio()

    async def serve(
        self, input: int = 0, output: int = 1, *, channel: Channel | None = None
    ) -> None:
        """The same inside a running event loop. Cancelling it cancels the open calls."""
        with self._started(input, output, channel):
            await self._serve_with_asyncio()

    def _live_server(self) -> Handle:
        if self._server.closed:
            raise ArgumentError("the server has ended")
        return self._server

    @contextlib.contextmanager
    def _started(self, input: int, output: int, channel: Channel | None) -> Iterator[None]:
        server = self._live_server()
        with contextlib.ExitStack() as stack:
            if channel:
                call(lib.mcpw_server_start_channel, server, channel._handle)
            else:
                call(lib.mcpw_server_start, server, *stack.enter_context(reserving(input, output)))
            stack.callback(self._loop.close)
            stack.callback(self._server.close)
            yield

    def _has_ended(self) -> bool:
        """Raises if the connection has failed, rather than the client left."""
        is_done = bool(lib.mcpw_server_is_done(self._server))
        if is_done:
            call(lib.mcpw_server_run, self._server)
        return is_done

    def _serve_plain_tools(self) -> None:
        while not self._calls.awaiting_asyncio and not self._has_ended():
            call(lib.mcpw_loop_step, self._loop, -1)

    def _run_asyncio(self) -> None:
        import asyncio

        try:
            asyncio.get_running_loop()
        except RuntimeError:
            pass
        else:
            raise ArgumentError("an event loop is already running", "await server.serve()")
        asyncio.run(self._serve_with_asyncio())

    async def _serve_with_asyncio(self) -> None:
        import asyncio

        from ._bridge import Bridge

        ended = asyncio.Queue[BaseException | None]()

        def look_for_end() -> None:
            if self._has_ended():
                ended.put_nowait(None)

        bridge = Bridge(self._context, self._loop, ended.put_nowait, look_for_end)
        try:
            self._calls.attach(bridge)
            if failure := await ended.get():
                raise failure
        finally:
            bridge.detach()
            self._server.close()
            try:
                # The calls are now cancelled, and their tasks get to clean up.
                await asyncio.gather(*self._calls.tasks, return_exceptions=True)
            finally:
                await bridge.close()
