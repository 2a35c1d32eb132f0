"""Runs -> cells. A run is one world from one seed, and a cell one question in one world."""

import warnings
from zlib import crc32

import numpy as np
import pandas as pd

from grid.questions import QUESTIONS
from grid.worlds import WORLDS
from skillbias import SkillBiasWarning

MOST_FALSE, LEAST_COVERAGE = 0.07, 0.92
LUCK = 2  # standard errors, by which so few runs may miss a bar


def run(world, seed, planted, questions=None):
    """For each question that applies, its counts of claims."""
    with warnings.catch_warnings(action="ignore", category=SkillBiasWarning):
        # Each world counts up from a seed of its own, so that no two share their luck.
        made = WORLDS[world].make(crc32(world.encode()) + seed, planted)
        answers = {name: QUESTIONS[name](made) for name in questions or QUESTIONS}
    about = {"world": world, "seed": seed, "with_effects": planted}
    return [
        about | {"question": name} | claims.sum().to_dict()
        for name, claims in answers.items()
        if claims is not None
    ]


def cell(runs):
    """`false` is the share of a run's claims that are false, on average: where nothing works, that
    is the share of runs with any claim. Runs with and without effects must each pass."""
    share = (runs["false"] / runs["said"].clip(lower=1)).groupby(runs["with_effects"])
    allowed = MOST_FALSE + LUCK * np.sqrt(MOST_FALSE * (1 - MOST_FALSE) / share.size())
    total = runs[["range", "held", "planted", "found", "withheld"]].sum()
    coverage, covers = np.nan, True
    if total["range"]:
        coverage = total["held"] / total["range"]
        # The ranges of one run go together, so their luck is measured by run.
        for _, kind in runs[runs["range"] > 0].groupby("with_effects"):
            ranges, held = kind["range"].sum(), kind["held"].sum()
            by_run = ((kind["held"] - held / ranges * kind["range"]) ** 2).sum()
            luck = np.sqrt(max(by_run, ranges * LEAST_COVERAGE * (1 - LEAST_COVERAGE)))
            covers &= held + LUCK * luck >= LEAST_COVERAGE * ranges
    return {
        "runs": len(runs),
        "false": share.mean().max(),
        "coverage": coverage,
        "planted": total["planted"],
        "found": total["found"] / total["planted"] if total["planted"] else np.nan,
        "withheld": total["withheld"]
        / max(total["withheld"] + (total["range"] or runs["said"].sum()), 1),
        "is_right": bool((share.mean() <= allowed).all() and covers),
    }


def cells(runs, released=None):
    """Where the release was right, a cell must also find as much of what is planted as it did."""
    by_cell = pd.DataFrame(runs).groupby(["world", "question"], sort=False)
    table = pd.DataFrame([{"world": w, "question": q} | cell(rows) for (w, q), rows in by_cell])
    table["released"] = np.nan
    if released is not None:
        bars = released[released["is_right"]].set_index(["world", "question"])["found"]
        table["released"] = bars.reindex(table.set_index(["world", "question"]).index).to_numpy()
    bar, planted = table["released"], table["planted"].clip(lower=1)
    luck = np.sqrt(np.maximum(bar * (1 - bar), 1 / planted) / planted)
    return table.assign(passes=table["is_right"] & ~(table["found"] < bar - LUCK * luck))
