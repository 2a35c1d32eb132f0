"""Find the columns of a table, read their cells, and count what cannot be used."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa
from scipy import sparse

from skillbias.assembly import assemble
from skillbias.errors import InputError, find, warn
from skillbias.games import Games
from skillbias.read import layouts, rows, suspicions, teams
from skillbias.read.cells import numbers, results, times
from skillbias.read.cells.moves import NOT_IDS, read_moves
from skillbias.read.cells.names import as_names, as_text
from skillbias.read.cells.results import RESULTS
from skillbias.read.formats.files import Source, open_source
from skillbias.read.sheet import Request, Sheet
from skillbias.support import limits
from skillbias.support.words import as_list, count, fold, some

NAME_THEM = (
    " Name the id of each play with --game, and the player with --player. A table needs either a "
    "row for each player in each game, or a row for each game with columns such as player1, "
    "player2, winner, move1 and move2."
)
OPENINGS = ("eco", "opening", "variation", "defen", "gambit")  # words in a header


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
    title: Sequence[str] | str | None = None,
    sheet: str | None = None,
    team: str | bool | None = None,
    merge_spellings: bool = True,
) -> Games:
    """Read games from files or a DataFrame. docs/input.md describes the formats and layouts.

    Parameters
    ----------
    source : DataFrame, path or list of paths
        A table, a PGN file, a log of plays, or a folder of them.
    moves : str or list of str, optional
        The columns that say what each player chose.
    score, rank, won : str, optional
        The one column that says who won, unless it has one of these names.
    game, player : str, optional
        The columns of game ids and players' names, unless they have these names.
    order : str, optional
        The column that puts games in time, so that skill may drift. By default, `date`.
    where : str, list of str or dict, optional
        Keep only the games in which some row meets each condition: "date>=2024-12-16",
        "cards=Oil" or {"map": "Europe"}.
    separator : str, optional
        What stands between several moves in a cell. By default `|`, or what is plain.
    date_order : {"day-first", "month-first"}, optional
        How to read 01/02/2024, where the dates cannot tell.
    title : str or list of str, optional
        The games to take from a BG Stats or BoardGameGeek file, or "all".
    sheet : str, optional
        The sheet to take from a workbook.
    team : str or False, optional
        The column that teammates share. By default `team`, or another that plainly splits games
        into sides. "none" or False means that everyone plays alone.
    merge_spellings : bool
        Whether names that differ only in case, spacing or a final full stop are one name.

    Returns
    -------
    Games
        Anything set aside or merged is raised as a warning, and kept in its `notes`.

    Examples
    --------
    >>> table = pd.DataFrame(
    ...     [[1, "Ann", "Owls", 31], [1, "Bo", "Foxes", 24], [1, "Cy", "Owls", 17]],
    ...     columns=["game", "player", "faction", "score"],
    ... )
    >>> sb.read_games(table, moves="faction")
    Games(1 game, 3 players, 2 moves)
    """
    moves = as_list(moves)
    asked = {k: v for k, v in {"score": score, "rank": rank, "won": won}.items() if v is not None}
    if len(asked) > 1:
        raise InputError(f"Give only one of score, rank and won, not {' and '.join(asked)}.")
    if separator == "":
        raise InputError("The separator cannot be empty.")
    wanted = [*asked.values(), *moves]
    named = [game or "game", player or "player", order or "date", *wanted]
    headers = {*map(fold, named), *RESULTS, *layouts.HEADERS}
    table = open_source(source, Request(headers, sheet, as_list(title), bool(moves)))

    if not table.has(player or "player") and (seats := layouts.recognise(table.frame, wanted)):
        outcome = table.has(next(iter(asked.values()), ""))
        moves = [seats.stem(name)[0] for name in moves]
        if outcome and seats.stem(outcome)[1] is None:
            asked = {}
        ids = find(game, table.frame) if game else table.has("game")
        game = layouts.lengthen(table, seats, ids, outcome)
        if fold(player) in layouts.NAMES and not table.has(str(player)):
            player = None  # it has become the `player` column
    game = find(game or "game", table.frame, remedy="" if game else NAME_THEM)
    player = find(player or "player", table.frame, remedy="" if player else NAME_THEM)
    kind, result = _result_column(table, asked)
    moves = list(dict.fromkeys(find(name, table.frame) for name in moves))
    order = table.has("date") if order is None else find(order, table.frame)
    if clash := {game, player, result} & set(moves):
        raise InputError(f"{some(clash)} holds the games' ids, players or results, not moves.")
    table.require_computed([game, player, result, order or game, *moves])

    table.notes += suspicions.rounded_versions(table.frame)
    rows.identify(table, game, player, order, merge_spellings)
    rows.select(table, game, where, date_order)
    rows.drop_repeats(table, game, player)
    scores = _scores(table, game, player, kind, result, team if isinstance(team, str) else "team")
    frame, notes = table.frame, table.notes
    others = frame.columns.difference([game, player, result], sort=False)
    team = teams.choose(team, frame[others], moves, frame[game], scores, notes)
    controls = _shared_moves(table, game, moves)
    notes += suspicions.typos(frame[player].value_counts(), "player")
    notes += suspicions.partners(frame[player])
    names, made = _moves(table, game, scores, moves, separator, merge_spellings)
    time = None if order is None else times.times(frame[order], date_order, are_ids=order == game)
    if time is not None and np.isnan(time).all():
        notes.append(f"The column {order!r} is empty, so the order of play is unknown.")
        time = None

    kept = pd.DataFrame({"game": frame[game], "player": frame[player], "score": scores})
    sides = None if team is None else teams.labels(frame[team])
    if team is not None:  # under this name, `to_frame` reads back with its teams
        kept["team"] = as_names(frame[team], "team", [])
    for name in others:
        if fold(name) != "team" if name == team else name not in moves:
            is_date = date_order or name == order
            column = times.as_iso(frame[name], date_order) if is_date else frame[name]
            kept[f"{name} column" if fold(name) in kept else name] = _other(
                column, notes, merge_spellings
            )
    del table, frame  # the cells take more memory than all that is made from them
    pa.default_memory_pool().release_unused()
    games = assemble(kept, names, made, time=time, notes=tuple(notes), team=sides)
    points = "score" if kind == "score" and not scores.dropna().isin([0, 0.5, 1]).all() else None
    for name in games.rows.select_dtypes("number"):
        points = name if fold(name) == "score column" and kind != "score" else points
    games = replace(games, controls=controls, points=points)
    warn(games.notes)
    return games


def _result_column(table: Sheet, asked: dict[str, str]) -> tuple[str, str]:
    """Its kind (score, rank or won) and its name."""
    if not asked and table.result:
        asked = {table.result: table.result}
    asked = asked or {kind: kind for kind in RESULTS if table.has(kind)}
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


def _scores(table: Sheet, game: str, player: str, kind: str, name: str, team: str) -> pd.Series:
    """Each row's score, higher being better. Games that nobody won leave the table."""
    frame, notes = table.frame, table.notes
    if kind == "won":
        scores = results.wins(frame[name], frame[player], frame.get(table.has(team)))
        decided = frame[game].isin(frame[game][scores > 0])
        if not decided.any():
            raise InputError(f"The column {name!r} marks no winner in any game. Write 1 or yes.")
        if not decided.all():
            ids = frame[game][~decided].unique()
            notes.append(f"Set aside {count(len(ids), 'game')} with no winner (game {some(ids)}).")
            table.frame = frame[decided]
        return scores[decided]
    if kind == "rank":
        scores = results.ranks(frame[name])
    else:
        scores = results.scores(frame[name], frame[game], notes)
        notes += suspicions.upside_down(frame, game, name, scores)
    if (
        scores.nunique() == 1
        and len(scores) > 2 * frame[game].value_counts().max()
        and not table.result
    ):
        raise InputError(
            f"Every game is a tie: all results in {name!r} are the same. If they are formulas, "
            "were they ever computed? Open the file in a spreadsheet, recalculate and save it."
        )
    return scores


