"""usage: console.py KEYS COMMAND...

Run a command on this process's Windows console with KEYS typed ahead, and print as JSON what
the console showed, and its settings before and after.
"""

import ctypes
import json
import msvcrt
import os
import struct
import subprocess
import sys
from ctypes import byref, wintypes

kernel = ctypes.WinDLL("kernel32")
US_CODE_PAGE = 437
KEY_EVENT = 1


def handle_of(descriptor):
    return wintypes.HANDLE(msvcrt.get_osfhandle(descriptor))


def settings(screen):
    mode = wintypes.DWORD()
    kernel.GetConsoleMode(handle_of(screen), byref(mode))
    return {"code page": kernel.GetConsoleOutputCP(), "mode": mode.value}


def type_ahead(keyboard, keys):
    for key in keys:
        record = struct.pack("<HxxiHHHHI", KEY_EVENT, True, 1, ord(key.upper()), 0, ord(key), 0)
        kernel.WriteConsoleInputW(handle_of(keyboard), record, 1, byref(wintypes.DWORD()))


def shown_lines(screen):
    info = ctypes.create_string_buffer(22)
    kernel.GetConsoleScreenBufferInfo(handle_of(screen), info)
    width, _, _, cursor_row = struct.unpack_from("<4h", info)
    for row in range(cursor_row + 1):
        line, start = ctypes.create_unicode_buffer(width + 1), wintypes.DWORD(row << 16)
        kernel.ReadConsoleOutputCharacterW(
            handle_of(screen), line, width, start, byref(wintypes.DWORD())
        )
        yield line.value.rstrip()


def main():
    keyboard, screen = (os.open(name, os.O_RDWR | os.O_BINARY) for name in ("CONIN$", "CONOUT$"))
    kernel.SetConsoleOutputCP(US_CODE_PAGE)
    before = settings(screen)
    type_ahead(keyboard, sys.argv[1])
    status = subprocess.call(sys.argv[2:], stdin=keyboard, stdout=screen, stderr=screen)
    seen = {"before": before, "after": settings(screen), "lines": list(shown_lines(screen))}
    print(json.dumps({"status": status, **seen}))


if __name__ == "__main__":
    main()
