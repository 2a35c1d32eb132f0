"""Results go to standard output, and notes to standard error."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TextIO

from skillbias.support.words import escaped


def show(output: str, for_screen: bool = False) -> None:
    """Files are UTF-8 everywhere. A screen gets codes for the letters that it cannot show."""
    is_screen = for_screen or sys.stdout.isatty()
    text, encoding = (_tame(output), sys.stdout.encoding) if is_screen else (output, "utf-8")
    with _even_if_closed(sys.stdout):
        left = memoryview(text.encode(encoding, "backslashreplace"))
        while left:  # unbuffered, it may take only a part and not complain
            left = left[sys.stdout.buffer.write(left) or 0 :]
        sys.stdout.flush()


def tell(message: str) -> None:
    with _even_if_closed(sys.stderr):
        print(_tame(message), file=sys.stderr, flush=True)


@contextmanager
def _even_if_closed(stream: TextIO) -> Iterator[None]:
    """A reader such as `head` may have seen enough. The files that were asked for are still due."""
    try:
        yield
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def _tame(lines: str) -> str:
    return "\n".join(map(escaped, lines.split("\n")))
