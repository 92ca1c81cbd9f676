"""Under Wine, run a command with Windows pipes and relay them to our own standard streams.

Wine hands a program the Unix descriptors that it was started with, and libuv cannot use those.
"""

import contextlib
import os
import subprocess
import sys
import threading

# A child that the command leaves behind could keep its output open for ever.
SECONDS_TO_DRAIN = 5


def relay(source, target):
    with contextlib.suppress(OSError), source, target:
        while data := source.read(1 << 16):
            target.write(data)
            target.flush()


def main():
    pipe = subprocess.PIPE
    child = subprocess.Popen(sys.argv[1:], stdin=pipe, stdout=pipe, stderr=pipe, bufsize=0)
    pairs = [
        (sys.stdin.buffer.raw, child.stdin),
        (child.stdout, sys.stdout.buffer),
        (child.stderr, sys.stderr.buffer),
    ]
    relays = [threading.Thread(target=relay, args=pair) for pair in pairs]
    for thread in relays:
        thread.start()
    status = child.wait()
    for thread in relays[1:]:
        thread.join(SECONDS_TO_DRAIN)
    # Unix keeps only the low byte, in which the code of a crash could look like success.
    os._exit(min(status, 255))


if __name__ == "__main__":
    main()
