"""What the tables show, in a player's words. Each sentence is HTML, with every name escaped."""

from collections.abc import Iterable
from html import escape

import numpy as np
import pandas as pd

from skillbias.games import move_names
from skillbias.questions.groups import ALL
from skillbias.support.words import count, printable
from skillbias.text import chance, points
from skillbias.verdicts import MATTERS

GOAL = 0.02  # the margin that counts as enough games, here and in the notebooks
MOST_NAMED = 8
FORM = "each player's last three results (<code>--control form</code>)"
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
    names = move_names(table, always=table["group"].nunique() > 1).map(_bold)
    known = table.assign(name=names).dropna(subset="value").sort_values("shrunk", ascending=False)
    if known.empty:
        return ["No move can be given a number yet. The table below says why, for each."]
    clear = known[known["verdict"].isin(MATTERS) & (known["value"] * known["shrunk"] > 0)]
    if clear.empty:
        opening = "No move is clearly better or worse than the others."
        return [" ".join([opening, *_likeliest(known)]), *_illusions(known)]
    helps, hurts = clear[clear["value"] > 0], clear[clear["value"] < 0].iloc[::-1]
    return [_extreme("Best", "helps", helps), _extreme("Worst", "hurts", hurts), *_illusions(known)]


def _likeliest(known: pd.DataFrame) -> list[str]:
    """For each column, its two likeliest best moves, but never one that seems to hurt."""
    sentences = []
    for column, moves in known.dropna(subset="chance_best").groupby("group"):
        top = moves.sort_values("chance_best", ascending=False, kind="stable").head(2)
        top = top[((top["shrunk"] > 0) & (top["value"] > 0)).cummin()]
        chances = top["chance_best"].map(chance).map(escape)
        named = [f"{_bold(move)} ({p})" for move, p in zip(top["move"], chances, strict=True)]
        if named:
            joint = " and " if chances.nunique() == 1 else ", then "
            sentences.append(f"The likeliest best {_text(column)}: {joint.join(named)}.")
            sentences += _doubt(top["note"].iloc[0])
    return sentences


def _extreme(label: str, verb: str, moves: pd.DataFrame) -> str:
    """All its numbers are the best guess's."""
    if moves.empty:
        return f"No move clearly {verb}."
    move, *others = moves.itertuples()
    how = "really" if round(move.shrunk_low, 3) * round(move.shrunk_high, 3) > 0 else "probably"
    sentence = (
        f"{label}: {move.name} {how} {verb}. Its best guess is {points(move.shrunk)} points, "
        f"likely between {points(move.shrunk_low)} and {points(move.shrunk_high)}, from "
        f"{count(move.games, 'game')}.{HABITS.get(move.verdict, '')}"
    )
    sentence = " ".join([sentence, *_doubt(move.note)])
    if not others:
        return sentence
    verdict = "good" if verb == "helps" else "bad"
    return f"{sentence} Also clearly {verdict}: {_all(moves['name'].iloc[1:])}."


def _doubt(note: str) -> list[str]:
    return [f"(Note: {escape(printable(note))}.)"] if note else []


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


def strongest(players: pd.DataFrame, min_games: int, *, in_teams: bool = False) -> str:
    """`players` is from `players.ranked`."""
    ranked = players.dropna(subset="rank")
    if ranked.empty:
        return f"Nobody has the {min_games} games that a place in the ranking takes."
    tied, rest = ranked[ranked["rank"] == 1], ranked[ranked["rank"] > 1]
    first, names = tied.iloc[0], _all(tied["player"].map(_bold))
    who = f"Strongest player: {names}, who" if len(tied) == 1 else f"Tied for strongest: {names}."
    sentence = f"{who}{' Each' * (len(tied) > 1)} {_strength(first, in_teams)}."
    if len(tied) == 1 and len(rest):
        second = rest.iloc[0]
        if first["chance"] - second["chance"] < np.hypot(_margin(first), _margin(second)):
            sentence += f" The lead over {_bold(second['player'])} may be luck."
    too_new = players["player"][players["rank"].isna() & (players["chance"] > first["chance"])]
    if len(too_new):
        sentence += (
            f" Rated higher, but too new to count with under {min_games} games: "
            f"{_all(too_new.map(_bold))}."
        )
    return sentence


def _strength(player: pd.Series, in_teams: bool) -> str:
    if in_teams:
        added = points(player["chance"] - 0.5)
        return f"would add about {added} points to an average team's chance of winning"
    return f"would beat an average player about {escape(chance(player['chance']))} of the time"


