"""Check, weigh and slim stacks of MCP servers. All logic is in libmcpw."""

import importlib as _importlib
import typing as _typing

from ._native import lib as _lib
from .channel import *  # noqa: F403
from .configs import *  # noqa: F403
from .connection import *  # noqa: F403
from .errors import *  # noqa: F403
from .messages import *  # noqa: F403
from .oauth import *  # noqa: F403
from .preflight import *  # noqa: F403
from .results import *  # noqa: F403
from .serving import *  # noqa: F403
from .slimming import *  # noqa: F403
from .tokens import *  # noqa: F403
from .tool_server import *  # noqa: F403
from .toolbox import *  # noqa: F403
from .transcripts import *  # noqa: F403
from .weighing import *  # noqa: F403

__version__: str = _lib.mcpw_version().decode()

if _typing.TYPE_CHECKING:
    from . import aio as aio
else:

    def __getattr__(name: str) -> object:
        """`mcpw.aio` is imported at its first use, because asyncio takes long to import."""
        if name != "aio":
            raise AttributeError(f"module 'mcpw' has no attribute {name!r}")
        return _importlib.import_module("mcpw.aio")
