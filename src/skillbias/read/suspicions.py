"""Signs that a file was read as it is written, but not as its owner meant."""

import contextlib
import difflib

import numpy as np
import pandas as pd

from skillbias.errors import CHECK, InputError
from skillbias.read.cells import results
from skillbias.read.cells.moves import joined
from skillbias.read.cells.names import as_text
from skillbias.words import fold

PLACES = {"rank", "ranking", "place", "placing", "placement", "position", "finish"}
SAMPLE = 5_000  # rows; these mistakes are a whole file's, so its start shows them


def upside_down(frame: pd.DataFrame, game: str, name: str, scores: pd.Series) -> list[str]:
    """A score that is named like a rank, or that the file's own winners contradict."""
    suspect = bool(PLACES & set(fold(name).replace("_", " ").split()))
    frame = frame.head(SAMPLE)
    lead = _lead(scores.head(SAMPLE), frame[game])
    for column in frame.columns.drop(name):
        if read := {"won": results.wins, "rank": results.ranks}.get(fold(column)):
            with contextlib.suppress(InputError):
                suspect |= bool((lead * _lead(read(frame[column]), frame[game])).mean() < -0.3)
    advice = "If the lowest number wins, pass it as --rank (with make, RANK=)."
    return [f"{CHECK}the column {name!r} looks upside down as a score. {advice}"] * suspect


def only_winners(frame: pd.DataFrame, game: str, name: str, scores: pd.Series) -> list[str]:
    """A choice that was noted only for whoever won would look unbeatable."""
    frame, scores = frame.head(SAMPLE), scores.head(SAMPLE)
    cells = as_text(joined(frame[name]))
    won = (scores == scores.groupby(frame[game].to_numpy()).transform("max")).to_numpy()
    noted = (cells != "").to_numpy()
    if noted.sum() < 10 or cells.nunique() < 3 or noted.all() or won[noted].mean() < 0.95:
        return []
    return [
        f"{CHECK}{name!r} is filled in almost only for winners. A blank counts as making no move, "
        "so every move will look good. The method needs the losers' choices too."
    ]


def typos(uses: pd.Series, kind: str) -> list[str]:
    """A rare name that is nearly a common one. `uses` counts each name."""
    words = uses[[len(name) > 3 and not any(map(str.isdigit, name)) for name in uses.index]]
    if len(words) > 300:  # among so many, some are alike by chance
        return []
    common = sorted(words.index[words >= 8])
    return [
        f"Kept the rare {kind} {name!r} apart from {near[0]!r}. If it is a typo, mend the file."
        for name in sorted(words.index[words.between(1, 2)])
        if (near := difflib.get_close_matches(name, common, 1, cutoff=0.8))
    ]


def _lead(scores: pd.Series, game: pd.Series) -> np.ndarray:
    """+1 for a row above its game's mean, and -1 for one below."""
    lead = scores - scores.groupby(game.to_numpy()).transform("mean")
    return np.sign(lead.fillna(0).to_numpy())
