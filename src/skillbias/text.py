"""Tables as people read them on a screen, and as CSV for programs."""

import textwrap

import numpy as np
import pandas as pd

from skillbias.errors import find
from skillbias.support.words import count, printable, some, width
from skillbias.verdicts import MEANINGS, PAIR_MEANINGS

LONG = 30  # rows that the screen shows unasked
NAMES = ["group", "player", "move", "against", "partner", "level"]
ROWS_ARE = {"player": "player", "against": "row", "partner": "pair", "level": "row", "move": "move"}
CAVEATS = (
    "A value is relative to what opponents chose instead. A move that is made because one is "
    "ahead still looks good: no skill correction removes that."
)
KEY = {
    "level": "the group of games",
    "games": "games in which some sides had it and others did not",
    "naive": "the same as value, but with skill left in: the usual win rate, less 50",
    "paper": "naive, corrected for skill by the paper's formula",
    "value": "what it is worth, with the players' skill removed",
    "best guess": "the value, allowing for luck in the estimate (shrinkage)",
    "expected": "what the two choices' overall strengths predict",
    "preference": "how much more often a player one standard deviation stronger makes it",
    "differs": "whether it clearly differs between the groups (Benjamini-Hochberg at 5%)",
}
PLAYER_KEY = {
    "beats": "the share of opponents that the player finished ahead of",
    "skill": "the chance of beating an average player, less 50, allowing for the opposition",
}


def points(fraction: float, digits: int = 1) -> str:
    """A fraction of a win in percentage points, with its sign."""
    if pd.isna(fraction):
        return ""
    signed = f"{100 * fraction:+.{digits}f}"
    return signed if float(signed) else signed[1:]


def readable(table: pd.DataFrame, digits: int = 1, *, best_guess: bool = False) -> pd.DataFrame:
    """The main columns of any of our tables, as text in points. Blank columns are left out."""
    shown = table.filter(["rank", *NAMES]).astype(str).map(printable, na_action="ignore")
    if "group" in table and table["group"].nunique() == 1:
        del shown["group"]
    shown["games"] = table["games"].map("{:,}".format)
    if "win_rate" in table:
        shown["beats"] = table["win_rate"].map("{:.0%}".format)
    numbers = [
        "naive",
        "paper",
        "value",
        "skill",
        "low",
        "high",
        "shrunk",
        "expected",
        "preference",
    ]
    in_points = table.filter(numbers).map(lambda fraction: points(fraction, digits))
    known = table["low"].notna()
    ends = zip(in_points["low"], in_points.pop("high"), strict=True)
    in_points["low"] = [f"{low} to {high}" if low else "" for low, high in ends]
    in_points = in_points.rename(columns={"low": "95% interval", "shrunk": "best guess"})
    shown[in_points.columns] = in_points
    if "differs" in table:
        shown["differs"] = np.where(table["differs"], "yes", "no")
    if "verdict" in table:
        shown["verdict"] = table["verdict"].where(known, "")
    shown["note"] = table.get("note", "")
    if not best_guess:
        shown = shown.drop(columns="best guess", errors="ignore")
    return shown.loc[:, shown.ne("").any()]


def sorted_by(table: pd.DataFrame, column: str) -> pd.DataFrame:
    """Numbers from the largest, and text from A. A leading minus turns that round."""
    asked = column.removeprefix("-")
    name = find("shrunk" if asked.startswith("best") else asked, table.columns, "column")
    ascending = name == "rank" or not pd.api.types.is_numeric_dtype(table[name])
    return table.sort_values(name, ascending=ascending != column.startswith("-"), kind="stable")


