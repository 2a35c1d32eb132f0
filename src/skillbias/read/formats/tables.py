"""Spreadsheets as they are really saved: delimited text, workbooks, Parquet and DataFrames."""

import codecs
import csv
import io
import re
import warnings
import zipfile
from collections.abc import Iterable, Sequence
from itertools import islice

import pandas as pd

from skillbias import limits
from skillbias.errors import InputError, find
from skillbias.read.sheet import Sheet
from skillbias.words import count, fold, some

HEADER_WITHIN = 50  # rows
FEWER = "Use fewer games."


def decode(data: bytes) -> tuple[str, list[str]]:
    """The text, and a note if its encoding had to be guessed."""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        encoding = "utf-16"
    elif data[:200].count(0) > len(data[:200]) // 4:
        encoding = "utf-16-be" if data[0] == 0 else "utf-16-le"
    else:
        encoding = "utf-8-sig"
    try:
        return data.decode(encoding), []
    except UnicodeDecodeError:
        from charset_normalizer import from_bytes

    # On a few accented names a free guess is often wrong, so the commonest is tried alone first.
    guess = (
        from_bytes(data, cp_isolation=["cp1252"], threshold=0.5).best() or from_bytes(data).best()
    )
    if guess is None:
        raise InputError("The file is not text in any known encoding. Save it as UTF-8 CSV.")
    note = f"The file is not UTF-8, and was read as {guess.encoding}. Check the accents in names."
    return str(guess), [note]


def read_text(data: bytes, expected: set[str]) -> Sheet:
    text, notes = decode(data)
    if "\0" in text:
        raise InputError("The file is not a table. Save it as CSV, .xlsx or Parquet.")
    text = text.rstrip("\x1a")
    limits.check("rows", text.count("\n"), FEWER)
    try:
        tops = {
            mark: list(
                islice(csv.reader(io.StringIO(text[:100_000], None), delimiter=mark), HEADER_WITHIN)
            )
            for mark in ",;\t|"
        }
        mark = max(tops, key=lambda mark: max(_header_score(row, expected) for row in tops[mark]))
        top = _header_row(tops[mark], expected)
        # One spare column catches a row with too many cells; the parser refuses any with more.
        width = max(map(len, tops[mark])) + 1
        cells = pd.read_csv(
            io.BytesIO(text.encode()),
            sep=mark,
            names=range(width),
            dtype=str,
            na_filter=False,
            skip_blank_lines=False,
            skipinitialspace=True,
        )
    except (csv.Error, pd.errors.ParserError) as error:
        where = re.search(r"(line|row) (\d+)", str(error))
        place = f" at row {int(where[2]) + (where[1] == 'row')}" if where else ""
        raise InputError(
            f"The table breaks{place}: a quotation mark is not closed, or the row has more cells "
            "than the header. Put quotation marks around any cell that holds the delimiter."
        ) from None
    return _under_header(cells, top, notes, strict=len(tops[mark][top]))


def read_workbook(data: bytes, expected: set[str], sheet: str | None) -> Sheet:
    import openpyxl

    try:
        unpacked = sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(data)).infolist())
        limits.check("bytes unpacked", unpacked, "Save the games as CSV or Parquet.")
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", module="openpyxl")  # styles that it cannot keep
            typed, computed = (
                openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=only)
                for only in (False, True)
            )
            for page in (*typed.worksheets, *computed.worksheets):
                page.reset_dimensions()  # writers often state them wrongly
            tops = {page.title: list(islice(page.values, HEADER_WITHIN)) for page in computed}
            name = _pick_sheet(tops, expected) if sheet is None else find(sheet, tops, "sheet")
            # A formula that was never computed, such as a name typed as =1+1, stays as typed.
            rows = [
                [cell if value is None else value for cell, value in zip(*both, strict=True)]
                for both in zip(typed[name].values, computed[name].values, strict=True)
            ]
    except InputError:
        raise
    except Exception as error:  # a damaged archive fails in as many ways as it has parts
        raise InputError(f"The file is not a readable .xlsx workbook ({error}).") from None
    cells = pd.DataFrame(rows, dtype=object).map(lambda cell: "" if cell is None else str(cell))
    return _under_header(cells.astype(str), _header_row(tops[name], expected), [])


