"""What blocking and asynchronous connections share: their arguments, requests and results."""

from __future__ import annotations

import ctypes
import json
import typing
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from ._calling import Context, Handle, StrPath, call, choice, milliseconds, pairs, text, texts
from ._native import lib, mcpw_client_options, mcpw_endpoint, mcpw_notification_fn, mcpw_question_fn
from ._records import from_json
from .channel import Channel
from .configs import Transport
from .errors import ArgumentError, Error, ProtocolError, TimedOutError, UnreachableError
from .messages import Progress, PromptResult, ResourceContents, ServerInfo, ToolResult
from .weighing import Protocol

Result = TypeVar("Result")
Target = str | Sequence[StrPath] | Channel
TOOLS, PROMPTS, RESOURCES = range(3)


def typed(kind: type[Result], value: object) -> Result:
    if isinstance(value, dict):  # some servers write null for what they leave out
        value = {key: member for key, member in value.items() if member is not None}
    try:
        return from_json(kind, value)
    except TypeError as error:
        name = kind.__name__.lstrip("_")
        raise ProtocolError(f"the server sent what is no valid {name}: {error}") from None


def encoded(value: Mapping[str, Any] | None) -> bytes | None:
    return None if value is None else json.dumps(dict(value)).encode()


def _decoded(value: bytes | None) -> str | None:
    return None if value is None else value.decode(errors="replace")


def parsed(value: bytes) -> Any:
    return json.loads(value.decode(errors="replace"))


@dataclass
class Request(Generic[Result]):
    method: str
    params: Mapping[str, Any] | None
    read: Callable[[Any], Result]

    def arguments(self) -> tuple[bytes | None, bytes | None]:
        return text(self.method), encoded(self.params)


@dataclass(frozen=True)
class _Reading:
    contents: tuple[ResourceContents, ...]


def tool_call(
    name: str, arguments: Mapping[str, Any] | None, keywords: Mapping[str, Any]
) -> Request[ToolResult]:
    params = {"name": name, "arguments": {**(arguments or {}), **keywords}}
    return Request("tools/call", params, lambda result: typed(ToolResult, result))


def prompt_request(
    name: str, arguments: Mapping[str, str] | None, keywords: Mapping[str, str]
) -> Request[PromptResult]:
    params = {"name": name, "arguments": {**(arguments or {}), **keywords}}
    return Request("prompts/get", params, lambda result: typed(PromptResult, result))


def resource_request(uri: str) -> Request[tuple[ResourceContents, ...]]:
    return Request("resources/read", {"uri": uri}, lambda result: typed(_Reading, result).contents)


def info_of(client: Handle) -> ServerInfo:
    """Only after the handshake."""
    info = lib.mcpw_client_info(client).contents
    instructions = info.instructions and ctypes.string_at(info.instructions, info.instructions_len)
    return ServerInfo(
        name=_decoded(info.name),
        version=_decoded(info.version),
        revision=info.revision.decode(),
        instructions=_decoded(instructions),
        capabilities=parsed(info.capabilities),
        transport=typing.get_args(Transport)[info.transport],
    )


def add_stderr(error: Error, client: Handle) -> None:
    """A server that died or fell silent has often said why."""
    if isinstance(error, UnreachableError | TimedOutError) and (
        log := lib.mcpw_client_stderr(client)
    ):
        error.hint = f"its stderr ends with:\n{log.decode()}"


def answer_form(client: Handle, question: int, values: Mapping[str, Any] | None) -> None:
    answer: dict[str, Any] = (
        {"action": "decline"} if values is None else {"action": "accept", "content": dict(values)}
    )
    call(lib.mcpw_client_answer, client, question, encoded(answer), False)


@dataclass(frozen=True)
class Listeners:
    on_progress: Callable[[Progress], object] | None
    on_notification: Callable[[str, dict[str, Any]], object] | None

    def tell(self, method: bytes, params: dict[str, Any]) -> object:
        if self.on_progress and method == b"notifications/progress":
            return self.on_progress(typed(Progress, params))
        if self.on_notification:
            return self.on_notification(method.decode(errors="replace"), params)
        return None

    def __bool__(self) -> bool:
        return bool(self.on_progress or self.on_notification)


def endpoint_of(
    target: Target | None,
    manifest: StrPath | None,
    openapi: StrPath | None,
    base_url: str | None,
    headers: Mapping[str, str] | None,
) -> mcpw_endpoint:
    if sum(source is not None for source in (target, manifest, openapi)) != 1:
        raise ArgumentError("give one of a URL, a command, a manifest and an OpenAPI document")
    if base_url is not None and openapi is None:
        raise ArgumentError("a base URL goes with an OpenAPI document")
    if isinstance(target, Channel):
        # The endpoint keeps the channel alive for as long as the client.
        return mcpw_endpoint(channel=target._handle._as_parameter_, keeps=target)
    if isinstance(target, str):
        return mcpw_endpoint(url=text(target), headers=pairs(headers, ": "))
    return mcpw_endpoint(
        argv=texts(target),
        manifest=text(manifest),
        openapi=text(openapi),
        base_url=text(base_url),
        headers=pairs(headers, ": "),
    )


def options_of(
    timeout: float | None,
    max_timeout: float | None,
    protocol: Protocol,
    log_level: str | None,
    watch: Iterable[str] | None,
) -> mcpw_client_options:
    return mcpw_client_options(
        timeout_ms=milliseconds(timeout),
        max_timeout_ms=milliseconds(max_timeout),
        protocol=choice(protocol, typing.get_args(Protocol)),
        log_level=text(log_level),
        watch=texts(watch),
    )


def open_client(
    context: Context,
    endpoint: mcpw_endpoint,
    options: mcpw_client_options,
    notified: Callable[[bytes, dict[str, Any]], object] | None,
    asked: Callable[[int, dict[str, Any]], object] | None,
) -> tuple[Handle, Handle]:
    """A new loop, and a client on it."""
    if notified:
        tell = notified
        options.on_notification = mcpw_notification_fn(
            context.guard(lambda _, method, params: tell(method, parsed(params)), None)
        )
    if asked:
        ask = asked
        options.on_question = mcpw_question_fn(
            context.guard(lambda _, question, _method, params: ask(question, parsed(params)), None)
        )
        options.capabilities = b'{"elicitation":{}}'
    loop = Handle(lib.mcpw_loop_new, lib.mcpw_loop_free, context)
    try:
        return loop, Handle(lib.mcpw_client_open, lib.mcpw_client_free, loop, endpoint, options)
    except BaseException:
        loop.close()  # or the exception would hold its descriptors
        raise
