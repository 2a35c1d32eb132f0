"""The table of values: three estimates side by side, with intervals, verdicts and notes."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from skillbias import ratings, verdicts
from skillbias.errors import InputError, find, warn
from skillbias.fit import paper, preference, within
from skillbias.games import Games
from skillbias.words import as_list, count, some

PAPER = ["paper", "p_cond", "p_skill", "epsilon"]
NUMBERS = ["naive", *PAPER, "value", "se", "low", "high", "preference", "preference_se", "shrunk"]
COLUMNS = ["group", "move", "games", *NUMBERS, "verdict", "note"]


def move_values(
    games: Games,
    controls: Sequence[str] | str | None = None,
    *,
    fixed_skill: bool = False,
    min_games: int = 10,
    win_chances: str = "auto",
    samples: int | None = None,
    seed: int = 0,
) -> pd.DataFrame:
    """What each move is worth, as a fraction of a win. docs/interface.md explains the columns.

    controls: columns whose effect is removed along with skill, such as the seat.
    fixed_skill: give each player one skill, even though the order of play is known.
    min_games: a move on which players differed in fewer games is listed without numbers.
    win_chances: for the paper's estimate, "table", "trueskill", or "auto" to choose.
    samples, seed: sample the paper's Table 1 this many times, in place of summing it.
    """
    table, doubts = estimate(games, controls, fixed_skill, min_games, win_chances, samples, seed)
    warn(doubts)
    return table


def estimate(
    games: Games,
    controls: Sequence[str] | str | None = None,
    fixed_skill: bool = False,
    min_games: int = 10,
    win_chances: str = "auto",
    samples: int | None = None,
    seed: int = 0,
) -> tuple[pd.DataFrame, list[str]]:
    """`move_values`, with its warnings returned and not raised: for checks and simulations."""
    require_repeat_players(games)
    if games.moves.empty:
        raise InputError(_suggest_moves(games))
    if samples is not None and samples < 1:
        raise InputError("samples must be at least 1.")
    win_chances = find(win_chances, ["auto", "table", "trueskill"], "win_chances option")
    controls = as_list(controls)

    table = fit_within(games, controls, fixed_skill, min_games)
    known = np.flatnonzero(table["value"].notna())
    fitted = _only(games, known)
    if controls:
        others = pd.DataFrame(
            {"naive": within.naive(fitted, within.control_columns(games, controls))}
        )
    else:
        use_table = (
            win_chances == "table" or win_chances == "auto" and ratings.table_is_enough(games)
        )
        chances = ratings.from_table(games) if use_table else ratings.from_trueskill(games)
        others = paper.fit(fitted, chances, samples, seed)
        others["naive"] = others["p_cond"] - 0.5
    table = table.join(others.join(preference.fit(fitted)).set_axis(known))
    table = table.reindex(columns=[*COLUMNS, "p"])
    table["shrunk"] = verdicts.shrink(table)
    table["verdict"] = verdicts.judge(table, preference.effective_players(games))

    doubts = _doubts_about_players(games, paper_is_used=not controls)
    stalled = table["note"].str.contains("converge")
    if stalled.any():
        doubts.append(f"The solver did not converge for {some(table['move'][stalled])}.")
    for reason, fails in paper.doubts(table).items():
        if fails.any():
            table.loc[fails, "note"] += f"; ignore 'paper' only: {reason}"
            doubts.append(
                f"The paper's formula is unreliable for {some(table['move'][fails], 3)}: "
                f"{reason}. The corrected value does not use it."
            )
    table["note"] = table["note"].str.removeprefix("; ")
    return table[COLUMNS], doubts


def fit_within(
    games: Games, controls: Sequence[str], fixed_skill: bool, min_games: int
) -> pd.DataFrame:
    """Every move with its games, and its value, interval and p or a note on why it has none."""
    drift = games.ordered and not fixed_skill
    table = games.moves.join(_variation(games))
    usable = np.flatnonzero((table["games"] >= max(min_games, 1)) & table["varies"])
    design = within.control_columns(games, controls)
    table = table.join(within.fit(_only(games, usable), design, drift).set_axis(usable))
    stalled = table["converged"].eq(False)
    table.loc[stalled, ["value", "se", "low", "high", "p"]] = np.nan
    causes = "skill" + " and the controls" * bool(controls) + "; try fixed skill" * drift
    reasons = {
        "cannot be estimated: players in a game never differed on it": table["games"] == 0,
        f"too few games (under {min_games})": table["games"] < min_games,
        "cannot be estimated: it never varies within a player": ~table["varies"],
        "no number: the solver did not converge": stalled,
        f"cannot be estimated: these games cannot tell it from {causes}": table["value"].isna(),
    }
    table["note"] = np.select(list(reasons.values()), list(reasons), "")
    return table.drop(columns=["varies", "converged"])


def player_skills(games: Games) -> pd.DataFrame:
    """Each player's games, share of opponents beaten, skill and TrueSkill, the strongest first.

    `skill` is the chance of beating an average player, less a half, pulled toward 0 for players
    with few games. It is one figure for a whole career, and includes the moves that they favour.
    """
    require_repeat_players(games)
    rating, deviation = ratings.rate(games)
    first_row = np.unique(games.player, return_index=True)[1]
    opponents = np.bincount(games.player, games.size - 1)
    table = pd.DataFrame(
        {
            "player": np.asarray(games.rows["player"].iloc[first_row]),
            "games": np.bincount(games.player),
            "win_rate": 0.5 + np.bincount(games.player, games.surplus) / opponents,
            "skill": preference.ridge_skills(games)[:, 0],
            "trueskill": rating,
            "trueskill_sd": deviation,
        }
    )
    return table.sort_values(["skill", "player"], ascending=[False, True], ignore_index=True)


def _only(games: Games, moves: np.ndarray) -> Games:
    if len(moves) == len(games.moves):
        return games
    return replace(games, moves=games.moves.iloc[moves], made=games.made[:, moves])


def _variation(games: Games) -> pd.DataFrame:
    """For each move, the games in which players differed, and whether any player ever did."""

    def mixed(labels: np.ndarray) -> np.ndarray:
        sizes, made = np.bincount(labels), games.made
        rows = np.split(made.indices, made.indptr[1:-1])
        makers = (np.bincount(labels[move], minlength=len(sizes)) for move in rows)
        return np.array([np.count_nonzero((found > 0) & (found < sizes)) for found in makers])

    return pd.DataFrame({"games": mixed(games.game), "varies": mixed(games.player) > 0})


def require_repeat_players(games: Games) -> None:
    if not isinstance(games, Games):
        raise InputError(f"Expected Games, not {type(games).__name__}. Call read_games first.")
    if games.n_players == len(games.player):
        raise InputError(
            "The method does not apply: every player appears only once, so skill cannot be told "
            "from the moves. It needs players who play repeatedly under the same name."
        )


def _suggest_moves(games: Games) -> str:
    """The columns in which players of one game differ, with values that recur."""
    lines = []
    for name, column in games.rows.drop(columns=["game", "player", "score"]).head(10_000).items():
        cells = column.astype(str).fillna("")
        values = cells.str.split("|").explode().loc[lambda names: names != ""].value_counts()
        differs = cells.groupby(games.game[: len(cells)]).nunique().max() > 1
        quantity = pd.api.types.is_numeric_dtype(column) and len(values) > within.MOST_LEVELS
        if differs and values.max() > 1 and not quantity:
            lines.append(f"\n  {name}: {some(values.index, 3)}")
    found = (
        f"These could serve:{''.join(lines)}" if lines else "None differs between a game's players."
    )
    return f"Name the columns that hold the moves, with --moves (in Python, moves=). {found}"


def _doubts_about_players(games: Games, paper_is_used: bool) -> list[str]:
    doubts = []
    first, second, won = games.pairs
    met = np.ones(len(won), bool), (games.player[first], games.player[second])
    graph = sparse.csr_array(met, (games.n_players, games.n_players))
    pools, pool = connected_components(graph, directed=False)
    if pools > 1:
        doubts.append(
            f"The players form {pools:,} pools that never meet (the largest has "
            f"{count(np.bincount(pool).max(), 'player')}). Values hold, but skills and "
            "preferences compare players only within a pool."
        )
    if preference.effective_players(games) < verdicts.FEWEST_PLAYERS:
        doubts.append(
            "With so few regular players, one person's habit can pass for a preference of the "
            "strong, so verdicts say only good, bad or unclear."
        )
    if paper_is_used and paper.poorly_rated(games) > 0.25:
        doubts.append(
            f"Too few games a player for the paper's formula: {paper.poorly_rated(games):.0%} of "
            f"results are from players with under {paper.FEW_GAMES} games. The corrected value "
            "does not use it."
        )
    return doubts
