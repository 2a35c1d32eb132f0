"""The column that puts games in order: numbers, or dates however they are written."""

import re
import warnings

import numpy as np
import pandas as pd

from skillbias.errors import InputError, find
from skillbias.read.cells.names import BLANK, as_text, distinct
from skillbias.read.sheet import bad_cell
from skillbias.support.words import fold

SHORT_DATE = r"^(\d{1,2})[./-] ?(\d{1,2})[./-] ?(\d{4}|\d{2})\b"
ORDERS = {"day-first": r"\3-\2-\1", "month-first": r"\3-\1-\2"}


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
    readings = _readings(column, date_order)
    places = [reading.rank(method="dense") for reading in readings]
    if not places[0].equals(places[-1]):
        raise _either_way(column, readings)
    return places[0].to_numpy()


def dates(column: pd.Series, date_order: str | None) -> pd.Series:
    """The dates themselves, for which it is not enough that their order is plain."""
    readings = _readings(column, date_order)
    if not readings[0].equals(readings[-1]):
        raise _either_way(column, readings)
    return readings[0]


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
    return codes, text.astype(object).str.replace("??", "01", regex=False)


def _readings(column: pd.Series, date_order: str | None) -> list[pd.Series]:
    """Each row's date: day first, month first, or both if both are possible."""
    codes, text = _known(column)
    orders = list(ORDERS) if date_order is None else [find(date_order, ORDERS, "date order")]
    short = text.str.match(SHORT_DATE, na=False).any()
    readings = [_dates(text, ORDERS[order]) for order in orders[: 2 if short else 1]]
    yearless = readings[0].dt.year < 100
    if yearless.any():
        raise bad_cell(column, yearless.take(codes), "has no year. Write it as 2024-03-31.")
    possible = [reading for reading in readings if reading.count() == text.count()]
    if not possible:
        failed = max(readings, key=pd.Series.count).isna() & text.notna()
        problem = "is not a date like the others, or has no year. Write 2024-03-31, or a blank."
        raise bad_cell(column, failed.take(codes), problem)
    return [reading.take(codes).set_axis(column.index) for reading in possible]


def _either_way(column: pd.Series, readings: list[pd.Series]) -> InputError:
    problem = "could be either way round. Add --date-order day-first or month-first."
    return bad_cell(column, readings[0].notna() & readings[0].ne(readings[1]), problem)


def _dates(text: pd.Series, order: str) -> pd.Series:
    """Put the year first, so that the parser has nothing to guess."""
    text = text.str.replace(SHORT_DATE, order, regex=True)
    text = text.str.replace(r"^([0-6]\d-\d+-\d+)", r"20\1", regex=True)
    text = text.str.replace(r"^([7-9]\d-\d+-\d+)", r"19\1", regex=True)
    dates = pd.to_datetime(text, format="ISO8601", errors="coerce", utc=True)
    # What is left may name its month or use AM and PM, but may not swap day and month.
    left = dates.isna() & ~text.str.match(r"\d{4}-(?:1[3-9]|[2-9]\d)-", na=False) & text.notna()
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", FutureWarning)  # unknown time-zone names
        loose = pd.to_datetime(text.where(left), format="mixed", errors="coerce", utc=True)
    return dates.dt.as_unit("us").fillna(loose.dt.as_unit("us")).dt.tz_localize(None)
