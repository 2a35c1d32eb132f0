"""Open a source as one table, whatever its formats. The content decides, not a file's name."""

import glob
import io
import os
import re
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any, TypeAlias

import pandas as pd
import pyarrow as pa

from skillbias.errors import InputError, Refusal, find, naming
from skillbias.support.words import count, fold, some
from skillbias.tool import limits
from skillbias.tool.read.formats import pgn, plays, tables, text, workbook
from skillbias.tool.read.formats.tables import Table, count_roles
from skillbias.tool.read.headers import RESULTS, ROLES, key, match
from skillbias.tool.read.sheet import CHESS, FILE, PLAYS, NoRows, Request, Sheet
from skillbias.tool.read.tally import Aside

Source: TypeAlias = pd.DataFrame | str | PathLike[str] | Sequence[str | PathLike[str]]

# The files of a folder that are read, packed or not.
KINDS = ["xml", "parquet", "pgn", "csv", "tsv", "json", "jsonl", "xlsx", "xls", "ods", "zip"]
KINDS += ["db", "sqlite", "sqlite3"]
PACKINGS = {rb"\x1f\x8b": "gzip", rb"BZh\d1AY": "bz2", rb"\(\xb5/\xfd|P\*M\x18": "zstd"}
PLAYERS = {"player", "first seat"}
MANY = 30  # rows, more than a list of players or a table of standings usually has


def open_source(source: Source, request: Request) -> Sheet:
    if isinstance(source, pd.DataFrame):
        numbers = range(1, source.shape[1] + 1)
        sheet = tables.from_frame(source if request.header else source.set_axis(numbers, axis=1))
    else:
        sheet = _open_files([source] if isinstance(source, str | PathLike) else source, request)
    if sheet.origin != PLAYS and list(request.title) not in ([], ["all"]):
        raise InputError("--title is for a log of plays. In a table, use --where COLUMN=VALUE.")
    if request.depth is not None and (sheet.origin != CHESS or request.depth < 1):
        raise InputError("--depth is the number of moves, from 1, in the openings of a PGN file.")
    return sheet


def files_of(names: Sequence[str | PathLike[str]]) -> list[Path]:
    """The files that these stand for. Windows leaves `~` and `*.csv` to the program."""
    paths: list[Path] = []
    for name in map(os.path.expanduser, names):
        matches = [] if os.path.exists(name) else sorted(glob.glob(name))
        paths += map(Path, matches or [name])
    files = (file for path in paths for file in (_files_in(path) if path.is_dir() else [path]))
    return [file for file in files if not file.name.endswith(("-wal", "-shm"))]  # SQLite's own


def _open_files(names: Sequence[str | PathLike[str]], request: Request) -> Sheet:
    files = files_of(names)
    if not files:
        raise InputError("No file was given. Name one that holds the games.")
    folder = Path(names[0]).expanduser()  # its Parquet files are the parts of one table
    parts = [file for file in files if _kind(file) == "parquet" and folder in file.parents]
    notes: list[str] = []
    found = {str(folder): _whole(tables.read_parquet(folder, parts))} if parts else {}
    if len(parts) < len(files):
        found |= _tables_in([file for file in files if file not in parts], request, notes)
    sheet_names = tuple(dict.fromkeys(table.name for table in found.values() if table.name))
    if request.sheet is not None and sheet_names:
        wanted = ("", find(request.sheet, sheet_names, "sheet"))
        found = {n: t._replace(is_hidden=False) for n, t in found.items() if t.name in wanted}
    taken, aside = _with_games(found, request)
    sheets = {}
    for name in taken:
        with naming(repr(name)):
            sheets[name] = found.pop(name).open()
    sheet = _stacked(sheets).noting(*notes).setting_aside(*aside)
    given = sheet.given + sum(each.rows for each in aside)
    return replace(sheet, given=given, sheets=sheet_names, sheet=request.sheet)


