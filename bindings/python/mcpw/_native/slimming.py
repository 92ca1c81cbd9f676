from ctypes import POINTER, c_bool, c_int64, c_size_t

from .core import mcpw_config_options, mcpw_scan_options
from .types import ENUM, ERROR, FREE, HANDLE, OUT, RENDER, STATUS, TEXT, Options, Prototypes


class mcpw_slim_options(Options):
    _fields_ = (
        ("size", c_size_t),
        ("program", TEXT),
        ("scan", POINTER(mcpw_scan_options)),
        ("usage", HANDLE),
        ("mode", ENUM),
        ("tracked", c_bool),
        ("result_budget", c_int64),
        ("prune", c_bool),
    )


SLIMMING: Prototypes = {
    "mcpw_slim_plan": (STATUS, OUT, HANDLE, POINTER(mcpw_slim_options), ERROR),
    "mcpw_slim_plan_undo": (STATUS, OUT, HANDLE, POINTER(mcpw_config_options), ERROR),
    "mcpw_slim_apply": (STATUS, HANDLE, ERROR),
    "mcpw_slim_free": FREE,
    "mcpw_slim_render": RENDER,
}
