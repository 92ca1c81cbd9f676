"""Talking to one server."""

from __future__ import annotations

import json
import os
import threading
import weakref
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, TypeVar

from . import _client
from ._calling import Context, StrPath, call, call_for_text, milliseconds
from ._client import Listeners, Request, Target, typed
from ._native import lib, mcpw_client_options, mcpw_endpoint
from .errors import ArgumentError, Error
from .messages import (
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
from .weighing import Protocol

__all__ = ["Server", "connect"]

Result = TypeVar("Result")
OnElicit = Callable[[Elicitation], Mapping[str, Any] | None]


@dataclass
class _Forms:
    """Has the user fill in the server's forms. It does not keep the client alive."""

    on_elicit: OnElicit
    client: Any = None

    def __call__(self, question: int, params: dict[str, Any]) -> None:
        _client.answer_form(self.client, question, self.on_elicit(typed(Elicitation, params)))


class Server:
    """A connection. Calls from several threads take turns; Ctrl-C during one ends the server."""

    def __init__(
        self,
        context: Context,
        endpoint: mcpw_endpoint,
        options: mcpw_client_options,
        listeners: Listeners,
        on_elicit: OnElicit | None,
    ) -> None:
        self._context = context
        self._process = os.getpid()
        self._turn = threading.Lock()
        self._thread: int | None = None  # the one that is running the loop
        forms = _Forms(on_elicit) if on_elicit else None
        self._loop, self._client = _client.open_client(
            context, endpoint, options, listeners.tell if listeners else None, forms
        )
        if forms:
            forms.client = weakref.proxy(self._client)

    def _take_turn(self) -> threading.Lock:
        # A fork copies a lock without the thread that holds it. The library refuses the call.
        if self._process != os.getpid():
            return threading.Lock()
        if self._thread == threading.get_ident():
            raise ArgumentError("a callback cannot use its own connection")
        return self._turn

    def _wait(self, work: Callable[[], Result]) -> Result:
        def marked() -> Result:
            self._thread = threading.get_ident()
            try:
                return work()
            except Error as error:
                _client.add_stderr(error, self._client)
                raise
            finally:
                self._thread = None

        with self._take_turn():
            if self._client.closed:
                raise ArgumentError("the connection is closed")
            return self._context.wait(marked)

    def _ask(self, function: Any, *arguments: object) -> Any:
        def send(out: Any) -> None:
            call(function, self._client, *arguments, out)

        return json.loads(self._wait(lambda: call_for_text(send)))

    def _list(self, kind: int, record: type[Result]) -> list[Result]:
        return [typed(record, item) for item in self._ask(lib.mcpw_client_get_list, kind)]

    def _send(self, request: Request[Result]) -> Result:
        return request.read(self._ask(lib.mcpw_client_request, *request.arguments()))

    def _read_info(self) -> ServerInfo:
        call(lib.mcpw_client_wait_ready, self._client)
        return _client.info_of(self._client)

    @property
    def info(self) -> ServerInfo:
        """What the server says about itself. Waits for the handshake."""
        return self._wait(self._read_info)

    def tools(self) -> list[Tool]:
        return self._list(_client.TOOLS, Tool)

    def prompts(self) -> list[Prompt]:
        return self._list(_client.PROMPTS, Prompt)

    def resources(self) -> list[Resource]:
        return self._list(_client.RESOURCES, Resource)

    def call(
        self, tool: str, arguments: Mapping[str, Any] | None = None, /, **kwargs: Any
    ) -> ToolResult:
        """A JSON-RPC error raises RemoteError. A tool's own failure sets `is_error`."""
        return self._send(_client.tool_call(tool, arguments, kwargs))

    def get_prompt(
        self, prompt: str, arguments: Mapping[str, str] | None = None, /, **kwargs: str
    ) -> PromptResult:
        return self._send(_client.prompt_request(prompt, arguments, kwargs))

    def read_resource(self, uri: str) -> tuple[ResourceContents, ...]:
        return self._send(_client.resource_request(uri))

    def request(self, method: str, params: Mapping[str, Any] | None = None) -> Any:
        """Send any request, and return its result as plain data."""
        return self._send(Request(method, params, lambda result: result))

    def poll(self, timeout: float = 1) -> None:
        """Let callbacks run between calls. Returns once anything has happened, or on time."""
        wait_ms = min(milliseconds(timeout), 2**31 - 1)
        self._wait(lambda: call(lib.mcpw_loop_step, self._loop, wait_ms))

    def close(self) -> None:
        """End the server, and all that it started."""
        with self._take_turn():
            self._client.close()
            self._loop.close()

    def __enter__(self) -> Server:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()


def connect(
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
) -> Server:
    """Connect to a URL or over a channel, start a command, or open a file that describes an API.

    `on_elicit` returns the form's values, or None to decline. An exception in a callback ends the
    connection, and is raised by the call that was under way.
    """
    endpoint = _client.endpoint_of(target, manifest, openapi, base_url, headers)
    options = _client.options_of(timeout, max_timeout, protocol, log_level, watch)
    listeners = Listeners(on_progress, on_notification)
    return Server(Context(cwd, env), endpoint, options, listeners, on_elicit)
