"""A folder of journals -> `Records`, parsed on every core and then kept in a cache."""

import contextlib
import hashlib
import json
import os
import pickle
import sys
import tempfile
import zipfile
from collections import Counter, defaultdict
from pathlib import Path
from subprocess import DEVNULL, PIPE, Popen
from typing import Any

import numpy as np
import pandas as pd
import platformdirs

from skillbias.errors import InputError, warn
from skillbias.support.progress import bar
from skillbias.support.words import count, fold, some
from skillbias.tta.cards import key_cards
from skillbias.tta.journal import ASPECTS, Journal, parse
from skillbias.tta.records import Records

MOST_ROUNDS = 30  # aspects of any later rounds are not kept; a game lasts about 20
BATCH = 200  # journals handed to a worker at a time
COLUMNS = ["game", "date", "player", "colour", "score", "resigned"]

# Plain rows and notes, which JSON can hold, with `played` and `aspects`.
Parsed = tuple[dict[str, Any], np.ndarray, np.ndarray]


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
    plain, played, aspects = _cached(paths, edition)
    notes = [
        f"{what}: {count(len(files), 'journal')} ({some(files, 3)})."
        for what, files in plain["problems"].items()
    ]
    if not plain["rows"]:
        raise InputError(
            " ".join([f"{folder} has no usable journal of the {edition} edition.", *notes])
        )
    players = pd.DataFrame(plain["rows"], columns=COLUMNS)
    players["player"] = _one_name_each(players, notes)
    warn(notes)
    return Records(players, key_cards(edition), played, aspects)


def _cached(paths: list[Path], edition: int) -> Parsed:
    """The cache serves while the journals and the parser are unchanged. It is safe to delete."""
    here = Path(__file__).parent
    digest = hashlib.sha256(
        b"".join(p.read_bytes() for p in sorted(here.glob("*.*")) if p.is_file())
    )
    for path in paths:
        with contextlib.suppress(OSError):
            stat = path.stat()
            digest.update(repr((path.name, stat.st_size, stat.st_mtime_ns)).encode())
    home = Path(os.environ.get("SKILLBIAS_CACHE") or platformdirs.user_cache_dir("skillbias"))
    name = hashlib.sha256(os.fsencode(paths[0].parent.resolve())).hexdigest()[:16]
    file = home / f"journals-{name}-{edition}.npz"
    unusable = (OSError, ValueError, KeyError, EOFError, zipfile.BadZipFile)
    with contextlib.suppress(*unusable), file.open("rb") as handle, np.load(handle) as kept:
        if kept["digest"] == digest.hexdigest():
            return json.loads(kept["plain"].tobytes()), kept["played"], kept["aspects"]

    plain, played, aspects = _parse_all(paths, edition)
    with contextlib.suppress(OSError):  # without a cache it is only slower
        home.mkdir(parents=True, exist_ok=True)
        with tempfile.NamedTemporaryFile(dir=home, delete=False) as part:
            packed = np.frombuffer(json.dumps(plain).encode(), np.uint8)
            np.savez(part, digest=digest.hexdigest(), plain=packed, played=played, aspects=aspects)
        os.replace(part.name, file)
    return plain, played, aspects


def _parse_all(paths: list[Path], edition: int) -> Parsed:
    batches = [paths[start : start + BATCH] for start in range(0, len(paths), BATCH)]
    parts = _in_workers(batches, edition) if len(batches) > 2 else [_parse_batch(paths, edition)]
    rows = []
    problems: dict[str, list[str]] = defaultdict(list)
    for plain, _, _ in parts:
        rows += plain["rows"]
        for what, files in plain["problems"].items():
            problems[what] += files
    played, aspects = (np.concatenate([part[n] for part in parts]) for n in (1, 2))
    rounds = np.isfinite(aspects[:, :, 0]).any(axis=0).sum()
    return {"rows": rows, "problems": problems}, played, aspects[:, :rounds]


def _in_workers(batches: list[list[Path]], edition: int) -> list[Parsed]:
    """Unlike multiprocessing's, these workers never import the caller's script."""
    cores = min(os.cpu_count() or 1, len(batches), 8)
    command = [sys.executable, "-P", "-c", "from skillbias.tta.folder import _work; _work()"]
    env = os.environ | {"PYTHONPATH": os.pathsep.join(map(str, sys.path))}
    outputs: list[Any] = []
    with contextlib.ExitStack() as stack:
        for core in range(cores):
            share = stack.enter_context(tempfile.TemporaryFile())
            pickle.dump([(batch, edition) for batch in batches[core::cores]], share)
            share.seek(0)
            worker = Popen(command, stdin=share, stdout=PIPE, stderr=DEVNULL, env=env)
            outputs.append(stack.enter_context(worker).stdout)
            stack.callback(worker.kill)
        try:
            with bar(range(len(batches)), "Parsing journals", len(batches)) as turns:
                return [pickle.load(outputs[turn % cores]) for turn in turns]
        except (EOFError, pickle.UnpicklingError):
            raise OSError("A worker was stopped, perhaps for lack of memory. Try again.") from None


def _work() -> None:
    for batch, edition in pickle.load(sys.stdin.buffer):
        pickle.dump(_parse_batch(batch, edition), sys.stdout.buffer)
        sys.stdout.flush()


def _parse_batch(paths: list[Path], edition: int) -> Parsed:
    column = {card: n for n, card in enumerate(key_cards(edition)["card"])}
    rows: list[list[object]] = []
    problems = defaultdict(list)
    played = np.zeros((4 * len(paths), len(column)), np.int16)
    aspects = np.full((4 * len(paths), MOST_ROUNDS, len(ASPECTS)), np.nan, np.float32)
    for path in paths:
        try:
            journal = _usable(parse(path), edition)
        except InputError as error:
            problems[f"Set aside as {error}"].append(path.name)
            continue
        row_of = {seat.colour: len(rows) + n for n, seat in enumerate(journal.seats)}
        for colour, card, turn in journal.plays:
            if card in column:
                played[row_of[colour], column[card]] = turn
            else:
                journal.unknown.append(f"card {card!r}")
        for colour, turns in journal.turns.items():
            if turns:
                aspects[row_of[colour], : len(turns)] = turns[:MOST_ROUNDS]
        for what in dict.fromkeys(journal.unknown):
            problems[f"Kept, without the unknown {what}"].append(path.name)
        # Whoever resigns loses to everyone who finishes, so that losing cannot hide a result.
        last = min(0, *(seat.score or 0 for seat in journal.seats)) - 1
        for colour, name, score in journal.seats:
            resigned = score is None
            rows.append(
                [path.stem, journal.date, name, colour, last if resigned else score, resigned]
            )
    return {"rows": rows, "problems": problems}, played[: len(rows)], aspects[: len(rows)]


def _usable(journal: Journal, edition: int) -> Journal:
    if journal.edition != edition:
        raise InputError(f"of the {journal.edition} edition, whose cards work differently")
    if not journal.from_start:
        raise InputError("cut off at the start, so that early cards are missing")
    return journal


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
