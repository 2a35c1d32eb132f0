"""Who is strongest?"""

import numpy as np
import pandas as pd

from skillbias import ratings
from skillbias.fit.intervals import Z95
from skillbias.fit.skills import ridge_skills, skill_errors
from skillbias.games import Games
from skillbias.questions.request import require_games


def player_skills(games: Games) -> pd.DataFrame:
    """Rank the players, allowing for their opponents and teammates.

    Parameters
    ----------
    games : Games
        From `read_games`. It need have no moves.

    Returns
    -------
    DataFrame
        A row for each player, the strongest first: `player`, `games`, `win_rate` (the share of
        opponents beaten), `skill`, `trueskill` and `trueskill_sd` (both blank for teams), and
        `low` and `high`, the skill's 95% interval.
        `skill` is the chance of beating an average player, less a half, pulled toward 0 for players
        with few games (ridge regression). It covers a whole career, and includes favourite moves.

    Examples
    --------
    >>> sb.player_skills(club)["games"].sum().item()
    1049
    """
    require_games(games)
    first_row = np.unique(games.player, return_index=True)[1]
    opponents = np.bincount(games.player, games.size[games.side] - 1)
    table = pd.DataFrame(
        {
            "player": np.asarray(games.rows["player"].iloc[first_row]),
            "games": np.bincount(games.player),
            "win_rate": 0.5 + np.bincount(games.player, games.surplus[games.side]) / opponents,
            "skill": np.clip(ridge_skills(games)[:, 0], -0.5, 0.5).round(12),
        }
    )
    rated = (np.nan, np.nan) if games.has_teams else ratings.rate(games)
    table["trueskill"], table["trueskill_sd"] = rated
    margin = Z95 * skill_errors(games)
    table["low"], table["high"] = (
        np.clip(table["skill"] + end, -0.5, 0.5) for end in (-margin, margin)
    )
    return table.sort_values(["skill", "player"], ascending=[False, True], ignore_index=True)


def ranked(skills: pd.DataFrame, min_games: int) -> pd.DataFrame:
    """Those with enough games get a `rank` and come first. The others get a `note`."""
    enough = skills["games"] >= min_games
    rank = skills["skill"].round(9).where(enough).rank(method="min", ascending=False)
    note = np.where(enough, "", f"not ranked, with under {min_games} games (--min-games)")
    table = skills.assign(rank=rank.astype("Int64"), note=note)
    return pd.concat([table[enough], table[~enough]], ignore_index=True)
