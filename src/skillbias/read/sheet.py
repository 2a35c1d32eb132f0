"""What every reader is asked, and what it returns."""

from dataclasses import dataclass, field

import pandas as pd

from skillbias.errors import InputError
from skillbias.support.words import count, fold

FILE = "source file"  # the column that is added when several files are read together


@dataclass
class Request:
    headers: set[str]  # folded column names, by which a header is told from a title above it
    sheet: str | None = None
    titles: list[str] = field(default_factory=list)
    has_moves: bool = False
    encoding: str | None = None


@dataclass
class Sheet:
    """A table of cells as the source has them, indexed by the row numbers that its owner sees."""

    frame: pd.DataFrame
    notes: list[str] = field(default_factory=list)
    # What the format itself settles:
    result: str | None = None  # which of score, rank and won decides a game
    separator: str | None = None  # what stands between several moves in a cell
    controls: tuple[str, ...] = ()  # the columns that every fit must allow for
    is_log: bool = False  # whether it is a log of plays, which has titles
    has_formulas: bool = False  # whether some cells hold a formula in place of its value

    def has(self, name: str) -> str | None:
        """The column of that name, in any letter case."""
        return next((column for column in self.frame if fold(column) == fold(name)), None)

    def set_aside(self, rows: pd.Series, why: str) -> None:
        if rows.any():
            first = ", ".join(map(str, rows.index[rows].unique()[:5]))
            self.notes.append(f"Set aside {count(rows.sum(), 'row')} {why} (from row {first}).")
            self.frame = self.frame[~rows]

    def require_computed(self, names: list[str]) -> None:
        """A name typed as =1+1 may stay, but not a formula that refers to other cells."""
        for name in names if self.has_formulas else []:
            formulas = self.frame[name].astype(str).str.match(r"=(?:$|.*[A-Z]\$?\d|.*\()")
            if formulas.any():
                problem = (
                    "is a formula, and the formulas were never computed. "
                    "Open the file in a spreadsheet, and save it."
                )
                raise bad_cell(self.frame[name], formulas, problem)


def bad_cell(column: pd.Series, wrong: pd.Series, problem: str) -> InputError:
    """An error that names the first cell at which `wrong` is true."""
    cells = column[wrong.to_numpy()]
    others = f" (and {len(cells) - 1:,} more like it)" if len(cells) > 1 else ""
    shown = (
        "a blank"
        if pd.isna(cells.iloc[0]) or cells.iloc[0] == ""
        else repr(str(cells.iloc[0])[:200])
    )
    return InputError(f"Row {cells.index[0]}, column {column.name!r}{others}: {shown} {problem}")