def _tables_in(files: list[Path], request: Request, notes: list[str]) -> dict[str, Table]:
    """Every table of the files, under the name by which notes call it."""
    contents: dict[str, bytes] = {}
    for file in files:
        contents.update(_unpack(file, sum(map(len, contents.values()))))
    has_several = len(contents) > 1
    found: dict[str, Table] = {}
    logs: dict[str, dict[str, bytes]] = {PLAYS: {}, CHESS: {}}
    for name in list(contents):
        try:
            with naming(repr(name)):
                read = _read(name, contents.pop(name), request, logs, notes)
        except NoRows:
            if not has_several:
                raise
            notes.append(f"Skipped the empty file {name!r}.")
            continue
        for table in read:
            label = f"{name}: {table.name}" if has_several else table.name
            found[label if table.name else name] = table
    # The files of a log are read together, for a title or a game may be in any of them.
    for origin, reader in (PLAYS, plays.read_bgg), (CHESS, pgn.read):
        if logs[origin]:
            found[", ".join(logs[origin])] = _whole(reader(logs[origin], request))
    if not found:
        raise InputError("The files hold no table.")
    return found


def _read(
    name: str, data: bytes, request: Request, logs: dict[str, dict[str, bytes]], notes: list[str]
) -> list[Table]:
    """The file's tables. A page of plays, or PGN, is put among the `logs` instead."""
    if data.startswith(b"PAR1"):
        return [_whole(tables.read_parquet(data))]
    if data.startswith(b"SQLite format 3\0"):
        return tables.read_sqlite(Path(name))
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        return workbook.read(data, request, notes)
    data = text.as_utf8(data, request.encoding, notes)
    start = data[:20_000].lstrip().lower()
    if not start:
        raise NoRows("The file is empty. The method needs games: a row for each player in each.")
    if start.startswith((b"<?xml", b"<plays", b"<!doctype plays")):
        logs[PLAYS][name] = data
    elif start.startswith((b"<!doctype", b"<html", b"%pdf")):
        raise InputError("The file is a web page or a PDF. Save it as .xlsx or CSV.")
    elif re.search(rb'(?:^|[\r\n])\s*\[\s*(?:event|site|white)\s*"', start):
        logs[CHESS][name] = data
    else:
        is_json = re.match(rb"\{|\[\s*[{\[\]]|\[[\r\n]", start)
        return [_whole((text.read_json if is_json else text.read_delimited)(data, request))]
    return []


def _whole(sheet: Sheet) -> Table:
    return Table("", list(sheet.frame), sheet.given, lambda: sheet)


def _kind(path: Any) -> str:
    return re.sub(r"\.(gz|bz2|zst)$", "", path.name.lower()).rpartition(".")[2]


def _files_in(folder: Path | zipfile.Path) -> list[Any]:
    files = [file for file in _walk(folder) if _kind(file) in KINDS]
    if not files:
        raise InputError(f"{some([folder])} holds no table, PGN or XML file. Name a file.")
    return files


def _walk(folder: Any) -> Iterator[Any]:
    """Only Parquet's parts, and an archive's files, may lie deeper."""
    is_deep = isinstance(folder, zipfile.Path)
    for path in sorted(folder.iterdir(), key=lambda path: path.name):
        if path.is_dir() and not path.name.startswith((".", "_")):
            yield from (f for f in _walk(path) if is_deep or _kind(f) == "parquet")
        elif not path.is_dir() and not path.name.startswith((".", "~")):
            yield path


def _unpack(path: Any, held: int) -> Iterator[tuple[str, bytes]]:
    """The file's name and bytes, or those of each in an archive. `held` count toward the limit."""
    try:
        with path.open("rb") as file:
            data = _within_limit(file, held)
        for start, packing in PACKINGS.items():
            if re.match(start, data):
                data = _within_limit(pa.CompressedInputStream(pa.BufferReader(data), packing), held)
        archive = zipfile.Path(io.BytesIO(data)) if zipfile.is_zipfile(io.BytesIO(data)) else None
        is_book = archive and any((archive / n).exists() for n in ("xl/", "mimetype"))
        if archive is None or is_book or isinstance(path, zipfile.Path):
            yield str(path), data
            return
        archive.root.filename = str(path)
        for member in _files_in(archive):
            for name, data in _unpack(member, held):
                held += len(data)
                yield name, data
    except (OSError, EOFError, RuntimeError, zipfile.BadZipFile, zlib.error) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"Cannot read {path}: {cause}. Check the name and the file.") from None


