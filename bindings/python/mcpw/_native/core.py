"""Configs, connections, weighing and checking."""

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
    c_uint64,
    c_void_p,
)

from .serving import mcpw_reply_fn
from .types import (
    ENUM,
    ERROR,
    FREE,
    HANDLE,
    OUT,
    RENDER,
    STATUS,
    TEXT,
    TEXTS,
    Options,
    Prototypes,
    mcpw_error,
    mcpw_render_options,
)

mcpw_context_log_fn = CFUNCTYPE(None, c_void_p, ENUM, TEXT)


class mcpw_context_options(Options):
    _fields_ = (
        ("size", c_size_t),
        ("environment", TEXTS),
        ("directory", TEXT),
        ("platform", ENUM),
        ("max_list_pages", c_uint32),
        ("max_file_bytes", c_uint64),
        ("max_message_bytes", c_uint64),
        ("on_log", mcpw_context_log_fn),
        ("log_data", c_void_p),
        ("log_level", ENUM),
    )


count_fn = CFUNCTYPE(STATUS, c_void_p, c_void_p, c_size_t, POINTER(c_uint64))


class mcpw_tokenizer_ops(Options):
    _fields_ = (
        ("size", c_size_t),
        ("count", count_fn),
        ("encode", c_void_p),
        ("destroy", c_void_p),
    )


class mcpw_endpoint(Options):
    _fields_ = (
        ("size", c_size_t),
        ("argv", TEXTS),
        ("environment", TEXTS),
        ("directory", TEXT),
        ("url", TEXT),
        ("headers", TEXTS),
        ("tools_file", TEXT),
        ("secrets", TEXTS),
        ("transport", ENUM),
        ("manifest", TEXT),
        ("proxy", TEXT),
        ("channel", HANDLE),
        ("openapi", TEXT),
        ("base_url", TEXT),
    )


channel_send_fn = CFUNCTYPE(c_bool, c_void_p, TEXT, c_size_t)
channel_close_fn = CFUNCTYPE(None, c_void_p)


class mcpw_channel_options(Options):
    _fields_ = (
        ("size", c_size_t),
        ("send", channel_send_fn),
        ("close", channel_close_fn),
        ("data", c_void_p),
    )


mcpw_consent_fn = CFUNCTYPE(c_bool, c_void_p, HANDLE)


class mcpw_config_options(Options):
    _fields_ = (
        ("size", c_size_t),
        ("files", TEXTS),
        ("dialect", TEXT),
        ("clients", TEXTS),
        ("servers", TEXTS),
        ("direct", POINTER(mcpw_endpoint)),
        ("direct_name", TEXT),
        ("consent", mcpw_consent_fn),
        ("consent_data", c_void_p),
        ("trust_project", c_bool),
        ("proxy", TEXT),
    )


mcpw_progress_fn = CFUNCTYPE(None, c_void_p, c_size_t, c_size_t, TEXT)


class mcpw_scan_options(Options):
    _fields_ = (
        ("size", c_size_t),
        ("tokenizer", HANDLE),
        ("progress", mcpw_progress_fn),
        ("progress_data", c_void_p),
        ("context_window", c_int64),
        ("timeout_ms", c_uint32),
        ("protocol", ENUM),
        ("weights_only", c_bool),
    )


class mcpw_gate(Options):
    _fields_ = (
        ("size", c_size_t),
        ("tokens", c_double),
        ("percent", c_double),
        ("has_tokens", c_bool),
        ("has_percent", c_bool),
    )


class mcpw_check_options(Options):
    _fields_ = (("size", c_size_t), ("ignore", TEXTS), ("strict", c_bool), ("portable", c_bool))


class mcpw_audit_options(Options):
    _fields_ = (
        ("size", c_size_t),
        ("registry", TEXT),
        ("python_index", TEXT),
        ("ignore", TEXTS),
        ("timeout_ms", c_uint32),
        ("trust_project", c_bool),
    )


class mcpw_lint_options(Options):
    _fields_ = (
        ("size", c_size_t),
        ("ignore", TEXTS),
        ("scan", POINTER(mcpw_scan_options)),
        ("strict", c_bool),
    )


mcpw_notification_fn = CFUNCTYPE(None, c_void_p, TEXT, TEXT)
mcpw_question_fn = CFUNCTYPE(None, c_void_p, c_int64, TEXT, TEXT)
mcpw_open_url_fn = CFUNCTYPE(c_bool, c_void_p, TEXT)


