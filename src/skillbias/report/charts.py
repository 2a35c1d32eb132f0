"""The geometry of the report's charts, which charts.html draws as SVG.

Across is in percent and down is in pixels, so that text keeps its size on a phone. Each name has
its own lines above its marks, so that none is ever cut short.
"""

from typing import Any

import numpy as np
import pandas as pd

from skillbias.questions.matchups import by_strength
from skillbias.support.words import printable, width

LINE, LETTERS = 16, 38  # a line's height, and the letters that fit across a phone


def dots(table: pd.DataFrame, names: pd.Series) -> dict[str, Any]:
    """A row for each value, with its interval, and its naive value if it has one."""
    marks = 100 * table.filter(["naive", "value", "low", "high"])
    left, right = min(marks.min(axis=None), -1), max(marks.max(axis=None), 1)
    step = next(step for step in (1, 2, 5, 10, 20, 50, 100) if (right - left) / step <= 7)
    ticks = np.arange(np.ceil(left / step), np.floor(right / step) + 1).astype(int) * step

    def across(x: Any) -> Any:
        return np.round(5 + 90 * (x - left) / (right - left), 2)

    rows, height = _rows(list(names), below=20)
    for row, places in zip(rows, across(marks).to_dict("records"), strict=True):
        row.update(places)
    return {"rows": rows, "height": height, "ticks": dict(zip(ticks, across(ticks), strict=True))}


def grid(matchups: pd.DataFrame) -> dict[str, Any]:
    """A row for each choice, the strongest first, and a cell for each opponent."""
    order = by_strength(matchups)
    rows, height = _rows([f"{n}. {name}" for n, name in enumerate(order, 1)], below=28)
    for cell in matchups.dropna(subset="value").to_dict("records"):
        place = {"column": order.index(cell["against"]), "shade": min(abs(cell["shrunk"]) / 0.3, 1)}
        rows[order.index(cell["move"])].setdefault("cells", []).append(cell | place)
    return {"rows": rows, "height": height, "step": 100 / len(order)}


def _rows(names: list[str], below: int) -> tuple[list[dict[str, Any]], int]:
    """Each name's lines, where they start (`top`), and where its marks go (`y`)."""
    rows, top = [], 22
    for name in names:
        lines = _wrapped(printable(name))
        rows.append({"lines": lines, "top": top, "y": top + LINE * len(lines) + 3})
        top += LINE * len(lines) + below
    return rows, top + 4


def _wrapped(name: str) -> list[str]:
    """Break after a space where there is one. textwrap would take a wide letter for a narrow."""
    lines = [""]
    for letter in name:
        if width(lines[-1] + letter) > LETTERS:
            cut = lines[-1].rfind(" ") + 1 or len(lines[-1])
            lines[-1:] = lines[-1][:cut], lines[-1][cut:]
        lines[-1] += letter
    return lines
