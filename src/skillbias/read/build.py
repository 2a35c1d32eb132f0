"""Find the columns of a table, read their cells, and count what cannot be used."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
from scipy import sparse

from skillbias import limits
from skillbias.assembly import assemble
from skillbias.errors import InputError, find, warn
from skillbias.games import Games
from skillbias.read import conditions, layouts, suspicions, teams
from skillbias.read.cells import numbers, results
from skillbias.read.cells.moves import NOT_IDS, joined, read_moves
from skillbias.read.cells.names import as_names, as_text, distinct
from skillbias.read.cells.results import RESULTS
from skillbias.read.cells.times import as_iso, times
from skillbias.read.formats.files import Source, open_source
from skillbias.read.sheet import Sheet, bad_cell
from skillbias.words import as_list, count, fold, some

LAYOUTS = (
    "A table needs either a row for each player in each game, or a row for each game with columns "
    "such as player1, player2, winner, move1 and move2."
)


def read_games(
    source: Source,
    *,
    moves: Sequence[str] | str | None = None,
    score: str | None = None,
    rank: str | None = None,
    won: str | None = None,
    game: str | None = None,
    player: str | None = None,
    order: str | None = None,
    where: Mapping[str, object] | Sequence[str] | str | None = None,
    separator: str | None = None,
    date_order: str | None = None,
    title: str | None = None,
    sheet: str | None = None,
    team: str | bool | None = None,
) -> Games:
    """Read games from a file or a DataFrame. docs/input.md describes the formats.

    moves: the columns that say what each player chose.
    score, rank, won: the one column that says who won, unless it has one of these names.
    game, player: the columns of game ids and players' names, unless they have these names.
    order: the column that puts games in time, so that skill may drift. By default, `date`.
    where: keep only the games in which some row has these values: {"map": "Europe"}.
    separator: what stands between several moves in a cell. By default `|`, or what is plain.
    date_order: "day-first" or "month-first", where the dates cannot tell.
    title: the game to take from a BG Stats or BoardGameGeek file. sheet: a workbook's sheet.

    Anything set aside or merged is raised as a warning, and kept in the result's `notes`.
    """
    moves = as_list(moves)
    asked = {k: v for k, v in {"score": score, "rank": rank, "won": won}.items() if v is not None}
    if len(asked) > 1:
        raise InputError(f"Give only one of score, rank and won, not {' and '.join(asked)}.")
    if separator == "":
        raise InputError("The separator cannot be empty.")
    named = [game or "game", player or "player", order or "date", *moves, *asked.values()]
    expected = {*map(fold, named), *RESULTS, *layouts.HEADERS, *layouts.OUTCOMES}
    table = open_source(source, expected, title, sheet)

    if not _has(table, player or "player") and (seats := layouts.seats(table.frame)):
        outcome = _has(table, next(iter(asked.values()), ""))
        moves = [layouts.stem(name, seats)[0] for name in moves]
        if outcome and layouts.stem(outcome, seats)[1] is None:
            asked = {}
        ids = find(game, table.frame) if game else _has(table, "game")
        game = layouts.lengthen(table, seats, ids, outcome)
    hint = f" Name the id of each play with --game, and the player with --player. {LAYOUTS}"
    game = find(game or "game", table.frame, remedy="" if game else hint)
    player = find(player or "player", table.frame, remedy="" if player else hint)
    kind, result = _result_column(table, asked)
    moves = list(dict.fromkeys(find(name, table.frame) for name in moves))
    order = _has(table, "date") if order is None else find(order, table.frame)
    if clash := {game, player, result} & set(moves):
        raise InputError(f"{some(clash)} holds the games' ids, players or results, not moves.")

    _tidy(table, game, player, where, date_order)
    scores = _scores(table, game, player, kind, result)
    frame, notes = table.frame, table.notes
    others = frame.columns.difference([game, player, result], sort=False)
    if team is None or team is True:
        usual = _has(table, "team")
        is_free = usual in others and usual not in moves
        team = (
            usual
            if is_free
            else teams.detect(frame[others].apply(joined), frame[game], scores, notes)
        )
    else:
        team = None if team is False or fold(team) == "none" else find(team, frame)
    sides = None if team is None else teams.labels(frame[team])
    blocks = {name: read_moves(frame[name], separator or table.separator, notes) for name in moves}
    notes += suspicions.typos(frame[player].value_counts(), "player")
    for name, (found, block) in blocks.items():
        notes += suspicions.only_winners(frame, game, name, scores)
        if len(frame) <= suspicions.SAMPLE:  # larger files are not typed by hand
            notes += suspicions.typos(pd.Series(block.sum(axis=0), found), "move")
    names = [(group, move) for group, (found, _) in blocks.items() for move in found]
    limits.check("different moves", len(names), NOT_IDS)
    made = sparse.hstack(
        [sparse.csr_array((len(frame), 0), dtype=np.int8), *(m for _, m in blocks.values())]
    )
    time = None if order is None else times(frame[order], date_order, are_ids=order == game)

    rows = pd.DataFrame({"game": frame[game], "player": frame[player], "score": scores})
    if team is not None:
        rows["team"] = as_names(frame[team], "team", [])
    for name in others:
        if name == team and fold(name) == "team" or name in moves and name != team:
            continue
        column = as_iso(frame[name], date_order) if date_order or name == order else frame[name]
        rows[f"{name} column" if fold(name) in rows else name] = _other(column, notes)
    del table, frame, blocks  # the cells take more memory than all that is made from them
    games = assemble(
        rows, pd.DataFrame(names, columns=["group", "move"]), made, time, tuple(notes), sides
    )
    warn(games.notes)
    return games


def _has(table: Sheet, name: str) -> str | None:
    return next((column for column in table.frame if fold(column) == fold(name)), None)


def _result_column(table: Sheet, asked: dict[str, str]) -> tuple[str, str]:
    """Its kind (score, rank or won) and its name."""
    if not asked and table.result:
        asked = {table.result: table.result}
    asked = asked or {kind: kind for kind in RESULTS if _has(table, kind)}
    if len(asked) != 1:
        found = (
            f"Several columns could say who won: {some(asked)}"
            if asked
            else "No column says who won"
        )
        raise InputError(
            f"{found}. Name one with --score (higher wins), --rank (lower wins) or --won. "
            f"The columns are: {some(table.frame, 40)}."
        )
    [(kind, name)] = asked.items()
    return kind, find(name, table.frame)


def _tidy(
    table: Sheet,
    game: str,
    player: str,
    where: Mapping[str, object] | Sequence[str] | str | None,
    date_order: str | None,
) -> None:
    """Make ids and names text, and keep the rows that are asked for and are someone's, once."""
    frame, notes = table.frame, table.notes
    frame[game] = as_text(frame[game]).astype("category")
    frame[player] = as_names(frame[player], "player", notes)
    nameless = frame[player] == ""
    if nameless.any():
        rows = ", ".join(map(str, frame.index[nameless].unique()[:5]))
        notes.append(f"Set aside {count(nameless.sum(), 'row')} with no player (from row {rows}).")
        frame = frame[~nameless]
    if (frame[game] == "").any():
        problem = "is no game id. Repeat the id on each player's row, and unmerge any merged cells."
        raise bad_cell(frame[game], frame[game] == "", problem)
    for name, operator, value in _conditions(where):
        column = joined(frame[find(name, frame)])
        met = conditions.holds(column, operator, value, date_order).fillna(False)
        keep = frame[game].isin(frame[game][met.to_numpy(dtype=bool)])
        left_out = count(frame[game][~keep].nunique(), "game")
        notes.append(f"Left out {left_out} without {name}{operator}{value}.")
        frame = frame[keep]

    again = frame.duplicated([game, player], keep=False).to_numpy(copy=True)
    if again.any():
        again[again] = (
            frame[again].apply(lambda cells: as_text(joined(cells)).map(fold)).duplicated()
        )
    if again.any():
        notes.append(
            f"Dropped {count(again.sum(), 'repeated row')} (from row {frame.index[again][0]})."
        )
        frame = frame[~again]
    if frame.empty:
        raise InputError(" ".join(["No rows are left.", *notes]))
    table.frame = frame


