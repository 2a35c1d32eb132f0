"""Rows in any order -> `Games`: checked, sorted and numbered."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import compute
from scipy import sparse

from skillbias.errors import InputError, Refusal
from skillbias.games import Games
from skillbias.support.arrays import order_within, pair_labels, positions, ranks_within
from skillbias.support.words import count, some

MOST_PLACES = 1000  # more than any game has


def assemble(
    rows: pd.DataFrame,
    moves: pd.DataFrame,
    made: sparse.sparray | np.ndarray,
    *,
    time: np.ndarray | None = None,
    notes: tuple[str, ...] = (),
    team: np.ndarray | None = None,
) -> Games:
    """Check and sort rows of game, player and score.

    `time` is a number for each row, or NaN. `team` is a whole number for each row, which teammates
    in a game share; someone who plays alone may have -1.
    """
    game, ids = pd.factorize(rows["game"])
    player, names = pd.factorize(rows["player"])
    side, score = np.arange(len(rows)), rows["score"].to_numpy(dtype=float)
    split = np.zeros(len(ids), dtype=bool)
    if team is not None:
        side = pair_labels(game, np.where(team >= 0, team, team.max() + 1 + side))
        score, split = _shared_score(rows, game, side)
    keep, set_aside = _usable(game, side, player, score, ids=ids, split=split)
    notes = (*notes, *set_aside)
    if not keep.size:
        raise InputError(" ".join(["No game has two opponents and a result.", *notes]))

    place = _order_of_play(ids, game, time)[game[keep]]
    game = (np.cumsum(np.bincount(place) > 0) - 1)[place]  # without gaps for games set aside
    player, kept = pd.factorize(player[keep])
    # Only players who shared all their games and places are told apart by their names.
    by_name = pd.util.hash_array(np.asarray(names)[kept])
    player = np.lexsort([by_name, fingerprints(game, player, score[keep])]).argsort()[player]
    lowest_member = np.full(side.max() + 1, len(player))
    np.minimum.at(lowest_member, side[keep], player)
    order = order_within(game, lowest_member[side[keep]] * len(player) + player)
    return Games(
        rows=rows.assign(score=score).iloc[keep[order]].reset_index(drop=True),
        moves=moves.reset_index(drop=True),
        made=sparse.csr_array(made, dtype=np.int8)[keep[order]].tocsc(),
        game=game[order],
        side=np.cumsum(np.diff(side[keep[order]], prepend=-1) != 0) - 1,
        player=player[order],
        experience=positions(player[order]),
        ordered=time is not None,
        notes=notes,
    )


def alone(games: Games, keep: np.ndarray) -> Games:
    """Some games as if there had been no others: nothing of the rest shapes even their order."""
    part = games.subset(keep)
    time = part.game if part.ordered else None
    anew = assemble(part.rows, part.moves, part.made, time=time, team=part.side)
    return replace(anew, controls=part.controls, points=part.points, layout=part.layout)


def _shared_score(
    rows: pd.DataFrame, game: np.ndarray, side: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Each row's side's score, which need be written for only one of its members, and for each
    game whether some teammates' scores differ."""
    scores = rows["score"].astype(float).groupby(side)
    best = scores.transform("max")
    differs = (scores.transform("min") < best).to_numpy()
    split = np.bincount(game, differs) > 0
    if split.mean() >= 0.5:
        members = rows[side == side[differs][0]]
        raise Refusal(
            f"In game {some(members['game'][:1])} the teammates {some(members['player'])} have "
            "different results. A team wins or loses as one: name a column with the team's result "
            "(--won, --score or --rank), or add --team none if everyone plays alone.",
            team="none",
        )
    return best.to_numpy(), split


def _usable(
    game: np.ndarray,
    side: np.ndarray,
    player: np.ndarray,
    score: np.ndarray,
    *,
    ids: pd.Index,
    split: np.ndarray,
) -> tuple[np.ndarray, list[str]]:
    """The rows that can be compared with an opponent's, and notes on the others."""
    twice = np.zeros(len(ids), dtype=bool)
    twice[games_with_repeats(game, player)] = True
    sound = ~twice & ~split
    blank = np.isnan(score) & sound[game]
    results = np.bincount(game[~blank], minlength=len(ids))
    sides = np.bincount(game[~blank & ~pd.Index(side).duplicated()], minlength=len(ids))
    reasons = [
        (np.flatnonzero(twice), "game", "in which one player has two seats"),
        (np.flatnonzero(split & ~twice), "game", "whose teammates have different results"),
        (game[blank], "row", "with a blank result"),
        (np.flatnonzero((results < 2) & sound), "game", "with fewer than two players' results"),
        (np.flatnonzero((results > 1) & (sides < 2) & sound), "game", "of one cooperative team"),
    ]
    notes = [
        f"Set aside {count(len(games), noun)} {why} (game {some(ids[np.unique(games)])})."
        for games, noun, why in reasons
        if games.size
    ]
    if twice.mean() > 0.25:
        notes.append(
            "The game column needs a different number for each play, not the title or date."
        )
    return np.flatnonzero(~blank & (sound & (sides > 1))[game]), notes


def games_with_repeats(game: np.ndarray, player: np.ndarray) -> np.ndarray:
    """The game of each row whose player has another row in it."""
    players = player.max(initial=0) + 2  # a missing name is -1
    seats = np.sort(game * players + player + 1, kind="stable")
    return seats[1:][np.diff(seats) == 0] // players


def _order_of_play(ids: pd.Index, game: np.ndarray, time: np.ndarray | None) -> np.ndarray:
    """Each game's place: by time, then by id in natural order (2 before 10)."""
    if pd.api.types.is_integer_dtype(ids):
        order = ids.argsort()
    else:
        text = pd.Series(ids).astype(str)
        if text.str.isdigit().all():
            padded = text.str.pad(30, fillchar="0")
        else:
            padded = text.str.replace(r"\d+", lambda digits: digits[0].zfill(30), regex=True)
        keys = pa.table({"padded": padded, "text": text})
        by = [(key, "ascending") for key in keys.column_names]
        order = compute.sort_indices(keys, by).to_numpy()
    if time is not None:
        # A game without a time goes beside the game whose id comes before its own.
        start = pd.Series(time).groupby(game).min().iloc[order].ffill().bfill()
        order = order[np.argsort(start.to_numpy(), kind="stable")]
    return np.argsort(order)


def fingerprints(game: np.ndarray, player: np.ndarray, score: np.ndarray) -> np.ndarray:
    """For each player, a hash of all their games and places, which renaming leaves alone."""
    place = (ranks_within(game, score)[0] + 1) % MOST_PLACES
    marks = pd.util.hash_array(np.ravel_multi_index((game, place), (game.max() + 1, MOST_PLACES)))
    totals = np.zeros(player.max() + 1, dtype=np.uint64)
    np.add.at(totals, player, marks)
    return totals
