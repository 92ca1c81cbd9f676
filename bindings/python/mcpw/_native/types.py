"""What the tables of every topic are written in."""

import ctypes
from ctypes import (
    POINTER,
    Structure,
    c_bool,
    c_char_p,
    c_int,
    c_size_t,
    c_uint32,
    c_void_p,
)
from typing import Any

STATUS = ENUM = c_int
HANDLE = c_void_p
OUT = POINTER(c_void_p)
TEXT = c_char_p
TEXTS = POINTER(c_char_p)


class Options(Structure):
    """A struct that starts with its own size."""

    def __init__(self, **fields: object) -> None:
        super().__init__(size=ctypes.sizeof(self), **fields)


class mcpw_error(Structure):
    _fields_ = (("status", STATUS), ("message", TEXT), ("hint", TEXT))


ERROR = POINTER(POINTER(mcpw_error))


class mcpw_render_options(Options):
    _fields_ = (
        ("size", c_size_t),
        ("ctx", HANDLE),
        ("format", ENUM),
        ("width", c_uint32),
        ("color", c_bool),
        ("verbose", c_bool),
        ("usage", HANDLE),
        ("changes", c_bool),
    )


RENDER = (STATUS, OUT, HANDLE, POINTER(mcpw_render_options), ERROR)
FREE = (None, HANDLE)

# For each function, the result's type and then the parameters'.
Prototypes = dict[str, tuple[Any, ...]]
