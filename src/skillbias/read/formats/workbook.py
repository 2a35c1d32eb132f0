"""Workbooks: .xlsx, .xls and .ods."""

import io
import re
import zipfile
from collections.abc import Iterable
from dataclasses import replace

import pandas as pd

from skillbias.errors import InputError, find
from skillbias.read.cells.names import as_text
from skillbias.read.formats import tables
from skillbias.read.sheet import Request, Sheet
from skillbias.support import limits
from skillbias.support.commands import Refusal
from skillbias.support.words import count, some

# In a sheet's XML: a cell's column and row, a formula with no value, and an error such as #REF!.
PLACE = rb"""<(?:\w+:)?c\s(?:[^>]*?\s)??r=["']([A-Z]+)(\d+)["'][^>]*(?<!/)>"""
UNCOMPUTED = rb"<c (r=\S+)[^>]*><f\b[^>]*?(?:/>|>([^<]*)</f>)(?:<v ?/>|<v></v>)?</c>"
ERROR = rb' t="e"'
FAR_ROWS, FAR_COLUMNS, MOST_STRAYS = 1000, 50, 100


def read(data: bytes, request: Request) -> Sheet:
    from python_calamine import CalamineWorkbook, SheetVisibleEnum

    notes: list[str] = []
    try:
        prepared, has_formulas = (
            _prepare(data, notes) if data[:2] == b"PK" else (io.BytesIO(data), False)
        )
        book = CalamineWorkbook.from_filelike(prepared)
        shown = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
        if request.sheet is not None:
            name = find(request.sheet, book.sheet_names, "sheet")
        elif len(shown) == 1:
            name = shown[0]
        else:
            tops = {
                n: book.get_sheet_by_name(n).to_python(False, tables.HEADER_WITHIN) for n in shown
            }
            name = _pick_sheet(tops, request)
        page = book.get_sheet_by_name(name)
        rows = page.to_python(skip_empty_area=False)
    except InputError:
        raise
    except Exception as error:  # a damaged archive fails in as many ways as it has parts
        raise InputError(
            f"The file is not a readable workbook ({some([error])}). Save it as CSV."
        ) from None
    if request.sheet is None and len(shown) < len(book.sheet_names):
        notes.append(f"Read the sheet {name!r}, and no hidden one. To read another, add --sheet.")
    top = tables.find_header(rows[: tables.HEADER_WITHIN], request)[0]
    for (first, left), (last, right) in page.merged_cell_ranges or []:
        # A merged cell covers all its rows and columns.
        for row in rows[first : last + 1] if first > top and left < len(rows[0]) else []:
            row[left : right + 1] = [rows[first][left]] * len(row[left : right + 1])
    sheet = tables.under_header(pd.DataFrame(rows, dtype=object).apply(as_text), top, request)
    return replace(sheet.noting(*notes), has_formulas=has_formulas)


def _prepare(data: bytes, notes: list[str]) -> tuple[io.BytesIO, bool]:
    """A copy that calamine can read safely, and whether any formula was never computed.

    Calamine allocates the whole rectangle out to the farthest cell, and reads both an error and a
    formula without a value as a blank. In the copy these two are text, and stray cells are gone.
    """
    prepared, formulas = io.BytesIO(), 0
    with zipfile.ZipFile(io.BytesIO(data)) as book, zipfile.ZipFile(prepared, "w") as copy:
        limits.check("bytes in an unpacked workbook", sum(p.file_size for p in book.infolist()))
        for name in book.namelist():
            part = book.read(name)
            if b"sheetData" in part:
                part, found = re.subn(UNCOMPUTED, rb'<c \1 t="str"><v>=\2</v></c>', part)
                part = _without_strays(part.replace(ERROR, b' t="str"'), notes)
                formulas += found
            copy.writestr(name, part)
    prepared.seek(0)
    return prepared, formulas > 0


def _without_strays(xml: bytes, notes: list[str]) -> bytes:
    places = re.findall(PLACE, xml)
    rows = {int(row) for row in {row for _, row in places}}
    number = {letters: _column_number(letters) for letters in {letters for letters, _ in places}}
    height, width = _reach(rows, FAR_ROWS), _reach(number.values(), FAR_COLUMNS)
    strays = [(c + row).decode() for c, row in places if number[c] > width or int(row) > height]
    if not 0 < len(strays) <= MOST_STRAYS:
        limits.check_table(max(rows, default=0), max(number.values(), default=0))
        return xml
    limits.check_table(height, width)
    notes.append(f"Left out {count(len(strays), 'cell')} far from any table: {some(strays)}.")
    stray = rf"""(?s)<((?:\w+:)?c)\s[^>]*?r=["'](?:{"|".join(strays)})["'].*?</\1>"""
    return re.sub(stray.encode(), b"", xml)


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**n for n, letter in enumerate(reversed(letters)))


def _reach(used: Iterable[int], gap: int) -> int:
    """The last row or column before the first long gap."""
    last = 0
    for number in sorted(used):
        if last and number > last + gap:
            break
        last = number
    return last


def _pick_sheet(tops: dict[str, list], request: Request) -> str:
    scores = {
        name: tables.find_header(rows, request)[1][0] if rows else -1 for name, rows in tops.items()
    }
    best = [name for name, score in scores.items() if score == max(scores.values())]
    if len(best) > 1:
        raise Refusal(
            f"Several sheets could hold the games: {some(best)}. Pick one with --sheet, "
            "or paste them into one.",
            sheet=best[0],
        )
    return best[0]
