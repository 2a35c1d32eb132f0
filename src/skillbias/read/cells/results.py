"""Scores, ranks and wins as people type them, turned into a score: higher is better."""

import re
from collections.abc import Callable

import numpy as np
import pandas as pd

from skillbias.read.cells.names import BLANK, distinct
from skillbias.read.cells.numbers import standard, total
from skillbias.read.sheet import bad_cell
from skillbias.words import fold

RESULTS = ("score", "rank", "won")
YES = {"1", "1.0", "true", "t", "yes", "y", "x", "✓", "✔", "wahr", "vrai", "ja", "oui"}
NO = {"0", "0.0", "false", "f", "no", "n", "falsch", "faux", "nein", "non"}
WINS = {
    **dict.fromkeys([*YES, "w", "win", "won", "winner"], 1.0),
    **dict.fromkeys([*NO, "l", "loss", "lose", "lost", "loser"], 0.0),
    **dict.fromkeys(["d", "draw", "drawn", "tie", "tied", "0.5", "0,5", "½", "1/2"], 0.5),
}


def scores(column: pd.Series, notes: list[str]) -> pd.Series:
    if pd.api.types.is_numeric_dtype(column):
        return _finite(column)
    codes, text = distinct(column)
    remedy = "is not a score. Write a number or a sum such as 3+20+5, or leave the cell blank."
    return _parse(column, codes, standard(text, column.name, notes), total, remedy)


def ranks(column: pd.Series) -> pd.Series:
    if pd.api.types.is_numeric_dtype(column):
        return -_finite(column)
    remedy = "is not a rank. Write it as 2, 2nd, 2. or T2, or leave the cell blank."
    return -_parse(column, *distinct(column), _rank, remedy)


def wins(column: pd.Series) -> pd.Series:
    codes, text = distinct(column)
    words = set(text.map(fold))
    meanings = WINS | {"t": 0.5} if {"w", "l"} & words else WINS
    remedy = "is not a win, a loss or a draw. Write 1/0, yes/no or W/L/D; for points use --score."
    result = _parse(column, codes, text, meanings.get, remedy)
    # Where only winners are marked, a blank is a loss. Otherwise it is a missing result.
    return result if (result == 0).any() else result.fillna(0)


def named_winners(column: pd.Series, players: pd.Series) -> pd.Series | None:
    """Wins, if the column repeats the winner's name on each player's row."""
    codes, text = distinct(column)
    words = text.map(fold)
    named = words[~words.isin({*WINS, *BLANK})]
    if named.empty:
        return None
    names = players.astype(str).map(fold)
    if not named.isin(names).all() or named.str.isdigit().all():
        return None
    cells = words.to_numpy()[codes]
    drawn = (words.map(WINS) == 0.5).to_numpy()[codes]
    return pd.Series(np.where(cells == names, 1, 0.5 * drawn), column.index)


def _finite(column: pd.Series) -> pd.Series:
    numbers = column.astype(float)
    if np.isinf(numbers).any():
        raise bad_cell(column, np.isinf(numbers), "is not a result. Write a finite number.")
    return numbers


def _parse(
    column: pd.Series,
    codes: np.ndarray,
    text: pd.Series,
    read: Callable[[str], float | None],
    problem: str,
) -> pd.Series:
    numbers = [np.nan if cell in BLANK else read(cell) for cell in text.map(fold)]
    wrong = pd.Series([number is None or np.isinf(number) for number in numbers])
    if wrong.any():
        raise bad_cell(column, wrong.take(codes), problem)
    return pd.Series(np.array(numbers, dtype=float)[codes], column.index)


def _rank(cell: str) -> float | None:
    match = re.fullmatch(r"(?:t-?|=|#)? ?(\d+(?:[.,]\d+)?) ?(?:st|nd|rd|th|\.)?=?", cell)
    return float(match[1].replace(",", ".")) if match else None
