"""The calls that wait, for asyncio. Their arguments and results are those of `mcpw`."""

from .commands import *  # noqa: F403
from .connection import *  # noqa: F403
