"""Moves that are made during a game, and how the game stood just before. See docs/timing.md.

The method is regression adjustment. The controls are the leads at the moment of the move, and the
chances that those give of making it (the propensity score: Rosenbaum and Rubin, 1983) and of
winning. That resembles the prognostic score of Hansen (2008), but his is fitted only on those who
go without the move, and ours on all the pairs.
"""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse.linalg import lsqr
from scipy.special import expit

from skillbias.games import Games
from skillbias.skills import standardise
from skillbias.support.arrays import indicator, ratio
from skillbias.tool.fit import design
from skillbias.tool.fit.columns import NO_MOVE, Columns
from skillbias.tool.fit.estimates import Alone, Fits
from skillbias.tool.fit.intervals import spanning
from skillbias.tool.fit.joint import JointFit
from skillbias.tool.fit.skills import held_out_skill, ridge_skills

MOST_TOTALS = 10  # running totals in one move's standing; each costs four columns
RECENT = 1 / 12  # of the time at which a move is usually made
FEW_TIES = 0.02  # of the pairs: fewer could not move a value by a point


class Timeline:
    """The events, as each pair of opposing sides saw them. Kinds of event are numbered from 0."""

    def __init__(self, games: Games, events: pd.DataFrame) -> None:
        self.games = games
        self.pairs = design.pairs(games)
        events = events.sort_values(["side", "event", "time", "amount"])  # whatever the rows' order
        self.side = events["side"].to_numpy()
        self.time = events["time"].to_numpy()
        self.kinds = indicator(events["event"].cat.codes.to_numpy())
        self._of_kind = events.groupby(events["event"].cat.codes).indices
        where = self.side, np.arange(len(events))
        amounts = sparse.csr_array((events["amount"], where), (len(games.size), len(events)))
        self.gains = self.pairs.differences @ amounts  # pairs x events: to the first side's lead
        self._gain_times = self.time[self.gains.indices]
        self._who = self.pairs.differences @ games.players_by_side()
        # For each pair, the gap in skill: fitted without its own game, and fitted on all of them.
        skills = [held_out_skill(games), standardise(ridge_skills(games)[games.player, 0])]
        by_side = games.mean_by_side(sparse.csr_array(np.column_stack(skills)))
        self.skill_gaps = (self.pairs.differences @ by_side).toarray()

    def race(self, kind: int) -> tuple[np.ndarray, np.ndarray]:
        """For each pair: +1, -1 or 0 for which side made this move first, and the moment."""
        own = self._of_kind.get(kind, [])
        earliest = np.full(len(self.games.size), np.inf)
        np.minimum.at(earliest, self.side[own], self.time[own])
        first, second = (earliest[side] for side in self.games.pairs[:2])
        return 1.0 * (first < second) - (second < first), np.minimum(first, second)

    def leads(self, moment: np.ndarray, since: np.ndarray | None = None) -> sparse.csr_array:
        """Pairs x kinds: the first side's lead in each running total, strictly before a moment.

        With `since`, only the events from then on count.
        """
        gains = self.gains
        counts = self._gain_times < moment.repeat(np.diff(gains.indptr))
        if since is not None:
            counts &= self._gain_times >= since.repeat(np.diff(gains.indptr))
        chosen = np.flatnonzero(counts)
        layout = gains.data[chosen], gains.indices[chosen], np.searchsorted(chosen, gains.indptr)
        return sparse.csr_array(layout, gains.shape) @ self.kinds

    def ties(self, kind: int) -> sparse.csr_array:
        """Pairs x kinds: what other events add to those leads at the very moment of a move."""
        direction, moment = self.race(kind)
        ties = self.leads(np.nextafter(moment, np.inf), since=moment)
        ties = sparse.csr_array(ties * (np.arange(ties.shape[1]) != kind))
        # Leave out what the opponent always takes instead: the move's value is relative to that.
        slopes = lsqr(ties, direction, atol=1e-10, btol=1e-10)[0]
        is_exact = np.allclose(ties @ slopes, direction, atol=1e-4)
        return sparse.csr_array(ties * (slopes > -1e-4)) if is_exact else ties

    def is_the_result(self, kind: int) -> bool:
        """Whether a move comes late, and all but always goes with winning, or with losing."""
        direction, moment = self.race(kind)
        outcome = np.sign(direction * self.pairs.result)
        agrees = abs(outcome[outcome != 0].mean()) if outcome.any() else 0
        if agrees <= 0.8:
            return False
        times = pd.Series(self.time).groupby(self.games.game_of_side[self.side])
        start, end = (t[self.pairs.game].to_numpy() for t in (times.min(), times.max()))
        left = np.median(ratio(end - moment, end - start, 0)[outcome != 0])  # of the game
        return bool(left == 0 or (left < 0.25 and agrees > 0.98))

    def standing(
        self, direction: np.ndarray, moment: np.ndarray, ties: sparse.csr_array | None
    ) -> np.ndarray:
        """Pairs x columns: the leads, their recent change, and both of those times the moment."""
        raced = direction != 0  # the pairs in which one side made the move first
        span = RECENT * abs(np.quantile(moment[raced], 0.5, method="lower"))
        span = np.ceil(span) if (moment % 1 == 0).all() else span  # whole turns
        leads = self.leads(moment)
        recent = self.leads(moment, since=moment - span)
        if ties is not None:
            leads += ties
            recent += ties
        kinds = _most_telling(leads[raced], direction[raced], self.pairs.result[raced])
        both = np.hstack([leads[:, kinds].toarray(), recent[:, kinds].toarray()])
        # A lead of two matters less, or more, as the game goes on.
        columns = np.hstack([both, both * (moment - moment[raced].mean())[:, None]])
        size = np.sqrt(np.mean(columns[raced] ** 2, axis=0))
        return columns[:, size > 1e-9] / size[size > 1e-9]

    def controls(
        self, direction: np.ndarray, moment: np.ndarray, ties: sparse.csr_array | None = None
    ) -> sparse.csc_array:
        """Pairs x columns: all that a move's value is to be given, from its `race`."""
        raced = np.flatnonzero(direction)
        rest = np.flatnonzero(direction == 0)
        usual = np.quantile(moment[raced], 0.5, method="lower")
        moment = np.where(np.isfinite(moment), moment, usual)
        standing = self.standing(direction, moment, ties)
        won = self.games.pairs[2]
        # The pairs in which someone made the move first get the standing, and its two chances.
        own = np.hstack([standing[raced], _chances(standing[raced], direction[raced], won[raced])])
        # A lead already holds part of a side's skill. Skills are fitted on the other pairs too,
        # so those need a standing as well, or that part of skill would be removed twice.
        others = expit(standing[rest] @ _logistic(standing[rest], won[rest]))[:, None] - 0.5
        blocks = sparse.block_diag([sparse.csr_array(own), sparse.csr_array(others)], format="csr")
        # Skill matters most while a game is close, which one straight line for each player misses.
        when = (moment - moment[raced].mean()) / max(moment[raced].std(), 1e-9)

        def curve(*gaps: np.ndarray) -> np.ndarray:
            """The chance of winning, learnt with the first gap in skill and drawn with the last."""
            learnt, drawn = (np.c_[standing, gap, gap * when] for gap in (gaps[0], gaps[-1]))
            return expit(drawn @ _logistic(np.c_[direction, learnt], won)[1:]) - 0.5

        # One curve is learnt on held-out skills, and drawn with steady ones: those that change from
        # game to game would carry the results of their player's other games.
        usual_gap = self._usual_gap(standing @ _logistic(standing, won))
        curves = sparse.csr_array(np.c_[curve(*self.skill_gaps.T), curve(usual_gap)])
        return sparse.csc_array(sparse.hstack([blocks[np.argsort(np.append(raced, rest))], curves]))

    def _usual_gap(self, lead: np.ndarray) -> np.ndarray:
        """For each pair, the gap between the leads that its players usually have. With few games
        each, that shows skill better than their results do, and it holds none of the last luck."""
        return self._who @ lsqr(self._who, lead, damp=1, iter_lim=20)[0]


