"""The C interface, as tables. A test checks them against the headers."""

import ctypes
import os
import sys
from pathlib import Path

from .core import *  # noqa: F403
from .results import *  # noqa: F403
from .serving import *  # noqa: F403
from .slimming import *  # noqa: F403
from .transcripts import *  # noqa: F403
from .types import *  # noqa: F403

PROTOTYPES = CORE | RESULTS | SERVING | SLIMMING | TRANSCRIPTS  # noqa: F405

# The library's name in a wheel, and where it is installed.
_FILE_NAMES = {
    "darwin": ("libmcpw.dylib", "libmcpw.0.dylib"),
    "win32": ("libmcpw.dll", "libmcpw-0.dll"),
}.get(sys.platform, ("libmcpw.so", "libmcpw.so.0"))
_MACOS_FOLDERS = ["/usr/local/lib", "/opt/homebrew/lib", "/opt/local/lib"]


def _library_file() -> str:
    """MCPW_LIBRARY, else the copy that a wheel brings, else the system's."""
    in_wheel, installed = _FILE_NAMES
    if chosen := os.environ.get("MCPW_LIBRARY"):
        return chosen
    bundled = Path(__file__).parent.with_name(in_wheel)
    if bundled.exists():
        return str(bundled)
    if sys.platform not in ("darwin", "win32"):
        return installed
    # Given a bare name, macOS would also try the working folder, and Python on Windows not PATH.
    for folder in _MACOS_FOLDERS if sys.platform == "darwin" else os.get_exec_path():
        path = Path(folder, installed)
        if path.is_absolute() and os.access(path, os.R_OK):
            return str(path)
    raise ImportError(f"{installed} is not installed; MCPW_LIBRARY can name its file")


def _load() -> ctypes.CDLL:
    library = ctypes.CDLL(_library_file())
    for name, (result, *parameters) in PROTOTYPES.items():
        function = getattr(library, name)
        function.restype, function.argtypes = result, parameters
    return library


lib = _load()
