"""Who played on one side with whom."""

import numpy as np
import pandas as pd

from skillbias.errors import CHECK, SeriousNote, find
from skillbias.read.cells.names import UNKNOWN, distinct
from skillbias.read.cells.results import RESULTS
from skillbias.support.words import fold

ALONE = UNKNOWN | {"", "none", "solo"}
SAMPLE = 2_000  # games, spread through the table, in which a column of sides is looked for
FEWEST = 3  # games won by several players together, below which it could be chance


def labels(column: pd.Series) -> np.ndarray:
    """For each row a number that teammates share, or -1 for someone who plays alone."""
    codes, text = distinct(column)
    names = text.map(fold)
    return pd.factorize(names.mask(names.isin(ALONE)))[0][codes]


def choose(
    asked: str | bool | None,
    columns: pd.DataFrame,
    moves: list[str],
    game: pd.Series,
    score: pd.Series,
    notes: list[str],
) -> str | None:
    """The column that says who played together, if any does."""
    if asked is False or (isinstance(asked, str) and fold(asked) == "none"):
        return None
    if isinstance(asked, str):
        return find(asked, columns, "team column")
    usual = [name for name in columns if fold(name) == "team" and name not in moves]
    return usual[0] if usual else _detect(columns, game, score, notes)


def _detect(
    columns: pd.DataFrame, game: pd.Series, score: pd.Series, notes: list[str]
) -> str | None:
    """The column that plainly splits games into sides, if there is one."""
    number = game.cat.codes.to_numpy()
    rows = pd.DataFrame({"game": number, "score": score.to_numpy()}).dropna()
    rows = rows[rows["game"] % (int(number.max()) // SAMPLE + 1) == 0]
    rows["won"] = rows["score"] == rows.groupby("game")["score"].transform("max")
    winners = rows.groupby("game")["won"].sum()
    losers = rows.groupby("game").size() - winners
    if ((winners > 1) & (losers > 0)).sum() < FEWEST:
        return None
    sample = columns.iloc[rows.index].set_axis(rows.index)
    found = [name for name in sample if fold(name) not in RESULTS and _splits(sample[name], rows)]
    if found:
        # A team's total, such as its kills, also splits most games, but has more values.
        name = min(found, key=lambda name: sample[name].nunique())
        notes.append(
            f"Read {name!r} as teams: players who share it in a game share a result. "
            "If everyone plays alone, add --team none."
        )
        return name
    if ((winners > 1) & (losers > 1)).mean() > 0.5:
        notes.append(
            SeriousNote(
                f"{CHECK}most games have several winners and several losers, and were read as if "
                "everyone played alone. If they are team games, add a column with each player's "
                "side, and name it with --team. If not, add --team none."
            )
        )
    return None


def _splits(column: pd.Series, rows: pd.DataFrame) -> bool:
    """Whether those who share a value share a result, and joint winners share a value."""
    rows = rows.assign(label=labels(column))
    sides = rows.groupby(["game", "label"], as_index=False).agg(
        size=("won", "size"), won=("won", "all"), score=("score", "max"), least=("score", "min")
    )
    teams = sides[(sides["size"] > 1) & (sides["label"] >= 0)]
    if teams.empty or (teams["score"] != teams["least"]).mean() > 0.02:
        return False
    games = sides.groupby("game").agg(
        winners=("won", "sum"), sides=("won", "size"), lowest_label=("label", "min")
    )
    won_by_a_team = games.loc[teams["game"][teams["won"]].unique()]
    decided = won_by_a_team.query("winners < sides")
    plain = (decided["winners"] == 1) & (decided["lowest_label"] >= 0)
    return plain.sum() >= FEWEST and plain.mean() > 0.8 and not _tells_result(column, rows, sides)


def _tells_result(column: pd.Series, rows: pd.DataFrame, sides: pd.DataFrame) -> bool:
    """A copy of the result, such as a medal or a prize, groups the players who merely tied."""
    by_label = sides.groupby("label")[["won", "score"]].nunique()
    if len(by_label) <= len(sides) / 2 and (by_label == 1).all().any():
        return True
    number = column.astype(str).str.extract(r"(-?[0-9]+(?:\.[0-9]+)?)")[0].astype(float)
    extremes = (number.groupby(rows["game"]).transform(end) for end in ("max", "min"))
    return any((number.eq(extreme) == rows["won"]).mean() > 0.98 for extreme in extremes)