def read_parquet(data: bytes) -> Sheet:
    import pyarrow
    from pyarrow import parquet

    try:
        file = parquet.ParquetFile(pyarrow.BufferReader(data))
        limits.check("rows", file.metadata.num_rows, FEWER)
        groups = map(file.metadata.row_group, range(file.num_row_groups))
        limits.check("bytes unpacked", sum(group.total_byte_size for group in groups), FEWER)
        return from_frame(file.read().to_pandas())
    except (pyarrow.ArrowException, OSError) as error:
        raise InputError(f"The file is not readable Parquet ({error}).") from None


def from_frame(frame: pd.DataFrame) -> Sheet:
    limits.check("rows", len(frame), FEWER)
    frame = frame.reset_index(drop=all(n is None or n in frame for n in frame.index.names))
    return Sheet(_named(frame.set_axis(pd.RangeIndex(1, len(frame) + 1)), frame.columns))


def _header_score(row: Sequence[object], expected: set[str]) -> tuple[int, int]:
    """How many cells are expected names, then how many are filled."""
    names = {fold(cell).strip('"') for cell in row if cell is not None} - {""}
    return len(names & expected) if len(names) > 1 else 0, len(names)


def _header_row(rows: Sequence[Sequence[object]], expected: set[str]) -> int:
    scores = [_header_score(row, expected) for row in rows]
    if not scores:
        raise InputError("The sheet is empty. The method needs a row for each player in each game.")
    if max(scores)[0] >= 2:
        return scores.index(max(scores))
    return next(n for n, (_, filled) in enumerate(scores) if filled >= min(3, max(scores)[1]))


def _pick_sheet(tops: dict[str, list], expected: set[str]) -> str:
    scores = {
        name: max((_header_score(row, expected)[0] for row in rows), default=-1)
        for name, rows in tops.items()
    }
    best = [name for name, score in scores.items() if score == max(scores.values())]
    if len(best) > 1:
        raise InputError(
            f"Several sheets could hold the games: {some(best)}. Pick one with --sheet, "
            "or paste them into one."
        )
    return best[0]


def _under_header(cells: pd.DataFrame, top: int, notes: list[str], strict: int = 0) -> Sheet:
    """The rows below the header. With `strict`, none may run past that many cells."""
    cells = cells.fillna("").apply(lambda column: column.str.strip())
    cells.index += 1
    header, body = cells.iloc[top], cells.iloc[top + 1 :]
    filled = body.ne("")
    overflow = filled.iloc[:, strict:].any(axis=1)
    if strict and overflow.any():
        raise InputError(
            f"Row {overflow.idxmax()} has more cells than the header. Put quotation marks around "
            "any cell that holds the delimiter."
        )
    repeated = body.eq(header).all(axis=1)
    if repeated.any():
        notes.append(f"Dropped {count(repeated.sum(), 'row')} repeating the header.")
    used = header.ne("") | filled.any()
    names = [name or f"column {n + 1}" for n, name in enumerate(header) if used.iloc[n]]
    return Sheet(_named(body.loc[filled.any(axis=1) & ~repeated, used], names), notes)


def _named(frame: pd.DataFrame, names: Iterable[object]) -> pd.DataFrame:
    frame = frame.set_axis([" ".join(str(name).split()) for name in names], axis=1)
    twice = frame.columns[frame.columns.map(fold).duplicated()]
    if len(twice):
        raise InputError(f"Two columns are named {some(twice)}. Rename one of them.")
    if frame.empty:
        raise InputError(
            "The table has no rows. The method needs one for each player in each game."
        )
    return frame
