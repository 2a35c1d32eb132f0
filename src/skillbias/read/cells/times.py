"""The column that puts games in order: numbers, or dates however they are written."""

import warnings

import numpy as np
import pandas as pd

from skillbias.errors import find
from skillbias.read.cells.names import distinct
from skillbias.read.cells.results import BLANK
from skillbias.read.sheet import bad_cell
from skillbias.words import fold

SHORT_DATE = r"^(\d{1,2})[./-] ?(\d{1,2})[./-] ?(\d{4}|\d{2})\b"
ORDERS = {"day-first": r"\3-\2-\1", "month-first": r"\3-\1-\2"}


def times(column: pd.Series, date_order: str | None, are_ids: bool) -> np.ndarray:
    """For each row a number that grows with time, or NaN."""
    if pd.api.types.is_numeric_dtype(column) or pd.api.types.is_datetime64_any_dtype(column):
        return column.rank(method="dense").to_numpy(dtype=float)
    codes, text = distinct(column)
    # Chess files write an unknown month or day as ??.
    text = text.str.replace(r"^\?{4}.*", "", regex=True).str.replace("??", "01", regex=False)
    text = text.mask(text.map(fold).isin(BLANK))
    numbers = pd.to_numeric(text, errors="coerce")
    if numbers.count() == text.count():
        return numbers.to_numpy(dtype=float)[codes]

    orders = list(ORDERS) if date_order is None else [find(date_order, ORDERS, "date order")]
    short = text.str.contains(SHORT_DATE.replace("(", "(?:"))
    readings = [_dates(text, ORDERS[order]) for order in orders[: 2 if short.any() else 1]]
    if are_ids and not any(dates.count() for dates in readings):
        return np.zeros(len(column))  # equal times fall back on the ids, which may be any text
    yearless = readings[0].dt.year < 100
    if yearless.any():
        raise bad_cell(column, yearless.take(codes), "has no year. Write it as 2024-03-31.")
    possible = [dates for dates in readings if dates.count() == text.count()]
    if not possible:
        failed = max(readings, key=pd.Series.count).isna() & text.notna()
        problem = "is not a date like the others. Write 2024-03-31, or leave the cell blank."
        raise bad_cell(column, failed.take(codes), problem)
    places = [dates.rank(method="dense") for dates in possible]
    if not places[0].equals(places[-1]):
        problem = "could be either way round. Add --date-order day-first or month-first."
        raise bad_cell(column, (short & possible[0].ne(possible[1])).take(codes), problem)
    return places[0].to_numpy()[codes]


def _dates(text: pd.Series, order: str) -> pd.Series:
    """Put the year first, so that the parser has nothing to guess."""
    text = text.str.replace(SHORT_DATE, order, regex=True)
    text = text.str.replace(r"^([0-6]\d-\d+-\d+)", r"20\1", regex=True)
    text = text.str.replace(r"^([7-9]\d-\d+-\d+)", r"19\1", regex=True)
    dates = pd.to_datetime(text, format="ISO8601", errors="coerce", utc=True)
    # What is left may name its month or use AM and PM, but may not swap day and month.
    left = dates.isna() & ~text.str.match(r"\d{4}-(?:1[3-9]|[2-9]\d)-") & text.notna()
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", FutureWarning)  # unknown time-zone names
        loose = pd.to_datetime(text.where(left), format="mixed", errors="coerce", utc=True)
    return dates.dt.as_unit("us").fillna(loose.dt.as_unit("us"))
