"""What the tables show, in a player's words. Each sentence is HTML, with every name escaped."""

from collections.abc import Iterable
from html import escape
from typing import Any

import numpy as np
import pandas as pd

from skillbias.games import move_names
from skillbias.support.words import printable
from skillbias.text import points
from skillbias.verdicts import MATTERS

HABITS = {
    "misleading": " Stronger players have it the wrong way round.",
    "difficult": " Stronger players seem not to have noticed.",
}
PLACEBOS = {
    "skill": "that stronger players favour",
    "experience": "that more experienced players favour",
    "results": "that players turn to after a loss",
}


def findings(table: pd.DataFrame) -> list[str]:
    """The best and the worst move by best guess, and what only looks good or bad."""
    known = table.dropna(subset="value")
    if known.empty:
        return ["No move can be given a number yet. The table below says why, for each."]
    known = known.assign(name=move_names(table).map(_bold)).sort_values("shrunk", ascending=False)
    clear = known[known["verdict"].isin(MATTERS)]
    if clear.empty:
        top = known.iloc[0]
        sentences = [
            "No move is clearly better or worse than the others. If you must bet, take "
            f"{top['name']} (best guess {points(top['shrunk'])} points), but its lead may be luck."
        ]
    else:
        helps, hurts = clear[clear["value"] > 0], clear[clear["value"] < 0].iloc[::-1]
        sentences = [_extreme("Best", "helps", helps), _extreme("Worst", "hurts", hurts)]
    return sentences + _illusions(known)


def _extreme(label: str, verb: str, moves: pd.DataFrame) -> str:
    if moves.empty:
        return f"No move clearly {verb}."
    move = next(moves.itertuples())
    others = f" So do {len(moves) - 1:,} more." if len(moves) > 2 else ""
    if len(moves) == 2:
        others = f" So does {moves['name'].iloc[1]}."
    return (
        f"{label}: {move.name} really {verb}, by about {100 * abs(move.shrunk):.1f} points. Its "
        f"{move.games:,} games put it between {points(move.low)} and {points(move.high)}."
        f"{others}{HABITS.get(move.verdict, '') if len(moves) == 1 else ''}"
    )


def _illusions(known: pd.DataFrame) -> list[str]:
    """The move whose win rate flatters it most clearly, and the one that it wrongs."""
    gap = known["naive"] - known["value"]
    # Blame skill for a gap only where there is plain evidence of who chooses the move.
    lean = np.sign(gap) * known["preference"] / known["preference_se"]
    plain = (gap.abs() >= 0.01) & (lean >= max(2, np.sqrt(2 * np.log(len(known)))))
    has_verdict = known["verdict"] == np.where(gap > 0, "overrated", "underrated")
    order = known.assign(has_verdict=has_verdict, size=gap.abs() / known["se"])
    order = order[plain | has_verdict].sort_values(["has_verdict", "size"], ascending=False)
    return [
        f"{move.name} looks {looks} than it is, because {who} players choose it: "
        f"{points(move.naive)} with skill left in, {points(move.value)} with skill removed."
        for sign, looks, who in [(1, "better", "stronger"), (-1, "worse", "weaker")]
        for move in order[sign * gap[order.index] > 0].head(1).itertuples()
    ]


def strongest(players: pd.DataFrame, min_games: int) -> str:
    """`players` is from `players.ranked`."""
    ranked = list(players.dropna(subset="rank").head(2).itertuples())
    if not ranked:
        return f"Nobody has the {min_games} games that a place in the ranking takes."
    first, *rest = ranked
    sentence = (
        f"Strongest player: {_bold(first.player)}, who would beat an average player about "
        f"{0.5 + first.skill:.0%} of the time."
    )
    if rest and first.skill - rest[0].skill < np.hypot(_margin(first), _margin(rest[0])):
        return f"{sentence} The lead over {_bold(rest[0].player)} may be luck."
    return sentence


def enough_games(margin: float, more: dict[int, float]) -> str:
    """`margin` is a typical move's, and `more` the games still needed for a few margins."""
    if np.isnan(margin):
        return "Enough games? Not yet: moves need more games, and players who vary their choices."
    answer = "Yes" if margin <= 0.02 else "Only for big effects" if margin <= 0.1 else "Not yet"
    sentence = f"Enough games? {answer}: a typical move is known to ±{100 * margin:.0f} points."
    for goal, games in more.items():
        if games > 0 and goal / 100 < 0.8 * margin and answer != "Yes":
            return f"{sentence} For ±{goal}, play about {float(f'{games:.2g}'):,.0f} more."
    return sentence


def placebo_findings(check: pd.DataFrame) -> list[str]:
    """What `placebo_check` shows."""
    sentences = []
    for row in check.itertuples():
        which = PLACEBOS[row.tied_to]
        if row.placebos < 2 or row.noise > 0.01:
            sentences.append(f"There are too few games to check moves {which}.")
            continue
        outcome = "<b>Passed:</b> that is within chance of 0, or too small to matter."
        if abs(row.value) > max(3 * row.noise, 0.0015):
            remedy = ", or add <code>--control form</code>" if row.tied_to == "results" else ""
            outcome = f"<b>Some bias is left,</b> so distrust values about this small{remedy}."
        sentences.append(
            f"Worthless moves {which} show {points(row.naive)} points with skill left in, and "
            f"{points(row.value)} with skill removed. {outcome}"
        )
    return sentences


def bullets(sentences: Iterable[str], are_html: bool = False) -> str:
    return "<ul>" + "".join(f"<li>{s if are_html else escape(s)}</li>" for s in sentences) + "</ul>"


def sortable(shown: pd.DataFrame) -> str:
    """A table of text, as HTML."""
    return shown.to_html(index=False, border=0, classes="sortable", na_rep="")


def _bold(name: object) -> str:
    return f"<b><bdi>{escape(printable(str(name)))}</bdi></b>"


def _margin(player: Any) -> float:
    return (player.high - player.low) / 2
