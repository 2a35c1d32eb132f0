"""Open a source, whatever its format. The content decides, not the file's name."""

import gzip
import zlib
from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import TypeAlias

import pandas as pd

from skillbias import limits
from skillbias.errors import InputError
from skillbias.read.formats import bgg, bgstats, tables
from skillbias.read.sheet import Sheet

Source: TypeAlias = pd.DataFrame | str | PathLike[str] | Sequence[str | PathLike[str]]

SPLIT = "Split the file, or save only the columns that you need as Parquet."


def open_source(source: Source, expected: set[str], title: str | None, sheet: str | None) -> Sheet:
    """`expected` holds folded column names, by which a header is told from a title above it."""
    if isinstance(source, pd.DataFrame):
        return _without_title(tables.from_frame(source), title)
    paths = _paths(source)
    contents = [_unpack(path) for path in paths]
    starts = [
        data[:400].replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n") for data in contents
    ]
    if all(start.startswith((b"<?xml", b"<plays", b"<!DOCTYPE plays")) for start in starts):
        return bgg.read(dict(zip(paths, contents, strict=True)), title)
    if len(paths) > 1:
        raise InputError(
            "Only pages of BoardGameGeek plays can be read together. Paste tables into one."
        )
    data, start = contents[0], starts[0]
    if start.startswith((b"{", b"[{", b"[\n", b"[\r")):
        return bgstats.read(tables.decode(data)[0], title)
    if start.lower().startswith((b"<!doctype", b"<html", b"%pdf", b"\xd0\xcf\x11\xe0")):
        raise InputError(
            f"{paths[0]} is a web page, a PDF or an old .xls. Save it as .xlsx or CSV."
        )
    if data.startswith(b"PAR1"):
        return _without_title(tables.read_parquet(data), title)
    if data.startswith(b"PK\x03\x04"):
        return _without_title(tables.read_workbook(data, expected, sheet), title)
    return _without_title(tables.read_text(data, expected), title)


def _without_title(sheet: Sheet, title: str | None) -> Sheet:
    if title is not None:
        raise InputError(
            "--title picks a game from a BG Stats or BoardGameGeek file. "
            "In a table, use --where COLUMN=VALUE."
        )
    return sheet


def _paths(source: str | PathLike[str] | Sequence[str | PathLike[str]]) -> list[Path]:
    paths = []
    for name in [source] if isinstance(source, str | PathLike) else source:
        path = Path(name).expanduser()
        paths += sorted(path.glob("*.xml")) if path.is_dir() else [path]
    if not paths:
        raise InputError(f"{source} is a folder with no BoardGameGeek .xml pages. Name a file.")
    return paths


def _unpack(path: Path) -> bytes:
    try:
        limits.check("bytes unpacked", path.stat().st_size, SPLIT)
        data = path.read_bytes()
        if data.startswith(b"\x1f\x8b"):
            # Measure first, holding nothing, so that a file past the limit costs no memory.
            with gzip.open(path) as packed:
                size = 0
                while chunk := packed.read(1 << 24):
                    size += len(chunk)
                    limits.check("bytes unpacked", size, SPLIT)
            data = gzip.decompress(data)
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(
            f"Cannot read {path}: {getattr(error, 'strerror', None) or error}."
        ) from None
    if not data.strip(b"\xef\xbb\xbf\xff\xfe \t\r\n"):
        raise InputError(f"{path} is empty. The method needs games: a row for each player in each.")
    return data
