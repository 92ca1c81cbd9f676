"""What a server sends, as dataclasses."""

from __future__ import annotations

import base64
from dataclasses import dataclass, field
from typing import Any

from .configs import Transport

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
    "ServerInfo",
    "Tool",
    "ToolResult",
]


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
class Progress:
    progress: float
    total: float | None = None
    message: str | None = None


@dataclass(frozen=True)
class Elicitation:
    """A form that the server wants the user to fill in."""

    message: str = ""
    requested_schema: dict[str, Any] = field(default_factory=dict)
