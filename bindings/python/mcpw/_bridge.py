"""Letting asyncio drive the library's loop. Importing this imports asyncio."""

import asyncio
import contextlib
import contextvars
import ctypes
import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from ._calling import Context, Handle, call
from ._native import lib

Result = TypeVar("Result")


async def in_thread(work: Callable[[], Result], hurry: Callable[[], object]) -> Result:
    """Do work that blocks. If the task is cancelled, call `hurry` and still wait for the end."""
    # asyncio's own executor has so few threads that calls would wait for each other.
    worker = ThreadPoolExecutor(1, "mcpw")
    variables = contextvars.copy_context()
    outcome = asyncio.wrap_future(worker.submit(lambda: variables.run(work)))
    worker.shutdown(wait=False)
    try:
        await asyncio.wait([outcome])
    except asyncio.CancelledError:
        hurry()
        while not outcome.done():
            with contextlib.suppress(asyncio.CancelledError):
                await asyncio.wait([outcome])
        outcome.exception()  # or asyncio would log that nobody has looked at it
        raise
    return outcome.result()


class Bridge:
    """Dispatches a loop of the library from the running asyncio loop, and so on its thread.

    `on_failure` gets what a dispatch or a guarded callback raised, after which none follows.
    """

    def __init__(
        self,
        context: Context,
        loop: Handle,
        on_failure: Callable[[BaseException], object],
        after_dispatch: Callable[[], object] = lambda: None,
    ) -> None:
        self.host = asyncio.get_running_loop()
        self._context, self._loop = context, loop
        self._on_failure, self._after_dispatch = on_failure, after_dispatch
        self._process = os.getpid()
        self._is_attached = True
        self._soon: asyncio.Handle | None = None
        self._timer: asyncio.Handle | None = None
        # Windows has no descriptor to wait for. There the loop asks for short timeouts instead.
        first = lib.mcpw_loop_pollfds(loop, ctypes.c_size_t())
        self._descriptor = ctypes.c_int.from_address(first).value if first else None
        if self._descriptor is not None:
            self.host.add_reader(self._descriptor, self._dispatch)
        self.poke()

    def poke(self) -> None:
        """Call this after a call into the library, which may have left the loop work to do."""
        if self._is_attached and not self._soon:
            self._soon = self.host.call_soon(self._dispatch)

    def detach(self) -> None:
        """Dispatch no more."""
        was_attached, self._is_attached = self._is_attached, False
        self._unschedule()
        # A forked process shares asyncio's list of descriptors with its parent.
        if was_attached and self._descriptor is not None and self._process == os.getpid():
            self.host.remove_reader(self._descriptor)

    async def close(self) -> None:
        """Free the loop, once all that is on it has been freed. That waits for child processes."""
        self.detach()
        await in_thread(self._loop.close, lambda: lib.mcpw_context_cancel(self._context))

    def _unschedule(self) -> None:
        for handle in (self._soon, self._timer):
            if handle:
                handle.cancel()
        self._soon = self._timer = None

    def _dispatch(self) -> None:
        self._unschedule()
        try:
            self._context.run(lambda: call(lib.mcpw_loop_step, self._loop, 0))
            self._after_dispatch()
        except BaseException as error:
            self.detach()
            self._on_failure(error)
        if self._is_attached and (wait_ms := lib.mcpw_loop_timeout_ms(self._loop)) >= 0:
            self._timer = self.host.call_later(wait_ms / 1000, self._dispatch)
