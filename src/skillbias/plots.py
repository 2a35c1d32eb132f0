"""Tables -> figures, in one style. Each quantity keeps its colour and its marker everywhere."""

import textwrap
from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import Normalize
from matplotlib.patches import Rectangle
from matplotlib.transforms import Bbox

from skillbias.errors import InputError
from skillbias.games import move_names
from skillbias.questions.matchups import by_strength
from skillbias.support.words import printable
from skillbias.text import clearest, points

STYLE = Path(__file__).with_name("skillbias.mplstyle")

# Okabe and Ito's colours. The markers tell the series apart without them.
LOOKS: dict[str, dict[str, Any]] = {
    "naive": {"color": "#E69F00", "marker": "s", "label": "naive: skill left in"},
    "paper": {"color": "#CC79A7", "marker": "^", "label": "paper: Eq. 18"},
    "value": {"color": "#0072B2", "marker": "o", "label": "value: skill removed"},
    "preference": {"color": "#009E73", "marker": "D", "label": "preference of stronger players"},
    "truth": {"color": "black", "marker": "|", "label": "true value", "ms": 15, "mew": 1.8},
}
VERDICTS = {
    "unclear": ("0.65", "."),
    "simple": ("#0072B2", "o"),
    "misleading": ("#D55E00", "X"),
    "difficult": ("#009E73", "D"),
    "good": ("#0072B2", "^"),
    "bad": ("#D55E00", "v"),
    "overrated": ("#E69F00", ">"),
    "underrated": ("#CC79A7", "<"),
    "made when ahead": ("black", "*"),
}
SURE = 0.2  # a matchup whose interval is wider than this starts to fade
NAMED = 14  # moves that a scatter plot names
POINTS = "Percentage points of win chance"
RELATIVE = "Each value is relative to what opponents chose instead."


def plot_values(table: pd.DataFrame, ax: Axes | None = None, *, most: int = 25) -> Axes:
    """Naive against corrected values from `move_values`, with 95% intervals.

    Parameters
    ----------
    table : DataFrame
        From `move_values`. A `truth` column is marked.
    ax : Axes, optional
        Where to draw.
    most : int
        Of a long table this many moves are drawn: the clearest, then the most played.

    Returns
    -------
    Axes

    Examples
    --------
    >>> len(sb.plot_values(sb.move_values(club, quiet=True)).get_yticks())
    5
    """
    return _before_and_after(table, ax, most, RELATIVE)


def _before_and_after(table: pd.DataFrame, ax: Axes | None, most: int, footnote: str) -> Axes:
    shown = clearest(_with_values(table), most)
    if len(shown) < table["value"].count():
        footnote += f" Of {table['value'].count():,}, the clearest and the most played are shown."
    if "level" not in table:
        shown = shown.sort_values("value", ascending=False, kind="stable")
    series = {name: LOOKS[name] for name in ("naive", "value")}
    return dot_plot(shown, series | _truth(table), ax, footnote)


def plot_any(table: pd.DataFrame, against: str | None = None) -> Axes:
    """The picture for whichever question `table` answers."""
    if "against" in table:
        return plot_matchups(table)
    if "player" in table:
        best = (
            table.dropna(subset="rank")
            .head(25)
            .rename(columns={"player": "move", "skill": "value"})
        )
        series = {"value": LOOKS["value"] | {"label": "skill"}}
        return dot_plot(_with_values(best), series, footnote="Against an average player.")
    footnote = RELATIVE if against is None else f"Each value is relative to {against!r}."
    if "partner" in table:
        footnote = "Each value is what the two add together, beyond each one alone."
    return _before_and_after(table, None, 25, footnote)


