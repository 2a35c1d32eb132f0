"""Which picture a command's --plot draws."""

import pandas as pd
from matplotlib.axes import Axes

from skillbias.plots.dots import before_and_after, dot_plot
from skillbias.plots.grid import plot_matchups
from skillbias.plots.style import LOOKS, RELATIVE, with_values
from skillbias.plots.timing import plot_timing


def plot_any(table: pd.DataFrame, against: str | None = None) -> Axes:
    """The picture for whichever question `table` answers."""
    if "against" in table:
        return plot_matchups(table)
    if "skill_removed" in table:
        return plot_timing(table)
    if "player" in table:
        best = (
            table.dropna(subset="rank")
            .head(25)
            .rename(columns={"player": "move", "skill": "value"})
        )
        series = {"value": LOOKS["value"] | {"label": "skill"}}
        return dot_plot(with_values(best), series, footnote="Against an average player.")
    footnote = RELATIVE if against is None else f"Each value is relative to {against!r}."
    if "partner" in table:
        footnote = "Each value is what the two add together, beyond each one alone."
    return before_and_after(table, footnote=footnote)
