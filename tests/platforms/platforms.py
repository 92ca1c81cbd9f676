"""Where scripts/release put its programs, and how to start those of other systems."""

import os
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
DIST = Path(os.environ["MCPW_TEST_DIST"])


def release_program(target):
    program = DIST / f"mcpw-{target}{'.exe' if target.startswith('win32') else ''}"
    if not program.is_file():
        raise FileNotFoundError(f"scripts/release has not made {program}")
    return program


def emulated(program, *args):
    """The command that runs a Windows program under Wine, or an ARM one under qemu.

    Wine needs this process's environment, to which a test may add. Windows' own python.exe and
    node.exe can be named without a folder.
    """
    return [str(part) for part in (ROOT / "scripts/emulate", program, *args)]


def windows_path(path):
    """How a program under Wine sees a path of this machine."""
    return "Z:" + str(path).replace("/", "\\")
