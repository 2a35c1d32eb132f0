"""Text in any encoding: delimited tables, and JSON."""

import codecs
import contextlib
import csv
import io
import json
import re
from itertools import islice

import pandas as pd

from skillbias.errors import InputError
from skillbias.read.formats import bgstats, tables
from skillbias.read.sheet import Request, Sheet
from skillbias.support import limits

BLOCK = 1 << 20  # bytes


def as_utf8(data: bytes) -> tuple[bytes, list[str]]:
    """The text in UTF-8, and a note if its encoding had to be guessed."""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        encoding = "utf-16"
    elif data[:200].count(0) > len(data[:200]) // 4:
        encoding = "utf-16-be" if data[0] == 0 else "utf-16-le"
    else:
        encoding = "utf-8"
        with contextlib.suppress(UnicodeDecodeError):
            for _ in codecs.iterdecode(
                (data[n : n + BLOCK] for n in range(0, len(data), BLOCK)), encoding
            ):
                pass  # checked a block at a time, which takes no memory
            return data.removeprefix(codecs.BOM_UTF8), []
    limits.check("bytes of JSON, XML or text that is not UTF-8", len(data))
    with contextlib.suppress(UnicodeDecodeError):
        return data.decode(encoding).encode(), []
    from charset_normalizer import from_bytes

    # On a few accented names a free guess is often wrong, so the commonest is tried alone first.
    guess = (
        from_bytes(data, cp_isolation=["cp1252"], threshold=0.5).best() or from_bytes(data).best()
    )
    if guess is None:
        raise InputError("The file is not text in any known encoding. Save it as UTF-8 CSV.")
    note = f"The file is not UTF-8, and was read as {guess.encoding}. Check the accents in names."
    return str(guess).encode(errors="replace"), [note]


def read_delimited(data: bytes, request: Request) -> Sheet:
    data, notes = as_utf8(data.decode(request.encoding).encode() if request.encoding else data)
    if b"\0" in data:
        raise InputError("The file is not a table. Save it as CSV, .xlsx or Parquet.")
    lines = max(data.count(b"\n"), data.count(b"\r"))
    limits.check("rows", lines - tables.HEADER_WITHIN)
    blocks = (data[n : n + 2 * BLOCK] for n in range(0, len(data) - 2 * BLOCK, 2 * BLOCK))
    if any(b"\n" not in block and b"\r" not in block for block in blocks):
        limits.check("characters in one cell", BLOCK, "Is the file a table?")
    start = data[:100_000].decode(errors="ignore")
    try:
        tops = {
            mark: list(
                islice(csv.reader(io.StringIO(start, None), delimiter=mark), tables.HEADER_WITHIN)
            )
            for mark in ",;\t|"
        }
        mark = max(tops, key=lambda mark: tables.find_header(tops[mark], request)[1])
        top = tables.find_header(tops[mark], request)[0]
        width = max(map(len, tops[mark]))
        limits.check_table(lines - top - 1, width)
        # One spare column catches a row with too many cells; the parser refuses any with more.
        cells = pd.read_csv(
            io.BytesIO(data.rstrip(b"\x1a")),
            sep=mark,
            names=range(width + 1),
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
    return tables.under_header(cells, top, notes, strict=len(tops[mark][top]))


def read_json(data: bytes, request: Request) -> Sheet:
    """A BG Stats export, a list of records, or a record on each line."""
    limits.check("bytes of JSON, XML or text that is not UTF-8", len(data))
    data, notes = as_utf8(data.decode(request.encoding).encode() if request.encoding else data)
    try:
        if re.match(rb"\s*\{[^\n]*\}\s*\n\s*\{", data):
            data = b"[" + re.sub(rb"\}(?=\s*\n\s*\{)", b"},", data) + b"]"
        content = json.loads(data.decode())
        if isinstance(content, dict) and "plays" in content:
            return bgstats.read(content, request)
        if isinstance(content, dict):  # the records may stand under one key, such as "games"
            lists = [value for value in content.values() if isinstance(value, list)]
            content = lists[0] if len(lists) == 1 else [content]
        if not all(isinstance(record, dict) for record in content):
            raise InputError('Write the JSON as a list of records: [{"game": 1, "player": ...}].')
        limits.check_table(len(content), len(set().union(*content)))
        return Sheet(tables.from_frame(pd.json_normalize(content, sep="_")).frame, notes)
    except (json.JSONDecodeError, RecursionError, UnicodeError) as error:
        where = (
            f" at line {error.lineno}: {error.msg}"
            if isinstance(error, json.JSONDecodeError)
            else ""
        )
        raise InputError(f"The JSON breaks{where}. Export it again.") from None
