"""Each row's result as a score. Games that were not played, or cannot be read, are set aside."""

import re
from collections.abc import Callable

import numpy as np
import pandas as pd

from skillbias.errors import InputError, Refusal
from skillbias.support.words import count, fold, some
from skillbias.tool.cells import results
from skillbias.tool.cells.errors import BadCells, bad_cell
from skillbias.tool.cells.names import BLANK, DASHES, as_text, distinct, folded
from skillbias.tool.read.layout import GAME, PLAYER, SCORE, SIDE, Layout
from skillbias.tool.read.sheet import SAMPLE, Sheet

DID_NOT_FINISH = "did not finish "
UNPLAYED = re.compile(
    r"\b(?:dq|dsq|disqualified|w/?o|walkover|ff|(?<!time )forfeit\w*|no.?show|bye)\b"
    r"|^(?:postponed|cancell?ed)$"
    r"|^[+-][:/]?[+-]$"
)


def without(rows: Sheet, wrong: pd.Series, why: str) -> Sheet:
    """Set aside the whole of each game in which some row is `wrong`."""
    if not wrong.any():
        return rows
    game = rows.frame[GAME]
    ids = game[wrong.to_numpy()].unique()
    note = f"Set aside {count(len(ids), 'game')} {why} (game {some(ids)})."
    if len(ids) == game.nunique():
        raise InputError(f"No game is left. {note}")
    return rows.without(game.isin(ids), note)


def sparing(rows: Sheet, read: Callable[[Sheet], Sheet]) -> Sheet:
    """Read the games whose cells can be read. If those are not most, the layout is wrong."""
    games = rows.frame[GAME].nunique()
    while True:
        try:
            return read(rows)
        except BadCells as error:
            ids = rows.frame[GAME][error.wrong.to_numpy()].unique()
            if rows.frame[GAME].nunique() - len(ids) <= games / 2:
                raise
            note = f"Set aside {count(len(ids), 'game')} that cannot be read. {error.problem}"
            rows = rows.without(rows.frame[GAME].isin(ids), note, is_misfit=True)


def played(rows: Sheet, columns: list[str]) -> Sheet:
    """Without the byes, and the games that one of `columns` says were forfeited."""
    player = rows.frame[PLAYER]
    is_bye = player.isin(DASHES) | player.str.fullmatch(r"\W*bye\W*", case=False)
    rows = without(rows, is_bye, "against a bye")
    for name in columns:
        if not pd.api.types.is_numeric_dtype(rows.frame[name]):
            codes, text = distinct(rows.frame[name])
            says = text.map(fold).map(UNPLAYED.search).notna()
            if says.any():  # a winner may be named so
                says &= ~text.isin(rows.frame[PLAYER].unique())
            why = f"as forfeited or not played, for {name!r} says {some(text[says])}"
            rows = without(rows, says.take(codes), why)
    return rows


def without_fixtures(rows: Sheet) -> Sheet:
    """Games in which all have 0 are draws, unless 0 is rare or they fill the table's end."""
    score, game = rows.frame[SCORE], rows.frame[GAME]
    if not (score == 0).any() or score.min() < 0 or score.max() <= 1:
        return rows
    is_empty = ~game.isin(game[score != 0])
    if ((score[~is_empty] == 0).sum() + 1) / (~is_empty).sum() > 0.05:
        is_empty &= is_empty.to_numpy()[::-1].cumprod()[::-1] > 0
        is_empty &= game[is_empty].nunique() >= 5
    return without(rows, is_empty, "as not played, for everyone has 0")


def scored(rows: Sheet, layout: Layout) -> Sheet:
    """With a column SCORE, in which higher is better."""
    rows = sparing(rows, lambda rows: with_scores(rows, layout))
    game = rows.frame[GAME]
    score = rows.frame[SCORE]
    is_out = np.isinf(score)
    if (status := rows.has("status")) and layout.kind != "won":
        is_out |= score.isna() & folded(rows.frame[status]).isin(results.OUT)
    if is_out.any():
        score = placed_last(score, game, is_out)
        note = f"Put last {count(is_out.sum(), 'player')} who did not finish."
        rows = rows.noting(note, frame=rows.frame.assign(**{SCORE: score, DID_NOT_FINISH: is_out}))
    if layout.kind == "won":
        if not (score > 0).any():
            raise InputError(f"The column {layout.result!r} marks no winner. Write 1 or yes.")
        if (score == 0).any() and _are_all_ties(rows.frame):
            raise InputError(cooperative(layout.result))
        rows = without(rows, ~game.isin(game[score > 0]), "with no winner")
    if _are_all_ties(rows.frame):
        raise InputError(
            f"Every game is a tie: in each, all have the same {layout.result!r}. Is that the "
            "result? If it holds formulas, were they ever computed? Recalculate and save the file."
        )
    return rows.noting(*_stand_ins(rows.frame)) if layout.kind == "score" else rows


