"""The answers about games to come: a forecast, a pick, and the check on later games."""

import pandas as pd

from skillbias.support.words import count, noun, printable
from skillbias.tables import chance, percent, points
from skillbias.tool.fit.intervals import Z95
from skillbias.tool.present.answers.answer import Answer, heading_for, in_order
from skillbias.tool.present.answers.phrases import name, names
from skillbias.tool.present.answers.players import chances
from skillbias.tool.questions.backtests import ELO, SKILL_ALONE, WITH_CHOICES
from skillbias.tool.questions.request import NEW_FOR
from skillbias.tool.results.result import Result

PARTS = {"skill": "from_skill", "seat": "from_seat", "choices": "from_choices"}
FEW_SIDES = 30  # with a stated chance of about 70%, under which nothing is said of it


def forecast(result: Result, details: bool, is_sorted: bool) -> Answer:
    lines = result.lines
    cells = {"player": lines["player"].astype(str).map(printable)}
    if lines["game"].nunique() > 1:
        cells = {"player": lines["game"].astype(str).map(printable) + ": " + cells["player"]}
    stated = lines.filter(result.facts.get("shown", [])).astype("string").fillna("")
    with_what = stated.agg(lambda row: printable(", ".join(filter(None, row))), axis=1)
    if stated.ne("").any(axis=None):
        cells["with"] = with_what
    cells |= chances(lines, "")
    parts = {word: lines[part] for word, part in PARTS.items() if lines[part].abs().max() > 5e-4}
    cells |= {word: part.map(points) for word, part in parts.items()}
    key = "The chance is that of coming first, where a draw is shared. The true chance is very "
    key += "likely in its range. "
    key += "The last columns are what each adds to an even chance, in points. " * bool(parts)
    key += "A choice that is not given counts as the player's usual one."
    game = lines.groupby("game", sort=False).ngroup()
    said = [f"Here are the chances in {count(game.max() + 1, 'game')}."]
    if game.max() == 0:
        said = _favourite(lines, parts)
    return Answer(result, _if_too_new(result) + said, lines, pd.DataFrame(cells), key, game)


def _if_too_new(result: Result) -> list[str]:
    if not (version := result.facts.get("too_new")):
        return []
    return [f"Version {name(version)} has few games, so this leans on the earlier rules."]


def _favourite(lines: pd.DataFrame, parts: dict[str, pd.Series]) -> list[str]:
    ahead = lines[lines["chance"] == lines["chance"].max()]
    first = ahead.iloc[0]
    if len(ahead) == len(lines):
        return [f"Nothing sets them apart: each has a chance of {chance(first['chance'])}."]
    each = [f"{points(part[first.name])} from {word}" for word, part in parts.items()]
    return [
        f"{names(ahead['name'])} would win most often: about {chance(first['chance'])} "
        f"({chance(first['low'])} to {chance(first['high'])}).",
        f"Beside an even chance, in points, that is {', '.join(each)}.",
    ]


def picks(result: Result, details: bool, is_sorted: bool) -> Answer:
    lines = result.lines
    best = lines.loc[lines["chance"].idxmax()]
    who = name(result.facts["player"]) if "player" in result.facts else "this player"
    more = "more" if best["gain"] >= 0 else "less"  # the usual one may have been taken
    gain = f"That is {100 * abs(best['gain']):.1f} points {more} than with the usual choice"
    said = [
        f"The best pick for {who} is {name(best['move'])}, at {chance(best['chance'])}.",
        f"{gain}." if best["gain_low"] > 0 else f"{gain}, which is within luck.",
    ]
    if best["games"] < NEW_FOR:
        played = f"only {count(best['games'], 'game')}" if best["games"] else "no games"
        said.append(f"They have {played} with it, and so little practice, which is not counted.")
    if too_new := _if_too_new(result):  # advice is only for rules that hold
        said = [*too_new, "No pick is advised until it has more."]
    cells = chances(lines, "") | {"gain": lines["gain"].map(points)}
    cells["games"] = lines["games"].map("{:,}".format)
    heading = heading_for(noun(result.facts.get("column", "")), "choice", [*cells])
    key = "The chance is against what the others have lately chosen, unless that was given. The "
    key += "gain is in points over the player's own recent choices, and the games are "
    key += "theirs with that choice."
    shown = pd.DataFrame({heading: lines["move"].map(printable)} | cells)
    return Answer(result, said, lines, shown, key, in_order(lines))


def backtest(result: Result, details: bool, is_sorted: bool) -> Answer:
    lines = result.lines
    models = lines.set_index("model")
    is_clear = (models["gain"].abs() > Z95 * models["gain_se"]).to_dict()
    said = []
    if WITH_CHOICES in is_clear:
        helped = "helped" if models["gain"][WITH_CHOICES] > 0 else "did harm"
        unclear = "There are too few games to tell whether knowing the choices helped."
        said.append(f"Knowing the choices clearly {helped}." if is_clear[WITH_CHOICES] else unclear)
    if SKILL_ALONE in is_clear:
        how = "better" if models["gain"][SKILL_ALONE] > 0 else "worse"
        luck = "" if is_clear[SKILL_ALONE] else ", but that may be luck"
        said.append(f"Skill alone did {how} than {ELO}{luck}.")
    bins = pd.DataFrame(result.facts.get("calibration", {"stated": [], "sides": []}))
    for row in bins[(bins["stated"].round(1) == 0.7) & (bins["sides"] >= FEW_SIDES)].itertuples():
        said.append(f"A stated chance of about 70% came true {percent(row.won)} of the time.")
    cells = {"model": lines["model"], "log loss": lines["log_loss"].map("{:.4f}".format)}
    for heading, column in {"gain": "gain", "give or take": "gain_se", "slope": "slope"}.items():
        digits, times = (2, 1) if column == "slope" else (4, Z95 if column == "gain_se" else 1)
        numbers = (times * lines[column]).map(f"{{:.{digits}f}}".format)
        cells[heading] = numbers.where(lines[column].notna(), "")
    later = count(result.facts["games"], "later game") if "games" in result.facts else "Later games"
    key = f"{later} were forecast from earlier ones only. Log loss is how surprised a model was by "
    key += "the winners, so lower is better. The gain is over the row above. A slope of 1 means "
    key += "honest chances, a lower one too bold, and a higher one too timid."
    return Answer(result, said, lines, pd.DataFrame(cells), key, in_order(lines))
