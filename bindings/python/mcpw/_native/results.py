"""Trimming results, and reading refs."""

from ctypes import POINTER, c_bool, c_int64, c_size_t

from .types import ERROR, HANDLE, OUT, STATUS, TEXT, TEXTS, Options, Prototypes


class mcpw_trim_options(Options):
    _fields_ = (
        ("size", c_size_t),
        ("tokenizer", HANDLE),
        ("budget", c_int64),
        ("keep", TEXTS),
        ("output_schema", TEXT),
        ("reader", TEXT),
        ("note", OUT),
        ("previous", TEXT),
    )


class mcpw_ref_options(Options):
    _fields_ = (
        ("size", c_size_t),
        ("tokenizer", HANDLE),
        ("budget", c_int64),
        ("path", TEXT),
        ("range", TEXT),
        ("match", TEXT),
        ("reader", TEXT),
        ("json", c_bool),
        ("note", OUT),
        ("sql", TEXT),
    )


RESULTS: Prototypes = {
    "mcpw_result_trim": (STATUS, OUT, HANDLE, TEXT, POINTER(mcpw_trim_options), ERROR),
    "mcpw_caches_prune": (None, HANDLE),
    "mcpw_ref_read": (
        STATUS,
        OUT,
        POINTER(c_size_t),
        HANDLE,
        TEXT,
        POINTER(mcpw_ref_options),
        ERROR,
    ),
}
