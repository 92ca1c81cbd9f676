"""Check, weigh and slim stacks of MCP servers. All logic is in libmcpw."""

from ._native import lib as _lib
from .channel import *  # noqa: F403
from .configs import *  # noqa: F403
from .connection import *  # noqa: F403
from .errors import *  # noqa: F403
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
