"""What is each move worth? Three estimates side by side, with intervals, verdicts and notes."""

import numpy as np
import pandas as pd

from skillbias import questions, ratings, verdicts
from skillbias.errors import InputError, find, warn
from skillbias.fit import design, paper, preference, variation
from skillbias.fit.estimates import alone, move_columns, regressions
from skillbias.fit.habits import HabitRegression
from skillbias.fit.within import Regression
from skillbias.games import Games
from skillbias.questions import Names
from skillbias.words import count, some

PAPER = ["paper", "p_cond", "p_skill", "epsilon"]
NUMBERS = ["naive", *PAPER, "value", "se", "low", "high", "preference", "preference_se", "shrunk"]
COLUMNS = ["group", "move", "games", *NUMBERS, "verdict", "note"]


def move_values(
    games: Games,
    controls: Names = None,
    *,
    fixed_skill: bool = False,
    min_games: int = 10,
    win_chances: str = "auto",
    samples: int | None = None,
    seed: int = 0,
    quiet: bool = False,
) -> pd.DataFrame:
    """What each move is worth once skill is removed, as a fraction of a win.

    Parameters
    ----------
    games : Games
        From `read_games` or a simulator.
    controls : str or list of str, optional
        Columns whose effect is removed along with skill, such as the seat.
    fixed_skill : bool
        Give each player one skill, even though the order of play is known.
    min_games : int
        A move on which sides differed in fewer games is listed without numbers.
    win_chances : {"auto", "table", "trueskill"}
        Where the paper's estimate, Eq. 18 of Yang (2018), gets its win chances.
    samples, seed : int, optional
        Sample the paper's Table 1 this many times, in place of summing it.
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
    table, doubts = estimate(games, controls, fixed_skill, min_games, win_chances, samples, seed)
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
    """`move_values`, with its warnings returned and not raised."""
    questions.require_moves(games)
    if samples is not None and samples < 1:
        raise InputError("samples must be at least 1.")
    win_chances = find(win_chances, ["auto", "table", "trueskill"], "win_chances option")
    controls = questions.all_controls(games, controls)
    within, naive = regressions(games, controls, fixed_skill)

    table = fit_moves(within, fixed_skill, min_games)
    known = table.index[table["value"].notna()].to_numpy()
    columns = move_columns(games, known)
    made = columns.numbers if columns.made is None else columns.made
    paper_applies = not controls and not games.has_teams
    if paper_applies:
        others = paper.fit(games, made, ratings.win_chances(games, win_chances), samples, seed)
        others["naive"] = others["p_cond"] - 0.5
    else:
        others = pd.DataFrame({"naive": alone(naive, columns)["value"]})
    table = table.join(others.join(preference.fit(games, made)).set_axis(known))

    doubts = _doubts_about_players(within, bool(controls))
    stalled = table["converged"].eq(False)
    if stalled.any():
        doubts.append(f"The solver did not converge for {some(table['move'][stalled])}.")
    table = table.reindex(columns=[*COLUMNS, "p"])
    table["shrunk"] = verdicts.shrink(table)
    table["verdict"] = verdicts.judge(table, preference.effective_players(games))
    if paper_applies:
        doubts += _doubts_about_the_paper(games, table)
    return table[COLUMNS], doubts


def fit_moves(within: Regression, fixed_skill: bool, min_games: int) -> pd.DataFrame:
    """Every move with its games, and its value, interval and p or a note on why it has none."""
    games = within.games
    table = games.moves.assign(
        games=variation.games_that_differ(games, games.any_by_side(games.made)),
        switchers=variation.switchers(games, games.made),
    )
    usable = np.flatnonzero((table["games"] >= max(min_games, 1)) & (table["switchers"] > 0))
    table = table.join(alone(within, move_columns(games, usable)).set_axis(usable))
    reasons = {
        "cannot be estimated: players in a game never differed on it": table["games"] == 0,
        f"too few games (under {min_games})": table["games"] < min_games,
        "cannot be estimated: it never varies within a player": table["switchers"] == 0,
    }
    table["note"] = questions.notes(reasons | questions.no_estimate(table, games, fixed_skill))
    return table


def _doubts_about_players(within: Regression, has_controls: bool) -> list[str]:
    games, doubts = within.games, []
    pools = np.bincount(design.pools(games, games.player))
    if isinstance(within, HabitRegression):
        doubts.append(
            "These teams have too few games to rate every player, so each is compared with their "
            "own habits. That removes a player's own skill, but a move chosen because the "
            "opponent is strong keeps up to a third of its bias."
        )
    elif len(pools) > 1:
        doubts.append(
            f"The players form {len(pools):,} pools that never meet (the largest has "
            f"{count(pools.max(), 'player')}). Values hold, but skills and "
            "preferences compare players only within a pool."
        )
    members = pd.Series(np.bincount(games.side)).groupby(games.game_of_side)
    if games.has_teams and not has_controls and (members.min() < members.max()).mean() > 0.1:
        doubts.append(
            "The sides differ in size, and a larger side makes more moves. To allow for that, "
            "pass the column that names the sides as a control (--control)."
        )
    if preference.effective_players(games) < verdicts.FEWEST_PLAYERS:
        doubts.append(
            "With so few regular players, one person's habit can pass for a preference of the "
            "strong, so verdicts say only good, bad or unclear."
        )
    return doubts


def _doubts_about_the_paper(games: Games, table: pd.DataFrame) -> list[str]:
    """Where the assumptions of Eq. 18 fail. Each such move also gains a note in `table`."""
    doubts = []
    if paper.poorly_rated(games) > 0.25:
        doubts.append(
            f"Too few games a player for the paper's formula: {paper.poorly_rated(games):.0%} of "
            f"results are from players with under {paper.FEW_GAMES} games. The corrected value "
            "does not use it."
        )
    for reason, fails in paper.doubts(table).items():
        if fails.any():
            table.loc[fails, "note"] += f"; ignore 'paper' only: {reason}"
            doubts.append(
                f"The paper's formula is unreliable for {some(table['move'][fails], 3)}: "
                f"{reason}. The corrected value does not use it."
            )
    table["note"] = table["note"].str.removeprefix("; ")
    return doubts