def _conditions(
    where: Mapping[str, object] | Sequence[str] | str | None,
) -> list[tuple[str, str, str]]:
    if isinstance(where, Mapping):
        return [(name, "=", as_text(pd.Series([value])).iloc[0]) for name, value in where.items()]
    found = []
    for condition in as_list(where):
        if not (parts := conditions.split(condition)):
            raise InputError(f"Write the condition {condition!r} as COLUMN=VALUE.")
        found.append(parts)
    return found


def _scores(table: Sheet, game: str, player: str, kind: str, name: str) -> pd.Series:
    """Each row's score, higher being better. Games that nobody won leave the table."""
    frame, notes = table.frame, table.notes
    named = results.named_winners(frame[name], frame[player]) if kind == "won" else None
    if kind != "score":
        read = results.ranks if kind == "rank" else results.wins
        scores = read(frame[name]) if named is None else named
    else:
        scores = results.scores(frame[name], notes)
        notes += suspicions.upside_down(frame, game, name, scores)
    if kind != "won":
        return scores
    decided = frame[game].isin(frame[game][scores > 0])
    if not decided.any():
        raise InputError(f"The column {name!r} marks no winner in any game.")
    if not decided.all():
        ids = frame[game][~decided].unique()
        notes.append(f"Set aside {count(len(ids), 'game')} with no winner (game {some(ids)}).")
        table.frame = frame[decided]
    return scores[decided]


def _other(column: pd.Series, notes: list[str]) -> pd.Series:
    """A column that may serve as a control: numbers if it holds only numbers, or else names."""
    if pd.api.types.is_numeric_dtype(column):
        return column
    codes, text = distinct(joined(column))
    if (quantities := numbers.quantities(joined(column), notes)) is not None:
        return quantities
    # Too many different values to be a control: not worth comparing their spellings.
    return column if len(text) > 100_000 else as_names(joined(column), "value", [])
