"""Which rows of a table count: those that are someone's, are asked for, and come once."""

from collections.abc import Mapping, Sequence

import pandas as pd

from skillbias.errors import InputError, find
from skillbias.read import conditions
from skillbias.read.cells.names import TOTALS, as_names, as_text, is_among
from skillbias.read.sheet import FILE, Sheet, bad_cell
from skillbias.support.words import count, fold


def identify(table: Sheet, game: str, player: str, order: str | None, merge: bool) -> None:
    """Make ids and names text, and set aside the rows that are nobody's."""
    table.frame[game] = as_text(table.frame[game]).astype("category")
    table.frame[player] = as_names(table.frame[player], "player", table.notes, merge)
    table.set_aside(table.frame[player] == "", "with no player")
    frame = table.frame
    # A player may be called Sum, but has no game called that, or without an id.
    totals = is_among(frame[player], {"total", "totals"}) | is_among(frame[game], TOTALS)
    totals |= is_among(frame[player], TOTALS) & (frame[game] == "")
    if order and pd.api.types.is_string_dtype(frame[order].dtype):
        totals |= is_among(frame[order], TOTALS)
    table.set_aside(totals, "of totals")
    if (blank := table.frame[game] == "").any():
        raise bad_cell(table.frame[game], blank, "is no game id. Repeat it on each player's row.")


def select(
    table: Sheet,
    game: str,
    where: Mapping[str, object] | Sequence[str] | str | None,
    date_order: str | None,
) -> None:
    """Keep the games in which some row meets each condition."""
    if isinstance(where, Mapping):
        where = [f"{name}={as_text(pd.Series([value])).iloc[0]}" for name, value in where.items()]
    for condition in [where] if isinstance(where, str) else where or []:
        frame = table.frame
        name, equals, value = condition.partition("=")
        # A header may itself hold an operator, as in `elo>2000=yes`.
        parts = (
            (name, "=", value.strip())
            if equals and table.has(name)
            else conditions.split(condition)
        )
        if parts is None:
            raise InputError(f"Write the condition {condition!r} as COLUMN=VALUE, or with < or >.")
        met = conditions.holds(frame[find(parts[0], frame)], *parts[1:], date_order)
        keep = frame[game].isin(frame[game][met.to_numpy(dtype=bool, na_value=False)])
        if not keep.any():
            raise InputError(f"No game has {condition!r}. Loosen or leave out --where.")
        left_out = count(frame[game][~keep].nunique(), "game")
        table.notes.append(f"Left out {left_out} without {repr(condition)[1:-1]}.")
        table.frame = frame[keep]


def drop_repeats(table: Sheet, game: str, player: str) -> None:
    """Drop a row that comes twice, and tell apart the games of files that use the same ids."""
    frame = table.frame
    if frame.empty:
        raise InputError(
            " ".join(["No rows are left.", *table.notes, "Check --player and --game."])
        )
    if FILE in frame:
        frame = table.frame = _ids_by_file(frame, game, table.notes)
    again = frame.duplicated([game, player], keep=False).to_numpy(copy=True)
    if again.any():
        again[again] = _folded(frame[again]).duplicated()
    if again.any():
        table.notes.append(
            f"Dropped {count(again.sum(), 'repeated row')} (from row {frame.index[again][0]})."
        )
        table.frame = frame[~again]


def _ids_by_file(frame: pd.DataFrame, game: str, notes: list[str]) -> pd.DataFrame:
    """Files may overlap, or each may number its games from 1."""
    in_several = frame[frame.groupby(game, observed=True)[FILE].transform("nunique") > 1]
    content = pd.util.hash_pandas_object(_folded(in_several), index=False)
    parts = content.groupby([in_several[game], in_several[FILE]], observed=True).agg(
        ["sum", "size"]
    )
    versions = parts[parts["size"] > 1].groupby(level=0, observed=True)["sum"].nunique()
    if not (versions > 1).any():
        return frame
    notes.append("The files use the same ids for different games, so each file's were kept apart.")
    number = pd.Series(pd.factorize(frame[FILE])[0] + 1, frame.index).astype(str)
    return frame.assign(**{game: (number + ":" + frame[game].astype(str)).astype("category")})


def _folded(frame: pd.DataFrame) -> pd.DataFrame:
    return frame.drop(columns=FILE, errors="ignore").apply(lambda cells: as_text(cells).map(fold))
