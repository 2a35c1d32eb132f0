"""The parts of a report on one's own games, as HTML. Every name in it is escaped."""

from collections.abc import Iterable
from html import escape

import numpy as np
import pandas as pd

from skillbias.games import move_names
from skillbias.text import points
from skillbias.verdicts import MATTERS
from skillbias.words import count

MOST = 4  # sentences of each kind
HABITS = {
    "misleading": " Stronger players have it the wrong way round.",
    "difficult": " Stronger players seem not to have noticed.",
}


def findings(table: pd.DataFrame) -> list[str]:
    """What a table of values shows, in sentences: first where the usual win rate misleads."""
    known = table.dropna(subset="value")
    if known.empty:
        return ["No move can be given a number yet. The table below says why, for each."]
    names = move_names(known)
    known = known.assign(
        name="<b>" + names.map(escape) + "</b>", gap=known["naive"] - known["value"]
    )
    clear = known[known["verdict"].isin(MATTERS)]

    # Blame skill for a gap only where there is plain evidence of who chooses the move.
    lean = np.sign(known["gap"]) * known["preference"] / known["preference_se"]
    biased = known[(known["gap"].abs() >= 0.01) & (lean >= max(2, np.sqrt(2 * np.log(len(known)))))]
    sentences = [
        f"{move.name} looks {100 * abs(move.gap):.1f} points "
        f"{'better' if move.gap > 0 else 'worse'} "
        f"than it is, because {'stronger' if move.gap > 0 else 'weaker'} players choose it: "
        f"{points(move.naive)} with skill left in, {points(move.value)} with skill removed."
        for move in _largest(biased, biased["gap"].abs() / biased["se"])
    ]
    sentences += [
        f"{move.name} really {'helps' if move.value > 0 else 'hurts'}: it is worth "
        f"{points(move.value)} points (probably between {points(move.low)} and "
        f"{points(move.high)}).{HABITS.get(move.verdict, '')}"
        + f" Some of that is likely luck: the best guess is {points(move.shrunk)}."
        * bool(abs(move.shrunk) < 0.75 * abs(move.value))
        for move in _largest(clear, clear["value"].abs() / clear["se"])
    ]
    helps = int((clear["value"] > 0).sum())
    tally = f"{helps:,} clearly above the alternatives and {len(clear) - helps:,} clearly below"
    if clear.empty:
        tally = "none clearly better or worse than the alternatives. That may be for want of games"
    return [*sentences, f"Of {count(len(known), 'move')} with a number, these games show {tally}."]


def placebo_findings(check: pd.DataFrame) -> list[str]:
    """What `placebo_check` shows, in sentences."""
    sentences = []
    for row in check.itertuples():
        who = "stronger" if row.tied_to == "skill" else "more experienced"
        if row.placebos < 2 or row.noise > 0.01:
            sentences.append(f"There are too few games to check moves that {who} players favour.")
            continue
        passed = abs(row.value) <= max(3 * row.noise, 0.0015)
        outcome = "<b>Passed:</b> that is within chance of 0, or too small to matter."
        if not passed:
            outcome = "<b>Some bias is left,</b> so distrust values about this small."
        sentences.append(
            f"Worthless moves that {who} players favour show {points(row.naive)} points with "
            f"skill left in, and {points(row.value)} with skill removed. {outcome}"
        )
    return sentences


def bullets(sentences: Iterable[str], are_html: bool = False) -> str:
    return "<ul>" + "".join(f"<li>{s if are_html else escape(s)}</li>" for s in sentences) + "</ul>"


def sortable(shown: pd.DataFrame) -> str:
    """A table of text that the page's script can sort and search."""
    return shown.to_html(index=False, border=0, classes="sortable", na_rep="")


def _largest(table: pd.DataFrame, size: pd.Series) -> Iterable:
    return table.loc[size.nlargest(MOST).index].itertuples()
