"""The sentences about moves. Each function takes a result's lines, best first."""

import numpy as np
import pandas as pd

from skillbias import verdicts
from skillbias.support.words import count, listing, noun
from skillbias.tables import chance, points
from skillbias.tool.present.answers import levels
from skillbias.tool.present.answers.findings import in_words, worth
from skillbias.tool.present.answers.phrases import about, name, names
from skillbias.tool.questions.timing import NO_STANDING, TRUST
from skillbias.tool.results.notes import SKILL_LEFT, WITHHELD, has
from skillbias.tool.results.result import Kind, Result

MOST_NAMED = 4  # columns that get a sentence of their own, and moves that get a count of games
KNOWN = 0.95  # the chance of being the best, from which that is known
STILL_IN_IT = (
    "The opponents have no ratings, so their skill is still in these numbers: a move that is kept "
    "for weak opponents looks too good."
)
HABITS = {
    "misleading": "Stronger players have {} the wrong way round.",
    "difficult": "Stronger players seem not to have noticed {}.",
}


def sentences(result: Result, lines: pd.DataFrame) -> list[str]:
    """The first answers the question. The others say what is best, and what to do next."""
    rows = lines.dropna(subset="guess")
    if rows.empty:
        why = lines["remark"].mode()[0].removeprefix("cannot be estimated: ")
        return [f"{_which_games(result)}Nothing can be given a number yet: {why}."]
    own = rows[~rows["is_theirs"]]
    write = {Kind.VALUES: _values, Kind.MATCHUPS: _matchups, Kind.COMBOS: _combos}
    write |= {Kind.EVENTS: _events, Kind.LEVELS: levels.sentences}
    first, *rest = write[result.kind](result, own if len(own) else rows)
    first = _which_games(result) + first
    return [f"{STILL_IN_IT} {first}" if has(own, SKILL_LEFT).any() else first, *rest]


def _which_games(result: Result) -> str:
    games = f" ({count(result.facts['games'], 'game')})" if "games" in result.facts else ""
    if too_new := result.facts.get("too_new"):
        return (
            f"Version {name(too_new)} has too few games to judge. This is the earlier answer, for "
            f"version {name(result.version)}{games}, whose rules may no longer hold: "
        )
    scores = ", by the scores" * (result.unit.is_margin and result.kind == Kind.VALUES)
    if not result.version:
        return "By the scores: " * bool(scores)
    return f"In version {name(result.version)}{games}{scores}: "


def _values(result: Result, rows: pd.DataFrame) -> list[str]:
    thing = noun(rows["group"].iloc[0]) if rows["group"].nunique() == 1 else "choice"
    found = in_words(rows, thing, f" beside {name(result.reference)}" * bool(result.reference))
    scores, change = result.related.get("scores"), result.related.get("change")
    said = [found]
    if scores and result.version:  # one version has few games, and scores say more than wins
        then = " of that version" * bool(result.facts.get("too_new"))
        said += [f"By the scores{then}, {sentence}" for sentence in leaders(scores)]
    else:
        said += leaders(result)
    said += levels.changes(change) if change else []
    if not result.unit.is_margin:
        said += [*_habits(rows), *_illusions(rows)]
    if result.facts.get("too_new"):  # advice is only for rules that hold
        return said
    said += _missed_by_wins(result, scores, thing) if scores else []
    said += (
        handicap(scores, result) if scores else handicap(result) if result.unit.is_margin else []
    )
    if scores and result.version:
        lines = scores.lines.sort_values("guess", ascending=False).dropna(subset="guess")
        return said + [f"By the scores: {sentence}" for sentence in more_games(lines)]
    return said + more_games(rows)


def _missed_by_wins(wins: Result, scores: Result, thing: str) -> list[str]:
    lines = scores.lines.sort_values("guess", ascending=False)
    missed = lines["name"].isin(wins.lines["name"][~wins.lines["is_found"]]) & ~lines["is_theirs"]
    found = lines[missed & lines["is_found"]]
    return [f"The scores find what wins miss: {in_words(found, thing)}"] if len(found) else []


def leaders(result: Result) -> list[str]:
    """Each column's first move, with its chance of being the best."""
    rows = result.lines.dropna(subset="guess").sort_values("guess", ascending=False, kind="stable")
    rows = rows if rows["is_theirs"].all() else rows[~rows["is_theirs"]]
    said = []
    for column in rows.groupby("group")["games"].sum().nlargest(MOST_NAMED).index:
        own = rows[rows["group"] == column]
        first = own.iloc[0]
        is_whole = own["chance_best"].sum() > 0.999  # or else its leader may have been left out
        if not is_whole and first["is_found"]:
            said.append(f"{name(first['name'])} is worth {worth(first, result.unit)}.")
        elif is_whole and first["guess"] > 0 and not has(own, WITHHELD).iloc[0]:
            leads = "leads" if first["is_found"] else "leads so far"
            move = first["name"] if first["move"].isdigit() else first["move"]
            said.append(
                f"{name(move)} {leads}, at {worth(first, result.unit)}. Its chance of "
                f"being the best {noun(column)} is {chance(first['chance_best'])}."
            )
    return said


def _habits(rows: pd.DataFrame) -> list[str]:
    return [
        words.format(names(moves))
        for verdict, words in HABITS.items()
        if len(moves := rows["name"][(rows["verdict"] == verdict) & rows["is_found"]])
    ]


