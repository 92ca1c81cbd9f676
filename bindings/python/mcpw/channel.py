"""A transport of your own."""

from __future__ import annotations

import logging
from collections.abc import Callable

from ._calling import Handle, call
from ._native import channel_close_fn, channel_send_fn, lib, mcpw_channel_options

__all__ = ["Channel"]


class Channel:
    """Carries the JSON-RPC messages of one `connect()` or one `ToolServer.run()`.

    `send` gets each outgoing message; if it raises, the exception is logged and the message has
    failed. `on_close` is called when the connection is closed. Any thread may use the methods.
    """

    def __init__(
        self, send: Callable[[bytes], object], on_close: Callable[[], object] | None = None
    ) -> None:
        def pass_on(_data: object, message: bytes, _length: int) -> bool:
            try:
                send(message)
            except Exception:
                logging.getLogger("mcpw").exception("a channel could not send a message")
                return False
            return True

        options = mcpw_channel_options(
            send=channel_send_fn(pass_on),
            close=channel_close_fn(lambda _: on_close() if on_close else None),
        )
        self._handle = Handle(lib.mcpw_channel_new, lib.mcpw_channel_free, options)

    def receive(self, message: bytes) -> None:
        """Feed in one message from the other side."""
        call(lib.mcpw_channel_receive, self._handle, message, len(message))

    def end(self) -> None:
        """Say that the other side will send no more."""
        lib.mcpw_channel_end(self._handle)
