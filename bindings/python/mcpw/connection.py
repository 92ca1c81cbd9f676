"""Talking to one server."""

from __future__ import annotations

import base64
import ctypes
import json
import threading
import typing
import weakref
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

from ._calling import (
    Context,
    Handle,
    StrPath,
    call,
    call_for_text,
    choice,
    milliseconds,
    pairs,
    text,
    texts,
)
from ._native import (
    lib,
    mcpw_client_options,
    mcpw_endpoint,
    mcpw_notification_fn,
    mcpw_question_fn,
)
from ._records import from_json
from .channel import Channel
from .configs import Transport
from .errors import ArgumentError, ProtocolError, TimedOutError, UnreachableError
from .weighing import Protocol

__all__ = [
    "Content",
    "Elicitation",
    "Progress",
    "Prompt",
    "PromptArgument",
    "PromptMessage",
    "PromptResult",
    "Resource",
    "ResourceContents",
    "Server",
    "ServerInfo",
    "Tool",
    "ToolResult",
    "connect",
]

Result = TypeVar("Result")
_TOOLS, _PROMPTS, _RESOURCES = range(3)


@dataclass(frozen=True)
class ServerInfo:
    name: str | None
    version: str | None
    revision: str
    instructions: str | None
    capabilities: dict[str, Any]
    transport: Transport


@dataclass(frozen=True)
class Tool:
    name: str
    title: str | None = None
    description: str | None = None
    input_schema: dict[str, Any] = field(default_factory=dict)
    output_schema: dict[str, Any] | None = None
    annotations: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Resource:
    uri: str
    name: str | None = None
    title: str | None = None
    description: str | None = None
    mime_type: str | None = None
    size: int | None = None


@dataclass(frozen=True)
class PromptArgument:
    name: str
    description: str | None = None
    required: bool = False


@dataclass(frozen=True)
class Prompt:
    name: str
    title: str | None = None
    description: str | None = None
    arguments: tuple[PromptArgument, ...] = ()


@dataclass(frozen=True)
class ResourceContents:
    uri: str
    mime_type: str | None = None
    text: str | None = None
    blob: str | None = field(default=None, repr=False)

    def __bytes__(self) -> bytes:
        """The blob, decoded, or else the text."""
        return base64.b64decode(self.blob) if self.blob else (self.text or "").encode()


@dataclass(frozen=True)
class Content:
    """Text, an image, audio, a link to a resource, or a resource. `type` says which."""

    type: str
    text: str | None = None
    data: str | None = field(default=None, repr=False)
    mime_type: str | None = None
    uri: str | None = None
    name: str | None = None
    resource: ResourceContents | None = None

    def __bytes__(self) -> bytes:
        """The data, decoded, or else the resource or the text."""
        if self.resource:
            return bytes(self.resource)
        return base64.b64decode(self.data) if self.data else (self.text or "").encode()


@dataclass(frozen=True)
class ToolResult:
    content: tuple[Content, ...] = ()
    structured_content: Any = None
    is_error: bool = False

    @property
    def text(self) -> str:
        return "\n".join(part.text for part in self.content if part.text is not None)


@dataclass(frozen=True)
class PromptMessage:
    role: str
    content: Content


@dataclass(frozen=True)
class PromptResult:
    messages: tuple[PromptMessage, ...] = ()
    description: str | None = None


@dataclass(frozen=True)
class _Reading:
    contents: tuple[ResourceContents, ...]


@dataclass(frozen=True)
class Progress:
    progress: float
    total: float | None = None
    message: str | None = None


@dataclass(frozen=True)
class Elicitation:
    """A form that the server wants the user to fill in."""

    message: str = ""
    requested_schema: dict[str, Any] = field(default_factory=dict)


def _typed(kind: type[Result], value: object) -> Result:
    if isinstance(value, dict):  # some servers write null for what they leave out
        value = {key: member for key, member in value.items() if member is not None}
    try:
        return from_json(kind, value)
    except TypeError as error:
        name = kind.__name__.lstrip("_")
        raise ProtocolError(f"the server sent what is no valid {name}: {error}") from None


def _encoded(value: Mapping[str, Any] | None) -> bytes | None:
    return None if value is None else json.dumps(dict(value)).encode()


def _decoded(value: bytes | None) -> str | None:
    return None if value is None else value.decode(errors="replace")


@dataclass
class _Callbacks:
    """The user's functions, as the library calls them. Nothing here keeps the client alive."""

    on_progress: Callable[[Progress], object] | None
    on_notification: Callable[[str, dict[str, Any]], object] | None
    on_elicit: Callable[[Elicitation], Mapping[str, Any] | None] | None
    client: Any = None
    thread: int | None = None  # the one that is running the loop

    def notified(self, _data: object, method: bytes, params: bytes) -> None:
        members = json.loads(params.decode(errors="replace"))
        if self.on_progress and method == b"notifications/progress":
            self.on_progress(_typed(Progress, members))
        elif self.on_notification:
            self.on_notification(method.decode(errors="replace"), members)

    def asked(self, _data: object, question: int, _method: bytes, params: bytes) -> None:
        form = _typed(Elicitation, json.loads(params.decode(errors="replace")))
        content = self.on_elicit(form) if self.on_elicit else None
        answer: dict[str, Any] = (
            {"action": "decline"}
            if content is None
            else {"action": "accept", "content": dict(content)}
        )
        call(lib.mcpw_client_answer, self.client, question, _encoded(answer), False)

    def install(self, options: mcpw_client_options, context: Context) -> None:
        if self.on_progress or self.on_notification:
            options.on_notification = mcpw_notification_fn(context.guard(self.notified, None))
        if self.on_elicit:
            options.on_question = mcpw_question_fn(context.guard(self.asked, None))
            options.capabilities = b'{"elicitation":{}}'


