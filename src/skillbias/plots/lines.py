"""How something changes: a player over their career, and moves from one level to the next."""

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator, PercentFormatter

from skillbias.games import Games
from skillbias.plots.style import LOOKS, STYLE, add_footnote
from skillbias.questions import players
from skillbias.support.words import printable


def plot_career(games: Games, player: str, ax: Axes | None = None) -> Axes:
    """One player's skill over their games, with its 95% range.

    Parameters
    ----------
    games : Games
        With the order of play.
    player : str
    ax : Axes, optional
        Where to draw.

    Returns
    -------
    Axes

    Examples
    --------
    >>> sb.plot_career(club, "Ada").get_xlabel()
    "Ada's games, in order"
    """
    name, careers = players.player_named(games, player), players.careers(games)
    career = careers[careers["player"] == name]
    edges, colour = np.append(0, career["last"]), LOOKS["value"]["color"]
    with plt.style.context(STYLE):
        ax = ax or plt.subplots(figsize=(7, 3.6))[1]
        ax.axhline(0.5, color="0.35", lw=0.9)
        low, high = career["chance_low"].to_numpy(), career["chance_high"].to_numpy()
        ax.stairs(high, edges, baseline=low, fill=True, color=colour, alpha=0.18, lw=0)
        ax.plot((edges[:-1] + edges[1:]) / 2, career["chance"], "o-", color=colour)
        ax.set(xlim=(0, edges[-1]), ylim=(0, 1))
        ax.xaxis.set_major_locator(MaxNLocator(integer=True))
        ax.yaxis.set_major_formatter(PercentFormatter(1))
        ax.set_xlabel(f"{printable(str(name))}'s games, in order", parse_math=False)
        solo, team = (
            "Chance of beating\nan average player",
            "Chance that an average\nteam wins with them",
        )
        ax.set_ylabel(team if games.has_teams else solo)
        add_footnote(ax, "Shaded: the 95% range. Each stretch is pulled toward the whole career.")
    return ax