def clearest(table: pd.DataFrame, most: int) -> pd.DataFrame:
    """At most this many rows with a value: those with the clearest verdicts, then the most played.

    Of values by group, a move's levels stay together.
    """
    known = table.dropna(subset="value")
    if "level" in table:
        order = known.sort_values("p", kind="stable")
        move = order.groupby(["group", "move"], sort=False).ngroup()
        return known[known.index.isin(order.index[move <= move.iloc[:most].max()])]
    surprise = (known["value"] - known.get("expected", 0)).abs() / known["se"]
    has_verdict = known.get("verdict", pd.Series("unclear", known.index)) != "unclear"
    first = surprise.where(has_verdict).rank(ascending=False, method="first") <= most * 2 // 3
    order = pd.DataFrame({"first": first, "games": known["games"]}).nlargest(
        most, ["first", "games"]
    )
    return known[known.index.isin(order.index)]


def screen(
    table: pd.DataFrame, top: int | None = None, is_sorted: bool = False, against: str | None = None
) -> str:
    """The rows with numbers; then the others; then a key. `top` is how many rows, or 0 for all."""
    of_players = "player" in table
    is_known = table["rank" if of_players else "value"].notna()
    known, most = table[is_known], LONG if top is None else top or len(table)
    chosen = known.head(most) if is_sorted or of_players else clearest(known, most)
    if not is_sorted and not table.columns.isin(["player", "against", "level"]).any():
        chosen = chosen.sort_values("games", ascending=False, kind="stable")
    shown = readable(chosen, digits=1 if of_players else 2, best_guess=True)
    opponent = "an opponent" if against is None else f"an opponent who has {against!r}"
    parts = []
    if len(chosen):
        parts.append(f"In percentage points: +3 turns a 50% chance of beating {opponent} into 53%.")
        parts.append(_aligned(shown))
    if len(chosen) < len(known):
        which = "first" if is_sorted or of_players else "clearest and most played"
        parts.append(
            f"These are the {len(chosen):,} {which} of {len(known):,} rows. For the rest add "
            "--top 0, --sort COLUMN or --format csv."
        )
    for note, rows in table[~is_known].groupby("note"):
        names = rows.filter(NAMES[1:]).astype(str).agg(" / ".join, axis=1)
        listed = some(names, len(names) if top == 0 else 12)
        kind = next(noun for column, noun in ROWS_ARE.items() if column in table)
        parts.append(_wrap(f"{count(len(rows), kind)} without numbers, {note}: {listed}"))
    if len(chosen):
        key = [(k, v) for k, v in (PLAYER_KEY if of_players else KEY).items() if k in shown]
        verdicts = set(shown.get("verdict", ()))
        meanings = MEANINGS | PAIR_MEANINGS
        if "against" in table:
            meanings["unclear"] = (
                "no real counter was found: their overall strengths could explain it"
            )
        key += [(k, v) for k, v in meanings.items() if k in verdicts]
        parts.append("\n".join(f"{word:<12}{meaning}" for word, meaning in key))
        if "partner" in table:
            parts.append("A combo's value is what the two add together, beyond each one alone.")
        elif "preference" in shown:
            parts.append(_wrap(CAVEATS))
    return "\n\n".join(parts) + "\n"


def to_csv(table: pd.DataFrame) -> str:
    """CSV in which no text can run as a formula: such a cell gains a leading apostrophe."""

    def defuse(cell: object) -> object:
        risky = isinstance(cell, str) and cell.startswith(("=", "+", "-", "@", "\t", "\r"))
        return f"'{cell}" if risky else cell

    words = [name for name in table if not pd.api.types.is_numeric_dtype(table[name])]
    safe = table.assign(**{name: table[name].map(defuse) for name in words})
    return safe.to_csv(index=False, lineterminator="\n")


def _aligned(shown: pd.DataFrame) -> str:
    columns = []
    for name, cells in shown.items():
        lines = [name, "-" * len(name), *cells]
        widest = max(map(width, lines))
        gaps = [" " * (widest - width(line)) for line in lines]
        is_text = name in (*NAMES, "verdict", "note")
        columns.append([a + b if is_text else b + a for a, b in zip(lines, gaps, strict=True)])
    return "\n".join("  ".join(row).rstrip() for row in zip(*columns, strict=True))


def _wrap(paragraph: str) -> str:
    return textwrap.fill(paragraph, 100, break_on_hyphens=False)
