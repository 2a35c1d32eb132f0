"""Who played on one side with whom, and whose a move is that all of them share."""

from dataclasses import replace

import numpy as np
import pandas as pd

from skillbias.errors import CHECK, SeriousNote
from skillbias.read.cells.names import UNKNOWN, as_text, distinct, folded
from skillbias.read.headers import RESULTS, spelt
from skillbias.read.layout import GAME, PLAYER, SCORE, SIDE, Layout
from skillbias.read.sheet import Sheet
from skillbias.support.words import fold

TEAM = "team "
OPENINGS = ("eco", "opening", "variation", "defen", "gambit")  # words in a header
ALONE = UNKNOWN | {"", "none", "solo"}
SAMPLE = 2_000  # games, spread through the table, in which a column of sides is looked for
FEWEST = 3  # games won by several players together, below which it could be chance


def labels(column: pd.Series) -> np.ndarray:
    """For each row a number that teammates share, or -1 for someone who plays alone."""
    codes, text = distinct(column)
    names = text.map(fold)
    return pd.factorize(names.mask(names.isin(ALONE)))[0][codes]


def with_teams(rows: Sheet, layout: Layout) -> tuple[Sheet, Layout]:
    """With a column TEAM, if the layout has teams or some column plainly does."""
    frame, notes = rows.frame, list[str]()
    if len(set(layout.sides)) < len(layout.sides):  # a team goes by the name of its first member
        first = frame.groupby([GAME, SIDE], observed=True)[PLAYER].transform("first")
        return rows.noting(frame=frame.assign(**{TEAM: first})), layout
    if not layout.team and "team" not in layout.asked:
        others = [
            n
            for n in frame
            if n == n.strip() and n not in (layout.game, layout.player, layout.result)
        ]
        layout = replace(layout, team=_detect(frame[others], frame[GAME], frame[SCORE], notes))
    team = {TEAM: frame[layout.team]} if layout.team else {}
    return rows.noting(*notes, frame=frame.assign(**team)), layout


def shared_moves(rows: Sheet, layout: Layout) -> tuple[Sheet, Layout]:
    """A column that a game's players all share favours nobody, but a chess opening is White's or
    Black's gain. Leave it to White, with the control that this needs."""
    colour = next(iter(spelt("colour", rows.frame)), None)
    for name in layout.moves:
        frame = rows.frame
        if not _is_shared(frame[name], frame[GAME]):
            continue
        is_chess = colour and set(folded(frame[colour]).unique()) == {"white", "black"}
        if colour and is_chess and any(word in fold(name) for word in OPENINGS):
            whites = as_text(frame[name]).where(folded(frame[colour]) == "white", "")
            note = f"Both players share {name!r}, so it is valued for White, allowing for colour."
            rows = rows.noting(note, frame=frame.assign(**{name: whites}))
            layout = replace(layout, controls=(colour,))
        else:
            rows = rows.noting(
                f"All of a game's players share {name!r}, so it favours none of them. "
                f"To see how other moves fare under each of its values, add --by {name!r}."
            )
    return rows, layout


def _is_shared(column: pd.Series, game: pd.Series) -> bool:
    """Whether the column has values, and never differs between the players of a game."""
    for rows in SAMPLE, len(column):  # the start alone clears most columns
        cells, games = as_text(column.head(rows)), game.head(rows).array
        if cells.groupby(games, observed=True).nunique().max() > 1:
            return False
    return cells.nunique() > 1 and game.duplicated().any()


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
