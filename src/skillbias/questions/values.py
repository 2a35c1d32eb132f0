"""What is each move worth? Three estimates side by side, with intervals, verdicts and notes."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from skillbias import ratings, verdicts
from skillbias.errors import InputError, find, warn
from skillbias.fit import paper, preference, variation
from skillbias.fit.estimates import MOST_JOINT, JointFit, alone, move_columns, regressions
from skillbias.fit.habits import HabitRegression
from skillbias.games import Games, move_names
from skillbias.questions import cautions, request
from skillbias.questions.request import Names
from skillbias.support.words import fold, some

PAPER = ["paper", "p_cond", "p_skill", "epsilon"]
NUMBERS = ["naive", *PAPER, "value", "se", "low", "high", "preference", "preference_se", "shrunk"]
COLUMNS = ["group", "move", "games", *NUMBERS, "verdict", "note", "switchers"]


@dataclass(frozen=True)
class Analysis:
    """The table of values, with what concerns only Eq. 18 kept apart, for players can skip it."""

    table: pd.DataFrame
    doubts: list[str]
    paper_notes: pd.Series
    paper_doubts: list[str]

    def in_full(self) -> tuple[pd.DataFrame, list[str]]:
        note = cautions.joined(self.table["note"], self.paper_notes)
        return self.table.assign(note=note), self.doubts + self.paper_doubts


def move_values(
    games: Games,
    controls: Names = None,
    *,
    fixed_skill: bool = False,
    min_games: int = 10,
    win_chances: str = "auto",
    samples: int | None = None,
    seed: int = 0,
    only: Names = None,
    against: str | None = None,
    quiet: bool = False,
) -> pd.DataFrame:
    """What each move is worth once skill is removed, as a fraction of a win.

    Parameters
    ----------
    games : Games
        From `read_games` or a simulator.
    controls : str or list of str, optional
        Columns whose effect is removed along with skill, such as the seat. Naming a move column
        fits its moves jointly, each with the others held fixed.
    fixed_skill : bool
        Give each player one skill, even though the order of play is known.
    min_games : int
        A move on which sides differed in fewer games is listed without numbers.
    win_chances : {"auto", "table", "trueskill"}
        Where the paper's estimate, Eq. 18 of Yang (2018), gets its win chances.
    samples, seed : int, optional
        Sample the paper's Table 1 this many times, in place of summing it.
    only : str or list of str, optional
        Value just these moves.
    against : str, optional
        Value each move of this move's column relative to it.
    quiet : bool
        Raise no warnings. The table's `note` column is unchanged.

    Returns
    -------
    DataFrame
        A row for each move. `naive` is its win rate less a half, and `value` the same with skill
        removed, between `low` and `high` (95%). docs/interface.md explains every column.

    Examples
    --------
    >>> table = sb.move_values(club, controls="seat", quiet=True)
    >>> table.set_index("move")["verdict"][["Nomads", "Pirates"]].tolist()
    ['good', 'bad']
    """
    options = controls, fixed_skill, min_games, win_chances, samples, seed
    table, doubts = analyse(games, *options, only=only, against=against).in_full()
    if not quiet:
        warn(doubts)
    return table


def estimate(
    games: Games,
    controls: Names = None,
    fixed_skill: bool = False,
    min_games: int = 10,
    win_chances: str = "auto",
    samples: int | None = None,
    seed: int = 0,
) -> tuple[pd.DataFrame, list[str]]:
    """`move_values` and its warnings. Readers' copies of the notebooks import it."""
    return analyse(games, controls, fixed_skill, min_games, win_chances, samples, seed).in_full()


def analyse(
    games: Games,
    controls: Names = None,
    fixed_skill: bool = False,
    min_games: int = 10,
    win_chances: str = "auto",
    samples: int | None = None,
    seed: int = 0,
    *,
    only: Names = None,
    against: str | None = None,
) -> Analysis:
    """The work behind `move_values`."""
    request.require_moves(games)
    if samples is not None and samples < 1:
        raise InputError("samples must be at least 1.")
    win_chances = find(win_chances, ["auto", "table", "trueskill"], "win_chances option")
    controls = request.all_controls(games, controls)
    moves, reference = _chosen(games, only, against)

    paper_applies = not controls and not games.has_teams and reference is None
    table = fit_moves(games, moves, controls, fixed_skill, min_games, reference, not paper_applies)
    known = table.index[table["value"].notna()].to_numpy()
    made = games.made_in(known)
    if paper_applies:
        chances = ratings.win_chances(games, win_chances)
        table = table.join(paper.fit(games, made, chances, samples, seed).set_axis(known))
        table["naive"] = table["p_cond"] - 0.5
    if reference is None:  # a preference is for a move over all others, not over that one
        table = table.join(preference.fit(games, made).set_axis(known))
    table = table.reindex(columns=[*table.columns.union(COLUMNS)])
    table["shrunk"] = verdicts.shrink(table)
    few_switches = cautions.few_switches(games, table)
    table["p"] = table["p"].where(few_switches == "")
    notes = [
        table["note"],
        few_switches,
        cautions.after_results(games, known, controls, fixed_skill),
    ]
    if reference is None:
        notes.append(cautions.bundles(games, known, controls))
    table["note"] = cautions.joined(*notes)
    table["verdict"] = verdicts.judge(table, preference.effective_players(games))

    doubts = cautions.about_players(games, fixed_skill)
    doubts += request.doubts_about_teams(games, controls, fixed_skill)
    if (stalled := table["converged"].eq(False)).any():
        doubts.append(f"The solver did not converge for {some(table['move'][stalled])}.")
    table = table[COLUMNS].reset_index(drop=True)
    return Analysis(table, doubts, *cautions.about_the_paper(games, table, paper_applies))