def _stand_ins(frame: pd.DataFrame) -> list[str]:
    """A lone -1, or one name that never scores, may mark a game that was not played."""
    score, notes = frame[SCORE], []
    if score.max() <= 1 or score.min() > 0:
        return []
    if score.min() == -1 and not score.between(-1, 0, inclusive="neither").any():
        games = count(frame[GAME][score < 0].nunique(), "game")
        notes.append(f"Read -1 as a score in {games}. To set such a game aside, write DQ there.")
    zeros = (score == 0).groupby(frame[PLAYER], observed=True).agg(["all", "size"])
    idle = zeros["size"][zeros["all"] & (zeros["size"] > 2)]
    by_luck = (score == 0)[~frame[PLAYER].isin(idle.index)].mean() ** idle.sum() * len(zeros)
    if len(idle) == 1 and by_luck <= 0.02:
        never = f"{some(idle.index)} never scores, in {count(idle.sum(), 'game')}."
        notes.append(f"{never} If that name stands for no opponent, write BYE in its place.")
    return notes


def cooperative(column: str | None) -> str:
    return (
        f"This looks cooperative: by {column!r}, a game's players all win or all lose. Nobody "
        "beats anybody, so skill cannot be measured. If they were two teams, say so with --team."
    )


def placed_last(score: pd.Series, game: pd.Series, is_last: pd.Series) -> pd.Series:
    """With those rows behind all the others of their game. With no others, they are blank."""
    lowest = score.mask(is_last).groupby(game.array, observed=True).transform("min")
    return score.mask(is_last, lowest - 1)


def _are_all_ties(frame: pd.DataFrame) -> bool:
    by_game = frame[SCORE].groupby(frame[GAME].array.codes)
    return not (by_game.min() < by_game.max()).any() and (by_game.count() > 1).sum() > 2


def with_scores(rows: Sheet, layout: Layout) -> Sheet:
    """The same, but a cell that cannot be read is an error."""
    frame = rows.frame
    notes = list[str]()
    if layout.result is None:
        score = (frame[SIDE] == 0).astype(float)
        if layout.draw:
            score[folded(frame[layout.draw]).isin(results.YES | results.DRAWS)] = 0.5
        return rows.noting(frame=frame.assign(**{SCORE: score}))
    column = frame[layout.result].rename(" or ".join(layout.headers(layout.result)))
    if layout.result == layout.player and SIDE in frame:  # the names stand in order of finish
        _require_one_name_each(frame[PLAYER].astype(str).rename("names"))
        return rows.noting(frame=frame.assign(**{SCORE: -1.0 - frame[SIDE]}))
    names = [frame[name] for name in (PLAYER, layout.team) if name and name != layout.result]
    if layout.kind == "rank":
        score = results.ranks(column, frame[GAME])
    elif layout.kind == "score":
        score = results.scores(column, frame[GAME], notes)
    elif layout.is_shared(layout.result):
        labels = list(dict.fromkeys(layout.sides or layout.seats))
        if len(labels) > 2 and results.says_lost(column.head(SAMPLE)):
            raise InputError(cooperative(layout.result))
        decks = frame.columns.intersection(layout.moves if layout.names else [])
        for move in decks:  # the winner may go by their deck
            names.append(as_text(frame[move]).mask(frame.duplicated([GAME, move], keep=False), ""))
        score = results.outcomes(column, frame[GAME], names, side=frame[SIDE], labels=labels)
    else:
        score = results.wins(column, frame[GAME], names)
    if layout.is_log and layout.kind == "won":
        _require_agreement(frame, column, score, layout.headers("player"))
    return rows.noting(*notes, frame=frame.assign(**{SCORE: score.to_numpy()}))


def _require_one_name_each(names: pd.Series) -> None:
    everyone = set(names.unique())
    shared = [n for n in everyone if len(everyone & {*re.split(r" *(?:[^\w ]| and )+ *", n)}) > 1]
    if shared:
        problem = "names several players. For a tie, give each player a row and a place."
        raise bad_cell(names, names.isin(shared), problem)


def _require_agreement(
    frame: pd.DataFrame, column: pd.Series, score: pd.Series, players: list[str]
) -> None:
    """Two rows for one game tell one story. If they often do not, they are different games."""
    game = frame[GAME].array
    total = score.groupby(game, observed=True).transform("sum")
    clash = (total != 1) & ~folded(column).isin(BLANK | {"*"})
    listed_twice = frame[SIDE].groupby(game, observed=True).transform("max") == 0
    if clash.any():
        problem = "contradicts the opponent's row. If each row is a game, give --player both."
        error = bad_cell(column, clash, problem, player=players, opponent=None)
        is_often = clash.sum() > listed_twice.sum() / 4
        raise Refusal(error.problem, **error.options) if is_often else error