def _most_telling(leads: sparse.csr_array, direction: np.ndarray, result: np.ndarray) -> np.ndarray:
    """The totals that could bias the move most: those that go with both making it and winning."""
    bias = ratio(np.abs((direction @ leads) * (result @ leads)), leads.power(2).sum(axis=0), 0)
    return np.sort(np.argsort(-bias, kind="stable")[:MOST_TOTALS])


def _chances(standing: np.ndarray, direction: np.ndarray, won: np.ndarray) -> np.ndarray:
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
        weighted = columns * np.sqrt(chance * (1 - chance))[:, None]
        curvature = weighted.T @ weighted + np.eye(len(slopes))
        step = np.linalg.solve(curvature, columns.T @ (result - chance) - slopes)
        slopes += step
        if np.abs(step).sum() < 1e-3:  # the error that is left is about its square
            break
    return slopes


@dataclass(frozen=True)
class Timed(Alone):
    """One move's column over the pairs, fitted alone and then with its standing."""

    timeline: Timeline = field(kw_only=True)
    kind: int = field(kw_only=True)

    def fit(self, fits: Fits, wanted: np.ndarray) -> pd.DataFrame:
        alone = super().fit(fits, wanted)
        joint = JointFit(fits.within, self._with_standing())
        table = joint.estimates(np.eye(len(joint.columns), 1)).assign(**self._shares(fits, joint))
        table = table.assign(naive=alone["naive"], skill_removed=alone["value"])
        table["is_the_result"] = self.timeline.is_the_result(self.kind)
        ties = self.timeline.ties(self.kind)
        if (abs(ties).sum(axis=1)[self.columns.numbers.indices] > 1e-9).mean() < FEW_TIES:
            return table
        # What happened at the same time may have led to the move, or come from it. Fit both ways.
        columns = self._with_standing(ties)
        other = JointFit(fits.within, columns).estimates(np.eye(len(columns), 1))
        table = spanning(table, other).assign(with_ties=other["value"])
        return table.assign(p=table["p"].where(table["value"] * other["value"] > 0, 1), tied=True)

    def _with_standing(self, ties: sparse.csr_array | None = None) -> Columns:
        controls = self.timeline.controls(*self.timeline.race(self.kind), ties)
        numbers = sparse.hstack([self.columns.numbers, controls], format="csc")
        width = numbers.shape[1]
        run_length = self.columns.run_length.repeat(width)
        sources = np.full((width, 2), NO_MOVE)
        return Columns(numbers, run_length, sources, over_pairs=True)

    def _shares(self, fits: Fits, joint: JointFit) -> dict[str, float]:
        """Of the variance that skill leaves, in the games where someone made the move first."""
        within = fits.within
        used = np.unique(self.timeline.pairs.game[self.columns.numbers.indices])
        # The move; what the standing leaves of it; and the whole fit.
        unforeseen = ratio(joint.inverse[:, :1], joint.inverse[0, 0], 0)
        weights = np.hstack([np.eye(len(unforeseen), 1), unforeseen, joint.coefficients])
        move, left, fitted = within.residualise(joint.columns @ weights).column.T
        result = within.result[:, 0]
        value = joint.coefficients[0, 0]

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
