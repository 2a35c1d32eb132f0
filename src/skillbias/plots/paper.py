"""The paper's Figures 3 and 4."""

import pandas as pd
from matplotlib.axes import Axes

from skillbias.plots.dots import dot_plot
from skillbias.plots.style import LOOKS, RELATIVE, truth_series


def plot_halves(table: pd.DataFrame) -> Axes:
    """The paper's Figure 3, from `compare_halves`: all games against the stronger half."""
    series = {
        "all": LOOKS["value"] | {"label": "value in all games"},
        "stronger": {"color": "#D55E00", "marker": "v", "label": "value in the stronger half"},
    }
    return dot_plot(table.sort_values("all", ascending=False), series | truth_series(table))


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
        table.sort_values("value", ascending=False), series | truth_series(table), footnote=note
    )