class mcpw_oauth_options(Options):
    _fields_ = (
        ("size", c_size_t),
        ("open_url", mcpw_open_url_fn),
        ("data", c_void_p),
        ("client_id", TEXT),
        ("client_secret", TEXT),
        ("client_metadata_url", TEXT),
        ("scope", TEXT),
        ("port", c_uint32),
        ("timeout_ms", c_uint32),
        ("redirect_uri", TEXT),
        ("issuer_metadata_url", TEXT),
        ("resource", TEXT),
        ("accept_issuer", TEXT),
        ("assume_pkce", c_bool),
    )


class mcpw_client_options(Options):
    _fields_ = (
        ("size", c_size_t),
        ("protocol", ENUM),
        ("timeout_ms", c_uint32),
        ("max_timeout_ms", c_uint32),
        ("capabilities", TEXT),
        ("on_notification", mcpw_notification_fn),
        ("on_question", mcpw_question_fn),
        ("data", c_void_p),
        ("log_level", TEXT),
        ("watch", TEXTS),
        ("oauth", POINTER(mcpw_oauth_options)),
        ("client_info", TEXT),
    )


class mcpw_server_info(Structure):
    _fields_ = (
        ("name", TEXT),
        ("version", TEXT),
        ("revision", TEXT),
        ("instructions", c_void_p),
        ("instructions_len", c_size_t),
        ("capabilities", TEXT),
        ("transport", ENUM),
    )


class mcpw_catalog_options(Options):
    _fields_ = (
        ("size", c_size_t),
        ("name", TEXT),
        ("query", TEXT),
        ("scan", POINTER(mcpw_scan_options)),
        ("limit", c_uint32),
    )


class mcpw_call_options(Options):
    _fields_ = (
        ("size", c_size_t),
        ("arguments", TEXT),
        ("words", TEXTS),
        ("folder", TEXT),
        ("timeout_ms", c_uint32),
        ("protocol", ENUM),
        ("result_budget", c_int64),
        ("tokenizer", HANDLE),
    )


class mcpw_answer(Structure):
    _fields_ = (
        ("is_error", c_bool),
        ("text", c_void_p),
        ("text_len", c_size_t),
        ("json", TEXT),
        ("files", TEXTS),
        ("note", TEXT),
    )


_STARTS_REQUEST = (mcpw_reply_fn, c_void_p, POINTER(c_int64), ERROR)