def _shared_moves(table: Sheet, game: str, moves: list[str]) -> tuple[str, ...]:
    """A column that a game's players all share favours nobody, but a chess opening is White's or
    Black's gain. Leave it to White, and return the control that this needs."""
    frame, colour = table.frame, table.has("colour") or table.has("color")
    controls = tuple(name for name in table.controls if name not in moves)
    for name in moves:
        if not suspicions.is_shared(frame[name], frame[game]):
            continue
        colours = as_text(frame[colour or game]).str.lower()
        if colour and set(colours) == {"white", "black"} and any(w in fold(name) for w in OPENINGS):
            frame[name], controls = as_text(frame[name]).where(colours == "white", ""), (colour,)
            table.notes.append(
                f"Both players share {name!r}, so it is valued for White, allowing for colour."
            )
        else:
            table.notes.append(
                f"All of a game's players share {name!r}, so it favours none of them. "
                f"To see how other moves fare under each of its values, add --by {name!r}."
            )
    return controls


def _moves(
    table: Sheet,
    game: str,
    scores: pd.Series,
    columns: list[str],
    separator: str | None,
    merge: bool,
) -> tuple[pd.DataFrame, sparse.sparray]:
    """Each move's group and name, and rows x moves."""
    frame, notes = table.frame, table.notes
    names, blocks = [], [sparse.csr_array((len(frame), 0), dtype=np.int8)]
    for column in columns:
        found, block = read_moves(frame[column], separator or table.separator, notes, merge)
        names += [(column, move) for move in found]
        blocks.append(block)
        limits.check("different moves", len(names), NOT_IDS)
        limits.check("moves made", sum(block.nnz for block in blocks))
        notes += suspicions.only_winners(frame, game, column, scores)
        if len(frame) <= suspicions.SAMPLE:  # larger files are not typed by hand
            notes += suspicions.typos(pd.Series(block.sum(axis=0), found), "move")
        notes += suspicions.counts(found)
    if columns and not names:
        raise InputError(
            f"The column {some(columns)} is empty: no move was recorded. "
            "Leave out --moves to see which columns could serve."
        )
    return pd.DataFrame(names, columns=["group", "move"]), sparse.hstack(blocks)


def _other(column: pd.Series, notes: list[str], merge: bool) -> pd.Series:
    """A column that may serve as a control: numbers if it holds only numbers, or else names."""
    if pd.api.types.is_numeric_dtype(column):
        return column
    # Patch 14.10 is not patch 14.1.
    needs_text = numbers.is_version(column) and as_text(column).str.contains(r"\.\d+0$").any()
    if not needs_text and (quantities := numbers.quantities(column, notes)) is not None:
        return quantities
    # Too many different values to be a control: not worth comparing their spellings.
    return column if column.nunique() > 100_000 else as_names(column, "value", [], merge)
