"""What every reader is asked, and what it returns."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace

import pandas as pd

from skillbias.errors import InputError
from skillbias.support.commands import Refusal
from skillbias.support.words import fold

FILE = "source file"  # the column that is added when several files are read together
PLAYS, CHESS = "a log of plays", "chess games"


@dataclass(frozen=True)
class Request:
    """The keywords of `read_games`. Wherever several names are taken, there is a list."""

    headers: Collection[str] = ()  # names by which the header is told from a title above it
    moves: Sequence[str] = ()
    keep: Sequence[str] = ()
    groups: Mapping[str, Sequence[str]] = field(default_factory=dict)  # if those two were dicts
    score: Sequence[str] = ()
    rank: Sequence[str] = ()
    won: Sequence[str] = ()
    player: Sequence[str] = ()
    names: Sequence[str] = ()
    winners: Sequence[str] = ()
    losers: Sequence[str] = ()
    team: Sequence[str] = ()
    title: Sequence[str] = ()
    where: Sequence[str] = ()
    game: str | None = None
    opponent: str | None = None
    draw: str | None = None
    order: str | None = None
    separator: str | None = None
    date_order: str | None = None
    sheet: str | None = None
    encoding: str | None = None
    depth: int | None = None
    header: bool = True
    merge_spellings: bool = True


@dataclass(frozen=True)
class Sheet:
    """A table of cells as the source has them, indexed by the row numbers that its owner sees."""

    frame: pd.DataFrame
    notes: tuple[str, ...] = ()
    # What the format itself settles:
    origin: str = ""  # PLAYS or CHESS, whose columns we named ourselves
    result: str | None = None  # which of score, rank and won decides a game
    separator: str | None = None  # what stands between several moves in a cell
    controls: tuple[str, ...] = ()  # the columns that every fit must allow for
    has_header: bool = True
    has_formulas: bool = False  # whether some cells hold a formula in place of its value

    def has(self, name: str) -> str | None:
        """The column of that name, in any letter case."""
        return next((column for column in self.frame if fold(column) == fold(name)), None)

    def noting(self, *notes: str, frame: pd.DataFrame | None = None) -> "Sheet":
        """With more notes, and perhaps other cells."""
        return replace(self, notes=self.notes + notes, frame=self.frame if frame is None else frame)


class NoRows(InputError):
    """An empty file, which does no harm among others."""


class BadCells(Refusal):
    """Cells that cannot be read. If they are few, only their games are lost."""

    wrong: pd.Series


def bad_cell(column: pd.Series, wrong: pd.Series, problem: str, **options: object) -> BadCells:
    """An error that names the first cell at which `wrong` is true."""
    cells = column[wrong.to_numpy()]
    more = cells.index.nunique() - 1
    others = f" (and {more:,} more like it)" if more else ""
    first = cells.iloc[0]
    shown = "a blank" if pd.isna(first) or first == "" else repr(str(first)[:200])
    place = f"Row {cells.index[0]}, column {column.name!r}{others}"
    error = BadCells(f"{place}: {shown} {problem}", **options)
    error.wrong = wrong.set_axis(column.index)
    return error
