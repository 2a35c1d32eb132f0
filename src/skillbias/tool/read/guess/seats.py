"""Which seats a row has, and whose each column is. `Home Deck` is the seat `home`'s `deck`."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from skillbias.assembly import games_with_repeats
from skillbias.errors import InputError
from skillbias.support.words import fold
from skillbias.tool import limits
from skillbias.tool.cells.names import TOTALS, folded
from skillbias.tool.cells.numbers import alike_columns, quantities
from skillbias.tool.cells.results import are_marks
from skillbias.tool.cells.seats import is_seat_header
from skillbias.tool.read.headers import SEATS, hints, key, match, spelt, words
from skillbias.tool.read.layout import LOSERS, WINNERS, Layout
from skillbias.tool.read.sheet import SAMPLE, Request

NUMBERED = [r"p(?:layer)? (\d+)", r"(?:p|player|name|team) (\d+|[a-d])(?: name)?"]
PAIRS = [["white", "black"], ["winner", "loser"]]
NAMES = ["player", "name", "playername", "team", "id"]  # what a seat calls its player
ORDINAL = r"\d+ (?:st|nd|rd|th)\b"
OWNER = "Me"


def find_seats(table: pd.DataFrame, request: Request) -> Layout:
    """The seats that were asked for, or else those that the headers suggest."""
    headers = list(table)
    results = [*request.score, *request.rank, *request.won]
    if request.opponent:
        return _log(table, request)
    if request.winners or request.losers:
        if not (request.winners and request.losers) or results or request.player:
            raise InputError("Give --winners and --losers together, and no --player or result.")
        sides = (WINNERS,) * len(request.winners) + (LOSERS,) * len(request.losers)
        return replace(_seated(headers, [*request.winners, *request.losers]), sides=sides)
    if request.names or len(request.player) > 1:
        return _seated(headers, request.player, request.names)
    named = next(iter(request.player or spelt("player", headers)), None)
    player = match(named, headers) if named else None
    ids = filter(None, [match(request.game, headers)] if request.game else spelt("game", headers))
    if player and any(is_long(table[game], table[player]) for game in ids):
        return Layout(player=player)
    if not (player and (request.player or key(player) == "player")):
        if layout := _by_headers(table, [*results, *request.moves]):
            is_log = any(re.fullmatch(SEATS["opponent"], fold(name)) for name in layout.names)
            return _log(table, request) if is_log else layout
        if len(results) > 1:  # a column of scores under each player's name
            return _seated(headers, [], [_as_typed(label, results) for label in _labels(results)])
    if not request.game and (spelt("opponent", headers) or _is_one_persons(table, player, request)):
        return _log(table, request)
    return Layout(player=named)


def is_long(game: pd.Series, player: pd.Series) -> bool:
    """Whether these could be the games and the players of a table with a row for each player."""
    number = pd.factorize(game, use_na_sentinel=False)[0]
    rows = np.flatnonzero(number <= number[:1000].max())[:20_000]  # all of the first games' rows
    number = number[rows]
    person = pd.factorize(player.take(rows), use_na_sentinel=False)[0]
    in_company = np.mean(np.bincount(number)[number] > 1) > 0.5
    twice_in_a_game = len(games_with_repeats(number, person)) / len(rows)
    return bool(in_company and twice_in_a_game < 0.2 < 1 - (person.max() + 1) / len(rows))


def _is_one_persons(table: pd.DataFrame, player: str | None, request: Request) -> bool:
    """Whether rows are wins and losses, which no column gathers into games of several players."""
    table = table.head(2000)
    marks = match(next(iter([*request.won, *spelt("won", table)]), ""), table)
    if not marks or not are_marks(table[marks]) or (player and table[player].nunique() > 1):
        return False
    if not player and any("opponent" in hints(header) for header in table):  # `Opponent Deck`
        return True
    games = (folded(table[marks]).groupby(folded(table[h]).to_numpy()).nunique() for h in table)
    return not any(len(n) > max(len(table) / 11, 2) and (n > 1).mean() > 0.9 for n in games)


def _by_headers(table: pd.DataFrame, wanted: list[str]) -> Layout | None:
    """One row a game, with seats that are numbered, that are a usual pair, or that have names."""
    headers = list(table)
    phrases = {header: " ".join(words(header)) for header in headers}
    for form in NUMBERED:
        numbered = {m[1].zfill(9): h for h in headers if (m := re.fullmatch(form, phrases[h]))}
        if len(numbered) > 1:
            return _seated(headers, [numbered[number] for number in sorted(numbered)])
    teams = [[p for p in phrases.values() if re.fullmatch(rf"{s} \d+", p)] for s in PAIRS[1]]
    known = [*PAIRS, sum(teams, [])] if all(teams) else PAIRS
    for labels in [*known, *_named(table, phrases, wanted)]:
        columns = {key(s): each for s, each in gather(headers, labels).items() if all(each)}
        players = next((columns[stem] for stem in NAMES if stem in columns), None)
        if players and labels in known:
            sides = tuple(label.split()[0] + "s" for label in labels if labels != PAIRS[0])
            return replace(_seated(headers, [*map(str, players)]), sides=sides)
        if players:  # in the order of their own columns, which a scoreline follows
            return _seated(headers, [header for header in headers if header in players])
        if labels not in PAIRS:
            return _seated(headers, [], [_as_typed(label, headers) for label in labels])
    return None


def _named(table: pd.DataFrame, phrases: dict[str, str], wanted: list[str]) -> Iterator[list[str]]:
    """Any words may label the seats: `Ada Score, Bo Score`, or `Home Deck, Away Deck`."""
    for stem in ["score", "rank", "won", *wanted, "points", "goals", "place", "vp"]:
        form = "(.+) {0}|{0} (.+)".format(" ".join(words(stem)))
        own = {m[1] or m[2]: h for h, p in phrases.items() if (m := re.fullmatch(form, p))}
        own = {n: h for n, h in own.items() if n not in TOTALS and not re.match(ORDINAL, n)}
        # A running total or a gap, such as `Ada Net Score`, is no one's score.
        alike = alike_columns(table[[*own.values()]].head(SAMPLE))[0]
        scorers = {label for label in own if own[label] in alike or len(alike) < 2}
        # A player has a column beside this one, unless the table says elsewhere who won.
        uses = Counter(n for p in phrases.values() for n in sorted(scorers) if f" {n} " in f" {p} ")
        plain = [name for name in uses if not any(name.startswith(f"{n} ") for n in uses)]
        labels = [n for n in uses if uses[n] > 1 or (n in plain and spelt("won", phrases))]
        if len(labels) > 1:
            yield labels


def _as_typed(name: str, headers: Sequence[str]) -> str:
    """With the capitals that the headers give it, if they give any."""
    found = re.search(rf"(?i)(?<![^\W_]){re.escape(name)}", "|".join(headers))
    return found[0] if found and not found[0].islower() else name.title()


def _seated(headers: list[str], players: Sequence[str], names: Sequence[str] = ()) -> Layout:
    """One row a game, whose players are in these columns or have these names."""
    players = [match(name, headers) or name for name in players]
    if (players and names) or len({*players, *names}) < max(len([*players, *names]), 2):
        raise InputError("Give --player a column for each seat, or else --names a name for each.")
    limits.check("players in one game", len(players or names), "Are these columns players?")
    labels = _labels(players) if players else [fold(name) for name in names]
    columns = gather([header for header in headers if header not in players], labels, players)
    columns["player"] = tuple(players) or (None,) * len(names)
    label = "colour" if sorted(labels) == ["black", "white"] else "seat" if players else None
    return Layout(tuple(labels), columns, "player", names=tuple(names), label=label)


def _log(table: pd.DataFrame, request: Request) -> Layout:
    """A column with no label is the player's if it is a move, a seat or points, or if the opponent
    has one."""
    players = request.player or spelt("player", table)
    opponent = request.opponent or next(iter(spelt("opponent", table)), "none")
    own = None if request.names or not players else match(players[0], table) or players[0]
    other = match(opponent, table) or (None if fold(opponent) == "none" else opponent)
    rest = [h for h in table if h not in (own, other)]
    labels = ("player", "opponent")
    columns = gather(rest, labels, [own or "player", other or "opponent"])
    results = [*request.score, *request.rank, *spelt("score", rest), *spelt("rank", rest)]
    numbers = {header: quantities(table[header], []) for header in rest if match(header, results)}
    points = [header for header, own in numbers.items() if own is not None and own.max() > 1]
    for stem in [*columns, *request.moves, *points, *filter(is_seat_header, rest)]:
        mine, theirs = columns.get(match(stem, columns) or stem, (None, None))
        bare = match(stem, rest)
        if bare and not mine and all(bare not in each for each in columns.values()):
            columns[stem if theirs else bare] = bare, theirs
    names = () if own else (*request.names, OWNER)[:1]
    return Layout(labels, columns | {"player": (own, other)}, "player", names=names, is_log=True)


def _labels(headers: Sequence[str]) -> list[str]:
    """The words in which the headers differ, or else the seats' numbers."""
    each = [words(header) for header in headers]
    labels = [" ".join(w for w in own if not all(w in other for other in each)) for own in each]
    if len(set(labels) - {""}) < len(labels) or all(map(str.isdigit, headers)):
        return [str(number) for number in range(1, len(labels) + 1)]
    return [{"winning": "winner", "losing": "loser"}.get(label, label) for label in labels]


