"""Text in any encoding: delimited tables, and JSON."""

import csv
import io
import json
import re
import sys
from collections import defaultdict
from itertools import islice
from typing import Any

import pandas as pd
import pyarrow as pa
from chardet import detect

from skillbias.errors import InputError
from skillbias.support.words import count, some
from skillbias.tool import limits
from skillbias.tool.read.formats import plays, tables
from skillbias.tool.read.sheet import Request, Sheet

BLOCK = 1 << 20  # bytes
UNICODE = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"]
ENCODINGS = [*UNICODE, "cp1252", "cp1250", "cp1251", "cp1254", "cp932", "cp949", "gb18030"]
ERRORS = ["#REF!", "#N/A", "#VALUE!", "#DIV/0!", "#NAME?", "#NUM!", "#NULL!", "#SPILL!", "#ERROR!"]
RECORDS = (
    'Write a list of records, one for each game: [{"game": 1, "players": [{"name": "Ada", '
    '"score": 31}, ...]}]. From pandas, save it with to_json(orient="records").'
)
MEMBERS = ("teams", "players", "participants", "seats")  # lists within a game's record


def as_utf8(data: bytes, encoding: str | None, notes: list[str]) -> bytes:
    """With a note that shows a word as it was read, if the encoding had to be guessed."""
    used = encoding or detect(data, include_encodings=ENCODINGS, max_bytes=sys.maxsize)["encoding"]
    if used is None:
        raise InputError("The file is not text. Save it as CSV or .xlsx, or add --encoding.")
    if used.lower() not in UNICODE[:3]:
        limits.check("bytes of JSON, XML or text that is not UTF-8", len(data))
    try:
        text = data.decode(used).removeprefix("\ufeff")
    except (UnicodeError, LookupError) as error:
        raise InputError(f"The file is not {used!r} text ({error}). Give its --encoding.") from None
    if not encoding and used.lower() not in UNICODE:
        word = some(re.findall(r"\w{0,20}[^\0-\x7f]\w{0,20}", text[:1_000_000])[:1]) or "a name"
        notes.append(f"Read the file as {used}, not UTF-8. If {word} looks wrong, add --encoding.")
    return text.encode()


def read_delimited(data: bytes, request: Request) -> Sheet:
    from clevercsv import Sniffer

    if b"\0" in data:
        raise InputError("The file holds a NUL byte, as no table does. Save it as CSV or .xlsx.")
    lines = max(data.count(b"\n"), data.count(b"\r"))
    limits.check("rows", lines - tables.HEADER_WITHIN)
    blocks = (data[n : n + 2 * BLOCK] for n in range(0, len(data) - 2 * BLOCK, 2 * BLOCK))
    if any(b"\n" not in block and b"\r" not in block for block in blocks):
        limits.check("characters in one cell", BLOCK, "Is the file a table?")
    is_large = len(data) > 30 * BLOCK  # and so is worth reading in pieces, which is slower
    start = data[:100_000].decode(errors="ignore")
    whole_lines = start[: max(start.rfind("\n", 0, 20_000), start.find("\n"), 0) or None]
    first_lines = "\n".join(whole_lines.splitlines()[: tables.HEADER_WITHIN])
    dialect = Sniffer().sniff(first_lines, delimiters=[*",;\t|"])
    mark = getattr(dialect, "delimiter", "") or ","
    try:
        rows = [*islice(csv.reader(io.StringIO(start, None), delimiter=mark), tables.HEADER_WITHIN)]
        top = tables.find_header(rows, request)
        width = max(map(len, rows))
        limits.check_table(lines - top - 1, width)
        # One spare column catches a row with too many cells; the parser refuses any with more.
        cells = pd.read_csv(
            io.BytesIO(data.rstrip(b"\x1a")),
            sep=mark,
            names=range(width + 1),
            dtype=str if is_large else object,
            na_filter=b"#" in data,
            keep_default_na=False,
            na_values=ERRORS,  # a spreadsheet's, which are as good as blank
            skip_blank_lines=False,
            skipinitialspace=True,
            low_memory=is_large,
        )
    except (csv.Error, pd.errors.ParserError) as error:
        where = re.search(r"(line|row) (\d+)", str(error))
        place = f" at row {int(where[2]) + (where[1] == 'row')}" if where else ""
        raise InputError(
            f"The table breaks{place}: a quotation mark is not closed, or the row has more cells "
            "than the header. Put quotation marks around any cell that holds the delimiter."
        ) from None
    columns = [pa.array(column, pa.large_string()).fill_null("") for _, column in cells.items()]
    cells = pa.table(columns, [*map(str, cells)]).to_pandas().set_axis(range(width + 1), axis=1)
    if re.search(rb"'[=+@-]", data):  # the apostrophe that keeps a spreadsheet from running a cell
        cells = cells.apply(lambda column: column.str.replace(r"^'([=+@-])", r"\1", regex=True))
    if b'"' in data and len(cells) < lines + (not data.endswith((b"\n", b"\r"))):
        _require_closed_quotes(cells, mark, len(rows[top]))
    return tables.under_header(cells, top, request, strict=len(rows[top]))