class Server:
    """A connection. Calls from several threads take turns; Ctrl-C during one ends the server."""

    def __init__(
        self,
        context: Context,
        endpoint: mcpw_endpoint,
        options: mcpw_client_options,
        callbacks: _Callbacks,
    ) -> None:
        self._context = context
        self._callbacks = callbacks
        self._turn = threading.Lock()
        callbacks.install(options, context)
        self._loop = Handle(lib.mcpw_loop_new, lib.mcpw_loop_free, context)
        self._client = Handle(
            lib.mcpw_client_open, lib.mcpw_client_free, self._loop, endpoint, options
        )
        callbacks.client = weakref.proxy(self._client)

    def _take_turn(self) -> threading.Lock:
        if self._callbacks.thread == threading.get_ident():
            raise ArgumentError("a callback cannot use its own connection")
        return self._turn

    def _wait(self, work: Callable[[], Result]) -> Result:
        def marked() -> Result:
            self._callbacks.thread = threading.get_ident()
            try:
                return work()
            except (UnreachableError, TimedOutError) as error:
                if log := lib.mcpw_client_stderr(self._client):
                    error.hint = f"its stderr ends with:\n{log.decode()}"
                raise
            finally:
                self._callbacks.thread = None

        with self._take_turn():
            if self._client.closed:
                raise ArgumentError("the connection is closed")
            return self._context.wait(marked)

    def _ask(self, function: Any, *arguments: object) -> Any:
        def send(out: Any) -> None:
            call(function, self._client, *arguments, out)

        return json.loads(self._wait(lambda: call_for_text(send)))

    def _list(self, kind: int, record: type[Result]) -> list[Result]:
        return [_typed(record, item) for item in self._ask(lib.mcpw_client_get_list, kind)]

    def _read_info(self) -> ServerInfo:
        call(lib.mcpw_client_wait_ready, self._client)
        info = lib.mcpw_client_info(self._client).contents
        instructions = info.instructions and ctypes.string_at(
            info.instructions, info.instructions_len
        )
        return ServerInfo(
            name=_decoded(info.name),
            version=_decoded(info.version),
            revision=info.revision.decode(),
            instructions=_decoded(instructions),
            capabilities=json.loads(info.capabilities.decode(errors="replace")),
            transport=typing.get_args(Transport)[info.transport],
        )

    @property
    def info(self) -> ServerInfo:
        """What the server says about itself. Waits for the handshake."""
        return self._wait(self._read_info)

    def tools(self) -> list[Tool]:
        return self._list(_TOOLS, Tool)

    def prompts(self) -> list[Prompt]:
        return self._list(_PROMPTS, Prompt)

    def resources(self) -> list[Resource]:
        return self._list(_RESOURCES, Resource)

    def call(
        self, tool: str, arguments: Mapping[str, Any] | None = None, /, **kwargs: Any
    ) -> ToolResult:
        """A JSON-RPC error raises RemoteError. A tool's own failure sets `is_error`."""
        given = _encoded({**(arguments or {}), **kwargs})
        return _typed(ToolResult, self._ask(lib.mcpw_client_call_tool, text(tool), given))

    def get_prompt(
        self, prompt: str, arguments: Mapping[str, str] | None = None, /, **kwargs: str
    ) -> PromptResult:
        given = _encoded({**(arguments or {}), **kwargs})
        return _typed(PromptResult, self._ask(lib.mcpw_client_get_prompt, text(prompt), given))

    def read_resource(self, uri: str) -> tuple[ResourceContents, ...]:
        return _typed(_Reading, self._ask(lib.mcpw_client_read_resource, text(uri))).contents

    def request(self, method: str, params: Mapping[str, Any] | None = None) -> Any:
        """Send any request, and return its result as plain data."""
        return self._ask(lib.mcpw_client_request, text(method), _encoded(params))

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
    target: str | Sequence[StrPath] | Channel | None = None,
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
    on_elicit: Callable[[Elicitation], Mapping[str, Any] | None] | None = None,
    log_level: str | None = None,
    watch: Iterable[str] | None = None,
    cwd: StrPath | None = None,
    env: Mapping[str, str] | None = None,
) -> Server:
    """Connect to a URL or over a channel, start a command, or open a file that describes an API.

    `on_elicit` returns the form's values, or None to decline. An exception in a callback ends the
    connection, and is raised by the call that was under way.
    """
    if sum(source is not None for source in (target, manifest, openapi)) != 1:
        raise ArgumentError("give one of a URL, a command, a manifest and an OpenAPI document")
    if base_url is not None and openapi is None:
        raise ArgumentError("a base URL goes with an OpenAPI document")
    if isinstance(target, Channel):
        # The endpoint keeps the channel alive for as long as the client.
        endpoint = mcpw_endpoint(channel=target._handle._as_parameter_, keeps=target)
    elif isinstance(target, str):
        endpoint = mcpw_endpoint(url=text(target), headers=pairs(headers, ": "))
    else:
        endpoint = mcpw_endpoint(
            argv=texts(target),
            manifest=text(manifest),
            openapi=text(openapi),
            base_url=text(base_url),
            headers=pairs(headers, ": "),
        )
    options = mcpw_client_options(
        timeout_ms=milliseconds(timeout),
        max_timeout_ms=milliseconds(max_timeout),
        protocol=choice(protocol, typing.get_args(Protocol)),
        log_level=text(log_level),
        watch=texts(watch),
    )
    callbacks = _Callbacks(on_progress, on_notification, on_elicit)
    return Server(Context(cwd, env), endpoint, options, callbacks)
