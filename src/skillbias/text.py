"""Tables as people read them on a screen, and as CSV and JSON for programs."""

import textwrap

import pandas as pd

from skillbias.verdicts import MEANINGS
from skillbias.words import count

CAVEATS = (
    "A value is relative to what opponents chose instead. A move that is made because one is "
    "ahead still looks good: no skill correction removes that."
)


def points(fraction: float, digits: int = 1) -> str:
    """A fraction of a win in percentage points, with its sign."""
    if pd.isna(fraction):
        return ""
    signed = f"{100 * fraction:+.{digits}f}"
    return signed if float(signed) else signed[1:]


def readable(table: pd.DataFrame, digits: int = 1) -> pd.DataFrame:
    """The main columns of `move_values`, as text in points. Blank columns are left out."""
    shown = table[["group", "move"] if table["group"].nunique() > 1 else ["move"]].copy()
    shown["games"] = table["games"].map("{:,}".format)
    for column in ("naive", "paper", "value", "low", "high", "preference"):
        shown[column] = table[column].map(lambda fraction: points(fraction, digits))
    interval = (shown.pop("low") + " to " + shown.pop("high")).where(table["value"].notna(), "")
    shown.insert(shown.columns.get_loc("value") + 1, "95% interval", interval)
    shown["verdict"] = table["verdict"].where(table["value"].notna(), "")
    shown["note"] = table["note"]
    return shown.loc[:, shown.ne("").any()]


def screen(table: pd.DataFrame) -> str:
    """The moves with numbers, the most played first; then the others; then a key."""
    table = table.sort_values("games", ascending=False, kind="stable")
    table = table.assign(move=table["move"].map(_printable), group=table["group"].map(_printable))
    known = table["value"].notna()
    parts = []
    if known.any():
        shown = readable(table[known], digits=2)
        parts += [
            "In percentage points: +3 turns a 50% chance of beating an opponent into 53%.",
            _aligned(shown),
        ]
    for note, moves in table[~known].groupby("note"):
        names = "; ".join(moves["move"])
        parts.append(_wrap(f"{count(len(moves), 'move')} without numbers, {note}: {names}"))
    if known.any():
        key = {
            "games": "games in which some players made the move and others did not",
            "naive": "how often it beats opponents without it, less 50 (allowing for any controls)",
            "paper": "the same, corrected for skill by the paper's formula",
            "value": "what the move itself is worth, with the players' skill removed",
            "preference": "how much more often a player one standard deviation stronger makes it",
        }
        lines = [(k, v) for k, v in key.items() if k in shown]
        lines += [(k, v) for k, v in MEANINGS.items() if k in set(shown["verdict"])]
        parts += ["\n".join(f"{word:<12}{meaning}" for word, meaning in lines), _wrap(CAVEATS)]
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
        side = "<" if name in ("group", "move", "verdict", "note") else ">"
        width = max(len(name), cells.str.len().max())
        columns.append([f"{cell:{side}{width}}" for cell in [name, "-" * len(name), *cells]])
    return "\n".join("  ".join(row).rstrip() for row in zip(*columns, strict=True))


def _printable(name: str) -> str:
    """Line breaks and terminal codes in a name are shown, not obeyed."""
    return "".join(letter if letter.isprintable() else repr(letter)[1:-1] for letter in name)


def _wrap(paragraph: str) -> str:
    return textwrap.fill(paragraph, 100, break_on_hyphens=False)
