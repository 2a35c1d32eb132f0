"""What every reader returns."""

from dataclasses import dataclass, field

import pandas as pd

from skillbias.errors import InputError


@dataclass
class Sheet:
    """A table of cells as the source has them, indexed by the row numbers that its owner sees."""

    frame: pd.DataFrame
    notes: list[str] = field(default_factory=list)
    # What the format itself settles:
    result: str | None = None  # which of score, rank and won decides a game
    separator: str | None = None  # what stands between several moves in a cell


def bad_cell(column: pd.Series, wrong: pd.Series, problem: str) -> InputError:
    """An error that names the first cell at which `wrong` is true."""
    cells = column[wrong.to_numpy()]
    others = f" (and {len(cells) - 1:,} more like it)" if len(cells) > 1 else ""
    shown = "a blank" if pd.isna(cells.iloc[0]) or cells.iloc[0] == "" else repr(str(cells.iloc[0]))
    return InputError(f"Row {cells.index[0]}, column {column.name!r}{others}: {shown} {problem}")
