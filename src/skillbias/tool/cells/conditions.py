"""Conditions on a column, such as `map=Europe` or `date>=2024-12-16`."""

import contextlib
import re
from operator import eq, ge, gt, le, lt

import pandas as pd

from skillbias.errors import InputError, find
from skillbias.games import Games
from skillbias.support.words import fold, natural_order
from skillbias.tool.cells import moves, numbers, times
from skillbias.tool.cells.names import distinct

COMPARISONS = {"=": eq, "<": lt, "<=": le, ">": gt, ">=": ge}
# A date stands for the whole of its year, month or day.
PERIODS = {r"\d{4}": "Y", r"\d{4}-\d\d?": "M", r"[^:]*": "D", r"(?s).*": "s"}


def split(condition: str) -> tuple[str, str, str] | None:
    """The column, the operator and the value, or None if there is no operator."""
    match = re.fullmatch(r"(.+?)(!=|<=|>=|=|<|>)(.*)", condition, re.S)
    return (match[1].strip(), match[2], match[3].strip()) if match else None


def holds(column: pd.Series, operator: str, value: str, date_order: str | None = None) -> pd.Series:
    """For each cell whether the condition is true, or NA if the cell is blank.

    Numbers and dates are compared as such. `=` and `!=` also take a name, or one name in a list,
    and with no value they ask whether the cell is blank.
    """
    if operator == "!=":
        return ~holds(column, "=", value, date_order)
    codes, text = distinct(column)
    cells = text.take(codes).set_axis(column.index).rename(column.name)
    if operator != "=":
        return _compare(cells, operator, value, date_order)
    if value == "":
        return (cells == "").astype("boolean")
    mark = "|"
    wanted = fold(value)
    with contextlib.suppress(InputError):  # where commas are in doubt, names stay whole
        mark = moves.separator_in(cells, [])
    has_name = text.map(lambda cell: wanted in map(fold, [cell, *cell.split(mark)]))
    if has_name.any() and not re.fullmatch(r"\d{4}-\d\d-\d\d", value):
        return has_name.astype("boolean").mask(text == "").take(codes).set_axis(column.index)
    with contextlib.suppress(InputError):
        return _compare(cells, operator, value, date_order)
    names = {name.strip() for cell in text.head(10_000) for name in cell.split(mark)}
    nearest = find(value, sorted(names - {""}), f"{column.name!r} value")  # or else it explains
    return (cells == nearest).astype("boolean")


def dates_of(games: Games) -> pd.Series:
    """For each row of the games, its date as written, or NaT."""
    order = games.layout and games.layout.dated_by
    for name in [order, *(n for n in games.rows if fold(n) in ("date", "year"))]:
        # Ids and rounds are numbers too, so a small number is a date only under such a header.
        if name not in games.rows:
            continue
        values = numbers.quantities(games.rows[name], [])
        if values is None or values.min() > 1800 or re.search("date|time|day|year", fold(name)):
            return times.dates(games.rows[name], None)
    raise InputError("The games have no dates. Add a `date` column, or name theirs with --order.")


def _compare(cells: pd.Series, operator: str, value: str, date_order: str | None) -> pd.Series:
    if numbers.is_version(cells) and "." in value:  # 14.9 comes before 14.10
        versions = cells.astype("category").map(natural_order).astype(str)
        is_true = COMPARISONS[operator](versions, natural_order(value))
        return is_true.astype("boolean").mask(cells == "")
    left = numbers.quantities(cells, [])
    right = numbers.quantities(pd.Series([value]), [])
    # Dates may be kept as numbers, such as 20240305, and a year is then no quantity.
    is_year = re.fullmatch(r"\d{4}", value) and re.search("date|timestamp", fold(cells.name))
    if left is None or re.match(r"\d{4}-\d", value) or (is_year and left.min() > 9999):
        period = next(unit for form, unit in PERIODS.items() if re.fullmatch(form, value))
        left = times.dates(cells, date_order).dt.to_period(period)
        try:
            right = times.dates(pd.Series([value]), date_order).dt.to_period(period)
        except InputError:
            right = None
    if right is None or right.isna().all():
        raise InputError(
            f"{value!r} cannot be compared with the column {cells.name!r}. Write a number for "
            "a column of numbers, and 2024-03-31 for a column of dates."
        )
    return COMPARISONS[operator](left, right.iloc[0]).astype("boolean").mask(left.isna())