def enough_games(advice: pd.DataFrame) -> str:
    """`advice` is from `games_needed`, for the margin `GOAL`. A typical move is the median one."""
    known = advice.dropna(subset=["margin", "more_games"])
    if known.empty:
        return "Enough games? Not yet: moves need more games, and players who vary their choices."
    margin, more = known["margin"].median(), known["more_games"].median()
    typical = f"a typical move's value is known to ±{100 * margin:.1f} points"
    if margin <= GOAL:
        return f"Enough games? Yes: {typical}."
    return (
        f"Enough games? {'Only for big effects' if margin <= 0.1 else 'Not yet'}: {typical}. "
        f"±{100 * GOAL:.0f} would take about {max(float(f'{more:.2g}'), 1):,.0f} more."
    )


def handicaps(margins: pd.DataFrame) -> list[str]:
    """From the values by margin: the largest clear head start, in the game's own points."""
    clear = margins[margins["verdict"].isin(MATTERS)]
    if clear.empty:
        return []
    move = clear.loc[clear["handicap"].abs().idxmax()]
    return [
        f"By the scores, {_bold(move_names(margins)[move.name])} would be fair if it "
        f"{'got' if move['handicap'] > 0 else 'gave up'} about {abs(move['handicap']):,.1f} of the "
        "game's own points."
    ]


def differences(table: pd.DataFrame) -> str:
    """From `values_by`: what newness is worth, and the moves whose value differs by level."""
    overall = table["move"] == ALL
    sentences = [
        f"A {_text(row.group)} that is new to its player is worth {points(row.value)} points "
        f"({points(row.low)} to {points(row.high)}) against a practised one."
        for row in table[overall].dropna(subset="value").itertuples()
    ]
    moves = table[~overall].dropna(subset="p").drop_duplicates(["group", "move"])
    differing = move_names(moves)[moves["differs"]].map(_bold)
    if len(moves):
        found = _all(differing) if len(differing) else "none"
        among = count(len(moves), "move")
        sentences.append(f"Of {among} that can be compared, the value clearly differs for {found}.")
    return " ".join(sentences) or "No move has enough games at two levels."


def given_the_standing(table: pd.DataFrame) -> str:
    """From `timed_values`: the events that it clearly pays, or costs, to make first."""
    found = [
        f"clearly {verb}: {_all(moves.map(_bold))}"
        for verdict, verb in {"good": "helps", "bad": "hurts"}.items()
        if len(moves := table["move"][table["verdict"] == verdict])
    ]
    said = "; it ".join(found) or "matters clearly for none"
    return f"Between sides that stood equally well, making an event first {said}."


def is_biased(check: pd.DataFrame) -> pd.Series:
    """The kinds of placebo in `placebo_check` that clearly show a value."""
    return _is_checked(check) & (check["value"].abs() > np.maximum(3 * check["noise"], 0.0015))


def _is_checked(check: pd.DataFrame) -> pd.Series:
    return (check["placebos"] >= 2) & (check["noise"] <= 0.01)


def placebo_findings(check: pd.DataFrame) -> list[str]:
    """What `placebo_check` shows."""
    sentences = []
    for row in check.assign(checked=_is_checked(check), biased=is_biased(check)).itertuples():
        which = PLACEBOS[row.tied_to]
        if not row.checked:
            sentences.append(f"There are too few games to check moves {which}.")
            continue
        outcome = "<b>Passed:</b> that is within chance of 0, or too small to matter."
        if row.biased:
            remedy = f", or allow for {FORM}" if row.tied_to == "results" else ""
            outcome = f"<b>Some bias is left,</b> so distrust values about this small{remedy}."
        sentences.append(
            f"As a check, we made up worthless moves {which}. They show {points(row.naive)} points "
            f"with skill left in, and {points(row.value)} with skill removed. {outcome}"
        )
    return sentences


def remedy(before: float, check: pd.DataFrame) -> str:
    """What allowing for form did to the placebos that follow a loss."""
    after = check.set_index("tied_to")["value"]["results"]
    return (
        f"As a check, we made up worthless moves {PLACEBOS['results']}. They showed "
        f"{points(before)} points, so this page also allows for {FORM}. "
        f"They now show {points(after)}."
    )


def bullets(sentences: Iterable[str], are_html: bool = False) -> str:
    return "<ul>" + "".join(f"<li>{s if are_html else escape(s)}</li>" for s in sentences) + "</ul>"


def sortable(shown: pd.DataFrame) -> str:
    """A table of text, as HTML."""
    return shown.to_html(index=False, border=0, classes="sortable", na_rep="")


def _all(names: Iterable[str]) -> str:
    *first, last = names
    if len(first) >= MOST_NAMED:
        first, last = first[: MOST_NAMED - 1], f"{len(first) + 2 - MOST_NAMED:,} more in the table"
    return f"{', '.join(first)} and {last}" if first else last


def _text(name: object) -> str:
    return f"<bdi>{escape(printable(str(name)))}</bdi>"


def _bold(name: object) -> str:
    return f"<b>{_text(name)}</b>"


def _margin(player: pd.Series) -> float:
    return (player["chance_high"] - player["chance_low"]) / 2
