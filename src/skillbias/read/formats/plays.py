"""What the play logs of BG Stats and BoardGameGeek share."""

from collections import Counter
from typing import Any

import numpy as np
import pandas as pd

from skillbias.errors import InputError, find
from skillbias.read.cells import numbers
from skillbias.read.sheet import Sheet
from skillbias.words import count


def pick_title(titles: list[str], title: str | None) -> str:
    """One of the titles, given one entry for each play."""
    plays = Counter(titles)
    if not plays:
        raise InputError("The file holds no plays.")
    if title is None and len(plays) > 1:
        listed = "".join(f"\n  {name} ({count(n, 'play')})" for name, n in plays.most_common())
        raise InputError(f"The file holds several games. Pick one with --title:{listed}")
    return titles[0] if title is None else find(title, [n for n, _ in plays.most_common()], "title")


def tell_apart(names: dict[Any, str]) -> dict[Any, str]:
    """Two accounts with one name are two people: add the id to each."""
    uses = Counter(name.strip().casefold() for name in names.values())
    return {
        key: f"{name} ({key})" if uses[name.strip().casefold()] > 1 or not name.strip() else name
        for key, name in names.items()
    }


def to_sheet(rows: list[dict[str, Any]], skipped: Counter[str], highest_wins: bool | None) -> Sheet:
    """Rows hold game, player, team, won, score, and `place` where the log has one.

    `rank` puts the marked winners first. The others follow by place or else by score, if every
    player in the play has one. With `highest_wins` unknown, the winners' scores tell.
    """
    notes = [f"Set aside {count(n, 'play')} {why}." for why, n in sorted(skipped.items())]
    if not rows:
        raise InputError(" ".join(["No play of this title can be used.", *notes]))
    frame = pd.DataFrame(rows, index=[f"of play {row['game']}" for row in rows])
    game = frame["game"].to_numpy()
    points = frame["score"].map(numbers.total_or_nan).astype(float)
    unread = frame["score"][points.isna() & frame["score"].ne("")]
    if len(unread):
        notes.append(
            f"Ignored {count(len(unread), 'score')} that cannot be read, such as "
            f"{unread.iloc[0]!r} in a row {unread.index[0]}. The marked winners decide those plays."
        )
    if highest_wins is None:
        above = np.sign(points - points.groupby(game).transform("mean"))
        highest_wins = bool(above[frame["won"]].sum() >= 0)
    # A team's win, score or place may be written for only one of its members.
    alone = np.where(frame["team"] == "", np.arange(len(frame)), -1)
    side = [game, frame["team"].to_numpy(), alone]
    frame["won"] = frame["won"].groupby(side).transform("any")
    order = pd.Series(0.0, frame.index)
    for own in (-points if highest_wins else points, frame.pop("place").astype(float)):
        key = own.groupby(side).transform("min")
        order = order.mask(key.notna().groupby(game).transform("all"), key)
    behind = order.groupby(game).rank().mask(frame["won"], 0)
    frame["rank"] = behind.groupby(game).rank(method="min")
    if (frame["team"] == "").all():
        del frame["team"]
    return Sheet(frame, notes, result="rank", separator="|")
