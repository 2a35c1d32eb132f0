"""The answer to what should be played next."""

import pandas as pd

from skillbias.support.words import count, listing, noun, printable
from skillbias.tool.present.answers.answer import Answer, heading_for
from skillbias.tool.present.answers.phrases import name
from skillbias.tool.results.result import Result

KEY = (
    "Play the games in this order, and write in the results. The ranges are in points of win "
    "chance: ±10 around +3 is from 43% to 63%."
)


def plan(result: Result, details: bool, is_sorted: bool) -> Answer:
    lines, facts = result.lines, result.facts
    now, then = (100 * pd.Series(facts[when], dtype=float) for when in ("now", "then"))
    played = lines["player"].value_counts()
    each = " or ".join(map(str, sorted(played.unique())))
    before = f", from ±{now.mean():.1f} now" * (len(now) == len(then))
    ranges = [f"{name(move)} ±{half:.1f}" for move, half in then.sort_values().items()]
    said = [
        f"After {count(lines['game'].nunique(), 'more game')}, each {noun(facts['column'])}'s 95% "
        f"range will be about ±{then.mean():.1f} points{before}: {listing(ranges, most=12)}.",
        f"Each of the {len(played)} players has {each} of them.",
    ]
    if facts["version"]:
        said.append(f"They are for version {name(facts['version'])}.")
    shown = {"game": "game", "seat": facts["seat"], "player": "player"}
    shown[heading_for(noun(facts["column"]), "choice", [*shown])] = facts["column"]
    cells = pd.DataFrame({h: result.rows[c].astype(str).map(printable) for h, c in shown.items()})
    return Answer(result, said, lines, cells, KEY, pd.Series(0, lines.index), labels=len(shown))
