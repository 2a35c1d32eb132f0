"""The JSON export of the BG Stats app."""

import json
from collections import Counter
from typing import Any

from skillbias.errors import InputError
from skillbias.read.cells.numbers import total_or_nan
from skillbias.read.formats import plays
from skillbias.read.sheet import Sheet


def read(text: str, title: str | None) -> Sheet:
    try:
        return _read(json.loads(text), title)
    except json.JSONDecodeError as error:
        raise InputError(f"The JSON breaks at line {error.lineno}: {error.msg}.") from None
    except (KeyError, TypeError, AttributeError, RecursionError) as error:
        lacks = f" (it lacks {error})" if isinstance(error, KeyError) else ""
        raise InputError(
            f"The file is not a BG Stats export of games, players and plays{lacks}."
        ) from None


def _read(export: dict[str, Any], title: str | None) -> Sheet:
    games = {game["id"]: game for game in export["games"]}
    titles = plays.tell_apart({key: game["name"] for key, game in games.items()})
    names = plays.tell_apart({p["id"]: p["name"] for p in export["players"]})
    anonymous = {p["id"] for p in export["players"] if p.get("isAnonymous")}
    title = plays.pick_title([titles[play["gameRefId"]] for play in export["plays"]], title)
    key = next(key for key in games if titles[key] == title)
    rows, skipped, seen = [], Counter[str](), set()
    for play in export["plays"]:
        if play["gameRefId"] != key:
            continue
        why = "listed twice" if play["uuid"] in seen else _unusable(play, games[key])
        seen.add(play["uuid"])
        if why:
            skipped[why] += 1
            continue
        for number, seat in enumerate(play["playerScores"], 1):
            who = seat["playerRefId"]
            rows.append(
                {
                    "game": str(play["uuid"]),
                    "date": play.get("playDate"),
                    # The anonymous player is many people, so each appearance is someone new.
                    "player": f"Anonymous {number} in {play['uuid']}"
                    if who in anonymous
                    else names[who],
                    "won": bool(seat.get("winner")),
                    "score": "" if seat.get("score") is None else str(seat["score"]).strip(),
                    "place": total_or_nan(str(seat.get("rank"))) or None,
                    "role": (seat.get("role") or "").replace("／", "|"),
                    "seat": seat.get("seatOrder") or "",
                    "start_player": bool(seat.get("startPlayer")),
                    "new_player": bool(seat.get("newPlayer")),
                    "team": _team(seat)
                    if play.get("usesTeams", games[key].get("usesTeams"))
                    else "",
                    "board": play.get("board") or "",
                }
            )
    return plays.to_sheet(rows, skipped, bool(games[key].get("highestWins", True)))


def _team(seat: dict[str, Any]) -> str:
    return "" if seat.get("team") is None else str(seat["team"])


def _unusable(play: dict[str, Any], game: dict[str, Any]) -> str | None:
    seats = play.get("playerScores") or []
    if play.get("ignored"):
        return "marked as ignored"
    if game.get("cooperative"):
        return "of a cooperative game, in which nobody beats anybody"
    if play.get("usesTeams", game.get("usesTeams")) and not any(map(_team, seats)):
        return "between teams whose members were not recorded"
    return None if any(seat.get("winner") for seat in seats) else "with no winner"
