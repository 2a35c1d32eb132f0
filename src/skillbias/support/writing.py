"""Writing that loses nothing: a file is replaced whole or not at all."""

import os
import select
import shutil
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from skillbias.errors import InputError


def check_place(path: str | os.PathLike[str], suffixes: Sequence[str]) -> Path:
    """Refuse, before any work is done, a file that could not be written."""
    path = Path(path).expanduser()
    if path.suffix.lower() not in suffixes:
        raise InputError(f"Name a file that ends in {' or '.join(suffixes)}, not {path.name!r}.")
    if path.exists() and not (path.is_file() and os.access(path, os.W_OK)):
        raise InputError(f"Cannot replace {path}: it is read-only, or no file. Name another.")
    try:
        tempfile.TemporaryFile(dir=path.resolve().parent).close()
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}. Name another folder.") from None
    return path


def write_whole(path: Path, content: bytes) -> None:
    """The content takes the file's name only once it is all on the disk."""
    target = path.resolve()
    part = target.with_name(f".{target.name}.part")
    try:
        with part.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, part)
        part.replace(target)
    except OSError as error:
        raise OSError(
            f"Cannot write {path}: {error.strerror}. Any old file is as it was."
        ) from None
    finally:
        part.unlink(missing_ok=True)


def write_out(content: bytes) -> None:
    """Unbuffered standard output may take only part of what it is given, and not complain."""
    left = memoryview(content)
    while left:
        written = sys.stdout.buffer.write(left)
        if written is None:  # a pipe that does not block is full
            select.select([], [sys.stdout], [])
        left = left[written or 0 :]
    sys.stdout.flush()
