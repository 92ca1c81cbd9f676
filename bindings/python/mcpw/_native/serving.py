"""The server, the proxy and its policy."""

from ctypes import (
    CFUNCTYPE,
    POINTER,
    Structure,
    c_bool,
    c_double,
    c_int,
    c_int64,
    c_size_t,
    c_uint32,
    c_void_p,
)

from .types import (
    ENUM,
    ERROR,
    FREE,
    HANDLE,
    OUT,
    STATUS,
    TEXT,
    TEXTS,
    Options,
    Prototypes,
    mcpw_error,
)

mcpw_request_fn = CFUNCTYPE(None, c_void_p, HANDLE)
mcpw_visibility_fn = CFUNCTYPE(ENUM, c_void_p)
mcpw_log_fn = CFUNCTYPE(None, c_void_p, TEXT)


class mcpw_reply(Structure):
    _fields_ = (
        ("error", POINTER(mcpw_error)),
        ("json", TEXT),
        ("len", c_size_t),
        ("code", c_int64),
    )


mcpw_reply_fn = CFUNCTYPE(None, c_void_p, POINTER(mcpw_reply))


class mcpw_tool_spec(Options):
    _fields_ = (
        ("size", c_size_t),
        ("name", TEXT),
        ("description", TEXT),
        ("input_schema", TEXT),
        ("output_schema", TEXT),
        ("annotations", TEXT),
        ("definition", TEXT),
        ("aliases", TEXTS),
        ("on_call", mcpw_request_fn),
        ("visibility", mcpw_visibility_fn),
        ("data", c_void_p),
    )


class mcpw_server_options(Options):
    _fields_ = (
        ("size", c_size_t),
        ("name", TEXT),
        ("version", TEXT),
        ("instructions", TEXT),
        ("capabilities", TEXT),
        ("on_request", mcpw_request_fn),
        ("on_notification", c_void_p),
        ("data", c_void_p),
    )


class mcpw_proxy_options(Options):
    _fields_ = (
        ("size", c_size_t),
        ("policy", HANDLE),
        ("tokenizer", HANDLE),
        ("command", TEXT),
        ("on_log", mcpw_log_fn),
        ("data", c_void_p),
        ("list_budget", c_int64),
        ("result_budget", c_int64),
        ("mode", ENUM),
        ("timeout_ms", c_uint32),
        ("protocol", ENUM),
        ("read_only", c_int64),
    )


SERVING: Prototypes = {
    "mcpw_server_new": (STATUS, OUT, HANDLE, POINTER(mcpw_server_options), ERROR),
    "mcpw_server_add_tool": (STATUS, HANDLE, POINTER(mcpw_tool_spec), ERROR),
    "mcpw_server_remove_tool": (c_bool, HANDLE, TEXT),
    "mcpw_server_start_channel": (STATUS, HANDLE, HANDLE, ERROR),
    "mcpw_server_start": (STATUS, HANDLE, c_int, c_int, ERROR),
    "mcpw_server_is_done": (c_bool, HANDLE),
    "mcpw_server_run": (STATUS, HANDLE, ERROR),
    "mcpw_server_free": FREE,
    "mcpw_request_arguments": (TEXT, HANDLE),
    "mcpw_request_reply": (STATUS, HANDLE, TEXT, c_bool, ERROR),
    "mcpw_request_progress": (None, HANDLE, c_double, c_double, TEXT),
    "mcpw_request_on_cancel": (None, HANDLE, mcpw_request_fn, c_void_p),
    "mcpw_request_ask": (STATUS, HANDLE, TEXT, TEXT, mcpw_reply_fn, c_void_p, ERROR),
    "mcpw_policy_load": (STATUS, OUT, HANDLE, TEXT, ERROR),
    "mcpw_policy_parse": (STATUS, OUT, TEXT, TEXT, c_size_t, ERROR),
    "mcpw_policy_free": FREE,
    "mcpw_proxy_new": (STATUS, OUT, HANDLE, HANDLE, POINTER(mcpw_proxy_options), ERROR),
    "mcpw_proxy_server": (HANDLE, HANDLE),
    "mcpw_proxy_signal": (None, HANDLE, c_int),
    "mcpw_proxy_free": FREE,
    "mcpw_skill_text": (TEXT,),
    "mcpw_skill_install": (STATUS, OUT, HANDLE, TEXT, ERROR),
}