def _require_closed_quotes(cells: pd.DataFrame, mark: str, width: int) -> None:
    """Two stray quotation marks make one cell of all the rows between them."""
    for _, column in cells.items():
        for row, cell in column[column.str.contains("[\r\n]", na=False)].items():
            breaks = len(list(filter(None, cell.splitlines()))) - 1
            if breaks and cell.count(mark) > breaks * max(width - 2, 1):
                raise InputError(
                    f"Line {row + 1} opens a quotation mark, which makes one cell of the next "
                    f"{count(breaks, 'row')}: {some([cell])}. Close the mark, or delete it."
                )


def read_json(data: bytes, request: Request) -> Sheet:
    """A BG Stats export, a list of records, or a record on each line."""
    limits.check("bytes of JSON, XML or text that is not UTF-8", len(data))
    try:
        if re.match(rb"\s*\{[^\n]*\}\s*\n\s*\{", data):
            data = b"[" + re.sub(rb"\}(?=\s*\n\s*\{)", b"},", data) + b"]"
        # As numbers, long ids would be rounded.
        content = json.loads(data, parse_int=lambda n: int(n) if len(n) < 16 else n)
        if isinstance(content, dict) and "plays" in content:
            return plays.read_bgstats(content, request)
        if isinstance(content, dict) and {*map(type, content.values())} == {dict}:
            raise InputError(f"The JSON holds objects under {some(content, 3)}, by id. {RECORDS}")
        if isinstance(content, dict):  # the records may stand under one key, such as "games"
            others = (value for name, value in content.items() if name.lower() not in MEMBERS)
            lists = [value for value in others if isinstance(value, list)]
            content = lists[0] if len(lists) == 1 else [content]
        if not all(isinstance(record, dict) for record in content):
            raise InputError(RECORDS)
        content = [row for n, record in enumerate(content, 1) for row in _unnested(record, n)]
        _require_headers(content[:50])
        limits.check_table(len(content), len(set().union(*content)))
        return tables.from_frame(pd.json_normalize(content, sep="_"))
    except (json.JSONDecodeError, RecursionError, UnicodeError) as error:
        raise InputError(f"The JSON breaks ({error}). Export it again.") from None


def _require_headers(records: list[dict[str, Any]]) -> None:
    """Keys deep in a record are names, if it lists them or they change from game to game."""
    keys = defaultdict(set)
    listed = {frozenset(map(str, v)) for r in records for v in r.values() if isinstance(v, list)}
    for record in records:
        for name, group in record.items():
            for part, values in group.items() if isinstance(group, dict) else ():
                if isinstance(values, dict) and values:
                    keys[f"{name}.{part}"].add(frozenset(values))
    keyed = [name for name, each in keys.items() if len(each) > 1 or each & listed]
    if keyed and "record" not in records[0]:  # which has a row for each player already
        raise InputError(f"The JSON keeps {some(keyed, 3)} under each player's name. {RECORDS}")


def _unnested(record: dict[str, Any], number: int) -> list[dict[str, Any]]:
    """A row for each player that a game's record lists, or else the record itself."""
    for name, members in record.items():
        is_list = name.lower() in MEMBERS and isinstance(members, list)
        if is_list and {*map(type, members)} == {dict}:
            rows = [row for member in members for row in _unnested(member, number)]
            shared = {f"game_{k}" if k in rows[0] else k: v for k, v in record.items() if k != name}
            return [shared | row | {"record": number} for row in rows]
    return [record]
