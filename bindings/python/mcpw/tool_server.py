"""Writing an MCP server."""

from __future__ import annotations

import inspect
import json
from collections.abc import Callable, Generator, Iterable, Mapping
from typing import Any, TypeVar

from ._calling import Context, Handle, call, text, texts
from ._native import (
    lib,
    mcpw_reply_fn,
    mcpw_request_fn,
    mcpw_server_options,
    mcpw_tool_spec,
    mcpw_visibility_fn,
)
from .channel import Channel
from .errors import ArgumentError, Error, exception_for

__all__ = ["ToolServer"]

Function = TypeVar("Function", bound=Callable[..., Any])
Conversation = Generator[tuple[str, Mapping[str, Any]], Any, Any]
_VISIBILITIES = (None, True, False)


def _encoded(value: Mapping[str, Any] | None) -> bytes | None:
    return None if value is None else json.dumps(dict(value), allow_nan=False).encode()


def _result_of(value: object) -> dict[str, Any]:
    said = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    structured = {"structuredContent": dict(value)} if isinstance(value, Mapping) else {}
    return {"content": [{"type": "text", "text": said}], **structured}


def _converse(function: Callable[..., Any], arguments: bytes) -> Conversation:
    value = function(**json.loads(arguments.decode(errors="replace")))
    if inspect.isgenerator(value):
        value = yield from value
    return _encoded(_result_of(value))


class ToolServer:
    """A server for clients of either era. Its tools run one at a time.

    A tool takes its arguments as keywords, and returns text or JSON data. An exception becomes a
    failed result. To ask the client, it yields a method and its params, and gets the answer back.
    """

    def __init__(self, name: str, version: str = "0", instructions: str | None = None) -> None:
        self._context = Context()
        self._loop = Handle(lib.mcpw_loop_new, lib.mcpw_loop_free, self._context)
        options = mcpw_server_options(
            name=text(name), version=text(version), instructions=text(instructions)
        )
        self._server = Handle(lib.mcpw_server_new, lib.mcpw_server_free, self._loop, options)
        self._specs: list[mcpw_tool_spec] = []  # they keep their callbacks alive
        self._asking: dict[int, Conversation] = {}
        self._running: int | None = None
        self._on_answer = mcpw_reply_fn(self._context.guard(self._answered, None))
        self._on_cancel = mcpw_request_fn(
            self._context.guard(lambda _, request: self._asking.pop(request).close(), None)
        )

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
        """A decorator that adds a tool, by default under the function's name and docstring."""

        def add(function: Function) -> Function:
            def start(_data: object, request: int) -> None:
                self._asking[request] = _converse(function, lib.mcpw_request_arguments(request))
                lib.mcpw_request_on_cancel(request, self._on_cancel, None)
                self._advance(request, None)

            spec = mcpw_tool_spec(
                name=text(name or function.__name__),
                description=text(description or inspect.getdoc(function)),
                input_schema=_encoded(input_schema),
                output_schema=_encoded(output_schema),
                annotations=_encoded(annotations),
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
            return function

        return add

    def remove_tool(self, name: str) -> bool:
        return bool(lib.mcpw_server_remove_tool(self._live_server(), text(name)))

    def progress(self, done: float, total: float = 0, message: str | None = None) -> None:
        """Report the progress of the tool that is running."""
        if self._running:
            lib.mcpw_request_progress(self._running, done, total, text(message))

    def run(self, input: int = 0, output: int = 1, *, channel: Channel | None = None) -> None:
        """Serve one client, on two file descriptors or a channel, until it leaves."""
        try:
            if channel:
                call(lib.mcpw_server_start_channel, self._live_server(), channel._handle)
            else:
                call(lib.mcpw_server_start, self._live_server(), input, output)
            self._context.wait(lambda: call(lib.mcpw_server_run, self._server))
        finally:
            self._server.close()
            self._loop.close()

    def _live_server(self) -> Handle:
        if self._server.closed:
            raise ArgumentError("the server has ended")
        return self._server

    def _answered(self, request: int, pointer: Any) -> None:
        reply = pointer.contents
        self._advance(
            request, exception_for(reply.error.contents) if reply.error else json.loads(reply.json)
        )

    def _advance(self, request: int, answer: object) -> None:
        """Run a tool until it asks or ends."""
        conversation, self._running = self._asking[request], request
        try:
            while True:
                method, params = (
                    conversation.throw(answer)
                    if isinstance(answer, Error)
                    else conversation.send(answer)
                )
                try:
                    call(
                        lib.mcpw_request_ask,
                        request,
                        text(method),
                        _encoded(params),
                        self._on_answer,
                        request,
                    )
                    return
                except Error as refusal:
                    answer = refusal
        except StopIteration as end:
            result = end.value
        except Exception as error:
            result = _encoded({**_result_of(f"{type(error).__name__}: {error}"), "isError": True})
        finally:
            self._running = None
        del self._asking[request]
        call(lib.mcpw_request_reply, request, result, False)
