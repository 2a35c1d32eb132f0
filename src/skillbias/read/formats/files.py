"""Open a source, whatever its format. The content decides, not the file's name."""

import gzip
import io
import re
import zlib
from collections.abc import Sequence
from itertools import chain
from os import PathLike
from pathlib import Path
from typing import TypeAlias

import pandas as pd

from skillbias.errors import InputError
from skillbias.read.formats import bgg, pgn, tables, text, workbook
from skillbias.read.sheet import FILE, Request, Sheet
from skillbias.support import limits
from skillbias.support.words import count, fold, some

Source: TypeAlias = pd.DataFrame | str | PathLike[str] | Sequence[str | PathLike[str]]

# A folder is read for the first of these that it holds.
ENDINGS = ["xml", "pgn", "pgn.gz", "csv", "csv.gz", "tsv", "json", "jsonl", "xlsx"]
PADDING = b"\xef\xbb\xbf\xff\xfe \t\r\n"  # byte-order marks and spaces


def open_source(source: Source, request: Request) -> Sheet:
    if isinstance(source, pd.DataFrame):
        sheet = tables.from_frame(source)
    else:
        sheet = _open_files([source] if isinstance(source, str | PathLike) else source, request)
    if not sheet.is_log and request.titles not in ([], ["all"]):
        raise InputError(
            "--title picks a game from a BG Stats or BoardGameGeek file. "
            "In a table, use --where COLUMN=VALUE."
        )
    return sheet


def _open_files(names: Sequence[str | PathLike[str]], request: Request) -> Sheet:
    paths = [Path(name).expanduser() for name in names]
    if len(paths) == 1 and not any(paths[0].glob("*.xml")) and _is_dataset(paths[0]):
        return tables.read_parquet(paths[0])
    contents: dict[Path, bytes] = {}
    for path in chain.from_iterable(map(_files_in, paths)):
        contents[path] = _unpack(path, sum(map(len, contents.values())))
    if not contents:
        raise InputError("No file was given. Name one that holds the games.")
    if all(
        _start(data).startswith((b"<?xml", b"<plays", b"<!doctype plays"))
        for data in contents.values()
    ):
        return bgg.read(contents, request)
    if len(contents) == 1:
        return _read(contents.popitem()[1], request)
    sheets: dict[str, Sheet] = {}
    for path in list(contents):
        try:
            sheets[str(path)] = _read(contents.pop(path), request)
        except InputError as error:
            raise InputError(f"{some([path.name])}: {error}") from None
        frames = [sheet.frame for sheet in sheets.values()]
        limits.check_table(sum(map(len, frames)), len({fold(n) for f in frames for n in f}))
    return _stack(sheets)


def _read(data: bytes, request: Request) -> Sheet:
    start = _start(data)
    if data.startswith(b"PAR1"):
        return tables.read_parquet(data)
    if data.startswith(b"PK\x03\x04"):
        return workbook.read(data, request)
    if start.startswith((b"<!doctype", b"<html", b"<?xml", b"%pdf", b"\xd0\xcf\x11\xe0")):
        raise InputError("The file is a web page, a PDF or an old .xls. Save it as .xlsx or CSV.")
    if re.search(rb'(?:^|[\r\n])\s*\[(?:event|site|white) +"', start):
        return pgn.read(data if b"\0" not in data[:200] else text.as_utf8(data)[0])
    if re.match(rb"\{|\[\s*[{\[\]]|\[[\r\n]", start):
        return text.read_json(data, request)
    return text.read_delimited(data, request)


def _stack(sheets: dict[str, Sheet]) -> Sheet:
    """Several files as one table, whose rows remember their file."""
    first = next(iter(sheets.values()))
    if len({sheet.result for sheet in sheets.values()}) > 1:
        raise InputError("The files are of different kinds. Read one kind at a time.")
    names = {fold(name): name for sheet in reversed(sheets.values()) for name in sheet.frame}
    parts, notes = [], [f"Read {count(len(sheets), 'file')} as one table."]
    for file, sheet in sheets.items():
        part = sheet.frame.rename(columns=lambda name: names[fold(name)])
        if lacking := [name for name in names.values() if name not in part]:
            notes.append(f"{file!r} has no column {some(lacking)}: its rows are blank there.")
        part.index = part.index.astype(str) + f" of {file!r}"
        parts.append(part.assign(**{FILE: file}))
        notes += [f"{file!r}: {note}" for note in sheet.notes]
        first.has_formulas |= sheet.has_formulas
    first.frame, first.notes = pd.concat(parts), notes
    return first


def _start(data: bytes) -> bytes:
    return data[:2000].replace(b"\0", b"").lstrip(PADDING).lower()


def _is_dataset(path: Path) -> bool:
    return path.is_dir() and any(path.rglob("*.parquet"))


def _files_in(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    for ending in ENDINGS:
        if files := sorted(path.glob(f"[!.~]*.{ending}")):
            return files
    raise InputError(f"The folder {some([path])} holds no table, PGN or XML file. Name a file.")


def _unpack(path: Path, held: int) -> bytes:
    """The file's bytes. Those of earlier files, `held`, count toward the limit."""
    try:
        limits.check("bytes unpacked", held + path.stat().st_size)
        data = path.read_bytes()
        if data.startswith(b"\x1f\x8b"):
            with gzip.open(path) as packed, io.BytesIO() as unpacked:
                while unpacked.write(packed.read(1 << 20)):
                    limits.check("bytes unpacked", held + unpacked.tell())
                data = unpacked.getvalue()
    except (OSError, EOFError, zlib.error) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(
            f"Cannot read {path}: {cause}. Check the name, or save it again."
        ) from None
    if len(data) < 2000 and not data.strip(PADDING):
        raise InputError(f"{path} is empty. The method needs games: a row for each player in each.")
    return data