def gather(
    headers: list[str], labels: Sequence[str], players: Sequence[str] = ()
) -> dict[str, tuple[str | None, ...]]:
    """Each header without its seat's label, and every seat's column of that name."""
    forms = {}
    for seat, label in sorted(enumerate(labels), key=lambda item: -len(item[1])):
        spellings = [words(header) for header in players[seat : seat + 1]]
        spellings += [[f"(?:{SEATS.get(word, word)})" for word in words(label)]]
        own = "|".join(r"[\W_]*".join(spelling) for spelling in spellings if spelling) or "$^"
        own = rf"(?:(?<![^\W_])(?:player|p)[ _]?(?=\d))?(?:{own})(?:'s|s(?=[ _]))?"
        forms[seat] = re.compile(rf"{own}(?!\d)\)?(.*)|(.*?[^\d(])\(?{own}\)?")
    stems: dict[str, str] = {}
    by_stem: dict[str, dict[int, str]] = {}
    for header in headers:
        matches = ((s, m) for s, form in forms.items() if (m := form.fullmatch(fold(header))))
        for seat, parts in matches:
            stem = (parts[1] or parts[2] or "").strip(" _.:-") or ("" if players else "player")
            if stem:
                by_stem.setdefault(stems.setdefault(key(stem), stem), {}).setdefault(seat, header)
            break
    # `Board` is not Bo's `ard`: a label is a word of its own, unless every seat has the column.
    return {
        stem: tuple(map(own.get, range(len(labels))))
        for stem, own in by_stem.items()
        if len(own) == len(labels) or all(len(words(h)) > len(words(stem)) for h in own.values())
    }