def plot_matchups(
    table: pd.DataFrame, ax: Axes | None = None, *, column: str = "value", most: int = 30
) -> Axes:
    """The matchup chart: a square grid, strongest first, with real counters framed.

    Parameters
    ----------
    table : DataFrame
        From `matchup_values`.
    ax : Axes, optional
        Where to draw.
    column : {"value", "naive", "shrunk"}
        What the cells show. A cell fades as its interval widens.
    most : int
        Of many choices, this many are drawn: the most played.

    Returns
    -------
    Axes

    Examples
    --------
    >>> sb.plot_matchups(sb.matchup_values(club)).get_yticklabels()[0].get_text()
    'Nomads'
    """
    known = _with_values(table)
    if "expected" not in known:
        raise InputError("plot_matchups takes the table from matchup_values.")
    played = known.groupby("move")["games"].sum().nlargest(most).index
    order = [name for name in by_strength(known) if name in played]
    cells = known[known["move"].isin(order) & known["against"].isin(order)]
    scale = Normalize(-0.25, 0.25)
    with plt.style.context(STYLE):
        if ax is None:
            ax = plt.subplots(figsize=np.array([3.4, 3.4]) + 0.27 * max(len(order), 9))[1]
        for cell in cells.itertuples():
            x, y, shown = order.index(cell.against), order.index(cell.move), getattr(cell, column)
            solid = float(np.clip(SURE / (cell.high - cell.low), 0.4, 1) ** 1.5)
            colour = plt.get_cmap("RdBu")(0.1 + 0.8 * np.clip(scale(shown), 0, 1), solid)
            ax.add_patch(Rectangle((x - 0.5, y - 0.5), 1, 1, fc=colour, ec="white", lw=0.5))
            ink = "white" if abs(shown) > 0.18 and solid > 0.8 else str(0.55 * (1 - solid))
            ax.text(x, y, points(shown, 0), ha="center", va="center", size=7.5, color=ink)
            if cell.verdict != "unclear" and column != "naive":
                ax.add_patch(
                    Rectangle((x - 0.46, y - 0.46), 0.92, 0.92, fill=False, lw=1.7, zorder=3)
                )
        names = _labels(pd.DataFrame({"move": order}))
        ax.set_xticks(
            range(len(order)),
            names,
            rotation=60,
            ha="left",
            rotation_mode="anchor",
            parse_math=False,
        )
        ax.set_yticks(range(len(order)), names, parse_math=False)
        ax.set(xlim=(-0.5, len(order) - 0.5), ylim=(len(order) - 0.5, -0.5), frame_on=False)
        ax.tick_params(length=0, labeltop=True, labelbottom=False)
        ax.grid(False)
        skill = "skill left in" if column == "naive" else "skill removed"
        ax.set_xlabel(f"The row's chance of beating the column, less 50\n(points; {skill})")
        frames = "" if column == "naive" else " Framed: real counters."
        _footnote(ax, f"Blue favours the row. Faded: few games.{frames}")
    return ax


def plot_halves(table: pd.DataFrame) -> Axes:
    """The paper's Figure 3, from `compare_halves`: all games against the stronger half."""
    series = {
        "all": LOOKS["value"] | {"label": "value in all games"},
        "stronger": {"color": "#D55E00", "marker": "v", "label": "value in the stronger half"},
    }
    return dot_plot(table.sort_values("all", ascending=False), series | _truth(table))


def plot_preferences(table: pd.DataFrame) -> Axes:
    """The paper's Figure 4, from `move_values`: the value, P_cond and epsilon."""
    reach = 1.96 * table["preference_se"]
    table = table.assign(
        preference_low=table["preference"] - reach, preference_high=table["preference"] + reach
    )
    series = {
        "value": LOOKS["value"],
        "naive": LOOKS["naive"] | {"label": "naive: $P_{cond}$ less 50"},
        "preference": LOOKS["preference"] | {"label": "preference of stronger players, ε"},
    }
    note = f"{RELATIVE} A preference is in points of the chance of making the move."
    return dot_plot(
        table.sort_values("value", ascending=False), series | _truth(table), footnote=note
    )


