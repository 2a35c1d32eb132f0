"""Moves that are made during a game, and how the game stood just before. See docs/timing.md."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import expit

from skillbias.fit.columns import NO_MOVE, Columns
from skillbias.fit.estimates import Alone, Fits
from skillbias.fit.joint import JointFit
from skillbias.games import Games
from skillbias.support.arrays import ratio

MOST_TOTALS = 10  # running totals in a standing; each costs four columns
RECENT = 1 / 12  # of the time at which a move is usually made


class Timeline:
    """Every side's running total of every kind of event. Kinds are numbered from 0."""

    def __init__(self, games: Games, events: pd.DataFrame) -> None:
        self.games, self.sides = games, len(games.size)
        tally = events["event"].cat.codes.astype(int) * self.sides + events["side"]
        # Complex numbers sort by their real part first, so one search finds a tally and a time.
        keys = (tally + 1j * events["time"]).to_numpy()
        order = np.argsort(keys)
        self.keys, self.tally, self.time = keys[order], tally.to_numpy()[order], keys.imag[order]
        self.kind, self.side = np.divmod(self.tally, self.sides)
        self.total = events["amount"].iloc[order].groupby(self.tally).cumsum().to_numpy()

    def race(self, kind: int) -> tuple[np.ndarray, np.ndarray]:
        """For each pair of sides: +1, -1 or 0 for which made this move first, and the moment."""
        own = slice(*np.searchsorted(self.kind, [kind, kind + 1]))
        earliest = np.full(self.sides, np.inf)
        np.minimum.at(earliest, self.side[own], self.time[own])
        first, second = (earliest[side] for side in self.games.pairs[:2])
        return 1.0 * (first < second) - (second < first), np.minimum(first, second)

    def standing(self, pairs: np.ndarray, moment: np.ndarray) -> np.ndarray:
        """Pairs x columns: the first side's leads strictly before the moment, and their change."""
        first, second = (side[pairs] for side in self.games.pairs[:2])
        latest = np.full(self.sides, -np.inf)
        np.maximum.at(latest, np.append(first, second), np.tile(moment, 2))
        earlier = pd.Series(self.kind[self.time < latest[self.side]])
        kinds = earlier.value_counts(sort=False).nlargest(MOST_TOTALS).index.to_numpy()

        def leads(time: np.ndarray) -> np.ndarray:
            return self._before(kinds, first, time) - self._before(kinds, second, time)

        span = RECENT * abs(np.median(moment))
        span = np.ceil(span) if (moment % 1 == 0).all() else span  # whole turns
        lead = leads(moment)
        both = np.hstack([lead, lead - leads(moment - span)])
        # A lead of two matters less, or more, as the game goes on.
        columns = np.hstack([both, both * (moment - moment.mean())[:, None]])
        size = np.sqrt(np.mean(columns**2, axis=0))
        return columns[:, size > 1e-9] / size[size > 1e-9]

    def _before(self, kinds: np.ndarray, side: np.ndarray, time: np.ndarray) -> np.ndarray:
        tally = kinds[:, None] * self.sides + side
        last = np.searchsorted(self.keys, tally + 1j * time) - 1
        return np.where((last >= 0) & (self.tally[last] == tally), self.total[last], 0).T


def chances(standing: np.ndarray, direction: np.ndarray, won: np.ndarray) -> np.ndarray:
    """Two more controls, less a half: that the first side makes the move, and that it wins.

    Chances level off as a lead grows, which the standing's own straight lines cannot.
    """
    makes = expit(standing @ _logistic(standing, direction > 0))
    slopes = _logistic(np.column_stack([direction, standing]), won)
    odds = standing @ slopes[1:]
    wins = makes * expit(odds + slopes[0]) + (1 - makes) * expit(odds - slopes[0])
    return np.column_stack([makes, wins]) - 0.5


def _logistic(columns: np.ndarray, result: np.ndarray) -> np.ndarray:
    """By Newton's method. A standard normal prior on each slope keeps it finite."""
    slopes = np.zeros(columns.shape[1])
    for _ in range(50):
        chance = expit(columns @ slopes)
        curvature = (columns.T * chance * (1 - chance)) @ columns + np.eye(len(slopes))
        step = np.linalg.solve(curvature, columns.T @ (result - chance) - slopes)
        slopes += step
        if np.abs(step).sum() < 1e-8:
            break
    return slopes


@dataclass(frozen=True)
class Timed(Alone):
    """One move's column over the pairs, fitted alone and then with its standing."""

    timeline: Timeline = field(kw_only=True)
    kind: int = field(kw_only=True)

    def fit(self, fits: Fits, wanted: np.ndarray) -> pd.DataFrame:
        alone, columns = super().fit(fits, wanted), self._with_standing()
        joint, move = JointFit(fits.within, columns), np.eye(len(columns), 1)
        table = joint.estimates(move).assign(naive=alone["naive"], skill_removed=alone["value"])
        return table.assign(**self._shares(fits, joint))

    def _with_standing(self) -> Columns:
        direction, moment = self.timeline.race(self.kind)
        pairs = np.flatnonzero(direction)
        standing = self.timeline.standing(pairs, moment[pairs])
        fitted = chances(standing, direction[pairs], self.timeline.games.pairs[2][pairs])
        place = sparse.eye_array(len(direction), format="csc")[:, pairs]
        numbers = place @ sparse.csc_array(np.column_stack([direction[pairs], standing, fitted]))
        width = numbers.shape[1]
        kept, sources = self.columns.kept.repeat(width), np.full((width, 2), NO_MOVE)
        return Columns(numbers, kept, sources, over_pairs=True)

    def _shares(self, fits: Fits, joint: JointFit) -> dict[str, float]:
        """Of the variance that skill leaves, in the games where someone made the move first."""
        within, games = fits.within, self.timeline.games
        used = np.unique(games.game_of_side[games.pairs[0][self.columns.numbers.indices]])
        # The move; what the standing leaves of it; and the whole fit.
        unforeseen = ratio(joint.inverse[:, :1], joint.inverse[0, 0], 0)
        weights = np.hstack([np.eye(len(unforeseen), 1), unforeseen, joint.coefficients])
        move, left, fitted = within.clean(joint.columns @ weights).column.T
        result, value = within.result[:, 0], joint.coefficients[0, 0]

        def squares(column: np.ndarray) -> np.ndarray:
            return (within.by_game @ column**2)[used].sum()

        without_standing = result - move * ratio(move @ result, move @ move, 0)
        # Cinelli and Hazlett (2020), from the move's partial Cohen's f squared.
        f2 = ratio(value**2 * squares(left), squares(result - fitted))
        return {
            "robustness": float(np.sqrt(f2**2 + 4 * f2) - f2) / 2,
            "of_makers": 1 - float(ratio(squares(left), squares(move))),
            "of_results": 1 - float(ratio(squares(result - fitted), squares(without_standing))),
        }
