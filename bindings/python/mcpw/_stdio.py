"""Keeping a program's own input and output out of the protocol."""

import contextlib
import os
import sys
from collections.abc import Iterator

_STDIN, _STDOUT, _STDERR = 0, 1, 2


@contextlib.contextmanager
def _pointing(descriptor: int, target: int) -> Iterator[int]:
    """Gives a copy of what the descriptor was."""
    saved = os.dup(descriptor)
    os.dup2(target, descriptor)
    try:
        yield saved
    finally:
        os.dup2(saved, descriptor)
        os.close(saved)


@contextlib.contextmanager
def reserving(input: int, output: int) -> Iterator[tuple[int, int]]:
    """Gives the descriptors to serve on, which are private copies of stdin and stdout.

    Meanwhile stdin is empty and stdout leads to stderr, also for C code and child processes.
    """
    with contextlib.ExitStack() as stack:
        nothing = os.open(os.devnull, os.O_RDWR)
        stack.callback(os.close, nothing)
        if input == _STDIN:
            input = stack.enter_context(_pointing(_STDIN, nothing))
        if output == _STDOUT:
            output = stack.enter_context(_pointing(_STDOUT, _STDERR if sys.__stderr__ else nothing))
            if sys.stdout and not sys.stdout.closed:
                # What was printed before the start is usually still in the buffer.
                sys.stdout.flush()
                stack.callback(sys.stdout.flush)
            # The buffer of stdout would hold a log line back.
            stack.enter_context(contextlib.redirect_stdout(sys.stderr))
        yield input, output
