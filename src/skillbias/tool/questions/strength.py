"""What makes a side strong: its players, their experience, its seat, its choices and matchups.

fit/chances.py fits the worth of each. Games that were played and games to come are described in
the same way, as `Sides`.
"""

from copy import copy
from functools import cached_property
from itertools import takewhile
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from skillbias.games import Games, once_for_games
from skillbias.skills import standardise
from skillbias.support.arrays import column_totals, indicator, positions, ratio
from skillbias.tool.cells.names import folded
from skillbias.tool.fit import chances, design, mixing, terms
from skillbias.tool.fit.chances import Fit, Group
from skillbias.tool.questions import allowances, cautions, logs, seats, versions

SKILL, SEAT, CHOICES = "skill", "seat", "choices"
MATCHUPS = ""  # as the name of a group, which no column can have
# The usual variance of each kind of worth in log-odds, and of its drift. Games soon overrule them.
OF_PLAYERS, OF_LEARNING, OF_SEATS = (0.4, 0.1), (0.1, 0), (0.1, 0)
OF_MOVES, OF_MATCHUPS = (0.05, 0.01), (0.02, 0)
AHEAD = 2  # a forecast is for a player's next five games, so it takes the middle one's experience
LATELY = 20  # a player's last games, which show what they choose now
MOST_MATCHED = 100  # choices; with more, each two meet too seldom for a matchup


class Sides(NamedTuple):
    """Each matrix has a row for each player in each game."""

    side: np.ndarray  # for each row
    game: np.ndarray  # for each side
    who: sparse.csr_array  # x players. Someone new has no entry.
    experience: np.ndarray
    seated: sparse.csr_array  # x `Strength.seats`
    made: sparse.csr_array  # x moves. A choice that is still open is a mix of several.