def _illusions(rows: pd.DataFrame) -> list[str]:
    """The move that skill flatters most clearly, and the one that it wrongs."""
    gap = rows["naive"] - rows["value"]
    # Blame skill only where it is clear who chooses the move, and the move does look that way.
    is_chosen = verdicts.clear(verdicts.two_sided(rows["preference"], rows["preference_se"]))
    is_chosen &= (gap * rows["preference"] > 0) & (rows["games"] >= verdicts.FEWEST_FOR_PREFERENCE)
    looks = np.sign(gap) * rows["naive"] > np.maximum(2 * rows["se"], np.sign(gap) * rows["guess"])
    order = (gap.abs() / rows["se"])[is_chosen & looks & (gap.abs() >= 0.01)].sort_values()[::-1]
    return [
        f"{name(move.name)} looks {better} than it is, because {who} players choose it: "
        f"{points(move.naive)} uncorrected, {points(move.guess)} with their skill removed."
        for sign, better, who in [(1, "better", "stronger"), (-1, "worse", "weaker")]
        for move in rows.loc[order.index[sign * gap[order.index] > 0][:1]].itertuples()
    ]


def more_games(rows: pd.DataFrame) -> list[str]:
    """The further games that would probably settle each move that is still open."""
    still_open = rows[rows["is_open"]]
    counted = still_open.dropna(subset="to_settle").sort_values("to_settle", kind="stable")
    if counted.empty:
        words = f"For {names(still_open['name'])}, more of the same games may not help."
        return [words] * bool(len(still_open))
    counts = [f"{about(row.to_settle)} for {name(row.name)}" for row in counted.itertuples()]
    counts[0] = counts[0].replace(" for ", " more games for ", 1)
    if len(counts) > MOST_NAMED:
        rest = f"up to {about(counted['to_settle'].max())} for the other {len(counts) - 3:,}"
        counts[3:] = [rest]
    is_known = rows["group"].nunique() == 1 and rows["chance_best"].max() >= KNOWN
    what = "To settle what helps, hurts or is about average"
    what = "The best is already known. To settle the rest" if is_known else what
    return [f"{what} would probably take {listing(counts)}."]


def handicap(margins: Result, wins: Result | None = None) -> list[str]:
    """The largest clear head start in the scores, if the `wins` show it too."""
    found = margins.lines[margins.lines["is_found"]]
    if wins is not None:
        by_wins = wins.lines[wins.lines["is_found"]].set_index("name")["guess"]
        found = found[found["name"].map(by_wins) * found["guess"] > 0]
    is_log = any(note.code == "log" for note in margins.notes)  # whose owner sets no rules
    if found.empty or margins.reference or (is_log and wins is not None):
        return []
    move = found.loc[found["handicap"].abs().idxmax()]
    is_added = (move["handicap"] > 0) != margins.unit.lowest_wins
    alone = f" If the others get no handicap, make that {abs(move['guess']):,.1f}."
    return [
        f"To make {name(move['name'])} fair, {'add' if is_added else 'take'} about "
        f"{abs(move['handicap']):,.1f} of the game's own points "
        f"{'to' if is_added else 'off'} its player's score."
        + alone
        * bool(abs(move["guess"]) > 1.1 * abs(move["handicap"]))
    ]


def _matchups(result: Result, rows: pd.DataFrame) -> list[str]:
    real, first = rows[rows["is_found"]], rows.iloc[0]
    is_ahead = real["guess"] > real["expected"]
    winners = real["move"].where(is_ahead, real["against"])
    losers = real["against"].where(is_ahead, real["move"])
    found = names(winners + " counters " + losers) or "No choice clearly counters another"
    guess, least, most = (chance(0.5 + first[end]) for end in ("guess", "least", "most"))
    edge = f"wins about {guess} ({least} to {most})"
    edge = f"is ahead by {worth(first, result.unit)}" if result.unit.is_margin else edge
    lopsided = "The most lopsided matchup: " * (len(rows) > 1)
    return [
        f"{lopsided}{name(first['move'])} {edge} against {name(first['against'])}, between equal "
        "players.",
        f"{found}. To counter is to do better than the two choices' overall strengths predict.",
    ]


def _combos(result: Result, rows: pd.DataFrame) -> list[str]:
    return [in_words(rows, "pair", " beyond what each half does alone")]


def _events(result: Result, rows: pd.DataFrame) -> list[str]:
    """The event that is worth most, what the standing holds, and how far to trust it."""
    found = rows[rows["is_found"]]
    top = (found if len(found) else rows).head(1)
    trust = [f"{n.text.capitalize()}." for n in [*TRUST, NO_STANDING] if has(top, n.code).any()]
    others = found.iloc[1:]
    doubted = others["name"][has(others, TRUST[0].code) | has(others, NO_STANDING.code)]
    if len(doubted):
        trust.append(f"For {names(doubted)}, an unrecorded lead may be the cause.")
    first = top.iloc[0]
    value = (
        f"Being first to {name(first['name'])} is worth {worth(first, result.unit)}, if both sides "
        f"were equally skilled and level until then. Uncorrected, it seems worth "
        f"{points(first['naive'])}."
    )
    return [
        in_words(rows, "event", " the side that gets there first"),
        " ".join([value, *trust]),
        f"Who was ahead (the standing) is judged by "
        f"{names(result.facts.get('standing', [])) or 'the events that were recorded'}. An event "
        "also gets the credit for any other lead that its side already had.",
    ]
