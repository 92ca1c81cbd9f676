"""Counting tokens."""

import ctypes
import functools
import operator
from collections.abc import Callable
from ctypes import byref, c_int64, c_size_t, c_uint32, c_uint64, c_void_p
from typing import Any

from ._calling import Context, Handle, call, text
from ._native import count_fn, lib, mcpw_tokenizer_ops
from .errors import STATUSES

__all__ = ["Tokenizer", "count", "encode"]

Tokenizer = str | Callable[[str], int]
"""cl100k_base, o200k_base, chars4, "RANK_FILE:PATTERN", a function that counts, or one of the
estimates claude, claude-3 and gemini."""


@functools.lru_cache(maxsize=8)
def _named(name: str) -> Handle:
    return Handle(lib.mcpw_tokenizer_open, lib.mcpw_tokenizer_free, text(name))


def open_tokenizer(tokenizer: Tokenizer, context: Context) -> Handle:
    if isinstance(tokenizer, str):
        return _named(tokenizer)
    function = tokenizer

    def count_in_python(_self: object, start: int, length: int, tokens: Any) -> int:
        counted = operator.index(function(ctypes.string_at(start, length).decode()))
        if not 0 <= counted < 2**40:
            raise ValueError(f"a tokenizer counted {counted} tokens")
        tokens[0] = counted
        return STATUSES.index("OK")

    name = getattr(function, "__qualname__", type(function).__qualname__)
    ops = mcpw_tokenizer_ops(
        count=count_fn(context.guard(count_in_python, STATUSES.index("ERR_CALLBACK")))
    )
    return Handle(
        lib.mcpw_tokenizer_new, lib.mcpw_tokenizer_free, text(f"python:{name}"), ops, None
    )


def _as_bytes(content: str | bytes) -> bytes:
    if isinstance(content, bytes):
        call(lib.mcpw_check_encoding, content, len(content))
        return content
    try:
        return content.encode()
    except UnicodeEncodeError:  # a lone surrogate, which reaches a provider as U+FFFD
        return content.encode("utf-16", "surrogatepass").decode("utf-16", "replace").encode()


# Taken without a prototype, which skips converting arguments that already are C values.
_tokens = lib["mcpw_tokenizer_tokens"]
_tokens.restype = c_int64
_SIZES = [c_size_t(size) for size in range(256)]


def count(text: str | bytes, tokenizer: Tokenizer = "cl100k_base") -> int:
    """The number of tokens in `text`. Special tokens such as <|endoftext|> are ordinary text."""
    if not isinstance(tokenizer, str):
        return tokenizer(text if isinstance(text, str) else _as_bytes(text).decode())
    # For a short text each Python call costs more than the counting, so the usual case has few.
    content = text.encode() if type(text) is str and text.isascii() else _as_bytes(text)
    length = len(content)
    size = _SIZES[length] if length < 256 else c_size_t(length)
    tokens: int = _tokens(_named(tokenizer)._as_parameter_, content, size)
    if tokens >= 0:
        return tokens
    counted = c_uint64()  # again, to raise the reason
    call(lib.mcpw_tokenizer_count, _named(tokenizer), content, length, counted)
    return counted.value


def encode(text: str | bytes, tokenizer: str = "cl100k_base") -> list[int]:
    """The token ids of `text`."""
    content, ids, length = _as_bytes(text), c_void_p(), c_size_t()
    try:
        call(
            lib.mcpw_tokenizer_encode, _named(tokenizer), content, len(content), byref(ids), length
        )
        return ctypes.cast(ids, ctypes.POINTER(c_uint32))[: length.value]
    finally:
        lib.mcpw_free(ids)