CORE: Prototypes = {
    "mcpw_version": (TEXT,),
    "mcpw_free": FREE,
    "mcpw_error_free": (None, POINTER(mcpw_error)),
    "mcpw_context_new": (STATUS, OUT, POINTER(mcpw_context_options), ERROR),
    "mcpw_context_cancel": (None, HANDLE),
    "mcpw_context_free": FREE,
    "mcpw_tokenizer_open": (STATUS, OUT, TEXT, ERROR),
    "mcpw_tokenizer_new": (STATUS, OUT, TEXT, POINTER(mcpw_tokenizer_ops), c_void_p, ERROR),
    "mcpw_tokenizer_count": (STATUS, HANDLE, TEXT, c_size_t, POINTER(c_uint64), ERROR),
    "mcpw_tokenizer_tokens": (c_int64, HANDLE, TEXT, c_size_t),
    "mcpw_tokenizer_encode": (STATUS, HANDLE, TEXT, c_size_t, OUT, POINTER(c_size_t), ERROR),
    "mcpw_check_encoding": (STATUS, TEXT, c_size_t, ERROR),
    "mcpw_tokenizer_free": FREE,
    "mcpw_config_load": (STATUS, OUT, HANDLE, POINTER(mcpw_config_options), ERROR),
    "mcpw_config_entry_count": (c_size_t, HANDLE),
    "mcpw_config_entry_at": (HANDLE, HANDLE, c_size_t),
    "mcpw_config_finding_count": (c_size_t, HANDLE),
    "mcpw_config_finding_at": (HANDLE, HANDLE, c_size_t),
    "mcpw_config_require_entries": (STATUS, HANDLE, ERROR),
    "mcpw_config_free": FREE,
    "mcpw_entries_render": (STATUS, OUT, OUT, c_size_t, POINTER(mcpw_render_options), ERROR),
    "mcpw_finding_render": RENDER,
    "mcpw_trust_revoke": (STATUS, HANDLE, POINTER(c_size_t), ERROR),
    "mcpw_scan_run": (STATUS, OUT, HANDLE, HANDLE, POINTER(mcpw_scan_options), ERROR),
    "mcpw_snapshot_load": (STATUS, OUT, HANDLE, TEXT, ERROR),
    "mcpw_snapshot_save": (STATUS, HANDLE, HANDLE, TEXT, ERROR),
    "mcpw_snapshot_check_budget": (STATUS, HANDLE, c_int64, ERROR),
    "mcpw_snapshot_tokenizer": (TEXT, HANDLE),
    "mcpw_snapshot_render": RENDER,
    "mcpw_snapshot_free": FREE,
    "mcpw_diff_new": (STATUS, OUT, HANDLE, HANDLE, ERROR),
    "mcpw_diff_check_gate": (STATUS, HANDLE, POINTER(mcpw_gate), ERROR),
    "mcpw_diff_render": RENDER,
    "mcpw_diff_free": FREE,
    "mcpw_catalog_load": (STATUS, OUT, HANDLE, HANDLE, POINTER(mcpw_catalog_options), ERROR),
    "mcpw_catalog_problem_at": (POINTER(mcpw_error), HANDLE, c_size_t),
    "mcpw_catalog_render": RENDER,
    "mcpw_catalog_free": FREE,
    "mcpw_call_tool": (STATUS, OUT, HANDLE, HANDLE, TEXT, POINTER(mcpw_call_options), ERROR),
    "mcpw_answer_free": FREE,
    "mcpw_check_run": (STATUS, OUT, HANDLE, POINTER(mcpw_check_options), ERROR),
    "mcpw_check_result": (ENUM, HANDLE),
    "mcpw_check_render": RENDER,
    "mcpw_check_free": FREE,
    "mcpw_fix_plan": (STATUS, OUT, HANDLE, POINTER(mcpw_check_options), ERROR),
    "mcpw_fix_apply": (STATUS, HANDLE, ERROR),
    "mcpw_fix_render": RENDER,
    "mcpw_fix_free": FREE,
    "mcpw_audit_run": (STATUS, OUT, HANDLE, POINTER(mcpw_audit_options), ERROR),
    "mcpw_audit_render": RENDER,
    "mcpw_audit_free": FREE,
    "mcpw_lint_run": (STATUS, OUT, HANDLE, HANDLE, POINTER(mcpw_lint_options), ERROR),
    "mcpw_lint_result": (ENUM, HANDLE),
    "mcpw_lint_render": RENDER,
    "mcpw_lint_free": FREE,
    "mcpw_login": (STATUS, OUT, HANDLE, TEXT, POINTER(mcpw_oauth_options), ERROR),
    "mcpw_logout": (STATUS, OUT, HANDLE, TEXT, ERROR),
    "mcpw_access_render": RENDER,
    "mcpw_access_free": FREE,
    "mcpw_channel_new": (STATUS, OUT, POINTER(mcpw_channel_options), ERROR),
    "mcpw_channel_free": FREE,
    "mcpw_channel_receive": (STATUS, HANDLE, TEXT, c_size_t, ERROR),
    "mcpw_channel_end": (None, HANDLE),
    "mcpw_loop_new": (STATUS, OUT, HANDLE, ERROR),
    "mcpw_loop_free": FREE,
    "mcpw_client_open": (
        STATUS,
        OUT,
        HANDLE,
        POINTER(mcpw_endpoint),
        POINTER(mcpw_client_options),
        ERROR,
    ),
    "mcpw_client_request": (STATUS, HANDLE, TEXT, TEXT, OUT, ERROR),
    "mcpw_client_wait_ready": (STATUS, HANDLE, ERROR),
    "mcpw_client_info": (POINTER(mcpw_server_info), HANDLE),
    "mcpw_client_get_list": (STATUS, HANDLE, ENUM, OUT, ERROR),
    "mcpw_client_when_ready": (STATUS, HANDLE, *_STARTS_REQUEST),
    "mcpw_client_start_list": (STATUS, HANDLE, ENUM, *_STARTS_REQUEST),
    "mcpw_client_send": (STATUS, HANDLE, TEXT, TEXT, *_STARTS_REQUEST),
    "mcpw_client_cancel": (c_bool, HANDLE, c_int64),
    "mcpw_client_answer": (STATUS, HANDLE, c_int64, TEXT, c_bool, ERROR),
    "mcpw_loop_step": (STATUS, HANDLE, c_int, ERROR),
    "mcpw_loop_pollfds": (c_void_p, HANDLE, POINTER(c_size_t)),
    "mcpw_loop_timeout_ms": (c_int, HANDLE),
    "mcpw_client_stderr": (TEXT, HANDLE),
    "mcpw_client_free": FREE,
}
