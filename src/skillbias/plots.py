"""Tables -> figures, in one style. Each quantity keeps its colour and its marker everywhere."""

import textwrap
from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from skillbias.errors import InputError

STYLE = Path(__file__).with_name("skillbias.mplstyle")

# Okabe and Ito's colours. The markers tell the series apart without them.
LOOKS: dict[str, dict[str, Any]] = {
    "naive": {"color": "#E69F00", "marker": "s", "label": "naive: the usual win rate, less 50"},
    "paper": {"color": "#CC79A7", "marker": "^", "label": "paper: Eq. 18"},
    "value": {"color": "#0072B2", "marker": "o", "label": "value: skill removed"},
    "preference": {"color": "#009E73", "marker": "D", "label": "preference of stronger players"},
    "truth": {"color": "black", "marker": "|", "label": "true value", "ms": 15, "mew": 1.8},
}
POINTS = "Percentage points of win chance"
RELATIVE = "Each value is relative to what opponents chose instead."


def plot_values(table: pd.DataFrame, ax: Axes | None = None, *, most: int = 25) -> Axes:
    """Naive against corrected values from `move_values`, with 95% intervals.

    Of a long table, the `most` moves with the most games are drawn. A `truth` column is marked.
    """
    known = table.dropna(subset="value")
    if known.empty:
        raise InputError("No move has a value to plot. The table's notes say why.")
    shown = known.nlargest(most, "games").sort_values("value", ascending=False, kind="stable")
    footnote = RELATIVE
    if len(shown) < len(known):
        footnote += f" The {len(shown)} most played of {len(known):,} moves are shown."
    series = [name for name in ("naive", "value", "truth") if name in shown]
    return dot_plot(shown, {name: LOOKS[name] for name in series}, ax, footnote)


def dot_plot(
    table: pd.DataFrame,
    series: dict[str, dict[str, Any]],
    ax: Axes | None = None,
    footnote: str = RELATIVE,
) -> Axes:
    """A row for each move and a marker for each series, a column of fractions.

    A series has bars if there are columns `<name>_low` and `<name>_high` (for value, low and high).
    """
    table = table.rename(columns={"low": "value_low", "high": "value_high"})
    dodged = [name for name in series if name != "truth"]
    with plt.style.context(STYLE):
        if ax is None:
            ax = plt.subplots(figsize=(7, 2 + len(table) * (0.06 + 0.12 * len(dodged))))[1]
        rows = np.arange(len(table))
        for row in rows[::2]:
            ax.axhspan(row - 0.5, row + 0.5, color="0.955", lw=0, zorder=0)
        ax.axvline(0, color="0.35", lw=0.9)
        for name, look in series.items():
            slot = dodged.index(name) - (len(dodged) - 1) / 2 if name in dodged else 0
            y = rows + slot * 0.7 / len(dodged)
            if f"{name}_low" in table:
                ends = 100 * table[f"{name}_low"], 100 * table[f"{name}_high"]
                ax.hlines(y, *ends, color=look["color"], lw=1.6)
            ax.plot(100 * table[name], y, ls="", **look)
        ax.set_yticks(rows, _labels(table), parse_math=False)
        ax.set_ylim(len(table) - 0.5, -0.5)
        ax.tick_params(axis="y", length=0)
        ax.grid(False, axis="y")
        has_bars = any(f"{name}_low" in table for name in series)
        ax.set_xlabel(POINTS + " (bars: 95% intervals)" * has_bars)
        under = {"xycoords": ax.xaxis.label, "xy": (0.5, 0), "textcoords": "offset points"}
        note = textwrap.fill(footnote, 85)
        ax.annotate(note, xytext=(0, -5), ha="center", va="top", size=8.5, color="0.35", **under)
        ax.legend(loc="lower left", bbox_to_anchor=(0, 1), ncols=2, borderaxespad=0.2)
    return ax


def headline(ax: Axes, title: str) -> None:
    """A title over a whole figure, clear of its legend."""
    ax.get_figure(root=True).suptitle(title, x=0.01, ha="left", parse_math=False)  # type: ignore[union-attr]


def _labels(table: pd.DataFrame) -> list[str]:
    names = table["move"].astype(str)
    if "group" in table:
        names = names.mask(names.duplicated(keep=False), names + " (" + table["group"] + ")")
    return [name if len(name) <= 36 else name[:35] + "…" for name in names]
