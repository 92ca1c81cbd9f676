"""The slimming proxy, and the agent skill."""

from __future__ import annotations

import json
import os
import shutil
import signal
import threading
import typing
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from ._calling import (
    Context,
    Handle,
    StrPath,
    call,
    call_for_text,
    choice,
    milliseconds,
    text,
    token_budget,
)
from ._native import lib, mcpw_log_fn, mcpw_proxy_options
from .configs import Paths, Selection, load
from .tokens import Tokenizer, open_tokenizer
from .weighing import Protocol

if TYPE_CHECKING:
    from typing_extensions import Unpack

__all__ = ["install_skill", "serve", "skill"]

Mode = Literal["default", "auto", "full", "grouped", "search", "code", "brief"]

_ENDING_SIGNALS = [
    number
    for number in signal.Signals
    if number.name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK")
]


def _open_policy(policy: StrPath | Mapping[str, Any], context: Context) -> Handle:
    if not isinstance(policy, Mapping):
        return Handle(lib.mcpw_policy_load, lib.mcpw_policy_free, context, text(policy))
    written = json.dumps(dict(policy)).encode()
    return Handle(lib.mcpw_policy_parse, lib.mcpw_policy_free, b"policy", written, len(written))


def _command() -> str | None:
    """The command on PATH. On Windows, `which` would prefer one in the working folder."""
    for folder in os.get_exec_path():
        path = Path(folder, "mcpw.exe" if os.name == "nt" else "mcpw")
        if path.is_absolute() and shutil.which(str(path)):
            return path.as_posix()
    return None


@contextmanager
def _passing_signals_to(proxy: Handle) -> Iterator[None]:
    """A signal that would end the program goes to the servers, and takes effect after them."""
    caught: list[int] = []

    def pass_on(number: int, _frame: object) -> None:
        caught.append(number)
        if number == signal.SIGINT:  # a second Ctrl-C ends the wait, however soon it comes
            signal.signal(number, usual[signal.SIGINT])
        lib.mcpw_proxy_signal(proxy, number)

    is_main = threading.current_thread() is threading.main_thread()
    usual = {
        number: signal.getsignal(number)
        for number in _ENDING_SIGNALS
        if is_main and signal.getsignal(number) in (signal.SIG_DFL, signal.default_int_handler)
    }
    try:
        for number in usual:
            signal.signal(number, pass_on)
        yield
    finally:
        for number, handler in usual.items():
            signal.signal(number, handler)
    if caught:
        signal.raise_signal(caught[-1])


def serve(
    configs: Paths | None = None,
    *,
    policy: StrPath | Mapping[str, Any] | None = None,
    read_only: bool = False,
    mode: Mode = "default",
    list_budget: int | None = None,
    result_budget: int | None = None,
    tokenizer: Tokenizer = "cl100k_base",
    timeout: float | None = None,
    protocol: Protocol = "legacy",
    on_log: Callable[[str], object] | None = None,
    input: int = 0,
    output: int = 1,
    **selection: Unpack[Selection],
) -> None:
    """Be the proxy for these servers, on two file descriptors, until the client leaves."""
    context, config = load(configs, selection)
    counter = open_tokenizer(tokenizer, context)
    rules = _open_policy({} if policy is None else policy, context)
    options = mcpw_proxy_options(
        policy=rules._as_parameter_,
        tokenizer=counter._as_parameter_,
        command=text(_command()),
        list_budget=token_budget(list_budget),
        result_budget=token_budget(result_budget),
        mode=choice(mode, typing.get_args(Mode)),
        timeout_ms=milliseconds(timeout),
        protocol=choice(protocol, typing.get_args(Protocol)),
        read_only=read_only,
    )
    if on_log:
        log = on_log
        options.on_log = mcpw_log_fn(context.guard(lambda _, line: log(line.decode()), None))

    def run() -> None:
        loop = Handle(lib.mcpw_loop_new, lib.mcpw_loop_free, context)
        with closing(loop):
            proxy = Handle(lib.mcpw_proxy_new, lib.mcpw_proxy_free, loop, config, options)
            with closing(proxy), _passing_signals_to(proxy):
                server = lib.mcpw_proxy_server(proxy)
                call(lib.mcpw_server_start, server, input, output)
                context.wait(lambda: call(lib.mcpw_server_run, server))

    context.run(run)


def skill() -> str:
    """The text of the agent skill, a SKILL.md."""
    return str(lib.mcpw_skill_text().decode())


def install_skill(
    folder: StrPath | None = None, *, env: Mapping[str, str] | None = None
) -> list[Path]:
    """Write the skill below `folder`, or where agents look for skills, and return the files."""
    context = Context(env=env)
    paths = call_for_text(lambda out: call(lib.mcpw_skill_install, out, context, text(folder)))
    return [Path(line) for line in paths.splitlines()]