def plot_verdicts(table: pd.DataFrame) -> Axes:
    """Value against preference. The clearest moves are named, where there is room."""
    table = table.dropna(subset="value")
    with plt.style.context(STYLE):
        ax = plt.subplots(figsize=(7, 5.2))[1]
        ax.axhline(0, color="0.35", lw=0.9)
        ax.axvline(0, color="0.35", lw=0.9)
        for verdict, (colour, marker) in VERDICTS.items():
            moves = table[table["verdict"] == verdict]
            if len(moves):
                x, y = 100 * moves["preference"], 100 * moves["value"]
                ax.plot(x, y, marker, color=colour, label=f"{verdict} ({len(moves):,})")
        ax.set_xlabel("Preference: how much more often stronger players make the move (points)")
        ax.set_ylabel("Value (points of win chance)")
        ax.margins(0.14)
        left, right = ax.get_xlim()
        ax.set_xlim(min(left, -2), max(right, 2))  # so that next to no preference looks it
        ax.legend(loc="lower left", bbox_to_anchor=(0, 1), ncols=4, borderaxespad=0.2)
        _footnote(ax, RELATIVE)
        surprising = table["verdict"].isin(["misleading", "difficult"])
        clearness = (table["value"].abs() / table["se"]) * (1 + 2 * surprising)
        first = table.loc[clearness.nlargest(3 * NAMED).index]
        name_points(ax, 100 * first["preference"], 100 * first["value"], _labels(first), NAMED)
    return ax


def name_points(ax: Axes, x: pd.Series, y: pd.Series, names: list[str], most: int) -> None:
    """Write names beside points, the first first, passing over any for which there is no room."""
    ax.figure.canvas.draw()
    frame = ax.get_window_extent()
    taken: list[Bbox] = []
    markers = [line.get_xydata() for line in ax.lines if line.get_linestyle() == "None"]
    dots = ax.transData.transform(np.vstack(markers))
    places = [(side, (dx, dy)) for dy in (-3, 5, -11) for side, dx in (("left", 6), ("right", -6))]
    for point, name in zip(zip(x, y, strict=True), names, strict=True):
        for side, offset in places:
            label = ax.annotate(name, point, offset, textcoords="offset points", ha=side, size=8)
            label.set(parse_math=False, in_layout=False)
            box = label.get_window_extent()
            free = not box.count_overlaps(taken) and not box.padded(4).count_contains(dots)
            if free and frame.x0 < box.x0 and box.x1 < frame.x1:
                taken.append(box)
                break
            label.remove()
        if len(taken) == most:
            break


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
        ax.set_xlabel(f"{POINTS} (bars: 95% intervals)" if has_bars else POINTS)
        _footnote(ax, footnote)
        ax.legend(loc="lower left", bbox_to_anchor=(0, 1), ncols=2, borderaxespad=0.2)
    return ax


def headline(title: str) -> None:
    """A title over the whole of the current figure, clear of its legend."""
    plt.suptitle(printable(title), x=0.01, ha="left", parse_math=False)


def _footnote(ax: Axes, note: str) -> None:
    under: dict[str, Any] = {"xycoords": ax.xaxis.label, "textcoords": "offset points", "va": "top"}
    ax.annotate(
        textwrap.fill(note, 75), (0.5, 0), (0, -5), ha="center", size=8.5, color="0.35", **under
    ).set_parse_math(False)


def _truth(table: pd.DataFrame) -> dict[str, dict[str, Any]]:
    return {"truth": LOOKS["truth"]} if "truth" in table else {}


def _with_values(table: pd.DataFrame) -> pd.DataFrame:
    if not isinstance(table, pd.DataFrame) or "value" not in table:
        raise InputError("A plot takes a table of results: call move_values or its like first.")
    if table["value"].isna().all():
        raise InputError("Nothing has a value to plot. The table's notes say why.")
    return table.dropna(subset="value")


def _labels(table: pd.DataFrame) -> list[str]:
    """Long names lose their middle, for those that start alike usually differ at the end."""
    names = table["move"].astype(str) if "level" in table else move_names(table)
    for column, joint in ("partner", " + "), ("level", ", "):
        if column in table:
            names = names + joint + table[column].astype(str)
    return [n if len(n) <= 44 else f"{n[:24]}…{n[-19:]}" for n in map(printable, names)]