def _chosen(games: Games, only: Names, against: str | None) -> tuple[np.ndarray, int | None]:
    """The moves to value, and the one to value them against."""
    if against is None:
        return request.named_moves(games, only), None
    named = request.named_moves(games, [against])
    if len(named) > 1:
        choices = some(move_names(games.moves)[named])
        raise InputError(f"Several columns have a move {against!r}. Name one of {choices}.")
    column = np.flatnonzero(games.moves["group"] == games.moves["group"][named[0]])
    moves = np.setdiff1d(request.named_moves(games, only, column), named)
    if not moves.size:
        raise InputError(f"There is no other move of its column to set against {against!r}.")
    return moves, named[0]


def fit_moves(
    games: Games,
    moves: np.ndarray,
    controls: list[str],
    fixed_skill: bool,
    min_games: int,
    reference: int | None = None,
    with_naive: bool = False,
) -> pd.DataFrame:
    """Some moves, each with its value, interval and p, or with a note on why it has none."""
    columns, switching = move_columns(games, moves)
    table = games.moves.iloc[moves].join(switching)
    table["games"] = variation.games_that_differ(games, columns.numbers)
    if reference is not None:  # a difference rests on the changes to and from both moves
        its_runs = move_columns(games, np.array([reference]))[1]["runs"].item()
        table["runs"] = table["runs"].clip(upper=its_runs)
    usable = table[(table["games"] >= max(min_games, 1)) & (table["switchers"] > 0)]
    is_joint = usable["group"].map(fold).isin(map(fold, controls)) | (reference is not None)
    parts = [
        _jointly(games, part.index.to_numpy(), controls, fixed_skill, reference)
        for _, part in usable[is_joint].groupby("group")
    ]
    if not parts or not is_joint.all():
        single = usable.index[~is_joint].to_numpy()
        within, naive = regressions(games, controls, fixed_skill)
        if len(single) < len(moves):
            columns = columns[np.searchsorted(moves, single)]
        fitted = alone(within, columns)
        fitted["naive"] = alone(naive, columns)["value"] if with_naive else np.nan
        parts.append(fitted.set_axis(single))
    table = table.join(pd.concat(parts))
    table["naive"] = table["naive"].where(table["value"].notna())
    table["note"] = request.why_missing(table, games, fixed_skill, min_games)
    return table


def _jointly(
    games: Games, moves: np.ndarray, controls: list[str], fixed_skill: bool, reference: int | None
) -> pd.DataFrame:
    """Some moves of one column, from a regression on all of that column's moves."""
    name = games.moves["group"][moves[0]]
    group = np.flatnonzero(games.moves["group"] == name)
    if len(group) > MOST_JOINT:
        raise InputError(
            f"{name!r} has {len(group):,} moves, and the limit for a joint fit is {MOST_JOINT:,}. "
            "Leave it out of --control and drop --against, or keep fewer games with --where."
        )
    columns = move_columns(games, group)[0]
    others = [control for control in controls if fold(control) != fold(name)]
    within, naive = regressions(games, others, fixed_skill)
    own = (group[:, None] == moves).astype(float)
    held = columns.numbers.sum(axis=1)
    if reference is not None:
        weights = own - (group[:, None] == reference)
    elif np.mean((held > 0) & (held == np.median(held))) > 0.9:
        # Sides make a set number of these moves, so one can only replace another: each is
        # measured against the average of the rest, weighted by their use.
        use = columns.numbers.sum(axis=0)[:, None] * (1 - own)
        weights = own - use / use.sum(axis=0)
    else:
        weights = own
    if isinstance(within, HabitRegression) and (games.made[:, group].sum(axis=1) == 1).all():
        # A player's habits add up to 1, so they can tell one move fewer than there are.
        columns, weights = columns[1:], weights[1:]
    table = JointFit(within, columns).estimates(weights)
    return table.assign(naive=JointFit(naive, columns).values(weights)).set_axis(moves)
