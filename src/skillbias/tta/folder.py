"""A folder of journals -> `Records`, parsed on every core and then kept in a cache."""

import os
from collections import Counter, defaultdict
from concurrent.futures import BrokenExecutor
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import joblib
import numpy as np
import pandas as pd
import platformdirs

from skillbias.errors import InputError, warn
from skillbias.support.progress import bar
from skillbias.support.words import count, fold, some
from skillbias.tta.cards import card_numbers, key_cards
from skillbias.tta.journal import ASPECTS, parse
from skillbias.tta.records import Records

MOST_ROUNDS = 30  # aspects of any later rounds are not kept; a game lasts about 20
BATCH = 200  # journals handed to a worker at a time
KEPT = 8  # parses in the cache; the one used longest ago makes way
COLUMNS = ["game", "date", "player", "colour", "score", "resigned"]


class _Game(NamedTuple):
    """One journal's share of `Records`."""

    rows: list[list[object]]
    played: np.ndarray
    by_round: np.ndarray  # the six aspects, and then the running culture


def read_journals(folder: str | os.PathLike[str], edition: int = 2015) -> Records:
    """Every finished game of one edition. What cannot be used is raised as a warning.

    Returns
    -------
    Records

    Examples
    --------
    >>> tta.read_journals("journals").games()  # doctest: +SKIP
    Games(26 games, 4 players, 92 moves)
    """
    folder = Path(folder).expanduser()
    if edition not in (2015, 2006):
        raise InputError(f"The edition is 2015 or 2006, not {edition!r}.")
    paths = sorted(folder.glob("*.csv"))
    if not paths:
        raise InputError(f"{folder} holds no journals (.csv). `skillbias tta fetch` collects them.")
    records, notes = _cached(paths, edition)
    if records is None:
        none = f"{folder} has no usable journal of the {edition} edition."
        raise InputError(" ".join([none, *notes]))
    warn(notes)
    return records


def _cached(paths: list[Path], edition: int) -> tuple[Records | None, list[str]]:
    """The cache serves while the journals and the parser are unchanged. It is safe to delete."""
    files = filter(Path.is_file, [*paths, *sorted(Path(__file__).parent.iterdir())])
    stamp = repr([(str(p.absolute()), p.stat().st_size, p.stat().st_mtime_ns) for p in files])
    home = os.environ.get("SKILLBIAS_CACHE") or platformdirs.user_cache_dir("skillbias")
    parse_all = _parse_all
    with suppress(OSError):  # without a cache it is only slower
        memory = joblib.Memory(Path(home) / "journals", verbose=0)
        memory.reduce_size(items_limit=KEPT)
        parse_all = memory.cache(_parse_all, ignore=["paths"])
    return parse_all(paths, edition, stamp)


def _parse_all(paths: list[Path], edition: int, stamp: str) -> tuple[Records | None, list[str]]:
    """The records, if any journal is usable, and notes. `stamp` is only the cache's key."""
    cores = min(joblib.cpu_count(), 8) if len(paths) > 2 * BATCH else 1
    pool = joblib.Parallel(cores, batch_size=BATCH, return_as="generator")
    parsed = pool(joblib.delayed(_parse_one)(path, edition) for path in paths)
    try:
        games, problems = zip(*bar(parsed, "Parsing journals", len(paths)), strict=True)
    except BrokenExecutor:
        raise OSError("A worker was stopped, perhaps for lack of memory. Try again.") from None
    files = defaultdict(list)
    for path, found in zip(paths, problems, strict=True):
        for what in dict.fromkeys(found):
            files[what].append(path.name)
    notes = [f"{what}: {count(len(f), 'journal')} ({some(f, 3)})." for what, f in files.items()]
    if not any(games):
        return None, notes
    rows, played, rounds = zip(*filter(None, games), strict=True)
    players = pd.DataFrame([row for game in rows for row in game], columns=COLUMNS)
    players["player"] = _one_name_each(players, notes)
    by_round = np.concatenate(rounds)
    by_round = by_round[:, np.isfinite(by_round).any(axis=(0, 2))]
    aspects, culture = by_round[:, :, :-1], by_round[:, :, -1]
    return Records(players, key_cards(edition), np.concatenate(played), aspects, culture), notes


def _parse_one(path: Path, edition: int) -> tuple[_Game | None, list[str]]:
    """The game, unless it is set aside, and what was wrong with it."""
    try:
        journal = parse(path)
        if journal.edition != edition:
            raise InputError(f"of the {journal.edition} edition, whose cards work differently")
        if not journal.from_start:
            raise InputError("cut off at the start, so that early cards are missing")
    except InputError as error:
        return None, [f"Set aside as {error}"]
    column, colours = card_numbers(edition), [seat.colour for seat in journal.seats]
    played = np.zeros((len(colours), len(column)), np.int16)
    by_round = np.full((len(colours), MOST_ROUNDS, len(ASPECTS) + 1), np.nan, np.float32)
    for colour, card, turn in journal.plays:
        if card in column:
            played[colours.index(colour), column[card]] = turn
        else:
            journal.unknown.append(f"card {card!r}")
    for colour, turns in journal.turns.items():
        if turns:
            numbers = np.column_stack([turns, journal.culture[colour]])[:MOST_ROUNDS]
            by_round[colours.index(colour), : len(numbers)] = numbers
    # Whoever resigns loses to everyone who finishes, so that losing cannot hide a result.
    last = min(0, *(seat.score or 0 for seat in journal.seats)) - 1
    rows = [
        [path.stem, journal.date, name, colour, last if score is None else score, score is None]
        for colour, name, score in journal.seats
    ]
    unknown = [f"Kept, without the unknown {what}" for what in journal.unknown]
    return _Game(rows, played, by_round), unknown


def _one_name_each(players: pd.DataFrame, notes: list[str]) -> pd.Series:
    """A winner's name is printed in capitals, and an account may swap its two names round."""
    uses = Counter(players["player"])
    ranked = sorted(uses, key=lambda name: (name == name.upper(), -uses[name], name))
    usual = {fold(name): name for name in reversed(ranked)}
    names = players["player"].map(lambda name: usual[fold(name)])
    words = names.map(lambda name: " ".join(sorted(fold(name).split())))
    for _, same in names[names.groupby(words).transform("nunique") > 1].groupby(words):
        if not players["game"][same.index].duplicated().any():
            names[same.index] = same.mode().iloc[0]
            notes.append(f"Took {some(sorted(set(same)))} for one player: they never meet.")
    return names