class Strength:
    """The model of some games. `now` has a row for each subject: see `Fit.worths`."""

    def __init__(self, games: Games) -> None:
        self.games = games
        self.team_size = len(games.side) / len(games.size)
        self.played = np.bincount(games.player)
        # Moves go by when they were made, so that their names change no draw.
        when = column_totals(np.sqrt(np.arange(len(games.game)) + 1), games.made)
        by_column = games.moves.groupby("group", sort=False).indices
        self.columns = {name: moves[when[moves].argsort()] for name, moves in by_column.items()}
        # The columns from which each player takes one move. The first of few enough has matchups.
        self.choices = list(allowances.choices(games))
        few = [name for name in self.choices if len(self.columns[name]) <= MOST_MATCHED]
        self.matched = few[0] if few and not games.has_teams else None

        # Where people meet only their equals, their wins hide how far apart they are. So a
        # player's place on the ladder has a worth too.
        self.ladder = sparse.csr_array((games.n_players, 0))
        if cautions.cannot_compare_players(games):
            place = standardise(mixing.line_up(games.game, games.player))
            self.ladder = sparse.csr_array(np.c_[place])

        found = seats.find(games)
        rows = found.added_to(games).rows
        coded = {name: pd.factorize(folded(rows[name])) for name in found.names if name in rows}
        self.seats = {name: labels for name, (_, labels) in coded.items()}
        seated = sparse.hstack([games.made[:, :0], *(indicator(c) for c, _ in coded.values())])
        who, experience = indicator(games.player), positions(games.player)
        self.past = Sides(
            games.side, games.game_of_side, who, experience, seated.tocsr(), games.made.tocsr()
        )

        groups = self._groups(self.past)
        sizes = [group.design.shape[1] for _, group in groups]
        self.part = np.repeat([part for part, _ in groups], sizes)  # for each subject
        self.fit = Fit(games, [*(group for _, group in groups), *self._bygones()])
        self.worths = self.fit.worths()
        self.now = self.latest_of(self.worths)
        self.since = self.fit.since[: len(self.part)]

    def first_subject(self, group: str | None) -> int:
        """Of a column's moves, or of the MATCHUPS, which come after them all."""
        before = takewhile(lambda name: name != group, self.columns)
        return int((self.part != CHOICES).sum()) + sum(len(self.columns[name]) for name in before)

    def latest_of(self, worths: np.ndarray) -> np.ndarray:
        return worths[self.fit.latest[: len(self.part)]]

    def next_game(self, player: np.ndarray, side: np.ndarray, game: np.ndarray) -> Sides:
        """These players as they are now, with their usual choices and no seat. -1 is anyone new."""
        who = indicator(player + 1, len(self.played) + 1)[:, 1:]
        seated = sparse.csr_array((len(player), self.past.seated.shape[1]))
        return Sides(side, game, who, who @ self.played + AHEAD, seated, self.lately[player])

    def design(self, sides: Sides) -> sparse.csr_array:
        """Sides x subjects."""
        return sparse.hstack([group.design for _, group in self._groups(sides)], format="csr")

    def learning(self, experience: np.ndarray) -> sparse.csr_array:
        """Rows x curves, which are the subjects after the players."""
        return terms.learning(experience) * self.games.ordered

    def _groups(self, sides: Sides) -> list[tuple[str, Group]]:
        as_members = self.as_members(sides.side)
        groups = [
            (SKILL, Group(as_members @ sides.who, *OF_PLAYERS)),
            (SKILL, Group(as_members @ self.learning(sides.experience), *OF_LEARNING)),
            (SKILL, Group(as_members @ (sides.who @ self.ladder), OF_PLAYERS[0])),
            (SEAT, Group(as_members @ sides.seated / self.team_size, *OF_SEATS)),
        ]
        is_alone = np.array_equal(sides.side, np.arange(len(sides.side)))
        held = sides.made if is_alone else indicator(sides.side).T.tocsr() @ sides.made
        groups += [(CHOICES, Group(held[:, own], *OF_MOVES)) for own in self.columns.values()]
        if self.matched:
            matchups = _matchups(held[:, self.columns[self.matched]], sides.game)
            groups.append((CHOICES, Group(matchups, *OF_MATCHUPS)))
        return groups

    def as_members(self, side: np.ndarray) -> sparse.csr_array:
        """Sides x rows. A team's skill is its members' mean, times the usual size of a team."""
        return sparse.csr_array((indicator(side) / np.bincount(side)).T * self.team_size)

    def _bygones(self) -> list[Group]:
        """What counted in these games, and is no part of the next: old rules, and old ratings."""
        games, groups = self.games, []
        if (version := versions.of_rows(games)) is not None:
            is_old = np.c_[version != version.cat.categories[-1]]
            in_order = np.concatenate([np.arange(0), *self.columns.values()])
            old = indicator(games.side).T @ games.made[:, in_order].multiply(is_old)
            seated = self.as_members(games.side) @ self.past.seated.multiply(is_old)
            groups += [Group(old, OF_MOVES[0]), Group(seated / self.team_size, OF_SEATS[0])]
        if (log := logs.find_log(games)) and log.rating is not None:
            groups.append(Group(games.mean_by_side(design.straight_line(log.rating)), 1))
        return groups

    @cached_property
    def lately(self) -> sparse.csr_array:
        """Players x moves: how often each has lately made it. A last row is for anyone new."""
        games = self.games
        is_late = positions(games.player[::-1])[::-1] < LATELY if games.ordered else True
        is_recent = chances.periods(games)[games.side] >= 0.75 * chances.periods(games).max()
        rows = sparse.hstack(
            [self.past.who.multiply(np.c_[is_late]), sparse.csr_array(np.c_[is_recent])],
            format="csr",
        )
        rows.eliminate_zeros()
        return sparse.csr_array(
            rows.multiply(ratio(1, rows.sum(axis=0), 0)).T.tocsr() @ self.past.made
        )


@once_for_games
def strength_in(games: Games) -> Strength:
    """It is remembered as long as the games are, so it holds a copy of them and not themselves."""
    return Strength(copy(games))


def _matchups(held: sparse.csr_array, game: np.ndarray) -> sparse.csr_array:
    """Sides x each two moves. A side gains half of each matchup, on average over its opponents."""
    held, moves = held.astype(float), held.shape[1]
    in_game = indicator(game)
    own, theirs = held.tocoo(), (in_game @ (in_game.T @ held) - held).tocoo()
    met = pd.DataFrame({"side": own.row, "a": own.col, "own": own.data}).merge(
        pd.DataFrame({"side": theirs.row, "b": theirs.col, "theirs": theirs.data})
    )
    met = met[met["a"] != met["b"]]
    matchup, sign = matchup_of(met["a"].to_numpy(), met["b"].to_numpy())
    opponents = np.bincount(game)[game][met["side"]] - 1
    weight = sign * met["own"] * met["theirs"] / opponents / 2
    shape = len(game), moves * (moves - 1) // 2
    return sparse.csr_array((weight, (met["side"], matchup)), shape)


def matchup_of(own: np.ndarray, theirs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The number of the matchup between two moves, and whether it counts for `own` or against."""
    low, high = np.minimum(own, theirs), np.maximum(own, theirs)
    return high * (high - 1) // 2 + low, np.sign(theirs - own)
