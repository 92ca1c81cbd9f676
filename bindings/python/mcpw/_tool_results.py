"""What a tool returns or raises, as the result of a call."""

from __future__ import annotations

import dataclasses
import enum
import json
import os
from collections import deque
from collections.abc import Mapping, Set
from typing import Any


def _simpler(value: Any) -> object:
    """A tool may return each type that it may take."""
    if isinstance(value, enum.Enum):
        return value.value
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    if isinstance(value, Mapping):
        return {_simpler(key): item for key, item in value.items()}
    if isinstance(value, Set):
        return sorted(value, key=str)
    if isinstance(value, deque):
        return list(value)
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if type(value).__module__ in ("datetime", "uuid"):
        return value.isoformat() if hasattr(value, "isoformat") else str(value)
    return value


def as_data(value: object) -> object:
    """A value in the types of JSON. The `default` of json.dumps would not see the keys."""
    if value is None or type(value) in (str, int, float, bool):
        return value
    value = _simpler(value)
    if isinstance(value, dict):
        return {key: as_data(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return list(map(as_data, value))
    return value


def _result(said: str, **more: object) -> bytes:
    result: dict[str, object] = {"content": [{"type": "text", "text": said}], **more}
    return json.dumps(result, allow_nan=False).encode()


def result_of(value: object) -> bytes:
    data = as_data(value)
    said = data if isinstance(data, str) else json.dumps(data, ensure_ascii=False)
    return _result(said, structuredContent=data) if isinstance(data, dict) else _result(said)


def failure(said: str) -> bytes:
    return _result(said, isError=True)
