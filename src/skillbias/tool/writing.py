"""Writing that loses nothing: a file is replaced whole or not at all."""

import os
import shutil
import zlib
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from skillbias.errors import InputError


def check_place(path: str | os.PathLike[str], suffixes: Sequence[str]) -> Path:
    """Refuse, before any work is done, a file that could not be written."""
    path = Path(path).expanduser()
    if path.suffix.lower() not in suffixes:
        raise InputError(f"Name a file that ends in {' or '.join(suffixes)}, not {path.name!r}.")
    try:  # TemporaryFile would try name after name in a folder that Windows protects
        _part(path).touch()
        _part(path).unlink()
        is_locked = path.exists() and not (path.is_file() and os.access(path, os.W_OK))
    except OSError as error:
        problem = f"Cannot write {path}: {error.strerror}. Name another file or folder."
        raise InputError(problem) from None
    if is_locked:
        raise InputError(f"Cannot replace {path}: it is read-only, or no file. Name another.")
    return path


def write_whole(path: Path, content: bytes) -> None:
    """The content takes the file's name only once it is all on the disk."""
    target, part = path.resolve(), _part(path)
    try:
        with part.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, part)
        part.replace(target)
    except OSError as error:
        problem = f"Cannot write {path}: {error.strerror}. Any old file is as it was."
        raise OSError(problem) from None
    finally:
        with suppress(OSError):
            part.unlink()


def _part(path: Path) -> Path:
    """Short, so that any name fits; and always the same, to replace what a killed process left."""
    target = path.resolve()
    return target.with_name(f".{zlib.crc32(os.fsencode(target.name)):08x}.part")
