"""The tier list."""

import textwrap

import matplotlib.pyplot as plt
import pandas as pd
from matplotlib.axes import Axes

from skillbias.errors import InputError
from skillbias.plots.style import STYLE, row_labels, with_values
from skillbias.questions.tiers import KEY, TIERS, rank_range, tiers
from skillbias.support.words import printable, some
from skillbias.text import points

ACROSS = 4  # moves on a line


def plot_tiers(
    table: pd.DataFrame, ax: Axes | None = None, *, title: str = "", most: int = 60
) -> Axes:
    """A tier list, with each move's best guess and the ranks that it could hold.

    Parameters
    ----------
    table : DataFrame
        The rows of `move_values` for one move column.
    ax : Axes, optional
        Where to draw.
    title : str
        Name the game here, and say how many games there were.
    most : int
        Beyond this many moves, the least played of the middle tier are left out.

    Returns
    -------
    Axes

    Examples
    --------
    >>> sb.plot_tiers(sb.move_values(club, quiet=True), title="Our club").get_title("left")
    'Our club'
    """
    known = with_values(table)
    if "shrunk_low" not in known or "outcome" in known:
        raise InputError("plot_tiers takes the table from move_values, by the chance of winning.")
    if len(columns := known["group"].unique()) > 1:
        raise InputError(f"A tier list is for one move column. Keep one group of {some(columns)}.")
    shown = tiers(known, most)
    bands = list(shown.assign(label=row_labels(shown)).groupby("tier", observed=True))
    heights = [-(-len(moves) // ACROSS) for _, moves in bands]
    with plt.style.context(STYLE):
        ax = ax or plt.subplots(figsize=(7.5, 1.1 + 0.55 * sum(heights)))[1]
        for n, (tier, moves) in enumerate(bands):
            top = sum(heights[:n])
            ax.axhspan(top, top + heights[n], fc=TIERS[tier].colour, ec="white", lw=3)
            _pair(ax, (0.08, top), tier, TIERS[tier].meaning)
            for place, move in enumerate(moves.itertuples()):
                numbers = f"{points(move.shrunk)}, {rank_range(move.best_rank, move.worst_rank)}"
                _pair(ax, (1 + place % ACROSS, top + place // ACROSS), move.label, numbers)
        ax.set(xlim=(0, ACROSS + 1), ylim=(sum(heights), 0), xticks=[], yticks=[], frame_on=False)
        ax.set_title(printable(title), loc="left", size=13, weight="bold", parse_math=False)
        left_out = len(table) - len(shown)
        rest = f" Not shown: the {left_out:,} with too few games or least played." * bool(left_out)
        ax.set_xlabel(textwrap.fill(KEY + rest, 115), size=8.5, color="0.35")
    return ax


def _pair(ax: Axes, corner: tuple[float, float], name: str, detail: str) -> None:
    x, y = corner
    size = min(11, 11 * 15 / len(name))  # a long name shrinks to fit its place
    ax.text(x, y + 0.46, name, size=size, weight="bold", parse_math=False)
    ax.text(x, y + 0.8, detail, size=8.5, color="0.25")
