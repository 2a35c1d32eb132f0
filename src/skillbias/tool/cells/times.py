"""The column that puts games in order: numbers, or dates however they are written."""

import re

import numpy as np
import pandas as pd

from skillbias.errors import InputError, Refusal, find
from skillbias.support.words import fold
from skillbias.tool.cells.errors import bad_cell
from skillbias.tool.cells.names import BLANK, as_text, distinct

SHORT_DATE = r"(?<![\d:./-])(\d{1,2})[./-] ?(\d{1,2})[./-] ?(\d{4}|\d{2})\b"
ORDERS = {"day-first": "dmy", "month-first": "mdy", "year-first": "ymd"}  # of its three numbers
ISO = r"\d{4}-\d\d-\d\d(?:[T ][\d:.]+(?:Z|[+-][\d:]+)?)?"
DIGITS = r"([0-3]?\d)([0-3]\d)((?:19|20)\d\d)"
TIME = r"(:\d\d(?:\.\d+)?(?: ?[AP]M)?+) ?"
OFFSET = TIME + r"(?:Z|[+-]\d\d(?::?\d\d)?)$"
ZONE_NAME = TIME + r"\(?[A-Z]{2,4}[TCK]\b\)?"
# Dates kept as numbers: their range, and their unit and origin.
COUNTED = [(2e4, 8e4, "D", "1899-12-30"), (1e8, 5e9, "s", "unix"), (1e11, 5e12, "ms", "unix")]


def times(column: pd.Series, date_order: str | None, are_ids: bool) -> np.ndarray:
    """For each row a number that grows with time, or NaN."""
    column = column if are_ids else _with_marks(column)
    if pd.api.types.is_numeric_dtype(column) or pd.api.types.is_datetime64_any_dtype(column):
        return column.rank(method="dense").to_numpy(dtype=float, na_value=np.nan)
    codes, text = _known(column)
    numbers = pd.to_numeric(text, errors="coerce")
    if numbers.count() == text.count():
        return numbers.to_numpy(dtype=float)[codes]
    if are_ids and not share_of_dates(text):
        return np.zeros(len(column))  # equal times fall back on the ids, which may be any text
    return _agreed(column, codes, text, date_order, as_order=True).to_numpy()


def dates(column: pd.Series, date_order: str | None) -> pd.Series:
    """The dates as they are written, in any zone. It is not enough that their order is plain."""
    codes, text = _known(_with_marks(column))
    text = text.str.replace(OFFSET, r"\1", regex=True)
    return _agreed(column, codes, text, date_order, as_order=False)


def share_of_dates(text: pd.Series) -> float:
    """How many of the cells can be read as dates, in the order that suits them best."""
    text = _known(_with_marks(text))[1]
    return max(_dates(text, order).notna().mean() for order in ORDERS)


def as_iso(column: pd.Series, date_order: str | None) -> pd.Series:
    """Dates with the year first, where that is certain. Numbers, such as years, stay."""
    if distinct(_with_marks(column))[1].str.fullmatch(rf"{ISO}|-?\d*\.?\d*").all():
        return column
    try:
        return as_text(dates(column, date_order))
    except InputError:
        return column


def _with_marks(column: pd.Series) -> pd.Series:
    """01022024 as 01/02/2024, which must not be sorted as a number. It may have lost its 0."""
    start = as_text(column.dropna().head(200))
    if not (start.str.fullmatch(DIGITS).any() and start.str.fullmatch(f"{DIGITS}|{ISO}|").all()):
        return column
    text = as_text(column)
    is_year_first = text.str.fullmatch(r"(?:19|20)\d\d(?:0\d|1[012])\d\d|").all()
    return column if is_year_first else text.str.replace(f"^{DIGITS}$", r"\1/\2/\3", regex=True)


def _known(column: pd.Series) -> tuple[np.ndarray, pd.Series]:
    codes, text = distinct(column)
    # Chess files write an unknown month or day as ??.
    text = text.mask(text.map(fold).isin(BLANK) | text.str.startswith("????"))
    text = text.astype(object).str.replace("??", "01", regex=False)
    # The parser would take GMT+0200 for two hours behind.
    text = text.str.replace(r"(?:GMT|UTC)([+-][\d:]+)(?: \(.*)?", r"\1", regex=True)
    return codes, text.str.replace(ZONE_NAME, r"\1", regex=True)  # BST has several meanings


def _agreed(
    column: pd.Series, codes: np.ndarray, text: pd.Series, date_order: str | None, as_order: bool
) -> pd.Series:
    """The dates or their order, if each possible order of day, month and year gives the same."""
    orders = list(ORDERS) if date_order is None else [find(date_order, ORDERS, "date order")]
    short = text.str.count(SHORT_DATE).any()
    readings = {order: _dates(text, order) for order in orders[: 3 if short else 1]}
    most = max(reading.count() for reading in readings.values())
    spans = {order: own.max() - own.min() for order, own in readings.items() if own.count() == most}
    # Nearly any 05.03.24 could begin with its year. That is likely only if it takes fewer years.
    usual, *others = spans
    others = [order for order in others if order != "year-first" or spans[order] < spans[usual]]
    if (failed := (readings[usual].isna() & text.notna()) | (readings[usual].dt.year < 100)).any():
        problem = "is not a date like the others, or has no year. Write 2024-03-31, or a blank."
        raise bad_cell(column, failed.take(codes), problem)
    views = {o: own.rank(method="dense") if as_order else own for o, own in readings.items()}
    for order in others:
        if (differs := views[usual].notna() & views[usual].ne(views[order])).any():
            possible = [usual, *others]
            problem = f"could be read in several ways. Add --date-order {' or '.join(possible)}."
            problem = bad_cell(column, differs.take(codes), problem).problem
            raise Refusal(problem, date_order=min(possible, key=spans.__getitem__))
    return views[usual].take(codes).set_axis(column.index)


def _dates(text: pd.Series, order: str) -> pd.Series:
    """The parser would swap a day and a month where it must, so it is given the year first."""

    def year_first(found: re.Match[str]) -> str:
        year, month, day = (found[ORDERS[order].index(part) + 1] for part in "ymd")
        century = "" if len(year) == 4 else "19" if int(year) > 68 else "20"
        return f"{century}{year:0>2}-{month:0>2}-{day:0>2}" if len(day) < 3 else "no date"

    text = text.str.replace(SHORT_DATE, year_first, regex=True)
    text = text.mask(text.str.contains(r"\d{4}-(?:1[3-9]|[2-9]\d)-", na=False))  # no such month
    dates = pd.to_datetime(text, format="mixed", errors="coerce", utc=True).dt.as_unit("us")
    number = pd.to_numeric(text, errors="coerce")
    for low, high, unit, origin in COUNTED:
        if (fits := number.between(low, high)).any():
            counted = pd.to_datetime(number[fits], unit=unit, origin=origin, utc=True)
            dates = dates.mask(fits, counted.dt.round("s").dt.as_unit("us"))
    return dates.dt.tz_localize(None)
