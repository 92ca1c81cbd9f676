"""Signing in to remote servers, and out again. All other calls then use the stored tokens."""

from __future__ import annotations

import sys
import threading
import webbrowser
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from ._calling import Handle, milliseconds, text
from ._native import lib, mcpw_oauth_options, mcpw_open_url_fn
from ._records import Report, report_of
from .configs import Paths, Selection, load
from .errors import ArgumentError

if TYPE_CHECKING:
    from typing_extensions import Unpack

__all__ = ["Access", "login", "logout"]


@dataclass(frozen=True, kw_only=True)
class Access(Report):
    """What a login or a logout did. It holds no secrets."""

    server: str
    issuer: str | None = None
    scope: str | None = None
    signed_in: bool
    revoked: bool


def _open_browser(url: str) -> None:
    print(f"To sign in, visit {url}", file=sys.stderr)
    # Some browsers do not return until they are closed.
    threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()


def login(
    server: str | None = None,
    configs: Paths | None = None,
    *,
    open_url: Callable[[str], object] = _open_browser,
    client_id: str | None = None,
    client_secret: str | None = None,
    client_metadata_url: str | None = None,
    scope: str | None = None,
    port: int = 0,
    redirect_uri: str | None = None,
    issuer_metadata_url: str | None = None,
    resource: str | None = None,
    accept_issuer: str | None = None,
    assume_pkce: bool = False,
    timeout: float | None = None,
    **selection: Unpack[Selection],
) -> Access:
    """Sign in and wait for the user. `open_url` must return without waiting for the page."""
    if port not in range(2**16):
        raise ArgumentError("a port is at most 65535")
    context, config = load(configs, selection)

    def show(_: object, url: bytes) -> bool:
        open_url(url.decode())
        return True

    options = mcpw_oauth_options(
        open_url=mcpw_open_url_fn(context.guard(show, False)),
        client_id=text(client_id),
        client_secret=text(client_secret),
        client_metadata_url=text(client_metadata_url),
        scope=text(scope),
        port=port,
        redirect_uri=text(redirect_uri),
        issuer_metadata_url=text(issuer_metadata_url),
        resource=text(resource),
        accept_issuer=text(accept_issuer),
        assume_pkce=assume_pkce,
        timeout_ms=milliseconds(timeout),
    )
    handle = context.wait(
        lambda: Handle(
            lib.mcpw_login, lib.mcpw_access_free, config, text(server), options, borrows=False
        )
    )
    return report_of(Access, lib.mcpw_access_render, handle)


def logout(
    server: str | None = None, configs: Paths | None = None, **selection: Unpack[Selection]
) -> Access:
    """Delete a server's tokens, and ask their issuer to revoke them."""
    context, config = load(configs, selection)
    handle = context.wait(
        lambda: Handle(lib.mcpw_logout, lib.mcpw_access_free, config, text(server), borrows=False)
    )
    return report_of(Access, lib.mcpw_access_render, handle)