def _within_limit(stream: Any, held: int) -> bytes:
    with io.BytesIO() as data:
        while data.write(stream.read(1 << 20)):
            limits.check("bytes unpacked", held + data.tell())
        return data.getvalue()


def _with_games(found: dict[str, Table], request: Request) -> tuple[list[str], list[Aside]]:
    """The table that looks most like games, all that have its columns, and why no other."""

    def promise(name: str) -> tuple[int, ...]:
        header, rows = found[name].header, found[name].rows
        return rows > 0, _holds_games(header), count_roles(header, request), rows * len(header)

    shown = [name for name in found if not found[name].is_hidden] or [*found]
    main = max(shown, key=promise)
    taken = [name for name in shown if name == main or _is_like(found[name], found[main])]
    columns = [header for name in taken for header in found[name].header]
    aside = []
    for name, table in found.items():
        if name in taken or not table.rows:
            continue
        moves = [move for move in request.moves if name in shown and match(move, table.header)]
        if apart := [move for move in moves if not any(key(move) in key(h) for h in columns)]:
            raise InputError(f"{some(apart)} is in {name!r}, but not in {main!r}. Copy it there.")
        is_twin = len(table.header) == len(found[main].header) and table.rows >= MANY
        if name in shown and (is_twin or _holds_games(table.header)):
            raise Refusal(
                f"{main!r} and {name!r} may both hold games, under different headers. Give them "
                f"the same headers, or read one of them{' with --sheet' if table.name else ''}.",
                **({"sheet": found[main].name} if table.name and found[main].name else {}),
            )
        why = "is hidden" if table.is_hidden else f"lacks the columns of {main!r}"
        note = f"Set aside {count(table.rows, 'row')} of {name!r}, which {why}."
        aside.append(Aside(table.rows, note + " To read it, add --sheet." * bool(table.name)))
    return taken, aside


def _holds_games(header: Iterable[str]) -> bool:
    roles = {ROLES.get(key(name)) for name in header}
    return all(roles & each for each in (PLAYERS, {*RESULTS}, {"game", "order", "second seat"}))


def _is_like(table: Table, main: Table) -> bool:
    """It has a game, a player and a result where the main table does, or else half its columns."""
    own, theirs = ({*map(key, each.header)} for each in (table, main))

    def roles(names: set[str]) -> set[str | None]:
        return {"result" if ROLES.get(name) in RESULTS else ROLES.get(name) for name in names}

    needed = roles(theirs) & {"game", "result", *PLAYERS}
    is_enough = len(needed) == 3 or len(own & theirs) >= max(len(theirs) / 2, 2)
    return table.rows > 0 and needed <= roles(own & theirs) and is_enough


def _stacked(sheets: dict[str, Sheet]) -> Sheet:
    """One table, whose rows remember where they came from."""
    if len(sheets) == 1:
        return sheets.popitem()[1]
    if len({sheet.origin for sheet in sheets.values()}) > 1:
        raise InputError("The files are of different kinds. Read one kind at a time.")
    names = {fold(name): name for sheet in reversed(sheets.values()) for name in sheet.frame}
    limits.check_table(sum(len(sheet.frame) for sheet in sheets.values()), len(names))
    parts = []
    notes = [f"Read {some(sheets)} as one table."]
    for file, sheet in sheets.items():
        part = sheet.frame.rename(columns=lambda name: names[fold(name)])
        if lacking := [name for name in names.values() if name not in part]:
            notes.append(f"{file!r} has no column {some(lacking)}: its rows are blank there.")
        part.index = part.index.astype(str) + f" of {file!r}"
        parts.append(part.assign(**{FILE: file}))
        notes += [f"{file!r}: {note}" for note in sheet.notes]
    given = sum(sheet.given for sheet in sheets.values())
    aside = tuple(each for sheet in sheets.values() for each in sheet.aside)
    return replace(sheet, frame=pd.concat(parts), given=given, notes=tuple(notes), aside=aside)
