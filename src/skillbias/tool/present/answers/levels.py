"""The sentences about how a move's value differs from level to level."""

from functools import partial

import numpy as np
import pandas as pd

from skillbias import verdicts
from skillbias.support.words import noun, printable
from skillbias.tables import points
from skillbias.tool.fit.intervals import Z95
from skillbias.tool.present.answers.answer import Answer, in_order
from skillbias.tool.present.answers.findings import in_words, worth
from skillbias.tool.present.answers.phrases import name, names
from skillbias.tool.results.findings import TOO_EARLY, standard_error
from skillbias.tool.results.notes import WITHHELD, has
from skillbias.tool.results.result import Result

MOST_CHANGES = 4  # that get a sentence of their own
LEVELS = {"stronger": "in stronger hands than in weaker ones"}
LEVELS |= {"practised": "once practised than in a player's first five games with it"}


def is_over_time(rows: pd.DataFrame) -> bool:
    return bool(rows["level"].astype(str).str.fullmatch(r"[12]\d{3}(-\d\d)?").all())


def sentences(result: Result, rows: pd.DataFrame) -> list[str]:
    """What differs by level or that nothing does, what newness is worth, and the latest period."""
    is_all, scale = rows["move"] == verdicts.ALL, result.unit.scale
    moves = rows[~is_all]
    compared = moves.dropna(subset="p")["name"].nunique()
    outliers, over_time = _beside_other_levels(moves), is_over_time(moves)
    differs = "changed" if over_time else f"differs with {printable(result.by)}"
    said = [f"No single choice clearly {differs}, of the {compared:,} that could be compared."]
    if not compared:
        said = ["No choice has enough games at two levels to compare them."]
    if len(differing := moves["name"][moves["differs"]].unique()):
        which = names(dict.fromkeys([*outliers["name"], *differing]))
        said = [f"The worth of {which} clearly {differs}, of {compared:,} compared."]
    for row in outliers.head(MOST_CHANGES).itertuples():
        level = (
            f"in {row.level} than at other times" if over_time else f"at {row.level} than elsewhere"
        )
        said.append(
            f"{name(row.name)} does {'better' if row.gap > 0 else 'worse'} "
            f"{LEVELS.get(row.level, printable(level))}, by about {scale * abs(row.gap):.0f} "
            f"points (give or take {scale * Z95 * row.gap_se:.0f})."
        )
    for _, row in rows[is_all].iterrows():
        new = f"playing a {noun(row['group'])} for the first five times"
        if row["is_found"]:
            said.insert(0, f"Newness {row['finding']}: {new} is worth {worth(row, result.unit)}.")
        elif row["is_open"]:
            said.append(f"It is {TOO_EARLY} whether {new} costs anything.")
        else:
            said.append(f"It costs next to nothing to be {new}.")
    if over_time and len(moves):
        latest = moves[moves["level"] == moves["level"].max()]
        said.append(f"In {latest['level'].iloc[0]} alone: {in_words(latest, 'choice')}")
        if not len(differing):
            said[-1] += " Its differences from before may be luck, so go by all the games."
    return said


def of_changes(result: Result) -> Answer:
    """A row for each move. Its old worth gets no finding, for those rules no longer hold."""
    lines = result.lines[result.lines["level"] == result.rows["level"].iloc[-1]]
    change = lines["change"]
    low, high = (lines[f"change_{end}"] for end in ("low", "high"))
    lines = lines.assign(
        guess=change,
        least=low.where(lines["differs"], low.clip(upper=0)),
        most=high.where(lines["differs"], high.clip(lower=0)),
        finding=np.select(
            [lines["differs"] & (change > 0), lines["differs"]], ["rose", "fell"], TOO_EARLY
        ),
        is_found=lines["differs"],
        naive=np.nan,
    ).sort_values("guess", ascending=False)
    guess, least, most = (
        lines[end].map(partial(points, scale=result.unit.scale))
        for end in ("guess", "least", "most")
    )
    cells = {"choice": lines["name"].map(printable), "change": guess}
    cells |= {"95% range": least + " to " + most, "finding": lines["finding"]}
    shown = pd.DataFrame(cells)
    shown.loc[guess == "", shown.columns[1:]] = ""
    unit = "the game's own points" if result.unit.is_margin else "points of win chance"
    key = f"The change in each one's value beside the others', in {unit}. A range with no "
    key += "finding is widened to include 0. A change is found sooner if it is asked about alone."
    turn = in_order(lines.dropna(subset="guess"))
    return Answer(result, changes(result), lines, shown, key, turn, bool(lines["differs"].any()))


def changes(result: Result) -> list[str]:
    """From the version before to the latest. A move that was asked about alone gets its number."""
    lines, versions = result.lines, result.rows["level"].unique()
    since = f"from version {name(versions[0])} to {name(versions[-1])}"
    rows = lines.dropna(subset=["change", "p"]).sort_values("p", kind="stable")
    unit = "in score" if result.unit.is_margin else "points"
    said = []
    for row in rows[rows["differs"] | (len(rows) == 1)].head(MOST_CHANGES).itertuples():
        ends = row.change, row.change_low, row.change_high
        change, low, high = (points(end, scale=result.unit.scale) for end in ends)
        by = f"{change} {unit} ({low} to {high})"
        said.append(
            f"{name(row.name)} clearly {'rose' if row.change > 0 else 'fell'} {since}: {by}."
            if row.differs
            else f"It is {TOO_EARLY} whether {name(row.name)} changed {since}: {by}."
        )
    if rows.empty:
        return [f"There are too few games to tell what changed {since}."]
    return said or [f"No change {since} is clear yet, of the {len(rows):,} that were compared."]


def _beside_other_levels(rows: pd.DataFrame) -> pd.DataFrame:
    """Of each move that differs by level, the row that stands out most, with `gap` and `gap_se`.

    The gap is to the mean of all the move's other levels, each weighted by its precision.
    """
    rows = rows[rows["differs"] & ~has(rows, WITHHELD)]
    rows = rows[rows["name"].duplicated(keep=False)]
    # `change` has the other choices' change taken out, and is blank at the first level.
    change, precision = rows["change"].fillna(0), standard_error(rows) ** -2
    of_others, weighted = (
        x.groupby(rows["name"]).transform("sum") - x for x in (precision, precision * change)
    )
    gap, gap_se = change - weighted / of_others, np.sqrt(1 / precision + 1 / of_others)
    rows = rows.assign(gap=gap, gap_se=gap_se, z=(gap / gap_se).abs().round(6)).sort_index()[::-1]
    return rows.sort_values("z", ascending=False, kind="stable").drop_duplicates("name")
