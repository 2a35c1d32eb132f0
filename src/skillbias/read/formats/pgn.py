"""Chess games in Portable Game Notation."""

import re
from collections.abc import Iterator
from itertools import islice

import pandas as pd

from skillbias.errors import InputError
from skillbias.read.sheet import Sheet
from skillbias.support import limits
from skillbias.support.words import count, some

WHITE_SCORES = {"1-0": 1, "0-1": 0, "1/2-1/2": 0.5}
COLUMNS = ["game", "date", "year", "player", "colour", "score", "opening", "castled", "eco", "elo"]
SHARED = {"opening_name": "Opening", "event": "Event", "time_control": "TimeControl"}
EARLY = 30  # plies within which castling counts

TAG = re.compile(r'\[(\w+) +"(.*?)" *\](?=\s*(?:\[|$|[0-9]))', re.M)
TAG_SECTION = re.compile(rb'\[\w+ +"[^\r\n]*\](?:\s*+\[\w+ +"[^\r\n]*\])*+')
COMMENT = re.compile(r"\{[^}]*\}?|;.*")
MOVE = re.compile(r"O-O(?:-O)?|[KQRBN]?[a-h]?[1-8]?x?[a-h][1-8](?:=[QRBN])?")


def parse(data: bytes, plies: int | None = None) -> Iterator[tuple[dict[str, str], list[str]]]:
    """Each game's tags, and its main line, or its first `plies`, without checks or annotations."""
    starts = [tags.span() for tags in islice(TAG_SECTION.finditer(data), limits.LIMITS["rows"])]
    limits.check("rows", 2 * len(starts))
    for (start, middle), (end, _) in zip(starts, [*starts[1:], (len(data), 0)], strict=False):
        limits.check("characters in one cell", end - start, "No game is so long. Is the file PGN?")
        tags = dict(TAG.findall(_decode(data[start:middle])))
        yield tags, list(islice(_main_line(_decode(data[middle:end])), plies))


def choices(moves: list[str], side: int) -> tuple[str, str]:
    """For White (0) or Black (1): the opening up to their first move, and how they castled."""
    opening = "1." + " ".join(moves[: side + 1]) if len(moves) > side else ""
    return opening, next((move for move in moves[side:EARLY:2] if move.startswith("O")), "none")


def read(data: bytes) -> Sheet:
    rows, unfinished = [], []
    for number, (tags, moves) in enumerate(parse(data, EARLY), 1):
        white = WHITE_SCORES.get(tags.get("Result", "").replace("½", "1/2").replace(" ", ""))
        if white is None:
            unfinished.append(number)
            continue
        date = f"{tags.get('UTCDate', tags.get('Date', ''))} {tags.get('UTCTime', '')}".strip()
        shared = [tags.get(tag, "") for tag in SHARED.values()]
        for side, (colour, score) in enumerate([("White", white), ("Black", 1 - white)]):
            name = tags.get(colour, "")
            # The first moves from a set-up position are no opening.
            opening, castled = ("", "") if "FEN" in tags else choices(moves, side)
            eco, elo = tags.get("ECO", ""), tags.get(f"{colour}Elo", "")
            player = "" if name in ("?", "NN", "N.N.") else name
            rows.append(
                [
                    number,
                    date,
                    date[:4],
                    player,
                    colour.lower(),
                    score,
                    opening,
                    castled,
                    eco,
                    elo,
                    *shared,
                ]
            )
    if not rows:
        raise InputError(
            'No game in the PGN has a result. Each needs a tag such as [Result "1-0"].'
        )
    frame = pd.DataFrame(rows, [f"of game {row[0]}" for row in rows], [*COLUMNS, *SHARED])
    frame["year"] = pd.to_numeric(frame["year"], errors="coerce")
    # An unknown month or day is written ??. For a date that never was, the year must serve.
    written = frame["date"].str.replace("??", "01", regex=False).str.replace(".", "-")
    day, year = (
        pd.to_datetime(text, format="ISO8601", errors="coerce", utc=True)
        for text in (written, written.str[:4])
    )
    frame["date"] = written.where(day.notna(), (written.str[:4] + "-01-01").where(year.notna(), ""))
    notes = [f"Read {count(len(rows) // 2, 'chess game')}. Values will allow for colour."]
    if unfinished:
        notes.append(
            f"Set aside {count(len(unfinished), 'game')} with no result (game {some(unfinished)})."
        )
    return Sheet(frame, notes, result="score", separator="|", controls=("colour",))


def _decode(data: bytes) -> str:
    """The standard says Latin-1, sites write UTF-8, and a collection may hold both."""
    try:
        return data.decode().replace("\r", "\n")
    except UnicodeDecodeError:
        return data.decode("latin-1").replace("\r", "\n")


def _main_line(text: str) -> Iterator[str]:
    depth = 0
    for piece in re.split(
        r"([()])", COMMENT.sub(" ", text).replace("0-0-0", "O-O-O").replace("0-0", "O-O")
    ):
        if piece in ("(", ")"):
            depth = depth + 1 if piece == "(" else max(depth - 1, 0)
        elif depth == 0:
            yield from (move[0] for move in MOVE.finditer(piece))
