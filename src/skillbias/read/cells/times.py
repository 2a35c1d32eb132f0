"""The column that puts games in order: numbers, or dates however they are written."""

import re
import warnings
from collections.abc import Callable

import numpy as np
import pandas as pd

from skillbias.errors import InputError, find
from skillbias.read.cells.names import BLANK, as_text, distinct
from skillbias.read.sheet import bad_cell
from skillbias.support.commands import Refusal
from skillbias.support.words import fold

SHORT_DATE = r"^(\d{1,2})[./-] ?(\d{1,2})[./-] ?(\d{4}|\d{2})\b"
ORDERS = {"day-first": r"\3-\2-\1", "month-first": r"\3-\1-\2", "year-first": r"\1-\2-\3"}
ZONE = r"(:\d\d(?:\.\d+)?(?: ?[AP]M)?) ?(?:Z|[+-]\d\d(?::?\d\d)?|[A-Z]{3,4})$"
# Dates kept as numbers: their range, and their unit and origin.
COUNTED = [(2e4, 8e4, "D", "1899-12-30"), (1e8, 5e9, "s", "unix"), (1e11, 5e12, "ms", "unix")]


def times(column: pd.Series, date_order: str | None, are_ids: bool) -> np.ndarray:
    """For each row a number that grows with time, or NaN."""
    if pd.api.types.is_numeric_dtype(column) or pd.api.types.is_datetime64_any_dtype(column):
        return column.rank(method="dense").to_numpy(dtype=float, na_value=np.nan)
    codes, text = _known(column)
    numbers = pd.to_numeric(text, errors="coerce")
    if numbers.count() == text.count():
        return numbers.to_numpy(dtype=float)[codes]
    if are_ids and not any(_dates(text, order).count() for order in ORDERS.values()):
        return np.zeros(len(column))  # equal times fall back on the ids, which may be any text
    readings = _readings(column, codes, text, date_order)
    return _agreed(column, readings, lambda dates: dates.rank(method="dense")).to_numpy()


def dates(column: pd.Series, date_order: str | None) -> pd.Series:
    """The dates as they are written, in any zone. It is not enough that their order is plain."""
    codes, text = _known(column)
    text = text.str.replace(ZONE, r"\1", regex=True)
    return _agreed(column, _readings(column, codes, text, date_order), lambda dates: dates)


def as_iso(column: pd.Series, date_order: str | None) -> pd.Series:
    """Dates such as 01/02/2024 with the year first, where that is certain. Other cells stay."""
    if not any(re.match(SHORT_DATE, str(cell)) for cell in column.iloc[:: len(column) // 99 + 1]):
        return column
    try:
        return as_text(dates(column, date_order))
    except InputError:
        return column


def _known(column: pd.Series) -> tuple[np.ndarray, pd.Series]:
    codes, text = distinct(column)
    # Chess files write an unknown month or day as ??.
    text = text.mask(text.map(fold).isin(BLANK) | text.str.startswith("????"))
    text = text.astype(object).str.replace("??", "01", regex=False)
    # The parser would take GMT+0200 for two hours behind.
    return codes, text.str.replace(r"(?:GMT|UTC)([+-][\d:]+)(?: \(.*)?", r"\1", regex=True)


def _readings(
    column: pd.Series, codes: np.ndarray, text: pd.Series, date_order: str | None
) -> dict[str, pd.Series]:
    """Each row's date, in each order of day, month and year that is possible."""
    orders = list(ORDERS) if date_order is None else [find(date_order, ORDERS, "date order")]
    short = text.str.match(SHORT_DATE, na=False).any()
    readings = {order: _dates(text, ORDERS[order]) for order in orders[: 3 if short else 1]}
    most = max(reading.count() for reading in readings.values())
    readings = {order: reading for order, reading in readings.items() if reading.count() == most}
    # Nearly any 05.03.24 could begin with its year. That is likely only if it takes fewer years.
    first, *_ = readings.values()
    if len(readings) > 1 and not _span(readings.get("year-first", first)) < _span(first):
        readings.pop("year-first", None)
    if (failed := (first.isna() & text.notna()) | (first.dt.year < 100)).any():
        problem = "is not a date like the others, or has no year. Write 2024-03-31, or a blank."
        raise bad_cell(column, failed.take(codes), problem)
    return {order: dates.take(codes).set_axis(column.index) for order, dates in readings.items()}


def _span(dates: pd.Series) -> pd.Timedelta:
    return dates.max() - dates.min()


def _agreed(
    column: pd.Series, readings: dict[str, pd.Series], view: Callable[[pd.Series], pd.Series]
) -> pd.Series:
    """What all the readings have in common."""
    first, *others = map(view, readings.values())
    for other in others:
        if not first.equals(other):
            problem = f"could be read in several ways. Add --date-order {' or '.join(readings)}."
            problem = bad_cell(column, first.notna() & first.ne(other), problem).problem
            raise Refusal(problem, date_order=min(readings, key=lambda k: _span(readings[k])))
    return first


def _dates(text: pd.Series, order: str) -> pd.Series:
    """Put the year first, so that the parser has nothing to guess."""
    text = text.str.replace(SHORT_DATE, order, regex=True)
    text = text.str.replace(r"^([0-6]\d-\d+-\d+)", r"20\1", regex=True)
    text = text.str.replace(r"^([7-9]\d-\d+-\d+)", r"19\1", regex=True)
    dates = pd.to_datetime(text, format="ISO8601", errors="coerce", utc=True)
    dates, number = dates.dt.as_unit("us"), pd.to_numeric(text, errors="coerce")
    for low, high, unit, origin in COUNTED:
        if (fits := number.between(low, high)).any():
            counted = pd.to_datetime(number[fits], unit=unit, origin=origin, utc=True)
            dates[fits] = counted.dt.round("s").dt.as_unit("us")
    # What is left may name its month or use AM and PM, but may not swap day and month.
    left = dates.isna() & ~text.str.match(r"\d{4}-(?:1[3-9]|[2-9]\d)-", na=False) & text.notna()
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", FutureWarning)  # unknown time-zone names
        loose = pd.to_datetime(text.where(left), format="mixed", errors="coerce", utc=True)
    return dates.fillna(loose.dt.as_unit("us")).dt.tz_localize(None)
